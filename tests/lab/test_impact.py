"""`impact` on games that have no deck params."""

import pytest

from rulebender import impact

CARDS = """kind Card:
    worth = 0
Card "Gem": worth = 9
Card "Pebble": worth = 1
Card "Shell": worth = 1
Card "Curse": worth = -9
zone pile of Card, hidden
each player:
    zone hand of Card, private
    var points = 0
ending counted
game "Deal" for 2 players:
{}
    for player in players: player.points = roll(12) + sum(card.worth for card in player.hand)
    end with counted, won by (if players[1].points > players[2].points then players[1] else players[2])
"""


def by_name(found):
    return {card["card"]: card for card in found["cards"]}


@pytest.mark.parametrize("seat", [None, 0, 1])
def test_a_market_card_is_signed_for_whoever_takes_it(market, seat):
    found = impact(market, games=300, seat=seat, watch=5)
    cards = by_name(found)
    assert (cards["Gem"]["verdict"], cards["Curse"]["verdict"], cards["Gem"]["test"]) == ("strong", "weak", "forbidden")
    assert "Of the 4 cards measured" in str(found) and "1 clearly takes" in str(found)


def test_every_card_is_measured_or_given_a_reason(market):
    found = impact(market.with_params({"player_count": 3}), games=6, watch=3, players="greedy", check_players=False)
    assert [*sorted(by_name(found)), *found["unmeasured"]] == ["Curse", "Gem", "Pebble", "Shell", "Crown", "Rumour"]
    assert "never drawn, dealt or on offer" in found["unmeasured"]["Crown"]
    assert "did not appear" in found["unmeasured"]["Rumour"]
    assert by_name(found)["Curse"]["verdict"] == "seldom taken"


def test_a_card_from_a_shared_deck_is_credited_to_whoever_is_dealt_it(script):
    deal = """    create every printed Card in pile
    shuffle pile
    for player in players: move top of pile to player.hand"""
    cards = by_name(impact(script(CARDS.format(deal)), games=200, watch=10))
    assert (cards["Gem"]["verdict"], cards["Curse"]["verdict"]) == ("strong", "weak")
    assert cards["Gem"]["player"] == "any player"


def test_a_card_that_every_seat_starts_with_is_taken_from_one_at_a_time(script):
    deal = """    for player in players:
        create every printed Card in player.hand
        show (player chooses from player.hand)"""
    cards = by_name(impact(script(CARDS.format(deal)), games=100, watch=2))
    assert (cards["Gem"]["verdict"], cards["Curse"]["verdict"], cards["Shell"]["impact"].value) == (
        "strong",
        "weak",
        0,
    )


def test_a_card_whose_worth_is_in_its_rank_is_not_called_plain(example):
    found = impact(example("classics/leduc_poker"), games=2, watch=20)
    assert not found["cards"] and "--plain" in found["unmeasured"]["King of spades"]
    assert found.answer[0].startswith("No card could be measured")
