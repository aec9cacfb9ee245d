"""Follows docs/tutorial.md as a reader would, in the working folder, with the `adjudica` that is on the PATH.

Each `sh` block must succeed, and print the `text` block that follows it. There, `...` stands for anything, and the
amount of white space does not count. .ci/check-install runs this file too, so it needs only the standard library.
"""

import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

PAGE = Path(__file__).parents[2] / "docs/tutorial.md"
_STEP = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
_OUTPUT = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}


def follow():
    page = PAGE.read_text("utf-8")
    assert "```" not in _STEP.sub("", page), "A block is neither a command nor its output."
    for commands, shown in _STEP.findall(page):
        printed = _visit_desk(commands) if commands.startswith("adjudica serve") else _run(commands)
        assert shows(shown, printed), f"{commands}\nprinted:\n{printed}\nbut the tutorial shows:\n{shown}"


def shows(shown, printed):
    pieces = " ".join(shown.split()).split("...")
    pattern = ".*".join(re.escape(piece.strip()) for piece in pieces)
    return re.search(pattern, " ".join(printed.split())) is not None


def _run(commands):
    result = subprocess.run(["sh", "-ec", commands], **_OUTPUT)
    assert result.returncode == 0, f"{commands}\nended with {result.returncode}:\n{result.stdout}"
    return result.stdout


def _visit_desk(command):
    """Signs in with the link that the server prints, finds the case, and stops the server."""
    with subprocess.Popen(["sh", "-c", f"exec {command}"], **_OUTPUT) as server:
        try:
            printed = ""
            for line in server.stdout:
                printed += line
                if "/sign-in?" in line:
                    _find_case(urlsplit(line.strip()))
                    break
            return printed
        finally:
            server.terminate()


def _find_case(link):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def fetch(path, form=None):
        with browser.open(f"http://{link.netloc}{path}", form, timeout=60) as reply:
            return reply.read().decode()

    dashboard = fetch(link.path, link.query.encode())
    assert "800" in dashboard and 'type="search"' in dashboard
    case = fetch("/cases/LISBON")
    assert "BRAKE FAULT" in case and "Engineering confirms" in case and "800.00" in case


if __name__ == "__main__":
    follow()
