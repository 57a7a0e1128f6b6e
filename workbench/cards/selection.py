"""Which cards a command is about, and how many of each."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import Problems, RulesError, did_you_mean, either
from rulebender.dsl.program import BOOL, INT, Deck, Design, Enum, Field, Program
from rulebender.dsl.reading.disk import read_file, read_input
from rulebender.dsl.reading.tables import as_name, read_tables
from rulebender.dsl.settings import Settings
from rulebender.dsl.settings.deck_lists import read_deck
from rulebender.dsl.source import Source, decode, loosely
from rulebender.workbench.cards.faces import Face, Faces, printed_fields

_SIGNS: dict[str, Callable[[Any, Any], bool]] = {"<=": operator.le, ">=": operator.ge, "!=": operator.ne}
_SIGNS |= {"==": operator.eq, "=": operator.eq, "<": operator.lt, ">": operator.gt}
_EARLIER_BYTES = 1_000_000_000


class BadFilter(Exception):
    """A fault in how the cards were asked for. Its arguments are the message and the option at fault."""


@frozen
class Card:
    design: Design
    face: Face
    copies: int

    @property
    def stamp(self) -> str:
        return stamp(self.face.fingerprint(), self.copies)


def stamp(fingerprint: str, copies: int) -> str:
    """Goes into every export and PDF, for `read_stamps`."""
    return f"face:{fingerprint}x{copies}"


def select(
    program: Program,
    settings: Settings,
    decks: Sequence[str] = (),
    kinds: Sequence[str] = (),
    where: Sequence[str] = (),
    search: str = "",
    files: Sequence[Path] = (),
) -> list[Card]:
    """The cards of the decks, or else of the whole game, that are of any of the kinds and pass every test."""
    faces = Faces(program, settings)
    counts = Counter(design for deck in decks for design in _deck(program, settings, deck))
    wanted = [program.kinds[_known(kind, list(program.kinds), "kind", "--kind")] for kind in kinds]
    tests = [_test(program, test) for test in where]
    paths = {_file(program, file) for file in files}
    cards = (
        Card(design, faces.face(design), counts[design] if decks else faces.copies(design))
        for design in (counts if decks else program.designs.values())
        if not wanted or any(map(design.kind.is_a, wanted))
        if not paths or design.span.source.path in paths
    )
    return [
        card
        for card in cards
        if all(test(card) for test in tests)
        if not search or loosely(search) in loosely("\n".join([card.face.name, *card.face.lines(), card.face.flavour]))
    ]


def _known(typed: str, names: list[str], what: str, option: str) -> str:
    if typed in names:
        return typed
    for name in names:
        if as_name(name).replace("_", "") == as_name(typed).replace("_", ""):
            return name
    hint = did_you_mean(typed, names) or (f"it is {either(names[:30])}" if names else "this game has none")
    raise BadFilter(f"there is no {what} `{typed}`; {hint}", option)


def _file(program: Program, typed: Path) -> str:
    """One of the files that declare cards, by its path from here or from the game's folder."""
    paths = {design.span.source.name: design.span.source.path for design in program.designs.values()}
    if (path := typed.resolve().as_posix()) in paths.values():
        return path
    return paths[_known(typed.as_posix(), list(paths), "file of cards", "--from")]


def _deck(program: Program, settings: Settings, typed: str) -> tuple[Design, ...]:
    decks = {param.name: deck for param, deck in settings.params.items() if isinstance(deck, Deck)} | program.decks
    path = Path(typed)
    if typed in decks or not (re.search(r"[./\\]", typed) or (len(typed) < 200 and path.is_file())):
        return decks[_known(typed, list(decks), "deck", "--deck")].designs
    deck, problems = Deck(path.name, None, program.kinds["Thing"]), Problems()
    read_deck(Source(path.absolute().as_posix(), path.name, decode(read_input(path))), deck, program, problems)
    problems.raise_any()
    return deck.designs


def _test(program: Program, typed: str) -> Callable[[Card], bool]:
    if not (match := re.fullmatch(rf"\s*([^<>=!]+?)\s*({'|'.join(_SIGNS)})\s*(.*?)\s*", typed)):
        raise BadFilter(f"`{typed}` is not a test such as cost=2 or cost>=2", "--where")
    fields: dict[str, list[Field]] = {"copies": [program.kinds["Thing"].fields["copies"]]}
    for kind in program.kinds.values():
        for field in printed_fields(kind):
            fields.setdefault(field.name, []).append(field)
    name, sign = _known(match[1], list(fields), "printed field", "--where"), match[2]
    types = [field.type for field in fields[name]]
    wanted: int | str = loosely(match[3])
    if INT in types:
        if not re.fullmatch(r"[-+]?[0-9]{1,10}", match[3]):
            raise BadFilter(f"`{name}` is a number, and `{match[3]}` is not", "--where")
        wanted = int(match[3])
    elif sign not in ("=", "==", "!="):
        raise BadFilter(f"`{name}` is not a number, so it is tested with = or !=", "--where")
    elif BOOL in types:
        wanted = _known(match[3], ["true", "false"], f"`{name}` of", "--where")
    elif members := [member for type_ in types if isinstance(type_, Enum) for member in type_.members]:
        wanted = loosely(_known(match[3], [*dict.fromkeys(members), "none"], name, "--where"))

    def passes(card: Card) -> bool:
        values = {"copies": card.copies, **card.face.fields}
        if name not in values:
            return False
        value = values[name]
        if isinstance(wanted, int):
            return isinstance(value, int) and _SIGNS[sign](value, wanted)
        items = value if isinstance(value, list) else [value]
        return any(loosely(str(item)) == wanted for item in items) != (sign == "!=")

    return passes


def read_stamps(path: Path) -> dict[str, int]:
    """The copies of each face that an earlier export or PDF holds, even one saved again by a spreadsheet."""
    content = read_file(path, limit=_EARLIER_BYTES)
    if content.startswith(b"%PDF"):
        text = content.decode("latin-1")
    elif content.startswith(b"PK"):
        tables = read_tables(str(path), path.name, content, None)
        text = "\n".join(cell for table in tables for row in table.rows.values() for cell in row)
    else:
        text = decode(content)
    if stamps := re.findall(r"face:([0-9a-f]{12})x([0-9]{1,10})", text):
        return {face: int(copies) for face, copies in stamps}
    raise RulesError(f"`{path}` lists no cards' faces: give a PDF from `print`, or an export from `cards`")


def changed_since(cards: list[Card], earlier: dict[str, int]) -> list[Card]:
    """Those that are new or look different, and any further copies of the rest."""
    missing = (evolve(card, copies=card.copies - earlier.get(card.face.fingerprint(), 0)) for card in cards)
    return [card for card in missing if card.copies > 0]
