"""What the readers of one document establish about one fact."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from adjudica.aggregator.lists import difference
from adjudica.aggregator.ocr import is_ocr_figure
from adjudica.aggregator.voting import elect
from adjudica.core import Claim, Document, Earned, Fact, Report, Value, to_text

STANDING = "standing"


@dataclass(frozen=True, slots=True)
class Testimony:
    """One document's word on one fact.

    With a `rule`, its one value is accepted. With a `problem`, `values` are the disputed ones, or empty when the fact
    could be anything, and one may be `suggested`. With neither, the document does not state this optional fact.
    """

    document: Document
    claims: tuple[Claim, ...]
    values: tuple[Value, ...] = ()
    rule: str = ""
    problem: str = ""
    suggested: Value | None = None

    @property
    def valid(self) -> tuple[Claim, ...]:
        return tuple(claim for claim in self.claims if claim.status != "rejected")

    @property
    def value(self) -> Value | None:
        """The accepted or suggested one."""
        return self.values[0] if self.rule else self.suggested


def hear(fact: Fact, scope: str, document: Document, claims: Sequence[Claim], reports: Sequence[Report]) -> Testimony:
    """Apply the acceptance rules to the claims on one fact and scope, given all the reports on that document."""
    testimony = hear_unearned(fact, scope, document, claims, reports)
    rulings = (each for report in reports for each in report.earned if (each.fact, each.scope) == (fact.name, scope))
    earned = next(rulings, None)
    return _as_earned(testimony, earned) if earned else testimony


def _as_earned(testimony: Testimony, earned: Earned) -> Testimony:
    document, claims = testimony.document, testimony.claims
    if earned.verdict == "missed":
        return Testimony(document, claims, problem="a spot check found that these words were misread")
    if earned.verdict == "lost":
        problem = "its readers are suspended, after spot checks or by a reviewer"
        return Testimony(document, claims, problem=problem, suggested=testimony.value)
    value = elect(earned.vote, ballots_of(testimony.valid)) if earned.vote else testimony.value
    rule = "earned vote" if earned.vote else "earned standing"
    return testimony if value is None else Testimony(document, claims, (value,), rule=rule)


def hear_unearned(
    fact: Fact, scope: str, document: Document, claims: Sequence[Claim], reports: Sequence[Report]
) -> Testimony:
    """As a deployment without spot checks would."""
    if gap := _not_read(document, reports):
        return Testimony(document, tuple(claims), problem=gap)
    panel = _Panel(fact, scope, claims, reports)
    values = distinct_values(panel.verified or panel.firm or panel.valid)

    def accept(value: Value, rule: str) -> Testimony:
        return Testimony(document, tuple(claims), (value,), rule=rule)

    def leave_open(problem: str, disputed: tuple[Value, ...] = ()) -> Testimony:
        return Testimony(document, tuple(claims), disputed, problem=problem, suggested=panel.suggestion)

    # A reader that failed might have dissented. Only a check that admits no other value makes that harmless.
    if (failure := missing_reader(reports)) and not (len(values) == 1 and any(c.exclusive for c in panel.verified)):
        return leave_open(failure)
    if len(values) == 1 and (objection := panel.against_the_picture(values[0])):
        return Testimony(document, tuple(claims), problem=objection)
    if len(values) == 1 and (rule := panel.rule_for(values[0])):
        return accept(values[0], rule)
    if (elected := panel.elected()) is not None:
        return accept(elected, "calibrated vote")
    if len(values) > 1:
        sides = difference(panel.valid) if fact.type.item else " or ".join(map(to_text, values))
        return leave_open(f"readers disagree: {sides}", values if panel.bounded else ())
    if not values or values == (fact.if_unstated,):
        problem = panel.why_unanswered()
        return leave_open(problem) if problem else Testimony(document, tuple(claims))
    return leave_open(panel.why_unproven())


@dataclass(frozen=True)
class _Panel:
    fact: Fact
    scope: str
    claims: Sequence[Claim]
    reports: Sequence[Report]

    @cached_property
    def valid(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.status != "rejected"]

    @property
    def verified(self) -> list[Claim]:
        return [claim for claim in self.valid if claim.status == "verified"]

    @property
    def firm(self) -> list[Claim]:
        return [claim for claim in self.valid if not claim.tentative]

    @property
    def against_a_record(self) -> list[Claim]:
        return [claim for claim in self.firm or self.valid if claim.record == "differs"]

    @cached_property
    def doubts(self) -> list[tuple[Report, str]]:
        return [
            (report, doubt.reason)
            for report in self.reports
            for doubt in report.reading.doubts
            if doubt.fact == self.fact.name and doubt.scope in ("", self.scope)
        ]

    @cached_property
    def dissenters(self) -> set[str]:
        """Models that call the fact unsettled. An embedded reader that makes nothing of a text blocks nobody."""
        return {report.route for report, _ in self.doubts if report.by_model}

    @cached_property
    def silent(self) -> list[Report]:
        """Models that read the document and left the fact out, where that counts as reading it as absent."""
        if not self.fact.silence_counts:
            return []
        spoke = self.dissenters | {claim.route for claim in self.claims}
        return [r for r in self.reports if r.by_model and not r.reading.failure and r.route not in spoke]

    @cached_property
    def rests_on_ocr(self) -> bool:
        """Whether this is a figure that its readers have from one OCR text, and so would all get wrong alike."""
        return any(map(is_ocr_figure, self.valid))

    def against_the_picture(self, value: Value) -> str:
        """What a model sees in the picture and not in the text, it cannot quote. So even a rejected claim counts."""
        if not self.rests_on_ocr:
            return ""
        seeing = {report.route for report in self.reports if report.reading.saw_pictures}
        differing = self.dissenters | {claim.route for claim in self.claims if claim.value != value}
        agreeing = {claim.route for claim in self.valid if claim.value == value}
        objectors = " and ".join(sorted((seeing & differing) - agreeing))
        return objectors and f"OCR gives {to_text(value)}, which {objectors} did not confirm from the picture"

    @property
    def suggestion(self) -> Value | None:
        values = distinct_values(self.verified or self.valid)
        return values[0] if len(values) == 1 and not self.dissenters and not self.against_a_record else None

    @property
    def bounded(self) -> bool:
        """Whether the right value can be taken to be among those in dispute: one of them would have been accepted."""
        return not self.against_a_record and not self.silent and any(map(self._backing, distinct_values(self.valid)))

    def rule_for(self, value: Value) -> str:
        """The rule that accepts the value, given that no reader firmly gives another."""
        if self.against_a_record and not self.verified:
            return ""
        by_model = bool(self._models(self.firm))
        if not (self.verified or by_model) and len(distinct_values(self.valid)) > 1:
            return ""  # Among embedded readers, even a hint of another value is dissent.
        rule = self._backing(value)
        return rule if rule in ("verified", "agreement") or not (self.dissenters or self.silent) else ""

    def elected(self) -> Value | None:
        """A vote's bound holds for the panel that it was tested on, so that very panel must have been heard."""
        if self.rests_on_ocr:
            return None
        panel = [report for report in self.reports if report.slot is not None]
        votes = {report.vote for report in panel}
        vote = votes.pop() if len(votes) == 1 else None
        if vote is None or any(r.reading.failure for r in panel) or {r.route for r in panel} != set(vote.weight_of):
            return None
        rounds, ballots = {report.recheck for report in panel}, ballots_of(self.valid)
        voters = {claim.route for claim in self.valid if claim.recheck in rounds} & set(vote.weight_of)
        elected = elect(vote, {route: value for route, value in ballots.items() if route in voters})
        # A second opinion has no weight to be outvoted by.
        outsiders = {value for route, value in ballots.items() if route not in voters}
        return elected if outsiders <= {elected} and self.dissenters <= set(vote.weight_of) else None

    def why_unproven(self) -> str:
        """For one value that no rule accepts."""
        routes = " and ".join(sorted({claim.route for claim in self.valid}))
        if self.against_a_record:
            return self.against_a_record[0].reason
        if objections := sorted(f"{r.route} calls it unsettled: {why}" for r, why in self.doubts if r.by_model):
            return "; ".join(objections)
        if self.silent:
            return f"only {routes} read it, and {_names(self.silent)} left it out"
        if self.rests_on_ocr and not any(report.reading.saw_pictures for report in self._models(self.firm)):
            return f"{routes} read it from OCR text, which may be wrong, and neither a sum nor the picture confirmed it"
        if len({report.family for report in self._models(self.firm)}) > 1:
            return f"only {routes} read it, and calibration found that they make the same mistakes"
        alone = f"only {routes} read it, which has not been shown to be reliable enough to decide alone"
        alone = alone if self.firm else f"only {routes} read it, and tentatively"
        return "; ".join([alone, *sorted(f"{report.route} abstained: {why}" for report, why in self.doubts)])

    def why_unanswered(self) -> str:
        """Nothing, if an optional fact can be taken to be absent."""
        rejected = [claim for claim in self.claims if claim.status == "rejected"]
        # Against a claim that failed validation, the silence of a reader that made nothing of the document says little.
        witnesses = [r for r in self.reports if (r.reading.findings if rejected else not r.reading.failure)]
        witnesses = [r for r in witnesses if r.family not in {claim.family for claim in rejected}]
        doubts = self.doubts
        if self._are_enough([report for report in witnesses if report.by_model]):
            doubts = [(report, reason) for report, reason in doubts if report.by_model]
        if self.fact.silence_counts and not (rejected or doubts or self._are_enough(self.silent)):
            alone = f"{_names(self.silent)} left it out, which is not enough to show that it is absent"
            return alone if self.silent else "no reader found it"
        is_contested = doubts or (self.fact.silence_counts and rejected)
        if self.fact.optional and (witnesses or self.valid) and not is_contested:
            return ""
        rejections = {f"{claim.route}'s claim was rejected: {claim.reason}" for claim in rejected}
        return "; ".join(sorted({reason for _, reason in self.doubts}) + sorted(rejections)) or "no reader found it"

    def _backing(self, value: Value) -> str:
        """The rule that would accept the value if nobody dissented."""
        claims = [claim for claim in self.valid if claim.value == value]
        firm = [claim for claim in claims if not claim.tentative]
        if any(claim.status == "verified" for claim in claims):
            return "verified"
        models = [report for report in self._models(firm) if report.route not in self.dissenters]
        if self.rests_on_ocr:
            seeing = (report for report in models if report.reading.saw_pictures)
            return "agreement" if any(map(_are_independent, product(seeing, models))) else ""
        if _are_independent(models):
            return "agreement"
        if any(claim.record == "agrees" for claim in firm):
            return "record and reading"
        sure, agreeing = {claim.route for claim in firm}, {claim.route for claim in claims}
        if any(report.trusted for report in self.reports if report.route in sure):
            return "measured reader"
        patterns = (each for report in self.reports for each in report.standing if each.fact == self.fact.name)
        return STANDING if any(agreeing >= set(p.routes) and sure & set(p.routes) for p in patterns) else ""

    def _models(self, claims: Sequence[Claim]) -> list[Report]:
        routes = {claim.route for claim in claims}
        return [report for report in self.reports if report.by_model and report.route in routes]

    def _are_enough(self, models: Sequence[Report]) -> bool:
        return _are_independent(models) or any(report.trusted for report in models)


