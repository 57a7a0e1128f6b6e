"""The English for a lasting block that is in force."""

import textwrap

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.dsl.settings import settle
from rulebender.dsl.wording import lasting_text


@pytest.fixture
def worded(load):
    """Words the one lasting block of a card's `on use`. The names are given by the locals' own."""

    def worded(code, names, **keywords):
        program, settings = load('Hero "It":\n    hit_points = 4\n    on use:\n' + textwrap.indent(code, " " * 8))
        ((routine, block),) = program.lasting_blocks()
        kept = {local: names[local.name] for local in block.captures if local.name in names}
        return lasting_text(block, routine, program, settings, kept, **keywords)

    return worded


@pytest.mark.parametrize(
    ("code", "names", "text"),
    [
        (
            "until end of next turn(you): modify might(self): add 2",
            {"you": "you", "self": "{0}"},
            "Until the end of your next turn, {0} has +2 might.",
        ),
        (
            "until start of turn(foe): instead of slay(self): do nothing",
            {"you": "{0}", "self": "{1}"},
            "Until the start of the next turn of {0}'s opponent, {1} cannot be slain.",
        ),
        (
            "let n = you.gold\nonce: after slay(_): draw(you, n)",
            {"you": "{0}", "n": "{1}"},
            "The next time a Hero is slain, {0} draws {1} cards.",
        ),
        (
            "let n = you.gold\nonce: after slay(_): draw(you, n)",
            {"you": "Ann", "n": "1"},
            "The next time a Hero is slain, Ann draws a card.",
        ),
        (
            "from now on: modify might(self): add cost",
            {"self": "{0}"},
            "For the rest of the game, {0} has +X might, where X is its cost.",
        ),
        (
            "until self leaves play:\n    modify can_fight(self): set to false\n    afterwards: draw(you, 1)",
            {"you": "you"},
            "Until this leaves play, it cannot fight. When this effect ends, draw a card.",
        ),
    ],
)
def test_a_block_is_worded_with_the_given_names(worded, code, names, text):
    assert worded(code, names) == text


def test_an_armed_block_no_longer_says_next(worded):
    code = "until end of next turn(you): modify might(self): add 2"
    names = {"you": "you", "self": "{0}"}
    assert worded(code, names, armed=True) == "Until the end of your turn, {0} has +2 might."


def test_a_watched_thing_is_named_and_not_worked_out_again(worded):
    code = "until first(foe.party) leaves play: modify might(self): add 2"
    assert worded(code, {"self": "{0}"}) is None
    assert worded(code, {"self": "{0}"}, watched="{1}") == "Until {1} leaves play, {0} has +2 might."


@pytest.mark.parametrize(
    "code",
    [
        "let unnamed = first(you.party)\nonce: after slay(unnamed): draw(you, 1)",
        "let kept = asleep\nonce: after slay(_) if kept: draw(you, 1)",
        "let kept = first(you.party)\nonce: after slay(_) if kept is not none: draw(you, 1)",
        "var kept = 0\nfrom now on: after slay(_): kept += 1",
        'from now on: after slay(_): log "Ouch"',
    ],
)
def test_what_cannot_be_said_exactly_is_not_said(worded, code):
    assert worded(code, {"you": "you", "kept": "{0}"}) is None


@pytest.mark.parametrize("game", bundled_games())
def test_every_block_of_a_bundled_game_is_worded(game):
    program = check(game, tests=False)
    for routine, block in program.lasting_blocks():
        kept = [local for local in block.captures if local is not block.armed]
        names = {local: f"<{number}>" for number, local in enumerate(kept)}
        text = lasting_text(block, routine, program, settle(program, {}), names)
        assert text, block.span
        assert all(name in text for name in names.values()), text
        assert not set(text) & set("_{}[]=\0"), text
