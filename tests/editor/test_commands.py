import json
import shlex
import threading

import pytest
from typer.testing import CliRunner

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.dsl.reading.files import Files
from rulebender.workbench.cli import build
from rulebender.workbench.cli.options import parse_settings
from rulebender.workbench.editor.watch import wait_for_change

GAME = """import "parts/cards.rules"
game "G" for 2 players:
    create every printed Card in pile
    repeat size: shuffle pile
    end with finished
param size = 3 in 1..9 says "Shuffles"
legal "The size is odd": size % 2 == 1
zone pile of Card
kind Card:
    power = 0
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parts").mkdir()
    (tmp_path / "g.rules").write_text(GAME, encoding="utf-8")
    (tmp_path / "parts/cards.rules").write_text('Card "Ace": power = 1\n', encoding="utf-8")
    return tmp_path


def run(line, status=0):
    result = CliRunner().invoke(build(), shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_check_sums_a_game_up_and_lists_its_params():
    summary = "G, for 2 players: 1 card, 1 param; no errors\n"
    assert run("check g.rules --params --set size=5").stdout == f"{summary}size = 5  (1 to 9)\n    Shuffles\n"
    assert run("check parts/cards.rules").stdout == summary


def test_check_reports_every_error_as_text_and_as_json(folder):
    (folder / "parts/cards.rules").write_text('Card "Ace": powr = 1\nCard "Two": power = true\n', encoding="utf-8")
    result = run("check g.rules", 1)
    assert (result.stdout, result.stderr.count(": error:"), result.stderr.splitlines()[-1]) == ("", 2, "2 errors")
    report = json.loads(run("check g.rules --json", 1).stdout)
    assert [(found["line"], found["column"]) for found in report["diagnostics"]] == [(1, 13), (2, 21)]
    assert json.loads(run("check nowhere --json", 1).stdout)["ok"] is False


def test_check_judges_the_settings():
    assert "The size is odd" in run("check g.rules --set size=4", 1).stderr
    assert "from 1 to 9" in run("check g.rules --set size=11", 2).stderr


def test_a_stray_number_is_a_warning_that_only_strict_fails_on(folder):
    (folder / "parts/cards.rules").write_text('Card "Ace":\n    power = 1\n    text = "Deal 7."\n', encoding="utf-8")
    assert ": warning:" in run("check g.rules").stderr
    assert "1 warning" in run("check g.rules --strict", 1).stdout


def test_a_setting_may_hold_equals_signs():
    assert parse_settings(["deck=a=b.txt", "=1+1.cost = 2"]) == {"deck": "a=b.txt", "=1+1.cost": "2"}


@pytest.mark.parametrize("name", ["g.rules", "parts/new.rules"])
def test_watching_wakes_when_a_file_is_saved_or_turns_up(folder, name):
    files = Files.of("g.rules")
    files.read(files.entry)
    watcher = threading.Thread(target=wait_for_change, args=(files,), daemon=True)
    watcher.start()
    watcher.join(0.4)
    assert watcher.is_alive()
    (folder / name).write_text("# new\n", encoding="utf-8")
    watcher.join(10)
    assert not watcher.is_alive()


def passes(path, only):
    run(f"check {path} --strict")
    run(f"fmt --check {path}")
    run(f"test {path} --only {only}")


@pytest.mark.slow
@pytest.mark.parametrize("sort", ["cards", "variant"])
@pytest.mark.parametrize("game", [*bundled_games(), "hunt.rules"])
def test_what_is_new_passes_check_and_test(sort, game):
    run("new game hunt")
    run(f"new {sort} 'my \"first\" {{set}}' --for {game}")
    passes("'my \"first\" {set}.rules'", "New" if sort == "cards" else "announces")


def test_new_overwrites_nothing_and_explains_what_it_cannot_do():
    with pytest.raises(RulesError, match="exists already"):
        run("new game g")
    with pytest.raises(RulesError, match="imports only from its own folder"):
        run("new cards parts/more --for g.rules")
    assert "say which game" in run("new cards more", 2).stderr
