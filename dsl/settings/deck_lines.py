"""The ways in which one line of a deck list can be meant, as people type it and as deck builders export it."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from attrs import frozen

from rulebender.dsl.program import Program
from rulebender.dsl.reading.tables import ERROR_VALUE
from rulebender.dsl.source import loosely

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
_LONGEST_LINE = 500

# Which printing of a card is meant makes no difference to a deck. `(3)` and `(x3)` are counts, and not sets.
_SET_CODE = r"(?![xX]?[0-9]+[)\]])[A-Z0-9]{2,6}"
_PRINTING = re.compile(
    rf"""
      ^\[{_SET_CODE}(?:[:\#][\w-]+)?\]\s+             # [M21:159] Scout
    | \s+[(\[]{_SET_CODE}[)\]](?:\s+[0-9]\S*)?$       # Scout (M21)
    | \s+\((?i:{_SET_CODE})\)\s+\S*[0-9]\S*$          # Scout (m21) 159
    | \|{_SET_CODE}(?:\|[0-9]+)?$                     # Scout|M21|1
    """,
    re.VERBOSE,
)
# What may follow the printing: a finish such as `*F*`, a `[Category]` and a `^label^`.
_TAGS = re.compile(r"(?:\s+\*[A-Z]+\*)?(?:(?<=[0-9*)])\s+\[(?P<category>[^][]*)\])?(?:\s+\^[^^]*\^)?$")

_TOTAL = re.compile(r"(\(\d+( cards?)?\)|(:| -) *\d+( cards?)?):?$")
_HEADING_WORDS = {"deck", "main", "list", "decklist", "card", "name", "count", "copies", "qty", "quantity", "total"}
_MAIN_HEADINGS = ("deck", "main", "maindeck", "mainboard", "commander", "commanders")
SIDE_HEADINGS = ("sideboard", "side", "sidedeck", "sb", "maybeboard", "maybe", "considering", "companion")
_SIDE_MARK = re.compile(r"SB:\s*", re.IGNORECASE)
# What an export says about the deck as a whole.
_ABOUT = re.compile(r"(?i:about|\[metadata\])$|(?i:name)[:=]|LAYOUT \w+:")


@frozen
class Reading:
    """One way to understand a line. It is `aside` if the line itself says that the card is not in the main deck."""

    copies: int
    name: str
    aside: bool = False
    has_printing: bool = False


class Heading(Enum):
    MAIN = auto()
    SIDE = auto()  # a sideboard, or other cards that are kept beside the deck
    KIND = auto()  # as in `Spells (12)`
    OTHER = auto()


def readings(line: str) -> Iterator[Reading]:
    """From the most literal on."""
    whole = line[:_LONGEST_LINE]
    without_remark = _REMARK.split(whole)[0].strip(",;\t ")
    without_bullet = _BULLET.sub("", without_remark)
    for text in dict.fromkeys([whole, without_remark, without_bullet]):
        yield from _plain_readings(text)
    yield from _exported_readings(without_bullet)


def _plain_readings(text: str) -> Iterator[Reading]:
    yield Reading(1, text)
    yield Reading(1, _unquoted(text))
    if match := _COUNT_LAST.fullmatch(text):
        yield Reading(int(match["copies"]), _unquoted(match["name"]))
    if match := _COUNT_FIRST.fullmatch(text):
        yield Reading(int(match["copies"]), match["name"])
        yield Reading(int(match["copies"]), _unquoted(match["name"]))


def _exported_readings(text: str) -> Iterator[Reading]:
    mark = _SIDE_MARK.match(text)
    match = _COUNT_FIRST.fullmatch(text[mark.end() :] if mark else text)
    if not match:
        return
    copies = int(match["copies"])
    yield Reading(copies, match["name"], aside=bool(mark))

    tags = _TAGS.search(match["name"])
    assert tags  # it can be empty
    categories = re.findall(r"\w+", loosely(tags["category"] or ""))
    aside = bool(mark) or any(word in ("sideboard", "maybeboard", "nodeck") for word in categories)
    name = _PRINTING.sub("", match["name"][: tags.start()], count=1)
    if name != match["name"]:
        yield Reading(copies, name, aside, has_printing=True)


def _unquoted(name: str) -> str:
    """A name as CSV quotes it."""
    if len(name) > 2 and name.startswith('"') and name.endswith('"'):
        return name[1:-1].replace('""', '"')
    return name


def is_remark(line: str) -> bool:
    """A spreadsheet's error, such as `#REF!`, only looks like one."""
    first_cell = re.split(r"[,;\t ]", line, maxsplit=1)[0]
    is_an_error = first_cell.strip("#") and ERROR_VALUE.match(first_cell)
    return line.startswith(("#", "//")) and not is_an_error


class Headings:
    """Tells the headings of one game's deck lists, which may name its kinds."""

    def __init__(self, program: Program) -> None:
        self._kind_words: set[str] = set()
        for kind in program.kinds:
            spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", kind)
            self._kind_words.update(re.findall(r"[^\W\d]+", loosely(f"{kind} {spaced}")))
        self._kind_words -= _HEADING_WORDS

    def of(self, line: str) -> Heading | None:
        """A heading may be dressed up, even as a remark: `// Sideboard`, `[Main]`, `Spells (12)`."""
        if _ABOUT.match(line):
            return Heading.OTHER
        words = re.findall(r"\w+", _TOTAL.sub("", loosely(line[:_LONGEST_LINE])))
        if not words:
            return None if line.strip(',;\t -=*"') else Heading.OTHER  # a rule across the page
        kinds = [word for word in words if _is_among(word, self._kind_words)]
        title = "".join(word for word in words if word not in ("card", "cards"))
        if title in SIDE_HEADINGS and not kinds:
            return Heading.SIDE
        if title in _MAIN_HEADINGS:
            return Heading.MAIN
        if all(word in kinds or _is_among(word, _HEADING_WORDS) for word in words):
            return Heading.KIND if kinds else Heading.OTHER
        return None


def _is_among(word: str, words: set[str]) -> bool:
    return word in words or word.removesuffix("s") in words
