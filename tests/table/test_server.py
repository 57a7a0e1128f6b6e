import json
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.timeline import Timeline, choices_in
from rulebender.workbench.cli import build
from rulebender.workbench.session.story import Story
from rulebender.workbench.table import network, startup
from rulebender.workbench.table.artwork import Artwork
from rulebender.workbench.table.scene import Scene
from rulebender.workbench.testing.scenarios import Scenarios

CLASSICS = sorted((Path(__file__).resolve().parents[2] / "examples" / "classics").glob("*.rules"))
BROKEN = 'invariant "Knights stay unhurt": all(card.damage == 0 for card in every Card)\n'


def edit(table, path, old, new):
    stamp = table.seen("Designer")["stamp"]
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    return table.after_change(stamp)


def log(seen):
    return [text for text, *_ in seen["log"]]


# ---------------------------------------------------------------- what a seat is told


@pytest.mark.parametrize("game", [*bundled_games(), *CLASSICS], ids=lambda game: Path(game).stem)
def test_a_seats_scene_and_log_depend_only_on_what_it_knows(game):
    rules = rulebender.load(game)
    artwork, story, line = Artwork(rules), Story(0), Timeline.start(rules, 2)
    while line.game.decision and line.end < 100:
        line = line.choose(line.game.random_option())
    for position in range(line.end, -1, -17):
        now = line.games[position]
        asked = bool(now.decision and now.decision.player == 0)
        scene = Scene(artwork, now, 0).drawn(with_decision=asked)
        assert json.dumps(scene) == json.dumps(Scene(artwork, now.guess(0, 9), 0).drawn(with_decision=asked))
        assert story.log_at(line, position).lines == rulebender.narrate(now.log(0))


def test_a_shown_value_keeps_a_secret_that_it_reads(serve, duel):
    table = serve(duel)
    mine, theirs = ({c["name"]: c["text"] for c in side["counters"]} for side in table.seen("Player 1")["players"])
    assert int(mine["doubled"]) == 770000 + 2 * int(mine["bid"])
    assert theirs == {"bid": "?", "doubled": "?"}


def test_a_seats_link_allows_nothing_more(serve, duel):
    table = serve(duel)
    turn = table.seen("Player 2")["turn"]
    assert table.seen("Player 2")["decision"] is None
    for query in ({"seat": 0}, {"seat": "all"}, {"at": 0}, {"trace": 1}):
        assert table.get("Player 2", **query).status_code == 403
    for path in ("test", "save"):
        assert table.get("Player 2", path, line=0, thing=1).status_code == 403
    for path in ("branch", "return", "pause"):
        assert table.post("Player 2", path, turn=turn, at=0, branch=1, paused=1).status_code == 403
    for path in ("answer", "again"):
        assert table.post("Player 2", path, turn=turn, option=0).status_code == 409
    assert table.seen("Player 2")["turn"] == turn


def test_links_differ_between_tables_and_stay_out_of_saves(serve, duel):
    one, other = serve(duel), serve(duel, name="other.jsonl")
    tokens = [link.split("/")[-2] for table in (one, other) for link in table.links.values()]
    assert len(set(tokens)) == 8
    assert {len(token) for token in tokens} == {32}
    assert not any(token in one.host.files.path.read_text(encoding="utf-8") for token in tokens)
    for wrong in (tokens[-1], "é"):
        assert one.client.get(one.links["Designer"].replace(tokens[3], wrong) + "table").status_code == 404
    assert os.name == "nt" or next(duel.parent.glob(".table.jsonl.key")).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("headers", [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}])
def test_other_sites_can_neither_read_nor_drive_it(serve, duel, headers):
    table = serve(duel)
    allowed = table.get("Player 1")
    turn = allowed.json()["turn"]
    assert table.get("Player 1", headers=headers).status_code == 403
    assert table.post("Player 1", "answer", headers, turn=turn, option=0).status_code == 403
    assert table.get("Player 1", "answer", turn=turn, option=0).status_code == 405
    assert table.seen("Player 1")["turn"] == turn
    assert "frame-ancestors 'none'" in allowed.headers["content-security-policy"]
    assert "access-control-allow-origin" not in allowed.headers


