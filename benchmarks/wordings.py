"""Decides many claims under three wordings that the grammar does not know, and counts what a reviewer is asked.

    python -m benchmarks.wordings [--claims 1000]

The claims are generated, with amounts worked out here. The two "families" are a loopback server that is scripted to
read every text rightly, so they measure what the engine asks and not what a model gets wrong.
"""

import json
import math
import random
from collections import Counter
from contextlib import closing
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from adjudica import Desk, Ledger, Registry, review_claims, set_role
from tests.support import bedrock
from tests.support.claims import money, write_claims
from tests.support.no_aws import shut_out_aws
from tests.support.registries import hosted

shut_out_aws()

COVER = "Should the elements or a faulty aeroplane detain you"
NO_STRIKES = "Walkouts are your own lookout."
OF_EVERY_WORDING = {
    "cover:weather": ("covered", "the elements"),
    "cover:breakdown": ("covered", "a faulty aeroplane"),
    "cover:strike": ("excluded", NO_STRIKES),
    "limit_per": ("claim", "on each occasion"),
    "unread_terms": ("false", COVER),
}
WORDINGS = {
    f"{COVER} beyond 4 hours, we make good your outlay, bar the first EUR 25, to EUR 200 on each occasion.": {
        "min_delay_hours": ("4", "beyond 4 hours"),
        "min_delay_is": ("more_than", "beyond 4 hours"),
        "any_expense": ("true", "we make good your outlay"),
        "deductible": ("25 EUR", "the first EUR 25"),
        "limit": ("200 EUR", "to EUR 200"),
    },
    f"{COVER}, bed and board are on us, to EUR 90 a day and EUR 400 on each occasion, with nothing deducted.": {
        "any_expense": ("false", "bed and board"),
        "expense:lodging": ("covered", "bed and board"),
        "expense:meals": ("covered", "bed and board"),
        "cap:day": ("90 EUR", "EUR 90 a day"),
        "deductible": ("0 EUR", "nothing deducted"),
        "limit": ("400 EUR", "EUR 400"),
    },
    f"{COVER}, EUR 30 is yours for every whole 6 hours, to EUR 120 on each occasion.": {
        "any_expense": ("false", "EUR 30 is yours"),
        "benefit_amount": ("30 EUR", "EUR 30"),
        "benefit_hours": ("6", "every whole 6 hours"),
        "further_amount": ("30 EUR", "EUR 30"),
        "limit": ("120 EUR", "to EUR 120"),
    },
}
CAUSES = {"weather": "Dense fog", "breakdown": "An engine fault", "strike": "A pilots' strike"}


@click.command(help=__doc__)
@click.option("--claims", default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(claims: int, seed: int) -> None:
    lottery, truths = random.Random(seed), {}
    generated = [generate(number, lottery, truths) for number in range(claims)]

    def read(request: bedrock.Request) -> bedrock.ToolUse:
        known = truths.get(request.document, {})
        said = (bedrock.claim(name.split(":")[0], *each, scope=name.partition(":")[2]) for name, each in known.items())
        return bedrock.answer(*(each for each in said if f"- {each['fact']}:" in request.system))

    with bedrock.FakeBedrock(read) as server:
        shipped = Registry.embedded().model_dump(mode="json", exclude_unset=True)
        families = {name: hosted(server, name, tasks=["insurance_policy", "invoice", "coverage_date"]) for name in "ab"}
        with_families = Registry.model_validate(shipped | {"routes": shipped["routes"] | families})
        for name, registry in (("default routes", Registry.embedded()), ("two loopback families", with_families)):
            click.echo(f"{name}: {json.dumps(decide(generated, registry, truths))}")


def generate(number: int, lottery: random.Random, truths: dict) -> tuple[dict, Decimal]:
    """A claim and what it is owed. `truths` gets what its texts say."""
    kind, (wording, terms) = lottery.choice(list(enumerate(WORDINGS.items())))
    peril, hours = lottery.choices(list(CAUSES), (5, 4, 1))[0], lottery.randint(3, 24)
    day, room, dinner = (
        date(2026, 1, 5) + timedelta(lottery.randrange(300)),
        lottery.randint(40, 220),
        lottery.randint(8, 45),
    )
    report = f"{CAUSES[peril]} delayed our flight ZZ{100 + number} by {hours} hours."
    lines = f"Date: {day:%d %B %Y}", f"Room {room}.00", f"Dinner {dinner}.00", f"TOTAL EUR {room + dinner}.00"
    bill = "\n".join(("RUNWAY INN", f"Receipt no: {70000 + number}", *lines, f"CARD {room + dinner}.00"))
    truths[f"{wording} {NO_STRIKES}"] = OF_EVERY_WORDING | terms
    truths[report] = {"peril": (peril, CAUSES[peril]), "delay_hours": (str(hours), f"{hours} hours")}
    truths[bill] = {
        "date": (str(day), lines[0]),
        "spent_on:lodging": (str(room), lines[1]),
        "spent_on:meals": (str(dinner), lines[2]),
        "total": (str(room + dinner), lines[3]),
        "currency": ("EUR", lines[3]),
    }
    owed = (min(room + dinner - 25, 200) * (hours > 4), min(room + dinner, 90), min(30 * math.floor(hours / 6), 120))[
        kind
    ]
    period = {"effective_from": "2026-01-01", "effective_to": "2026-12-31"}
    line = {
        "id": f"C{number}",
        "payee": f"ACC-{number}",
        "claimed": money(room + dinner),
        "paid_to_date": money(0),
        "incident": {"date": str(day), "text": report},
        "policies": [{"id": f"POL-{number}", "text": f"{wording} {NO_STRIKES}", **period}],
        "invoices": [{"text": bill}],
    }
    return line, Decimal(owed * (peril != "strike"))


def decide(generated: list[tuple[dict, Decimal]], registry: Registry, truths: dict) -> dict:
    with TemporaryDirectory() as folder, closing(Ledger(f"sqlite:///{folder}/ledger.db")) as ledger:
        desk, lines = Desk(ledger, registry), {line["id"]: line for line, _ in generated}
        set_role(ledger, "reviewer", "reviewer")
        review_claims(write_claims(Path(folder, "claims.jsonl"), *lines.values()), engine=desk)
        confirmations = [each for each in desk.review.questions() if each.fact == "terms"]
        for question in confirmations:
            terms = {
                name: value for name, (value, _) in truths[lines[question.first_case]["policies"][0]["text"]].items()
            }
            desk.review.answer(
                question.id, "suggested" if question.suggested else json.dumps(terms), reviewer="reviewer"
            )
        due = {each.case: each.entry.due.amount for each in desk.review.approvals()}
        left = Counter(each.fact for each in desk.review.questions())
    owed = {line["id"]: amount for line, amount in generated if amount}
    return {
        "confirmations of terms": len(confirmations),
        "payable": len(owed),
        "needing no other answer": sum(due.get(id) == amount for id, amount in owed.items()),
        "wrong": sum(amount != owed.get(id) for id, amount in due.items()),
        "questions left": dict(left.most_common()),
    }


if __name__ == "__main__":
    main()
