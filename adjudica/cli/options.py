"""Options that several commands share."""

import getpass
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from adjudica.engine.loading import Loaded
    from adjudica.workflow import Desk

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)

rules = click.option("--rules", type=PATH, metavar="DIR", help="Rule tables that replace the shipped ones.")
task = click.option("--task", default="", help="Only this task, such as `invoice`.")
confirm = click.option("--confirm", "confirmed", is_flag=True, help="The amount is right, however unlikely it looks.")


class ListByDefault(click.Group):
    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        bare = not arguments or (arguments[0].startswith("-") and arguments[0] not in context.help_option_names)
        return super().parse_args(context, ["list", *arguments] if bare else arguments)


def _keep_names(context: click.Context, parameter: click.Parameter, names: Sequence[str]) -> None:
    context.meta["adjudica.load"] = list(names)


def _filter_name(context: click.Context, parameter: click.Parameter, name: str) -> str:
    if ":" in name:
        raise click.BadParameter(f"it filters by a domain's `name`. To load a class, give --load {name}")
    return name


_load = click.option(
    "--load",
    metavar="MODULE:NAME",
    multiple=True,
    envvar="ADJUDICA_LOAD",
    show_envvar=True,
    expose_value=False,
    callback=_keep_names,
    help="A domain or specialist of your own. Repeatable.",
)
domain = click.option(
    "--domain", default="", metavar="NAME", callback=_filter_name, help="Only this domain, such as rebooking."
)


def names_to_load() -> list[str]:
    names: list[str] = click.get_current_context().meta["adjudica.load"]
    return names


def loaded() -> "list[Loaded]":
    """What `--load` names."""
    from adjudica.engine.loading import load_all, split_names

    return load_all(split_names(" ".join(names_to_load())))


def common(command: Command) -> Command:
    registry_help = "Routes and budgets.  [default: ./registry.yaml, else embedded routes only]"
    command = click.option("--json", "as_json", is_flag=True, help="Write JSON Lines to standard output.")(
        _load(command)
    )
    return click.option("--registry", type=PATH, metavar="FILE", help=registry_help)(command)


def db(command: Command) -> Command:
    option = click.option(
        "--db",
        metavar="URL",
        default="sqlite:///adjudica.db",
        show_default=True,
        envvar="ADJUDICA_DB",
        help="The ledger.",
    )
    return option(common(command))


def system(command: Command) -> Command:
    return click.option("--system", metavar="URL", help="The booking system.  [default: a sandbox]")(command)


def deciding(command: Command) -> Command:
    """All that `open_desk` takes, and `--commit`."""
    commit = click.option("--commit", is_flag=True, help="Send what needs no approval or has one.")
    return db(commit(policy(command)))


def policy(command: Command) -> Command:
    """The target system, and what may be sent to it without approval."""
    limit = 'Pay up to this for one {} without approval, such as "600 EUR". Repeat for other currencies.'
    for option in (
        click.option(
            "--review-hours", default=24.0, show_default=True, help="When queue entries and approvals expire."
        ),
        click.option("--approve-all", is_flag=True, help="Require approval for changes that move no money, too."),
        click.option("--run-limit", metavar="MONEY", multiple=True, help=limit.format("run")),
        click.option("--case-limit", metavar="MONEY", multiple=True, help=limit.format("case")),
        system,
    ):
        command = option(command)
    return command


def reviewer(command: Command) -> Command:
    option = click.option("--as", "reviewer", metavar="NAME", help="Who is acting.  [default: your login name]")
    return option(command)


def open_desk(
    db: str,
    registry: Path | None,
    system: str | None = None,
    case_limit: Sequence[str] = (),
    run_limit: Sequence[str] = (),
    *,
    create: bool = False,
    rewind: bool = False,
    **policy: Any,
) -> "Desk":
    """Only a command that decides may `create` the ledger, so that a mistyped path is not read as an empty one."""
    from adjudica.ledger import Ledger, Policy
    from adjudica.router import Registry
    from adjudica.workflow import Desk

    if bool(case_limit) != bool(run_limit):
        raise click.UsageError("Paying without approval needs both --case-limit and --run-limit.")
    limits = Policy(
        case_limit=_amounts(case_limit, "--case-limit"), run_limit=_amounts(run_limit, "--run-limit"), **policy
    )
    domains = [each.domain_class for each in loaded() if each.domain_class]
    routes, ledger = Registry.load(registry), Ledger(db, create=create)
    click.get_current_context().call_on_close(ledger.close)
    desk = Desk(ledger, routes, system=system, policy=limits, domains=domains, rewind=rewind)
    if not create:
        warn_of_missing_domains(desk)
    return desk


def warn_of_missing_domains(desk: "Desk") -> None:
    """Without its domain a case is still listed, but its documents, spot checks and labels are left out."""
    from adjudica.cli import output
    from adjudica.engine.loading import HOW_TO_LOAD

    for name in desk.store.catalogue.note_missing():
        effect = "its texts are left out and its cases are left alone"
        output.say(f"The domain {name!r} is not loaded, so {effect}. {HOW_TO_LOAD}.", stderr=True)


def acting(desk: "Desk", name: str | None) -> str:
    """The first person to use a new ledger becomes its first reviewer."""
    from adjudica.ledger import roles, set_role

    name = name or getpass.getuser()
    if not roles(desk.ledger):
        set_role(desk.ledger, name, "reviewer", by=name)
    return name


def login_name() -> str:
    """Who is running the command. A container's user may have no name, which must not stop a commit."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


@contextmanager
def suggesting_confirm() -> Iterator[None]:
    """Name the option that confirms an unlikely amount."""
    from adjudica.core import InputError
    from adjudica.workflow import NeedsConfirmation

    try:
        yield
    except NeedsConfirmation as error:
        raise InputError(error.problem, fix="Nothing was stored. If it is right, add --confirm") from error


def _amounts(texts: Sequence[str], option: str) -> tuple[Any, ...]:
    from adjudica.files.amounts import read_amount

    try:
        return tuple(map(read_amount, texts))
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint=option) from error
