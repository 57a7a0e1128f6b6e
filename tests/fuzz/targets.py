"""What the fuzzers feed, and with what. Each target may refuse its input with a `RulesError`, and with nothing else."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.workbench.bots import play_games
from rulebender.workbench.testing.scenarios import Scenarios

ROOT = Path(__file__).resolve().parents[2]
CARDS = """
enum Element: fire, water
kind Card:
    cost = 0
    element: Element = none
    flavour = ""
    ability use(you: Player)
kind Spell is Card
zone pile of Card
var total = 0
game "Cards" for 2 players:
    create every printed Card in pile
    for card in top 5 of pile: card.use(players[1])
"""
SHEET = """name,kind,copies,cost,element,flavour,script
Spark,Spell,3,2,fire,"Quick, bright",on use: total += cost
Écume,Card,1,0,water,,
"""
DECK = "# mine\n3 Spark\nÉcume x2\n2x spark\n"
ODDITIES = [
    "\0",
    "\x1b[2J",
    "\ufeff",
    "\r",
    "\t",
    "é",
    "静",
    "9" * 12,
    "-1",
    "0",
    '"',
    "{",
    "(",
    "[",
    "\\",
    ",",
    "null",
    "[]",
]


def script(data, folder, native=False):
    (path := folder / "game.rules").write_bytes(data)
    with suppress(rulebender.RulesError):
        scenarios = Scenarios(check(path))
        for test in scenarios.tests:
            scenarios.run(test)
        rules = rulebender.load(path)
        if native:
            players = ["random"] * rules.seats
            assert play_games(rules, players, [1], engine="native", check=True) == play_games(
                rules, players, [1], engine="python", check=True
            )
        game = rules.start(1, check=True)
        for _ in range(30):
            game = game.choose(game.random_option()) if game.decision else game
        assert rulebender.fold(game.events) == game.state
        assert rulebender.fold(game.log(0)) == game.view(0) == game.guess(0, 1).view(0)
        assert not game.decision or all(option.label is not None and option.key for option in game.decision.options)
        rulebender.narrate(game.log(0))


def sheet(data, folder):
    (folder / "cards.csv").write_bytes(data)
    (folder / "sheet.rules").write_text(CARDS + 'cards from "cards.csv"', encoding="utf-8")
    with suppress(rulebender.RulesError):
        rulebender.narrate(rulebender.load(folder / "sheet.rules").start(1).events)


def deck(data, folder):
    (folder / "deck.txt").write_bytes(data)
    text = CARDS + 'Spell "Spark"\nCard "Écume"\ndeck mine of Card from "deck.txt"'
    (folder / "deck.rules").write_text(text, encoding="utf-8")
    with suppress(rulebender.RulesError):
        check(folder / "deck.rules")


def save(data, folder):
    (folder / "game.jsonl").write_bytes(data)
    with suppress(rulebender.RulesError):
        saved = rulebender.read_save(folder / "game.jsonl")
        rulebender.narrate(saved.events)
        saved.resume(_saved_rules())


TARGETS = {"script": script, "sheet": sheet, "deck": deck, "save": save}


@cache
def _saved_rules():
    return rulebender.load(ROOT / "tests/formats/version_1/skirmish.rules")


@cache
def samples(target):
    def text(path):
        return (ROOT / path).read_text(encoding="utf-8")

    if target != "script":
        return {"sheet": [SHEET], "deck": [DECK], "save": [text("tests/formats/version_1/skirmish.jsonl")]}[target]
    parts = text("tests/language/parts.rules")
    tested = [
        text(f"tests/language/{name}.rules").replace('import "parts.rules"', parts) for name in ("choices", "hooks")
    ]
    classics = [text(path) for path in sorted((ROOT / "examples/classics").glob("*.rules"))]
    return [text("tests/formats/version_1/skirmish.rules")] * 3 + tested + classics


def mutated(target, random):
    """A real file with a few words or lines changed. Swapping like for like gets many of them past the parser."""
    text = (
        re.sub(r"(?m)^ *#.*\n", "", random.choice(samples(target)))
        if target == "script"
        else random.choice(samples(target))
    )
    for _ in range(random.choice([1, 1, 2, 4])):
        whole_lines = random.random() < 0.3
        pieces = text.splitlines(keepends=True) if whole_lines else re.findall(r'"[^"\n]*"|\w+|\s+|.', text)
        if not pieces:
            break
        at = random.choice([index for index, piece in enumerate(pieces) if piece.strip()] or [0])
        alike = [piece for piece in pieces if _shape(piece) == _shape(pieces[at])]
        swap = random.choice(alike)
        pieces[at] = random.choice([swap, swap, swap, swap, "", pieces[at] + swap, random.choice(ODDITIES)])
        text = "".join(pieces)
    data = text.encode(random.choice(["utf-8"] * 18 + ["utf-16", "utf-8-sig"]))
    return data[: random.randrange(len(data) + 1)] if random.random() < 0.03 else data


def _shape(piece):
    return re.sub(
        "[A-Z]", "A", re.sub("[a-z]", "a", re.sub(r"\d", "0", re.sub("[-+*/%<>]", "+", re.match(r"\s*.?", piece)[0])))
    )
