import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rulebender
from rulebender import play_game, play_games
from rulebender.interpreter.practice import Drill, Practice, layout
from rulebender.interpreter.runtime import translate
from rulebender.interpreter.trained.player import Feature, Sort
from rulebender.workbench.cli import build
from rulebender.workbench.training import course as courses
from rulebender.workbench.training.report import Report

from .conftest import trained, written

MILLRACE = Path(__file__).parents[2] / "examples/originals/millrace"

# Random players win one game in four billion.
LOCK = """
var turned = 0
game "Lock" for 1 player:
    repeat 16:
        if (players[1] chooses from 1..4) == 3: turned += 1
    players[1].payoff = if turned == 16 then 1 else -1
    end with finished
"""


def test_it_learns_with_no_score(market, course, player_file):
    records = play_games(market, [player_file, "random"], range(100))
    assert sum(record.metrics["first_points"] == 10 for record in records) >= 95
    assert not course.used_score


def test_a_seed_gives_one_player_on_any_number_of_workers(market, course):
    assert trained(market, workers=3).player().weights == course.player().weights
    assert trained(market, seed=1).player().weights != course.player().weights


HEAPS = """
kind Card:
    worth = 0
Card "Stone": worth = 1
zone heap of Card, ordered
each player:
    zone pile of Card
    var coins = 0
game "Heaps" for 2 players:
    create 10 of "Stone" in heap
    create 7 of "Stone" in players[1].pile
    create 4 of "Stone" in players[2].pile
    players[2].coins = 15
    players[1].payoff = players[1] chooses from 1..2
    end with finished
"""


def test_it_notices_every_copy_and_the_totals_and_leads(tiny):
    rules = tiny(HEAPS)
    practice = Practice(rules, "python", 1)
    drill = Drill(1, 0, curiosity=0, whim=0, score_reward=None, finds_features=True, counts_choices=False)
    for _ in range(2):
        blank = memoryview(bytes(8 * layout.ROW * practice.row_count))
        (share,) = practice.play(blank, [(rules, [0])], drill)
        practice.add_features([share])

    def doublings(sort, whose, *terms):
        row = layout.FIRST_FEATURE_ROW + practice.features.index(Feature(sort, whose, 0, terms))
        return round(share.lessons[row * layout.LESSON_SIZE + layout.STEADY] / layout.ONE_AMOUNT, 1)

    # An amount is the logarithm of one more than the number.
    assert [doublings(Sort.LIES, 0, "Stone", "Game.heap", place) for place in range(4)] == [3, 1, 1, 1]
    assert doublings(Sort.HAS, 1, "Stone") == doublings(Sort.TOTAL, 1, "Card.worth") == 3
    assert doublings(Sort.TOTAL_LEAD, 2, "Card.worth") == 2
    assert doublings(Sort.LEAD, 2, "Player.coins") == -4


def test_both_engines_draw_the_same_lessons(market, course):
    drill = Drill(1, -1, curiosity=0.1, whim=3, score_reward=None, finds_features=True, counts_choices=True)
    lessons = []
    for engine in ("python", "native"):
        practice = Practice(market, engine, 1)
        blank = memoryview(bytes(8 * 64 * practice.row_count))
        practice.add_features(practice.play(blank, [(market, range(4))], drill))
        weights = memoryview(course.player().weights)[: 64 * practice.row_count]
        (share,) = practice.play(weights, [(market, range(4))], drill)
        lessons.append(share.lessons)
    assert lessons[0] == lessons[1]
    assert any(lessons[0])


@pytest.mark.parametrize("name", ["{}", "mcts:12:{}"])
def test_a_seed_gives_one_game_however_it_is_played(market, player_file, name):
    players = [name.format(player_file), "greedy"]
    records = play_games(market, players, range(4))
    assert play_games(market, players, range(4), engine="python") == records
    assert [play_game(market, players, seed).metrics for seed in range(4)] == [record.metrics for record in records]


