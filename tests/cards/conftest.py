import sys
import textwrap

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.settings import settle
from rulebender.dsl.wording.card_text import wording
from rulebender.workbench.cli import main

GAME = """
enum Mood: calm, very_angry
param bonus = 2

kind Move:
    power = 0
    ability perform(you: Player)

kind Strike is Move says "Strike {power}"

kind Card:
    cost = 0
    mood: Mood = none
    rare = false
    flavour: text = ""
    ability use(you: Player)

kind Spell is Card

kind Hero is Card:
    hit_points: int
    moves: list of Move = []
    var wounds = 0
    var asleep = false

each player:
    var gold = 0
    zone deck of Card, hidden
    zone hand of Card, private
    zone party of Hero, in play

value foe(you: Player) says "your opponent" = you.next
value heroes(you: Player) says "{you}'s Heroes" = you.party + []
value might(hero: Hero) says "{hero}'s might" = 1
value price(card: Card) says "the cost of {card}" = card.cost
value can_fight(hero: Hero) says "{hero} can fight" = true

effect draw(player: Player, amount: int) says "{player} draws {amount} card(s)": do nothing
effect hurt(target: Hero, amount: int) says "deal {amount} damage to {target}": do nothing
effect study(player: Player) says "{player} shuffles their deck and looks at the top card": do nothing
effect slay(hero: Hero) says "slay {hero}": do nothing
phase turn(player: Player) says "{player}'s turn": do nothing
ending glory

game "Heroes" for 2 players: turn(first(players))
"""


@pytest.fixture
def game(tmp_path):
    """Writes a small game with more script and files, and gives its path."""

    def write(script="", **files):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name.replace("_", ".")).write_bytes(data)
        (tmp_path / "heroes.rules").write_text(GAME + textwrap.dedent(script) + "\n", encoding="utf-8")
        return tmp_path / "heroes.rules"

    return write


@pytest.fixture
def load(game):
    def load(script="", params=None, **files):
        program = check(game(script, **files))
        return program, settle(program, params or {})

    return load


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs a command in the game's folder, and gives its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rulebender", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture
def probe(script):
    """Words a card under a game, and checks the lines that follow ">". Gives its doubts, and the lines after "!"."""

    def word(game, case):
        lines = case.splitlines()
        code = "\n".join(line for line in lines if not line.startswith((">", "!")))
        program = check(script(f'{game}Card "Probe":\n{textwrap.indent(code, "    ")}\n'))
        worded = wording(program.designs["Probe"], program, settle(program, {}))
        assert worded.text.splitlines() == [line[2:] for line in lines if line.startswith(">")]
        return worded.doubts, [line[2:] for line in lines if line.startswith("!")]

    return word
