"""A line with unusual spaces in it reads as it looks, or is an error that names the character."""

import sys
import unicodedata

import pytest

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.formatter import format_script
from rulebender.dsl.settings import settle
from rulebender.dsl.source import Source
from rulebender.dsl.wording import rules_text

NBSP = "\u00a0"
PLAIN = """\
var n = 0
metric out = n
game "G" for 2 players:
    if n > 5:
        n += 1
        n += 100
    n += 7
"""
SPACES = [chr(code) for code in range(0x80, sys.maxunicode) if unicodedata.category(chr(code)) == "Zs"]
UNSEEN = ["\u200b", "\u200c", "\u200d", "\u200e", "\u2060", "\ufeff", "\u00ad", "\u2028", "\x0b", "\x0c", "\x85"]


def with_margin(margin):
    return PLAIN.replace("        n += 100", f"{margin}n += 100")


def formatted(text):
    return format_script(Source("game.rules", "game.rules", text))


@pytest.mark.parametrize(
    "text",
    [
        with_margin("    " + NBSP * 4),
        with_margin(NBSP * 8),
        with_margin(f"{NBSP} " * 4),
        with_margin(f"\t{NBSP}\t"),
        PLAIN.replace(" ", NBSP),
        PLAIN.replace("\n", f"{NBSP}\n"),
    ],
)
def test_no_break_spaces_are_spaces(tiny, text):
    (record,) = rulebender.play_games(tiny(text), ["random"], [0])
    assert dict(record.metrics)["out"] == 7
    assert formatted(text) == PLAIN


def test_a_no_break_space_may_follow_move_and_stays_in_text():
    text = f'effect go(card: Thing):\n    move{NBSP}card to pile\n    log "2{NBSP}cards"\n'
    assert formatted(text) == text.replace(f"move{NBSP}", "move ")


@pytest.mark.parametrize("character", [*(space for space in SPACES if space != NBSP), *UNSEEN], ids=ascii)
@pytest.mark.parametrize("margin", ["    {0}{0}{0}{0}", "{0}        ", "        {0}", "    {0}    "])
def test_any_other_is_refused_by_name(margin, character):
    with pytest.raises(RulesError) as refusal:
        formatted(with_margin(margin.format(character)))
    assert any(
        error.span.line == 6 and f"U+{ord(character):04X}" in error.message for error in refusal.value.diagnostics
    )


def test_the_hint_says_what_to_do():
    with pytest.raises(RulesError, match=r"not an ordinary space \(em space\): type one in its place"):
        formatted(with_margin("    \u2003"))
    with pytest.raises(RulesError, match=r"cannot be seen \(zero width space\): delete it"):
        formatted(with_margin("        \u200b"))


def test_a_cell_of_script_may_be_indented_with_no_break_spaces(script):
    cell = "  if n > 5:\n    n += 1\n    n += 2\n  n += 3".replace("  ", NBSP * 2)
    script(f'name,script\nIt,"{cell}"', "cards.csv")
    program = check(script('var n = 0\nkind Card:\n    ability use\ncards of Card from "cards.csv"'))
    text = rules_text(program.designs["It"], program, settle(program, {}))
    assert text == "If the n is more than 5, increase the n by 1, then increase the n by 2. Increase the n by 3."
