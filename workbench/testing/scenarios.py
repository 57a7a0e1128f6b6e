"""Runs `test` blocks.

A test is a list of steps: lines of script to run, answers to give, and things to expect. The lines of script are
compiled with the game, each as a routine of its own, and are run one at a time on a table that starts out empty. A
line may stop to ask a player something. The game then waits, and the steps that follow look at it or answer it.

A test should mention only what it is about, so that it survives changes to other rules. So after each step, whatever
needs no thought is done unasked: a choice with only one real option is taken, and chance picks at random. The one
subtle part is when not to do that, because the test has something to say about that very decision. `_awaits` reads
ahead in the test to tell.
"""

import re
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from typing import assert_never

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, RulesError, did_you_mean, either
from rulebender.dsl.program import Local, Program, Routine, Step, StepVerb, Test
from rulebender.dsl.source import loosely, printable
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.narration import narrate
from rulebender.interpreter.history.words import AS_SCRIPTED, in_words
from rulebender.interpreter.routines import Kept, Run, answer_routine, run_game, run_routine
from rulebender.interpreter.rules import CompiledGame, Rules
from rulebender.workbench.testing.faults import Broken
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.referee import review

_LOG_LINES = 25
_SETTINGS_KEPT = 100
_NUMBERED_COPY = re.compile(r"(?P<label>.*) #(?P<copy>[1-9][0-9]{0,8})")
_EXPECTATION_FAILS = "this expectation fails"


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
            for step in test.steps:
                routines += step.routines
        self.compiled = CompiledGame(program, routines, covering=covering)
        self._rules_by_settings: dict[str, Rules] = {}

    def run(self, test: Test) -> Outcome:
        played = self._play(test, {})
        if not played.error:
            return Outcome(test, None, played.game)
        report = played.error.located() if isinstance(played.error, GameError) else str(played.error)
        if played.game:
            report += _end_of_the_log(played.game)
        return Outcome(test, report, played.game)

    def passes(self, test: Test, params: Mapping[str, object]) -> bool:
        """Under some further settings, and without the cost of a report."""
        return not self._play(test, params).error

    def _play(self, test: Test, params: Mapping[str, object]) -> _Played:
        runner = None
        try:
            runner = _Runner(self._rules_for(test, params), test)
            runner.play()
            if self.laws and _only_plays(test):
                review(runner.game, self.laws)
        except (RulesError, Broken) as error:
            if isinstance(error, GameError) and error.game:
                return _Played(error.game, error)
            return _Played(runner.game if runner else None, error)
        return _Played(runner.game)

    def _rules_for(self, test: Test, params: Mapping[str, object]) -> Rules:
        settings = {**self.params, **params, **test.settings}
        key = repr(settings)
        if key not in self._rules_by_settings:
            if len(self._rules_by_settings) >= _SETTINGS_KEPT:
                self._rules_by_settings.clear()
            self._rules_by_settings[key] = self.compiled.unchecked_rules(settings, test.span)
        return self._rules_by_settings[key]


def find_option(decision: Decision, label: str) -> int | None:
    """The option that `answer` takes for this label.

    That is the first with the very label, or else with one that is loosely the same. Failing both, "Pass #2" is the
    second option that is labelled "Pass".
    """
    for option in decision.options:
        if option.label == label:
            return option.index
    for option in decision.options:
        if loosely(option.label) == loosely(label):
            return option.index
    numbered = _NUMBERED_COPY.fullmatch(label)
    if not numbered:
        return None
    copies = [option for option in decision.options if option.label == numbered["label"]]
    copy = int(numbered["copy"])
    return copies[copy - 1].index if copy <= len(copies) else None