def ballots_of(valid: Sequence[Claim]) -> dict[str, Value]:
    """Each route's firm value. There is no vote where a check has spoken, or a route gives two values."""
    firm = [claim for claim in valid if not claim.tentative]
    ballots = {claim.route: claim.value for claim in firm}
    checked = any(claim.status == "verified" or claim.record == "differs" for claim in firm)
    return {} if checked or any(ballots[claim.route] != claim.value for claim in firm) else ballots


def distinct_values(claims: Sequence[Claim]) -> tuple[Value, ...]:
    return tuple(sorted({claim.value for claim in claims}, key=to_text))


def missing_reader(reports: Sequence[Report]) -> str:
    """Why a scheduled reader is neither heard nor replaced, or nothing if all are."""
    scheduled = {report.slot for report in reports if report.slot is not None}
    heard = {report.family for report in reports if not report.reading.failure}
    if heard and len(heard) >= len(scheduled):
        return ""
    failures = {f"{r.route} was unavailable ({r.reading.reason})" for r in reports if r.reading.failure}
    return "; ".join(sorted(failures))


def _names(reports: Sequence[Report]) -> str:
    return " and ".join(sorted({report.route for report in reports}))


def _are_independent(reports: Sequence[Report]) -> bool:
    return any(
        one.family != other.family and one.route not in other.echoes and other.route not in one.echoes
        for one, other in combinations(reports, 2)
    )


def _not_read(document: Document, reports: Sequence[Report]) -> str:
    if document.unread_pages:
        return f"no text on page {', '.join(map(str, document.unread_pages))}"
    return "" if reports else "not read: no route was eligible, or none was asked"
