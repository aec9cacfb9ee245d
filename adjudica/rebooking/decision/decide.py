"""From a booking's records, facts and seats to its decision. Each part stands or waits by itself."""

from collections.abc import Iterator
from dataclasses import replace

from adjudica.aggregator import Facts, Settled, World
from adjudica.core import Action, Money, one_of
from adjudica.engine import Part
from adjudica.rebooking.decision import waivers
from adjudica.rebooking.decision.care import care_parts
from adjudica.rebooking.decision.context import Context, request_in
from adjudica.rebooking.decision.course import (
    KEEP_OR_HANDLED,
    Course,
    TicketAction,
    course_held,
    course_of,
    course_sent,
    may_go_from_here,
    price_of_change,
    refund_repriced,
)
from adjudica.rebooking.decision.fares import ask_amount
from adjudica.rebooking.decision.other_carriers import duty_parts
from adjudica.rebooking.decision.owed import Owed, reimbursement
from adjudica.rebooking.decision.records import WAITING, Decision
from adjudica.rebooking.records import BadRow, Flight
from adjudica.rebooking.seats import Offer, by_road


def decide(context: Context, facts: Facts) -> Decision:
    booking, trip, seats = context.booking, context.trip, context.seats
    as_offered = Owed(context, _soonest(context, seats.offer is not None and not trip.intact))
    ticket = facts.settle(lambda world: course_of(world, context, as_offered))
    if seats.done and seats.done.kind == "refund":
        ticket = facts.reconsider(lambda world: refund_repriced(world, context, as_offered)) or ticket
    course = ticket.value or course_held(context)

    owed = owed_after(context, course.action)
    offered = owed.offered
    compensation = facts.settle(lambda world: _compensation(world, context, course, owed, offered))
    provisional = _is_provisional(context, facts, course, offered, compensation.value)
    parts = [_journey_part(context, course, ticket), *_request_part(context, facts, course)]
    parts += _onward_part(context, facts)
    parts += _fee_part(context, facts, course, as_offered)
    parts.append(_payment_part("compensation", "compensate", context, compensation, provisional))

    reimbursed: Settled[Money | None] = Settled(None)
    if (offer := course.offer) and offer.cabin != booking.cabin:
        reimbursed = facts.settle(lambda world: _reimbursement(world, context, offer))
        unflown = context.legs(offer)[-1].actual_arrival is None
        if reimbursed.value or reimbursed.open:
            parts.append(_payment_part("reimbursement", "reimburse", context, reimbursed, unflown))
            provisional |= unflown

    care, basis = owed.care_and_basis(facts)
    parts += [*duty_parts(context, facts, course), *care_parts(context, facts, course, care, offered)]
    return Decision(
        parts=tuple(parts),
        booking=booking.booking,
        journey=booking.journey,
        passengers=booking.passengers,
        action=course.action,
        flights=course.offer.flights if course.offer else (),
        cabin=course.offer.cabin if course.offer else booking.cabin,
        compensation=compensation.value,
        provisional=provisional,
        refund_right=facts.settle(as_offered.refund_right).value,
        refund=course.refund,
        reimbursement=reimbursed.value,
        fee=course.fee,
        fare_difference_waived=_fare_difference_waived(context, facts, course),
        alternatives=seats.seating.alternatives if seats.seating and course.action == "rebook" else (),
        care=care,
        basis=basis,
        note=course.note,
        compensation_at_issue=owed.if_to_blame() if _waits_on_the_cause(compensation) else None,
    )


def owed_after(context: Context, action: TicketAction) -> Owed:
    """The booking's rights, once it is known what becomes of its ticket.

    A replacement for a broken journey was on offer, even if it is given up for a refund or left to the desk.
    """
    is_taken = action == "rebook" or (action == "keep" and context.seats.has_left)
    offered = _soonest(context, is_taken or not context.trip.intact)
    return Owed(context, offered, refunded=action == "refund" and not context.trip.intact)


def decide_bad_row(row: BadRow, facts: Facts) -> Decision:
    fault = facts.settle(lambda world: world.ask("booking", one_of("handled"), row.fault))
    part = Part("journey", WAITING if fault.open else "left to the desk", open=fault.open)
    return Decision(parts=(part,), booking=row.booking, journey=row.journey)


def _waits_on_the_cause(compensation: Settled[Money]) -> bool:
    return bool(compensation.open) and compensation.open[0].fact == "cause"


