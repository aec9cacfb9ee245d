"""The application's routes, tasks and budget, as `registry.yaml` states them."""

from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, TypeAdapter, model_validator

from adjudica.core import Task, Vote
from adjudica.core.bounds import is_within
from adjudica.files import Strict, read_yaml, validate
from adjudica.router.calibration import Calibration, RouteRecord
from adjudica.router.route import Measurement, Route

SHIPPED_REGISTRY = Path(__file__).with_name("registry.yaml")
LOCAL_REGISTRY = Path("registry.yaml")

_MOST_INQUIRIES_AT_ONCE = 300
_CALLS_TO_ALLOW_FOR = 8


class TaskPolicy(Strict):
    """How many readers a task wants, where it may run, and how a reader comes to stand alone."""

    readers: int = Field(default=2, ge=1, le=9)
    max_error: float = Field(default=0.02, ge=0, le=0.5)
    min_answers: int = Field(default=20, ge=1)
    spot_checks: float = Field(default=0.1, ge=0, le=1)
    standing: Literal["offered", "automatic"] = "offered"
    boundaries: tuple[str, ...] | None = None
    regions: tuple[str, ...] | None = None


class Limits(Strict):
    """What one inquiry may spend, its failovers and recheck included."""

    calls: int = Field(default=400, ge=0)
    tokens: int = Field(default=2_000_000, ge=0)
    usd: Decimal = Field(default=Decimal(1), ge=0)
    deadline_seconds: float = Field(default=120, gt=0)


class RunLimits(Strict):
    """What all the inquiries of one run may spend. A limit that is left out does not apply."""

    calls: int | None = Field(default=None, ge=0)
    tokens: int | None = Field(default=None, ge=0)
    usd: Decimal | None = Field(default=None, ge=0)

    @property
    def is_unlimited(self) -> bool:
        return self.calls is None and self.tokens is None and self.usd is None


class Registry(Strict):
    """Which routes may read what, and at what cost. docs/registry.md describes every key."""

    budget: Limits = Limits()
    run_budget: RunLimits = RunLimits()
    tasks: dict[str, TaskPolicy]
    routes: dict[str, Route]
    calibration: Calibration | None = None

    @model_validator(mode="after")
    def _tasks_are_declared(self) -> Self:
        for name, route in self.routes.items():
            for task in (*route.tasks, *route.measured, *(t for each in route.routed_models for t in each.tasks)):
                if task not in self.tasks:
                    raise ValueError(f"routes > {name} names the task {task!r}. Correct it, or add it under `tasks`")
        return self

    @classmethod
    def load(cls, path: str | Path | None = None) -> "Registry":
        """Read `path`, or else `./registry.yaml`, or else use the embedded routes alone."""
        if path is None and not LOCAL_REGISTRY.exists():
            return cls.embedded()
        file = Path(path or LOCAL_REGISTRY)
        sections = read_yaml(file, dict[str, Any], max_megabytes=1)
        if isinstance(name := sections.get("calibration"), str):
            sections["calibration"] = Calibration.load(file.parent / name)
        return validate(sections, TypeAdapter(cls), file=file)

    @classmethod
    def embedded(cls) -> "Registry":
        """The shipped registry without its hosted routes: no case data leaves the machine."""
        shipped = read_yaml(SHIPPED_REGISTRY, cls)
        return shipped.model_copy(update={"routes": {n: r for n, r in shipped.routes.items() if r.embedded}})

    def calibrated(self, calibration: Calibration | None) -> "Registry":
        """The same routes under another calibration, or under none."""
        return self.model_copy(update={"calibration": calibration})

    def policy(self, task: Task) -> TaskPolicy:
        return self.tasks.get(task.name) or TaskPolicy()

    def inquiries_at_once(self) -> int:
        """As many as the slowest route can serve within their deadline, so that none expires in a queue."""
        deadline, room = self.budget.deadline_seconds, [_MOST_INQUIRIES_AT_ONCE]
        for route in self.routes.values():
            if route.enabled and not route.embedded and not route.shadow:
                room.append(route.max_concurrency)
                if route.requests_per_minute:
                    room.append(int(route.requests_per_minute / 60 * deadline / _CALLS_TO_ALLOW_FOR))
        return max(1, min(room))

    def trusts(self, route: Route, task: Task) -> bool:
        """Whether a record of the route as a whole lets it decide any fact alone. `standing_of` goes fact by fact."""
        measured, policy = self.measurement(route, task), self.policy(task)
        if measured is None:
            return False
        answers = measured.answered
        if record := self._prevailing_record(route, task):
            if self.calibration and self.calibration.tasks[task.name].patterns is not None:
                return False
            answers = record.texts_answered  # The facts of one text are not independent.
        return answers >= policy.min_answers and is_within(policy.max_error, measured.wrong, answers)

    def measurement(self, route: Route, task: Task) -> Measurement | None:
        """The route's own `measured` record, unless a calibration supersedes it."""
        if record := self._prevailing_record(route, task):
            counts = record.model_dump(include={"labelled", "answered", "wrong"})
            return Measurement(task_version=task.version, model=route.model, **counts)
        return route.measurement(task)

    def record(self, route: Route, task: Task) -> RouteRecord | None:
        """What calibration found about the route, if that still holds."""
        learned = self.calibration.current(task) if self.calibration else None
        if learned is None:
            return None
        for name, record in learned.routes.items():
            if self.routes.get(name) is route and record.identity == route.identity:
                return record if not route.embedded or record.reader == task.reader_digest else None
        return None

    def echoes(self, route: Route, task: Task) -> tuple[str, ...]:
        """The routes whose agreement with this one is too often wrong."""
        record = self.record(route, task)
        others = record.echoes if record else ()
        return tuple(name for name in others if name in self.routes and self.record(self.routes[name], task))

    def vote(self, task: Task) -> Vote | None:
        """The task's calibrated vote, if it has a threshold that still holds."""
        learned = self.calibration.current(task) if self.calibration else None
        if learned is None or learned.threshold is None or learned.max_error > self.policy(task).max_error:
            return None
        current = all(name in self.routes and self.record(self.routes[name], task) for name in learned.weights)
        return learned.vote if current else None

    def lapses(self, task: Task) -> list[str]:
        """Why the task's calibration no longer holds, in whole or in part."""
        learned = self.calibration.tasks.get(task.name) if self.calibration else None
        if learned is None:
            return []
        if learned.task_version != task.version:
            return [f"the task's version has changed from {learned.task_version} to {task.version}"]
        changed = [name for name in learned.routes if name in self.routes and not self.record(self.routes[name], task)]
        reasons = [f"the model or reader of {name}, or its settings, have changed" for name in changed]
        if learned.threshold is not None and learned.max_error > self.policy(task).max_error:
            reasons.append(f"its vote was tested for a `max_error` of {learned.max_error}")
        return reasons

    def _prevailing_record(self, route: Route, task: Task) -> RouteRecord | None:
        """A sample smaller than the route's own record displaces it only by showing that the bound is broken."""
        record, stated = self.record(route, task), route.measurement(task)
        if record is None or not record.labelled:
            return None
        if stated is None or record.over_bound:
            return record
        return record if record.texts_answered >= max(stated.answered, self.policy(task).min_answers) else None
