"""What has just happened: the last moves, and the cards that were on show for too short a time to be read.

It is all found in the reader's own log, so it holds no secret.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from rulebender.dsl.program import SeenBy
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.narration import Line, Style
from rulebender.interpreter.history.reasons import shows_a_number
from rulebender.interpreter.history.state import GAME_ID, Place
from rulebender.interpreter.history.words import player_name
from rulebender.workbench.session.story import Log
from rulebender.workbench.table.artwork import Artwork, Json
from rulebender.workbench.table.named_cards import cards_named, has_words

NOTHING_RECENT: Json = {"moves": [], "results": [], "rows": []}

_MOST_MOVES = 3
_MOST_RESULTS = 3
_MOST_DRAWN = 3
_LINES_SEARCHED = 30
_EVENTS_SEARCHED = 1_000


class _Move(NamedTuple):
    """The number of the line that tells it, and who made it."""

    line: int
    seat: int


class Recent:
    """`seat` is the reader's, if they have one."""

    def __init__(self, artwork: Artwork, log: Log, seat: int | None) -> None:
        self._artwork = artwork
        self._box = artwork.box
        self._shared_slots = next(face.slots for face in artwork.box.faces if "Game" in face.kinds)
        self._log = log
        self._seat = seat
        self._latest_first = range(len(log.events))[::-1][:_EVENTS_SEARCHED]

    def drawn(self) -> Json:
        """`moves` and `results` are numbers of lines in the log."""
        moves = self._moves_to_show()
        return {
            "moves": [move._asdict() for move in moves],
            "results": self._results_after(moves[-1].line if moves else -1),
            "rows": [*self._last_trick(), *self._drawn_cards()],
        }

    # ------------------------------------------------------------ lines

    def _moves_to_show(self) -> list[_Move]:
        """Oldest first: the reader's own move if it was the last, and the others' moves before that."""
        turns = [self._chief_among(list(moves)) for _, moves in groupby(self._moves(), key=lambda move: move.seat)]
        shown = turns.pop(0)[:1] if turns and turns[0][0].seat == self._seat else []
        for turn in takewhile(lambda turn: turn[0].seat != self._seat, turns):
            shown += turn
        return shown[:_MOST_MOVES][::-1]

    def _chief_among(self, moves: list[_Move]) -> list[_Move]:
        """Playing a card with words on it matters more than the tokens that pay for it."""
        chief = []
        for move in moves:
            named = cards_named(self._log.events[self._log.lines[move.line].event])
            if any(has_words(self._artwork, name) for name in named):
                chief.append(move)
        return chief or moves

    def _moves(self) -> Iterator[_Move]:
        """Latest first."""
        lines = self._log.lines
        end = len(lines)
        for index in self._latest_first:
            choice = self._log.events[index]
            if not isinstance(choice, e.Chose) or choice.seat is None:
                continue
            start = bisect_left(lines, index, key=lambda line: line.event)
            if start < len(lines) - _LINES_SEARCHED:
                return
            if start < end and self._tells(lines[start], choice, index):
                yield _Move(start, choice.seat)
            end = start

    def _tells(self, line: Line, choice: e.Chose, index: int) -> bool:
        """Whether the first line after a choice tells of it. It may only follow an option that left no line."""
        if line.event == index:
            return True
        between = self._log.events[index : line.event]
        is_silenced = any(isinstance(event, e.Said) and not e.say(event.words) for event in between)
        if choice.idle or is_silenced or line.style in (Style.PHASE, Style.END):
            return False
        assert choice.seat is not None
        names = [player_name(choice.seat), *(thing.name for thing in e.mentions(choice.words))]
        return any(name and name in line.text for name in names)

    def _results_after(self, last_move: int) -> list[int]:
        """The script's own latest lines, up to the last that has a number. Failing those, the latest changes."""
        lines = self._log.lines
        since = range(last_move + 1, len(lines))
        said = [number for number in since if lines[number].style in (Style.SAY, Style.HOOK)]
        counted = [number for number in said if shows_a_number(self._log.events[lines[number].event])]
        if counted:
            return [number for number in said if number <= counted[-1]][-_MOST_RESULTS:]
        changes = [number for number in since if lines[number].style is Style.CHANGE]
        return said[-_MOST_RESULTS:] or changes[-1:]

    # ------------------------------------------------------------ cards

    def _movements(self) -> Iterator[tuple[int, e.Moved]]:
        """Latest first, those of things that the reader knows."""
        for index in self._latest_first:
            event = self._log.events[index]
            if isinstance(event, e.Moved) and self._log.faces[index] is not None:
                yield index, event

    def _last_trick(self) -> Iterator[Json]:
        """A trick is what several players put in one shared zone, and what then left it all together."""
        movements = list(self._movements())
        leaving = [(index, move) for index, move in movements if self._is_shared(move.origin, SeenBy.ALL)]
        if not leaving:
            return
        end, last = leaving[0]
        taken = {move.thing for index, move in leaving if self._left_together(index, end)}
        cards = []
        for index, move in movements:
            if index < end and move.thing in taken and move.place == last.origin:
                taken.remove(move.thing)
                cards.append({"face": self._face(index), "seat": self._seat_at(move.origin)})
        seats = {card["seat"] for card in cards}
        if not taken and None not in seats and len(seats) > 1 and len(cards) <= 2 * len(self._box.players):
            label = self._box.label(last.origin.zone)
            yield {"title": f"Last {label}", "taker": self._seat_at(last.place), "cards": cards[::-1]}

    def _left_together(self, first: int, last: int) -> bool:
        events = self._log.events[first : last + 1]
        return all(isinstance(event, (e.Moved, e.Seen)) for event in events)

    def _drawn_cards(self) -> list[Json]:
        """What the game last turned up from each shared deck, until some phase has begun twice since."""
        draws: dict[Place, list[int]] = {}
        begun_since: set[tuple[str, ...]] = set()
        for index in self._latest_first:
            event = self._log.events[index]
            if isinstance(event, e.Began):
                if event.phases in begun_since:
                    break
                begun_since.add(event.phases)
            elif isinstance(event, e.Moved) and self._is_drawn(event, index):
                drawn = draws.setdefault(event.origin, [])
                if not drawn or self._left_together(index, drawn[0]):
                    drawn.insert(0, index)
        rows = [self._drawn_row(deck, drawn) for deck, drawn in draws.items() if len(drawn) <= _MOST_DRAWN]
        return rows[:_MOST_DRAWN][::-1]

    def _drawn_row(self, deck: Place, indexes: list[int]) -> Json:
        cards = [{"face": self._face(index)} for index in indexes]
        return {"title": f"{self._box.label(deck.zone)}: last turned up", "cards": cards}

    def _is_drawn(self, move: e.Moved, index: int) -> bool:
        """Whether it is turned up only to be buried in a pile, and has words or icons to read."""
        if self._log.faces[index] is None or not self._is_shared(move.origin, SeenBy.NOBODY):
            return False
        face = self._face(index)
        is_buried = self._is_shared(move.place, SeenBy.ALL) and bool(self._artwork.is_meant_as_pile(move.place.zone))
        return is_buried and bool(face["text"] or face["rows"])

    def _is_shared(self, place: Place, seen_by: SeenBy) -> bool:
        return place.holder == GAME_ID and self._shared_slots[place.zone].seen_by == seen_by

    def _seat_at(self, place: Place) -> int | None:
        players = self._box.players
        return players.index(place.holder) if place.holder in players else None

    def _face(self, index: int) -> Json:
        number = self._log.faces[index]
        assert number is not None
        return self._artwork.face(number)
