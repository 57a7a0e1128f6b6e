"""The icons that can stand within text, for whatever draws them: Typst, or the browser."""

import re
from pathlib import Path

from attrs import frozen

from rulebender.dsl.program import Program
from rulebender.dsl.program.icon_marks import IconMarks

# Unicode leaves this range to private use. As one letter, an icon cannot be split or changed while text is laid out.
_FIRST_LETTER = 0x10F000


@frozen
class TextIcon:
    """`letter` stands for it in text that is to be drawn."""

    name: str
    letter: str
    label: str
    symbol: str
    colour: str


class TextIcons:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.marks = IconMarks(program.styles)
        self.by_name = {name: self._icon(name, index) for index, name in enumerate(self.marks.names)}

    def _icon(self, name: str, index: int) -> TextIcon:
        hints = self._program.styles[name]
        label = self.marks.label(name)
        symbol = str(hints.get("symbol") or label[:1].upper())
        return TextIcon(name, chr(_FIRST_LETTER + index), label, symbol, str(hints.get("colour", "")))

    def as_letters(self, text: str) -> str:
        """A number stays on the line of the icon after it."""
        text = self.marks.replaced(text, lambda name: self.by_name[name].letter)
        return re.sub(f"(?<=[0-9]) (?=[{chr(_FIRST_LETTER)}-\U0010ffff])", "\u00a0", text)

    def used_in(self, drawn: str) -> list[TextIcon]:
        """Those whose letters are in a text."""
        return [icon for icon in self.by_name.values() if icon.letter in drawn]

    def picture(self, name: str) -> Path | None:
        """The file need not exist. Raises `RulesError` if it is outside the game's folder."""
        if name not in self._program.looks.icon_pictures:
            return None
        return Path(self._program.files.beside(*self._program.looks.icon_pictures[name])).resolve()
