"""Runs one table: takes answers, moves the bots, branches, reloads the scripts, and saves before anybody is shown."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.history import events as e
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.saves import SavedGame, read_save
from rulebender.interpreter.timeline import Timeline, choices_in
from rulebender.workbench.bots import Player, player_named
from rulebender.workbench.table.scripts import Scripts
from rulebender.workbench.table.shelf import Shelf

HUMAN = "human"
_GLANCE = 0.2  # seconds between looks at the scripts


class Refused(Exception):
    """A request that does not fit the table as it is now. Nothing has changed."""


@frozen
class Moment:
    """All that readers need, replaced whole so that they take no lock.

    `turn` names the decision that is waiting, and `stamp` changes with anything at all. `notice` and `errors` may tell
    secrets, and are for the designer alone.
    """

    timeline: Timeline
    turn: str = ""
    stamp: str = ""
    notice: str = ""
    errors: str = ""
    paused: bool = False


class Host:
    """`players` names who sits in each seat, and a bot waits `pace` seconds so that people can follow it."""

    def __init__(
        self,
        rules: Rules,
        players: Sequence[str],
        shelf: Shelf,
        *,
        pace: float = 0.0,
        check: bool = False,
        report: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.rules, self.players, self.shelf = rules, tuple(players), shelf
        self.pace, self.check, self.report = pace, check, report
        self.moment = Moment(Timeline(()))  # until `begin` or `open`
        self._params: Mapping[str, object] = rules.changed
        self._scripts = Scripts(rules)
        self._bots: dict[tuple[str, int], Player] = {}
        self._lock = threading.RLock()
        self._stirred, self._closing = threading.Event(), threading.Event()
        self._moved, self._dealt_again = 0.0, False
        # The game that a reload cut short. Until somebody moves, the next reload tries all of it again.
        self._intended: SavedGame | None = None

    def is_human(self, seat: int) -> bool:
        return seat >= len(self.players) or self.players[seat] == HUMAN

    # ------------------------------------------------------------ what people ask for

    def begin(self, seed: int | None) -> None:
        self._play(Timeline.start(self.rules, seed, check=self.check))

    def open(self, saved: SavedGame) -> None:
        """Goes on from a saved game, as far as it fits the rules."""
        kept = saved.notes.get("table")
        if isinstance(kept, dict) and isinstance(kept.get("set"), dict):
            self.rules, check = self.rules.with_params(kept["set"]), self.check or kept.get("check") is True
            self._dealt_again |= kept.get("dealt_again") is True
        else:
            self.rules = self.rules.with_params(saved.params)
            check = self.check or _ends_by_breaking_an_invariant(saved, self.rules)
        self._params, self.check = self.rules.changed, check
        self._follow(saved, self.rules, "" if saved.was_saved_under(self.rules) else "The scripts have changed.")
        if not self.moment.timeline.failure and isinstance(found := saved.notes.get("failure"), str):
            self._show(notice=f"This game was saved as a failure: {found} {self.moment.notice}".strip())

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
            self._play(line.choose(option), self._leave() if line is not timeline else "")

    def branch(self, turn: str, position: int) -> None:
        with self._lock:
            if position >= (timeline := self._current(turn)).end:
                raise Refused("This is the latest position already.")
            self._play(timeline.until(position), self._leave())

    def return_to(self, turn: str, branch: int) -> None:
        with self._lock:
            self._current(turn)
            if not (path := self.shelf.branches().get(branch)):
                raise Refused("There is no such branch.")
            saved = read_save(path)
            left = self._leave()
            self.open(saved)
            self._show(notice=f"Back in branch {branch}. {self.moment.notice or left}")

    def deal_again(self, turn: str) -> None:
        with self._lock:
            self._current(turn)
            self._dealt_again = True
            self._play(Timeline.start(self.rules, None, check=self.check), self._leave())

    def pause(self, paused: bool) -> None:
        with self._lock:
            self._show(paused=paused)

    # ------------------------------------------------------------ what happens by itself

    def run(self) -> None:
        """Until `close`, moves the bots and watches the scripts."""
        glanced = time.monotonic()
        while not self._closing.is_set():
            self._stirred.clear()
            if time.monotonic() - glanced >= _GLANCE:
                glanced = time.monotonic()
                if self._scripts.have_changed():
                    self.reload()
            rest = self._moved + self.pace - time.monotonic()
            if rest > 0 or not self.move_bot():
                self._stirred.wait(min(rest, _GLANCE) if rest > 0 else _GLANCE)

    def close(self) -> None:
        self._closing.set()
        self._stirred.set()

    def move_bot(self) -> bool:
        """Whether a bot had a decision. It thinks without the lock, and is ignored if the table has moved on."""
        moment = self.moment
        game = moment.timeline.game
        seat = game.decision.player if game.decision else None
        if seat is None or self.is_human(seat) or moment.paused:
            return False
        try:
            if game.decisions >= limits.DECISIONS:
                raise RulesError(f"the game has reached the limit of {limits.DECISIONS:,} decisions")
            key = self.players[seat], game.seed or 0
            if key not in self._bots:
                self._bots[key] = player_named(*key)
            self.answer(moment.turn, self._bots[key].choose(game), [seat])
        except Refused:
            pass
        except Exception as error:  # a bot may be anybody's code, and the table must outlive it
            with self._lock:
                self._show(paused=True, notice=f"The bots are paused. {error}")
                self.report(self.moment.notice)
        return True

    def reload(self) -> None:
        try:
            rules = self._scripts.load(self._params)
            with self._lock:
                if rules.digest == self.rules.digest:
                    self._show(errors="")
                    return
                self._follow(self._intended or self._as_saved(), rules, "The scripts were reloaded.")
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

    def _follow(self, saved: SavedGame, rules: Rules, news: str) -> None:
        choices = choices_in(saved.events)
        start = Timeline.start(rules, saved.seed, manual_chance=saved.manual_chance, check=self.check)
        line, taken = start.follow(choices)
        notice, cut = [news, _first_difference(saved, rules) if news else ""], taken < len(choices)
        if cut:
            made = sum(chose.seat is not None for chose in choices)
            why = "the rules fail" if line.failure else f'"{e.say(choices[taken].words)}" is not on offer'
            notice += [f"The game fits for {line.end} of its {made} decisions: then {why}."]
        elif news:
            notice += ["Every decision still fits."]
        if cut and saved is not self._intended and self.shelf.path.exists():
            notice += [f"All of it is kept in {self.shelf.set_file_aside().name}."]
        # Bots would play on at once, over the place that the designer wants to see.
        self._play(line, " ".join(filter(None, notice)), pause=cut and set(self.players) != {HUMAN})
        self.rules, self._intended = rules, saved if cut else None
        if self.moment.notice:
            self.report(self.moment.notice)

    def _play(self, timeline: Timeline, notice: str = "", pause: bool = False) -> None:
        """A pause that a reload caused ends with the next change; one that the designer asked for does not."""
        timeline = timeline.settled()
        self.shelf.keep(timeline.game, self._notes)
        old = self.moment
        paused = pause or (old.paused and not self._intended)
        self._intended, self._moved = None, time.monotonic()
        self.moment = Moment(timeline, secrets.token_hex(8), secrets.token_hex(8), notice, old.errors, paused)
        self._stirred.set()
        if timeline.failure:
            self.report(str(timeline.failure))

    def _show(self, **changes: Any) -> None:
        if evolve(self.moment, **changes) != self.moment:
            self.moment = evolve(self.moment, **changes, stamp=secrets.token_hex(8))
            self._stirred.set()

    def _leave(self) -> str:
        return f"The game as it was is kept in {self.shelf.set_aside(self.moment.timeline.game, self._notes).name}."

    def _as_saved(self) -> SavedGame:
        game = self.moment.timeline.game
        rules = game.rules
        return SavedGame(rules.name, rules.digest, rules.params, game.seed or 0, game.manual_chance, game.events, {})

    @property
    def _notes(self) -> dict[str, Any]:
        """A save lists every param, but after an edit only those that were set should override the script."""
        kept = {"set": dict(self._params), "check": self.check, "dealt_again": self._dealt_again}
        return {"players": self.players, "table": kept}


def _first_difference(saved: SavedGame, rules: Rules) -> str:
    try:
        difference = saved.difference_under(rules)
    except GameError:
        return ""
    return (
        f"The first difference: {difference}."
        if difference and not difference.endswith(("is not on offer", "the rules fail"))
        else ""
    )


def _ends_by_breaking_an_invariant(saved: SavedGame, rules: Rules) -> bool:
    choices = choices_in(saved.events)
    line, taken = Timeline.start(rules, saved.seed, manual_chance=saved.manual_chance, check=True).follow(choices)
    return taken == len(choices) and bool(line.failure and line.failure.invariant)
