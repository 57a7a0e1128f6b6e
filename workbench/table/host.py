"""Runs one table: takes answers, moves the bots, branches, and reloads the scripts.

Requests come from many threads, and one more thread moves the bots. Whatever changes the table holds the lock, saves
the game, and only then replaces the `Moment` that readers see. So readers need no lock, and nobody is ever shown a
position that a crash could lose.
"""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.commands import shell_line
from rulebender.interpreter.history import events as e
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.saves import SavedGame, read_save, reopen
from rulebender.interpreter.timeline import Timeline, choices_in
from rulebender.workbench.session.seating import Seating
from rulebender.workbench.session.session import Session
from rulebender.workbench.table.script_watcher import ScriptWatcher
from rulebender.workbench.table.table_files import TableFiles

_SECONDS_BETWEEN_LOOKS = 0.2  # at the scripts


class Refused(Exception):
    """A request that does not fit the table as it is now. Nothing has changed."""


@frozen
class Moment:
    """All that readers need.

    `turn` names the decision that is waiting, and `stamp` changes with anything at all. `notice` and `errors` may tell
    secrets, and are for the designer alone.
    """

    timeline: Timeline
    turn: str = ""
    stamp: str = ""
    notice: str = ""
    errors: str = ""
    paused: bool = False


@frozen
class TableNotes:
    """What a table notes in its saves. A save lists every param, but only the `settings` outlast an edit to one."""

    settings: Mapping[str, object]
    check: bool
    dealt_again: bool

    @classmethod
    def of(cls, saved: SavedGame) -> TableNotes | None:
        match saved.notes.get("table"):
            case {"set": dict(settings), **rest}:
                return cls(settings, rest.get("check") is True, rest.get("dealt_again") is True)
        return None

    def as_json(self) -> dict[str, Any]:
        return {"set": dict(self.settings), "check": self.check, "dealt_again": self.dealt_again}


