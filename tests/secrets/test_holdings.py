"""A seat that has seen all that a player gained and lost knows that player's cards, however they are shuffled."""

import pytest

import rulebender

GAME = """
kind Card
Card "Red"
Card "Blue"
zone supply of Card{supply}
each player:
    zone deck of Card, hidden
game "Market" for 2 players:
    create 3 of "Red" in supply
    create 3 of "Blue" in supply
    for player in players:
        move top 3 of supply to player.deck
        shuffle player.deck
    {then}
    if first(players) agrees to "Stop?": end with finished
value reds = count(card in first(players).deck where card is "Red")
"""


def guessed_reds(tmp_path, supply="", then="do nothing"):
    path = tmp_path / "market.rules"
    path.write_text(GAME.format(supply=supply, then=then), encoding="utf-8")
    game = rulebender.load(path).start(seed=1)
    return {game.guess(0, seed).evaluate("reds") for seed in range(60)}


def test_a_guess_keeps_openly_gained_cards_with_their_player(tmp_path):
    assert guessed_reds(tmp_path) == {3}


@pytest.mark.parametrize(
    "secret",
    [
        {"supply": ", hidden"},
        {"then": "for player in players: move top of player.deck to player.next.deck"},
    ],
)
def test_cards_that_changed_hands_unseen_may_be_with_either(tmp_path, secret):
    assert len(guessed_reds(tmp_path, **secret)) > 1
