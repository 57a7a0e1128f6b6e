"""One run of `rulebender test`: the scenarios, then the hunt, then whatever else was asked for.

The scenarios and the hunt share one compiled program, so that coverage counts what either of them ran.
"""

import random
from collections.abc import Callable
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import RulesError, did_you_mean
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.game import Game
from rulebender.workbench.testing.coverage import Coverage, Tally
from rulebender.workbench.testing.drawn_recipes import drawn_recipes
from rulebender.workbench.testing.drawn_settings import params_named
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.guided_stage import GuidedStage
from rulebender.workbench.testing.hunting import Hunt
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.margins import margins
from rulebender.workbench.testing.mutation import Mutant, Mutants, Verdict
from rulebender.workbench.testing.plan import Plan, Results
from rulebender.workbench.testing.property_search import Search
from rulebender.workbench.testing.saved_failures import save_failure, saved_failures
from rulebender.workbench.testing.scenarios import Scenarios
from rulebender.workbench.testing.unreached import unreached

_GAMES_FOR_MUTANTS = 30
_SHARE_OF_SHRINKING_IN_MACHINE_CODE = 0.2  # which is far quicker at it


class Tester:
    """Each part of the run is a method, which adds to `results`.

    `progress` is told what is going on, for a person who waits, and `warn` what they should know.
    """

    def __init__(
        self,
        files: Files,
        plan: Plan,
        progress: Callable[[str], object] = lambda _: None,
        warn: Callable[[str], object] = lambda _: None,
    ) -> None:
        self.plan = plan
        self.results = Results()
        self._progress = progress
        self._warn = warn
        self._fixed = {name.strip() for name in plan.params}
        self.program = check(files, tests=plan.scenarios)
        self._coverage = Coverage(self.program)
        tests = filter(plan.includes, self.program.tests.values())
        search = Search(plan.seed, max(plan.examples, plan.any_examples), plan.failures)
        self.scenarios = Scenarios(self.program, tests, covering=True, laws=plan.laws, search=search)
        self.rules = self.scenarios.compiled.rules(plan.params)

    # ------------------------------------------------------------ what the plan comes to for this game

    @cached_property
    def varied(self) -> list[str]:
        """The params to draw. Raises `ValueError` if the plan names one that cannot be."""
        vary = list(self.plan.vary)
        fewest, most = self.program.seats
        if fewest < most:
            vary.append("player_count")  # a game for several numbers of players is tried with each, unasked
        return self._free_params(vary)

    def _free_params(self, vary: list[str]) -> list[str]:
        return [param.name for param in params_named(self.rules, vary) if param.name not in self._fixed]

    @cached_property
    def paths(self) -> list[str]:
        """The files to cover or mutate. Raises `ValueError` if a pattern of the plan names none."""
        paths = []
        for pattern in self.plan.within or ["*"]:
            paths += self._paths_matching(pattern)
        return paths

    def _paths_matching(self, pattern: str) -> list[str]:
        """A pattern is a part of a file's name within its game, or a path from the working folder."""
        files = self.program.files
        part = pattern.replace("\\", "/").removeprefix("./")
        absolute = Path(pattern).absolute().as_posix()
        paths = [path for path in files.contents if fnmatch(files.name(path), f"*{part}*") or path.startswith(absolute)]
        if not paths:
            hint = did_you_mean(pattern, map(files.name, files.contents))
            raise ValueError(f"none of the game's files has `{pattern}` in its name; {hint}".rstrip("; "))
        return paths

    # ------------------------------------------------------------ the parts of a run

    def run_scenarios(self) -> None:
        """Under their own settings alone: a scenario states what it expects of those, whatever is being hunted."""
        for test in self.scenarios.tests:
            outcome = self.scenarios.run(test)
            self.results.outcomes.append(outcome)
            if outcome.game:
                self._coverage.watch(outcome.game)

    def hunt(self) -> None:
        plan = self.plan
        if not self.program.main or not plan.examples:
            return

        def watch(game: Game) -> None:
            self._coverage.watch(game)
            self._progress(f"Playing: {hunt.games} of {plan.examples} games")

        def on_fault(fault: Fault) -> None:
            self._progress(f"Found a failure after {fault.game.decisions} decisions; shrinking it")

        def on_native_batch() -> None:
            self._progress(f"In machine code: {hunt.native_games} of {plan.native}")

        self._coverage.take_stock(self.scenarios.compiled)  # what the scenarios reached is not the hunt's
        hunt = Hunt(self.rules, plan.laws, plan.shrink_seconds, plan.keep_going, watch, on_fault)
        if plan.failures:
            hunt.retry(saved_failures(self.rules, plan.failures, self._fixed))
        hunt.explore(plan.examples, plan.seed, self.varied, plan.most_decisions)
        hunt.sweep(plan.native, plan.seed, on_native_batch)
        if plan.effort:
            hunt.guide(self._guided_stage())
        self._record(hunt)
        if plan.failures:
            self._save_failures(hunt, plan.failures)

    def _guided_stage(self) -> GuidedStage:
        plan = self.plan
        return GuidedStage(
            effort=plan.effort,
            seed=plan.seed,
            must_end=Law.ENDING in plan.laws,
            shortening=plan.shrink_seconds * _SHARE_OF_SHRINKING_IN_MACHINE_CODE,
            folder=plan.failures,
            fresh=plan.fresh,
            progress=self._progress,
            warn=self._warn,
        )

    def _record(self, hunt: Hunt) -> None:
        results = self.results
        results.hunt = hunt
        results.varied = self.varied
        results.unvaried = [name for name in self._free_params(["all"]) if name not in self.varied]
        reach = self._coverage.take_stock(self.scenarios.compiled, hunt.guided.reach if hunt.guided else None)
        if hunt.is_over:  # one that stopped early leaves much unreached through no fault of the rules
            return
        reach.endings.update(hunt.endings)
        results.idle = self._coverage.idle_invariants()
        results.unreached = unreached(self.program, reach)
        if hunt.guided:
            broken = {find.fault.name for find in hunt.finds.values()}
            calls = margins(self.program, hunt.guided.approaches)
            results.margins = [margin for margin in calls if margin.invariant.name not in broken]

    def _save_failures(self, hunt: Hunt, folder: Path) -> None:
        for key, find in hunt.finds.items():
            try:
                self.results.saved[key] = save_failure(find.fault, self.rules, folder)
            except RulesError as error:
                self._warn(f"The failing game was not saved: {error.diagnostics[0].message}")

    def measure_coverage(self) -> Tally:
        self._coverage.take_stock(self.scenarios.compiled)
        self.results.tally = self._coverage.tally(set(self.paths))
        return self.results.tally

    def mutate(self, sample: int | None = None) -> list[Verdict]:
        """With a `sample`, only so many mutants are tried."""
        plan = self.plan
        mutants = Mutants(self.program.files, plan.includes)
        chosen = [mutant for mutant in mutants.all if mutant.span.source.path in self.paths]
        self.results.mutants = len(chosen)
        if sample is not None and sample < len(chosen):
            chosen = _sample_in_order(chosen, sample, plan.seed)
        games = min(plan.examples, _GAMES_FOR_MUTANTS) if self.program.main else 0
        mutants.survey(drawn_recipes(mutants.rules(plan.params), self.varied, plan.seed, games))
        verdicts: list[Verdict] = []
        for mutant in chosen:
            self._progress(f"Mutating: {len(verdicts)} of {len(chosen)}")
            verdicts.append(mutants.judge(mutant))
        self.results.verdicts = verdicts
        return verdicts


def _sample_in_order(mutants: list[Mutant], size: int, seed: int) -> list[Mutant]:
    indexes = random.Random(seed).sample(range(len(mutants)), size)
    return [mutants[index] for index in sorted(indexes)]
