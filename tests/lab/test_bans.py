"""Forbidding a seat a card, in the engine."""

import pytest

import rulebender
from rulebender.interpreter.records import record_of


def without(rules, name, *seats):
    return rules.with_ban(rules.program.designs[name], seats)


def labels(game):
    return [option.label for option in game.decision.distinct]


def test_only_the_banned_seat_loses_the_option(market):
    game = without(market, "Pebble", 0).start(1)
    assert labels(game) == ["Gem", "Shell", "Curse"]
    game = game.choose("Shell")
    assert labels(game) == ["Gem", "Pebble", "Shell", "Curse"]
    assert game.state.players[0].fields["points"] == market.start(1).choose("Shell").state.players[0].fields["points"]


@pytest.mark.parametrize("player", ["random", "greedy", "mcts:20"])
def test_a_batch_and_a_stepped_game_obey_a_ban_alike(market, player):
    rules = without(market, "Gem", 0, 1)
    records = rulebender.play_games(rules, [player], range(8))
    assert records == [record_of(rulebender.play_game(rules, [player], seed), seed) for seed in range(8)]
    assert records != rulebender.play_games(market, [player], range(8))


def test_a_ban_spares_a_card_in_hand_and_the_last_option(tmp_path):
    script = """kind Card
Card "Gem"
Card "Pebble"
zone supply of Card
each player:
    zone hand of Card
game "Forced" for 1 players:
    let player = first(players)
    create "Gem" in supply
    move (player chooses from supply) to player.hand
    player chooses:
        "Order {card}" for card in every printed Card: log "Ordered."
        "Play {card}" for card in player.hand: log "Played."
"""
    (tmp_path / "forced.rules").write_text(script, encoding="utf-8")
    game = without(rulebender.load(tmp_path / "forced.rules"), "Gem", 0).start(1)
    assert labels(game.choose("Gem")) == ["Order Pebble", "Play Gem"]
