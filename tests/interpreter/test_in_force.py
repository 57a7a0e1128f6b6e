"""Lasting blocks are events, and part of the state, and a seat sees those that it may."""

import pickle

import attrs
import pytest
from hypothesis import given, settings, strategies as st

import rulebender
from rulebender import events as e

SPELLS = """
game "Spells" for 2 players:
    for player in players:
        create 2 of "Charm" in player.hand
        create "Scout" in player.field
    repeat 5:
        for player in players: turn(player)

kind Card:
    var damage = 0
    zone under of Card
    ability use(you: Player)

Card "Scout"
Card "Charm":
    on use:
        until end of next turn(you):
            modify income(you): add 2

zone pile of Card, hidden

each player:
    zone hand of Card, private
    zone field of Card, in play
    var plan = 0 in 0..3, private

value income(player: Player) = 1

phase turn(you: Player):
    you chooses:
        "Wait": do nothing
        "Invest":
            from now on:
                modify income(you): add 1
        "Count down":
            var left = 2
            from now on:
                after turn:
                    left -= 1
                    if left == 0: expire
        "Use {card} unseen" for card in you.hand: card.use(you)
        "Show {card}" for card in you.hand: show card
        "Burn {card}" for card in you.hand: destroy card
        "Bury {card}" for card in you.hand:
            move card to pile
            shuffle pile
        "Mark {card}" for card in you.hand + you.field:
            let spot = card.under
            until end of next turn(you):
                modify income(you): add card.damage + count(spot)
        "Retreat {card}" for card in you.field: move card to you.hand
"""


@pytest.fixture(scope="module")
def spells(tmp_path_factory):
    path = tmp_path_factory.mktemp("spells") / "spells.rules"
    path.write_text(SPELLS, encoding="utf-8")
    return rulebender.load(path)


def after(rules, *labels):
    game = rules.start(1)
    for label in labels:
        game = game.choose(label)
    return game


def listed(state):
    return [rulebender.describe(effect, state) for effect in state.in_force]


def test_games_that_give_different_values_have_different_states(spells):
    waited = after(spells, "Wait")
    invested = after(spells, "Invest")
    player = waited.state.players[0]
    assert (waited.evaluate("income", player), invested.evaluate("income", player)) == (1, 2)
    assert waited.state.things == invested.state.things
    assert waited.state != invested.state


def test_what_a_block_keeps_is_in_the_state(spells):
    game = after(spells, "Count down")
    assert [effect.kept["left"] for effect in game.state.in_force] == [1]
    sorts = [type(event) for event in game.choose("Wait").events if isinstance(event, e.LASTING_EVENTS)]
    assert sorts == [e.LastingBegan, e.LastingChanged, e.LastingChanged, e.LastingEnded]


def test_the_wording_follows_the_turns(spells):
    game = after(spells, "Use Charm unseen")
    assert listed(game.state) == ["Charm: Until the end of Player 1's next turn, they have +2 income."]
    game = game.choose("Wait")
    assert listed(game.state) == ["Charm: Until the end of Player 1's turn, they have +2 income."]
    assert listed(game.choose("Wait").state) == []


def test_a_block_from_an_unseen_card_is_hidden_until_the_card_is_shown(spells):
    game = after(spells, "Use Charm unseen", "Wait")
    assert len(game.view(0).in_force) == 1
    assert game.view(1).in_force == game.guess(1, 0).state.in_force == ()
    assert not any(isinstance(event, e.LASTING_EVENTS) for event in game.log(1))
    assert any(isinstance(event, e.LastingBegan) for event in game.choose("Show Charm").log(1))


def test_a_card_that_a_block_keeps_is_not_given_away(spells):
    (effect,) = after(spells, "Mark Charm").view(1).in_force
    assert effect.kept["card"] == effect.kept["spot"] == rulebender.HIDDEN


SECRETIVE = """
game "Secretive" for 2 players:
    let you = players[1]
    you.plan = 1
    create "Scout" in you.hand
    {code}
    let pause = you chooses from 1..2
kind Card:
    worth = 1
Card "Scout"
each player:
    zone hand of Card, private
    var plan = 0 in 0..3, private
value income(player: Player) = 1
value scheming(player: Player) = player.plan > 0
effect boost(player: Player, amount: int):
    from now on:
        modify income(player): add amount
effect boost_if_planned(player: Player):
    if player.plan == 0: return
    from now on:
        modify income(player): add 1
"""


@pytest.mark.parametrize(
    ("code", "is_seen"),
    [
        ("boost(you, 1)", True),
        ("boost(you, count(you.hand))", True),
        ("boost(you, you.plan)", False),
        ("boost(you, sum(card.worth for card in you.hand))", False),
        ("for card in you.hand: boost(you, card.worth)", False),
        ("if scheming(you): boost(you, 1)", False),
        ("boost_if_planned(you)", False),
    ],
)
def test_a_block_that_depends_on_a_secret_is_shown_to_no_seat(tiny, code, is_seen):
    game = tiny(SECRETIVE.replace("{code}", code)).start(1)
    assert len(game.state.in_force) == 1
    assert bool(game.view(1).in_force) == is_seen


@settings(max_examples=150)
@given(seed=st.integers(0, 10**6), seat=st.integers(0, 1))
def test_the_events_fold_to_what_is_in_force(spells, seed, seat):
    game = spells.start(seed)
    while game.decision:
        game = game.choose(game.random_option())
        assert rulebender.fold(game.events) == game.state
        assert rulebender.fold(game.log(seat)) == game.view(seat)
        if game.decisions == 5:
            guessed = game.guess(seat, seed)
            assert listed(guessed.view(seat)) == listed(game.view(seat))
            ended = guessed.play_out()
            assert rulebender.fold(ended.events) == ended.state


def test_a_game_is_a_frozen_value(spells):
    game = after(spells, "Invest", "Wait")
    same = [spells.replay(1, game.answers), pickle.loads(pickle.dumps(game)), after(spells.with_params({}), 1, 0)]
    assert {game, *same} == {game}
    assert game not in (after(spells, "Invest"), after(spells, "Wait", "Invest"), spells.replay(2, game.answers))
    ended = game.play_out()
    assert ended == spells.replay(1, ended.answers)
    assert game.guess(0, 1) == game.guess(0, 1) != game.guess(0, 2)
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        game.seed = 2
