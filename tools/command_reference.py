"""Writes docs/commands.md from the commands' own help. `make docs` runs it."""

from collections.abc import Iterator
from inspect import cleandoc
from pathlib import Path

import click

from adjudica.cli import main

PAGE = Path(__file__).parents[1] / "docs/commands.md"
INTRODUCTION = """\
# Commands

`make docs` writes this page from what `--help` prints. A group such as `review` runs its `list` if given no command.

## Shared options

Each command names those that it takes."""
SHARED_FROM = 3
"""An option that this many commands have, in the same words, is described once."""

Option = tuple[str, str]


def page() -> str:
    commands = list(_commands(click.Context(main, info_name="adjudica")))
    every = [option for context in commands for option in _options(context)]
    shared = _commonest(every)
    sections = [INTRODUCTION, _table(shared)]
    for context in commands:
        sections += _section(context, shared)
    return "\n\n".join(filter(None, sections)) + "\n"


def _commands(group: click.Context) -> Iterator[click.Context]:
    for name, command in sorted(getattr(group.command, "commands", {}).items()):
        context = click.Context(command, group, info_name=name)
        yield context
        yield from _commands(context)


def _options(context: click.Context) -> list[Option]:
    records = (each.get_help_record(context) for each in context.command.params if isinstance(each, click.Option))
    return [record for record in records if record]


def _commonest(options: list[Option]) -> list[Option]:
    """One meaning for each flag: `--system` is a target in most commands, and a filter in a few."""
    by_flag: dict[str, Option] = {}
    for option in sorted(dict.fromkeys(options), key=options.count, reverse=True):
        if options.count(option) >= SHARED_FROM:
            by_flag.setdefault(_flag(option), option)
    return sorted(by_flag.values())


def _flag(option: Option) -> str:
    return option[0].split()[0]


def _section(context: click.Context, shared: list[Option]) -> Iterator[str]:
    command, options = context.command, _options(context)
    level = "##" if context.parent.command is main else "###"
    arguments = [piece for piece in command.collect_usage_pieces(context) if piece != command.options_metavar]
    yield f"{level} {context.command_path.removeprefix('adjudica ')}"
    yield f"    {' '.join([context.command_path, *arguments])}"
    yield cleandoc(command.help)
    yield _table([option for option in options if option not in shared])
    if flags := [f"`{_flag(option)}`" for option in shared if option in options]:
        yield f"Shared: {', '.join(flags)}."


def _table(options: list[Option]) -> str:
    rows = [f"| `{_cell(usage)}` | {_cell(meaning)} |" for usage, meaning in options]
    return "\n".join(["| Option | Meaning |", "|---|---|", *rows]) if rows else ""


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
