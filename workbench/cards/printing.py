"""Cards on pages, by way of Typst.

Typst works in a scratch folder that holds only our layouts, the cards as JSON and copies of a template's pictures. So a
card's words are never markup, and a template can read nothing else.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import attrs
from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, either
from rulebender.dsl.program import Program
from rulebender.dsl.source import Source, Span, loosely
from rulebender.workbench.cards.selection import Card, stamp

CARDS = 5_000
SIDES = 2_000  # Typst needs most of a megabyte for each
TEMPLATE_FILES = 20_000
_HERE = Path(__file__).resolve().parent
_SMALLEST = 0.65
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_FONTS = (".ttf", ".otf", ".ttc")
_PREAMBLE = '#import "/.rulebender/face.typ": fit, standard-face, standard-back; '
# Every way for Typst to run text as code, and so to fetch a package, starts with one of these words.
_FETCHING = re.compile(r"(?<![A-Za-z])(import|include|eval|std|bibliography)(?![A-Za-z])")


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
    """Nine cards to a page. For a later `--since`, the PDF records `on_paper`: copies, by fingerprint."""
    total = sum(card.copies for card in cards)
    # Each side to draw, with its page among the drawings. Only a template's backs can differ from card to card.
    sides: dict[tuple[str, int], int] = {}
    first_with: dict[str, int] = {}
    order = []
    for index, card in enumerate(cards):
        back = index if program.template else first_with.setdefault(card.face.back, index)
        wanted = [("face", index), ("back", back)][: 1 + backs]
        order += [[sides.setdefault(side, len(sides) + 1) for side in wanted]] * (card.copies if total <= CARDS else 0)
    if total > CARDS or len(sides) > SIDES:
        problem = f"this is over the limit for one PDF: {CARDS:,} cards, with {SIDES:,} different faces and backs"
        raise RulesError([Diagnostic(None, problem, "print them in parts, with --deck, --kind or --where")])
    with tempfile.TemporaryDirectory(prefix="rulebender-") as scratch:
        root = Path(scratch).resolve()
        shutil.copytree(_HERE / "layouts", own := root / ".rulebender", copy_function=shutil.copyfile)
        template, pictures = _stage_template(program, root)
        job = {
            "title": program.title,
            "paper": {"letter": "us-letter"}.get(paper, paper),
            "template": bool(template),
            "stamps": [stamp(*pair) for pair in on_paper.items()] if on_paper else [card.stamp for card in cards],
            "sides": list(sides),
            "order": order,
            "cards": [_data(program, card, pictures) for card in cards],
        }
        job["letters"] = sorted(_letters(job["cards"]))
        (own / "job.json").write_text(json.dumps(job), encoding="utf-8")
        report = _typeset(root, template, seconds or 60 + total / 10)
        warnings = [*_cramped(cards, report["shrunk"]), *_unprintable(cards, report["missing"])]
        warnings += [
            Diagnostic(None, f"the template: {warning}", "", Severity.WARNING) for warning in report["warnings"]
        ]
        return Printed((own / "cards.pdf").read_bytes(), -(-total // 9) * (1 + backs), tuple(warnings))


def _data(program: Program, card: Card, pictures: dict[str, str]) -> dict[str, object]:
    extras = {"game": program.title, "picture": pictures.get(loosely(card.face.name)), "reminders": card.face.reminders}
    return attrs.asdict(card.face) | extras


def _letters(data: object) -> set[str]:
    """The characters that some font might lack."""
    letters = set(re.findall(r"[^\x00-\xff\ufe00-\ufe0f]", json.dumps(data, ensure_ascii=False)))
    return {letter for letter in letters if unicodedata.category(letter) not in ("Cf", "Zs")}


def _stage_template(program: Program, root: Path) -> tuple[Source | None, dict[str, str]]:
    """Copies in the game's template and what it may use, and gives its pictures by their names."""
    if not program.template:
        return None, {}
    where, relative = program.template
    source = program.files.source(program.files.beside(where, relative), where)
    if found := _FETCHING.search(source.text):
        problem = f"a template cannot contain the word `{found[0]}`"
        raise RulesError([Diagnostic(Span(source, *found.span()), problem, "it is one file, and fetches nothing")])
    folder, pictures = Path(source.path).parent.resolve(), {}
    try:
        files = list(islice(_beneath(folder), TEMPLATE_FILES + 1))
        if len(files) > TEMPLATE_FILES:
            problem = f"the template's folder is over the limit of {TEMPLATE_FILES:,} files"
            raise RulesError([Diagnostic(where, problem, "give the template and its pictures a folder of their own")])
        for file in files:
            if file.suffix.lower() in _PICTURES + _FONTS and file.is_file() and file.resolve().is_relative_to(folder):
                copy = root / file.relative_to(folder)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
                if file.suffix.lower() in _PICTURES:
                    pictures[loosely(file.stem)] = f"/{file.relative_to(folder).as_posix()}"
    except OSError as error:
        raise RulesError([Diagnostic(where, f"`{error.filename}` cannot be read: {error.strerror}")]) from None
    (root / "template.typ").write_text(_PREAMBLE + source.text, encoding="utf-8", newline="\n")
    return source, pictures


def _beneath(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted([*folders, *files]))


def _typeset(root: Path, template: Source | None, seconds: float) -> dict[str, Any]:
    """In a process of its own, which can be stopped if a template never finishes."""
    command = [sys.executable, "-P", str(_HERE / "typesetter.py")]
    try:
        done = subprocess.run(command, cwd=root, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise RulesError(f"the cards were not drawn within the limit of {seconds:.0f} seconds") from None
    if done.returncode:
        last = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise RulesError(f"Typst stopped while drawing the cards: {last or 'it may have run out of memory'}")
    report = json.loads(done.stdout)
    if "error" not in report:
        return dict(report)
    message = re.sub(r" \(searched at .*\)", "", report["error"])
    hint = "a template can read the pictures in its own folder and below" * bool(re.search("file|root", message))
    span = None
    if template and (place := re.search(r"template\.typ:(\d+):(\d+)", report["diagnostic"])):
        lines = f"{_PREAMBLE}{template.text}".split("\n")
        start = sum(len(line) + 1 for line in lines[: int(place[1]) - 1]) + int(place[2]) - len(_PREAMBLE)
        span = Span(template, start := min(max(0, start), len(template.text)), start + 1)
    raise RulesError([Diagnostic(span, f"the {'template' if template else 'printer'} failed: {message}", hint)])


def _cramped(cards: list[Card], shrunk: list[tuple[str, float]]) -> Iterator[Diagnostic]:
    scales = dict(sorted(shrunk, key=lambda pair: -pair[1]))
    for card in cards:
        if (scale := scales.get(card.face.name, 1)) < _SMALLEST:
            problem = f'"{card.face.name[:80]}" fits only at {scale:.0%} of the usual size, which is hard to read'
            yield Diagnostic(card.design.span, problem, "shorten its text", Severity.WARNING)


def _unprintable(cards: list[Card], missing: list[str]) -> Iterator[Diagnostic]:
    for card in cards if missing else ():
        if lacking := sorted(_letters(attrs.asdict(card.face)) & set(missing)):
            shown = either([f"{letter} (U+{ord(letter):04X})" for letter in lacking[:5]])
            problem = f'no font has {shown}{" and more" * (len(lacking) > 5)}, so "{card.face.name[:80]}" shows boxes'
            yield Diagnostic(
                card.design.span, problem, "install a font for this alphabet, such as Noto", Severity.WARNING
            )