def test_it_plays_a_variant_and_judges_a_new_card_by_what_is_printed_on_it(market_script, player_file, script):
    """The new kind, field and card come first, and so change the numbers of all the others."""
    new = 'kind Extra\nvar unused = 1\nCard "Wasp": worth = -9\n'
    rules = rulebender.load(script(new + market_script.read_text(encoding="utf-8")))
    games = [play_game(rules, [player_file], seed, engine="python") for seed in range(5)]
    assert [game.metrics["first_points"] for game in games] == [10] * 5


def test_the_search_mends_what_the_player_has_wrong(market_script, course, script, tmp_path):
    """A player who likes everything alike, and expects nothing, still finds the best card by trying them."""
    player = course.player()
    player.weights[:] = type(player.weights)("q", bytes(8 * len(player.weights)))
    blank = written(player, tmp_path / "blank.json")
    text = market_script.read_text(encoding="utf-8").replace("repeat 3", "repeat 1")
    rules = rulebender.load(script(text))

    def wins(name):
        return sum(0 in record.winners for record in play_games(rules, [name], range(12), engine="python"))

    assert wins(f"mcts:40:{blank}") == 12 > wins(blank)


def test_score_is_used_only_where_payoffs_teach_nothing_and_the_report_says_so(tiny, tmp_path):
    helped = tiny(LOCK + "value score(player: Player) = turned")
    course = trained(helped, minutes=0.01)
    records = play_games(helped, [written(course.player(), tmp_path / "p.json")], range(20))
    assert sum(record.payoffs == (1,) for record in records) >= 10
    assert any("`score` was used" in line for line in Report("p.json", course, [], []).cautions())

    unhelped = trained(tiny(LOCK), minutes=0.002)
    assert any("little to learn from" in line for line in Report("p.json", unhelped, [], []).cautions())


def test_the_clock_stops_a_slow_machine_and_the_report_says_so(market, monkeypatch):
    ticks = iter(range(0, 10**6, 30))
    monkeypatch.setattr(courses.time, "process_time", lambda: next(ticks))
    course = trained(market, minutes=5)
    assert course.experience.games < 10_000
    assert any("time ran out" in line for line in Report("p.json", course, [], []).cautions())


def test_the_command_writes_a_player_and_says_what_it_prefers(market_script, tmp_path):
    out = tmp_path / "p.json"
    words = ["train", str(market_script), "--out", str(out), "--minutes", "0.008"]
    done = CliRunner().invoke(build(), words)
    assert done.exit_code == 0, done.output
    preferred, avoided = done.stdout.split("It has learnt to avoid")
    assert "Buy Pearl" in preferred
    assert "Buy Crab" in avoided
    assert "against `random`" in avoided
    assert "Training: " in done.stderr
    assert json.loads(out.read_text(encoding="utf-8"))["version"] == 1


def test_the_command_reports_rules_that_fail(script, tmp_path):
    path = script(LOCK.replace("    end with", '    if (random from 1..200) == 1: fail "jammed"\n    end with'))
    words = ["train", str(path), "--out", str(tmp_path / "p.json"), "--minutes", "0.008", "--json"]
    done = CliRunner().invoke(build(), words)
    assert done.exit_code == 1
    assert json.loads(done.stdout)["errors"] > 0


@pytest.mark.parametrize(
    "words, blamed",
    [
        (["--out", "p.txt"], "must end in .json"),
        (["--out", "a,b.json"], "comma"),
        (["--out", "p.json", "--minutes", "nan"], "above 0"),
        (["--out", "p.json", "--vary", "Pearl.worth=1..999"], "at most 200"),
    ],
)
def test_a_bad_command_line_is_refused(market_script, words, blamed):
    done = CliRunner().invoke(build(), ["train", str(market_script), *words])
    assert done.exit_code == 2
    assert blamed in done.output


def test_no_function_of_the_hunt_hides_one_of_trained_players():
    hunt, learning = (set(translate.function_names(folder)) for folder in translate.Folder)
    assert hunt & learning == set(translate.function_names())


@pytest.mark.slow
def test_half_a_minute_is_enough_to_beat_money(tmp_path):
    rules = rulebender.load(MILLRACE)
    player = written(trained(rules, minutes=0.5).player(), tmp_path / "p.json")
    assert sum(record.winners == (1,) for record in play_games(rules, ["money", player], range(200))) >= 170
