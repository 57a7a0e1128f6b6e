"""Puts a game's own print template, and the pictures and fonts beside it, where Typst can read them.

A template may come from anybody. It gets copies of those files in a scratch folder, and no way to fetch more.
"""

import re
from pathlib import Path

from attrs import frozen

from rulebender.dsl.diagnostics import error_at
from rulebender.dsl.program import Program
from rulebender.dsl.program.components import PICTURE_SUFFIXES
from rulebender.dsl.source import Source, Span
from rulebender.workbench.cards.picture_files import copy_file, files_beneath

FONT_SUFFIXES = (".ttf", ".otf", ".ttc")
# On the template's first line, so that Typst's line numbers are the author's.
_PREAMBLE = '#import "/.rulebender/face.typ": fit, standard-face, standard-back; '
# Every way for Typst to run text as code, and so to fetch a package, starts with one of these words.
_FETCHING = re.compile(r"(?<![A-Za-z])(import|include|eval|std|bibliography)(?![A-Za-z])")


@frozen
class Template:
    """`assets` are the pictures and fonts in its folder and below."""

    source: Source
    folder: Path
    assets: tuple[Path, ...]

    @property
    def pictures(self) -> list[Path]:
        return [file for file in self.assets if file.suffix.lower() in PICTURE_SUFFIXES]

    @property
    def may_show_art(self) -> bool:
        return "picture" in self.source.text or "standard-face" in self.source.text

    @property
    def may_draw_backs(self) -> bool:
        return bool(re.search(r"\blet\s+(back\b|\()", self.source.text))

    def stage(self, root: Path) -> dict[Path, str]:
        """Gives the path by which Typst knows each asset."""
        (root / "template.typ").write_text(_PREAMBLE + self.source.text, encoding="utf-8", newline="\n")
        staged = {}
        for file in self.assets:
            relative = file.relative_to(self.folder)
            copy_file(file, root / relative)
            staged[file] = f"/{relative.as_posix()}"
        return staged

    def place_of(self, typst_report: str) -> Span | None:
        """Where in the template an error of Typst's is, if it is there."""
        place = re.search(r"template\.typ:(?P<line>\d+):(?P<column>\d+)", typst_report)
        if not place:
            return None
        lines_before = f"{_PREAMBLE}{self.source.text}".split("\n")[: int(place["line"]) - 1]
        offset = sum(len(line) + 1 for line in lines_before) + int(place["column"]) - len(_PREAMBLE)
        start = min(max(0, offset), len(self.source.text))
        return Span(self.source, start, start + 1)


def template_of(program: Program) -> Template | None:
    if not program.template:
        return None
    where, relative = program.template
    source = program.files.source(program.files.beside(where, relative), where)
    if found := _FETCHING.search(source.text):
        problem = f"a template cannot contain the word `{found[0]}`"
        raise error_at(Span(source, *found.span()), problem, "it is one file, and fetches nothing")
    folder = Path(source.path).parent.resolve()
    assets = files_beneath(folder, PICTURE_SUFFIXES + FONT_SUFFIXES, where)
    return Template(source, folder, tuple(assets))
