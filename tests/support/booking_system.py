"""A booking system on 127.0.0.1 that keeps the protocol of docs/commit.md strictly, with records and scripted faults.

with BookingSystem(disruption) as airline:
    airline.fail("lose", kind="compensate")
    ...  # commit to airline.url
    assert airline.paid("ABC123") == [eur(250)]

`flights` and `bookings` are the live records, and a test may change them. `applied` has each operation that took
effect, by key and in order; `posts` has every delivery. `Adapter(airline)` is the same system as a Python object.
"""

import threading
from copy import deepcopy
from dataclasses import dataclass
from urllib.parse import unquote

from adjudica.core import Money, Outcome
from tests.support.loopback import Loopback, Response

_FIELDS = {"kind", "booking", "expected_version", "flights", "cabin", "passengers", "amount"}


@dataclass
class _Fault:
    how: object
    on: str
    match: dict
    times: float


class BookingSystem:
    """Where the protocol leaves a choice, the keywords make it."""

    def __init__(self, disruption=None, *, payments_move_version=True, remembers_refusals=False, lists_payments=True):
        self.flights, self.bookings, self.applied = {}, {}, {}
        self.posts, self.gets, self.held = [], [], []
        self._moves, self._remembers, self._lists = payments_move_version, remembers_refusals, lists_payments
        self._faults, self._refused = [], {}
        self._exported, self._as_of = {}, None
        self._lock = threading.RLock()
        if disruption:
            self.stock(disruption)

    def stock(self, disruption):
        """Add what is not here yet, and give flights the latest export's status. Journeys follow one another."""
        is_latest = self._as_of is None or self._as_of <= disruption.settings.now
        self._as_of = disruption.settings.now if is_latest else self._as_of
        for flight in disruption.flights.values():
            self.flights.setdefault(flight.id, {"status": flight.status, "seats": dict(flight.seats)})
            if is_latest and self._exported.get(flight.id, flight.status) != flight.status:
                self.flights[flight.id]["status"] = flight.status
            if is_latest:
                self._exported[flight.id] = flight.status
        known = set(self.bookings)
        for row in disruption.bookings:
            if hasattr(row, "flights") and row.booking not in known:
                self.add_booking(row.booking, row.flights, row.passengers, row.cabin)

    def add_booking(self, reference, flights=(), passengers=1, cabin="economy"):
        new = {"flights": [], "version": 1, "status": "active", "passengers": passengers, "cabin": cabin}
        self.bookings.setdefault(reference, new | {"account": "first", "payments": []})["flights"] += flights

    def change(self, reference, **values):
        """Someone else changes the booking."""
        self.bookings[reference] |= values | {"version": self.bookings[reference]["version"] + 1}

    def fail(self, how, *, on="post", times=1, **match):
        """Spoil the next requests `on` "post", "flights", "bookings" or "operations". Their body or `id` must `match`.

        `how` is a status to answer without acting, a function to call with no arguments before acting, or:
        "drop" (no effect, no reply), "lose" (effect, no reply), "twice" (delivered twice) or "hold" (no reply, and no
        effect until `release`).
        """
        self._faults.append(_Fault(how, on, match, times))

    def heal(self):
        self._faults.clear()

    def release(self):
        """Let the held requests land, and return their statuses."""
        with self._lock:
            held, self.held = self.held, []
            return [self.operate(key, body)[0] for key, body in held]

    def done(self, reference=None, kind=None):
        """The bodies that took effect, in order."""
        return [b for b in self.applied.values() if reference in (None, b["booking"]) and kind in (None, b["kind"])]

    def kinds(self, reference=None):
        return [body["kind"] for body in self.done(reference)]

    def paid(self, reference=None, kind=None):
        return [Money.of(**body["amount"]) for body in self.done(reference, kind) if body["amount"]]

    def answer(self, path, key=None, body=None):
        """A status and a JSON body, or None to drop the connection. A request with a body is a POST."""
        collection, _, id = path.lstrip("/").partition("/")
        with self._lock:
            self.gets.append(path) if body is None else self.posts.append((key, body))
            how = self._fault(collection if body is None else "post", body or {"id": id})
        if callable(how):
            how()
        with self._lock:
            if isinstance(how, int):
                return how, {"error": "scripted"}
            if how == "hold":
                self.held.append((key, body))
            if how in ("drop", "hold"):
                return None
            if body is None:
                return self._read(collection, unquote(id)) if "/" not in id and "?" not in id else (400, {})
            assert path == "/operations" and key, (path, key)
            replies = [self.operate(key, body) for _ in range(2 if how == "twice" else 1)]
            return None if how == "lose" else replies[-1]

    def operate(self, key, body):
        earlier = self.applied.get(key) or self._refused.get(key)
        if earlier and earlier != body:
            return 422, {"error": "the key has another body"}
        if key not in self.applied:
            if refusal := "refused before" if earlier else self._apply(body):
                if self._remembers:
                    self._refused[key] = body
                return 409, {"error": refusal}
            self.applied[key] = body
        return 200, {"reference": f"REF-{key}"}

    def _apply(self, body):
        if (booking := self.bookings.get(body["booking"])) is None:
            return "no such booking"
        assert body.keys() >= _FIELDS, body
        if body["expected_version"] != booking["version"]:
            return "another version"
        if body["kind"] == "rebook":
            cabin, party = body["cabin"], body["passengers"]
            new = [self.flights.get(id) for id in body["flights"] if id not in booking["flights"]]
            if any(not f or f["status"] == "cancelled" or f["seats"].get(cabin, 0) < party for f in new):
                return "no seats"
            for flight in new:
                flight["seats"][cabin] -= party
            booking |= {"flights": list(body["flights"]), "cabin": cabin}
        elif body["kind"] == "refund":
            booking["flights"] = [id for id in booking["flights"] if id not in body["flights"]]
            booking["status"] = "active" if booking["flights"] else "refunded"
        if body["amount"]:
            booking["payments"].append({"kind": body["kind"], "amount": body["amount"]})
        booking["version"] += self._moves or body["kind"] in ("rebook", "refund")
        return ""

    def _read(self, collection, id):
        if collection == "operations":
            found = id in self.applied and {"reference": f"REF-{id}"}
        else:
            found = deepcopy({"flights": self.flights, "bookings": self.bookings}[collection].get(id))
        if found and not self._lists:
            found.pop("payments", None)
        return (200, found) if found else (404, {"error": "not found"})

    def _fault(self, on, body):
        for fault in self._faults:
            if fault.times and fault.on == on and fault.match.items() <= body.items():
                fault.times -= 1
                return fault.how
        return None

    def __enter__(self):
        self._server = _Server(self).__enter__()
        self.url = self._server.url
        return self

    def __exit__(self, *exception):
        self._server.__exit__(*exception)


class Adapter:
    name = "python"

    def __init__(self, system):
        self._system = system

    def flight(self, id):
        return self._system.flights.get(id)

    def booking(self, reference):
        return self._system.bookings.get(reference)

    def lookup(self, key):
        return f"REF-{key}" if key in self._system.applied else None

    def submit(self, key, body):
        if (answer := self._system.answer("/operations", key, dict(body))) is None:
            raise TimeoutError
        state = {200: "done", 409: "refused", 422: "conflict"}.get(answer[0], "unknown")
        return Outcome(state, answer[1].get("reference", ""))


class _Server(Loopback):
    def __init__(self, system):
        super().__init__()
        self._system = system

    def respond(self, path, headers, body):
        answer = self._system.answer(path, headers["Idempotency-Key"], body)
        return answer and Response(answer[1], status=answer[0])
