"""What is repaid of a claim's invoices, before the deductible and the limits."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from adjudica.core import NUMBER, Document, Money
from adjudica.insurance.currencies import converted, currency_of, from_invoice
from adjudica.insurance.days import for_the_days
from adjudica.insurance.file import ClaimFile
from adjudica.insurance.specialists.invoice import INVOICE, rows_showing
from adjudica.insurance.specialists.invoice.categories import OTHER
from adjudica.insurance.vocabulary import EXPENSES
from adjudica.insurance.wording import Terms


@dataclass(frozen=True, slots=True)
class InsuredLoss:
    """What is covered in all, and on each invoice. `steps` are sentences for the explanation."""

    amount: Money
    lines: tuple[Money, ...] = ()
    steps: tuple[str, ...] = ()
    recovered: Money | None = None


class _Capped(NamedTuple):
    """A kind of expense that has passed its cap."""

    kind: str
    spent: Money
    cap: Money


def covered_expenses(terms: Terms) -> InsuredLoss:
    file = terms.file
    if not file.invoices:
        file.refer("invoices", "The policy repays expenses, and the claim has no invoice.")
    lines, steps = [], []
    for invoice in file.invoices:
        repaid, left_out = _repaid(terms, invoice)
        line, rate = from_invoice(file, invoice, _covered(terms, invoice, repaid))
        lines.append(line)
        steps += [*left_out, rate]
    amount = sum(lines[1:], lines[0])
    capped = list(_over_the_caps(terms))
    recovered, from_others = _recovered(terms)
    if recovered.amount and any(each.spent < amount for each in capped):
        doubt = f"Others have paid {recovered}, and it is unclear whether that was for what the policy caps."
        file.refer("recovered_for", doubt)
    # What others paid goes first to the part that is over the cap.
    amount -= min(amount, max(recovered, sum((each.spent - each.cap for each in capped), amount * 0)))
    steps += [from_others, *(f"The cap on {each.kind} is {each.cap}." for each in capped)]
    return InsuredLoss(min(amount, _claimed(file) or amount), tuple(lines), tuple(filter(None, steps)), recovered)


def _claimed(file: ClaimFile) -> Money | None:
    """In the currency of payment. None if it is the whole of invoices in another, which each have their own rate."""
    claimed = file.claim.claimed
    if claimed.currency == file.currency:
        return claimed
    totals = [from_invoice(file, each, file.invoice(each, "total"), claimed.currency)[0] for each in file.invoices]
    day = max(file.invoice(each, "date") for each in file.invoices)
    return converted(file, claimed, file.currency, day)[0] if claimed < sum(totals[1:], totals[0]) else None


def _repaid(terms: Terms, invoice: Document) -> tuple[Decimal, list[str]]:
    """The total without a tip, unless the policy names tips, and without a deposit that will be given back."""
    file, total, steps = terms.file, terms.file.invoice(invoice, "total"), []
    extras = {"security_deposit": "deposit"} | ({} if terms("expense", "tips") == "covered" else {"tip": "tip"})
    for fact, name in extras.items() if file.shares_wordings else ():
        if amount := _part_of_the_total(file, invoice, fact):
            total = max(Decimal(0), total - abs(amount))
            steps.append(f"A {name} of {Money(amount, currency_of(file, invoice))} is not repaid.")
    return total, steps


def _part_of_the_total(file: ClaimFile, invoice: Document, fact: str) -> Decimal | None:
    """Where the bill shows such a line, readers' silence does not mean that there is none."""
    shown, claims = rows_showing(fact, invoice.content), file.world.facts.assessments[INVOICE.name].claims
    if not shown and not any((c.fact, c.evidence.key, c.step) == (fact, invoice.key, None) for c in claims):
        return None
    amount: Decimal | None = file.invoice(invoice, fact)
    if amount is None and shown:
        reason = f"Invoice {invoice.id} shows a {fact.replace('_', ' ')}. How much of its total is that?"
        amount = file.world.ask(fact, NUMBER, reason)
    return amount


