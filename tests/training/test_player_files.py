import json
from pathlib import Path

import pytest

import rulebender
from rulebender import RulesError, play_games, player_named
from rulebender.interpreter.trained.player_files import read_player

SAMPLES = Path(__file__).parents[1] / "formats" / "player_1"


def test_a_player_is_read_as_it_was_written(course, player_file):
    player = read_player(Path(player_file))
    assert player.features == course.player().features
    assert player.weights[64:] == course.player().weights[64:]


def test_a_player_of_the_first_format_still_plays_well():
    rules = rulebender.load(SAMPLES / "beach.rules")
    records = play_games(rules, [str(SAMPLES / "player.json")], range(10), engine="python")
    assert [record.metrics["first_points"] for record in records] == [10] * 10


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_have_saved_it_again(player_file, tmp_path, encoding):
    path = tmp_path / "again.JSON"
    found = json.loads(Path(player_file).read_text(encoding="utf-8"))
    path.write_text(json.dumps(found, indent=2), encoding=encoding, newline="\r\n")
    assert read_player(path).weights == read_player(Path(player_file)).weights


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda found: found.update(version=2), "a player of format 2"),
        (lambda found: found.update(format="rulebender"), "not a trained player"),
        (lambda found: found.update(payoff_scale=0), "`payoff_scale` must be from 1"),
        (lambda found: found["values"].pop(), "`values` must have 16 rows"),
        (lambda found: found["features"][2]["weights"].pop(), "in feature 3, a row of weights must be 64"),
        (lambda found: found["features"][0].update(weights=[10**9] * 64), "a weight must be within"),
        (lambda found: found["features"][0].update(sort="mood"), "the `sort` is unknown"),
        (lambda found: found["features"][0].update(terms=[[1]]), "`terms` must be texts"),
        (lambda found: found["features"].append(7), "must be an object"),
    ],
)
def test_a_damaged_player_is_refused(player_file, tmp_path, change, message):
    found = json.loads(Path(player_file).read_text(encoding="utf-8"))
    change(found)
    path = tmp_path / "damaged.json"
    path.write_text(json.dumps(found), encoding="utf-8")
    with pytest.raises(RulesError, match=message):
        player_named(str(path))


@pytest.mark.parametrize("content", [b"", b'{"format": "rulebender pl', b"\xff\x00\x80", b"[" * 100_000])
def test_what_is_not_json_is_refused(tmp_path, content):
    (tmp_path / "p.json").write_bytes(content)
    with pytest.raises(RulesError, match="is not a trained player"):
        player_named(f"mcts:{tmp_path / 'p.json'}")


def test_a_missing_player_says_how_to_make_one():
    with pytest.raises(RulesError, match="rulebender train"):
        player_named("nobody.json")


def test_a_player_of_another_game_is_refused(player_file, tiny):
    other = tiny('game "Other" for 1 player:\n    players[1].payoff = players[1] chooses from 1..3')
    with pytest.raises(RulesError, match='trained on "Beach", and knows none of the options of "Other"'):
        play_games(other, [player_file], [0], engine="python")
