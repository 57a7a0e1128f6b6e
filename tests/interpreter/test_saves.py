"""A save carries its scripts, and goes on whatever has happened to them since."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rulebender
from rulebender import RulesError
from rulebender.dsl.diagnostics import BUNDLED
from rulebender.dsl.reading import bundled, files
from rulebender.interpreter.saves import reopen
from rulebender.workbench.cli import build

FORMATS = Path(__file__).parent.parent / "formats"
RACE = """
import "parts/steps.rules"
game "Race" for 2 players:
    repeat 6:
        for player in players: player.far += player chooses from 1..stride
    end with finished, won by (player in players with highest player.far)
each player:
    var far = 0
"""
VARIANT = """
import "cardbending"
param greeting = 1
"""


@pytest.fixture
def race(script, tmp_path):
    (tmp_path / "parts").mkdir()
    script("param stride = 3  # cafe\u0301\n", "parts/steps.rules")
    return script(RACE)


@pytest.fixture
def changed_cardbending(tmp_path, monkeypatch):
    """Stands for a later release, in which the players draw other hands."""
    folder = shutil.copytree(BUNDLED / "cardbending", tmp_path / "later" / "cardbending")
    entry = folder / "cardbending.rules"
    entry.write_text(entry.read_text("utf-8") + '\nbefore draw: log "A later rule."\n', "utf-8")
    games = {**bundled.bundled_games(), "cardbending": entry}
    monkeypatch.setattr(files, "bundled_games", lambda: games)
    monkeypatch.setattr("rulebender.dsl.reading.finding.bundled_games", lambda: games)


def played(rules, decisions=4):
    game = rules.start(5)
    for _ in range(decisions):
        game = game.choose(game.random_option())
    return game


def saved_copy(game, path):
    rulebender.save(game, path)
    return rulebender.read_save(path)


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_a_save_resumes_in_an_empty_folder(race, tmp_path_factory, monkeypatch):
    game = played(rulebender.load(race, {"stride": 4}))
    empty = tmp_path_factory.mktemp("empty")
    rulebender.save(game, empty / "sent.jsonl")
    assert str(race.parent) not in (empty / "sent.jsonl").read_text("utf-8")
    shutil.rmtree(race.parent)
    monkeypatch.chdir(empty)
    resumed = rulebender.read_save("sent.jsonl").resume()
    assert resumed == game
    assert saved_copy(resumed, "again.jsonl").resume() == game
    assert resumed.command() is None  # there is no file to name
    done = CliRunner().invoke(build(), ["play", "--resume", "sent.jsonl", "--players", "random"])
    assert done.exit_code == 0 and "win" in done.output


def test_a_save_carries_the_bundled_game_that_a_script_imports(script, tmp_path):
    game = played(rulebender.load(script(VARIANT)))
    saved = saved_copy(game, tmp_path / "save.jsonl")
    resumed = saved.resume()
    assert resumed == game
    assert all(path.startswith(tmp_path.as_posix()) for path in resumed.rules.program.files.contents)


def test_scripts_that_are_not_utf_8_come_back_byte_for_byte(race, tmp_path):
    (tmp_path / "parts/steps.rules").write_text("param stride = 3\n", "utf-16")
    game = played(rulebender.load(race))
    assert saved_copy(game, tmp_path / "save.jsonl").resume().rules.digest == game.rules.digest


def test_after_an_edit_that_changes_the_game_it_goes_on_under_its_own_scripts(race, tmp_path):
    game = played(rulebender.load(race))
    saved = saved_copy(game, tmp_path / "save.jsonl")
    edit(race, "far = 0", "far = 10")
    with pytest.raises(RulesError, match="the rules have changed"):
        saved.resume(rulebender.load(race))
    reopened = reopen(saved, rulebender.load(race))
    assert "after 0 decisions" in reopened.notice and "under the scripts that it was saved with" in reopened.notice
    assert saved.resume(reopened.rules) == game


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("for 2 players", "for 3 players", "the save has 2 players, and the rules now give 3 players"),
        ("top 9", "top 7", 'the save has "9 cards go from the deck to the pile."'),
    ],
)
def test_a_difference_is_told_in_whole_words(script, tmp_path, old, new, told):
    text = """
game "Deal" for 2 players:
    create 10 of "Card" in deck
    move top 9 of deck to pile
    shuffle pile
