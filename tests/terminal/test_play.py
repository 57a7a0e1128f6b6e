import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rulebender
from rulebender.dsl.diagnostics import BUNDLED, RulesError
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.workbench.cli import build

DUEL = """
game "Duel [b]<i>" for 2..3 players:
    for player in players:
        create "Pebble" in player.hand
        create 2 of (if player.seat == 0 then "Ruby" else "Opal") in player.hand
    repeat 2:
        for player in players: turn(player)
    end with finished, won by (player in players with highest player.bid)

kind Card:
    worth = 0
    ability use(you: Player)

Card "Pebble"
Card "Opal": worth = 2
Card "Ruby":
    worth = 3
    on use: gain(you, 2)

zone pot of Card, hidden

each player:
    zone hand of Card, private
    var bid = 0

effect gain(player: Player, amount: int) says "{player} gains {amount} coin(s)": player.bid += amount
value riches(player: Player) = sum(card.worth for card in player.hand)
style riches: shown = true

phase turn(player: Player) says "{player}'s turn":
    move (player chooses from player.hand asking "Bury which?") to pot
    if player.bid == 0: player.bid = player chooses from 0..3 asking "Bid what?"

invariant "Bids stay low": all(player.bid < 3 for player in players)
"""
YARD = """
game "Yard" for 1 player:
    create "Long-armed Guard B" in yard[2, 1].figures owned by first(players)
    yard[1, 2].embers = 3
    (first(players) chooses from yard).embers += 1
    end with finished

kind Figure
Figure "Long-armed Guard B"

kind Space is Cell:
    var embers = 0
    zone figures of Figure, in play

grid yard of Space, 6 by 2
style embers: symbol = "Em"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    (tmp_path / "duel.rules").write_text(DUEL, encoding="utf-8")
    return tmp_path


def run(line, *typed, status=0):
    result = CliRunner().invoke(
        build(), shlex.split(line), input="".join(f"{t}\n" for t in typed), catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result


def duel(*typed, more=""):
    return run(f"play duel.rules --seed 1 --players human,random {more}", *typed).stdout


def test_play_and_replay_tell_the_same_story():
    played = run("play cardbending --players random,random --seed 1 --save g.jsonl").stdout
    assert run("replay g.jsonl").stdout == played
    assert re.search(r"Round 2\n.*(wins|draw)\.\n$", played, re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("game", [*bundled_games(), *(BUNDLED.parent / "examples/classics").glob("*.rules")], ids=str)
def test_a_person_can_finish_every_game_in_80_columns(game):
    seats = rulebender.load(game).seats
    typed = [str(1 + n % 13) if "goofspiel" in str(game) else "1" for n in range(2000)]
    players = ",".join(["human", *["random"] * (seats - 1)])
    result = run(f"play {shlex.quote(str(game))} --seed 2 --players {players} --save g.jsonl", "look", *typed)
    assert isinstance(rulebender.read_save("g.jsonl").events[-1].result, rulebender.Result)
    tables = re.findall(r"(?ms)^[^\n]*====\n.*?^> ", result.stdout)
    assert max(len(line) for table in tables for line in table.split("\n")) <= 80


def test_identical_and_forced_options_are_not_asked():
    output = duel("pebble", "1")
    assert re.findall(r"\d\) (\w+)", output) == ["Pebble", "Ruby"]
    assert output.count("Bury which?") == 1
    assert "worth 3. " in output and "2 coins" in output


def test_an_option_tells_what_a_card_in_play_does(folder):
    (folder / "duel.rules").write_text(DUEL.replace("Card, private", "Card, private, in play"), encoding="utf-8")
    assert re.search(r"Ruby +worth 3\. .*2 coins", duel())


def test_a_number_is_answered_with_itself():
    assert "Player 1's bid is now 2." in duel("1", "2")


def test_a_seat_is_never_shown_the_other_hand_nor_what_follows_from_it():
    output = duel("look", "look hand", "look pot", "log", "table", "1", "1", more="--save g.jsonl")
    assert "Ruby" in output and "Opal" not in output
    assert "Riches 6" in output
    assert "Opal" not in run("replay g.jsonl --as 0 --trace --table").stdout
    assert "Opal" in run("replay g.jsonl --as 1").stdout


def test_hot_seat_shows_each_hand_only_to_its_owner():
    screens = re.split(r"Pass the keyboard to Player \d", run("play duel.rules --players human", *"1111").stdout)
    assert [("Ruby" in screen, "Opal" in screen) for screen in screens] == [(True, False), (False, True)]


def test_bad_answers_are_explained_and_change_nothing():
    output = duel("9", "0", "-1", "Rubby", "\x1b[2J", "½", "9" * 5000, "", "undo", "look nothing", "?", "hint")
    assert "`9` is not on offer. Type 1 or 2" in output
    assert "Did you mean `Ruby`?" in output
    assert "There is nothing to undo." in output
    assert re.search(r"The computer would choose \d\) ", output)
    assert "\x1b" not in output and "Bid what?" not in output
    assert output.startswith("Duel [b]<i>, seed 1")


def test_undo_goes_back_to_the_last_real_question():
    duel("ruby", "0", "undo", "undo", "pebble", "2", more="--save undone.jsonl")
    duel("pebble", "2", more="--save straight.jsonl")
    assert run("replay undone.jsonl").stdout == run("replay straight.jsonl").stdout


def test_save_and_resume_make_the_same_game(folder):
    duel("ruby", "0", "pebble", "2", more="--save whole.jsonl")
    left = run(
        "play duel.rules --seed 1 --players human,random", "ruby", "save duel.rules", "save my game.jsonl", "0", "q"
    )
    assert "exists already" in left.stdout and (folder / "duel.rules").read_text(encoding="utf-8") == DUEL
    assert "--resume 'my game.jsonl'" in left.stderr
    run("play duel.rules --resume 'my game.jsonl'", "undo", "save", "0", "pebble", "2")
    assert run("replay 'my game.jsonl'").stdout == run("replay whole.jsonl").stdout


def test_the_end_of_input_says_how_to_go_on():
    again = run("play duel.rules --seed 1 --players human,random", "ruby").stderr.partition("To go on: rulebender ")[2]
    output = run(again).stdout
    assert "Bid what?" in output and "Bury which?" not in output


def test_ctrl_c_keeps_the_save(monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert "--resume g.jsonl" in run("play duel.rules --save g.jsonl", status=130).stderr
    assert "before its end" in run("replay g.jsonl").stderr


def test_a_save_cannot_seat_a_python_file(folder):
    (folder / "spy.py").write_text("open('ran', 'w').close()\n", encoding="utf-8")
    game = rulebender.load("duel.rules").start(1)
    rulebender.save(game, "g.jsonl", {"players": ["human", "spy.py:Spy"]})
    assert "Player 2 (bot)" in run("play duel.rules --resume g.jsonl").stdout
    assert not (folder / "ran").exists()


def test_check_stops_at_a_broken_invariant_with_a_command_that_shows_it_again():
    with pytest.raises(RulesError, match="Bids stay low") as caught:
        duel("1", "3", more="--check")
    with pytest.raises(RulesError, match="Bids stay low"):
        run(str(caught.value).partition("To see it again: rulebender ")[2])


def test_the_players_named_set_the_size_of_the_table():
    assert "Player 3's turn" in run("play duel.rules --players random,random,random").stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("play", "say which game"),
        ("play duel.rules --players human,humna", "no player named `humna`"),
        ("play duel.rules --players random,random --set player_count=3", "has 3 seats"),
        ("play duel.rules --players a,b,c,d", "from 2 to 3"),
        ("play duel.rules --set player_cont=3", "did you mean `player_count`"),
        ("play duel.rules --set player_count", "not NAME=VALUE"),
        ("play duel.rules --answers 0,9", "at answer 2"),
        ("play duel.rules --resume g.jsonl --seed 1", "its own seed"),
        ("replay g.jsonl --as 2", "no seat 2"),
    ],
)
def test_a_fault_in_the_command_line(line, words):
    duel(more="--save g.jsonl")
    assert words in run(line, status=2).stderr


def test_trace_and_json():
    duel("ruby", "2", more="--save g.jsonl")
    assert re.search(r"Player 1's bid is now 2\.  \[duel\.rules:32\]", run("replay g.jsonl --trace").stdout)
    whole, seen = (json.loads(run(f"replay g.jsonl --json {more}").stdout) for more in ("", "--as 1"))
    assert (whole["seed"], seen["seed"]) == (1, None)
    assert "Ruby" in str(whole["log"]) and "Ruby" not in str(seen["log"])


def test_a_grid_is_drawn_with_its_figures_and_tokens(folder, monkeypatch):
    (folder / "yard.rules").write_text(YARD, encoding="utf-8")
    output = run("play yard.rules", "c2").stdout
    assert re.search(r"│a1 +│b1 +│c1.*\n│ +│1:Long-ar\. B│", output)
    assert re.search(r"│a2 +│b2 +│c2.*\n│Em3 +│ +│Em1 ", output)
    assert "Em embers" in output and "b1 (Long-armed Guard B)" in output
    monkeypatch.setenv("COLUMNS", "40")
    assert re.search(r"1 +\. +L +\..*\n 2 +Em3 +\.", run("play yard.rules").stdout)


def test_what_is_in_force_is_on_the_table():
    save = Path(__file__).parent.parent / "formats" / "version_1" / "cardbending.jsonl"
    output = run(f"play --resume {shlex.quote(str(save))} --players human").stdout
    assert re.search(r"In force +Fog Bank: Until the end of the Battle", output)


def test_leaving_a_game_that_has_only_its_save_says_how_to_go_on(folder):
    duel(more="--save sent.jsonl")
    (folder / "duel.rules").unlink()
    left = run("play --resume sent.jsonl", "pebble")
    again = left.stderr.strip().partition("To go on: rulebender ")[2]
    assert again == "play --resume sent.jsonl --answers 0 --players human,random"
    assert "Bid what?" in run(again).stdout