class Host:
    """A bot waits `pace` seconds before each move, so that people can follow it. `report` writes to the terminal."""

    def __init__(
        self,
        rules: Rules,
        seating: Seating,
        files: TableFiles,
        *,
        pace: float = 0.0,
        check: bool = False,
        report: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.rules = rules
        self.seating = seating
        self.files = files
        self.report = report
        self.moment = Moment(Timeline(()))  # until `begin` or `open`
        self._session = Session(self.moment.timeline, seating, files.path)
        self._notes = TableNotes(rules.changed, check, dealt_again=False)
        self._watcher = ScriptWatcher(rules)
        self._pace = pace
        self._moved_at = 0.0
        self._lock = threading.RLock()
        self._stirred = threading.Event()
        self._closing = threading.Event()
        # The game that a reload cut short. Until somebody moves, the next reload tries all of it again.
        self._intended: SavedGame | None = None

    # ------------------------------------------------------------ what people ask for

    def begin(self, seed: int | None) -> None:
        self._play(Timeline.start(self.rules, seed, check=self._notes.check))

    def open(self, saved: SavedGame) -> None:
        """Goes on from a saved game, as far as it fits the rules."""
        if saved.is_of_bundled(self.rules) and not saved.was_saved_under(self.rules):
            # Only this game goes on under the scripts of its time: the next deal has today's.
            reopened = reopen(saved, self.rules)
            self._notes = evolve(self._notes, check=self._checks(saved, reopened.rules))
            self._follow(saved, reopened.rules, reopened.notice)
        else:
            noted = TableNotes.of(saved)
            self.rules = self.rules.with_params(noted.settings if noted else saved.params)
            dealt_again = self._notes.dealt_again or (noted is not None and noted.dealt_again)
            self._notes = TableNotes(self.rules.changed, self._checks(saved, self.rules), dealt_again)
            self._follow(saved, self.rules, "" if saved.was_saved_under(self.rules) else "The scripts have changed.")
        failure = saved.notes.get("failure")
        if isinstance(failure, str) and not self.moment.timeline.failure:
            self._show(notice=f"This game was saved as a failure: {failure} {self.moment.notice}".strip())

    def answer(self, turn: str, option: int, seats: Sequence[int] | None, position: int | None = None) -> None:
        """`seats` are those that the asker plays, or None for the designer, who may also answer an earlier decision."""
        with self._lock:
            timeline = self._current(turn)
            line = timeline if position is None else timeline.until(position)
            decision = line.game.decision
            if not decision or not (seats is None or decision.player in seats):
                raise Refused("That decision is not yours to make.")
            if not 0 <= option < len(decision.options):
                raise Refused("There is no such option.")
            after = line.choose(option)
            self._play(after, "" if line is timeline else self._keep_as_branch())

    def branch(self, turn: str, position: int) -> None:
        with self._lock:
            timeline = self._current(turn)
            if position >= timeline.end:
                raise Refused("This is the latest position already.")
            self._play(timeline.until(position), self._keep_as_branch())

    def return_to(self, turn: str, branch: int) -> None:
        with self._lock:
            self._current(turn)
            path = self.files.branches().get(branch)
            if not path:
                raise Refused("There is no such branch.")
            saved = read_save(path)
            kept = self._keep_as_branch()
            self.open(saved)
            self._show(notice=f"Back in branch {branch}. {self.moment.notice or kept}")

    def deal_again(self, turn: str) -> None:
        with self._lock:
            self._current(turn)
            self._notes = evolve(self._notes, dealt_again=True)
            self._play(Timeline.start(self.rules, None, check=self._notes.check), self._keep_as_branch())

    def pause(self, paused: bool) -> None:
        with self._lock:
            self._show(paused=paused)

    # ------------------------------------------------------------ what happens by itself

    def run(self) -> None:
        """Until `close`, moves the bots and watches the scripts."""
        looked_at = time.monotonic()
        while not self._closing.is_set():
            self._stirred.clear()
            if time.monotonic() - looked_at >= _SECONDS_BETWEEN_LOOKS:
                looked_at = time.monotonic()
                if self._watcher.has_seen_a_change():
                    self._reload()
            rest = self._moved_at + self._pace - time.monotonic()
            if rest > 0:
                self._stirred.wait(min(rest, _SECONDS_BETWEEN_LOOKS))
            elif not self._move_bot():
                self._stirred.wait(_SECONDS_BETWEEN_LOOKS)

    def close(self) -> None:
        self._closing.set()
        self._stirred.set()

    def _move_bot(self) -> bool:
        """Whether a bot had a decision. It thinks without the lock, and is ignored if the table has moved on."""
        moment = self.moment
        game = moment.timeline.game
        seat = self._session.bot_asked(game)
        if seat is None or moment.paused:
            return False
        try:
            if game.decisions >= limits.DECISIONS:
                raise RulesError(f"the game has reached the limit of {limits.DECISIONS:,} decisions")
            self.answer(moment.turn, self._session.automatic_answer(game), [seat])
        except Refused:
            pass
        except Exception as error:  # a bot may be anybody's code, and the table must outlive it
            with self._lock:
                self._show(paused=True, notice=f"The bots are paused. {error}")
                self.report(self.moment.notice)
        return True

    def _reload(self) -> None:
        try:
            rules = self._watcher.load(self._notes.settings)
            with self._lock:
                if rules.digest != self.rules.digest:
                    saved = self._intended or SavedGame.of(self.moment.timeline.game)
                    self._follow(saved, rules, "The scripts were reloaded.")
                    self.rules = rules
                self._show(errors="")
        except RulesError as error:
            with self._lock:
                if str(error) != self.moment.errors:
                    self._show(errors=str(error))
                    self.report(str(error))

    # ------------------------------------------------------------ changing the moment

    def _current(self, turn: str) -> Timeline:
        if turn != self.moment.turn:
            raise Refused("The game had moved on, so that was not played.")
        return self.moment.timeline

    def _checks(self, saved: SavedGame, rules: Rules) -> bool:
        """Invariants are checked if they were at its table, or if it is a game that ends by breaking one."""
        if self._notes.check:
            return True
        if noted := TableNotes.of(saved):
            return noted.check
        line, taken = saved.follow(rules, check=True)
        return taken == len(choices_in(saved.events)) and bool(line.failure and line.failure.invariant)

    def _follow(self, saved: SavedGame, rules: Rules, news: str) -> None:
        """`news` says why the rules may not be those of the saved game."""
        line, taken = saved.follow(rules, check=self._notes.check)
        choices = choices_in(saved.events)
        is_cut_short = taken < len(choices)
        notice = [news, _first_difference(saved, rules)] if news else []
        if is_cut_short:
            notice.append(_why_cut_short(line, choices, taken))
            if saved is not self._intended and self.files.path.exists():
                kept = self.files.set_aside()
                again = shell_line(["rulebender", "serve", str(kept)])
                notice.append(f"All of it is kept in {kept.name}. To go on with it under its own scripts: {again}")
        elif news:
            notice.append("Every decision still fits.")
        # Bots would play on at once, over the place that the designer wants to see.
        has_bots = len(self.seating.humans(line.game)) < rules.seats
        self._play(line, " ".join(filter(None, notice)), pause=is_cut_short and has_bots)
        self._intended = saved if is_cut_short else None
        if self.moment.notice:
            self.report(self.moment.notice)

    def _play(self, timeline: Timeline, notice: str = "", *, pause: bool = False) -> None:
        """A pause that a reload caused ends with the next change; one that the designer asked for does not."""
        self._session.notes["table"] = self._notes.as_json()
        self._session.save_and_go_to(timeline.settled())
        paused = pause or (self.moment.paused and not self._intended)
        self._intended = None
        self._moved_at = time.monotonic()
        self.moment = Moment(self._session.timeline, _token(), _token(), notice, self.moment.errors, paused)
        self._stirred.set()
        if self.moment.timeline.failure:
            self.report(str(self.moment.timeline.failure))

    def _show(self, **changes: Any) -> None:
        if evolve(self.moment, **changes) != self.moment:
            self.moment = evolve(self.moment, **changes, stamp=_token())
            self._stirred.set()

    def _keep_as_branch(self) -> str:
        path = self.files.save_branch(self._session.game, self._session.notes)
        return f"The game as it was is kept in {path.name}."


def _token() -> str:
    return secrets.token_hex(8)


def _why_cut_short(line: Timeline, choices: list[e.Chose], taken: int) -> str:
    made = sum(chose.seat is not None for chose in choices)
    why = "the rules fail" if line.failure else f'"{e.say(choices[taken].words)}" is not on offer'
    return f"The game fits for {line.end} of its {made} decisions: then {why}."


def _first_difference(saved: SavedGame, rules: Rules) -> str:
    """One that stops the game is told by `_why_cut_short`."""
    difference = saved.difference_under(rules)
    if not difference or difference.endswith(("is not on offer", "the rules fail")):
        return ""
    return f"The first difference: {difference}."
