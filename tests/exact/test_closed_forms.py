"""Hands and dice at the size of a real table, against what a textbook gives."""

from fractions import Fraction
from math import comb
from pathlib import Path
from textwrap import indent

import pytest

import rulebender
from rulebender.interpreter.errors import GameError
from rulebender.workbench.lab.errors import QuestionError

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "experiments"
FIVE_ALIKE = Fraction(2783176, 60466176)

# 60 cards of 20 names: 24 lands, and two copies of each of 18 spells.
CARDS = """\
kind Card:
    cost = 0
Card "Meadow": copies = 14
Card "Marsh": copies = 10
zone deck of Card, hidden
zone hand of Card
var total = 0
value lands = count(card in hand where card.cost == 0)
""" + "".join(f'Card "Spell {number}":\n    cost = {1 + number % 6}\n    copies = 2\n' for number in range(18))
SHUFFLE = "create every printed Card in deck\nshuffle deck\n"
DEAL = SHUFFLE + "move top 7 of deck to hand\n"

DICE = """\
kind Die:
    var face = 1 in 1..6
Die "Bone": copies = 5
zone dice of Die
value showing(face: int) = count(die in dice where die.face == face)
value commonest = first(face in 1..6 with highest showing(face))
"""
ROLL = "create every printed Die in dice\nfor die in dice: die.face = roll(6)\n"
ALIKE = "any(showing(face) == 5 for face in 1..6)"


@pytest.fixture
def spread(tmp_path):
    """The chance of each value of a metric, in a game of these lines."""

    def worked_out(declarations, lines, metric, **options):
        path = tmp_path / "game.rules"
        path.write_text(f'{declarations}\ngame "G" for 1 players:\n{indent(lines, "    ")}\nmetric it = {metric}\n')
        return rulebender.exact(path, **options)["metrics"]["it"]

    return worked_out


def hypergeometric(cards, wanted, drawn):
    ways = {hits: comb(wanted, hits) * comb(cards - wanted, drawn - hits) for hits in range(drawn + 1)}
    return {hits: Fraction(count, comb(cards, drawn)) for hits, count in ways.items() if count}


def mean(chances):
    return sum(value * chance for value, chance in chances.items())


@pytest.mark.parametrize(
    "lines",
    [
        DEAL,
        SHUFFLE + "repeat 7: move top of deck to hand",
        SHUFFLE + "while count(hand) < 7: move bottom of deck to hand",
        DEAL + "total = lands\nmove hand to deck\nshuffle deck\nmove top 7 of deck to hand",
    ],
)
def test_a_hand_of_seven_is_hypergeometric_however_it_is_drawn(spread, lines):
    assert spread(CARDS, lines, "lands", limit=2_000) == hypergeometric(60, 24, 7)


def test_what_is_left_in_the_deck_is_counted(spread):
    assert spread(CARDS, DEAL, 'count(card in deck where card is "Marsh")') == hypergeometric(60, 10, 53)


def test_two_names_in_one_hand(spread):
    without_one, without_both = hypergeometric(60, 2, 7)[0], hypergeometric(60, 4, 7)[0]
    assert spread(CARDS, DEAL, '"Spell 1" in hand and "Spell 2" in hand')[1] == 1 - 2 * without_one + without_both


def test_a_card_that_is_searched_for_is_found_wherever_it_lies(spread):
    lines = DEAL + 'move first(card in deck where card is "Spell 1") to hand'
    assert spread(CARDS, lines, "count(hand)")[7] == hypergeometric(60, 2, 7)[2]


def test_the_first_land_comes_as_late_as_theory_says(spread):
    lines = SHUFFLE + "while (top of deck).cost > 0: move top of deck to hand"
    assert mean(spread(CARDS, lines, "count(hand)")) == Fraction(36, 25)


def test_drawing_again_until_a_hand_is_good_is_worked_out_to_the_end(spread):
    lines = DEAL + "while lands not in 2..5:\n    move hand to deck\n    shuffle deck\n    move top 7 of deck to hand"
    good = {hits: chance for hits, chance in hypergeometric(60, 24, 7).items() if 2 <= hits <= 5}
    assert spread(CARDS, lines, "lands") == {hits: chance / sum(good.values()) for hits, chance in good.items()}