def _soonest(context: Context, with_seat: bool) -> tuple[Flight, ...]:
    """The journey that lateness is measured on. Choosing a later flight earns nothing more."""
    seats = context.seats
    offers = [seats.offer if with_seat else None, seats.earliest]
    if seats.change and with_seat:
        offers = [seats.change.offer] if seats.change.imposed else [*offers, seats.change.offer]
    journeys = [context.legs(offer) for offer in offers if offer]
    if context.trip.intact:
        journeys.append(context.trip.legs)
    if context.trip.state.ends_by_road:
        journeys.append(context.trip.legs[: context.trip.state.flown])
    return min(journeys, key=context.trip.arrival, default=())


def _compensation(world: World, context: Context, course: Course, owed: Owed, offered: tuple[Flight, ...]) -> Money:
    trip, seats = context.trip, context.seats
    if seats.carried_on:
        return context.nothing
    mended_since = seats.found == "broken" and trip.intact
    broken_since = seats.found == "retimed" and not trip.intact
    if seats.has_left and (mended_since or broken_since):
        now = "can be flown after all" if mended_since else "broke only afterwards"
        return owed.ask(world, f"The passenger has left a disrupted journey, which {now}.")
    amount = owed.compensation(world)
    if seats.landed and offered:
        amount = _after_a_sequel(world, context, offered, amount)
    if amount.amount and seats.moves:
        amount = _after_own_move(world, context, owed, amount)
    has_other_flights = course.action == "keep" and course.offer != context.booked
    given_up = (course.action in ("refund", "rebook") or has_other_flights) and offered == trip.legs
    if amount.amount and trip.event == "delay" and given_up:
        reason = "The passenger gave up the delayed flight, and delay is compensated on arrival."
        return owed.ask(world, reason)
    return amount


def _after_a_sequel(world: World, context: Context, offered: tuple[Flight, ...], as_offered: Money) -> Money:
    """The replacement was never flown as it was offered. Courts differ on whether a later arrival then adds to this."""
    in_the_end = Owed(context, (*offered[:-1], replace(offered[-1], actual_arrival=context.seats.landed)))
    if (amount := in_the_end.compensation(world)).amount <= as_offered.amount:
        return amount
    reason = (
        f"The replacement was disrupted too. On the replacement as it was offered, {as_offered} is owed for this "
        f"disruption, and on the passenger's arrival in the end, {amount}."
    )
    return in_the_end.ask(world, reason)


def _after_own_move(world: World, context: Context, owed: Owed, amount: Money) -> Money:
    seats, booked = context.seats, context.trip.legs
    if seats.may_have_left_first:
        return owed.ask(world, "The passenger has moved to other flights, and may have done so before the disruption.")
    taken = context.legs(seats.offer)
    if taken and taken[-1].destination not in by_road(booked[-1].destination, context.settings):
        return owed.ask(world, f"The passenger has moved to a journey that ends at {taken[-1].destination}.")
    if seats.earliest and taken and taken[0].leaves < booked[0].departure:  # Choosing to leave early earns nothing.
        return min(amount, Owed(context, context.legs(seats.earliest)).compensation(world), key=lambda m: m.amount)
    return amount


def _reimbursement(world: World, context: Context, offer: Offer) -> Money | None:
    amount, seats = reimbursement(world, context, offer), context.seats
    was_our_downgrade = seats.done is not None and seats.done.details.get("cabin") == offer.cabin
    if amount and seats.own_move and offer == seats.own_move.offer and not was_our_downgrade:
        reason = f"The passenger has moved to {offer.cabin}, and may have chosen to."
        return ask_amount(world, context, "reimbursement", reason)
    return amount


def _is_provisional(
    context: Context, facts: Facts, course: Course, offered: tuple[Flight, ...], amount: Money | None
) -> bool:
    trip, refunded = context.trip, course.action == "refund"
    if amount is None or trip.as_scheduled:
        return False
    # An export may say no more of a flight that she was offered and did not take.
    taken = context.legs(context.seats.offer) if context.seats.moves or context.seats.offered else ()
    has_landed = any(legs[-1].actual_arrival for legs in (offered, taken) if legs)
    no_arrival_to_wait_for = refunded and (trip.intact or not offered)
    arrived = has_landed or no_arrival_to_wait_for
    if amount.amount and (trip.notice_assumed or not (arrived or refunded)):
        return True
    # Otherwise it is final if neither shorter notice nor a later arrival could change it.
    worst = Owed(
        replace(context, trip=trip.least_notice), offered if arrived else (), refunded=refunded and not trip.intact
    )
    return (trip.notice_assumed or not arrived) and facts.settle(worst.compensation).value != amount


