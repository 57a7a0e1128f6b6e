"""Deck lists: lines such as `3 Card Name`, in the ways that people type them.

A line cannot be split by its shape alone, since a card's name may start with a number or hold a `#`. So each line is
read in every way that it could be meant, from the most literal on, and the first reading that names a card wins. A line
that names none is an error, unless it is plainly a remark or a heading.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Problems, did_you_mean
from rulebender.dsl.program import Deck, Design, Program, describe
from rulebender.dsl.reading.encodings import possible_texts
from rulebender.dsl.source import Source, Span, loosely

# `3 Scout`, `3x Scout`, `3 x Scout` or `"3",Scout`
_COUNT_FIRST = re.compile(
    r'"?(?P<copies>[0-9]{1,9})(?:\.0)?"?(?:\s*[x×*](?=\s)|[x×]|)[\s,;]+(?P<name>.+)', re.IGNORECASE
)
# `Scout x3`, `Scout (3)` or `Scout,3`
_COUNT_LAST = re.compile(
    r'(?P<name>.*\S)(?:\s+[x×*]\s?|\s+\([x×]?|\s*[\t,;:]\s*"?)(?P<copies>[0-9]{1,9})(?:\.0)?[)"]?', re.IGNORECASE
)
# `#2` may be part of a name.
_REMARK = re.compile(r"\s(?:#(?![0-9])|//)")
_BULLET = re.compile(r"^[-*•]\s+")
_TOTAL = re.compile(r"(\(\d+\)|: *\d+):?$")
_HEADING_WORDS = {"deck", "main", "list", "decklist", "card", "name", "count", "copies", "qty", "quantity", "total"}
_LONGEST_LINE = 500
_LETTERS_SEARCHED_FOR_NAMES = 20_000


@frozen
class _Reading:
    """One way to understand a line."""

    copies: int
    name: str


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
    by_loose_name = {loosely(name): design for name, design in program.designs.items()}
    heading_words = _heading_words(program)
    copies: Counter[Design] = Counter()
    errors_before = len(problems.found)
    for line in _lines(source):
        readings = list(_readings(line.text))
        found = next((reading for reading in readings if loosely(reading.name) in by_loose_name), None)
        if found:
            design = program.designs.get(found.name) or by_loose_name[loosely(found.name)]
            copies[design] += found.copies
            if not design.kind.is_a(deck.kind):
                problems.error(line, f'"{design.name}" is not {describe(deck.kind)}')
        elif not line.text.startswith(("#", "//")) and not _is_heading(line.text, heading_words):
            _report_unknown(line, readings[-1].name, program, problems)

    start_of_file = Span(source, 0, 0)
    if not copies and len(problems.found) == errors_before:
        problems.error(start_of_file, "this deck list has no cards", "write lines such as `3 Card Name`")
    fill(deck, copies, start_of_file, problems)


def fill(deck: Deck, copies: Mapping[Design, int], where: Span, problems: Problems) -> None:
    if sum(copies.values()) > limits.DECK_CARDS:
        problems.error(where, f"this deck is over the limit of {limits.DECK_CARDS:,} cards")
        return
    deck.designs = tuple(Counter(copies).elements())


def _lines(source: Source) -> Iterator[Span]:
    """The lines that are not blank, without the spaces around them."""
    for match in re.finditer(r"\S[^\n]*", source.text):
        yield Span(source, match.start(), match.start() + len(match[0].rstrip()))


def _readings(line: str) -> Iterator[_Reading]:
    whole = line[:_LONGEST_LINE]
    without_remark = _REMARK.split(whole)[0].strip(",;\t ")
    without_bullet = _BULLET.sub("", without_remark)
    for text in dict.fromkeys([whole, without_remark, without_bullet]):
        yield _Reading(1, text)
        yield _Reading(1, _unquoted(text))
        if match := _COUNT_LAST.fullmatch(text):
            yield _Reading(int(match["copies"]), _unquoted(match["name"]))
        if match := _COUNT_FIRST.fullmatch(text):
            yield _Reading(int(match["copies"]), match["name"])
            yield _Reading(int(match["copies"]), _unquoted(match["name"]))


def _unquoted(name: str) -> str:
    """A name as CSV quotes it."""
    if len(name) > 2 and name.startswith('"') and name.endswith('"'):
        return name[1:-1].replace('""', '"')
    return name


def _report_unknown(line: Span, name: str, program: Program, problems: Problems) -> None:
    hint = ""
    if len(problems.found) < limits.ERRORS:  # the search is slow, and later errors are not shown
        hint = did_you_mean(name, program.designs)
    if not hint and not line.text[0].isdigit():
        hint = "a title or a remark starts with `#`"
    problems.error(line, f'there is no card named "{name[:80]}"', hint)


def _heading_words(program: Program) -> set[str]:
    """The usual words, and those in the names of the game's kinds."""
    words = set(_HEADING_WORDS)
    for kind in program.kinds:
        spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", kind)
        words.update(re.findall(r"[^\W\d]+", loosely(f"{kind} {spaced}")))
    return words


def _is_heading(line: str, heading_words: set[str]) -> bool:
    """A rule across the page, `Count,Name`, or a kind over its cards, as in `Spells (12)`."""
    words = re.findall(r"\w+", _TOTAL.sub("", loosely(line)))
    if not words:
        return not line.strip(',;\t -=*"')
    return all(word in heading_words or word.removesuffix("s") in heading_words for word in words)
