"""One run of `rulebender test`: the scenarios, then the hunt, then whatever else was asked for."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from attrs import define, field, frozen

from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import RulesError, did_you_mean
from rulebender.dsl.program import Test
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import loosely
from rulebender.interpreter.game import Game
from rulebender.workbench.testing.coverage import Coverage, Gap, Tally
from rulebender.workbench.testing.hunting import Hunt, drawn_recipes
from rulebender.workbench.testing.laws import LAWS
from rulebender.workbench.testing.mutation import Mutants, Verdict
from rulebender.workbench.testing.remembered import recall, remember
from rulebender.workbench.testing.scenarios import Outcome, Scenarios
from rulebender.workbench.testing.strategies import params_named

_GAMES_FOR_MUTANTS = 30


@frozen
class Plan:
    """`only` picks scenarios by part of their name or file, and `within` the files to cover or mutate."""

    params: Mapping[str, object] = field(factory=dict)
    scenarios: bool = True
    only: Sequence[str] = ()
    examples: int = 100
    native: int = 5_000
    seed: int = 0
    vary: Collection[str] = ()
    laws: Collection[str] = tuple(LAWS)
    keep_going: bool = False
    shrink_seconds: float = 10
    failures: Path | None = None
    within: Sequence[str] = ()

    def includes(self, test: Test) -> bool:
        places = (loosely(test.name), loosely(test.span.source.name))
        return self.scenarios and (
            not self.only or any(loosely(part) in place for part in self.only for place in places)
        )


@define
class Results:
    outcomes: list[Outcome] = field(factory=list)
    hunt: Hunt | None = None
    varied: Sequence[str] = ()
    unvaried: Sequence[str] = ()
    saved: dict[tuple[str, str], Path] = field(factory=dict)
    idle: list[Gap] = field(factory=list)
    tally: Tally | None = None
    mutants: int = 0
    verdicts: list[Verdict] | None = None

    @property
    def passed(self) -> bool:
        return not any(outcome.failure for outcome in self.outcomes) and not (self.hunt and self.hunt.finds)


class Session:
    """`progress` is told what is going on, for a person who waits, and `warn` what they should know."""

    def __init__(
        self,
        files: Files,
        plan: Plan,
        progress: Callable[[str], object] = lambda _: None,
        warn: Callable[[str], object] = lambda _: None,
    ) -> None:
        self.plan, self.progress, self.warn, self.results = plan, progress, warn, Results()
        self.program = check(files, tests=plan.scenarios)
        self.coverage = Coverage(self.program)
        tests = filter(plan.includes, self.program.tests.values())
        self.scenarios = Scenarios(self.program, tests, covering=True, laws=plan.laws)
        self.rules = self.scenarios.compiled.rules(plan.params)

    @property
    def _fixed(self) -> set[str]:
        return {name.strip() for name in self.plan.params}

    @cached_property
    def varied(self) -> list[str]:
        """The params to draw. A game for several numbers of players is tried with each, unasked."""
        fewest, most = self.program.seats
        named = params_named(self.rules, [*self.plan.vary, *["player_count"] * (fewest < most)])
        return [param.name for param in named if param.name not in self._fixed]

    @cached_property
    def paths(self) -> list[str]:
        """Of the files that `within` names. Raises `ValueError` if it names none."""
        files, found = self.program.files, []
        for pattern in self.plan.within or ["*"]:
            wanted = "*" + pattern.replace("\\", "/").removeprefix("./") + "*"
            near = Path(pattern).absolute().as_posix()
            found += (named := [p for p in files.contents if fnmatch(files.name(p), wanted) or p.startswith(near)])
            if not named:
                hint = did_you_mean(pattern, map(files.name, files.contents))
                raise ValueError(f"none of the game's files has `{pattern}` in its name; {hint}".rstrip("; "))
        return found

    def run_scenarios(self) -> None:
        """Under their own settings alone: a scenario states what it expects of those, whatever is being hunted."""
        for test in self.scenarios.tests:
            self.results.outcomes.append(outcome := self.scenarios.run(test))
            if outcome.game:
                self.coverage.watch(outcome.game)

    def hunt(self) -> None:
        plan, results = self.plan, self.results
        if not self.program.main or not plan.examples:
            return

        def watch(game: Game) -> None:
            self.coverage.watch(game)
            self.progress(f"Playing: {hunt.games} of {plan.examples} games")

        hunt = results.hunt = Hunt(
            self.rules,
            plan.laws,
            plan.shrink_seconds,
            plan.keep_going,
            watch,
            lambda fault: self.progress(f"Found a failure after {fault.game.decisions} decisions; shrinking it"),
        )
        hunt.retry(recall(self.rules, plan.failures, self._fixed) if plan.failures else ())
        hunt.explore(plan.examples, plan.seed, self.varied)
        hunt.sweep(
            plan.native, plan.seed, lambda: self.progress(f"In machine code: {hunt.native_games} of {plan.native}")
        )
        results.varied = self.varied
        every = (param.name for param in params_named(self.rules, ["all"]))
        results.unvaried = [name for name in every if name not in self.varied and name not in self._fixed]
        results.idle = [] if hunt.is_over else self.coverage.idle_invariants(self.scenarios.compiled)
        for key, find in hunt.finds.items() if plan.failures else ():
            assert plan.failures
            try:
                results.saved[key] = remember(find.fault, self.rules, plan.failures)
            except RulesError as error:
                self.warn(f"The failing game was not saved: {error.diagnostics[0].message}")

    def measure_coverage(self) -> None:
        self.results.tally = self.coverage.tally(self.scenarios.compiled, self.paths)

    def mutate(self, sample: int | None = None) -> None:
        plan = self.plan
        mutants = Mutants(self.program.files, plan.includes)
        chosen = [mutant for mutant in mutants.all if mutant.span.source.path in self.paths]
        self.results.mutants = len(chosen)
        if sample is not None and sample < len(chosen):
            chosen = [chosen[at] for at in sorted(random.Random(plan.seed).sample(range(len(chosen)), sample))]
        games = min(plan.examples, _GAMES_FOR_MUTANTS) * bool(self.program.main)
        mutants.survey(drawn_recipes(mutants.rules(plan.params), self.varied, plan.seed, games))
        self.results.verdicts = []
        for mutant in chosen:
            self.progress(f"Mutating: {len(self.results.verdicts)} of {len(chosen)}")
            self.results.verdicts.append(mutants.judge(mutant))