def test_the_example_of_a_mulligan():
    seven, six = hypergeometric(60, 24, 7), hypergeometric(60, 24, 6)
    kept = {hits: seven[hits] for hits in range(2, 6)}
    expected = {hits: kept.get(hits, 0) + (1 - sum(kept.values())) * chance for hits, chance in six.items()}
    assert rulebender.exact(EXAMPLES / "opening_hand.rules")["metrics"]["lands_in_hand"] == expected


def test_the_example_of_five_dice():
    found = rulebender.exact(EXAMPLES / "five_dice.rules", players="commonest", limit=20_000)
    assert found["metrics"]["five_of_a_kind"][1] == FIVE_ALIKE
    assert found["length"] == 2
    assert "five_of_a_kind has the chance 347897/7558272 (4.603%)" in str(found)


def test_dice_in_a_list(spread):
    declarations = "var dice: list of int\nvalue showing(face: int) = count(die in dice where die == face)"
    lines = """\
repeat 3:
    let kept = first(face in 1..6 with highest showing(face))
    dice = die in dice where die == kept
    while count(dice) < 5: dice += [roll(6)]"""
    assert spread(declarations, lines, ALIKE, limit=20_000)[1] == FIVE_ALIKE


@pytest.mark.slow
def test_dice_in_locals(spread):
    lines = "".join(f"var {name} = roll(6)\n" for name in "abcde")
    lines += "repeat 2:\n    let kept = first(f in 1..6 with highest count(x in [a, b, c, d, e] where x == f))\n"
    lines += "".join(f"    if {name} != kept: {name} = roll(6)\n" for name in "abcde")
    assert spread("var won = false", lines + "won = [a, b, c, d] == [b, c, d, e]", "won")[1] == FIVE_ALIKE


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "chance"), [("random", Fraction(1, 6**4)), ("plan", FIVE_ALIKE)], ids=["random", "strategy"]
)
def test_dice_that_are_picked_one_by_one(spread, players, chance):
    strategy = 'strategy plan:\n    prefer "{die}" if die.face != commonest\n    prefer "Done"'
    lines = ROLL + "repeat 2:\n    for die in first(players) chooses up to 5 from dice: die.face = roll(6)"
    assert spread(DICE + strategy, lines, ALIKE, players=players)[1] == chance


def test_a_metric_may_be_a_member_of_an_enum(spread):
    chances = spread("enum Size: low, high\nvar die = 0", "die = roll(6)", "if die > 4 then high else low")
    assert chances == {"low": Fraction(2, 3), "high": Fraction(1, 3)}


# ---------------------------------------------------------------- giving up


@pytest.mark.parametrize(
    ("lines", "metric", "why"),
    [
        (DEAL, "count(distinct(card.name for card in hand))", "501,470 different makeups"),
        (SHUFFLE + "move first(every Card) to hand", "lands", "`deck` must follow 60 cards one by one, as `every`"),
        ("while roll(6) < 6: total += 1", "total", "given up after 3,000 steps"),
        ("while roll(6) < 7: total = 1", "total", "never ends"),
    ],
)
def test_it_says_why_it_gives_up(spread, lines, metric, why):
    with pytest.raises(QuestionError, match=why):
        spread(CARDS, lines, metric, limit=3_000)


@pytest.mark.parametrize(
    ("players", "why"),
    [("greedy", "`greedy` has no exact odds"), ("peeking", "it guesses"), ("lazy", "leaves some choices to `greedy`")],
)
def test_a_player_that_has_no_exact_odds_is_refused(spread, players, why):
    strategies = 'strategy peeking:\n    prefer "Yes" if (top of deck).cost > 0\n'
    strategies += 'strategy lazy:\n    prefer "Yes" if lands > 2\n    otherwise play as greedy'
    with pytest.raises(QuestionError, match=why):
        spread(CARDS + strategies, DEAL + 'if first(players) agrees to "Keep?": total = 1', "total", players=players)


def test_a_failure_too_rare_to_sample_is_reported(spread):
    lines = ROLL + 'if showing(6) == 5 and roll(1000) == 1: fail "What luck"'
    with pytest.raises(GameError, match=r"game.rules:11:\d+: .*What luck"):
        spread(DICE, lines, "showing(1)")