kind Paper
Paper "Card"
zone deck of Paper
zone pile of Paper
"""
    saved = saved_copy(rulebender.load(script(text)).start(1), tmp_path / "save.jsonl")
    assert told in saved.difference_under(rulebender.load(script(text.replace(old, new))))


def test_after_an_edit_that_changes_nothing_so_far_it_goes_on_under_the_new_scripts(race, tmp_path):
    saved = saved_copy(played(rulebender.load(race)), tmp_path / "save.jsonl")
    assert reopen(saved, rulebender.load(race)).notice == ""
    edit(race, "repeat 6", "repeat 7")
    reopened = reopen(saved, rulebender.load(race))
    assert "under the new ones" in reopened.notice
    assert saved.resume(reopened.rules).play_out().decisions == 14


def test_naming_another_game_altogether_is_refused(race, tmp_path):
    saved = saved_copy(played(rulebender.load(race)), tmp_path / "save.jsonl")
    with pytest.raises(RulesError, match="does not fit Cardbending"):
        reopen(saved, rulebender.load("cardbending"))


@pytest.mark.parametrize("version", [1, 2])
def test_a_save_outlives_a_change_to_its_bundled_game(changed_cardbending, version):
    saved = rulebender.read_save(FORMATS / f"version_{version}" / "cardbending.jsonl")
    reopened = reopen(saved)
    assert "Cardbending has changed" in reopened.notice
    assert saved.resume(reopened.rules).decisions == 109
    with pytest.warns(UserWarning, match="has changed since"):
        assert saved.resume(rulebender.load("cardbending")).decisions == 109


def test_a_version_1_save_of_a_variant_outlives_a_change_to_the_game_that_it_imports(script, tmp_path, request):
    path = tmp_path / "save.jsonl"
    game = played(rulebender.load(script(VARIANT.replace("cardbending", "cardbending@1"))))
    script(VARIANT)  # as it was written in release 1
    rulebender.save(game, path)
    header, *events = path.read_text("utf-8").splitlines()
    old_header = {**json.loads(header), "version": 1}
    del old_header["scripts"]
    path.write_text("\n".join([json.dumps(old_header), *events]), "utf-8")
    request.getfixturevalue("changed_cardbending")
    with pytest.warns(UserWarning, match="has changed since"):
        assert rulebender.read_save(path).resume(rulebender.load(tmp_path / "game.rules")).state == game.state


def test_a_save_that_another_program_has_written_out_again_resumes(tmp_path):
    lines = (FORMATS / "version_2" / "skirmish.jsonl").read_text("utf-8").splitlines()
    sorted_lines = [json.dumps(json.loads(line), sort_keys=True, ensure_ascii=False) for line in lines]
    (tmp_path / "save.jsonl").write_text("\r\n".join(sorted_lines), "utf-16")
    assert rulebender.read_save(tmp_path / "save.jsonl").resume().decisions == 14


def test_release_1_can_be_loaded_and_imported(script):
    assert rulebender.load("pro-bending@1").start(1).command() == "rulebender play pro-bending@1 --seed 1"
    variant = rulebender.load(script(VARIANT.replace("cardbending", "cardbending@1")))
    assert variant.start(1).events[1:] == rulebender.load("cardbending@1").start(1).events[1:]
    with pytest.raises(RulesError, match="there is no game or file named `cardbending@9`"):
        rulebender.load("cardbending@9")


@pytest.mark.parametrize(
    "scripts",
    [
        None,
        {"entry": "game/a.rules", "games": {}, "files": {}},
        {"entry": "../a.rules", "games": {}, "files": {"../a.rules": ""}},
        {"entry": "/etc/a.rules", "games": {}, "files": {"/etc/a.rules": ""}},
        {"entry": "game/a.rules", "games": {"x": "game/b.rules"}, "files": {"game/a.rules": ""}},
        {"entry": "game/a.rules", "games": {}, "files": {"game/a.rules": {"base64": "?"}}},
        {"entry": "game/a.rules", "games": {}, "files": {"game/a.rules": "\ud800"}},
    ],
)
def test_damaged_scripts_are_refused(race, tmp_path, scripts):
    path = tmp_path / "save.jsonl"
    rulebender.save(played(rulebender.load(race)), path)
    header, *events = path.read_text("utf-8").splitlines()
    path.write_text("\n".join([json.dumps({**json.loads(header), "scripts": scripts}), *events]), "utf-8")
    with pytest.raises(RulesError, match="`scripts` is missing or damaged"):
        rulebender.read_save(path)


def test_a_save_reads_no_file_beside_it(race, tmp_path):
    path = tmp_path / "save.jsonl"
    rulebender.save(played(rulebender.load(race)), path)
    edit(path, 'import \\"parts/', 'import \\"../../parts/')
    with pytest.raises(RulesError, match="outside the game's folder"):
        rulebender.read_save(path).resume()


def test_the_digest_knows_which_file_holds_what(script):
    first = 'Card "Ant"\n'
    second = 'Card "Bee"\n'
    entry = script('kind Card\nimport "a.rules"\nimport "b.rules"\n')
    orders = []
    for a, b in [(first, second), (second, first)]:
        script(a, "a.rules")
        script(b, "b.rules")
        orders.append(list(rulebender.load(entry).program.designs))
    assert orders == [["Ant", "Bee"], ["Bee", "Ant"]]
