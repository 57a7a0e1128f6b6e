"""Runs the commands, scripts and Python of the manual. The reference and the cards tutorial have tests of their own.

Each command is given a small budget, since the point is that it still works as written.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from rulebender.workbench.cli import build

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
FEW = ["--games", "8", "--workers", "1"]
BUDGETS = {
    **dict.fromkeys(("simulate", "compare", "sweep"), FEW),
    "impact": [*FEW, "--watch", "2"],
    "tune": [*FEW, "--trials", "3", "--confirm", "8"],
    "test": ["--examples", "2", "--shrink", "0"],
}
# These wait for a browser, an editor, a change or a cluster, or take minutes. Their own tests run them.
ONLY_PARSED = {"serve", "lsp", "--watch", "--scheduler", "--mutate", "--coverage"}


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"))


def commands(text):
    lines = re.findall(r"(?m)^(?:\$ )?rulebender (.*)", text.replace("\\\n", " "))
    return [shlex.split(line, comments=True) for line in lines]


def runs(page):
    own_test = page.name in ("language.md", "cards.md")
    return not own_test and any(kind in ("python", "rules") or commands(text) for kind, text in blocks(page))


def run(words):
    if ONLY_PARSED & set(words):
        get_command(build()).commands[words[0]].make_context(words[0], words[1:])
        return
    words = [re.sub(r"\bmcts(:\d+)?", "mcts:3", word) for word in words]
    done = CliRunner().invoke(build(), [*words, *BUDGETS.get(words[0], []) * ("--exact" not in words)], input="")
    found_a_fault = words[0] == "test" and "--set" in words and "FAILED" in done.output
    assert done.exit_code == 0 or found_a_fault, f"{shlex.join(words)}\n{done.output}\n{done.exception}"


@pytest.mark.parametrize("page", list(filter(runs, PAGES)), ids=lambda page: page.name)
def test_the_page_works_as_written(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(ROOT / "rules/cardbending/decks/air.txt", tmp_path / "my_deck.txt")
    named = re.search(r"(?:file named|as|in) `(\w+\.rules)`", page.read_text(encoding="utf-8"))
    names = {"__name__": "manual"}
    for kind, text in blocks(page):
        if kind == "rules":
            with open(named[1], "a", encoding="utf-8") as file:
                file.write(text + "\n")
        elif kind == "python":
            exec(compile(text, page.name, "exec"), names)
        for words in commands(text):
            run(words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    text = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
