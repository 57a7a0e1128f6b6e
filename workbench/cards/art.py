"""Which picture belongs to which card. A file is the art of the card that it is named after."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path

from rulebender.dsl.diagnostics import Diagnostic, Severity, did_you_mean, either, error_at, plural
from rulebender.dsl.program import Program
from rulebender.dsl.program.components import PICTURE_SUFFIXES
from rulebender.dsl.source import loosely
from rulebender.workbench.cards.picture_files import entries_of, files_beneath, files_in
from rulebender.workbench.cards.templates import Template

_ART_FOLDERS = ("art", "images", "pictures")
_MOST_NAMED = 5
_LEAST_LIKENESS = 0.8


def letters_of(name: str) -> str:
    """What is left of a name in any spelling of it as a file: no case, accents, gaps or punctuation."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)).casefold()
    return "".join(letter for letter in plain if unicodedata.category(letter)[0] in "LMN")


class Art:
    """`icons` are the pictures of icons. They are no card's art, whatever they are called."""

    def __init__(self, program: Program, template: Template | None, icons: Collection[Path]) -> None:
        self._program = program
        self._template = template
        self._icons = set(icons)
        self._home = Path(program.files.entry).parent.resolve()
        self._meant_as_art = dict.fromkeys(self._in_art_folders())
        others = [*self._beside_scripts(), *(template.pictures if template else ())]
        # Of two pictures for one card, the later is used.
        self._files = [file for file in dict.fromkeys(others) if file not in self._meant_as_art]
        self._files += self._meant_as_art
        self._candidates = self._matched([file for file in self._files if file not in self._icons])

    def of(self, card_name: str) -> Path | None:
        candidates = self._candidates.get(card_name)
        return candidates[-1] if candidates else None

    @property
    def files(self) -> set[Path]:
        """All that are named after some card."""
        return {file for candidates in self._candidates.values() for file in candidates}

    def name(self, file: Path) -> str:
        """From the game's folder."""
        return file.relative_to(self._home).as_posix() if file.is_relative_to(self._home) else str(file)

    # ------------------------------------------------------------ finding

    def _script_folders(self) -> list[Path]:
        paths = {design.span.source.path for design in self._program.designs.values()}
        return sorted({self._home, *(Path(path).parent.resolve() for path in paths)})

    def _in_art_folders(self) -> Iterator[Path]:
        if self._program.looks.art_folder:
            where, relative = self._program.looks.art_folder
            folder = Path(self._program.files.beside(where, relative)).resolve()
            if not os.path.isdir(folder):
                near = did_you_mean(folder.name, [entry.name for entry in entries_of(folder.parent)])
                raise error_at(where, f"there is no folder `{relative}`", near)
            yield from files_beneath(folder, PICTURE_SUFFIXES, where)
            return
        for parent in self._script_folders():
            for folder in entries_of(parent):
                is_for_art = folder.name.lower() in _ART_FOLDERS and os.path.isdir(folder)
                if is_for_art and folder.resolve().is_relative_to(parent):
                    yield from files_beneath(folder.resolve(), PICTURE_SUFFIXES, None)

    def _beside_scripts(self) -> Iterator[Path]:
        if not self._program.looks.art_folder:
            for folder in self._script_folders():
                yield from files_in(folder, PICTURE_SUFFIXES)

    def _matched(self, files: list[Path]) -> dict[str, list[Path]]:
        """Cards such as "Fire" and "Fire+" have the same letters, so each of those needs its exact name."""
        exactly = {loosely(name): name for name in self._program.designs}
        by_letters = defaultdict(list)
        for name in self._program.designs:
            by_letters[letters_of(name)].append(name)
        matched: dict[str, list[Path]] = defaultdict(list)
        for file in sorted(files, key=lambda file: (file in self._meant_as_art, loosely(file.stem) in exactly)):
            letters = letters_of(file.stem)
            if loosely(file.stem) in exactly:
                matched[exactly[loosely(file.stem)]].append(file)
            elif letters and len(by_letters[letters]) == 1:
                matched[by_letters[letters][0]].append(file)
        return dict(matched)

    # ------------------------------------------------------------ what did not match

    def warnings(self, card_names: list[str]) -> Iterator[Diagnostic]:
        """About these cards, and about the pictures that no card of the game has."""
        if self._template and not self._template.may_show_art:
            return
        for name in card_names:
            if len(candidates := self._candidates.get(name, [])) > 1:
                listed = _some([f"`{self.name(file)}`" for file in candidates])
                yield _warning(f'{listed} are named after "{name}"', f"`{self.name(candidates[-1])}` is used")
        yield from self._unused_pictures()
        bare = [f'"{name}"' for name in card_names if name not in self._candidates]
        if bare and self._candidates:
            yield _warning(f"there is no picture for {plural(len(bare), 'card')}: {_some(bare)}")

    def _unused_pictures(self) -> Iterator[Diagnostic]:
        """A picture that merely lies beside a script is likely to be art only if others there are."""
        used = self.files
        with_art = {file.parent for file in used}
        bare = {letters_of(name): name for name in self._program.designs if name not in self._candidates}
        in_template = letters_of(self._template.source.text) if self._template else None
        unused = []
        misspelt = 0
        for file in self._files:
            letters = letters_of(file.stem)
            if file in used or file in self._icons or (in_template and letters in in_template):
                continue
            near = get_close_matches(letters, bare, n=1, cutoff=_LEAST_LIKENESS) if misspelt < _MOST_NAMED else []
            if near:
                misspelt += 1
                yield _warning(f"`{self.name(file)}` is named after no card", f'did you mean "{bare[near[0]]}"?')
            elif file in self._meant_as_art or file.parent in with_art:
                unused.append(f"`{self.name(file)}`")
        if unused:
            yield _warning(f"no card has the name of {plural(len(unused), 'picture')}: {_some(unused)}")


def _some(names: list[str]) -> str:
    rest = [f"{len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
    return either([*names[:_MOST_NAMED], *rest], "and")


def _warning(problem: str, hint: str = "") -> Diagnostic:
    return Diagnostic(None, problem, hint, Severity.WARNING)