def _journey_part(context: Context, course: Course, ticket: Settled[Course]) -> Part:
    if ticket.open:
        return Part("journey", WAITING, open=ticket.open)
    if course.action not in ("rebook", "refund"):
        return Part("journey", course.note or "keep the booked flights")
    done, change = context.seats.done, context.seats.change
    is_a_change = change is not None and course.offer == change.offer
    is_done = done and not is_a_change and replace(course, note="") == course_sent(done)
    action = done if done and is_done else _ticket_action(context, course)
    if course.offer is None:
        return Part("journey", f"refund {action.amount}", action)
    fee = f" for a fee of {action.amount}" if action.amount else ""
    return Part("journey", f"rebook on {' '.join(course.offer.flights)} in {course.offer.cabin}{fee}", action)


def _ticket_action(context: Context, course: Course) -> Action:
    booking, done, change = context.booking, context.seats.done, context.seats.change
    held = course_held(context).offer or context.booked
    details = {
        "replaces": list(done.details["replaces"] if done and done.kind == "refund" else held.flights),
        "passengers": booking.passengers,
        "fee": course.fee and course.fee.to_json(),
    }
    if course.offer:
        fee = course.fee * booking.passengers if course.fee and course.fee.amount else None
        details |= {"flights": list(course.offer.flights), "cabin": course.offer.cabin}
        if change:  # So that going back to an earlier journey is not taken for the rebooking that led there.
            details |= {"turn": change.turn, "asked": change.asked}
        return Action("rebook", fee, details, payment=False)
    assert course.refund is not None
    return Action("refund", course.refund * booking.passengers, details | {"refund": course.refund.to_json()})


def _request_part(context: Context, facts: Facts, course: Course) -> Iterator[Part]:
    """A message that is unclear or cannot be met goes to a person. The passenger has a seat meanwhile."""

    def honoured(world: World) -> object:
        if context.seats.unmet:
            world.ask("request", KEEP_OR_HANDLED, context.seats.unmet)
        may_go_from_here(world, context)
        request, seating = request_in(world, context.trip), context.seats.seating
        if request == context.seats.request and seating and seating.offer and seating.wish_met is False:
            reason = "The date or flight asked for has no seat; this is the best that has."
            world.ask("request", KEEP_OR_HANDLED, reason)
        if course.refund and any(not other.used and not other.has_message for other in context.trip.others):
            reason = "This journey is refunded. Another journey of the booking still stands, and may be unwanted too."
            world.ask("request", KEEP_OR_HANDLED, reason)
        return request

    if (context.booking.message or context.seats.unmet) and (unclear := facts.settle(honoured).open):
        yield Part("request", WAITING, open=unclear)


def _onward_part(context: Context, facts: Facts) -> Iterator[Part]:
    doubt = context.seats.onward_doubt
    if doubt and (unsure := facts.settle(lambda world: world.ask("journey", one_of("handled"), doubt)).open):
        yield Part("onward travel", WAITING, open=unsure)


def _fee_part(context: Context, facts: Facts, course: Course, owed: Owed) -> Iterator[Part]:
    """A fee was charged with its rebooking, so only a person can put it right."""

    def stands(world: World) -> None:
        if (fee := price_of_change(world, context, owed, course.offer)) != course.fee:
            now = f"the fee is {fee}" if fee else "the fare forbids the change"
            reason = f"Each passenger was charged {course.fee} for the change. After a correction, {now}."
            world.ask("fee_charged", one_of("handled"), reason)

    was_sent = context.seats.done and course == course_held(context) and course.action == "rebook"
    if was_sent and course.fee is not None and (settled := facts.reconsider(stands)) and settled.open:
        yield Part("fee", WAITING, open=settled.open)


def _payment_part(
    name: str, kind: str, context: Context, owed: Settled[Money | None] | Settled[Money], provisional: bool
) -> Part:
    if owed.value is None:
        return Part(name, WAITING, open=owed.open)
    passengers = context.booking.passengers
    total = owed.value * passengers
    if not total.amount:
        return Part(name, "nothing is owed")
    summary = f"pay {total}" + (", once actual times confirm it" if provisional else "")
    leg = context.trip.leg
    details = {"passengers": passengers, "disrupted": f"{leg.carrier}{leg.number} {leg.origin} {leg.departure.date()}"}
    return Part(name, summary, Action(kind, total, details, provisional))


def _fare_difference_waived(context: Context, facts: Facts, course: Course) -> bool | None:
    """For a change that the passenger chose. The inputs hold no prices, so a difference is never computed."""
    if course.action != "rebook" or not context.trip.intact:
        return None
    new_legs, booked = context.new_legs(course.offer), Owed(context, context.trip.legs)
    return facts.settle(
        lambda world: booked.refund_right(world) or waivers.waived(world, context, "fare_difference_waived", new_legs)
    ).value
