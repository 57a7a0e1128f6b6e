"""Two games that a seat cannot tell apart give that seat equal views, logs, shown values, guesses and bots' moves."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

import rulebender
from rulebender.dsl.secrets import secrets_of
from rulebender.workbench.testing.leaks import has_secrets

from ..reference.comparison import checked, rules_of
from ..reference.planting import Fault, planted
from ..reference.writing import Case
from .secretive_scripts import script_for, script_with, scripts
from .twins import differences, played, twins

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPTS = sorted(EXAMPLES.glob("*/*.rules"))
GAMES = ["cardbending", "pro-bending", "equalist-uprising", *map(str, SCRIPTS)]
# The others are variants of the bundled games, which take seconds each to load.
QUICK_GAMES = [game for game in GAMES if not game.endswith(".rules") or 'import "' not in Path(game).read_text("utf-8")]

seeds = st.integers(0, 2**32)


def trial(rules, seed, *, decisions, changes, looks):
    """What differs in each pair of twins, of one game with so many changes tried, and so many looks at each change."""
    luck = Random(seed)
    is_fair = not secrets_of(rules.program).flaws
    steps = played(rules, luck, decisions)
    for change in range(changes):
        seat = change % rules.seats
        pairs = list(twins(steps, seat, luck))
        for game, twin in luck.sample(pairs, min(looks, len(pairs))):
            yield list(differences(game, twin, seat, guessing=is_fair))


def of_a_script(text, seed):
    return trial(rules_of(checked(Case(text, b""))), seed, decisions=12, changes=8, looks=3)


def hold_to_the_law(game, examples, **sizes):
    rules = rulebender.load(game)
    if not has_secrets(rules):
        pytest.skip("it has no secrets")
    assert not secrets_of(rules.program).flaws
    if not any(rules.start(seed).decision for seed in range(5)):
        pytest.skip("nobody is asked anything, and twins are compared where a player is asked")
    found = []

    @settings(max_examples=examples)
    @given(seeds)
    def law(seed):
        pairs = list(trial(rules, seed, **sizes))
        assert not any(pairs)
        found.extend(pairs)

    law()
    assert found, "no twins were made"


@pytest.mark.parametrize("game", QUICK_GAMES, ids=lambda game: Path(game).stem)
def test_a_game(game):
    hold_to_the_law(game, 2, decisions=14, changes=4, looks=1)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{Path(game).parent.name}/{Path(game).stem}")
def test_a_game_at_length(game):
    hold_to_the_law(game, 4, decisions=100, changes=6, looks=2)


@settings(max_examples=8)
@given(scripts, seeds)
def test_generated_scripts(text, seed):
    assert not any(of_a_script(text, seed))


@pytest.mark.slow
@settings(max_examples=500)
@given(scripts, seeds)
def test_many_generated_scripts(text, seed):
    assert not any(of_a_script(text, seed))


_MADE_FIRST = "    pay(players[1], 1)\n    note(position(first(every Card)))"
_TWO_HOOKS = (
    "    pay(players[1], dial + peek)\nbefore pay(player): wager(player, 1)\nbefore pay(_, amount): note(amount)"
)
_LEFT_IN_HAND = (
    "    let card = players[2] chooses from players[2].hand\n"
    "    repeat 2:\n        pay(players[1], 1)\n        move top of players[2].hand to deck"
)
_UNKNOWN = "not table[thing + m.KNOWN] >> seat & 1:"

# Each has a module of the runtime, some code in it, what that becomes, and a script that shows it, or its number.
FAULTS = {
    "faces are dealt unsorted": ("dealing", "    sort(building, faces)\n", "", 0),
    "secret fields stay true": ("dealing", "elif secret and (", "elif 0 and (", 3),
    "keys of chance stay true": ("dealing", "table[thing + m.KEY] = ", "unused = ", 0),
    "destroyed cards are not dealt": ("dealing", f"if {_UNKNOWN}", f"if table[thing + m.ID] and {_UNKNOWN}", 2),
    "face-down cards keep their hooks": ("dealing", "hook_up_afresh(building[at] & m.ADDRESS_MASK)", "in_play(0)", 75),
    "held secrets stay true": ("guessing", "        rework_notes(seat)\n", "", 0),
    "the order of making stays": ("guessing", "forget_order_of_making(family, seat)\n", "in_play(0)\n", _MADE_FIRST),
    "every secret counts as told": ("reworking", "is_told = notes[note + m.TOLD] >> seat & 1", "is_told = 1", 0),
    "recipes read true cards": ("reworking", "agree_with_guess(note, seat, present + m.TABLE_OF_COPY)", "is_tag(0)", 4),
    "recipes read true operands": ("reworking", "outcome_for(lists[at], outcomes)", "m.NO_NOTE", 11),
    "locals follow cards through shuffles": ("reworking", "if not known >> seat & 1:", "if 0:", 41),
    "the arguments of hooks stay true": ("reworking", "lists[at] = latest(lists[at], tag)", "is_tag(0)", _TWO_HOOKS),
    "lasting blocks keep true values": ("reworking", "table[at] = latest(table[at], tag)", "is_tag(0)", 84),
    "picked cards stay marked": ("guessing_picks", "table[thing + m.PICKED] = 0", "picked = 0", _LEFT_IN_HAND),
}


def shows_a_difference(script):
    if isinstance(script, str):
        return any(any(of_a_script(script_with(script), seed)) for seed in range(3))
    return any(of_a_script(script_for(script), script))


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(name):
    module, old, new, script = FAULTS[name]
    with planted(Fault(f"runtime/{module}.py", "", old, new)):
        assert shows_a_difference(script)


@pytest.mark.slow
def test_those_scripts_show_nothing_without_the_faults():
    assert not any(map(shows_a_difference, {script for *_, script in FAULTS.values()}))
