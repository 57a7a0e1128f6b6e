"""Runs `test` blocks."""

import re
from collections.abc import Collection, Iterable, Mapping

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, RulesError, did_you_mean, either
from rulebender.dsl.program import Local, Program, Routine, Step, Test
from rulebender.dsl.source import loosely, printable
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.narration import narrate
from rulebender.interpreter.history.words import AS_SCRIPTED, in_words
from rulebender.interpreter.routines import Kept, Run, answer_routine, run_game, run_routine
from rulebender.interpreter.rules import CompiledGame, Rules
from rulebender.workbench.testing.faults import Broken
from rulebender.workbench.testing.laws import review

_LOG_LINES = 25
_SETTINGS_KEPT = 100


@frozen
class Outcome:
    """`failure` is the whole report, or None if the test passed. `game` is as the test left it."""

    test: Test
    failure: str | None
    game: Game | None = None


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
        laws: Collection[str] = (),
    ) -> None:
        self.tests, self.params = list(program.tests.values() if tests is None else tests), params or {}
        routines = (routine for test in self.tests for step in test.steps for routine in step.routines)
        self.compiled, self.laws = CompiledGame(program, routines, covering=covering), laws
        self._rules: dict[str, Rules] = {}

    def run(self, test: Test) -> Outcome:
        game, error = self._play(test, {})
        if not error:
            return Outcome(test, None, game)
        report = error.located() if isinstance(error, GameError) else str(error)
        return Outcome(test, report + (_log(game) if game else ""), game)

    def passes(self, test: Test, params: Mapping[str, object]) -> bool:
        """Under some further settings, and without the cost of a report."""
        return not self._play(test, params)[1]

    def _play(self, test: Test, params: Mapping[str, object]) -> tuple[Game | None, RulesError | Broken | None]:
        run, settings = None, {**self.params, **params, **test.settings}
        try:
            if (key := repr(settings)) not in self._rules:
                self._rules = self._rules if len(self._rules) < _SETTINGS_KEPT else {}
                self._rules[key] = self.compiled.unchecked_rules(settings, test.span)
            (run := _Run(self._rules[key], test)).play()
            if self.laws and {"start"} <= {step.verb for step in test.steps} <= {"start", "answer"}:
                review(run.game, self.laws)
        except (RulesError, Broken) as error:
            return (error.game if isinstance(error, GameError) else None) or (run.game if run else None), error
        return run.game, None


def _log(game: Game) -> str:
    lines = narrate(game.events)
    shown = [f"    {'  ' * line.depth}{line.text}" for line in lines[-_LOG_LINES:]]
    return printable("\n".join(["", "  The log:", *["    ..."] * (len(lines) > _LOG_LINES), *shown])) if lines else ""


