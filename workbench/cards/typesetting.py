"""Hands a job to Typst, and turns what it reports into errors and warnings.

Typst works in a scratch folder that holds only our layouts, the job as JSON and copies of a template's pictures. So a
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

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, either, error_at
from rulebender.dsl.source import Span
from rulebender.workbench.cards.templates import StagedTemplate

_HERE = Path(__file__).resolve().parent
_OWN_FOLDER = ".rulebender"
_SMALLEST_SCALE = 0.65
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
    """`shrunk` has the scale of each thing that had to be made smaller, by name. No font has the `missing` letters."""

    pdf: bytes
    pages: int
    shrunk: list[tuple[str, float]]
    missing: set[str]
    remarks: list[str]

    def warnings_about(self, drawn: list[Drawn]) -> list[Diagnostic]:
        return [*self._cramped(drawn), *self._unprintable(drawn)]

    def _cramped(self, drawn: list[Drawn]) -> Iterator[Diagnostic]:
        smallest: dict[str, float] = {}
        for name, scale in self.shrunk:
            smallest[name] = min(scale, smallest.get(name, 1))
        for thing in drawn:
            scale = smallest.get(thing.name, 1)
            if scale < _SMALLEST_SCALE:
                problem = f"{thing.quoted} fits only at {scale:.0%} of the usual size, which is hard to read"
                yield Diagnostic(thing.span, problem, "shorten its text", Severity.WARNING)

    def _unprintable(self, drawn: list[Drawn]) -> Iterator[Diagnostic]:
        if not self.missing:
            return
        for thing in drawn:
            lacking = sorted(_rare_letters(thing.words) & self.missing)
            if not lacking:
                continue
            letters = either([f"{letter} (U+{ord(letter):04X})" for letter in lacking[:_MOST_LETTERS_NAMED]])
            if len(lacking) > _MOST_LETTERS_NAMED:
                letters += " and more"
            problem = f"no font has {letters}, so {thing.quoted} shows boxes"
            yield Diagnostic(thing.span, problem, "install a font for this alphabet, such as Noto", Severity.WARNING)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="rulebender-") as scratch:
        root = Path(scratch).resolve()
        shutil.copytree(_HERE / "layouts", root / _OWN_FOLDER, copy_function=shutil.copyfile)
        yield root


def typeset(
    root: Path,
    layout: Layout,
    job: dict[str, object],
    paper: str,
    seconds: float,
    template: StagedTemplate | None = None,
) -> Typeset:
    """`root` is a `scratch_folder`."""
    own = root / _OWN_FOLDER
    job = job | {"paper": "us-letter" if paper == "letter" else paper, "letters": sorted(_rare_letters(job))}
    (own / "job.json").write_text(json.dumps(job), encoding="utf-8")
    report = _run(root, layout, seconds)
    if "error" in report:
        raise _failure(report, template)
    pdf = (own / "out.pdf").read_bytes()
    return Typeset(pdf, report["pages"], report["shrunk"], set(report["missing"]), report["warnings"])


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


def _failure(report: dict[str, Any], template: StagedTemplate | None) -> RulesError:
    message = re.sub(r" \(searched at .*\)", "", report["error"])  # which is the scratch folder
    hint = ""
    if re.search("file|root", message):
        hint = "a template can read the pictures in its own folder and below"
    if template:
        return error_at(template.place_of(report["diagnostic"]), f"the template failed: {message}", hint)
    return error_at(None, f"the printer failed: {message}", hint)
