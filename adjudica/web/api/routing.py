"""What all the API's routes share."""

from fastapi import APIRouter

from adjudica.web.routing import DiscreetRoute


def new_router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=DiscreetRoute, generate_unique_id_function=lambda route: route.name)