def test_a_repeated_or_senseless_answer_is_refused(serve, duel):
    table = serve(duel)
    turn = table.seen("One screen")["turn"]
    statuses = [table.post("One screen", "answer", turn=turn, option=it).status_code for it in (9, -1, "x", 3, 3)]
    assert statuses == [409, 400, 400, 200, 409]
    assert table.host.moment.timeline.game.answers == (3,)
    for path, query in (("why", {"line": 999}), ("numbers", {"thing": 999}), ("table", {"seat": 5})):
        assert table.get("Designer", path, **query).status_code == 409


# ---------------------------------------------------------------- keeping the game


def test_killing_the_server_loses_no_move_and_keeps_the_links(command, duel):
    table = command(duel, "--players", "human")
    assert all(link.startswith("http://127.0.0.1:") for link in table.links.values())
    table.play("Play Dart", "Play Hemlock", "Play Banner")
    before = table.seen("Player 2")
    table.process.kill()
    table.process.wait()
    again = command(duel, "--players", "human")
    after = again.seen("Player 2")
    assert {key for key in before if before[key] != after[key]} == {"turn", "stamp"}
    assert again.links["Player 2"].split("/")[-2] == table.links["Player 2"].split("/")[-2]
    again.play("Pass")
    assert log(again.seen("Player 1"))[-1] == "Time is up. It is a draw."


def test_a_move_that_cannot_be_saved_is_not_made(serve, duel):
    table = serve(duel)
    turn, path = table.seen("Player 1")["turn"], table.host.files.path
    path.unlink()
    path.mkdir()
    assert table.post("Player 1", "answer", turn=turn, option=0).status_code == 409
    assert table.seen("Player 1")["turn"] == turn


def test_two_tables_do_not_share_a_file(serve, duel):
    serve(duel)
    with pytest.raises(rulebender.RulesError, match="another table is playing it"):
        serve(duel)


def test_a_file_that_is_not_this_game_is_left_alone(serve, duel, tmp_path):
    (tmp_path / "notes.txt").write_text("Mine", encoding="utf-8")
    with pytest.raises(rulebender.RulesError, match="not a saved game"):
        serve(duel, name="notes.txt", new=True)
    assert (tmp_path / "notes.txt").read_text(encoding="utf-8") == "Mine"
    rulebender.save(rulebender.load(duel).start(2), tmp_path / "table.jsonl")
    with pytest.raises(rulebender.RulesError, match="holds another game, seed or settings"):
        serve(duel, seed=1)
    assert rulebender.read_save(serve(duel, seed=1, new=True).host.files.branches()[1]).seed == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--players", "human,robot"], "no player named `robot`"),
        (["--players", "human,bot,bot"], "has 2 seats"),
        (["--load", "x.jsonl", "--seed", "1"], "its own seed"),
    ],
)
def test_a_bad_command_line_is_explained(duel, arguments, message):
    result = CliRunner().invoke(build(), ["serve", str(duel), "--port", "0", *arguments])
    assert result.exit_code == 2
    assert message in result.output


@pytest.mark.parametrize(("path", "message"), [(".", "not a file"), ("..", "not a file"), ("game.rules/x", "folder")])
def test_a_place_that_cannot_hold_a_save_is_explained(duel, monkeypatch, path, message):
    monkeypatch.chdir(duel.parent)
    with pytest.raises(rulebender.RulesError, match=f"cannot be kept in .*{message}"):
        startup.open_table(rulebender.load(duel), startup.Wishes(save=Path(path)))


def test_a_busy_port_is_explained():
    with network.listen("127.0.0.1", 0) as taken, pytest.raises(rulebender.RulesError, match="cannot listen"):
        network.listen("127.0.0.1", taken.getsockname()[1])


def test_a_bot_that_fails_pauses_the_bots(serve, duel, script):
    bot = script("class Bad:\n    def choose(self, game):\n        raise KeyError('oops')\n", "bad.py")
    table = serve(duel, f"human,{bot}:Bad")
    table.play("Pass")
    seen = table.seen("Designer")
    seen = seen if seen["paused"] else table.after_change(seen["stamp"])
    assert seen["paused"]
    assert "oops" in seen["designer"]["notice"]


# ---------------------------------------------------------------- the designer's view


