"""Which cards a command is about, and how many of each."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from rulebender.dsl.diagnostics import Problems, RulesError, did_you_mean, either
from rulebender.dsl.program import BOOL, INT, Deck, Design, Enum, Program, Type
from rulebender.dsl.reading.disk import read_input
from rulebender.dsl.reading.tables import as_name
from rulebender.dsl.settings import Settings
from rulebender.dsl.settings.deck_lists import deck_source, read_deck
from rulebender.dsl.source import loosely
from rulebender.workbench.cards.faces import Face, Faces, printed_fields
from rulebender.workbench.cards.looks import Looks
from rulebender.workbench.cards.stamps import Stamp
from rulebender.workbench.cards.written_texts import written_texts

# The longer signs come first, so that `<=` is not read as `<`.
_SIGNS: dict[str, Callable[[int, int], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_WHERE = re.compile(rf"\s*([^<>=!]+?)\s*({'|'.join(_SIGNS)})\s*(.*?)\s*")
_MOST_NAMES_LISTED = 30
_LONGEST_FILE_NAME = 200


class BadFilter(Exception):
    """A fault in how the cards were asked for. `option` is the one on the command line."""

    def __init__(self, message: str, option: str) -> None:
        super().__init__(message)
        self.option = option


@frozen
class Card:
    """In `face`, icons within text are words. In `marked`, they are still marks."""

    design: Design
    face: Face
    copies: int
    marked: Face
    looks: Looks
    settings: Settings

    def stamped(self) -> Stamp:
        """Raises `RulesError` if the template or a picture cannot be read."""
        texts = written_texts(self.design, self.looks.program, self.settings)
        look = self.looks.fingerprint(self.marked)
        return Stamp(self.face.fingerprint(), self.copies, look, texts=tuple(dict.fromkeys(texts.values())))

    @property
    def stamp(self) -> str:
        """For an export, which a missing picture is no reason to refuse."""
        if self.looks.can_be_read:
            with suppress(RulesError):
                return str(self.stamped())
        return str(Stamp(self.face.fingerprint(), self.copies))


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
    looks = Looks(program)
    if decks:
        copies = dict(Counter(design for deck in decks for design in _deck(program, settings, deck)))
    else:
        copies = {design: faces.copies(design) for design in program.designs.values()}
    wanted_kinds = [program.kinds[_known(kind, list(program.kinds), "kind", "--kind")] for kind in kinds]
    tests = [_test(program, typed) for typed in where]
    paths = {_file(program, file) for file in files}
    cards = []
    for design, count in copies.items():
        if wanted_kinds and not any(map(design.kind.is_a, wanted_kinds)):
            continue
        if paths and design.span.source.path not in paths:
            continue
        marked = faces.face(design)
        card = Card(design, marked.reworded(looks.icons.marks.in_words), count, marked, looks, settings)
        if all(test.passes(card) for test in tests) and _says(card.face, search):
            cards.append(card)
    return cards


def _says(face: Face, words: str) -> bool:
    return not words or loosely(words) in loosely("\n".join([face.name, *face.lines(), face.flavour]))


def _known(typed: str, names: list[str], what: str, option: str) -> str:
    """The name that is meant, whatever the case and the spaces."""
    if typed in names:
        return typed
    for name in names:
        if as_name(name).replace("_", "") == as_name(typed).replace("_", ""):
            return name
    choices = f"it is {either(names[:_MOST_NAMES_LISTED])}" if names else "this game has none"
    raise BadFilter(f"there is no {what} `{typed}`; {did_you_mean(typed, names) or choices}", option)


def _file(program: Program, typed: Path) -> str:
    """One of the files that declare cards, by its path from here or from the game's folder."""
    paths = {design.span.source.name: design.span.source.path for design in program.designs.values()}
    from_here = typed.resolve().as_posix()
    if from_here in paths.values():
        return from_here
    return paths[_known(typed.as_posix(), list(paths), "file of cards", "--from")]


def _deck(program: Program, settings: Settings, typed: str) -> tuple[Design, ...]:
    """By its name, the name of a param that holds it, or the path of a deck list."""
    in_params = {param.name: deck for param, deck in settings.params.items() if isinstance(deck, Deck)}
    decks = in_params | program.decks
    path = Path(typed)
    is_a_path = re.search(r"[./\\]", typed) or (len(typed) < _LONGEST_FILE_NAME and path.is_file())
    if typed in decks or not is_a_path:
        return decks[_known(typed, list(decks), "deck", "--deck")].designs
    deck = Deck(path.name, None, program.kinds["Thing"])
    problems = Problems()
    source = deck_source(path.absolute().as_posix(), path.name, read_input(path), program)
    read_deck(source, deck, program, problems)
    problems.raise_any()
    return deck.designs


@frozen
class _Test:
    """One `--where`. A card without the field fails it, and a list passes if any of its items does."""

    field: str
    sign: str
    wanted: int | str

    def passes(self, card: Card) -> bool:
        values = {"copies": card.copies, **card.face.fields}
        if self.field not in values:
            return False
        value = values[self.field]
        if isinstance(self.wanted, int):
            return isinstance(value, int) and _SIGNS[self.sign](value, self.wanted)
        items = value if isinstance(value, list) else [value]
        has_it = any(loosely(str(item)) == self.wanted for item in items)
        return not has_it if self.sign == "!=" else has_it


def _test(program: Program, typed: str) -> _Test:
    parsed = _WHERE.fullmatch(typed)
    if not parsed:
        raise BadFilter(f"`{typed}` is not a test such as cost=2 or cost>=2", "--where")
    typed_field, sign, value = parsed.groups()
    types: dict[str, list[Type]] = {"copies": [INT]}  # two kinds may have fields of one name
    for kind in program.kinds.values():
        for field in printed_fields(kind):
            types.setdefault(field.name, []).append(field.type)
    name = _known(typed_field, list(types), "printed field", "--where")
    if INT in types[name]:
        if not re.fullmatch(r"[-+]?[0-9]{1,10}", value):
            raise BadFilter(f"`{name}` is a number, and `{value}` is not", "--where")
        return _Test(name, sign, int(value))
    if sign not in ("=", "==", "!="):
        raise BadFilter(f"`{name}` is not a number, so it is tested with = or !=", "--where")
    members = [member for type_ in types[name] if isinstance(type_, Enum) for member in type_.members]
    if BOOL in types[name]:
        value = _known(value, ["true", "false"], f"`{name}` of", "--where")
    elif members:
        value = _known(value, [*dict.fromkeys(members), "none"], name, "--where")
    return _Test(name, sign, loosely(value))
