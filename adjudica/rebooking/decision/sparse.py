"""Storing plans without their empty fields, which would be a tenth of a storm's ledger."""

from typing import Any

from pydantic import SerializerFunctionWrapHandler, model_serializer


class Sparse:
    """For a dataclass in which any field that can be empty is empty by default."""

    __slots__ = ()

    @model_serializer(mode="wrap")
    def _without_empty_fields(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in dump(self).items() if value}
