"""Runs a program's `test` blocks, whose lines of script are compiled with the game, and reports each failure."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.tags import Responder
from rulebender.dsl.program import Program, Routine, Test, steps as st
from rulebender.dsl.source import printable
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.narration import narrate
from rulebender.interpreter.rules import CompiledGame, Rules
from rulebender.workbench.testing.faults import Broken
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.referee import review
from rulebender.workbench.testing.scenario_flow import Turn
from rulebender.workbench.testing.scenario_runner import Runner

_LOG_LINES = 25
_SETTINGS_KEPT = 100


@frozen
class Outcome:
    """`failure` is the whole report, or None if the test passed. `game` is as the test left it."""

    test: Test
    failure: str | None
    game: Game | None = None


@frozen
class _Played:
    game: Game | None
    error: RulesError | Broken | None = None
    turns: Sequence[Turn] = ()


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
    ) -> None:
        self.tests = list(program.tests.values() if tests is None else tests)
        self.params = params or {}
        self.laws = laws
        routines: list[Routine] = []
        for test in self.tests:
            routines += test.routines()
        self.compiled = CompiledGame(program, routines, covering=covering)
        self._rules_by_settings: dict[str, Rules] = {}

    def run(self, test: Test) -> Outcome:
        played = self._play(test, {})
        if not played.error:
            return Outcome(test, None, played.game)
        report = played.error.located() if isinstance(played.error, GameError) else str(played.error)
        report += printable("".join(f"\n  {turn}" for turn in played.turns))
        if played.game:
            report += _end_of_the_log(played.game)
        return Outcome(test, report, played.game)

    def passes(self, test: Test, params: Mapping[str, object]) -> bool:
        """Under some further settings, and without the cost of a report."""
        return not self._play(test, params).error

    def _play(self, test: Test, params: Mapping[str, object]) -> _Played:
        runner = None
        try:
            runner = Runner(self._rules_for(test, params), test)
            runner.play()
            if self.laws and _only_plays(test):
                review(runner.game, self.laws)
        except (RulesError, Broken) as error:
            turns = runner.turns if runner else ()
            if isinstance(error, GameError) and error.game:
                return _Played(error.game, error, turns)
            return _Played(runner.game if runner else None, error, turns)
        return _Played(runner.game)

    def _rules_for(self, test: Test, params: Mapping[str, object]) -> Rules:
        settings = {**self.params, **params, **test.settings}
        key = repr(settings)
        if key not in self._rules_by_settings:
            if len(self._rules_by_settings) >= _SETTINGS_KEPT:
                self._rules_by_settings.clear()
            self._rules_by_settings[key] = self.compiled.unchecked_rules(settings, test.span)
        return self._rules_by_settings[key]


def _only_plays(test: Test) -> bool:
    actions = [part for part in st.walk(test.steps) if isinstance(part, st.Action)]
    others = [action for action in actions if not _is_a_players_answer(action)]
    return bool(others) and all(isinstance(action, st.Start) for action in others)


def _is_a_players_answer(action: st.Action) -> bool:
    return isinstance(action, st.Answer) and action.responder is Responder.PLAYER


def _end_of_the_log(game: Game) -> str:
    lines = narrate(game.events)
    if not lines:
        return ""
    shown = ["", "  The log:"]
    if len(lines) > _LOG_LINES:
        shown.append("    ...")
    shown += [f"    {'  ' * line.depth}{line.text}" for line in lines[-_LOG_LINES:]]
    return printable("\n".join(shown))
