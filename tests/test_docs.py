"""Runs the commands, scripts and Python of the manual. The language and the cards page have tests of their own.

Each command is given a small budget, since the point is that it still works as written.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from rulebender.dsl.reading.bundled import bundled_games
from rulebender.workbench.cli import build

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
FEW = ["--games", "8", "--workers", "1"]
BUDGETS = {
    **dict.fromkeys(("simulate", "compare", "sweep", "ladder"), FEW),
    "impact": [*FEW, "--watch", "2"],
    "tune": [*FEW, "--trials", "3", "--confirm", "8"],
    "train": ["--minutes", "0.002"],
    "find": ["--effort", "1"],
    "test": ["--examples", "2", "--shrink", "0"],
}
# These wait for a browser, an editor, a change or a cluster, or take minutes. Their own tests run them.
ONLY_PARSED = {"serve", "lsp", "--watch", "--scheduler", "--mutate", "--coverage"}
ABOUT_SCENARIOS = {"--scenarios", "--only", "-k", "--properties"}
SLOW_PAGES = ("lab.md", "skill.md", "training.md", "bots.md", "exact-odds.md", "cardbending.md", "testing.md")


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"))


def commands(text):
    lines = re.findall(r"(?m)^(?:\$ )?rulebender (.*)", text.replace("\\\n", " "))
    return [shlex.split(line, comments=True) for line in lines]


def has_its_own_test(page):
    return page.name in ("language.md", "cards.md", "card-text.md", "printing.md") or page.parent.name == "language"


def runs(page):
    if has_its_own_test(page):
        return False
    return any(kind in ("python", "rules") or commands(text) for kind, text in blocks(page))


def run(words):
    if ONLY_PARSED & set(words):
        get_command(build()).commands[words[0]].make_context(words[0], words[1:])
        return
    words = [re.sub(r"\bmcts(:\d+)?", "mcts:3", word) for word in words]
    if "--exact" not in words:
        words += BUDGETS.get(words[0], [])
    if words[0] == "test" and words[1] in bundled_games() and not ABOUT_SCENARIOS & set(words):
        words.append("--properties")  # their scenarios are among the project's own tests
    done = CliRunner().invoke(build(), words, input="")
    found_a_fault = words[0] == "test" and "--set" in words and "FAILED" in done.output
    assert done.exit_code == 0 or found_a_fault, f"{shlex.join(words)}\n{done.output}\n{done.exception}"


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    return re.findall(r"\]\((?!https?:)([^)]+)\)", text)


def anchors(page):
    """The anchors that GitHub makes from the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def target(page, link):
    path = link.partition("#")[0]
    if not path:
        return page
    return (page.parent / path).resolve()


def resolves(page, link):
    file = target(page, link)
    anchor = link.partition("#")[2]
    if not file.exists():
        return False
    return not anchor or anchor in anchors(file)


def as_a_case(page):
    return pytest.param(page, id=page.name, marks=[pytest.mark.slow] if page.name in SLOW_PAGES else [])


@pytest.mark.parametrize("page", [as_a_case(page) for page in PAGES if runs(page)])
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
def test_the_links_and_their_anchors_lead_somewhere(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_another_page_links_to_each_page():
    linked = set()
    for page in PAGES:
        linked |= {target(page, link) for link in links(page)} - {page}
    assert [page.name for page in PAGES if page.resolve() not in linked] == []


def test_the_pages_that_the_source_names_exist():
    named = set()
    for folder in ("dsl", "interpreter", "workbench", "rules", "examples"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".rules"):
                named.update(re.findall(r"\bdocs/[\w/-]+\.md", path.read_text(encoding="utf-8")))
    assert [name for name in named if not (ROOT / name).exists()] == []
