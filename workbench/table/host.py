"""Runs one table: takes answers, branches, takes moves back, and replays the game when the scripts change.

Requests come from many threads, and one more thread moves the bots. Whatever changes the table holds the lock, saves
the game, and only then replaces the `Moment` that readers see. So readers need no lock, and nobody is ever shown a
position that a crash could lose.
"""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.saves import SavedGame, read_save, reopen
from rulebender.interpreter.timeline import Timeline, choices_in
from rulebender.workbench.session.seating import Seating
from rulebender.workbench.session.session import Session
from rulebender.workbench.table import notices
from rulebender.workbench.table.branches import Branches
from rulebender.workbench.table.notices import Notice, sentences
from rulebender.workbench.table.script_watcher import ScriptWatcher
from rulebender.workbench.table.table_files import TableFiles
from rulebender.workbench.table.table_notes import TableNotes
from rulebender.workbench.table.take_backs import Stage, TakeBack, moves_of


class Refused(Exception):
    """A request that does not fit the table as it is now. Nothing has changed."""


@frozen
class Moment:
    """All that readers need.

    `turn` names the decision that is waiting, and `stamp` changes with anything at all. `notice` and `errors` may tell
    secrets, and are for the designer alone. `take_back` is the latest request, which may have been settled.
    """

    timeline: Timeline
    turn: str = ""
    stamp: str = ""
    notice: Notice | None = None
    errors: str = ""
    paused: bool = False
    take_back: TakeBack | None = None

    @property
    def open_request(self) -> TakeBack | None:
        return self.take_back if self.take_back and self.take_back.is_open else None

    @property
    def holds_bots(self) -> bool:
        return self.paused or self.open_request is not None