class _Runner:
    """One playing of one test. A step that fails raises `RulesError`."""

    def __init__(self, rules: Rules, test: Test) -> None:
        manual_chance = any(step.verb is StepVerb.CHANCE for step in test.steps)
        self.game = rules.table(test.seed, manual_chance=manual_chance)
        self._steps = deque(test.steps)
        self._locals: dict[Local, Kept] = {}
        self._waiting_let: Local | None = None  # it gets its value once its line has had its last answer
        self._early_chances: deque[Step] = deque()  # written before the line that calls on chance

    def play(self) -> None:
        while self._steps:
            step = self._steps.popleft()
            try:
                self._take(step)
                self._skip_unmentioned_decisions()
            except GameError as error:
                if not self._expects_a_report():
                    raise
                self._check_report(error)
        if self._early_chances:
            unused = self._early_chances[0]
            raise self._failure(unused, f'chance never offered "{unused.text}"')

    def _take(self, step: Step) -> None:
        match step.verb:
            case StepVerb.START:
                self._go_on_from(step, run_game(self.game))
            case StepVerb.RUN:
                self._go_on_from(step, self._call(step.routines[0]))
            case StepVerb.ANSWER:
                self._answer(step)
            case StepVerb.CHANCE:
                self._chance(step)
            case StepVerb.EXPECT:
                self._expect(step)
            case StepVerb.ASKED:
                self._expect_asked(step)
            case StepVerb.OFFERED:
                self._expect_offered(step)
            case StepVerb.LOGGED:
                self._expect_logged(step)
            case StepVerb.REPORTED:
                if step.wanted:  # had there been an error, `_check_report` would have taken this step
                    raise self._failure(step, "nothing was reported")
            case _:
                assert_never(step.verb)

    def _failure(self, step: Step, message: str) -> RulesError:
        return _error_at(step, message, _what_is_asked(self.game))

    # ------------------------------------------------------------ running lines of script

    def _can_call(self, routine: Routine) -> bool:
        return all(local in self._locals for local in routine.parameters)

    def _call(self, routine: Routine) -> Run:
        if not self._can_call(routine):
            problem = "this uses a name whose `let` is still waiting for an answer"
            raise RulesError([Diagnostic(routine.span, problem, _what_is_asked(self.game))])
        arguments = [self._locals[local] for local in routine.parameters]
        return run_routine(self.game, routine, *arguments)

    def _go_on_from(self, step: Step, run: Run) -> None:
        if run.interrupted and self.game.decision:
            raise self._failure(step, "this cannot ask or end the game yet")
        if run.interrupted and self.game.result:
            raise self._failure(step, "the game is over")
        self.game = run.game
        if run.interrupted:
            self._waiting_let = step.binds
        else:
            self._bind(step.binds, run)

    def _bind(self, local: Local | None, run: Run) -> None:
        if local:
            self._locals[local] = run.kept(local.type)

    # ------------------------------------------------------------ answering

    def _answer(self, step: Step) -> None:
        decision = self.game.decision
        if not decision or decision.player is None:
            raise self._failure(step, "nobody is being asked")
        self._choose_by_label(step, decision)

    def _chance(self, step: Step) -> None:
        decision = self.game.decision
        if decision and decision.player is None:
            self._choose_by_label(step, decision)
        else:
            self._early_chances.append(step)

    def _choose_by_label(self, step: Step, decision: Decision) -> None:
        index = find_option(decision, step.text)
        if index is None:
            near = did_you_mean(step.text, (option.label for option in decision.options))
            raise _error_at(step, f'"{step.text}" is not offered', f"{near} {_what_is_asked(self.game)}".strip())
        self._choose(index)

    def _choose(self, index: int | None) -> None:
        """With no `index`, at random."""
        run = answer_routine(self.game, index)
        self.game = run.game
        if not run.interrupted:
            self._bind(self._waiting_let, run)
            self._waiting_let = None

    def _skip_unmentioned_decisions(self) -> None:
        """Goes through forced choices and chance, up to one that the test has something to say about."""
        for _ in range(limits.DECISIONS):
            decision = self.game.decision
            if not decision:
                return
            is_chance = decision.player is None
            if is_chance and self._early_chances:
                self._use_early_chance(decision)
                continue
            is_real_choice = not is_chance and len(decision.distinct) > 1
            if is_real_choice or self._awaits(decision):
                return
            self._choose(None if is_chance else 0)
        raise RulesError(f"the game is still making forced choices after the limit of {limits.DECISIONS:,}")

    def _use_early_chance(self, decision: Decision) -> None:
        """If it does not fit, it is kept for a later pick, and this one is made at random."""
        index = find_option(decision, self._early_chances[0].text)
        if index is not None:
            self._early_chances.popleft()
        self._choose(index)

    def _awaits(self, decision: Decision) -> bool:
        """Whether the steps to come are about this decision, which could otherwise be skipped."""
        for step in self._steps:
            match step.verb:
                case StepVerb.ANSWER:
                    return decision.player is not None and _offers(decision, step)
                case StepVerb.CHANCE:
                    return decision.player is None and _offers(decision, step)
                case StepVerb.RUN | StepVerb.START:
                    if not step.binds:  # a `let` only names something for a later step
                        return False
                case StepVerb.OFFERED:
                    if decision.player is not None:
                        return not step.wanted or _offers(decision, step)
                case StepVerb.ASKED if step.wanted and self._can_call(step.routines[0]):
                    return self._is_asked(step)
                case StepVerb.ASKED | StepVerb.EXPECT | StepVerb.LOGGED | StepVerb.REPORTED:
                    return self._is_answered_next(decision)
                case _:
                    assert_never(step.verb)
        return False

    def _is_answered_next(self, decision: Decision) -> bool:
        """Whether the next step that does more than look is an answer that fits this decision."""
        for step in self._steps:
            if step.verb in (StepVerb.ANSWER, StepVerb.CHANCE):
                return _offers(decision, step)
            if step.verb in (StepVerb.RUN, StepVerb.START):
                return False
        return False

    # ------------------------------------------------------------ expecting

    def _expect(self, step: Step) -> None:
        condition, *parts = step.routines
        if self._call(condition).is_true:
            return
        hints = [hint for hint in map(self._value_of_part, parts) if hint]
        if self.game.decision:
            hints.append(_what_is_asked(self.game))
        raise _error_at(step, _EXPECTATION_FAILS, "; ".join(hints))

    def _value_of_part(self, part: Routine) -> str | None:
        """None if it cannot be worked out, or would only repeat what is written."""
        try:
            run = self._call(part)
        except GameError:
            return None
        written = part.span.text
        value = in_words(run.value(part.result), run.game.state, AS_SCRIPTED)
        if value.strip('"') == written.strip('"'):
            return None
        return f"`{written}` is {value}"

    def _expect_asked(self, step: Step) -> None:
        if self._is_asked(step) != step.wanted:
            raise self._failure(step, _EXPECTATION_FAILS)

    def _is_asked(self, step: Step) -> bool:
        seat = self._call(step.routines[0]).seat
        decision = self.game.decision
        return decision is not None and seat is not None and decision.player == seat

    def _expect_offered(self, step: Step) -> None:
        decision = self.game.decision
        if not decision or _offers(decision, step) != step.wanted:
            raise self._failure(step, _EXPECTATION_FAILS)

    def _expect_logged(self, step: Step) -> None:
        is_logged = any(step.text in line.text for line in narrate(self.game.events))
        if step.wanted and not is_logged:
            raise _error_at(step, "the log does not say this")
        if is_logged and not step.wanted:
            raise _error_at(step, "the log says this")

    def _expects_a_report(self) -> bool:
        return bool(self._steps) and self._steps[0].verb is StepVerb.REPORTED

    def _check_report(self, error: GameError) -> None:
        """Takes the steps that say what the error must, or must not, contain."""
        self.game = error.game or self.game
        while self._expects_a_report():
            step = self._steps.popleft()
            is_reported = step.text in error.located()
            if is_reported != step.wanted:
                raise _error_at(step, "the error was another", error.message) from None


def _only_plays(test: Test) -> bool:
    verbs = {step.verb for step in test.steps}
    return verbs - {StepVerb.ANSWER} == {StepVerb.START}


def _offers(decision: Decision, step: Step) -> bool:
    return find_option(decision, step.text) is not None


def _error_at(step: Step, message: str, hint: str = "") -> RulesError:
    return RulesError([Diagnostic(step.span, message, hint)])


def _what_is_asked(game: Game) -> str:
    decision = game.decision
    if not decision:
        return "the game is over" if game.result else "no decision is waiting"
    who = "chance" if decision.player is None else f"Player {decision.player + 1}"
    labels = either(f'"{option.label}"' for option in decision.distinct)
    return f'{who} is asked "{decision.prompt}": {labels}'


def _end_of_the_log(game: Game) -> str:
    lines = narrate(game.events)
    if not lines:
        return ""
    shown = ["", "  The log:"]
    if len(lines) > _LOG_LINES:
        shown.append("    ...")
    shown += [f"    {'  ' * line.depth}{line.text}" for line in lines[-_LOG_LINES:]]
    return printable("\n".join(shown))
