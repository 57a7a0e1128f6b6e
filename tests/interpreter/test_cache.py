"""A run that uses the cache must be just what one without it would be."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rulebender
from rulebender.dsl.cache import installation, memos
from rulebender.dsl.cache.store import Store, private_folder
from rulebender.dsl.checking import checker
from rulebender.dsl.parsing import parse_cache, parser
from rulebender.dsl.reading import disk
from rulebender.dsl.reading.files import Files
from rulebender.interpreter import rules as loading
from rulebender.interpreter.engines.native import engine
from rulebender.interpreter.output import check_output
from rulebender.workbench.editor.import_graph import ImportGraph
from rulebender.workbench.editor.reports import report_on

GAME = """
import "parts/effects.rules"
cards from "cards.csv"
deck starter of Card from "starter.txt"
param divisor = 1
kind Card:
    power: int = 0
zone pile of Card
var total = 0
metric score_made = total
game "Sums" for 1 players:
    create starter in pile
    shuffle pile
    for player in players: add(player chooses from pile)
"""
EFFECTS = """
effect spare(): total = 0

effect add(card: Card):
    total += card.power / divisor
"""
GRAMMAR_TABLES = private_folder("grammar")
only_with_modes = pytest.mark.skipif(sys.platform == "win32", reason="it has no modes, and links need a privilege")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    parser._lark()  # with the tables that the other tests have
    monkeypatch.setenv("RULEBENDER_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("RULEBENDER_CACHE_PROGRAMS")
    monkeypatch.setattr(loading, "_kept", {})
    monkeypatch.setattr(disk, "_inputs", set())
    yield tmp_path / "cache"
    memos.save_memos()


@pytest.fixture
def game(script, tmp_path):
    (tmp_path / "game" / "parts").mkdir(parents=True)
    script(EFFECTS, "game/parts/effects.rules")
    script("name,kind,power\nAce,Card,3\nKing,Card,5\n", "game/cards.csv")
    script("1 Ace\n", "game/starter.txt")
    return script(GAME, "game/game.rules")


@pytest.fixture
def checks(monkeypatch):
    """The entry file of each game that has been checked."""
    checked = []
    check_in_rounds = checker._check_in_rounds

    def noting(context, declarations):
        checked.append(context.program.files.entry)
        check_in_rounds(context, declarations)

    monkeypatch.setattr(checker, "_check_in_rounds", noting)
    return checked


def forget():
    """Leaves only what a new process would find."""
    memos.save_memos()
    loading._kept.clear()
    disk._inputs.clear()
    parser.parse.cache_clear()
    parse_cache._memo.cache_clear()


def loaded(path, **params):
    forget()
    return rulebender.load(path, params)


def total(path):
    return rulebender.play_games(loaded(path), ["random"], [0], engine="python")[0].metrics["score_made"]


def reported(path):
    forget()
    return report_on(Files.of(path), {}, ImportGraph())


def edit(path, old, new):
    """It keeps the file's time, as a quick save can."""
    status = path.stat()
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


# ---------------------------------------------------------------- the same as a cold run


def test_commands_say_the_same_with_the_cache_as_without_it_from_any_folder(game, cache):
    def run(folder, *words, **environment):
        command = [sys.executable, "-c", "from rulebender.workbench.cli import main; main()", *words]
        done = subprocess.run(command, cwd=folder, env=os.environ | environment, input=b"", capture_output=True)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    def check(folder):
        return run(folder, "check", game, "--params")

    def crash(folder, **environment):
        return run(folder, "play", game, "--seed=1", "--set=divisor=0", "--players=random", **environment)

    here, above = game.parent, game.parent.parent
    shutil.copytree(GRAMMAR_TABLES, cache / "grammar")  # which take a second to make
    cold = check(here)
    assert check(here) == cold and "\nparts/effects.rules:1:1: warning" in cold[2]
    assert "\ngame/parts/effects.rules:1:1: warning" in check(above)[2]
    crash(here)
    warm = crash(above)
    assert warm == crash(above, RULEBENDER_CACHE_PROGRAMS="0") and "game/parts/effects.rules:4" in warm[2]


@pytest.mark.parametrize(
    "name",
    ["cardbending", *(pytest.param(name, marks=pytest.mark.slow) for name in ("equalist-uprising", "pro-bending"))],
)
def test_a_bundled_game_is_checked_once_and_then_plays_the_same(name, checks):
    def story(rules):
        game = rulebender.play_game(rules, ["random"], 3, engine="python")
        return rules.digest, rules.params, rules.box, game.events, game.log(0)

    assert story(loaded(name)) == story(loaded(name))
    assert len(checks) == 1


def test_the_files_of_a_game_from_the_cache_are_not_written_over(game, checks):
    loaded(game)
    loaded(game)
    assert len(checks) == 1
    for name in ("cards.csv", "starter.txt"):
        with pytest.raises(rulebender.RulesError, match="the game's own files"):
            check_output(game.with_name(name))


def test_check_reads_a_deck_list_that_a_setting_names_each_time(game, script):
    rule = 'legal deck "No Kings": not any(card.power > 4 for card in deck)'
    edit(game, "param divisor", f"param mine = starter\n{rule}\nparam divisor")
    for card, errors in (("Ace", 0), ("King", 1)):
        setting = {"mine": str(script(f"1 {card}", "mine.txt"))}
        assert report_on(Files.of(game), setting, ImportGraph()).errors == errors


