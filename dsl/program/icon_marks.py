"""Icons within text. `[gold]` is the mark of one if `gold` has the hint `icon`, and otherwise is plain text.

Marks are left in a card's text while it is worded. Whatever shows the text then puts words or a drawing in their place.
"""

import re
from collections.abc import Callable, Iterator, Mapping

Styles = Mapping[str, Mapping[str, int | str]]

_MARK = re.compile(r"\[\[(?P<escaped>[^\W\d]\w*)\]\]|\[(?P<name>[^\W\d]\w*)\]")
_NUMBER_AT_THE_END = re.compile(r"\b([0-9]+|X) ?$")
_LONGEST_NUMBER = 12


class IconMarks:
    """The marks of one game. A game without icons has none, so all of its text stays as typed."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self.names = [name for name, hints in styles.items() if hints.get("icon")]
        # A mark may have been given a capital, at the start of a sentence.
        self._by_spelling = {name.casefold(): name for name in self.names} | {name: name for name in self.names}

    def label(self, name: str) -> str:
        return str(self._styles[name].get("label") or name.replace("_", " "))

    def used_in(self, text: str) -> list[str]:
        return [name for mark in _MARK.finditer(text) if (name := self._icon(mark))]

    def unknown_in(self, text: str) -> Iterator[str]:
        """The words in square brackets that are not icons."""
        return (mark["name"] for mark in _MARK.finditer(text) if mark["name"] and not self._icon(mark))

    def replaced(self, text: str, stand_in: Callable[[str], str]) -> str:
        return self._replaced(text, lambda name, _: stand_in(name))

    def in_words(self, text: str) -> str:
        return self._replaced(text, self._words)

    def _icon(self, mark: re.Match[str]) -> str | None:
        typed = mark["name"] or ""
        return self._by_spelling.get(typed) or self._by_spelling.get(typed.casefold())

    def _replaced(self, text: str, stand_in: Callable[[str, re.Match[str]], str]) -> str:
        def replacement(mark: re.Match[str]) -> str:
            if mark["escaped"]:
                return f"[{mark['escaped']}]"
            name = self._icon(mark)
            return stand_in(name, mark) if name else mark[0]

        return _MARK.sub(replacement, text) if self.names else text

    def _words(self, name: str, mark: re.Match[str]) -> str:
        """An icon may touch a number or another icon, which a word may not."""
        before = mark.string[max(0, mark.start() - _LONGEST_NUMBER) : mark.start()]
        words = self.label(name)
        number = _NUMBER_AT_THE_END.search(before)
        if number and number[1] != "1":
            words = str(self._styles[name].get("plural", words))
        if before[-1:].isalnum() or before.endswith("]"):
            words = f" {words}"
        if mark.string[mark.end() : mark.end() + 1].isdigit():
            words += " "
        return words
