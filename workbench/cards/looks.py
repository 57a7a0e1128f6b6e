"""All that decides how a game's cards look besides their faces: its art, its icons and its template."""

import json
import re
from functools import cached_property
from pathlib import Path

import attrs

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import Program
from rulebender.dsl.reading.disk import read_file
from rulebender.workbench.cards.art import Art, letters_of
from rulebender.workbench.cards.faces import Face
from rulebender.workbench.cards.stamps import digest
from rulebender.workbench.cards.templates import FONT_SUFFIXES, Template, template_of
from rulebender.workbench.cards.text_icons import TextIcon, TextIcons

_LARGEST_PICTURE = 200_000_000
# A file that is opened by anything but a plain name in quotes, or the card's own picture.
_BUILT_PATH = re.compile(r'\b(image|read)\b(?!\(\s*("[^"]*"|card\.picture)\s*[,)])')


class Looks:
    """Nothing is read from disk until it is needed. Raises `RulesError` then, if a file is missing."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.icons = TextIcons(program)
        self._digests: dict[Path, str] = {}

    @cached_property
    def template(self) -> Template | None:
        return template_of(self.program)

    @cached_property
    def art(self) -> Art:
        return Art(self.program, self.template, list(filter(None, map(self.icons.picture, self.icons.by_name))))

    @cached_property
    def can_be_read(self) -> bool:
        try:
            return bool(self.art)
        except RulesError:
            return False

    def icon_picture(self, icon: TextIcon) -> Path | None:
        """It is known to be there."""
        file = self.icons.picture(icon.name)
        if file and file not in self._digests:
            where, _ = self.program.looks.icon_pictures[icon.name]
            self._digests[file] = digest(read_file(file, where, _LARGEST_PICTURE))
        return file

    def fingerprint(self, face: Face) -> str:
        """It changes whenever the card would have to be printed again. `face` has the marks of its icons."""
        if not self.template:
            face = _without_fields(face)  # the standard face shows them only through its other parts
        words = json.dumps(attrs.asdict(face), sort_keys=True, ensure_ascii=False)
        parts = [words, self._digest_of(self.art.of(face.name))]
        for name in sorted(set(self.icons.marks.used_in(words))):
            icon = self.icons.by_name[name]
            parts.append(self._digest_of(self.icon_picture(icon)) or f"{icon.symbol} {icon.colour}")
        if self.template:
            parts += [self.template.source.text, self.program.title]
            parts += map(self._digest_of, self._assets_for(words))
        return digest(json.dumps(parts))

    def _assets_for(self, card_words: str) -> list[Path]:
        """A template may put a file's name together, so any word of that name is a sign that it uses the file."""
        if not self._signs_of_assets:
            return []
        letters = letters_of(card_words)
        signs = self._signs_of_assets.items()
        return [file for file, words in signs if words is None or any(word in letters for word in words)]

    @cached_property
    def _signs_of_assets(self) -> dict[Path, list[str] | None]:
        """The words that show a card to use each asset, or None if any card may."""
        assert self.template
        text = self.template.source.text
        letters = letters_of(text)
        art = self.art.files
        builds_paths = _BUILT_PATH.search(text)
        signs: dict[Path, list[str] | None] = {}
        for file in self.template.assets:
            if file.suffix.lower() in FONT_SUFFIXES or file.name in text:
                signs[file] = None
            elif builds_paths and file not in art:
                path = str(file.relative_to(self.template.folder).with_suffix(""))
                words = [letters_of(word) for word in re.findall(r"[^\W_]+", path)]
                signs[file] = None if any(word in letters for word in words) else words
        return signs

    def _digest_of(self, file: Path | None) -> str:
        if not file:
            return ""
        if file not in self._digests:
            self._digests[file] = digest(read_file(file, limit=_LARGEST_PICTURE))
        return self._digests[file]


def _without_fields(face: Face) -> Face:
    return attrs.evolve(face, fields={}, parts=tuple(map(_without_fields, face.parts)))
