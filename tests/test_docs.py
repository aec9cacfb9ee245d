"""The manual's examples run, its commands parse and its links resolve.

A page's `python` blocks form one script. A `yaml` block that starts with `# name.yaml` is saved under that name first.
If the page has `text` blocks, they are exactly what the script prints.
The tutorial is followed in a shell, and the generated pages are what `make docs` would write.
"""

import os
import re
import runpy
import shlex
import sysconfig
from contextlib import suppress
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

import adjudica
from adjudica.cli import main
from adjudica.rebooking import DEMO, passenger_messages, rebook
from tests.support import tutorial
from tools import api_reference, command_reference

ROOT = Path(__file__).parents[1]
PATTERNS = "*.md", "docs/**/*.md", "examples/*.md"
PAGES = sorted(path.relative_to(ROOT).as_posix() for pattern in PATTERNS for path in ROOT.glob(pattern))
GENERATED = {"docs/api.md": api_reference, "docs/commands.md": command_reference}
WRITTEN = [page for page in PAGES if page not in GENERATED]
HOW_TO = [page for page in PAGES if page.startswith("docs/how-to/")]
PLACEHOLDERS = {"N": "1", "ROLE": "viewer"}  # Only those whose parameter checks its value.


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)


def tokens(path):
    """Block tokens, each followed by its inline ones."""
    parsed = MarkdownIt().enable("table").parse(path.read_text("utf-8"))
    return [token for block in parsed for token in (block, *(block.children or ()))]


@cache
def anchors(path):
    """As GitHub derives them from headings."""
    found = tokens(path)
    headings = [text.content for opening, text in pairwise(found) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each link within the project, as a path and an anchor."""
    for token in tokens(ROOT / page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and "://" not in link:
            name, _, anchor = link.partition("#")
            yield ((ROOT / page).parent / name if name else ROOT / page).resolve(), anchor


def command_lines(page):
    """The words after each `adjudica`, and whether they stand in a block. Prose may leave out what is required."""
    for token in tokens(ROOT / page):
        if token.type in ("code_inline", "code_block") or (token.type == "fence" and token.info == "sh"):
            for line in re.findall(r"(?:^\s*|bin/)adjudica (.*)", token.content.replace("\\\n", " "), re.MULTILINE):
                words = shlex.split(re.sub(r"[][]", "", line), comments=True)
                words = takewhile(lambda word: word not in (">", "|"), words)
                yield [PLACEHOLDERS.get(word, word) for word in words], token.block


def parse(command, words, parent=None):
    """Raises as the command line would, but runs nothing."""
    if isinstance(command, click.Group) and words and words[0] in command.commands:
        parse(command.commands[words[0]], words[1:], click.Context(command, parent, **command.context_settings))
    elif isinstance(command, click.Group) and words and not words[0].startswith("-"):
        raise click.UsageError(f"No such command {words[0]!r}.")
    elif command is not main and isinstance(command, click.Group):
        parse(command.commands["list"], words, parent)
    else:
        # The option that stands for a confirmation would otherwise prompt.
        confirmed = [option.opts[0] for option in command.params if getattr(option, "prompt", None)]
        with suppress(click.exceptions.Exit):
            command.make_context(command.name, [*confirmed, *words], parent)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_a_pages_examples_run(page, capsys):
    for block in blocks(page, "yaml"):
        if name := re.match(r"# ([\w-]+\.yaml)\n", block):
            Path(name[1]).write_text(block, "utf-8")
    script = "\n".join(blocks(page, "python"))
    Path("example.py").write_text(script, "utf-8")
    runpy.run_path("example.py", run_name="__main__")
    if shown := blocks(page, "text"):
        assert capsys.readouterr().out == "".join(shown)


@pytest.mark.parametrize("page", WRITTEN)
def test_a_pages_commands_parse(page):
    faults = []
    for words, complete in command_lines(page):
        try:
            parse(main, words)
        except click.UsageError as error:
            if complete or not isinstance(error, click.MissingParameter):
                faults.append(f"adjudica {shlex.join(words)}: {error.format_message()}")
    assert not faults


@pytest.mark.parametrize("line", ["rebok DIR", "rebook DIR --comit", "review aprove ID", "users --jsn", "demo hotels"])
def test_a_wrong_command_does_not_parse(line):
    with pytest.raises(click.UsageError):
        parse(main, line.split())


def test_the_manual_names_every_command():
    assert set(main.commands) <= {words[0] for page in WRITTEN for words, _ in command_lines(page)}


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_links_resolve(page):
    broken = [(path, at) for path, at in links(page) if not path.exists() or (at and at not in anchors(path))]
    assert not broken


def test_the_index_lists_every_page():
    listed = {path for path, _ in links("docs/README.md")}
    unlisted = {path.name for path in ROOT.glob("docs/**/*.md") if path.resolve() not in listed}
    assert unlisted == {"README.md"}


@pytest.mark.parametrize("page", HOW_TO)
def test_a_how_to_page_is_short_and_leads_to_the_reference(page):
    text = (ROOT / page).read_text("utf-8")
    assert len(text.split()) <= 300
    assert re.search(r"^Reference: \[.*\]\(\.\./", text, re.MULTILINE)


@pytest.mark.parametrize("page", GENERATED)
def test_a_generated_page_is_up_to_date(page):
    is_up_to_date = (ROOT / page).read_text("utf-8") == GENERATED[page].page()
    assert is_up_to_date, "Run: make docs"


def test_the_tutorial_works_as_written(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("LOGNAME", "Any Name")
    tutorial.follow()


@pytest.mark.parametrize("printed", ["Paid 900 EUR to A.", "to A. Paid 800 EUR", "Paid 800 EUR to A!", ""])
def test_the_tutorial_does_not_pass_on_other_output(printed):
    assert tutorial.shows("Paid   800 ...\nto A.", "Paid 800 EUR to A.")
    assert not tutorial.shows("Paid   800 ...\nto A.", printed)


def test_the_quoted_message_is_the_one_that_is_sent():
    quoted = re.findall(r"^> (.*)", (ROOT / "docs/rebooking.md").read_text("utf-8"), re.MULTILINE)
    assert " ".join(quoted) in [message.text for message in passenger_messages(rebook(DEMO))]


def test_a_domain_takes_under_80_lines_of_public_names():
    source = "".join(blocks("docs/own-domain.md", "yaml") + blocks("docs/own-domain.md", "python"))
    required, _, _optional = source.partition("class ExplainedExpenses")
    assert len(required.splitlines()) < 80
    assert re.findall(r".*\badjudica\b.*", source) == ["import adjudica as aj"]
    assert set(re.findall(r"\baj\.(\w+)", source)) <= set(adjudica.__all__)
    assert "._" not in source
