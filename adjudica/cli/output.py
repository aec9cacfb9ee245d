"""Results go to standard output; progress and summaries go to standard error."""

import json
import re
import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as ProgressBars
from rich.table import Table

from adjudica.aggregator import OpenFact
from adjudica.core import AdjudicaError, Money, Usage, totals
from adjudica.engine import Progress, Proposal, Run
from adjudica.graphs import Examination
from adjudica.ledger import SANDBOX
from adjudica.workflow import Desk, Ruling, StoredRun, Tally

MAX_ROWS = 40
NEXT_COMMIT = "`adjudica commit` sends what is then due. For a real system, add its --system."
UNFINISHED = 3
"""The exit status when the target system has left something unanswered."""
_AMOUNT_NAMES = {
    "compensate": "compensation",
    "reimburse": "reimbursement",
    "rebook": "change fees",
    "meal_voucher": "meal vouchers",
    "hotel_voucher": "hotel vouchers",
}
_ACTION_STATES = {
    "done": "done",
    "sending": "with an unknown outcome",
    "ready": "ready to commit",
    "approved": "approved",
    "awaiting": "awaiting approval",
    "rejected": "rejected",
    "provisional": "waiting for actual times",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def console(*, stderr: bool = False) -> Console:
    """Markup is off, so users' text stays text. A pipe gets wide lines."""
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 160
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def say(text: str = "", *, stderr: bool = False, style: str | None = None) -> None:
    console(stderr=stderr).print(_printable(text), style=style, soft_wrap=True)


def json_lines(lines: Iterable[dict[str, Any]]) -> None:
    sys.stdout.writelines(json.dumps(line) + "\n" for line in lines)
    sys.stdout.flush()


def table(columns: Sequence[str], rows: Sequence[Sequence[object]], *, limit: int | None = MAX_ROWS) -> None:
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        grid.add_column(column, overflow="fold")
    for row in rows[:limit]:
        grid.add_row(*("" if cell is None else _printable(str(cell)) for cell in row))
    screen = console()
    with screen.capture() as drawn:
        screen.print(grid)
    print(*map(str.rstrip, drawn.get().splitlines()), sep="\n", flush=True)
    if limit is not None and len(rows) > limit:
        say(f"... and {len(rows) - limit:,} more. --json lists them all.")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    errors = console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with ProgressBars(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bars:
        stages: dict[str, TaskID] = {}

        def advance(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage)
            bars.update(stages[stage], completed=done, total=total)

        yield advance


def summarise(proposals: Sequence[Proposal], noun: str) -> None:
    escalated = sum(proposal.status == "escalated" for proposal in proposals)
    say(
        f"\n{count(len(proposals), noun)}: {len(proposals) - escalated:,} decided, {escalated:,} escalated.",
        stderr=True,
    )
    amounts: defaultdict[str, list[Money]] = defaultdict(list)
    for part in (part for proposal in proposals for part in proposal.parts):
        if (action := part.action) and action.amount:
            name = _AMOUNT_NAMES.get(action.kind, action.kind)
            amounts[f"{name} (provisional)" if action.provisional else name].append(action.amount)
    for kind, money in amounts.items():
        say(f"  {kind}: {in_all(money)}", stderr=True)
    waiting = Counter(fact for proposal in proposals for fact in {fact.fact for fact in proposal.open})
    if waiting:
        say("  waiting on: " + ", ".join(f"{fact} ({cases:,})" for fact, cases in waiting.most_common()), stderr=True)


def summarise_reading(examinations: Sequence[Examination]) -> None:
    reports = [report for examination in examinations for report in examination.reports]
    readers = sorted({report.reading.responder for report in reports if not report.reading.failure})
    usage = sum((examination.whole_usage for examination in examinations), Usage())
    shadows = [report for examination in examinations for report in examination.shadows]
    if reports or shadows:
        calls = f"{count(usage.calls, 'hosted model call')}, {usage.cost:.4f} USD"
        say(f"Read by: {', '.join(readers) or 'nobody'}; {calls}.", stderr=True)
    if shadows:
        spent = sum((report.reading.usage for report in shadows), Usage())
        names = ", ".join(sorted({report.route for report in shadows}))
        say(f"  of which shadows ({names}): {count(spent.calls, 'call')}, {spent.cost:.4f} USD", stderr=True)
    failures = Counter((each.route, each.reading.reason) for each in (*reports, *shadows) if each.reading.failure)
    for (route, reason), times in failures.most_common(5):
        say(f"  {route} was unavailable for {count(times, 'reading')}: {reason}", stderr=True, style="yellow")


def summarise_storage(run: Run[Any], desk: Desk, *, committed: bool) -> None:
    states: Counter[str] = Counter(action.state for case in run.cases for action in case.actions)
    listed = ", ".join(f"{states[state]:,} {words}" for state, words in _ACTION_STATES.items() if states[state])
    say(f"Stored in {desk.ledger.name}" + (f": {listed}." if listed else "."), stderr=True)
    if older := sum(case.superseded for case in run.cases):
        note = f"A later export has been run for {count(older, 'row')}. They are shown as they stand; nothing changed."
        say(f"{note} If that export's `now` was wrong, add --rewind.", stderr=True, style="yellow")
    if states["awaiting"] or any(proposal.open for proposal in run):
        say("To see what waits for a person, run: adjudica review", stderr=True)
    if isinstance(run, StoredRun) and committed:
        summarise_commit(run.tally, desk.system_name)
        exit_if_unfinished(run.tally)
    elif isinstance(run, StoredRun) and run.tally.fault:
        say(f"{desk.system_name} could not be read: {run.tally.fault}", stderr=True, style="yellow")


def summarise_commit(tally: Tally, system: str) -> None:
    """Raises if the system never answered, which points to its address or credential."""
    if tally.unreachable and not tally.answered:
        raise AdjudicaError(f"{system} cannot be read ({tally.fault}). Check --system, then run the command again.")
    others = {"refused": tally.refused, "unknown": tally.unknown, "not reached": tally.unreachable}
    rest = "".join(f", {number:,} {words}" for words, number in others.items() if number)
    say(f"Committed to {system}: {count(tally.done, 'operation')} done{rest}.", stderr=True)
    if tally.unfinished:
        advice = f"Running again is safe, as is: {command_for('reconcile', system)}"
        say(f"  Last fault: {tally.fault}. {advice}", stderr=True, style="yellow")


def command_for(command: str, system: str) -> str:
    return shlex.join(["adjudica", command, *([] if system == SANDBOX else ["--system", system])])


def exit_if_unfinished(tally: Tally) -> None:
    if tally.unfinished:
        click.get_current_context().exit(UNFINISHED)


def why_open(facts: Sequence[OpenFact]) -> str:
    reasons = [f"{fact.fact}: {fact.reason}" for fact in facts if fact.suggested is None]
    to_confirm = dict.fromkeys(fact.fact for fact in facts if fact.suggested is not None)
    return "\n".join(reasons + ([f"to confirm: {', '.join(to_confirm)}"] if to_confirm else []))


def in_all(amounts: Iterable[Money]) -> str:
    return " and ".join(f"{total.amount:,} {total.currency}" for total in totals(amounts))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text).encode(errors="replace").decode()


def report_rulings(
    rulings: Sequence[Ruling], verb: str, noun: str, as_json: bool, *, look: str = "List the queue again"
) -> None:
    if as_json:
        json_lines(ruling.to_json() for ruling in rulings)
    if moved := sum(ruling.cases for ruling in rulings):
        say(f"{verb} {count(moved, noun)}. {NEXT_COMMIT}", stderr=True)
    if faults := [f"{ruling.id}: {ruling.fault}" for ruling in rulings if ruling.fault]:
        raise AdjudicaError(f"Nothing was done for {'; '.join(faults[:10])}. {look}.")
