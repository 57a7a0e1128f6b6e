"""A strategy makes the same move in two games that its seat cannot tell apart, whatever it tries to read."""

from random import Random

import pytest

import rulebender
from rulebender.dsl.secrets.sight import Sight
from rulebender.interpreter.strategies import Scripted, preferred

from .twins import played, twins

GAME = """
kind Card:
    rank: int
    modify luck(player) if player is not you: add rank

Card "{rank}" for rank in 1..4

zone stock of Card, hidden
var marked: Card
var fuse = 0 in 0..3, hidden

each player:
    zone deck of Card, hidden
    zone hand of Card, private
    zone traps of Card, private, in play
    zone spoils of Card, hidden
    var bid = 0 in 0..3, private

value luck(player: Player) = 0
value omen = 0
value ranks(cards: list of Card) = sum(card.rank for card in cards)
value cards_of(player: Player) = player.deck + player.hand + player.traps + player.spoils
value rank_of(card: Card or none) = if card is none then 0 else card.rank
value first_rank(cards: list of Card) gives int:
    for card in cards: return card.rank
    return 0

game "Secrets" for 2 players:
    create every printed Card in stock
    marked = top of stock
    shuffle stock
    fuse = roll(3)
    let portent = roll(3)
    from now on:
        modify omen: add portent
    for player in players:
        create every printed Card in player.deck
        shuffle player.deck
        move top of player.deck to player.hand
        player.bid = player secretly chooses from 0..3
    for player in players: name_a_number(player)
    for player in players: move top of player.deck to player.traps
    for player in players: name_a_number(player)
    for player in players:
        let card = player chooses from player.next.hand + player.next.deck
    destroy top of players[1].deck
    move top of stock to players[2].spoils
    for player in players: name_a_number(player)

effect name_a_number(player: Player):
    player chooses:
        "Say {number}" for number in 0..4: do nothing

strategy pointer:
    prefer "{card}" with highest card.rank
"""
OPEN = ["ranks(you.hand)", "you.bid", "count(you.next.hand)"]
COUNTED = ["ranks(you.deck)", "ranks(cards_of(you))", "ranks(cards_of(you.next))", 'if "2" in you.deck then 1 else 0']
SECRET = [
    "rank_of(top of you.deck)",
    "first_rank(you.deck)",
    "ranks(top 1 of you.deck)",
    "sum(card.rank * position(card) for card in you.deck)",
    "first(card.rank for card in you.deck)",
    "ranks(you.next.hand)",
    "ranks(you.deck + you.next.hand)",
    "ranks(cards_of(you.next) + you.next.hand)",
    "ranks(top 2 of stock)",
    "you.next.bid",
    "fuse",
    "omen",
    "position(marked)",
    'position(the "1")',
    "position(first(every Card))",
]
READINGS = [*OPEN, *COUNTED, *SECRET, "luck(you)"]
PLAYERS = {reading: Scripted(f"reader_{number}") for number, reading in enumerate(READINGS)}
PLAYERS["a face-down option"] = Scripted("pointer")


@pytest.fixture(scope="module")
def text():
    lines = [f'strategy {PLAYERS[it].name}:\n    prefer "Say {{number}}" if number == ({it}) % 5\n' for it in READINGS]
    return GAME + "".join(lines)


def giveaways(rules):
    """The readings by which a strategy tells twins apart."""
    found = set()
    for seed in range(3):
        luck = Random(seed)
        steps = played(rules, luck, 20)
        for change in range(20):
            seat = change % 2
            for game, twin in twins(steps, seat, luck):
                if game.decision.player == seat:
                    found |= {
                        it for it, player in PLAYERS.items() if preferred(game, player) != preferred(twin, player)
                    }
    return found


def test_no_reading_tells_twins_apart(tiny, text):
    assert giveaways(tiny(text)) == set()


@pytest.mark.slow
def test_on_the_true_table_they_would(tiny, text, monkeypatch):
    monkeypatch.setattr(Sight, "tallies_in", lambda *_, **__: [])
    assert giveaways(tiny(f"{text}\n# Lowered afresh.\n")) >= {*SECRET, *COUNTED[:3], "luck(you)"}


def test_only_secrets_take_a_guess(tiny, text):
    game = tiny(text).start(0).choose("2").choose("3")
    guessed = {reading for reading, player in PLAYERS.items() if preferred(game, player).took_a_guess}
    assert guessed == {*SECRET, "luck(you)"}


def test_a_batch_guesses_as_stepping_does(tiny, text):
    rules = tiny(text.replace("in 0..4: do nothing", "in 0..4: player.payoff = 5 * player.payoff + number"))
    for player in PLAYERS.values():
        (record,) = rulebender.play_games(rules, [player.name], [1], engine="python")
        assert record.payoffs == rulebender.play_game(rules, [player.name], 1).result.payoffs
