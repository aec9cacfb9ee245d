"""14 CFR Part 260 (refunds) and Part 250 (oversales). Neither gives care, or compensation for lateness."""

from adjudica.core import Money, Percent
from adjudica.rebooking.rights.dated import in_force
from adjudica.rebooking.rights.interpretations import Award, Interpretation
from adjudica.rebooking.rights.journeys import Journey
from adjudica.rebooking.rights.rules import AmericanTable, ByReach, RefundTerms, Rules


def us_dot(journey: Journey, rules: Rules, law: Interpretation) -> Award | None:
    table = rules.us_dot
    inside = [law.standing(table, airport) for airport in sorted(journey.stops)]
    if not any(inside):
        return None
    domestic = all(inside)
    terms = table.terms_on(journey.day)
    law.cite(terms.reference)

    compensation: Money | None = Money.of(0, table.currency)
    reimbursement: Money | None = Money.of(0, journey.fare.currency)
    if journey.event == "denied_boarding" and law.standing(table, journey.leg.origin):
        compensation = _for_oversale(journey, table, law, domestic)
    elif journey.event == "downgrade":
        law.gaps.append("a downgrade is owed the difference between two fares, and only one is known")
        reimbursement = None
    return Award(compensation, reimbursement, _refund_right(journey, terms, law, domestic))


def _refund_right(journey: Journey, terms: RefundTerms, law: Interpretation, domestic: bool) -> bool:
    if journey.event == "cancellation" or (journey.arrival is None and journey.event != "downgrade"):
        return True
    if journey.added_connection and terms.added_connection_significant:
        return True
    shift = max(journey.minutes_late, journey.minutes_early)
    if journey.event != "downgrade" and shift < _minutes(terms.significant_from_minutes, domestic):
        return False
    return terms.thresholds_binding or law.grants("no rule defined a significant change on that date")


def _for_oversale(journey: Journey, table: AmericanTable, law: Interpretation, domestic: bool) -> Money | None:
    terms = in_force(table.oversales, journey.day, "the denied boarding caps")
    law.cite(terms.reference)
    if journey.minutes_late <= terms.unpaid_up_to_minutes or _exempt(journey, table, law):
        return Money.of(0, table.currency)
    if journey.fare.currency != table.currency or not journey.fare.amount:
        law.gaps.append(f"the amount needs a cash fare in {table.currency}, and the fare is {journey.fare}")
        return None
    share = terms.higher if journey.minutes_late >= _minutes(terms.higher_from_minutes, domestic) else terms.lower
    return min(Percent(share.percent).of(journey.fare), Money(share.cap, table.currency))


def _exempt(journey: Journey, table: AmericanTable, law: Interpretation) -> bool:
    if journey.exempt_oversale:
        law.cite("14 CFR 250.6(b) (a smaller aircraft, or weight and balance with 60 seats or fewer)")
        return True
    return law.control(table) != "within"


def _minutes(threshold: ByReach, domestic: bool) -> int:
    return threshold.domestic if domestic else threshold.international
