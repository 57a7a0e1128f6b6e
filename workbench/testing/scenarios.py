"""Runs `test` blocks."""

import re
from collections.abc import Collection, Iterable, Mapping

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, RulesError, did_you_mean, either
from rulebender.dsl.program import ListOf, Local, Program, Routine, Step, Test
from rulebender.dsl.source import loosely, printable
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Argument, Game
from rulebender.interpreter.history.narration import narrate
from rulebender.interpreter.history.state import Printed, Ref, Value
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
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
        self.compiled, self.laws = Compiled(program, routines, covering=covering), laws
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
                self._rules[key] = Rules(self.compiled, settings, legal_only=False, where=test.span)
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
        self.locals: dict[Local, Argument] = {}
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
            case "expect" if not self.call(step.routines[0])[0]:
                shown = [text for side in step.routines[1:] if (text := self.side(side))]
                raise self.fail(step, "this expectation fails", "; ".join([*shown, *[_asking(game)] * bool(decision)]))

    def call(self, routine: Routine) -> tuple[int, Game]:
        if any(local not in self.locals for local in routine.parameters):
            problem = "this uses a name whose `let` is still waiting for an answer"
            raise RulesError([Diagnostic(routine.span, problem, _asking(self.game))])
        return self.game.call(routine, *(self.locals[local] for local in routine.parameters))

    def side(self, routine: Routine) -> str:
        try:
            word, after = self.call(routine)
        except GameError:
            return ""
        shown = _show(after, self.game.read(routine.result, word, after))
        return f"`{routine.span.text}` is {shown}" if shown.strip('"') != routine.span.text.strip('"') else ""

    def run(self, step: Step) -> None:
        before = self.game
        if step.verb == "start":
            memory = before.thaw()
            memory[Array.REGISTERS][m.CHECKING] = 1
            word, self.game = 0, before.with_memory(memory).run("play")[0]
        else:
            word, self.game = self.call(step.routines[0])
        if self.game.waiting_in == before.waiting_in:
            self.bind(step.binds, word)
        elif before.decision or before.result:
            self.game = before
            raise self.fail(
                step, "this cannot ask or end the game yet" if before.decision else "the game is over", _asking(before)
            )
        else:
            self.binding = step.binds

    def bind(self, local: Local | None, word: int) -> None:
        if local:
            self.locals[local] = self.game.items(word) if isinstance(local.type, ListOf) else word

    def answer(self, index: int) -> None:
        self.game, word = self.game.resume(index)
        if not self.game.decision and not self.game.result:
            self.bind(self.binding, word)
            self.binding = None

    def settle(self) -> None:
        """Goes through forced choices and chance, up to one that the test has something to say about."""
        for _ in range(limits.DECISIONS):
            decision = self.game.decision
            if decision and decision.player is None and self.chances:
                if (index := find_option(decision, self.chances[0].text)) is not None:
                    self.chances.pop(0)
                self.answer(m.AT_RANDOM if index is None else index)
                continue
            if not decision or (decision.player is not None and len(decision.distinct) > 1) or self.awaits(decision):
                return
            self.answer(0 if decision.player is not None else m.AT_RANDOM)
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
        decision, player = self.game.decision, self.call(step.routines[0])[0]
        return bool(decision and player and decision.player == self.game.memory[Array.TABLE][player + m.SEAT])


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


def _show(game: Game, value: Value | tuple[Value, ...]) -> str:
    match value:
        case tuple():
            return f"[{', '.join(_show(game, item) for item in value)}]"
        case Ref(id_):
            return f'"{game.state.things[id_].name}"'
        case Printed(name):
            return f'"{name}"'
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
