import copy
import pickle
import random
import re
import runpy
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import rulebender
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.interpreter.history.state import HIDDEN
from rulebender.interpreter.stepping import Stepper
from rulebender.workbench.bots import player_named

np = pytest.importorskip("numpy")
pettingzoo_test = pytest.importorskip("pettingzoo.test")

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CLASSICS = {path.stem: path for path in sorted((EXAMPLES / "classics").glob("*.rules"))}
SCRIPTS = {**CLASSICS, "outposts": Path(__file__).parents[1] / "outposts.rules"}
GAMES = [*bundled_games(), *SCRIPTS]


@cache
def rules_of(name):
    return rulebender.load(SCRIPTS.get(name, name))


def started(name, seed=1, **options):
    env = rulebender.pettingzoo_env(rules_of(name), **options)
    env.reset(seed=seed)
    return env


def scripted(tmp_path, text, **options):
    (tmp_path / "game.rules").write_text(text, encoding="utf-8")
    env = rulebender.pettingzoo_env(tmp_path / "game.rules", **options)
    env.reset(seed=1)
    return env


def legal(env):
    return env.observe(env.agent_selection)["action_mask"].nonzero()[0].tolist()


def positions(env, seed=1):
    """Yields at each decision of a random game."""
    chance = random.Random(seed)
    while not (env.terminations[env.agent_selection] or env.truncations[env.agent_selection]):
        yield
        env.step(chance.choice(legal(env)))


def seen(env, agent):
    return {name: value for name, value in zip(env.features, env.observe(agent)["observation"], strict=True) if value}


@pytest.mark.filterwarnings("ignore:Observation space for each agent probably", "ignore:Action mask numpy array is all")
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoos_own_tests_pass(name, capsys):
    pettingzoo_test.api_test(rulebender.pettingzoo_env(rules_of(name)), num_cycles=150)
    assert "Passed API test" in capsys.readouterr().out
    pettingzoo_test.seed_test(lambda: rulebender.pettingzoo_env(rules_of(name)), num_cycles=150)


@pytest.mark.parametrize(("name", "actions"), [("tic_tac_toe", 9), ("connect_four", 7)])
def test_a_simple_game_has_just_its_own_actions(name, actions):
    assert started(name).action_space("player_0").n == actions


@pytest.mark.parametrize("name", GAMES)
def test_the_mask_offers_each_distinct_option_under_its_lasting_meaning(name):
    env = started(name)
    for _ in positions(env):
        decision = env.game.decision
        assert env.agent_selection == f"player_{decision.player}"
        assert {env.action_for(option) for option in decision.options} == set(legal(env))
        assert len(legal(env)) >= len(decision.distinct)
        for option in decision.distinct:
            meaning = env.describe(env.action_for(option))
            if not meaning.startswith("other option"):
                assert meaning.startswith(option.key[0])
                names = [part for part in option.key[1:] if isinstance(part, str) and not part.startswith("Player ")]
                assert all(name in meaning for name in names)
    result = env.game.result
    assert [env.rewards[agent] for agent in env.possible_agents] == list(result.payoffs)
    assert env.infos["player_0"] == {"ending": result.ending}
    assert env.game.state == rules_of(name).replay(1, env.game.answers).state


@pytest.mark.parametrize("name", GAMES)
def test_an_observation_is_the_same_in_every_world_that_the_seat_cannot_tell_apart(name):
    env, differed = started(name), False
    for step, _ in enumerate(positions(env)):
        if step % 5:
            continue
        game = env.game
        for seat, agent in enumerate(env.possible_agents):
            guess = game.guess(seat, step)
            differed |= guess.state != game.state
            guessed = env._encoding.observe(Stepper(guess), seat, game.decision.player)
            assert np.array_equal(guessed, env.observe(agent)["observation"])
            assert seat == game.decision.player or not env.observe(agent)["action_mask"].any()
    assert differed or name in ("tic_tac_toe", "connect_four")


@pytest.mark.parametrize("name", ["cardbending", "hearts"])
def test_an_observation_has_what_the_view_shows(name):
    env = started(name)
    for step, _ in enumerate(positions(env)):
        if step % 10:
            continue
        view, features = env.game.view(1), seen(env, "player_1")
        for seat, player in enumerate(view.players):
            side = "self" if seat == 1 else f"seat +{(seat - 1) % len(view.players)}"
            for zone in (slot.name for slot in player.face.slots.values() if slot.role == "zone"):
                things, prefix = view.zone(player, zone), f"{side}.{zone} has "
                counted = {key.removeprefix(prefix): n for key, n in features.items() if key.startswith(prefix)}
                assert counted == Counter(thing.name for thing in things if thing.face)
                assert features.get(f"{side}.{zone} size", 0) == len(things)
                if "damage" in (things[0].fields if things and zone == "front" else ()):
                    assert features.get(f"{side}.front[1] damage", 0) == things[0].fields["damage"]
            for field, value in player.fields.items():
                if type(value) is int and field != "payoff":
                    assert features.get(f"{side}.{field}", 0) == value


