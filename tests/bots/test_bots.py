import os
import subprocess
import sys
from pathlib import Path

import pytest

import rulebender
from rulebender import RulesError, play_game, play_games, player_named

TIC_TAC_TOE = Path(__file__).parents[2] / "examples" / "classics" / "tic_tac_toe.rules"
CARDS = """
kind Card:
    rank: int
Card "Card {rank}" for rank in 1..4
zone deck of Card, hidden
zone shown of Card
ending done says "Done"
each player:
    zone hand of Card, private
    var number = 0 in 0..3, private
"""
# Anyone who could see the deck would always win.
GUESSING = (
    CARDS
    + """
value score(player: Player) = if any(deck) and player.number + 1 == first(deck).rank then 1 else 0
game "Guessing" for 1 player:
    create every printed Card in deck
    shuffle deck
    players[1].number = players[1] chooses from 0..3
    players[1].payoff = score(players[1])
    shuffle deck
    move deck to shown
    end with done
metric order = sum(card.rank * position(card) * position(card) for card in shown)
"""
)


def answers(game, name, seeds=range(6)):
    return [game.decision.options[player_named(name, seed, "python").choose(game)].label for seed in seeds]


@pytest.mark.parametrize("name", ["greedy", "mcts:40"])
def test_a_bot_chooses_the_same_whatever_the_hidden_cards_are(tiny, name):
    games = [tiny(GUESSING).start(seed) for seed in range(8)]
    assert len({game.state.zone(game.state.game, "deck")[0].name for game in games}) > 2
    (chosen,) = {tuple(answers(game, name)) for game in games}
    assert len(set(chosen)) > 1


def test_a_bot_uses_what_it_has_been_shown(tiny):
    rules = tiny(GUESSING.replace("    players[1].number =", "    show top of deck\n    players[1].number ="))
    for name in ("greedy", "mcts:8"):
        assert {record.payoffs for record in play_games(rules, [name], range(10), engine="python")} == {(1,)}


def test_bots_do_not_disturb_chance(tiny):
    orders = [
        [record.metrics for record in play_games(tiny(GUESSING), [name], range(10), engine="python")]
        for name in ("random", "greedy", "mcts:20")
    ]
    assert orders[0] == orders[1] == orders[2] and len(set(orders[0])) > 3


def test_no_card_is_doubled_or_lost_in_the_worlds_that_a_bot_searches(tiny):
    rules = tiny(
        CARDS
        + """
game "Sure thing" for 1 player:
    create every printed Card in deck
    shuffle deck
    show deck[2]
    let seen = deck[2].rank
    players[1].number = players[1] chooses from 0..3
    let whole = all(count(card in deck where card.rank == rank) == 1 for rank in 1..4) and deck[2].rank == seen
    if players[1].number == 2: players[1].payoff = if whole then 1 else -1000
    end with done
"""
    )
    assert answers(rules.start(1), "mcts:60") == ["2"] * 6


def test_the_same_seed_gives_the_same_games_under_another_hash_seed_or_more_workers():
    code = "import sys, rulebender as r; print(r.play_games(r.load(sys.argv[1]), ['mcts:9', 'greedy'], range(30)))"
    there = subprocess.check_output(
        [sys.executable, "-c", code, TIC_TAC_TOE], env={**os.environ, "PYTHONHASHSEED": "7"}, encoding="utf-8"
    )
    assert there.strip() == str(play_games(rulebender.load(TIC_TAC_TOE), ["mcts:9", "greedy"], range(30), workers=3))


@pytest.mark.parametrize("seat", [0, 1])
def test_mcts_never_loses_tic_tac_toe_whatever_the_replies(seat):
    pytest.importorskip("llvmlite")

    def worst(game):
        if not game.decision:
            return game.result.payoffs[seat]
        if game.decision.player == seat:
            return worst(game.choose(player_named("mcts", 1).choose(game)))
        return min(worst(game.choose(option)) for option in game.decision.options)

    assert worst(rulebender.load(TIC_TAC_TOE).start(0)) >= 0


def test_mcts_counts_on_a_partner_but_not_on_a_rival(tiny):
    text = """
param partner = true
ending done says "Done"
game "Trust" for 2 players:
    var prize = 1
    if players[1] agrees to "Trust?": prize = if (players[2] chooses from 1..4) == 3 then 3 else -1
    players[1].payoff = prize
    players[2].payoff = if partner then prize else -prize
    end with done
"""
    assert answers(tiny(text).start(0), "mcts:200", [0, 1]) == ["Yes"] * 2
    assert answers(tiny(text, partner=False).start(0), "mcts:200", [0, 1]) == ["No"] * 2


def test_mcts_does_not_suppose_that_a_rival_sees_its_secret(tiny):
    rules = tiny(
        CARDS
        + """
game "Hide" for 2 players:
    players[1].number = players[1] secretly chooses from 0..3
    let found = (players[2] chooses from 1..3) == players[1].number
    players[1].payoff = if players[1].number == 0 then 0 else if found then -1 else 3
    players[2].payoff = -players[1].payoff
    end with done
"""
    )
    assert "0" not in answers(rules.start(0), "mcts:300", range(3))


@pytest.mark.parametrize("engine", ["python", "auto"])
def test_rules_that_fail_in_a_search_cost_only_that_try(tiny, engine):
    rules = tiny('game "Trap" for 1 player:\n    repeat 2: players[1].payoff = 6 / (players[1] chooses from 0..2)')
    records = play_games(rules, ["greedy"], range(5), engine=engine)
    assert [(record.payoffs, record.error) for record in records] == [((6,), None)] * 5
    assert play_games(rules, ["mcts:50"], [0], engine=engine)[0].payoffs == (6,)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gredy", "did you mean `greedy`"),
        ("", "there are random"),
        ("greedy:5", "no player"),
        ("mcts:0", "number of iterations"),
        ("mcts:lots", "number of iterations"),
        ("mine.py", "which class"),
        ("missing.py:Mine", "no file"),
    ],
)
def test_a_wrong_name_is_explained(name, words):
    with pytest.raises(RulesError, match=words):
        player_named(name)


def test_a_users_class_plays_and_cannot_cheat(tiny, script):
    path = script(
        """
        class Peeker:
            def choose(self, game):
                assert game.seed is None
                return int(game.state.zone(game.state.game, "deck")[0].name[-1]) - 1

        class Broken:
            def __init__(self, seed):
                self.seed = seed

            def choose(self, game):
                return 1 // self.seed and "Nonsense"
        """,
        "mine.py",
    )
    rules = tiny(GUESSING)
    assert 3 < sum(record.payoffs[0] for record in play_games(rules, [f"{path}:Peeker"], range(40))) < 20
    with pytest.raises(RulesError, match=r"mine\.py:11: ZeroDivisionError"):
        play_game(rules, [f"{path}:Broken"], 0)
    with pytest.raises(RulesError, match="wrong answer: there is no option 'Nonsense'"):
        play_game(rules, [f"{path}:Broken"], 1)
    with pytest.raises(RulesError, match="did you mean `Peeker`"):
        player_named(f"{path}:Peker")