def test_an_edit_that_cuts_the_game_short_can_be_taken_back(serve, duel):
    table = serve(duel)
    table.play("Pass", "Pass", "Play Dart")
    seen = edit(table, duel, '= "Dart", ', "= ")
    assert seen["designer"]["end"] == 2
    assert 'fits for 2 of its 3 decisions: then "Play Dart" is not on offer' in seen["designer"]["notice"]
    assert len(choices_in(rulebender.read_save(table.host.files.branches()[1]).events)) == 3
    assert edit(table, duel, 'of Card = "Banner"', 'of Card = "Dart", "Banner"')["designer"]["end"] == 3


def test_an_edited_default_applies_but_what_was_set_stays(serve, duel):
    plain, set_ = serve(duel), serve(duel, params={"turns": 3}, name="set.jsonl")
    stamp = set_.seen("Designer")["stamp"]
    edit(plain, duel, "turns = 2", "turns = 5")
    set_.after_change(stamp)
    assert [table.host.moment.timeline.game.rules.params["turns"] for table in (plain, set_)] == [5, 3]


def test_a_missing_import_is_picked_up_when_it_appears(serve, duel):
    table = serve(duel)
    seen = edit(table, duel, "param turns", 'import "more.rules"\nparam turns')
    assert "more.rules" in seen["designer"]["errors"]
    assert "designer" not in table.seen("Player 1")
    (duel.parent / "more.rules").write_text("param more = 1\n", encoding="utf-8")
    while seen["designer"]["errors"]:
        seen = table.after_change(seen["stamp"])
    assert table.host.rules.params["more"] == 1


def test_a_branch_can_be_left_and_gone_back_to(serve, duel):
    table = serve(duel)
    table.play("Play Dart", "Pass")
    first = log(table.seen("Player 1"))
    table.post("Designer", "answer", turn=table.seen("Designer")["turn"], at=0, option=1).raise_for_status()
    assert table.host.moment.timeline.game.answers == (1,)
    table.post("Designer", "return", turn=table.seen("Designer")["turn"], branch=1).raise_for_status()
    assert log(table.seen("Player 1")) == first
    assert table.seen("Designer")["designer"]["branches"] == [1, 2]


@pytest.mark.parametrize("manual_chance", [False, True])
def test_a_failure_opens_where_it_failed(serve, duel, tmp_path, manual_chance):
    duel.write_text(duel.read_text(encoding="utf-8") + BROKEN, encoding="utf-8")
    game = rulebender.load(duel, {"turns": 4}).start(5, manual_chance=manual_chance, check=True)
    with pytest.raises(rulebender.GameError) as caught:
        for answer in [*[0, 0] * manual_chance, "Pass", "Pass", "Play Dart"]:
            game = game.choose(answer)
    rulebender.save(caught.value.game, path := tmp_path / "failure.jsonl")
    assert startup.rules_of_save(path).rules.name == str(duel.resolve())
    table = serve(duel, seed=None, load=path)
    designer = table.seen("Designer")["designer"]
    assert designer["end"] == 3
    assert "Knights stay unhurt" in designer["failure"]
    assert table.seen("Player 1")["failed"]
    assert "unhurt" not in table.get("Player 1").text
    assert table.seen("Designer", at=2, seat=0)["decision"]["prompt"] == "What now?"


def test_an_exported_position_is_a_test_that_arrives_there(serve, duel):
    table = serve(duel, params={"turns": 3})
    table.play("Play Dart", "Play Decoy", "Play Banner")
    block = table.get("Designer", "test", at=2).json()["text"].rstrip()
    block += '\n    expect first(players[2].field).damage == 2\n    expect "Play Banner" is offered\n'
    duel.with_name("tests.rules").write_text(f'import "game.rules"\n{block}', encoding="utf-8")
    scenarios = Scenarios(check(Files.of(duel.with_name("tests.rules"))))
    assert [scenarios.run(test).failure for test in scenarios.tests] == [None]


def test_a_save_opens_without_its_script_or_after_an_edit(command, duel, tmp_path):
    game = rulebender.load(duel).start(1).choose("Play Dart")
    rulebender.save(game, path := tmp_path / "sent.jsonl")
    duel.write_text(duel.read_text(encoding="utf-8").replace("field), 2)", "field), 3)"), encoding="utf-8")
    reopened = startup.rules_of_save(path)
    assert reopened.rules == game.rules and "scripts that it was saved with" in reopened.notice
    duel.unlink()
    table = command(path)
    table.play("Pass")
    assert table.seen("Designer")["designer"]["end"] == 2