def test_keys_are_counted_from_the_observer_and_a_list_gives_its_counts_and_latest_items(tmp_path):
    env = scripted(
        tmp_path,
        """
game "Fields" for 2 players:
    holds[players[2]] = 4
    bids[players[1]] = 3
    moods = [calm, wild, wild]
    code = [1, 1]
    (create "Chest" in vault).coins[players[1]] = [7, 8]
    create "Chest" in vault unseen
    let pick = players[1] chooses from 1..sides
    holds[players[1]] = players[1] chooses from 1..die
enum Mood: calm, wild
param sides = 5
var die = 1 in 1..sides
var holds[Player] = 0
var bids[Player] = 0 in 0..3, private
var moods: list of Mood = []
var code: list of int = [] in 0..1, hidden
kind Box:
    var coins[Player]: list of int = []
Box "Chest"
zone vault of Box, in play
""",
    )
    first, second = seen(env, "player_0"), seen(env, "player_1")
    assert first["game.holds[seat +1]"] == second["game.holds[self]"] == 4
    assert [(key, n) for key, n in (first | second).items() if "bids" in key] == [("game.bids[self]", 3)]
    assert (first["game.moods has wild"], first["game.moods item 3 from the end"]) == (2, 1)
    assert [(key, n) for key, n in first.items() if "code" in key] == [("game.code size", 2)]
    assert second["game.vault[1] coins[seat +1] item 1 from the end"] == 8
    assert first["game.vault unseen"] == first["game.vault has Chest of self"] == 1
    assert env.action_space("player_0").n == 5 + 5


def test_secret_fields_show_only_to_their_owner(tmp_path):
    env = scripted(
        tmp_path,
        """
game "Bids" for 2 players:
    prize = 2
    for player in players:
        let chest = create "Chest" in player.vault
        chest.gold = 3
    for player in players: player.bid = player secretly chooses from 1..3
var prize = 0 in 0..3, hidden
kind Box:
    var gold = 0 in 0..3, private
Box "Chest"
each player:
    var bid = 0 in 0..3, private
    zone vault of Box, in play
""",
    )
    env.step(1)
    assert env.game.view(1).players[0].fields["bid"] is HIDDEN
    secrets = {key: value for key, value in seen(env, "player_0").items() if re.search("bid|gold|prize", key)}
    assert secrets == {"self.bid": 2, "self.vault[1] gold": 3}
    assert [key for key in seen(env, "player_1") if re.search("bid|gold|prize", key)] == ["self.vault[1] gold"]


def test_every_option_can_be_reached_though_the_script_does_not_bound_them(tmp_path):
    text = 'game "Guess" for 1 players:\n    most = players[1] chooses from 1..most\nvar most = 70\n'
    for wanted in (1, 20, 21, 37, 70):
        env = scripted(tmp_path, text)
        while env.game.decision:
            env.step(env.action_for(wanted - 1))
        assert env.game.state.game.fields["most"] == wanted


def test_an_illegal_action_changes_nothing():
    env = started("tic_tac_toe")
    env.step(4)
    for action in (4, 9, -1, None):
        with pytest.raises(rulebender.IllegalAnswer, match="player_1 cannot take action"):
            env.step(action)
    assert legal(env) == [0, 1, 2, 3, 5, 6, 7, 8]
    assert seen(env, "player_1") == {"seat is 1": 1, "asked is self": 1, "board b2.mark is cross": 1}


def test_a_long_game_is_truncated_and_pays_nothing():
    env = started("connect_four", max_decisions=3)
    assert len(list(positions(env))) == 3
    assert env.last()[1:4] == (0, False, True)


def test_a_failure_names_the_scripts_line(tmp_path):
    env = scripted(tmp_path, 'game "Bad" for 1 players:\n    var n = players[1] chooses from 0..1\n    n = 1 / n\n')
    with pytest.raises(rulebender.GameError, match=r"game.rules:3.*divides by zero"):
        env.step(0)
    with pytest.raises(RuntimeError, match="reset"):
        env.step(1)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_by_itself(duplicate):
    env = started("tic_tac_toe")
    env.step(0)
    other = duplicate(env)
    other.step(1)
    assert (len(legal(env)), len(legal(other))) == (8, 7)


def test_a_bot_can_take_a_seat_and_the_game_can_be_read():
    env = started("kuhn_poker", render_mode="ansi")
    while env.game.decision:
        env.step(env.action_for(player_named("random").choose(env.game)))
    assert env.game.answers == rules_of("kuhn_poker").start(1).play_out().answers
    assert "wins" in env.render().splitlines()[-1]


def test_the_example_agent_comes_to_beat_the_random_player(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["q_learning.py", "--games", "3000", "--trials", "400"])
    runpy.run_path(str(EXAMPLES / "learning" / "q_learning.py"), run_name="__main__")
    before, _, after = map(float, re.findall(r"wins ([\d.]+)%", capsys.readouterr().out))
    assert before < 55
    assert after > 70


def test_an_observation_has_the_facts_that_its_seat_has_heard(tmp_path):
    env = scripted(
        tmp_path,
        """
game "Told" for 2 players:
    create ["Ace", "King"] in deck
    show whether last(deck) is "Ace"
    show whether code > 0 to players[1]
    let pick = players[1] chooses from 1..2
kind Card
Card "Ace"
Card "King"
zone deck of Card, hidden
var code = 1 in 0..2, hidden
""",
    )
    heard = [{name for name in seen(env, agent) if " is not " in name} for agent in env.possible_agents]
    assert heard[1] == {"game.deck count that is not Ace", "game.deck[2] is not Ace"}
    assert heard[0] == heard[1] | {"game.code is not 0"}
