"""Facts as state and in guesses. What each form of `show` tells is tested in tests/language/facts.rules."""

from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

import rulebender
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.facts import ruled_out
from rulebender.interpreter.history.narration import narrate

HEARTS = Path(__file__).parents[2] / "examples" / "classics" / "hearts.rules"

PARTS = """
enum Colour: red, blue
enum Role: loyal, seer, spy
kind Card:
    colour: Colour
    rank: int
    var charge = 0 in 0..2, hidden
Card "{colour} {rank}" for colour in every Colour for rank in 1..3
zone deck of Card, hidden
zone table of Card
each player:
    zone hand of Card, private
    var role: Role, private
"""

# Every way in which a fact is told, kept and lost, in any order.
ANYTHING = (
    PARTS
    + """
Card "Joker":
    colour = red
    rank = 0
    back = "Other"
game "Anything" for 3 players:
    create 2 of every printed Card in deck
    shuffle deck
    for player in players:
        move top 3 of deck to player.hand
        player.role = random from every Role
    repeat 8:
        for player in players: act(player, player.next)
effect act(player: Player, other: Player):
    player chooses:
        "Colours":
            for card in other.hand + (top 2 of deck): show card.colour
        "High or low":
            for card in other.hand: show whether card.rank > 1 to player
        "The whole deck":
            for card in deck: show whether card.rank == 3 to [player, other]
        "Charge" if other.hand is not empty:
            first(other.hand).charge = roll(2)
            show first(other.hand).charge
        "Spy": show whether other.role is spy to player
        "New role": player.role = random from every Role
        "Steal" if other.hand is not empty: move (player chooses from other.hand) to player.hand
        "Play" if player.hand is not empty: move (player chooses from player.hand) to table
        "Bury" if player.hand is not empty: move (player chooses from player.hand) to deck
        "Draw": move top 1 of deck to player.hand
        "Shuffle": shuffle deck
"""
)


@pytest.fixture(scope="module")
def anything(tmp_path_factory):
    path = tmp_path_factory.mktemp("facts") / "anything.rules"
    path.write_text(ANYTHING, encoding="utf-8")
    return rulebender.load(path)


def advanced(game, steps):
    for _ in range(steps):
        following = game.choose(game.random_option())
        if not following.decision:
            break
        game = following
    return game


def contradictions(state):
    """The facts, of any seat, that rule out what is so."""
    found = []
    for thing in state.things.values():
        for fact in thing.facts:
            truth = thing.value_at(fact.field, fact.key) if fact.field else thing.face.number
            if truth in fact.ruled_out:
                found.append((thing, fact))
    return found


@settings(max_examples=25)
@given(seed=st.integers(0, 10**6), steps=st.integers(0, 30))
def test_facts_are_true_and_fold_and_every_guess_obeys_them(anything, seed, steps):
    game = advanced(anything.start(seed), steps)
    assert not contradictions(game.state)
    assert rulebender.fold(game.events) == game.state
    for seat in range(3):
        view = game.view(seat)
        assert rulebender.fold(game.log(seat)) == view
        assert {fact.seat for thing in view.things.values() for fact in thing.facts} <= {None, seat}
        narrate(game.log(seat))

        guess = game.guess(seat, seed)
        assert guess.view(seat) == view
        assert not contradictions(guess.state)
        assert not contradictions(guess.guess((seat + 1) % 3, seed).state)
        assert guess.guess(seat, 7).state == game.guess(seat, 7).state  # so it has nothing of the true table


def test_bots_that_guess_with_facts_play_alike_on_both_engines(anything):
    pytest.importorskip("llvmlite")
    players = ["greedy", "mcts:4", "random"]
    native = rulebender.play_games(anything, players, range(3), engine="native")
    assert not any(record.error for record in native)
    assert native == rulebender.play_games(anything, players, range(3), engine="python")


def test_a_card_says_what_it_tells(tiny):
    rules = tiny(
        PARTS
        + """
game "Words" for 2 players: do nothing
kind Spell:
    ability cast(you: Player)
Spell "Glimpse":
    on cast: show (top of deck).rank to you
Spell "Survey":
    on cast:
        for card in you.hand: show whether card.colour is red
Spell "Question":
    on cast: show whether you.role is spy to you
"""
    )
    assert [face.text for face in rules.box.faces if face.text] == [
        "Learn the rank of the top card of the deck.",
        "For each card in your hand, reveal whether its colour is red.",
        "Learn whether your role is spy.",
    ]


def test_facts_survive_a_save(anything, tmp_path):
    game = advanced(anything.start(3), 25)
    assert {e.Told, e.Revised} <= set(map(type, game.events))
    rulebender.save(game, tmp_path / "game.jsonl")
    saved = rulebender.read_save(tmp_path / "game.jsonl")
    assert rulebender.fold(saved.events) == game.state
    assert saved.resume().state == game.state


