"""Following the cards of one game through its events, to see who gets which."""

from collections import Counter
from collections.abc import Iterable

from attrs import define

from rulebender.dsl.program import Program, SeenBy
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Place


@define
class _Copy:
    name: str
    owner: int | None
    holder: int | None  # the seat in whose own zone it lies
    has_had_a_holder: bool


class CardMoves:
    """The counters and sets are by a seat and a card's name. A card that nobody has is under the seat None.

    A copy is `given` to a seat if it is created there, and `dealt` to the first seat that gets it from elsewhere. It is
    `drawn` when it leaves a zone that nobody can see.
    """

    def __init__(self, game: Game) -> None:
        self.names: set[str] = set()
        self.given: Counter[tuple[int, str]] = Counter()
        self.dealt: Counter[tuple[int, str]] = Counter()
        self.drawn: set[tuple[int | None, str]] = set()
        self._copies: dict[int, _Copy] = {}
        self._seats = {player.id: seat for seat, player in enumerate(game.rules.empty_table.state.players)}
        self._hidden = _hidden_zones(game.rules.program)

    def follow(self, events: Iterable[e.Event]) -> None:
        for event in events:
            match event:
                case e.Created(thing=thing, place=place):
                    self._create(thing.id, thing.name, thing.owner, self._seat_with(place))
                case e.Shuffled(order=order, first_id=first_id):
                    self._copies |= {new: self._copies[old] for new, old in enumerate(order, first_id)}
                case e.Moved():
                    self._move(event)

    def is_nobodys(self, thing: int) -> bool:
        copy = self._copies.get(thing)
        return copy is not None and copy.owner is None and copy.holder is None

    def name_of(self, thing: int) -> str | None:
        copy = self._copies.get(thing)
        return copy.name if copy else None

    def gained(self, seat: int, name: str) -> int:
        return self.given[seat, name] + self.dealt[seat, name]

    def main_holder(self, name: str) -> int | None:
        """The one seat that was dealt more copies than any other, if there is one."""
        counts = {seat: self.dealt[seat, name] for seat in self._seats.values()}
        most = max(counts.values())
        leaders = [seat for seat, count in counts.items() if count == most]
        return leaders[0] if most and len(leaders) == 1 else None

    def _seat_with(self, place: Place | None) -> int | None:
        return self._seats.get(place.holder) if place else None

    def _create(self, thing: int, name: str, owner: int | None, holder: int | None) -> None:
        self.names.add(name)
        self._copies[thing] = _Copy(name, owner, holder, has_had_a_holder=owner is not None)
        if owner is not None:
            self.given[owner, name] += 1

    def _move(self, move: e.Moved) -> None:
        copy = self._copies[move.thing]
        copy.holder = self._seat_with(move.place)
        if copy.holder is not None and not copy.has_had_a_holder:
            copy.has_had_a_holder = True
            self.dealt[copy.holder, copy.name] += 1
        if move.origin.zone in self._hidden and move.place.zone not in self._hidden:
            self.drawn.add((copy.holder if copy.owner is None else copy.owner, copy.name))


def moves_in(game: Game) -> CardMoves:
    moves = CardMoves(game)
    moves.follow(game.events)
    return moves


def _hidden_zones(program: Program) -> set[str]:
    names: set[str] = set()
    for kind in program.all_kinds():
        names.update(name for name, declared in kind.fields.items() if declared.seen_by is SeenBy.NOBODY)
    return names