def test_a_card_is_worded_by_its_settings_and_not_by_the_text_that_was_kept(game):
    edit(game, "    power: int = 0", '    power: int = 0\n    text = "Adds {power}."')
    for params, text in (({}, "Adds 3."), ({"Ace.power": 9}, "Adds 9."), ({}, "Adds 3.")):
        assert text in [face.text for face in loaded(game, **params).box.faces]


def test_a_build_is_found_without_its_assembly_being_written(game, monkeypatch):
    first = rulebender.play_games(loaded(game), ["random"], range(5), engine="native")
    monkeypatch.delattr(engine, "assemble")
    assert rulebender.play_games(loaded(game), ["random"], range(5), engine="native") == first


# ---------------------------------------------------------------- never stale


@pytest.mark.parametrize(
    ("name", "old", "new", "after"),
    [("parts/effects.rules", "+=", "-=", -3), ("cards.csv", "3", "4", 4), ("starter.txt", "Ace", "King", 5)],
)
def test_an_edit_to_any_file_is_seen(game, name, old, new, after):
    assert total(game) == total(game) == 3
    edit(game.parent / name, old, new)
    assert total(game) == after


def test_a_file_that_goes_and_comes_back_is_seen(game):
    assert total(game) == 3
    game.with_name("starter.txt").unlink()
    assert "there is no file" in str(reported(game).diagnostics[0])
    with pytest.raises(rulebender.RulesError, match="there is no file"):
        total(game)
    game.with_name("starter.txt").write_text("1 King", encoding="utf-8")
    assert total(game) == 5 and not reported(game).errors


@only_with_modes
def test_a_file_that_becomes_a_link_out_of_the_folder_is_refused(game, tmp_path):
    assert total(game) == 3
    deck = game.with_name("starter.txt")
    deck.symlink_to(deck.rename(tmp_path / "outside.txt"))
    with pytest.raises(rulebender.RulesError, match="outside the game's folder"):
        total(game)


def test_a_warning_goes_once_another_game_in_the_folder_uses_the_name(game, script, checks):
    assert reported(game) == reported(game) and len(checks) == 1
    assert "`spare` is never used" in str(reported(game).diagnostics)
    script('import "parts/effects.rules"\ngame "Other" for 1 players: spare()', "game/other.rules")
    assert "`spare` is never used" not in str(reported(game).diagnostics)


def test_another_copy_of_rulebender_uses_nothing_of_this_one(game, checks, monkeypatch, tmp_path):
    source = tmp_path / "package" / "interpreter" / "runtime" / "zones.py"
    source.parent.mkdir(parents=True)
    monkeypatch.setattr(installation, "_PACKAGE", str(tmp_path / "package"))
    for version in ("one", "another"):
        source.write_text(version, encoding="utf-8")
        monkeypatch.setattr(installation, "_STAMP_AT_START", installation._stamp())
        loaded(game)
        loaded(game)
    assert len(checks) == 2


def test_after_an_edit_only_that_declaration_is_parsed_and_the_rest_have_moved(game, monkeypatch):
    reported(game)
    edit(game.parent / "parts" / "effects.rules", "effect spare(): total = 0", "effect spare():\n    total = 100\n")
    parsed = []
    parse = parser._parse_with_recovery

    def noting(piece, *rest):
        parsed.append(piece)
        return parse(piece, *rest)

    monkeypatch.setattr(parser, "_parse_with_recovery", noting)
    source = loaded(game).program.routines["add"].span.source
    assert [piece.text.strip() for piece in parsed] == ["effect spare():\n    total = 100"]

    from_the_cache = parser.parse(source, False)
    monkeypatch.setenv("RULEBENDER_CACHE_PROGRAMS", "0")
    forget()
    assert from_the_cache == parser.parse(source, False)


# ---------------------------------------------------------------- the files of the cache


def test_a_cache_that_is_damaged_or_cannot_be_written_costs_only_time(game, cache, checks, monkeypatch):
    total(game)
    forget()
    for path in (cache / "programs").iterdir():
        path.write_bytes(path.read_bytes()[:-1])
    assert total(game) == total(game) == 3 and len(checks) == 2
    monkeypatch.setenv("RULEBENDER_CACHE", str(game))
    assert total(game) == 3


def test_nothing_is_read_or_written_once_it_is_turned_off(game, cache, checks, monkeypatch):
    total(game)
    forget()
    before = set((cache / "programs").iterdir())
    monkeypatch.setenv("RULEBENDER_CACHE_PROGRAMS", "0")
    total(game)
    reported(game)
    forget()
    assert len(checks) == 3 and set((cache / "programs").iterdir()) == before


@only_with_modes
@pytest.mark.parametrize("opened", ["things", "things/*"])
def test_what_others_can_write_to_is_not_trusted(cache, opened):
    store = Store("things", ".thing", most_bytes=1000)
    store.keep(b"key", b"content")
    assert store.find(b"key") == b"content"
    (path,) = cache.glob(opened)
    path.chmod(path.stat().st_mode | 0o020)
    assert store.find(b"key") is None


def test_the_files_that_have_gone_unused_for_longest_make_room(cache):
    store = Store("things", ".thing", most_bytes=300)
    for key in (b"a", b"b"):
        store.keep(key, bytes(100))
    for path in Path(cache, "things").iterdir():
        os.utime(path, (0, 0))
    store.find(b"a")
    store.keep(b"c", bytes(100))
    assert [bool(store.find(key)) for key in (b"a", b"b", b"c")] == [True, False, True]
