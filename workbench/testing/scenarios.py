"""Runs a program's `test` blocks, whose lines of script are compiled with the game, and reports each failure."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache, partial

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import Program, Routine, steps as st
from rulebender.dsl.program.steps import Test
from rulebender.dsl.source import Span, printable
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.narration import narrate
from rulebender.interpreter.rules import CompiledGame, Rules
from rulebender.workbench.testing.faults import Broken
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.property_example import Example
from rulebender.workbench.testing.property_positions import Positions
from rulebender.workbench.testing.property_report import example_lines, nothing_checked, plain_test
from rulebender.workbench.testing.property_search import Search
from rulebender.workbench.testing.property_settings import open_settings
from rulebender.workbench.testing.property_trial import Case, Failed, Trial
from rulebender.workbench.testing.referee import review
from rulebender.workbench.testing.scenario_runner import Played, play_test

_LOG_LINES = 25
_SETTINGS_KEPT = 100
_SEEDS_KEPT = 2  # of those whose positions have been played

# Given some further settings, whether one example of a property passes under them.
Replay = Callable[[Mapping[str, object]], bool]


@frozen
class Tried:
    """What became of the examples of a property. `unreached` are the expectations that none came to."""

    examples: int
    discarded: int
    is_exhaustive: bool
    unreached: Sequence[Span]


@frozen
class Outcome:
    """`failure` is the whole report, or None if the test passed. `game` is as the test left it.

    Only a property has `tried`.
    """

    test: Test
    failure: str | None
    game: Game | None = None
    tried: Tried | None = None


class Scenarios:
    """Some of a program's tests, compiled together. `params` apply to each, under the test's own.

    A test that only plays a game from its `start`, and expects nothing, is held to the free `laws` given.
    """

    def __init__(
        self,
        program: Program,
        tests: Iterable[Test] | None = None,
        params: Mapping[str, object] | None = None,
        *,
        covering: bool = False,
        laws: Collection[Law] = (),
        search: Search | None = None,
    ) -> None:
        self.tests = list(program.tests.values() if tests is None else tests)
        self.params = params or {}
        self.laws = laws
        self.search = search or Search()
        routines: list[Routine] = []
        for test in self.tests:
            routines += test.routines()
        self.compiled = CompiledGame(program, routines, covering=covering)
        self._rules_by_settings: dict[str, Rules] = {}
        self._positions = lru_cache(_SEEDS_KEPT)(Positions)

    def run(self, test: Test) -> Outcome:
        if test.is_property:
            return self._run_property(test)
        result = self._play(test, {})
        return Outcome(test, _report(result), result.game)

    def passes(self, test: Test, params: Mapping[str, object]) -> bool:
        """Of a plain test: under some further settings, and without the cost of a report."""
        return not self._play(test, params).error

    def _play(self, test: Test, params: Mapping[str, object]) -> Played:
        try:
            rules = self._rules_for(test, params)
        except RulesError as error:
            return Played(None, error)
        result = play_test(rules, test, Example())
        if result.game and not result.error and self.laws and _only_plays(test):
            try:
                review(result.game, self.laws)
            except (RulesError, Broken) as error:
                return Played(result.game, error)
        return result

    # ------------------------------------------------------------ properties

    def replays(self, test: Test) -> list[Replay]:
        """One for each example of a property, or none if the property fails."""
        try:
            trial = self._trial(test)
            self.search.carry_out(trial)
        except (RulesError, Failed):
            return []
        self._positions.cache_clear()  # so that the replays run all the code that the examples rest on
        return [partial(self._passes_again, trial, case) for case in trial.kept.values()]

    def _passes_again(self, trial: Trial, case: Case, params: Mapping[str, object]) -> bool:
        try:
            return not trial.again(case, self._rules_for(trial.test, {**case.settings, **params})).error
        except RulesError:
            return False

    def _trial(self, test: Test) -> Trial:
        rules = self._rules_for(test, {})
        return Trial(test, rules, open_settings(test, rules, [*self.params, *test.settings]), self._positions)

    def _run_property(self, test: Test) -> Outcome:
        try:
            trial = self._trial(test)
        except RulesError as error:
            return Outcome(test, str(error))
        try:
            self.search.carry_out(trial)
        except Failed as failed:
            tried = Tried(len(trial.kept) + 1, len(trial.discarded), is_exhaustive=False, unreached=())
            result = trial.at_its_earliest(failed)
            return Outcome(test, _report_of_example(trial, result, failed.remarks), result.game, tried)
        unreached = [step.span for step in trial.unreached] if trial.kept else []
        tried = Tried(len(trial.kept), len(trial.discarded), trial.is_exhaustive, unreached)
        failure = None if trial.kept else str(nothing_checked(trial))
        return Outcome(test, failure, trial.last.game if trial.last else None, tried)

    def _rules_for(self, test: Test, params: Mapping[str, object]) -> Rules:
        settings = {**self.params, **params, **test.settings}
        key = repr(settings)
        if key not in self._rules_by_settings:
            if len(self._rules_by_settings) >= _SETTINGS_KEPT:
                self._rules_by_settings.clear()
            self._rules_by_settings[key] = self.compiled.unchecked_rules(settings, test.span)
        return self._rules_by_settings[key]


def _report(played: Played, example: Iterable[str] = ()) -> str | None:
    if not played.error:
        return None
    report = played.error.located() if isinstance(played.error, GameError) else str(played.error)
    report += printable("".join(f"\n  {line}" for line in (*played.turns, *example)))
    if played.game:
        report += _end_of_the_log(played.game)
    return report


def _report_of_example(trial: Trial, played: Played, remarks: Iterable[str]) -> str:
    report = _report(played, [*example_lines(trial, played), *remarks])
    assert report
    if block := plain_test(trial, played):
        report += printable(f"\n\nTo keep this example, paste this into the scripts:\n{block}")
    return report


def _only_plays(test: Test) -> bool:
    actions = [part for part in st.walk(test.steps) if isinstance(part, st.Action)]
    others = [action for action in actions if not isinstance(action, st.Answer)]
    return bool(others) and all(isinstance(action, st.Start) for action in others)


def _end_of_the_log(game: Game) -> str:
    lines = narrate(game.events)
    if not lines:
        return ""
    shown = ["", "  The log:"]
    if len(lines) > _LOG_LINES:
        shown.append("    ...")
    shown += [f"    {'  ' * line.depth}{line.text}" for line in lines[-_LOG_LINES:]]
    return printable("\n".join(shown))
