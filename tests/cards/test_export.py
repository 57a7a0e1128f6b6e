import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.settings import settle
from rulebender.workbench.cards.export import as_csv, as_json
from rulebender.workbench.cards.selection import select

EXAMPLES = Path(__file__).parents[2] / "examples" / "cards"
NAMES = [
    "=1+1",
    "'=1",
    "+x",
    "-",
    "@home",
    'Say "hi"',
    "#1",
    "# Two",
    "<b>x</b>",
    "a;=b,c",
    "{T}",
    "{cost}",
    "静水",
    "name",
]
SET = """
Hero "Bard":
    hit_points = 3
    cost = -1
    mood = calm
    copies = 2
    flavour = "=A1 {{cost}}"
    moves = [Strike(power = 1)]
    var songs = 1 in 0..3, private
    after turn(you):  # a comment stays
        if songs < 3:
            songs += 1
    Move "Sing \\"La\\"":
        power = bonus
        text = "Sing {power} time(s)."
        on perform: draw(you, 1)

Spell "Zap {cost}" for cost in 1..2: on use: draw(you, cost)
deck mine of Card = 3 of "Zap 1", "Bard"
"""


def everything(path):
    program = check(path, tests=False)
    settings = settle(program, {})
    cards = select(program, settings)
    return as_csv(program, settings, cards), as_json(program, settings, cards), program


def reloaded(path):
    """The game with all its cards replaced by their export."""
    exported, before, _ = everything(path)
    path.with_name("all.csv").write_text(exported, encoding="utf-8-sig", newline="")
    again = path.with_name("again.rules")
    again.write_text(f'import "{path.name}"\nreplace cards from "all.csv"\n', encoding="utf-8")
    exported_again, after, program = everything(again)
    assert {design.span.source.name for design in program.designs.values()} == {"all.csv"}
    assert after == before
    assert exported_again == exported
    return exported, after


@pytest.mark.parametrize("name", ["cardbending", "arena"])
def test_the_example_cards_and_their_games_load_again_from_csv(tmp_path, name):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    _, cards = reloaded(tmp_path / f"{name}.rules")
    assert len(cards["cards"]) > 50


def test_awkward_cards_load_again_and_never_become_formulas(game):
    escapes = str.maketrans({'"': '\\"', "{": "{{", "}": "}}"})
    exported, cards = reloaded(game(SET + "".join(f'Spell "{name.translate(escapes)}"\n' for name in NAMES)))
    assert [card["name"] for card in cards["cards"][3:]] == NAMES
    cells = [cell for row in csv.reader(io.StringIO(exported)) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@\t\r"))] == ["-1"]


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ([], {"Bard": 2, "Zap 1": 1, "Zap 2": 1}),
        (["--kind", "hero"], {"Bard": 2}),
        (["--where", "cost >= 1", "--where", "cost!=2"], {"Zap 1": 1}),
        (["--where", "Mood=Calm"], {"Bard": 2}),
        (["--search", "2 CARDS"], {"Zap 2": 1}),
        (["--deck", "mine", "--deck", "more.txt"], {"Zap 1": 3, "Bard": 1, "Zap 2": 4}),
        (["--set", "Zap 1.cost=7", "--search", "draw 7"], {"Zap 1": 1}),
    ],
)
def test_filters(game, run, options, wanted):
    _, out, _ = run("cards", game(SET, more_txt="4 zap 2"), "--json", *options)
    assert {card["name"]: card["copies"] for card in json.loads(out)["cards"]} == wanted


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--kind", "Spel"], "did you mean `Spell`?"),
        (["--where", "cots=1"], "did you mean `cost`?"),
        (["--where", "mood=clam"], "did you mean `calm`?"),
        (["--where", "cost=x"], "is a number"),
        (["--deck", "mien"], "did you mean `mine`?"),
        (["--out", "cards.xls"], "ends in .csv or .json"),
        (["--csv", "--out", "heroes.rules"], "the game's own files"),
    ],
)
def test_a_bad_option_is_a_fault_of_the_command_line(game, run, options, words):
    status, _, errors = run("cards", game(SET), *options)
    assert status == 2 and words in errors


def test_the_listing_shows_moves_and_text(game, run):
    _, out, _ = run("cards", game(SET), "--kind", "Hero")
    assert out.splitlines() == [
        "2 x Bard (Hero, calm, cost -1, hit points 3)",
        "    Strike 1",
        "    This starts with 1 song.",
        "    At the end of your turn, if this has fewer than 3 songs, put a song on it.",
        '    Sing "La" (power 2): Sing 2 times.',
        "",
        "2 cards (1 different)",
    ]
