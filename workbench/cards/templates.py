"""Puts a game's own print template, and the pictures and fonts beside it, where Typst can read them.

A template may come from anybody. It gets copies of those files in a scratch folder, and no way to fetch more.
"""

import os
import re
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from attrs import frozen

from rulebender.dsl.diagnostics import error_at
from rulebender.dsl.program import Program
from rulebender.dsl.source import Source, Span, loosely

TEMPLATE_FILES = 20_000
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_FONTS = (".ttf", ".otf", ".ttc")
# On the template's first line, so that Typst's line numbers are the author's.
_PREAMBLE = '#import "/.rulebender/face.typ": fit, standard-face, standard-back; '
# Every way for Typst to run text as code, and so to fetch a package, starts with one of these words.
_FETCHING = re.compile(r"(?<![A-Za-z])(import|include|eval|std|bibliography)(?![A-Za-z])")


@frozen
class StagedTemplate:
    """`pictures` has the path, as Typst knows it, of each picture by its name."""

    source: Source
    pictures: dict[str, str]

    def picture_of(self, card_name: str) -> str | None:
        return self.pictures.get(loosely(card_name))

    def place_of(self, typst_report: str) -> Span | None:
        """Where in the template an error of Typst's is, if it is there."""
        place = re.search(r"template\.typ:(?P<line>\d+):(?P<column>\d+)", typst_report)
        if not place:
            return None
        lines_before = f"{_PREAMBLE}{self.source.text}".split("\n")[: int(place["line"]) - 1]
        offset = sum(len(line) + 1 for line in lines_before) + int(place["column"]) - len(_PREAMBLE)
        start = min(max(0, offset), len(self.source.text))
        return Span(self.source, start, start + 1)


def stage_template(program: Program, root: Path) -> StagedTemplate | None:
    if not program.template:
        return None
    where, relative = program.template
    source = program.files.source(program.files.beside(where, relative), where)
    if found := _FETCHING.search(source.text):
        problem = f"a template cannot contain the word `{found[0]}`"
        raise error_at(Span(source, *found.span()), problem, "it is one file, and fetches nothing")
    try:
        pictures = _copy_assets(Path(source.path).parent.resolve(), root, where)
    except OSError as error:
        raise error_at(where, f"`{error.filename}` cannot be read: {error.strerror}") from None
    (root / "template.typ").write_text(_PREAMBLE + source.text, encoding="utf-8", newline="\n")
    return StagedTemplate(source, pictures)


def _copy_assets(folder: Path, root: Path, where: Span) -> dict[str, str]:
    files = list(islice(_beneath(folder), TEMPLATE_FILES + 1))
    if len(files) > TEMPLATE_FILES:
        problem = f"the template's folder is over the limit of {TEMPLATE_FILES:,} files"
        raise error_at(where, problem, "give the template and its pictures a folder of their own")
    pictures = {}
    for file in files:
        suffix = file.suffix.lower()
        if suffix not in _PICTURES + _FONTS or not file.is_file() or not file.resolve().is_relative_to(folder):
            continue
        relative = file.relative_to(folder)
        (root / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, root / relative)
        if suffix in _PICTURES:
            pictures[loosely(file.stem)] = f"/{relative.as_posix()}"
    return pictures


def _beneath(folder: Path) -> Iterator[Path]:
    """Folders too, so that they count towards the limit."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted([*folders, *files]))
