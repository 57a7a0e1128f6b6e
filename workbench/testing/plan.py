"""What one run of `rulebender test` is to do, and what comes of it."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import define, field, frozen

from rulebender.dsl.program.steps import Test
from rulebender.dsl.source import loosely
from rulebender.workbench.testing.coverage import Gap, Tally
from rulebender.workbench.testing.faults import FaultKey
from rulebender.workbench.testing.hunting import Hunt
from rulebender.workbench.testing.laws import FREE_LAWS, Law
from rulebender.workbench.testing.margins import Margin
from rulebender.workbench.testing.mutation import Verdict
from rulebender.workbench.testing.scenarios import Outcome
from rulebender.workbench.testing.unreached import Unreached

# They keep a plain run on a large game under half a minute.
DEFAULT_DECISIONS = 5_000
DEFAULT_EFFORT = 10


@frozen
class Plan:
    """The options of the command."""

    params: Mapping[str, object] = field(factory=dict)
    scenarios: bool = True
    only: Sequence[str] = ()  # picks scenarios, by a part of their name or of their file's
    examples: int = 100  # games to play under the referee
    any_examples: int = 0  # for each test that says `any`, if that is more than `examples` and than its default
    most_decisions: int | None = None  # after which no more of those are begun
    effort: float = 0  # of the guided hunt, in seconds, roughly
    fresh: bool = False  # whether that leaves unread what earlier ones have kept
    native: int = 0  # further games to play at random, in machine code
    seed: int = 0
    vary: Collection[str] = ()
    laws: Collection[Law] = tuple(FREE_LAWS)
    keep_going: bool = False
    shrink_seconds: float = 10
    failures: Path | None = None  # the folder in which failing games are kept
    within: Sequence[str] = ()  # picks the files to cover or mutate

    @classmethod
    def plain(cls, **options: Any) -> "Plan":
        """With the numbers of a plain `rulebender test`."""
        return cls(most_decisions=DEFAULT_DECISIONS, effort=DEFAULT_EFFORT, **options)

    def includes(self, test: Test) -> bool:
        if not self.scenarios:
            return False
        if not self.only:
            return True
        name = loosely(test.name)
        file = loosely(test.span.source.name)
        return any(part in name or part in file for part in map(loosely, self.only))


@define
class Results:
    """Filled in as the run goes on. `hunt`, `tally` and `verdicts` stay None if their part is not run."""

    outcomes: list[Outcome] = field(factory=list)
    hunt: Hunt | None = None
    varied: Sequence[str] = ()  # the params that were drawn
    unvaried: Sequence[str] = ()  # those that could have been
    saved: dict[FaultKey, Path] = field(factory=dict)
    idle: list[Gap] = field(factory=list)  # the invariants that were never exercised
    unreached: Unreached | None = None
    margins: list[Margin] = field(factory=list)
    tally: Tally | None = None
    mutants: int = 0  # how many there are, of which `verdicts` may be a sample
    verdicts: list[Verdict] | None = None

    @property
    def failed_scenarios(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.failure]

    @property
    def passed(self) -> bool:
        found_faults = self.hunt is not None and bool(self.hunt.finds)
        return not self.failed_scenarios and not found_faults
