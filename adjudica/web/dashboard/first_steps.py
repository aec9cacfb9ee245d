"""What to run to fill an empty ledger."""

import shlex
from typing import NamedTuple

from adjudica import insurance, rebooking
from adjudica.ledger import Ledger


class FirstSteps(NamedTuple):
    """The commands leave out any password, since every viewer sees them."""

    commands: list[str]
    needs_password: bool


def first_steps(ledger: Ledger) -> FirstSteps:
    url = ledger.url
    public = url._replace(password=None, drivername=url.get_backend_name())
    public = public.difference_update_query([name for name in url.query if "password" in name or "secret" in name])
    db = f"sqlite:///{url.database}" if ledger.is_sqlite else public.render_as_string()
    examples = {"rebook": rebooking.DEMO, "review-claims": insurance.DEMO}
    commands = [shlex.join(["adjudica", command, str(path), "--db", db]) for command, path in examples.items()]
    return FirstSteps(commands, needs_password=bool(url.password or "password" in url.query))
