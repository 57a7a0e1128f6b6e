"""The lines of play that a table has left. Each is kept once, however often it is left and gone back to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.disk import Stamp, read_file, stamp_of
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.output import Output, write_output
from rulebender.interpreter.saves import SavedGame, read_save, replace_save
from rulebender.interpreter.saves.reading import SAVE_BYTES, read_header
from rulebender.interpreter.timeline import choices_in
from rulebender.workbench.table.artwork import Json
from rulebender.workbench.table.table_files import TableFiles


@frozen
class Answer:
    """`seat` is None for chance."""

    seat: int | None
    label: str
    index: int | None


@frozen
class Outline:
    """As much of a saved game as tells one line of play from another."""

    seed: int
    scripts: str
    params: Mapping[str, object]
    answers: tuple[Answer, ...]
    is_over: bool

    @classmethod
    def of(cls, saved: SavedGame) -> Outline:
        answers = tuple(map(_answer, choices_in(saved.events)))
        is_over = any(isinstance(event, e.Ended) for event in saved.events[-1:])
        return cls(saved.seed, saved.digest, dict(saved.params), answers, is_over)

    def has_rules_of(self, other: Outline) -> bool:
        return (self.scripts, self.params) == (other.scripts, other.params)

    def shared_with(self, other: Outline) -> int:
        """How many answers the two give before they part."""
        same_rules = self.has_rules_of(other)  # or else the options may have other places in their menus
        for count, (mine, theirs) in enumerate(zip(self.answers, other.answers, strict=False)):
            if (mine.seat, mine.label) != (theirs.seat, theirs.label) or (same_rules and mine.index != theirs.index):
                return count
        return min(len(self.answers), len(other.answers))

    def follows(self, other: Outline) -> bool:
        """Whether it has the other's seed and all of its answers, under whatever rules."""
        return self.seed == other.seed and self.shared_with(other) == len(other.answers)

    def includes(self, other: Outline) -> bool:
        """Whether nothing of the other is lost if only this one is kept."""
        return self.has_rules_of(other) and self.follows(other)


class Branches:
    def __init__(self, files: TableFiles) -> None:
        self._files = files
        self._outlines: dict[Path, tuple[Stamp, Outline]] = {}

    def keep_game(self, game: Game, notes: Mapping[str, Any]) -> Path:
        """The branch that has it, which may go on further."""
        line = Outline.of(SavedGame.of(game))
        for number, kept in self._of_seed(line.seed):
            if kept.includes(line):
                return self._files.branch(number)
        path = self._files.branch(self._number_for(line))
        replace_save(game, path, notes)
        self._outlines[path] = (stamp_of(str(path)), line)
        return path

    def keep_file(self, source: Path, saved: SavedGame) -> int:
        """The number of the branch that has just the game that is `saved` in this file."""
        line = Outline.of(saved)
        for number, kept in self._of_seed(line.seed):
            if kept == line:
                return number
        number = self._number_for(line)
        write_output(self._files.branch(number), read_file(source, limit=SAVE_BYTES), Output.SAVE)
        return number

    def described(self, game: Game) -> list[Json]:
        """Each branch, as it compares with the game on the table."""
        current = Outline.of(SavedGame.of(game))
        described = []
        for number, path in self._files.branches().items():
            entry: Json = {"number": number, "file": path.name}
            with suppress(RulesError, OSError):  # one that cannot be read is listed all the same
                entry["time"] = path.stat().st_mtime_ns // 1_000_000
                entry |= _compared(self._outline(path), current)
            described.append(entry)
        return described

    def _number_for(self, line: Outline) -> int:
        """A line that has been played on takes the place of the branch that it grew from."""
        for number, kept in self._of_seed(line.seed):
            if line.includes(kept):
                return number
        return self._files.free_number()

    def _of_seed(self, seed: int) -> Iterator[tuple[int, Outline]]:
        for number, path in self._files.branches().items():
            with suppress(RulesError):
                if path in self._outlines or read_header(path).seed == seed:  # a whole save takes long to read
                    yield number, self._outline(path)

    def _outline(self, path: Path) -> Outline:
        stamp = stamp_of(str(path))
        if path not in self._outlines or self._outlines[path][0] != stamp:
            self._outlines[path] = (stamp, Outline.of(read_save(path)))
        return self._outlines[path][1]


def _answer(chose: e.Chose) -> Answer:
    return Answer(chose.seat, e.say(chose.words), chose.index)


def _compared(line: Outline, current: Outline) -> Json:
    """A game with another seed has no `fork`."""
    entry: Json = {
        "seed": str(line.seed),
        "length": _decisions(line.answers),
        "over": line.is_over,
        "sameRules": line.has_rules_of(current),
        "current": current.includes(line),
    }
    if line.seed == current.seed:
        shared = line.shared_with(current)
        entry["fork"] = _decisions(line.answers[:shared])
        if shared < len(line.answers):
            entry["next"] = {"seat": line.answers[shared].seat, "label": line.answers[shared].label}
    return entry


def _decisions(answers: tuple[Answer, ...]) -> int:
    return sum(answer.seat is not None for answer in answers)
