"""Cards on pages, by way of Typst.

Typst works in a scratch folder that holds only our layouts, the cards as JSON and copies of a template's pictures. So a
card's words are never markup, and a template can read nothing else. It draws each different *side*, a face or a back,
once, and then lays copies of those drawings out on pages.
"""

import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import attrs
from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, either, error_at
from rulebender.dsl.program import Program
from rulebender.workbench.cards.selection import Card
from rulebender.workbench.cards.stamps import stamp
from rulebender.workbench.cards.templates import StagedTemplate, stage_template

CARDS = 5_000
SIDES = 2_000  # Typst needs most of a megabyte for each
_CARDS_ON_A_PAGE = 9
_HERE = Path(__file__).resolve().parent
_SMALLEST_SCALE = 0.65
_MOST_LETTERS_NAMED = 5
_LONGEST_NAME = 80

_Side = tuple[Literal["face", "back"], int]  # and the index of a card that has it


@frozen
class Printed:
    pdf: bytes
    pages: int
    warnings: tuple[Diagnostic, ...]


def print_cards(
    program: Program,
    cards: list[Card],
    paper: str = "a4",
    backs: bool = False,
    on_paper: dict[str, int] | None = None,
    seconds: float | None = None,
) -> Printed:
    """For a later `--since`, the PDF records `on_paper`: copies, by fingerprint. By default, that is these cards."""
    total = sum(card.copies for card in cards)
    sides_of_cards = _sides_of(cards, program, backs=backs)
    sides = list(dict.fromkeys(side for own in sides_of_cards for side in own))
    if total > CARDS or len(sides) > SIDES:
        problem = f"this is over the limit for one PDF: {CARDS:,} cards, with {SIDES:,} different faces and backs"
        raise error_at(None, problem, "print them in parts, with --deck, --kind or --where")
    drawing = {side: page for page, side in enumerate(sides, 1)}
    order = []
    for card, own in zip(cards, sides_of_cards, strict=True):
        order += [[drawing[side] for side in own]] * card.copies
    with tempfile.TemporaryDirectory(prefix="rulebender-") as scratch:
        root = Path(scratch).resolve()
        layouts = shutil.copytree(_HERE / "layouts", root / ".rulebender", copy_function=shutil.copyfile)
        template = stage_template(program, root)
        data = [_data(program, card, template) for card in cards]
        job = {
            "title": program.title,
            "paper": "us-letter" if paper == "letter" else paper,
            "template": bool(template),
            "stamps": [stamp(*pair) for pair in on_paper.items()] if on_paper else [card.stamp for card in cards],
            "sides": sides,
            "order": order,
            "cards": data,
            "letters": sorted(_rare_letters(data)),
        }
        (layouts / "job.json").write_text(json.dumps(job), encoding="utf-8")
        report = _typeset(root, template, seconds or 60 + total / 10)
        pdf = (layouts / "cards.pdf").read_bytes()
    warnings = [*_cramped(cards, report["shrunk"]), *_unprintable(cards, set(report["missing"]))]
    warnings += [Diagnostic(None, f"the template: {warning}", "", Severity.WARNING) for warning in report["warnings"]]
    sheets = math.ceil(total / _CARDS_ON_A_PAGE)
    return Printed(pdf, 2 * sheets if backs else sheets, tuple(warnings))


def _sides_of(cards: list[Card], program: Program, *, backs: bool) -> list[list[_Side]]:
    """Cards with the same back share its drawing. Only a template's backs can differ from card to card."""
    found = []
    first_with: dict[str, int] = {}
    for index, card in enumerate(cards):
        sides: list[_Side] = [("face", index)]
        if backs:
            sides.append(("back", index if program.template else first_with.setdefault(card.face.back, index)))
        found.append(sides)
    return found


def _data(program: Program, card: Card, template: StagedTemplate | None) -> dict[str, object]:
    picture = template.picture_of(card.face.name) if template else None
    return attrs.asdict(card.face) | {"game": program.title, "picture": picture, "reminders": card.face.reminders}


def _rare_letters(data: object) -> set[str]:
    """The characters that some font might lack."""
    letters = set(re.findall(r"[^\x00-\xff\ufe00-\ufe0f]", json.dumps(data, ensure_ascii=False)))
    return {letter for letter in letters if unicodedata.category(letter) not in ("Cf", "Zs")}


def _typeset(root: Path, template: StagedTemplate | None, seconds: float) -> dict[str, Any]:
    """In a process of its own, which can be stopped if a template never finishes."""
    command = [sys.executable, "-P", str(_HERE / "typesetter.py")]
    try:
        done = subprocess.run(command, cwd=root, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise RulesError(f"the cards were not drawn within the limit of {seconds:.0f} seconds") from None
    if done.returncode:
        last_line = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise RulesError(f"Typst stopped while drawing the cards: {last_line or 'it may have run out of memory'}")
    report: dict[str, Any] = json.loads(done.stdout)
    if "error" not in report:
        return report
    message = re.sub(r" \(searched at .*\)", "", report["error"])  # which is the scratch folder
    hint = ""
    if re.search("file|root", message):
        hint = "a template can read the pictures in its own folder and below"
    if template:
        raise error_at(template.place_of(report["diagnostic"]), f"the template failed: {message}", hint)
    raise error_at(None, f"the printer failed: {message}", hint)


def _cramped(cards: list[Card], shrunk: list[tuple[str, float]]) -> Iterator[Diagnostic]:
    smallest: dict[str, float] = {}
    for name, scale in shrunk:
        smallest[name] = min(scale, smallest.get(name, 1))
    for card in cards:
        scale = smallest.get(card.face.name, 1)
        if scale < _SMALLEST_SCALE:
            problem = f"{_named(card)} fits only at {scale:.0%} of the usual size, which is hard to read"
            yield Diagnostic(card.design.span, problem, "shorten its text", Severity.WARNING)


def _unprintable(cards: list[Card], missing: set[str]) -> Iterator[Diagnostic]:
    if not missing:
        return
    for card in cards:
        lacking = sorted(_rare_letters(attrs.asdict(card.face)) & missing)
        if not lacking:
            continue
        letters = either([f"{letter} (U+{ord(letter):04X})" for letter in lacking[:_MOST_LETTERS_NAMED]])
        if len(lacking) > _MOST_LETTERS_NAMED:
            letters += " and more"
        problem = f"no font has {letters}, so {_named(card)} shows boxes"
        yield Diagnostic(card.design.span, problem, "install a font for this alphabet, such as Noto", Severity.WARNING)


def _named(card: Card) -> str:
    return f'"{card.face.name[:_LONGEST_NAME]}"'