def test_nothing_shows_which_card_was_picked_or_where_it_was_shuffled_to(tiny):
    rules = tiny(
        PARTS
        + """
game "Pick" for 2 players:
    create ["red 1", "red 2", "red 3"] in players[1].hand
    for card in players[1].hand:
        show card.colour
        show card.rank
    players[1] chooses:
        "Pick": move (players[1] chooses from players[1].hand) to deck
        "Shuffle": shuffle players[1].hand
    if players[2] agrees to "Stop?": do nothing
"""
    )
    picking = rules.start(0).choose("Pick")
    picks = [picking.choose(index) for index in range(3)]
    shuffles = [rules.start(seed).choose("Shuffle") for seed in range(8)]
    for games in (picks, shuffles):
        assert len({game.state for game in games}) > 1
        assert len({game.log(1) for game in games}) == 1
        assert len({game.guess(1, 5).state for game in games}) == 1


def test_a_private_fact_leaves_no_trace_for_the_others(tiny):
    rules = tiny(
        PARTS
        + """
game "Seer" for 3 players:
    create every printed Card in deck
    shuffle deck
    players[3].role = random from every Role
    show first(deck).colour to players[1]
    show players[3].role to players[1]
    if players[2] agrees to "Stop?": do nothing
"""
    )
    games = [rules.start(seed) for seed in range(10)]
    assert len({game.log(0) for game in games}) > 2
    assert len({game.log(1) for game in games}) == 1
    assert len({game.guess(1, 5).state for game in games}) == 1


def test_guesses_are_nearly_uniform_among_the_deals_that_obey_the_facts(tiny):
    rules = tiny(
        PARTS
        + """
game "Overlaps" for 2 players:
    create ["red 1", "blue 1", "blue 2", "red 2", "red 3", "blue 3"] in deck
    show deck[1].colour
    show deck[2].rank
    show whether deck[3].rank == 3
    show whether deck[4].rank == 1
    if players[1] agrees to "Stop?": do nothing
"""
    )

    def deal(game):
        return tuple(card.face.number for card in game.state.zone(game.state.game, "deck"))

    game = rules.start(0)
    barred = [ruled_out(card, 0) for card in game.state.zone(game.state.game, "deck")]
    possible = [order for order in permutations(deal(game)) if all(map(lambda a, b: a not in b, order, barred))]
    tries = 1500
    counts = Counter(deal(game.guess(0, seed)) for seed in range(tries))
    assert set(counts) == set(possible)
    distance = sum(abs(counts[order] / tries - 1 / len(possible)) for order in possible) / 2
    assert distance < 0.1  # sampling alone gives about 0.06


def test_a_guess_finds_the_only_deal_at_the_end_of_a_long_chain(tiny):
    rules = tiny(
        """
kind Card:
    rank: int
Card "Card {rank}" for rank in 1..70
zone deck of Card, hidden
game "Chain" for 2 players:
    create every printed Card in deck
    for place in 1..70:
        let card = deck[place]
        show whether card.rank <= place
    if players[1] agrees to "Stop?": do nothing
"""
    )
    game = rules.start(0)
    faces = [thing.face for thing in game.state.things.values()]
    for seed in range(3):
        assert [thing.face for thing in game.guess(0, seed).state.things.values()] == faces


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_bot_uses_what_it_was_told_and_no_more(tiny, engine):
    rules = tiny(
        PARTS
        + """
param told = true
game "Name it" for 2 players:
    create every printed Card in deck
    shuffle deck
    players[2].role = random from every Role
    if told:
        show first(deck).rank to players[1]
        show players[2].role to players[1]
    let rank = players[1] chooses from 1..3
    let role = players[1] chooses from every Role
    if rank == first(deck).rank and role is players[2].role: end with finished, won by players[1]
    end with finished, won by players[2]
"""
    )
    if engine == "native":
        pytest.importorskip("llvmlite")

    def wins(rules):
        records = rulebender.play_games(rules, ["mcts:60", "random"], range(30), engine=engine)
        return sum(record.payoffs[0] > 0 for record in records)

    assert wins(rules) == 30
    assert wins(rules.with_params({"told": False})) < 12


@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(200), marks=pytest.mark.slow)])
def test_no_guess_in_hearts_deals_a_suit_to_a_player_who_has_shown_that_they_have_none(seeds):
    """The voids are worked out here from the cards played, and not from the facts."""
    rules = rulebender.load(HEARTS)
    checked = 0
    for seed in seeds:
        game = rules.start(seed)
        voids = set()
        while game.decision:
            seat = game.decision.player
            guessed = game.guess(seat, game.decisions).state
            for player, suit in voids:
                hand = guessed.zone(guessed.players[player], "hand")
                assert suit not in [card.face.printed["suit"] for card in hand]
                checked += player != seat and bool(hand)
            option = game.decision.options[game.random_option()]
            if trick := game.state.zone(game.state.game, "trick"):
                led = trick[0].face.printed["suit"]
                if not option.label.endswith(led):
                    voids.add((seat, led))
            game = game.choose(option)
    assert checked > 20 * len(seeds)
