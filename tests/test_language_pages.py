"""Each page of the language's manual is a script, whose `test` blocks prove what the page says."""

import re
import shlex
from itertools import pairwise
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.dsl.checking.styles import HINTS
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.workbench.cli import build
from rulebender.workbench.testing.scenarios import Scenarios

ROOT = Path(__file__).parent.parent
INDEX = ROOT / "docs" / "language.md"
PAGES = sorted(ROOT.glob("docs/language/*.md"))


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", read(page))


def script_of(page):
    return "\n".join(blocks(page, "rules"))


def write_files(page, folder):
    """Writes the index's game, the page's script and the files that the page shows. Returns the script's path."""
    (folder / "skirmish.rules").write_text(script_of(INDEX), encoding="utf-8")
    for name, text in re.findall(r"(?ms)Here is `(\S+)`:\n\n```\w+\n(.*?)^```", read(page)):
        (folder / name).write_text(text, encoding="utf-8")
    path = folder / f"{page.stem}.rules"
    path.write_text(script_of(page), encoding="utf-8")
    return path


def words_in_examples():
    scripts = "\n".join(script_of(page) for page in [INDEX, *PAGES])
    code = re.sub(r'"(?:[^"\\\n]|\\.)*"|#.*', " ", scripts)
    return set(re.findall(r"\w+", code))


@pytest.mark.parametrize("page", [INDEX, *PAGES], ids=lambda page: page.name)
def test_the_page_is_a_game_that_passes_its_tests_and_plays(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write_files(page, tmp_path)

    scenarios = Scenarios(check(path))
    outcomes = [scenarios.run(test) for test in scenarios.tests]
    failures = [outcome.failure for outcome in outcomes if outcome.failure]
    assert not failures, "\n".join(failures)

    rules = rulebender.load(path)
    for seed in range(10):
        assert rules.start(seed, check=True).play_out().result

    for command in "".join(blocks(page, "sh")).splitlines():
        done = CliRunner().invoke(build(), shlex.split(command)[1:], input="")
        assert done.exit_code == 0, f"{command}\n{done.output}"


def test_a_game_that_runs_out_of_statements_ends_as_finished(tmp_path):
    rules = rulebender.load(write_files(ROOT / "docs/language/zones.md", tmp_path))
    assert rules.start(0).result.ending == "finished"


def test_the_settings_that_the_page_calls_illegal_are_refused(tmp_path):
    path = write_files(ROOT / "docs/language/params.md", tmp_path)
    with pytest.raises(rulebender.RulesError, match="different elements"):
        rulebender.load(path, {"away": "fire"})


def test_every_keyword_of_the_grammar_has_an_example():
    grammar = re.sub(r"(?m)//.*", "", read(ROOT / "grammar.lark"))
    keywords = set(re.findall(r'"([a-z]+)"', grammar))
    assert keywords - words_in_examples() == set()


def test_every_built_in_function_has_an_example():
    assert set(BUILTINS) - words_in_examples() == set()


def test_every_name_of_the_prelude_and_every_style_hint_is_explained():
    prelude = read(ROOT / "dsl/parsing/prelude.rules")
    names = re.findall(r"(?m)^(?:value |effect |    var |    )(\w+)", prelude)
    pages = "\n".join(read(page) for page in PAGES)
    quoted = " ".join(re.findall(r"`([^`\n]+)`", pages))
    explained = words_in_examples() | set(re.findall(r"\w+", quoted))
    assert {*names, *HINTS} - explained == set()


def test_the_index_lists_every_page_and_each_page_leads_to_the_next():
    listed = re.findall(r"(?m)^\| \d+\. \[.*?\]\(language/(.*?)\)", read(INDEX))
    assert sorted(listed) == [page.name for page in PAGES]
    for name, following in pairwise(listed):
        last_line = read(ROOT / "docs/language" / name).splitlines()[-1]
        assert f"]({following})" in last_line
