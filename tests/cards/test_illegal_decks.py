"""An illegal deck's error names the cards at fault, or gives the figures."""

import pytest

import rulebender

GAME = """
game "Decks" for 1 player: do nothing
enum Colour: red, blue

kind Card:
    cost = 1
    colour = red
    banned = false

kind Hero is Card:
    fame = 0

Card "Scout"
Card "Bolt": colour = blue
Card "Dragon":
    cost = 9
    banned = true
Hero "Queen":
    cost = 7
    fame = 3

deck mixed of Card = [5 of "Scout", 4 of "Bolt", "Dragon", 2 of "Queen"]
param army = mixed
param most = 3

value copies_of(card: Card, cards: list of Card) = count(other in cards where other is card)
value is_cheap(cards: list of Card) = all(card.cost < 8 for card in cards)
value is_endless(cards: list of Card) gives bool = count(cards) > 99 and is_endless(cards)
"""

HINTS = {
    "all(not card.banned for card in deck)": 'at fault: "Dragon"',
    "not any(card.banned or card is Hero for card in deck)": 'at fault: "Dragon" and "Queen"',
    "not any(every Hero in deck)": 'at fault: "Queen"',
    "(card in deck where card.cost > 1) is empty": 'at fault: "Dragon" and "Queen"',
    '"Dragon" not in deck': 'at fault: "Dragon"',
    "all(card.cost <= 5 for card in deck)": 'at fault: "Dragon" (`card.cost` is 9) and "Queen" (`card.cost` is 7)',
    "all(card.fame < 3 for card in deck where card is Hero)": 'at fault: "Queen" (`card.fame` is 3)',
    "all(card is not Hero or card.fame < 3 for card in deck)": 'at fault: "Queen" (`card.fame` is 3)',
    "all(card.cost > 1 for card in deck with lowest card.cost)": (
        'at fault: "Scout" (`card.cost` is 1) and "Bolt" (`card.cost` is 1)'
    ),
    "all(card.colour is blue or copies_of(card, deck) <= most for card in deck)": (
        'at fault: "Scout" (`card.colour` is red, `copies_of(card, deck)` is 5, `most` is 3)'
    ),
    "max(copies_of(card, deck) for card in deck) <= 4": 'at fault: "Scout" (`copies_of(card, deck)` is 5)',
    "not 8 < max(card.cost for card in deck)": 'at fault: "Dragon" (`card.cost` is 9)',
    "max(card.cost for card in deck) > 9": "`max(card.cost for card in deck)` is 9",
    "all(one.cost + other.cost < 17 for one in deck for other in deck)": 'at fault: "Dragon"',
    "all(any(card.colour is hue and card.cost > 1 for card in deck) for hue in every Colour)": "at fault: blue",
    "count(deck) == 40": "it has 12 cards",
    "count(deck) >= 10 and count(deck) <= most": "it has 12 cards; `most` is 3",
    "sum(card.cost for card in deck) < 30 and count(deck) == 12": "`sum(card.cost for card in deck)` is 32",
    "count(every Hero in deck) == 1": '`count(every Hero in deck)` is 2; it counts 2 of "Queen"',
    "count(every Hero in deck) == 3": "`count(every Hero in deck)` is 2",
    "count(every Hero in deck) > 2": "`count(every Hero in deck)` is 2",
    "count(distinct(deck)) == count(deck)": (
        '`count(distinct(deck))` is 4; repeated: 5 of "Scout", 4 of "Bolt" and 2 of "Queen"; it has 12 cards'
    ),
    "count(deck) < 5 or is_cheap(deck)": 'it has 12 cards; at fault: "Dragon" (`card.cost` is 9)',
    "if most > 5 then count(deck) == 1 else is_cheap(deck)": 'at fault: "Dragon" (`card.cost` is 9)',
    "count(deck) == 1 and 1 / (most - 3) == 1": "it has 12 cards",
    "is_endless(deck)": "`count(cards)` is 12",
    "any(card.cost == 2 for card in deck)": "",
}


@pytest.mark.parametrize(("rule", "hint"), HINTS.items(), ids=range(len(HINTS)))
def test_the_hint_says_what_is_at_fault(tiny, rule, hint):
    with pytest.raises(rulebender.RulesError) as caught:
        tiny(f'{GAME}legal deck "The rule": {rule}')
    (error,) = caught.value.diagnostics
    assert error.message == "the deck `mixed` for `army` is not legal: The rule"
    assert error.hint == hint


def test_a_players_own_list_is_judged_under_the_settings_given(tiny, script):
    rules = tiny(f'{GAME}legal deck "Cheap": all(card.cost < 10 for card in deck)')
    path = script("2 Scout\n1 Bolt\n", "mine.txt")
    with pytest.raises(rulebender.RulesError, match=r'at fault: "Bolt" \(`card.cost` is 12\)$'):
        rules.with_params({"army": str(path), "Bolt.cost": 12})
