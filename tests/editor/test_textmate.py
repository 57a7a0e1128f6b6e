import json
import re
from importlib.resources import files

import pytest

from rulebender.workbench.editor.completion import keywords

EXTENSION = files("rulebender.workbench.editor") / "vscode"
GRAMMAR = json.loads((EXTENSION / "rules.tmLanguage.json").read_text(encoding="utf-8"))


def test_every_keyword_of_the_language_has_a_colour():
    patterns = " ".join(rule.get("match", "") for rule in GRAMMAR["patterns"]).replace("s?", " ")
    words = set(re.findall(r"[a-z]+", re.sub(r"\\[a-z]", " ", patterns)))
    assert [word for word in keywords() if not {word, word.removesuffix("s")} & words] == []


@pytest.mark.parametrize(("line", "coloured"), [("    move card to hand", True), ("    move.power = 1", False)])
def test_a_keyword_used_as_a_name_is_plain(line, coloured):
    (statement,) = (rule for rule in GRAMMAR["patterns"] if "statement" in str(rule.get("captures")))
    assert bool(re.search(statement["match"], line)) is coloured


@pytest.mark.parametrize(
    ("line", "coloured"),
    [
        ('expect only "A", "B" are offered', ["only", "are offered"]),
        ("while a is not asked and a does not know b:", ["is not asked", "does not know"]),
        ("only = knows + offered", []),
    ],
)
def test_what_only_a_test_can_ask_is_coloured_as_a_phrase(line, coloured):
    (rule,) = (rule for rule in GRAMMAR["patterns"] if rule.get("name") == "keyword.operator.test.rules")
    assert re.findall(rule["match"], line) == coloured


@pytest.mark.parametrize(
    ("line", "coloured"),
    [
        ("for any card in hand, n in 1..3:", ["for any"]),
        ("for any position where over: answer any", ["for any position", "any"]),
        ("for any position in 1..3:", ["for any"]),
        ('test "T" with any stake, any seed:', ["any", "any"]),
        ("for any in hand: expect f(1, any(hand))", []),
    ],
)
def test_any_is_coloured_where_it_makes_a_property(line, coloured):
    (rule,) = (rule for rule in GRAMMAR["patterns"] if rule.get("name") == "keyword.control.property.rules")
    assert re.findall(rule["match"], line) == coloured


def test_the_extension_names_files_that_exist():
    package = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    (language,), (grammar,) = package["contributes"]["languages"], package["contributes"]["grammars"]
    assert all((EXTENSION / name).is_file() for name in (package["main"], language["configuration"], grammar["path"]))
    assert grammar["scopeName"] == GRAMMAR["scopeName"]
