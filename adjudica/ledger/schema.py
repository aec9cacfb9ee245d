"""The ledger's tables. docs/ledger.md explains them; a change needs a migration."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, Integer, MetaData, Table, text

from adjudica.ledger.columns import Exact, Instant, MoneyText, Words

metadata = MetaData()


def _key(name: str, type: Any = Words) -> Column[Any]:
    return Column(name, type, primary_key=True)


def _column(name: str, type: Any = Words, *, index: bool = False) -> Column[Any]:
    return Column(name, type, nullable=False, index=index)


def _partial(name: str, condition: str, *columns: str, **options: Any) -> Index:
    return Index(name, *columns, sqlite_where=text(condition), postgresql_where=text(condition), **options)


# Queries spell these conditions just as their partial indexes do, with no parameters, so that both databases use them.
IS_TOOL_CALL = "system = 'agent'"
HAS_FAILED = "reply = 'the tool reported error'"
HAS_SHRUNK = "missing > 0"

# fmt: off
# The audit trail. Triggers refuse to delete its rows, or to update them except during an erasure.

runs = Table(
    "runs", metadata,
    _key("id"), _column("domain"), _column("system"), _column("at", Instant), _column("version"),
    _column("policy", JSON), _column("registry", JSON), _column("usage", JSON),
    Index("ix_runs_system", "domain", "system"),
)
settings = Table(
    "settings", metadata,
    _key("key"), _column("domain"), _column("rules_version"), _column("body", JSON),
)
examinations = Table(
    "examinations", metadata,
    _key("key"), _column("role"), _column("specialist"), _column("task_version"), _column("subject"),
    _column("personal", Boolean), _column("at", Instant), _column("cost", Exact), _column("seconds", Float),
    _column("open_before_recheck", Integer), _column("documents", JSON), _column("excluded", JSON),
    _column("reports", JSON), _column("claims", JSON), _column("facts", JSON), _column("conflicts", JSON),
    Index("ix_examinations_subject", "subject", "specialist"),
)
evidence = Table(  # A set of examinations, shared by all the cases that rest on exactly those.
    "evidence", metadata,
    _key("key"), _key("examination"), Index("ix_evidence_examination", "examination"),
)
decisions = Table(
    "decisions", metadata,
    _key("case_id"), _key("number", Integer), _column("at", Instant), _column("run"), _column("setting"),
    _column("evidence"), _column("answers_through", Integer), _column("record", JSON), Column("record_text", Words),
    _column("plan", JSON), _column("parts", JSON), _column("outcome", JSON),
)
answers = Table(  # A question's latest row stands.
    "answers", metadata,
    _key("number", Integer), _column("question", index=True), _column("value", JSON), _column("reviewer"),
    _column("at", Instant), _column("withdrawn", Boolean),
)
events = Table(
    "events", metadata,
    _key("id", Integer), Column("case_id", Words, index=True), _column("at", Instant), _column("kind", index=True),
    _column("actor"), _column("detail", JSON),
)

# Text that can be erased: records as they were given, quotes, reasons and reviewers' notes.

texts = Table("texts", metadata, _key("key"), _column("body", JSON))
holders = Table(  # The long strings among the texts that each stored record, or each staged run, has.
    "holders", metadata,
    _key("holder"), _key("text"), Index("ix_holders_text", "text"),
)
readings = Table("readings", metadata, _key("key"), _column("content", index=True), _column("body", JSON))

# The present state.

cases = Table(
    "cases", metadata,
    _key("id"), _column("name", index=True), _column("domain"), _column("system"), _column("reference", index=True),
    _column("revision", Integer), _column("number", Integer), _column("digest"), _column("evidence", index=True),
    _column("status"), _column("opened_at", Instant), _column("decided_at", Instant),
    Column("new_plan", JSON(none_as_null=True)),  # What a commit has put in the place of its decision's plan.
    _column("people", Integer), Column("money", MoneyText), Column("deadline", Instant),
    _column("stale", Boolean, index=True), _column("listed", Boolean), _column("erased", Boolean),
    _column("always_approve", Boolean), Column("obstacle", Words), _column("obstacles", Integer),
    Column("overruled", Words), Column("seen_version", Words), Column("seen_owner", Words),
    Column("look_again", Boolean), Column("as_of", Instant), Column("grown_at", Instant),
    Column("debts", JSON(none_as_null=True)), Column("lookalikes", JSON(none_as_null=True)),
    Column("answered", Integer, nullable=False, server_default="0"),
    Column("upper_reference", Words),  # For searches that ignore case. Null if the reference is in upper case already.
    _partial("ix_cases_upper_reference", "upper_reference IS NOT NULL", "upper_reference"),
    _partial("ix_cases_tool_calls", IS_TOOL_CALL, "name", postgresql_ops={"name": "text_pattern_ops"}),
    _partial("ix_cases_without_debts", "debts IS NULL", "id"),
    _partial("ix_cases_with_lookalikes", "lookalikes IS NOT NULL", "id"),
    # Holds the filters too, so that a page of rare cases is found without reading the others.
    Index("ix_cases_pages", "opened_at", "id", "domain", "system", "status", "listed"),
)
holds = Table(
    "holds", metadata,
    _key("case_id"), _key("resource"), _column("system"), _column("amount", Exact),
    Index("ix_holds_resource", "system", "resource"),
)
questions = Table(
    "questions", metadata,
    _key("id"), _column("domain"), _column("specialist"), _column("fact"), _column("subject"), _column("reason"),
    _column("spelling"), _column("choices", JSON), _column("opened_at", Instant), _column("expires_at", Instant),
    Column("suggested", Words), Index("ix_questions_pages", "opened_at", "id"),
)
waits = Table("waits", metadata, _key("case_id"), _key("question"), Index("ix_waits_question", "question"))
reached = Table(  # The cases that each answer or correction has moved, in the order of their events.
    "reached", metadata,
    _key("number", Integer), _column("question", index=True), _column("case_id"),
)
queue = Table(  # Each open question, summed over its cases by adjudica.ledger.queue. Like ones share a `likeness`.
    "queue", metadata,
    _key("question"), _column("domain"), _column("likeness"), _column("expires_at", Instant),
    Column("deadline", Instant), _column("people", Integer), Column("amount", Float),
    Index("ix_queue_likeness", "likeness", "question", "domain", "expires_at", "deadline", "people", "amount"),
    sqlite_with_rowid=False,
)
actions = Table(
    "actions", metadata,
    _key("case_id"), _key("part"), _column("position", Integer), _column("entry", index=True), _column("action", JSON),
    Column("due", MoneyText), _column("state"), _column("policy"), Column("reviewer", Words),
    _column("opened_at", Instant), _column("expires_at", Instant), _column("review_seconds", Float),
    _column("overdue", Boolean), _column("refusals", Integer), Column("stopped_under", MoneyText),
    Index("ix_actions_pages", "state", "opened_at", "entry"), Index("ix_actions_expiry", "state", "expires_at"),
)
Index("ix_actions_queue", actions.c.state, actions.c.overdue.desc(), actions.c.opened_at)
_UNSETTLED = text("state IN ('unknown', 'conflict')")
operations = Table(
    "operations", metadata,
    _key("system"), _key("key"), _column("case_id", index=True), _column("reference"), _column("part"),
    _column("entry"), _column("action", JSON), Column("amount", MoneyText), _column("body", JSON),
    _column("state", index=True), _column("reply"), Column("approved_by", Words), _column("at", Instant),
    # Nothing else starts on a booking until the outcome of its last operation is definite.
    Index("one_unsettled", "system", "reference", unique=True, sqlite_where=_UNSETTLED, postgresql_where=_UNSETTLED),
    _partial("ix_operations_failed", HAS_FAILED, "at"),
)
debts = Table(  # What was sent, rejected or ruled on. It outlives erasure, and any change to its case.
    "debts", metadata,
    _key("id"), _column("case_id", index=True), _column("case_name", index=True), _column("domain"), _column("system"),
    _column("part"), _column("how"), Column("operation", Words), Column("amount", MoneyText),
    _column("people", Integer), _column("missing", Integer), _column("reviewer"), _column("at", Instant),
    _column("body", JSON), _partial("ix_debts_shrunken", HAS_SHRUNK, "id"),
)
marks = Table("marks", metadata, _key("mark"), _key("debt"), Index("ix_marks_debt", "debt"))
inputs = Table(  # `as_of` is when the input was true, and `at` when it was last run.
    "inputs", metadata,
    _key("system"), _key("setting"), _column("domain"), _column("as_of", Instant, index=True), _column("at", Instant),
)
secret = Table("secret", metadata, _key("key"))
systems = Table("systems", metadata, _key("name"), _key("domain"))  # Where each domain's money has gone.
addresses = Table("addresses", metadata, _key("address"), _column("system"))  # Other names for those systems.
erasures = Table("erasures", metadata, _key("case_id"))  # Has a row only within the transaction that erases.
allowances = Table("allowances", metadata, _key("run"), _key("currency"), _column("spent", Exact))
submissions = Table(  # `result` names the run and its decisions, and is null until they are stored.
    "submissions", metadata,
    _key("author"), _key("key"), _column("digest"), _column("at", Instant), Column("result", JSON(none_as_null=True)),
)
users = Table("users", metadata, _key("name"), _column("role"))
credentials = Table(  # `key` is the hash of a secret.
    "credentials", metadata,
    _key("key"), _column("kind"), _column("holder", index=True), _column("expires_at", Instant),
)

# Labels and standing. Values are keyed digests, so that the counts outlive erasure.

samples = Table(  # One fact of one distinct text, as it was read. The text is in that decision of that case.
    "samples", metadata,
    _key("number", Integer), _column("key"), _column("task"), _column("content", index=True), _column("fact"),
    _column("value"), _column("pattern"), _column("panel"), _column("case_id", index=True),
    _column("decision", Integer), _column("role"), _column("document"), _column("at", Instant),
    _column("erased", Boolean), _column("body", JSON),
    Index("ix_samples_key", "key", unique=True),
    *(Index(f"ix_samples_{name}", name, "number") for name in ("task", "pattern", "panel")),
)
citations = Table(  # The questions that a sample bears on. Only the answer to a `sole` one is a label.
    "citations", metadata,
    _key("sample"), _key("question"), _column("subject"), _column("document"), _column("sole", Boolean),
    Index("ix_citations_question", "question"),
)
checks = Table(  # Numbered in the order of drawing. `label` is null while a check is open.
    "checks", metadata,
    _key("number", Integer), _column("sample"), _column("drawn_at", Instant), Column("label", Words),
    Column("reviewer", Words), Column("at", Instant), _column("task"), Index("ix_checks_sample", "sample", unique=True),
    _partial("ix_checks_open", "label IS NULL", "number"),
    _partial("ix_checks_task", "label IS NULL", "task", "number"),
)
sample_counts = Table("sample_counts", metadata, _key("measure"), _key("name"), _column("number", BigInteger))
trials = Table(  # `score` and `verdict` are what the checks last came to, and `ruling` a reviewer's last word on it.
    "trials", metadata,
    _key("id"), _column("task"), _column("subject", JSON), _column("given", Boolean), _column("bound", Float),
    _column("automatic", Boolean), Column("verdict", JSON(none_as_null=True)),
    Column("ruling", JSON(none_as_null=True)), Column("score", JSON(none_as_null=True)),
)

# Runs whose stages are separate processes.

handovers = Table(  # What is to be read, then what was read. It holds personal text, and goes once the run is decided.
    "handovers", metadata,
    _key("run"), _key("inquiry"), _column("setting"), _column("record", JSON), _column("at", Instant),
    Column("examinations", JSON(none_as_null=True)),
)
members = Table("members", metadata, _key("run"), _key("case_id"), Index("ix_members_case_id", "case_id"))
pauses = Table(  # Workflows that wait for a ruling on a run's cases, later than the event `seen`.
    "pauses", metadata,
    _key("token"), _column("kind"), _column("run"), _column("seen", Integer), _column("expires_at", Instant),
)

# The dashboard's rollups, which adjudica.ledger.figures derives from the tables above. Hours are counted from 1970.

def _cell() -> list[Column[Any]]:
    return [_key(name) for name in ("shape", "specialist", "fact", "model", "against", "document")]

def _sums(*names: str) -> list[Column[Any]]:
    return [_column(name, BigInteger) for name in names]

standings = Table(
    "standings", metadata,
    _key("case_id"), _column("hour", Integer), _column("domain"), _column("system"),
    _column("readers", BigInteger), _column("documents", BigInteger), Column("waiting_since", BigInteger),
    Column("awaiting_since", BigInteger), Column("dues", Words),
    Index("ix_standings_hour", "hour", "case_id", "readers", "documents", "domain", "system"),
    *(_partial(f"ix_standings_{wait}", f"{wait}_since IS NOT NULL", f"{wait}_since", "hour", "readers", "documents",
               "domain", "system") for wait in ("waiting", "awaiting")),
    sqlite_with_rowid=False,
)
uncounted = Table("uncounted", metadata, _key("number", Integer), _column("cases", JSON))  # Lists of their ids.
traits = Table(
    "traits", metadata,
    _key("profile", BigInteger), *_cell(), _column("flags", Integer),
    Index("ix_traits_cell", "shape", "specialist", "fact", "model", "against", "document", "flags", "profile"),
    sqlite_with_rowid=False,
)
tallies = Table(
    "tallies", metadata,
    *_cell(), _key("start", Integer), _key("domain"), _key("system"),
    *_sums("cases", "conflict", "unresolved", "escalated", "automatic", "rechecked", "recheck_settled"),
    *_sums("unavailable", "reviewed", "overridden", "asked", "waiting_since", "waiting", "awaiting", "rejected"),
    *_sums("no_limit", "over_case_limit", "over_run_limit", "approve_all", "earlier_proposal", "tool_rule"),
    *(_partial(f"ix_tallies_{count}", f"shape = 'document' AND {count} > 0", "shape", "document", "start", "domain",
               "system", count) for count in ("conflict", "asked")),
    sqlite_with_rowid=False,
)
spending = Table(
    "spending", metadata,
    *_cell(), _key("start", Integer), _key("domain"), _key("system"), _key("band", Integer),
    *_sums("readings", "calls", "tokens", "nanodollars", "microseconds"),
    sqlite_with_rowid=False,
)
money = Table(
    "money", metadata,
    _key("shape"), _key("start", Integer), _key("domain"), _key("system"), _key("state"), _key("currency"),
    *_sums("payments"), _column("amount", Exact),
    sqlite_with_rowid=False,
)
# fmt: on

AUDIT_TRAIL = (runs, settings, examinations, evidence, decisions, answers, events)
