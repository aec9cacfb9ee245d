"""Canada's duty to rebook on another carrier (APPR s. 17 and 18).

It starts from the wait that the seat plan recorded, so a case that was stored without one replays as it was decided.
"""

from datetime import timedelta

from adjudica.aggregator import Facts, World
from adjudica.core import one_of
from adjudica.engine import Part
from adjudica.rebooking.decision.context import Context
from adjudica.rebooking.decision.course import Course
from adjudica.rebooking.evidence import cause_role
from adjudica.rebooking.rights.dated import UncoveredDateError
from adjudica.rebooking.seats import WAIT_OUTSIDE_CONTROL, WAIT_WITHIN_CONTROL, LongWait

_HOUR = timedelta(hours=1)


def duty_parts(context: Context, facts: Facts, course: Course) -> list[Part]:
    wait = context.seats.seating.long_wait if context.seats.seating else None
    if wait is None or not _is_covered(context) or not _is_still_waiting(context, course):
        return []

    def met(world: World) -> None:
        if wait.minutes is None or timedelta(minutes=wait.minutes) > WAIT_OUTSIDE_CONTROL:
            duty = f"s. 17 and 18: with no own or partner seat within {WAIT_OUTSIDE_CONTROL // _HOUR} hours"
        elif _may_be_in_control(world, context):
            duty = f"s. 17(1)(a): with no own or partner seat within {WAIT_WITHIN_CONTROL // _HOUR} hours"
        else:
            return
        world.ask("other_carrier", one_of("handled"), _reason(context, duty, wait))

    unmet = facts.settle(met).open
    return (
        [Part("other_carrier", "Canada's duty to rebook on any carrier waits for review", open=unmet)] if unmet else []
    )


def _is_covered(context: Context) -> bool:
    trip, table = context.trip, context.rules.ca_appr
    stops = {airport for leg in trip.legs for airport in (leg.origin, leg.destination)}
    in_canada = any(table.standing(stop, trip.leg.departure.date(), context.settings.airports) for stop in stops)
    return in_canada and bool(trip.culprits)


def _is_still_waiting(context: Context, course: Course) -> bool:
    """Not once the passenger has a refund or a flight of her choice, has been moved by hand, or has left."""
    seats = context.seats
    if context.trip.intact and not seats.has_left:
        return course.offer == context.booked
    if course.offer is None:
        return course.action == "none" and not course.note
    if course.offer != seats.offer or (seats.seating and seats.seating.wish_met):
        return False
    replacements = [leg for leg in context.new_legs(course.offer) if leg.id not in context.booking.flights]
    return not replacements or replacements[0].leaves >= context.settings.now


def _may_be_in_control(world: World, context: Context) -> bool:
    """Of the flight that broke the journey. What safety requires, such as a repair, is in the carrier's control."""
    flight = context.trip.culprits[0]
    cause = world.get(cause_role(flight), "cause")
    try:
        return context.rules.ca_appr.classify(cause, flight.departure.date()).control != "outside"
    except UncoveredDateError:
        return True


def _reason(context: Context, duty: str, wait: LongWait) -> str:
    sentences = [f"Canada's APPR {duty}, a large carrier must rebook on any carrier."]
    if context.trip.leg.carrier_size is None:
        sentences.append(f"The export does not say whether {context.trip.leg.carrier} is large.")
    if wait.other_carrier:
        sentences.append(f"There is room on {wait.other_carrier}.")
    else:
        sentences.append("The schedule shows nothing sooner on another carrier.")
    return " ".join(sentences)
