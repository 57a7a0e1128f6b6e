"""A seat is shown a value only if working it out reads nothing that the seat does not know."""

import pytest

import rulebender
from rulebender.interpreter.history.state import HIDDEN
from rulebender.interpreter.seen_values import SeenValues

GAME = """
kind Card:
    rank = 0
    var coins = 0
kind Trap is Card:
    var charge = 1
Card "Card {rank}" for rank in 1..30
Trap "Dud"
Trap "Tax":
    modify toll: add 1
zone deck of Card, hidden
var fuse = 1 in 1..6, hidden
var top_card: Card
each player:
    zone hand of Card, private
    zone traps of Trap, private, in play
    var bids[Player] = 0 in 0..3, private

value me = players[1]
value foe = players[2]
value toll = 0
value bonus = 0
value luck = 0

value my_best = max(card.rank for card in me.hand)
value their_hand_size = count(foe.hand)
value coins_on_their_cards = sum(card.coins for card in foe.hand)
value my_bid = me.bids[foe]
value unread = if count(me.hand) > 0 then 1 else fuse

value they_have_the_first = "Card 1" in foe.hand
value their_charge = first(foe.traps).charge
value their_bid = foe.bids[me]
value short_fuse = fuse == 1
value place_of_top_card = position(top_card)

game "Shown" for 2 players:
    create (card in every printed Card where card is not Trap) in deck
    top_card = first(deck)
    shuffle deck
    for player in players: move top 2 of deck to player.hand
    create "Dud" in foe.traps
    if fuse > 3:
        from now on:
            modify bonus: add 1
    let die = roll(6)
    from now on:
        modify luck: add die
    fuse = me secretly chooses from 1..6
"""
KNOWN = ["my_best", "their_hand_size", "coins_on_their_cards", "my_bid", "unread"]
UNKNOWN = ["they_have_the_first", "their_charge", "their_bid", "short_fuse", "toll", "bonus", "luck"]


@pytest.fixture
def games(script):
    rules = rulebender.load(script(GAME))
    return [rules.start(seed) for seed in range(20)]


def test_what_reads_no_secret_is_shown(games):
    for game in games:
        assert [SeenValues(game, 0).evaluate(name) for name in KNOWN] == [game.evaluate(name) for name in KNOWN]


def test_what_reads_a_secret_is_hidden_however_likely_its_result(games):
    for game in games:
        assert {name: SeenValues(game, 0).evaluate(name) for name in UNKNOWN} == dict.fromkeys(UNKNOWN, HIDDEN)


def test_each_seat_has_its_own_secrets(games):
    values = SeenValues(games[0], 1)
    assert [values.evaluate(name) for name in ("toll", "their_charge", "my_best")] == [0, 1, HIDDEN]


def test_a_field_does_not_tell_where_its_card_was_shuffled_to(games):
    hidden = [game for game in games if game.view(0).game.fields["top_card"] == HIDDEN]
    assert {SeenValues(game, 0).evaluate("place_of_top_card") for game in hidden} == {HIDDEN}


def test_the_labels_of_two_copies_do_not_say_whether_their_hidden_fields_are_equal(tiny):
    rules = tiny("""
        kind Card:
            var charge = 1 in 1..2, hidden
        Card "Mine"
        zone field of Card
        game "Mines" for 1 player:
            repeat 2: (create "Mine" in field).charge = roll(2)
            destroy players[1] chooses from field
    """)
    assert len({tuple(option.label for option in rules.start(seed).decision.options) for seed in range(12)}) == 1