class _Run:
    def __init__(self, rules: Rules, test: Test) -> None:
        self.steps = list(test.steps)
        self.game = rules.table(test.seed, manual_chance=any(step.verb == "chance" for step in test.steps))
        self.locals: dict[Local, Kept] = {}
        self.binding: Local | None = None
        self.chances: list[Step] = []  # those written before the line that calls on chance

    def play(self) -> None:
        while self.steps:
            step = self.steps.pop(0)
            try:
                self.take(step)
                self.settle()
            except GameError as error:
                if not self.steps or self.steps[0].verb != "reported":
                    raise
                self.game = error.game or self.game
                while self.steps and self.steps[0].verb == "reported":
                    expected = self.steps.pop(0)
                    if (expected.text in error.located()) != expected.wanted:
                        raise self.fail(expected, "the error was another", error.message) from None
        if self.chances:
            raise self.fail(self.chances[0], f'chance never offered "{self.chances[0].text}"', _asking(self.game))

    def fail(self, step: Step, message: str, hint: str = "") -> RulesError:
        return RulesError([Diagnostic(step.span, message, hint)])

    def take(self, step: Step) -> None:
        game, decision = self.game, self.game.decision
        match step.verb:
            case "start" | "run":
                self.run(step)
            case "chance" if not decision or decision.player is not None:
                self.chances.append(step)
            case "answer" | "chance":
                if not decision or (decision.player is None) != (step.verb == "chance"):
                    raise self.fail(
                        step, f"{'chance is not' if step.verb == 'chance' else 'nobody is'} being asked", _asking(game)
                    )
                if (index := find_option(decision, step.text)) is None:
                    near = did_you_mean(step.text, (option.label for option in decision.options))
                    raise self.fail(step, f'"{step.text}" is not offered', f"{near} {_asking(game)}".strip())
                self.answer(index)
            case "offered" if not decision or (find_option(decision, step.text) is not None) != step.wanted:
                raise self.fail(step, "this expectation fails", _asking(game))
            case "asked" if self.is_asked(step) != step.wanted:
                raise self.fail(step, "this expectation fails", _asking(game))
            case "logged" if any(step.text in line.text for line in narrate(game.events)) != step.wanted:
                raise self.fail(step, f"the log {'does not say' if step.wanted else 'says'} this")
            case "reported" if step.wanted:
                raise self.fail(step, "nothing was reported", _asking(game))
            case "expect" if not self.call(step.routines[0]).is_true:
                shown = [text for side in step.routines[1:] if (text := self.side(side))]
                raise self.fail(step, "this expectation fails", "; ".join([*shown, *[_asking(game)] * bool(decision)]))

    def call(self, routine: Routine) -> Run:
        if any(local not in self.locals for local in routine.parameters):
            problem = "this uses a name whose `let` is still waiting for an answer"
            raise RulesError([Diagnostic(routine.span, problem, _asking(self.game))])
        return run_routine(self.game, routine, *(self.locals[local] for local in routine.parameters))

    def side(self, routine: Routine) -> str:
        try:
            run = self.call(routine)
        except GameError:
            return ""
        shown = in_words(run.value(routine.result), run.game.state, AS_SCRIPTED)
        return f"`{routine.span.text}` is {shown}" if shown.strip('"') != routine.span.text.strip('"') else ""

    def run(self, step: Step) -> None:
        before = self.game
        run = run_game(before) if step.verb == "start" else self.call(step.routines[0])
        self.game = run.game
        if not run.interrupted:
            self.bind(step.binds, run)
        elif before.decision or before.result:
            self.game = before
            raise self.fail(
                step, "this cannot ask or end the game yet" if before.decision else "the game is over", _asking(before)
            )
        else:
            self.binding = step.binds

    def bind(self, local: Local | None, run: Run) -> None:
        if local:
            self.locals[local] = run.kept(local.type)

    def answer(self, index: int | None) -> None:
        """With no `index`, at random."""
        run = answer_routine(self.game, index)
        self.game = run.game
        if not run.interrupted:
            self.bind(self.binding, run)
            self.binding = None

    def settle(self) -> None:
        """Goes through forced choices and chance, up to one that the test has something to say about."""
        for _ in range(limits.DECISIONS):
            decision = self.game.decision
            if decision and decision.player is None and self.chances:
                if (index := find_option(decision, self.chances[0].text)) is not None:
                    self.chances.pop(0)
                self.answer(index)
                continue
            if not decision or (decision.player is not None and len(decision.distinct) > 1) or self.awaits(decision):
                return
            self.answer(0 if decision.player is not None else None)
        raise RulesError(f"the game is still making forced choices after the limit of {limits.DECISIONS:,}")

    def awaits(self, decision: Decision) -> bool:
        for step in self.steps:
            if step.verb in ("answer", "chance"):
                return (decision.player is None) == (step.verb == "chance") and find_option(
                    decision, step.text
                ) is not None
            if step.verb in ("run", "start") and not step.binds:
                return False
            if (
                step.verb == "asked"
                and step.wanted
                and all(local in self.locals for local in step.routines[0].parameters)
            ):
                return self.is_asked(step)
            if step.verb == "offered" and decision.player is not None:
                return not step.wanted or find_option(decision, step.text) is not None
            if step.verb in ("expect", "logged", "reported", "asked"):
                later = next((one for one in self.steps if one.verb in ("answer", "chance", "run", "start")), None)
                return bool(
                    later and later.verb in ("answer", "chance") and find_option(decision, later.text) is not None
                )
        return False

    def is_asked(self, step: Step) -> bool:
        seat = self.call(step.routines[0]).seat
        decision = self.game.decision
        return bool(decision and seat is not None and decision.player == seat)


def find_option(decision: Decision, label: str) -> int | None:
    """The option that `answer` takes for this label."""
    found = [option.index for option in decision.options if option.label == label]
    found = found or [option.index for option in decision.options if loosely(option.label) == loosely(label)]
    if not found and (match := re.fullmatch(r"(.*) #([1-9][0-9]{0,8})", label)):
        found = [option.index for option in decision.options if option.label == match[1]][int(match[2]) - 1 :]
    return found[0] if found else None


def _asking(game: Game) -> str:
    if not (decision := game.decision):
        return "the game is over" if game.result else "no decision is waiting"
    who = "chance" if decision.player is None else f"Player {decision.player + 1}"
    return f"""{who} is asked "{decision.prompt}": {either(f'"{option.label}"' for option in decision.distinct)}"""
