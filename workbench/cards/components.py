"""What a game needs on the table besides its cards, as plain data: boards, pieces and reference cards.

Counts and text are worked out by the game's own engine, on the table as it is before set-up.
"""

from collections.abc import Iterator, Mapping
from itertools import cycle, product

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError, error_at
from rulebender.dsl.program import Design, Enum, Field, FieldRole, Kind, Program, Routine
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.source import Span
from rulebender.dsl.wording.english import capital, spaced
from rulebender.interpreter.history.state import Grid
from rulebender.interpreter.history.words import say
from rulebender.interpreter.routines import run_routine
from rulebender.interpreter.rules import CompiledGame, Rules
from rulebender.workbench.cards.faces import Faces
from rulebender.workbench.cards.looks import Looks
from rulebender.workbench.session.script_values import cell_colours

PIECES = 5_000
# The side of a cell, in millimetres: for one token, or for several standees with tokens beside them.
_PLAIN_CELL = 30
_CELL_WITH_A_ZONE = 60
_LONGEST_MARK = 2
_SEAT_COLOURS = ("#e0604c", "#4c94e0", "#d9a521", "#9a6fdb", "#2fb3a0", "#d9679f", "#86a832", "#b07a4f")


@frozen
class Cell:
    name: str
    colour: str


@frozen
class Board:
    """`size` is the side of a cell, in millimetres."""

    name: str
    size: int
    rows: tuple[tuple[Cell, ...], ...]
    span: Span | None = None


@frozen
class Look:
    """`detail` tells apart pieces of one name, or says whose they are."""

    name: str
    symbol: str
    colour: str
    detail: str = ""

    @property
    def full_name(self) -> str:
        return f"{self.name} ({self.detail})" if self.detail else self.name


@frozen
class Piece:
    look: Look
    count: int
    stands: bool
    span: Span | None


@frozen
class ReferenceCard:
    name: str
    paragraphs: tuple[str, ...]
    span: Span | None


@frozen
class Components:
    """`unfollowed` are the params that were set and make no difference to the script's reference cards."""

    title: str
    boards: tuple[Board, ...]
    pieces: tuple[Piece, ...]
    reference_cards: tuple[ReferenceCard, ...]
    unfollowed: tuple[str, ...]
    looks: Looks


def has_components(program: Program) -> bool:
    hints = program.components
    has_a_board = any(program.styles.get(name, {}).get("shown", True) for name in program.grids)
    return bool(has_a_board or hints.supplies or any(hints.standees.values()) or hints.reference_cards)


def components_of(program: Program, params: Mapping[str, object]) -> Components:
    with building_trees():
        compiled = CompiledGame(program, program.components.routines())
    rules = compiled.rules(params)
    boards = tuple(_board(rules, grid) for grid in rules.box.grids if rules.box.is_shown(grid.name))
    cards = _reference_cards(rules)
    unfollowed = tuple(_unfollowed_params(rules, cards)) if cards else ()
    if unfollowed:
        cards += (_card_of_settings(rules, unfollowed),)
    return Components(program.title, boards, _Pieces(rules).all(), cards, unfollowed, Looks(program))


# ---------------------------------------------------------------- boards


def _board(rules: Rules, grid: Grid) -> Board:
    program = rules.program
    things = rules.empty_table.state.things
    colours = cell_colours(rules)
    cells = [Cell(things[id_].name, colours[id_]) for id_ in grid.cells]
    rows = tuple(tuple(cells[start : start + grid.columns]) for start in range(0, len(cells), grid.columns))
    declared = program.grids[grid.name]
    has_a_zone = any(field.role is FieldRole.ZONE for field in declared.kind.all_fields())
    usual_size = _CELL_WITH_A_ZONE if has_a_zone else _PLAIN_CELL
    size = program.components.sizes.get(grid.name, usual_size)
    return Board(capital(rules.box.label(grid.name)), size, rows, declared.span)


# ---------------------------------------------------------------- pieces


