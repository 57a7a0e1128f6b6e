"""Zones and fields that are `private to team` or `hidden from owner`."""

from random import Random

import pytest

import rulebender
from rulebender.interpreter.history.fold import fold
from rulebender.interpreter.history.state import HIDDEN

from .twins import differences, played, twins

CARDS = """
kind Card:
    rank: int
Card "Card {rank}" for rank in 1..9
zone deck of Card, hidden
zone table of Card
"""

OUTWARDS = (
    CARDS
    + """
each player:
    zone hand of Card, hidden from owner
    var mark = 0 in 0..5, hidden from owner

game "Outwards" for 3 players:
    create every printed Card in deck
    shuffle deck
    for player in players:
        move top 3 of deck to player.hand
        player.mark = roll(5)
    show first(players[1].hand) to players[1]
    repeat 2:
        for player in players: move (player chooses from player.hand) to table
    end with finished, won by players[1]
"""
)

SECRET_TEAMS = (
    CARDS
    + """
each player:
    var team = false, private to team
    var plan = 0 in 0..2, private to team
    zone hand of Card, private to team

game "Teams" for 4 players:
    create every printed Card in deck
    shuffle deck
    for player in players: move top 2 of deck to player.hand
    repeat 2:
        for player in players: player.team = roll(2) == 1
        for player in players: player.plan = player secretly chooses from 1..2
        show first(players[2].hand) to players[3]
        for player in players: move (player chooses from player.hand) to deck
    end with finished, won by players[1]
"""
)


def hand(view, seat):
    return [card.name for card in view.zone(view.players[seat], "hand")]


def test_a_player_sees_all_but_their_own(tiny):
    game = tiny(OUTWARDS).start(seed=1)
    view = game.view(1)
    assert hand(view, 1) == ["a card"] * 3
    assert hand(view, 2) == hand(game.state, 2)
    assert [player.fields["mark"] is HIDDEN for player in view.players] == [False, True, False]


def test_a_pick_from_an_outward_hand_is_seen_and_moves_no_other_card(tiny):
    game = tiny(OUTWARDS).start(seed=1)
    after = game.choose("face-down card 2")
    for seat in range(3):
        first, _, third = game.view(seat).zone(game.state.players[0], "hand")
        assert after.view(seat).zone(after.state.players[0], "hand") == (first, third)
    assert hand(after.view(0), 0)[0] == hand(game.state, 0)[0]


def test_teammates_see_each_other_and_nobody_else(tiny):
    rules = tiny(SECRET_TEAMS)
    for seed in range(6):
        game = rules.start(seed=seed)
        plotters = [player.fields["team"] for player in game.state.players]
        for seat in range(4):
            view = game.view(seat)
            expected = [other == seat or (plotters[seat] and plotters[other]) for other in range(4)]
            assert ["a card" not in hand(view, other) for other in range(4)] == expected
            assert [player.fields["plan"] is not HIDDEN for player in view.players] == expected


@pytest.mark.parametrize("text", [OUTWARDS, SECRET_TEAMS], ids=["outwards", "teams"])
def test_logs_guesses_and_saves_agree_with_views(tiny, text):
    rules = tiny(text)
    game = rules.start(seed=2)
    while game.decision:
        for seat in range(rules.seats):
            assert fold(game.log(seat)) == game.view(seat)
            assert game.guess(seat, game.decisions).view(seat) == game.view(seat)
        game = game.choose(game.decision.options[-1])
    assert fold(game.events) == game.state


@pytest.mark.parametrize("text", [OUTWARDS, SECRET_TEAMS], ids=["outwards", "teams"])
def test_twins_are_alike(tiny, text):
    rules = tiny(text)
    luck = Random(1)
    steps = played(rules, luck, most_decisions=10)
    pairs = [(*pair, seat) for seat in (0, 2) for _ in range(10) for pair in list(twins(steps, seat, luck))[::4]]
    assert len(pairs) > 5
    assert [found for pair in pairs for found in differences(*pair)] == []


def test_nothing_tells_a_stranger_who_is_on_a_secret_team(tiny):
    def with_team(condition):
        rules = tiny(SECRET_TEAMS.replace("roll(2) == 1", condition))
        game = rules.start(seed=3)
        for _ in range(6):
            game = game.choose(0)
        return game.view(0), game.log(0)[1:], game.guess(0, 1).state, rulebender.narrate(game.log(0))

    assert with_team("player.seat in [1, 2]") == with_team("player.seat in [1, 3]")


@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ("each player:\n    var bid = false, private to team", "the players have no `team`"),
        ("each player:\n    var team = 1 in 0..2, private to team", "must start on no team"),
        ("each player:\n    var team = false, hidden\n    var a = false, private to team", "can always tell"),
        ("each player:\n    var a = false, private, hidden from owner", "cannot be both"),
        ("var a = false, hidden from owner", "has no owner"),
        ("var a = false, hidden from me", "cannot be `hidden from me`"),
    ],
)
def test_errors(tiny, declarations, message):
    with pytest.raises(rulebender.RulesError, match=message):
        tiny(f'game "G" for 2 players: do nothing\n{declarations}\n')


@pytest.mark.parametrize(("text", "field"), [(OUTWARDS, "mark"), (SECRET_TEAMS, "team")], ids=["outwards", "teams"])
def test_a_learning_agent_observes_what_its_seat_sees(tiny, text, field):
    pytest.importorskip("pettingzoo")
    env = rulebender.pettingzoo_env(tiny(text))
    for seed in range(4):
        env.reset(seed=seed)
        observed = dict(zip(env.features, env.observe(env.possible_agents[0])["observation"], strict=True))
        for side, player in enumerate(env.game.view(0).players):
            name = f"seat +{side}.{field}" if side else f"self.{field}"
            value = player.fields[field]
            assert (observed[f"{name} seen"], observed[name]) == ((0, 0) if value is HIDDEN else (1, value))
