"""Deck lists: lines such as `3 Card Name`, in the ways that people type them.

A line cannot be split by its shape alone, since a card's name may start with a number or hold a `#`. So each line is
read in every way that it could be meant, from the most literal on, and the first reading that names a card wins. A line
that names none is an error, unless it is plainly a remark or a heading. A sideboard is left out.

A list that cannot be read so may be a table with more columns, and is then read by its headings.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Problems, did_you_mean
from rulebender.dsl.program import Deck, Design, Program, describe
from rulebender.dsl.reading.encodings import possible_texts
from rulebender.dsl.settings.deck_lines import Heading, Headings, Reading, is_remark, readings
from rulebender.dsl.settings.deck_tables import DeckTable
from rulebender.dsl.source import Source, Span, loosely

# Arena gives the deck's title on the line after `About`.
_TITLE = re.compile(r"\A\s*About\s+Name .*")
_LETTERS_SEARCHED_FOR_NAMES = 20_000


def deck_source(path: str, name: str, content: bytes, program: Program) -> Source:
    """A deck list's text. Its encoding needs no guess: the right one spells the names of the game's cards."""
    texts = possible_texts(content)
    if len(texts) == 1:
        return Source(path, name, texts[0])
    names = [loosely(name) for name in program.designs if not name.isascii()]

    def names_spelt(text: str) -> int:
        loose = loosely(text[:_LETTERS_SEARCHED_FOR_NAMES])
        return sum(name in loose for name in names)

    return Source(path, name, max(texts, key=names_spelt))


def read_deck(source: Source, deck: Deck, program: Program, problems: Problems) -> None:
    """Fills in the deck. Copies of a card come together, in the order of their first line."""
    start_of_file = Span(source, 0, 0)
    if source.text.startswith(("<?xml", "PK\x03\x04")):
        problems.error(start_of_file, "this is not a deck list in plain text", "export it as text, or as CSV")
        return
    reader = _Reader(deck, program)
    for line in _lines(source):
        reader.read(line)
    if reader.problems.found and (table := DeckTable.of(source)):
        reader = _Reader(deck, program)
        reader.read_table(table)
    problems.found += reader.problems.found
    if not reader.copies and not reader.problems.found:
        problems.error(start_of_file, "this deck list has no cards", "write lines such as `3 Card Name`")
    fill(deck, reader.copies, start_of_file, problems)


class _Reader:
    """Goes through a deck list line by line, and counts the `copies` in its main deck."""

    def __init__(self, deck: Deck, program: Program) -> None:
        self.copies: Counter[Design] = Counter()
        self.problems = Problems()
        self._deck = deck
        self._program = program
        self._headings = Headings(program)
        self._by_loose_name = {loosely(name): design for name, design in program.designs.items()}
        # Beside a card "Scout (II)", the line `Scout (III)` is a slip, and not a Scout from the set III.
        self._names_before_brackets = {name.partition(" (")[0] for name in self._by_loose_name if " (" in name}
        self._in_sideboard = False
        self._sideboard_has_cards = False
        self._sideboard_has_kinds = False

    def read(self, line: Span) -> None:
        ways = list(readings(line.text))
        if found := next(filter(self._names_a_card, ways), None):
            self._add(line, found)
        elif heading := self._headings.of(line.text):
            self._follow(line, heading)
        elif is_remark(line.text):
            return
        elif self._in_sideboard and line.text[0].isdigit():
            self._sideboard_has_cards = True  # which the game need not have
        elif not ways[-1].aside:
            _report_unknown(line, ways[-1].name, self._program, self.problems)

    def read_table(self, table: DeckTable) -> None:
        for cell, reading in table.entries(self.problems):
            if self._names_a_card(reading):
                self._add(cell, reading)
            elif not reading.aside:
                problem = f'there is no card named "{reading.name[:80]}"'
                self.problems.unknown(cell, problem, reading.name, self._program.designs)

    def _names_a_card(self, reading: Reading) -> bool:
        name = loosely(reading.name)
        if reading.has_printing and name in self._names_before_brackets:
            return False
        return name in self._by_loose_name

    def _add(self, line: Span, reading: Reading) -> None:
        if self._in_sideboard:
            self._sideboard_has_cards = True
        elif not reading.aside:
            design = self._program.designs.get(reading.name) or self._by_loose_name[loosely(reading.name)]
            self.copies[design] += reading.copies
            if not design.kind.is_a(self._deck.kind):
                self.problems.error(line, f'"{design.name}" is not {describe(self._deck.kind)}')

    def _follow(self, line: Span, heading: Heading) -> None:
        if heading in (Heading.MAIN, Heading.SIDE):
            self._in_sideboard = heading is Heading.SIDE
            self._sideboard_has_cards = self._sideboard_has_kinds = False
        elif heading is Heading.KIND and self._in_sideboard:
            if self._sideboard_has_cards and not self._sideboard_has_kinds:
                hint = "put a line `Deck` above it if they are in the deck, or else take this heading out"
                self.problems.error(line, "the cards under this heading may or may not be in the sideboard", hint)
            self._sideboard_has_kinds = True


def fill(deck: Deck, copies: Mapping[Design, int], where: Span, problems: Problems) -> None:
    if sum(copies.values()) > limits.DECK_CARDS:
        problems.error(where, f"this deck is over the limit of {limits.DECK_CARDS:,} cards")
        return
    deck.designs = tuple(Counter(copies).elements())


def _lines(source: Source) -> Iterator[Span]:
    """The lines that are not blank, without the spaces around them."""
    title = _TITLE.match(source.text)
    for match in re.compile(r"\S[^\n]*").finditer(source.text, title.end() if title else 0):
        yield Span(source, match.start(), match.start() + len(match[0].rstrip()))


def _report_unknown(line: Span, name: str, program: Program, problems: Problems) -> None:
    hint = ""
    if len(problems.found) < limits.ERRORS:  # the search is slow, and later errors are not shown
        hint = did_you_mean(name, program.designs)
    if not hint and not line.text[0].isdigit():
        hint = "a title or a remark starts with `#`"
    problems.error(line, f'there is no card named "{name[:80]}"', hint)