class _Pieces:
    """Finds the pieces that the `supply` and `standee` hints ask for."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._program = rules.program
        self._hints = rules.program.components
        self._faces = Faces(rules.program, rules.settings)

    def all(self) -> tuple[Piece, ...]:
        pieces = []
        total = 0
        for piece in (*self._of_cards(), *self._of_names()):
            total += piece.count
            if total > PIECES:
                raise error_at(piece.span, f"this takes the pieces over the limit for one PDF, {PIECES:,}")
            if piece.count:
                pieces.append(piece)
        return tuple(pieces)

    def _of_cards(self) -> Iterator[Piece]:
        """Each hint comes from the nearest of a card's kinds that has it."""
        hints = self._hints
        for design in self._program.designs.values():
            kinds = [kind.name for kind in design.kind.lineage()]
            supply = next((hints.supplies[name] for name in kinds if name in hints.supplies), None)
            stands = next((hints.standees[name] for name in kinds if name in hints.standees), False)
            if supply or stands:
                count = self._count(supply) * self._faces.copies(design)
                yield Piece(self._look_of_card(design), count, stands, supply.span if supply else design.span)

    def _of_names(self) -> Iterator[Piece]:
        """For fields, members, and the kinds that have no cards, such as icons."""
        hints = self._hints
        with_cards = {kind.name for design in self._program.designs.values() for kind in design.kind.lineage()}
        standing = [name for name, stands in hints.standees.items() if stands]
        for name in dict.fromkeys([*hints.supplies, *standing]):
            if name in with_cards:
                continue
            supply = hints.supplies.get(name)
            count = self._count(supply)
            for look in self._looks_of_name(name):
                yield Piece(look, count, name in standing, supply.span if supply else None)

    def _count(self, supply: Routine | None) -> int:
        if not supply:
            return 1
        count = run_routine(self._rules.empty_table, supply).number
        if count < 0:
            raise error_at(supply.span, f"a supply cannot be less than 0, and this is {count}")
        return count

    def _look_of_card(self, design: Design) -> Look:
        face = self._faces.face(design)
        # A tag such as "letter A" says nothing new of a card that is named for it.
        tags = [tag.label for tag in face.tags if _mark(tag.label) != _mark(face.name)]
        return Look(face.name, face.symbol or _mark(face.name), face.colour, ", ".join(tags))

    def _looks_of_name(self, name: str) -> Iterator[Look]:
        """A field with keys has a look for each player or member, or for each pair of them."""
        own = self._styled(name)
        field = self._field(name)
        for keys in product(*map(self._keys, field.keys if field else ())):
            looks = [own, *keys]
            yield Look(
                name=own.name,
                symbol=next((look.symbol for look in reversed(looks) if look.symbol), _mark(own.name)),
                colour=next((look.colour for look in reversed(looks) if look.colour), ""),
                detail=", ".join(key.name for key in keys),
            )

    def _field(self, name: str) -> Field | None:
        return next((kind.fields[name] for kind in self._program.all_kinds() if name in kind.fields), None)

    def _keys(self, key: Kind | Enum) -> list[Look]:
        if isinstance(key, Enum):
            return [self._styled(name) for name in key.members]
        players = self._rules.empty_table.state.players
        return [Look(player.name, "", colour) for player, colour in zip(players, cycle(_SEAT_COLOURS))]

    def _styled(self, name: str) -> Look:
        style = self._program.styles.get(name, {})
        label = str(style.get("label") or capital(spaced(name)))
        return Look(label, str(style.get("symbol", "")), str(style.get("colour", "")))


def _mark(name: str) -> str:
    """In place of a symbol: the "B" of "Guard B", or else the first letters."""
    last_word = name.rpartition(" ")[2]
    return last_word if 0 < len(last_word) <= _LONGEST_MARK else name[:_LONGEST_MARK]


# ---------------------------------------------------------------- reference cards


def _reference_cards(rules: Rules) -> tuple[ReferenceCard, ...]:
    """A later card takes the place of one with its heading, so that a variant can correct the game's."""
    cards = {}
    for routines in rules.program.components.reference_cards:
        heading, *texts = (say(run_routine(rules.empty_table, routine).last_said) for routine in routines)
        cards[heading] = ReferenceCard(heading, _paragraphs(texts), routines[0].span)
    return tuple(card for card in cards.values() if card.paragraphs)


def _paragraphs(texts: list[str]) -> tuple[str, ...]:
    paragraphs: list[str] = []
    for text in filter(str.strip, texts):
        if paragraphs and text.startswith(" "):
            paragraphs[-1] += text
        else:
            paragraphs.append(text)
    return tuple(paragraphs)


def _unfollowed_params(rules: Rules, cards: tuple[ReferenceCard, ...]) -> Iterator[str]:
    """Each param that was set is put back in turn, to see whether the cards then read the same."""
    for name in rules.changed:
        if name not in rules.program.params:
            continue  # a printed field, which its own card shows
        others = {other: value for other, value in rules.changed.items() if other != name}
        try:
            is_followed = _reference_cards(rules.compiled.unchecked_rules(others)) != cards
        except RulesError:
            is_followed = False  # the other settings make no sense without it, so there is no telling
        if not is_followed:
            yield name


def _card_of_settings(rules: Rules, names: tuple[str, ...]) -> ReferenceCard:
    paragraphs = ["The other reference cards do not take these settings into account."]
    for name in names:
        param = rules.program.params[name]
        setting = f"{capital(spaced(name))}: {capital(rules.settings.words(param))}."
        paragraphs.append(f"{setting} ({param.says})" if param.says else setting)
    return ReferenceCard("Changed settings", tuple(paragraphs), None)
