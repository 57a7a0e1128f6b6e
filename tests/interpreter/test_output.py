"""No output takes the place of a file that the game reads, or of another game's save."""

import os

import pytest
from typer.testing import CliRunner

import rulebender
from rulebender import RulesError
from rulebender.interpreter.commands import shell_line
from rulebender.interpreter.output import output_file
from rulebender.workbench.cli import build

GAME = """
game "Pick" for 2 players:
    for player in players: player.took = player chooses from 1..most
    end with finished, won by (player in players with highest player.took)
param most = 3
each player:
    var took = 0
kind Card:
    worth = 0
cards from "cards.csv"
deck plain of Card from "plain.txt"
param pile = plain
"""
PLAYER = "class First:\n    def choose(self, game):\n        return 0\n"
INPUTS = ["game.rules", "cards.csv", "plain.txt", "mine.txt", "other.rules", "old.jsonl", "link.csv"]
COMMANDS = {
    "play": ["--players", "random", "--seed", "2", "--save"],
    "simulate": ["--games", "4", "--players", "random", "--records"],
    "sweep": ["--vary", "most=2..3", "--games", "4", "--players", "random", "--report"],
}


@pytest.fixture
def folder(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script(GAME)
    script("kind,name,worth\nCard,Ruby,3\n", "cards.csv")
    script("2 Ruby\n", "plain.txt")
    script("3 Ruby\n", "mine.txt")
    script("# a script that this game does not import\n", "other.rules")
    script(PLAYER, "first.py")
    os.link("cards.csv", "link.csv")
    rulebender.save(rulebender.load("game.rules").start(1), "old.jsonl")
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def refused(folder, *words):
    before = contents(folder)
    done = CliRunner().invoke(build(), words)
    report = f"{done.output} {done.exception}"
    return done.exit_code != 0 and "another" in report and contents(folder) == before


@pytest.mark.parametrize("target", INPUTS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_refuses(folder, command, target):
    assert refused(folder, command, "game.rules", "--set", "pile=mine.txt", *COMMANDS[command], target)


def test_the_card_list_and_a_player_of_ones_own_are_kept_too(folder):
    assert refused(folder, "cards", "game.rules", "--out", "cards.csv")
    assert refused(folder, "play", "game.rules", "--players", "first.py:First", "--save", "first.py")


def test_the_same_seed_with_other_settings_is_another_game(folder):
    same = ["play", "game.rules", "--players", "random", "--seed", "1", "--save", "old.jsonl"]
    assert refused(folder, *same, "--set", "most=4")
    assert CliRunner().invoke(build(), same).exit_code == 0
    assert rulebender.read_save("old.jsonl").resume().result


def test_from_python_another_games_save_is_set_aside(folder):
    rules = rulebender.load("game.rules")
    for game in (rules.start(2), rules.start(2).play_out(), rules.start(3)):
        rulebender.save(game, "old.jsonl")
    seeds = {path.name: rulebender.read_save(path).seed for path in folder.glob("*.jsonl")}
    assert seeds == {"old.kept-1.jsonl": 1, "old.kept-2.jsonl": 2, "old.jsonl": 3}
    with pytest.raises(RulesError, match="one of the game's own files"):
        rulebender.save(rules.start(1), "plain.txt")


def test_a_file_that_is_not_finished_replaces_nothing(tmp_path):
    (tmp_path / "rows.csv").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), output_file(tmp_path / "rows.csv") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"rows.csv": b"old"}


@pytest.mark.parametrize(
    ("word", "posix", "windows"),
    [
        ("--seed", "--seed", "--seed"),
        ("0,1", "0,1", '"0,1"'),
        ("Fog Bank.cost=2", "'Fog Bank.cost=2'", '"Fog Bank.cost=2"'),
        ("C:\\games\\duel.rules", "'C:\\games\\duel.rules'", "C:\\games\\duel.rules"),
        ("C:\\my games\\", "'C:\\my games\\'", '"C:\\my games\\\\"'),
        ('a "b"', "'a \"b\"'", '"a ""b"""'),
    ],
)
def test_a_command_is_quoted_for_its_shell(word, posix, windows):
    assert shell_line([word], "posix") == posix
    assert shell_line([word], "nt") == windows