def _covered(terms: Terms, invoice: Document, total: Decimal) -> Decimal:
    file = terms.file
    stances = {kind: terms("expense", kind) for kind in EXPENSES}
    usual = "covered" if terms("any_expense") else "excluded"
    excluded = {kind for kind, stance in stances.items() if (stance or usual) == "excluded"}
    without_tax = terms("expense", "tax") == "excluded"
    _require_no_other_term(terms, invoice)
    if excluded and (spent := _lines_of_known_kinds(terms, invoice, excluded)):
        if spent.keys() <= excluded:
            return Decimal(0)
        if left_out := [amount for kind, amount in spent.items() if kind in excluded]:
            if without_tax or sum(spent.values()) != total:
                file.refer("covered_lines", f"Invoice {invoice.id} has excluded lines, and charges on the whole.")
            return total - sum(left_out)
    if without_tax:
        if (tax := file.invoice(invoice, "tax")) is None:
            file.refer("covered_lines", f"Tax is excluded, and invoice {invoice.id} does not show it.")
        total -= tax
    return total


def _spent(file: ClaimFile, invoice: Document) -> dict[str, Decimal]:
    """By kind. An invoice whose lines were not read is all of an unclear one."""
    spent = {kind: amount for kind in (*EXPENSES, OTHER) if (amount := file.invoice(invoice, "spent_on", kind))}
    if OTHER in spent and file.shares_wordings:
        extras = (_part_of_the_total(file, invoice, fact) for fact in ("tip", "security_deposit"))
        if spent[OTHER] == sum(abs(each) for each in extras if each):
            del spent[OTHER]
    return spent or {OTHER: file.invoice(invoice, "total")}


def _lines_of_known_kinds(terms: Terms, invoice: Document, excluded: Collection[str]) -> dict[str, Decimal]:
    """Nothing, if they are not all known and a reviewer says that they are all covered."""
    file = terms.file
    if OTHER not in (spent := _spent(file, invoice)):
        return spent
    if not file.shares_wordings or not spent.keys().isdisjoint(excluded):
        file.refer("covered_lines", f"Only some expenses are covered, and invoice {invoice.id} has unclear lines.")
    covered = [kind for kind in EXPENSES if kind not in excluded]
    rule = (
        f"does not repay {', '.join(sorted(excluded))}"
        if len(excluded) < len(covered)
        else f"repays only {', '.join(covered)}"
    )
    file.query("expenses", f"The policy {rule}. Is all of invoice {invoice.id} covered?")
    return {}


def _require_no_other_term(terms: Terms, invoice: Document) -> None:
    for kind in (kind for kind in EXPENSES if terms("other_term", kind)):
        if _spent(terms.file, invoice).keys() & {kind, OTHER}:
            doubt = f"Invoice {invoice.id} may be for {kind}, on which the policy has a term that code cannot apply."
            terms.file.query("other_term", doubt + terms.words("other_term", kind))


def _over_the_caps(terms: Terms) -> Iterator[_Capped]:
    file, nothing = terms.file, Money.of(0, terms.file.currency)
    people = file.claim.travellers if terms("expense_caps_per_person") else 1
    for kind in EXPENSES:
        whole, daily = terms("expense_cap", kind), terms("expense_day_cap", kind)
        if terms("expense", kind) == "excluded" or not (whole or daily):
            continue
        least, most = zip(*(_spent_on(terms, kind, invoice) for invoice in file.invoices), strict=True)
        spent = sum(most, nothing)
        caps = [whole * people] if whole else []
        if daily and daily * people < spent:
            caps.append(for_the_days(terms, daily * people, min([spent, *caps]), most))
        if caps and (cap := min(caps)) < spent:
            if least != most:
                doubt = f"The policy caps {kind} at {cap}, and it is unclear how much was spent on that."
                file.refer("covered_lines", doubt)
            yield _Capped(kind, spent, cap)


def _spent_on(terms: Terms, kind: str, invoice: Document) -> tuple[Money, Money]:
    """The least and the most. Unclear lines, and charges on a mixed bill as a whole, may be of this kind or not."""
    file = terms.file
    spent, total = Counter(_spent(file, invoice)), _repaid(terms, invoice)[0]
    if spent.keys().isdisjoint({kind, OTHER}):
        return Money.of(0, file.currency), Money.of(0, file.currency)
    others = sum(amount for name, amount in spent.items() if name not in (kind, OTHER))
    least = total if spent.keys() == {kind} else Decimal(spent[kind])
    return from_invoice(file, invoice, least)[0], from_invoice(file, invoice, total - others)[0]


def _recovered(terms: Terms) -> tuple[Money, str]:
    file = terms.file
    if not (terms("secondary") and (recovered := file.recovered).amount):
        return Money.of(0, file.currency), ""
    amount, rate = converted(file, recovered, file.currency, file.incident_date)
    return amount, f"{rate} Others have paid {amount}, which is not repaid again.".strip()
