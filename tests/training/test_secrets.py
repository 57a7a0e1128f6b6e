"""A trained player reads the true table, so its features must be the same in every world that its seat may guess."""

from array import array
from pathlib import Path
from random import Random

import pytest

import rulebender
from rulebender.interpreter.practice import Drill, Practice, layout
from rulebender.interpreter.search import Trained, decide
from rulebender.interpreter.trained.player import TrainedPlayer

from ..reference.planting import Fault, planted

EXAMPLES = Path(__file__).parents[2] / "examples"
SECRETS = """
kind Card:
    rank: int
    var marks = 0
Card "Card {rank}" for rank in 1..9
zone deck of Card, hidden
var lucky = 1 in 1..9, hidden
each player:
    zone hand of Card, private
    zone pile of Card, hidden
    zone brow of Card, hidden from owner
    var bid = 1 in 1..9, private
    var favourite: Card
game "Secrets" for 2 players:
    create every printed Card in deck
    shuffle deck
    lucky = random from 1..9
    destroy top of deck
    for player in players:
        move top of deck to player.hand
        move top of deck to player.pile
        move top of deck to player.brow
        player.favourite = top of player.hand
    repeat 2:
        for player in players:
            player.bid = player secretly chooses from 1..9
            let pointed_at = player chooses from player.next.hand + player.hand + player.pile + player.brow
"""


def fickle_player(rules):
    """Its weights are large and random, so a change in any feature is likely to change its move."""
    practice = Practice(rules, "python", 1)
    drill = Drill(1, 0, curiosity=0, whim=0, score_reward=None, finds_features=True, counts_choices=False)
    games = range(max(2, 200 // max(1, rules.start(0).play_out().decisions)))
    blank = memoryview(bytes(8 * layout.ROW * practice.row_count))
    practice.add_features(practice.play(blank, [(rules, games)], drill))
    luck = Random(0)
    weights = array("q", (luck.randint(-layout.ONE, layout.ONE) for _ in range(layout.ROW * practice.row_count)))
    return Trained(TrainedPlayer(rules.title, 1, tuple(practice.features), weights))


def moves_that_a_guess_changes(rules, games, decisions):
    player = fickle_player(rules)
    changed = 0
    for seed in range(games):
        game = rules.start(seed)
        while game.decision and game.decisions < decisions:
            move = decide(game, player, 0, "python")
            changed += move != decide(game.guess(game.decision.player, game.decisions), player, 0, "python")
            game = game.choose(game.random_option())
    return changed


def test_no_sort_of_secret_changes_a_move(tiny):
    assert moves_that_a_guess_changes(tiny(SECRETS), games=6, decisions=8) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    ["cardbending", "pro-bending", "equalist-uprising", "originals/millrace", "originals/wreckers.rules"]
    + [f"classics/{name}.rules" for name in ("beacons", "hearts", "goofspiel", "leduc_poker")],
)
def test_no_secret_of_a_whole_game_changes_a_move(game):
    rules = rulebender.load(EXAMPLES / game if "/" in game else game)
    assert moves_that_a_guess_changes(rules, games=3, decisions=150) == 0


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("features.py", "data[field + m.SEEN_BY] == m.ALL or", "1 or"),
        ("features.py", "face_of(thing) if is_known_to(thing, seat) else 0", "face_of(thing)"),
        ("table_features.py", "if is_known and not within:", "if not within:"),
        ("table_features.py", "    if not is_known:\n        return\n", "    if not within:\n        return\n"),
    ],
)
def test_a_player_that_peeks_is_caught(tiny, file, old, new):
    with planted(Fault(f"runtime/learning/{file}", "peeking", old, new)):
        assert moves_that_a_guess_changes(tiny(SECRETS), games=6, decisions=8) > 0
