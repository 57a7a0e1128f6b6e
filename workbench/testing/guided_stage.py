"""The guided stage of `rulebender test`: a search under the settings asked for, and under a few drawn ones."""

from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path

from attrs import define, field, frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.hunts import Approach, Line, Probed, Reach
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.hunt_memory import MOST_ANSWERS, Memory, recall, remember
from rulebender.workbench.testing.searching import Search

_MOST_VARIANTS = 8


@frozen
class FailingLine:
    """A line of play that failed in machine code. It `never_ends` if it is random play from its end that does."""

    rules: Rules
    line: Line
    length: int  # in decisions, before it was shortened
    never_ends: bool


@define
class GuidedStage:
    """`folder` is where it keeps what it has reached for the next run. With `fresh`, it leaves that unread.

    `is_known` says, from an invariant's name, whether a game that breaks it has been found already.
    """

    effort: float
    seed: int
    must_end: bool
    shortening: float = 0
    folder: Path | None = None
    fresh: bool = False
    is_known: Callable[[str], bool] = lambda _: False
    progress: Callable[[str], object] = lambda _: None
    warn: Callable[[str], object] = lambda _: None

    tries: int = field(default=0, init=False)
    cut_off: int = field(default=0, init=False)
    recalled: int = field(default=0, init=False)  # how many trails of earlier runs it went on from
    settings_tried: int = field(default=0, init=False)
    # How many positions there are under the settings that were asked for, if it met them all and none failed.
    proved_in: int | None = field(default=None, init=False)
    reach: Reach = field(factory=Reach, init=False)
    approaches: list[Approach] = field(factory=list, init=False)
    _search: Search | None = field(default=None, init=False)

    def run(self, rules: Rules, variants: Sequence[Rules]) -> Generator[FailingLine, None, None]:
        """The drawn settings share half of the effort. The caller may stop at any failure, by closing this."""
        self.progress("Building the machine code for the guided hunt")
        probed = Probed.of(rules.program)
        others = [variant for variant in dict.fromkeys(variants) if variant != rules][:_MOST_VARIANTS]
        yield from self._run_under(probed, rules, self.effort / 2 if others else self.effort, is_asked_for=True)
        for variant in others:
            yield from self._run_under(probed, variant, self.effort / 2 / len(others), is_asked_for=False)

    @property
    def tries_so_far(self) -> int:
        return self.tries + (self._search.tries if self._search else 0)

    def _run_under(self, probed: Probed, rules: Rules, effort: float, *, is_asked_for: bool) -> Iterator[FailingLine]:
        folder = self.folder if is_asked_for else None
        memory = recall(rules, folder) if folder and not self.fresh else Memory()
        # Each run has luck of its own, or it would only go over the last one's ground.
        search = Search(probed, rules, self.seed + (memory.runs << 32), effort, must_end=self.must_end)
        self._search = search
        has_failed = False
        try:
            for failure in search.run(memory.trails):
                self.progress(f"Guided hunt: {search.share_done:.0%}, {self.tries_so_far:,} tries")
                if not failure:
                    continue
                has_failed = True
                hunter, lead = failure
                if lead.invariant and self.is_known(lead.invariant.name):
                    continue
                length = hunter.line_to(lead).decisions
                if not lead.never_ends:
                    self.progress(f"Found a failure after {length} decisions; shrinking it")
                    hunter.shorten(lead, probed.work_in(self.shortening))
                yield FailingLine(rules, hunter.line_to(lead), length, lead.never_ends)
        finally:
            self._take_stock(search)
            if folder:
                self._remember(search, memory, folder)
        if is_asked_for and search.is_exhaustive and not has_failed:
            self.proved_in = search.positions

    def _take_stock(self, search: Search) -> None:
        self._search = None
        self.settings_tried += 1
        self.tries += search.tries
        self.cut_off += search.cut_off
        self.reach.add(search.reach())
        for hunter in search.hunters:
            self.approaches += hunter.approaches()

    def _remember(self, search: Search, memory: Memory, folder: Path) -> None:
        """A search that was stopped before it had gone over the old trails leaves them as they are."""
        hunter = search.last_hunter
        if not hunter or hunter.tries <= len(memory.trails):
            return
        self.recalled = len(memory.trails)
        try:
            remember(Memory(memory.runs + 1, hunter.trails(MOST_ANSWERS)), search.rules, folder)
        except RulesError as error:
            self.warn(f"What the hunt reached was not kept: {error.diagnostics[0].message}")
