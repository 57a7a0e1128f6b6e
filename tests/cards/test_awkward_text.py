"""Text that would read like a program is flagged, and a long `says` is made to agree with "you"."""

import textwrap

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.settings import settle
from rulebender.dsl.wording import rules_text, text_warnings
from rulebender.dsl.wording.ledger import GAP
from rulebender.workbench.cards.selection import select

GAME = """
game "Probe" for 3 players: do nothing
kind Card:
    cost = 1
    ability play(you: Player)
each player:
    zone hand of Card, private
    var coins = 0
effect swap(one: Card, other: Card) says "swap {one} with {other}": do nothing
"""

# A card's code, and some words of its warning.
AWKWARD = {
    "let held = you.coins\nyou.coins = 0\nyou.next.coins += held": "needs a letter",
    "let one = you choose from you.hand\nlet other = you choose from you.hand\nshow one\nswap(one, other)": "order",
    "show card in you.hand where card.cost * card.cost > you.coins": "multiplies",
    "show card in you.hand where 2 * card.cost > you.coins": "does not read as a description",
    "while you.coins < 9:\n    you.coins += 1\n    if you.hand is empty: break": "`break`",
}

# A `says` for "you", and its text. That is None where it is not clear whom a word is about.
SAYINGS = {
    "draws a card, discards a card and gains a coin": "Draw a card, discard a card and gain a coin.",
    "picks an opponent, who draws and loses a coin": "Pick an opponent, who draws and loses a coin.",
    "makes each opponent reveal their hand": "Make each opponent reveal their hand.",
    "robs each player who is richer than them, then rests": "Rob each player who is richer than you, then rest.",
    "either draws a card or gains a coin": "Either draw a card or gain a coin.",
    "takes a card from an opponent and puts it into {player}'s hand": (
        "Take a card from an opponent and put it into your hand."
    ),
    "takes a card from an opponent and puts it into their hand": None,
    "robs each player who is ahead and has a card": None,
    "pays the player on their left": "Pay the player on your left.",
    "pays the opponent opposite them": "Pay the opponent opposite you.",
    "gives an opponent a card from their hand": None,
}


def worded(script, code, rules=""):
    program = check(script(f'{GAME}{rules}\nCard "It":\n    on play:\n{textwrap.indent(code, " " * 8)}\n'))
    settings = settle(program, {})
    card = program.designs["It"]
    return rules_text(card, program, settings), text_warnings(program, settings, [card])


@pytest.mark.parametrize(("code", "words"), AWKWARD.items(), ids=AWKWARD.values())
def test_awkward_text_is_whole_but_flagged(script, code, words):
    text, (warning,) = worded(script, code)
    assert GAP not in text
    assert '"It" cannot be worded well' in warning.message and words in warning.message


@pytest.mark.parametrize(("says", "wanted"), SAYINGS.items(), ids=range(len(SAYINGS)))
def test_a_says_agrees_with_you_or_is_flagged(script, says, wanted):
    text, warnings = worded(script, "act(you)", f'effect act(player: Player) says "{{player}} {says}": do nothing')
    if wanted:
        assert (text, warnings) == (wanted, [])
    else:
        assert "it is not clear whom" in warnings[0].message


def test_a_says_that_starts_with_no_is_denied_without_a_double_negative(script):
    value = 'value quiet says "no player is bankrupt" = all(player.coins > 0 for player in players)'
    text, _ = worded(script, "if not quiet: you.coins += 1", value)
    assert text == "If at least one player is bankrupt, gain a coin."


@pytest.mark.parametrize("says", ["each player is solvent", "a player is rich", "you are rich and have a card"])
def test_a_says_that_a_plain_not_would_garble_is_flagged_where_it_is_denied(script, says):
    value = f'value holds says "{says}" = all(player.coins > 0 for player in players)'
    assert worded(script, "if holds: you.coins += 1", value)[1] == []
    (warning,) = worded(script, "if not holds: you.coins += 1", value)[1]
    assert "cannot be turned into its opposite" in warning.message


def test_the_designers_own_words_are_never_too_long(script):
    says = ", then ".join(["gain a coin if the number of cards in your hand is odd"] * 8)
    assert worded(script, "act", f'effect act says "{says}": do nothing')[1] == []


def test_a_tag_that_repeats_the_kind_is_left_off_the_face(script):
    path = script(f'{GAME}enum Sort: trick, charm\nkind Trick is Card:\n    sort: Sort = trick\nTrick "A"\n')
    program = check(path)
    (card,) = select(program, settle(program, {}))
    assert (card.face.kind, card.face.tags) == ("Trick", ())


def test_a_local_in_a_hooks_brackets_is_worded_as_that_thing(script):
    value = 'value open(card: Card) says "{card} can be sold" = true'
    code = "let card = you choose from you.hand\nfrom now on:\n    modify open(card): set to false"
    assert worded(script, code, value)[0].endswith("For the rest of the game, it cannot be sold.")


@pytest.mark.parametrize(("says", "flags"), [("the richest player", 1), ("the richest player (if tied, the first)", 0)])
def test_a_says_must_tell_how_its_script_breaks_a_tie(script, says, flags):
    value = f'value richest says "{says}" = first(player in players with highest player.coins)'
    _, warnings = worded(script, "richest.coins -= 1", value)
    assert ["no word about ties" in warning.message for warning in warnings] == [True] * flags


def test_a_modifier_is_mended_with_a_value(script):
    modifier = "modify luck(you): add you.coins * count(you.hand) - cost * you.coins + you.next.coins"
    program = check(script(f'{GAME}value luck(player: Player) = 0\nCard "It":\n    {modifier}\n'))
    (warning,) = text_warnings(program, settle(program, {}), program.designs.values())
    assert "a value with a `says`" in warning.hint


def test_a_loop_over_numbers_keeps_its_range(script):
    effect = 'effect earn(amount: int) says "earn {amount} coin(s)": do nothing'
    text, (warning,) = worded(script, "for amount in 1..3: earn(amount)", effect)
    assert "from 1 to 3" in text and "range of numbers" in warning.message


def test_an_option_for_each_number_keeps_its_range(script):
    code = 'you choose:\n    "Take {amount}" for amount in 1..3: you.coins += amount\n    "Pass": do nothing'
    text, warnings = worded(script, code)
    assert "from 1 to 3" in text and not warnings


def test_the_only_option_keeps_its_price(script):
    text, _ = worded(script, 'you choose:\n    "Pay" if you.coins >= 2: you.coins -= 2')
    assert text == "Spend 2 coins (only if you can)."


@pytest.mark.parametrize(("style", "flags"), [("", 1), ('style final: result = "point(s)"', 0)])
def test_a_number_that_an_ability_gives_needs_a_unit(script, style, flags):
    kind = 'kind Town is Card:\n    ability final gives int says "Game end"'
    program = check(script(f'{GAME}{kind}\n{style}\nTown "It":\n    on final: return 2\n'))
    warnings = text_warnings(program, settle(program, {}), program.designs.values())
    assert ['style final: result = "point(s)"' in warning.hint for warning in warnings] == [True] * flags


def test_their_is_flagged_where_a_says_has_two_players(script):
    says = "{victim} loses a coin when {player} shows their hand"
    effect = f'effect rob(player: Player, victim: Player) says "{says}": do nothing'
    (warning,) = worded(script, "rob(you, you.next)", effect)[1]
    assert "it is not clear whom" in warning.message
