"""Hands a job to Typst, and turns what it reports into errors and warnings.

Typst works in a scratch folder that holds only our layouts, the job as JSON and copies of the game's pictures. So a
script's words are never markup, and a template can read nothing else.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from attrs import asdict, frozen

from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, either, error_at
from rulebender.dsl.program.components import PICTURE_SUFFIXES
from rulebender.dsl.source import Span
from rulebender.workbench.cards.looks import Looks
from rulebender.workbench.cards.picture_files import copy_file, is_cut_short
from rulebender.workbench.cards.templates import Template

_HERE = Path(__file__).resolve().parent
_OWN_FOLDER = ".rulebender"
SMALLEST_SCALE = 0.65
_MOST_LETTERS_NAMED = 5
_LONGEST_NAME = 80

Layout = Literal["cards", "components"]


@frozen
class Printed:
    pdf: bytes
    pages: int
    warnings: tuple[Diagnostic, ...]


@frozen
class Drawn:
    """Something that a warning can be about. `words` is any JSON that holds its text."""

    name: str
    span: Span | None
    words: object

    @property
    def quoted(self) -> str:
        return f'"{self.name[:_LONGEST_NAME]}"'


@frozen
class Typeset:
    """A PDF or else images. No font has the `missing` letters.

    `shrunk` has the scale of each thing that had to be made smaller, by name, and `spilt` names those whose text runs
    off the card. `symbols` are what the letters of icons were drawn as.
    """

    pdf: bytes
    images: list[bytes]
    pages: int
    shrunk: list[tuple[str, float]]
    spilt: list[str]
    missing: set[str]
    symbols: dict[str, str]
    remarks: list[str]

    def warnings_about(self, drawn: list[Drawn], overall_scale: float = 1) -> list[Diagnostic]:
        return [*self._cramped(drawn, overall_scale), *self._unprintable(drawn)]

    def _cramped(self, drawn: list[Drawn], overall_scale: float) -> Iterator[Diagnostic]:
        smallest: dict[str, float] = {}
        for name, scale in self.shrunk:
            smallest[name] = min(scale, smallest.get(name, 1))
        for thing in drawn:
            scale = smallest.pop(thing.name, 1) * overall_scale
            if thing.name in self.spilt:
                hint = "shorten it, or have the template put it in `fit(card, ...)`"
                yield Diagnostic(thing.span, f"the text of {thing.quoted} runs off the card", hint, Severity.WARNING)
            elif scale < SMALLEST_SCALE:
                percent = int(scale * 100)
                problem = f"{thing.quoted} fits only at {percent}% of the usual size, which is hard to read"
                yield Diagnostic(thing.span, problem, "shorten its text", Severity.WARNING)

    def _unprintable(self, drawn: list[Drawn]) -> Iterator[Diagnostic]:
        if not self.missing:
            return
        for thing in drawn:
            drawn_as = [self.symbols.get(letter, letter) for letter in _rare_letters(thing.words)]
            lacking = sorted(_rare_letters(drawn_as) & self.missing)
            if not lacking:
                continue
            letters = either([f"{letter} (U+{ord(letter):04X})" for letter in lacking[:_MOST_LETTERS_NAMED]])
            if len(lacking) > _MOST_LETTERS_NAMED:
                letters += " and more"
            problem = f"no font has {letters}, so {thing.quoted} shows boxes"
            yield Diagnostic(thing.span, problem, "install a font for this alphabet, such as Noto", Severity.WARNING)


class Scratch:
    """The folder in which Typst works."""

    def __init__(self, root: Path, template: Template | None) -> None:
        self._root = root
        self._own = root / _OWN_FOLDER
        self._template = template
        shutil.copytree(_HERE / "layouts", self._own, copy_function=shutil.copyfile)
        self._staged = template.stage(root) if template else {}
        self._cut_short: list[Path] = []

    def picture(self, file: Path) -> str:
        """The path by which Typst knows it."""
        if file not in self._staged:
            relative = f"{_OWN_FOLDER}/pictures/{len(self._staged)}{file.suffix.lower()}"
            copy_file(file, self._root / relative)
            self._staged[file] = f"/{relative}"
        if is_cut_short((self._root / self._staged[file].lstrip("/")).read_bytes()):
            self._cut_short.append(file)
        return self._staged[file]

    def typeset(
        self, layout: Layout, job: dict[str, object], drawn: list[Drawn], looks: Looks, seconds: float
    ) -> Typeset:
        """`drawn` has all the words of the job."""
        words = json.dumps([thing.words for thing in drawn], ensure_ascii=False)
        icons = {}
        for icon in looks.icons.used_in(words):
            file = looks.icon_picture(icon)
            icons[icon.letter] = asdict(icon) | {"picture": self.picture(file) if file else None}
        symbols = {letter: str(icon["symbol"]) for letter, icon in icons.items() if not icon["picture"]}
        letters = _rare_letters([words, *symbols.values()]) - set(icons)
        pictures = [path for file, path in self._staged.items() if file.suffix.lower() in PICTURE_SUFFIXES]
        job = job | {"icons": icons, "letters": sorted(letters), "pictures": pictures}
        (self._own / "job.json").write_text(json.dumps(job), encoding="utf-8")

        if self._cut_short:
            raise _unreadable(self._cut_short, looks)
        report = _run(self._root, layout, seconds)
        if "error" in report:
            raise self._failure(report, looks)
        pages = range(1, report["pages"] + 1)
        images = [(self._own / f"page-{page}.png").read_bytes() for page in pages] if job.get("dpi") else []
        pdf = b"" if images else (self._own / "out.pdf").read_bytes()
        missing = set(report["missing"])
        return Typeset(pdf, images, len(pages), report["shrunk"], report["spilt"], missing, symbols, report["warnings"])

    def _failure(self, report: dict[str, Any], looks: Looks) -> RulesError:
        damaged = [file for file, path in self._staged.items() if path in report["damaged"]]
        if damaged:
            return _unreadable(damaged, looks)
        message = re.sub(r" \(searched at .*\)", "", report["error"])  # which is the scratch folder
        hint = ""
        if re.search("file|root", message):
            hint = "a template can read the pictures in its own folder and below"
        if self._template:
            return error_at(self._template.place_of(report["diagnostic"]), f"the template failed: {message}", hint)
        return error_at(None, f"the printer failed: {message}", hint)


def _unreadable(pictures: list[Path], looks: Looks) -> RulesError:
    problems = (f"the picture `{looks.art.name(file)}` cannot be read" for file in pictures)
    hint = "it is damaged, or is not of the type that its name says"
    return RulesError([Diagnostic(None, problem, hint) for problem in problems])


@contextmanager
def scratch_folder(template: Template | None = None) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="rulebender-") as folder:
        yield Scratch(Path(folder).resolve(), template)


def _rare_letters(data: object) -> set[str]:
    """The characters that some font might lack."""
    letters = set(re.findall(r"[^\x00-\xff\ufe00-\ufe0f]", json.dumps(data, ensure_ascii=False)))
    return {letter for letter in letters if unicodedata.category(letter) not in ("Cf", "Zs")}


def _run(root: Path, layout: Layout, seconds: float) -> dict[str, Any]:
    """In a process of its own, which can be stopped if a template never finishes."""
    command = [sys.executable, "-P", str(_HERE / "typesetter.py"), layout]
    try:
        done = subprocess.run(command, cwd=root, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired:
        raise RulesError(f"the {layout} were not drawn within the limit of {seconds:.0f} seconds") from None
    if done.returncode:
        last_line = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise RulesError(f"Typst stopped while drawing the {layout}: {last_line or 'it may have run out of memory'}")
    report: dict[str, Any] = json.loads(done.stdout)
    return report