@frozen
class _Cut:
    """The whole of a game that an edit cut short. Until somebody moves, the next edit tries all of it again."""

    saved: SavedGame
    branch: int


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
        self.pace = pace
        self.report = report
        self.when_seats_change: Callable[[], None] = lambda: None
        self.moment = Moment(Timeline(()))  # until `begin`, `open` or `resume`
        self.moved_at = 0.0
        self.changed = threading.Event()
        self.session = Session(self.moment.timeline, seating, files.path)
        self.branches = Branches(files)
        self.scripts = ScriptWatcher(rules)
        self._notes = TableNotes(rules.changed, check)
        self._cut: _Cut | None = None
        self._lock = threading.RLock()

    # ------------------------------------------------------------ putting a game on the table

    def begin(self, seed: int | None) -> None:
        self._play(Timeline.start(self.rules, seed, check=self._notes.check))

    def open(self, saved: SavedGame, source: Path) -> None:
        """Goes on from the game that is saved in a file, as far as it fits the rules."""
        rules, news = self._take_settings_of(saved)
        self._follow(saved, source, rules, news)
        failure = saved.notes.get("failure")
        if isinstance(failure, str) and not self.moment.timeline.failure:
            self.announce(f"This game was saved as a failure: {failure.rstrip('.')}.")

    def resume(self, saved: SavedGame) -> None:
        """Goes on from the table's own file, with the bots paused if they were, and remembering a cut."""
        if noted := TableNotes.of(saved):
            self._notes = evolve(self._notes, paused=noted.paused, dealt_again=noted.dealt_again)
            if noted.cut is not None:
                with suppress(RulesError):  # the branch may have been deleted
                    self._cut = _Cut(read_save(self.files.branch(noted.cut)), noted.cut)
        self.open(self._cut.saved if self._cut else saved, self.files.path)

    def announce(self, news: str) -> None:
        """Puts it at the start of the notice."""
        notice = self.moment.notice
        self._show(notice=Notice(sentences(news, notice.text if notice else "")))

    # ------------------------------------------------------------ what people ask for

    def answer(self, turn: str, option: int, seats: Sequence[int] | None, position: int | None = None) -> None:
        """`seats` are those that the asker plays, or None for the designer, who may also answer an earlier decision."""
        with self._lock:
            timeline = self._current(turn)
            line = timeline if position is None else timeline.until(position)
            decision = line.game.decision
            if not decision or decision.player is None or not (seats is None or decision.player in seats):
                raise Refused("That decision is not yours to make.")
            if not 0 <= option < len(decision.options):
                raise Refused("There is no such option.")
            after = line.choose(option)
            if line is not timeline:
                self._leave_for(after)
            elif request := self.moment.open_request:  # to play on is to refuse
                self._play(after, take_back=request.after_reply(decision.player, agrees=False))
            else:
                self._play(after)

    def branch(self, turn: str, position: int) -> None:
        with self._lock:
            timeline = self._current(turn)
            if position >= timeline.end:
                raise Refused("This is the latest position already.")
            self._leave_for(timeline.until(position))

    def return_to(self, turn: str, branch: int) -> None:
        with self._lock:
            self._current(turn)
            path = self.files.branches().get(branch)
            if not path:
                raise Refused("There is no such branch.")
            kept = self._keep_as_branch()
            saved = read_save(path)  # only now, as the game that was just kept may have grown from it
            self._show(notice=None)
            self.open(saved, path)
            is_news = kept != path and not self.moment.notice
            self.announce(sentences(f"Back in branch {branch}.", notices.kept_in(kept) if is_news else ""))

    def deal_again(self, turn: str) -> None:
        with self._lock:
            self._current(turn)
            self._notes = evolve(self._notes, dealt_again=True)
            self._leave_for(Timeline.start(self.rules, None, check=self._notes.check))

    def pause(self, paused: bool) -> None:
        with self._lock:
            self._save(self.moment.timeline, evolve(self._notes, paused=paused))
            notice = self.moment.notice
            is_stale = notice and notice.ends_with_pause and not paused
            self._show(paused=paused, notice=None if is_stale else notice)

    def dismiss(self, notice_time: int) -> None:
        with self._lock:
            if self.moment.notice and self.moment.notice.time == notice_time:
                self._show(notice=None)

    # ------------------------------------------------------------ taking a move back

    def ask_to_take_back(self, seat: int, moves: int) -> None:
        """The seat has made so many `moves`. The game goes back to its last real choice, if the other people agree."""
        with self._lock:
            timeline = self.moment.timeline
            if moves != moves_of(seat, timeline):
                raise Refused("The game had moved on, so nothing was taken back.")
            if self.moment.open_request:
                raise Refused("Somebody is already asking to take back a move.")
            position = self.session.last_real_choice(seat)
            if position is None:
                raise Refused("There is no choice to take back yet.")
            others = tuple(other for other in self.seating.humans(timeline.game) if other != seat)
            self._settle(TakeBack(seat, position, others))

    def reply_to_take_back(self, name: str, seat: int, *, agrees: bool) -> None:
        with self._lock:
            request = self.moment.open_request
            if not request or request.name != name:
                raise Refused("That request is no longer open.")
            self._settle(request.after_reply(seat, agrees=agrees))

    def _settle(self, request: TakeBack) -> None:
        if request.stage is Stage.AGREED:
            notice = f"Player {request.seat + 1} took back a move. {notices.kept_in(self._keep_as_branch())}"
            self._play(self.moment.timeline.until(request.position), notice, take_back=request)
        else:
            self._show(take_back=request)

    # ------------------------------------------------------------ what happens by itself

    def answer_for_bot(self, turn: str, option: int) -> None:
        """It is refused if the bots were stopped while this one thought."""
        with self._lock:
            if self.moment.holds_bots:
                raise Refused("The bots are paused.")
            self.answer(turn, option, None)

    def stop_bots(self, error: Exception) -> None:
        with self._lock:
            reason = str(error).removeprefix("error: ")
            notice = Notice(f"The bots are paused, as one could not move:\n{reason}", ends_with_pause=True)
            self._notes = evolve(self._notes, paused=True)
            self._show(paused=True, notice=notice)
            self.report(notice.text)

    def reload(self) -> None:
        """Loads the scripts again. If they have errors, those take the place of whatever the last reload had to say."""
        try:
            rules = self.scripts.load(self._notes.settings)
            with self._lock:
                if rules.digest != self.rules.digest or (self._cut and self.moment.errors):
                    saved = self._cut.saved if self._cut else SavedGame.of(self.moment.timeline.game)
                    self._follow(saved, self.files.path, rules, "The scripts were reloaded.", errors="")
                    self.rules = rules
                self._show(errors="")
        except RulesError as error:
            with self._lock:
                if str(error) != self.moment.errors:
                    self._show(errors=str(error), notice=None)
                    self.report(str(error))

    # ------------------------------------------------------------ following a saved game

    def _take_settings_of(self, saved: SavedGame) -> tuple[Rules, str]:
        """The rules that it goes on under, and why they may not be those that it was saved under."""
        if saved.is_of_bundled(self.rules) and not saved.was_saved_under(self.rules):
            # Only this game goes on under the scripts of its time: the next deal has today's.
            reopened = reopen(saved, self.rules)
            self._notes = evolve(self._notes, check=self._checks(saved, reopened.rules))
            return reopened.rules, reopened.notice
        noted = TableNotes.of(saved)
        self.rules = self.rules.with_params(noted.settings if noted else saved.params)
        self._notes = evolve(self._notes, settings=self.rules.changed, check=self._checks(saved, self.rules))
        return self.rules, "" if saved.was_saved_under(self.rules) else "The scripts have changed."

    def _checks(self, saved: SavedGame, rules: Rules) -> bool:
        """Invariants are checked if they were at its table, or if it is a game that ends by breaking one."""
        if self._notes.check:
            return True
        if noted := TableNotes.of(saved):
            return noted.check
        line, taken = saved.follow(rules, check=True)
        return taken == len(choices_in(saved.events)) and bool(line.failure and line.failure.invariant)

    def _follow(self, saved: SavedGame, source: Path, rules: Rules, news: str, **changes: Any) -> None:
        """`source` is a file that has the saved game, and `news` says why the rules may not be its own."""
        line, taken = saved.follow(rules, check=self._notes.check)
        cut = None
        fit = "Every decision still fits." if news else ""
        if taken < len(choices_in(saved.events)):
            cut = self._cut_of(saved, source)
            fit = notices.cut_short(saved, line, taken, self.files.branch(cut.branch))
        difference = notices.first_difference(saved, rules) if news else ""
        seats = notices.seats_changed(self._seats() or rules.seats, rules.seats)
        notice = sentences(news, seats, difference, fit)
        self._play(line, notice, cut, take_back=None, **changes)
        if notice:
            self.report(notice)

    def _cut_of(self, saved: SavedGame, source: Path) -> _Cut:
        if self._cut and self._cut.saved is saved:
            return self._cut
        return _Cut(saved, self.branches.keep_file(source, saved))

    # ------------------------------------------------------------ changing the moment

    def _current(self, turn: str) -> Timeline:
        if turn != self.moment.turn:
            raise Refused("The game had moved on, so that was not played.")
        return self.moment.timeline

    def _seats(self) -> int:
        """There are none until a game is on the table."""
        return self.moment.timeline.game.rules.seats if self.moment.timeline.games else 0

    def _leave_for(self, timeline: Timeline) -> None:
        self._play(timeline, notices.kept_in(self._keep_as_branch()), take_back=None)

    def _keep_as_branch(self) -> Path:
        return self.branches.keep_game(self.session.game, self.session.notes)

    def _play(self, timeline: Timeline, notice: str = "", cut: _Cut | None = None, **changes: Any) -> None:
        """A cut pauses the bots until the next change, or they would play on over the place that is to be seen."""
        timeline = timeline.settled()
        seats_before = self._seats()
        self._save(timeline, evolve(self._notes, cut=cut.branch if cut else None))
        self._cut = cut
        self.moved_at = time.monotonic()
        has_bots = len(self.seating.humans(timeline.game)) < timeline.game.rules.seats
        paused = self._notes.paused or (cut is not None and has_bots)
        if notice:
            changes["notice"] = Notice(notice)
        self._show(timeline=timeline, turn=_token(), paused=paused, **changes)
        if timeline.failure:
            self.report(str(timeline.failure))
        if seats_before not in (0, self._seats()):
            self.when_seats_change()

    def _save(self, timeline: Timeline, notes: TableNotes) -> None:
        """If it cannot be saved, nothing changes."""
        self.session.save_and_go_to(timeline, {"table": notes.as_json()})
        self._notes = notes

    def _show(self, **changes: Any) -> None:
        if evolve(self.moment, **changes) != self.moment:
            self.moment = evolve(self.moment, **changes, stamp=_token())
            self.changed.set()


def _token() -> str:
    return secrets.token_hex(8)
