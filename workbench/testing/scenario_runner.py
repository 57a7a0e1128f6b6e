"""Plays one test.

Its lines of script are run one at a time, on a table that starts out empty. A line may stop to ask a player something.
The game then waits, and the steps that follow look at it or answer it.

A test should mention only what it is about, so that it survives changes to other rules. So after each action, whatever
needs no thought is done unasked: a choice with only one real option is taken, and chance picks at random. The one
subtle part is when not to do that, because the test has something to say about that very decision. `_awaits` reads
ahead in the test to tell.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import assert_never

from attrs import evolve, frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError, did_you_mean, error_at
from rulebender.dsl.parsing.tags import Responder
from rulebender.dsl.program import steps as st
from rulebender.dsl.program.steps import Test
from rulebender.dsl.source import Span
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.routines import Run, answer_routine, check_only, run_game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.faults import Broken
from rulebender.workbench.testing.property_example import Discarded, Drawn, Example
from rulebender.workbench.testing.scenario_conditions import expect, holds
from rulebender.workbench.testing.scenario_flow import Cursor, Endless, Turn
from rulebender.workbench.testing.scenario_labels import FilledLabel
from rulebender.workbench.testing.scenario_moment import Moment

_Ahead = Iterator[tuple[st.Action, Moment]]


@frozen
class _EarlyChance:
    """A `chance` that was written before the line that calls on chance."""

    span: Span
    label: FilledLabel
    turns: list[Turn]


@frozen
class Played:
    """`turns` say where in its loops a test was when it failed, and `drawn` what a property had drawn."""

    game: Game | None
    error: RulesError | Broken | None = None
    turns: Sequence[Turn] = ()
    drawn: Sequence[Drawn] = ()


def play_test(rules: Rules, test: Test, example: Example) -> Played:
    """Raises `Discarded` if an `any` has nothing to pick from."""
    runner = Runner(rules, test, example)
    try:
        runner.play()
    except RulesError as error:
        game = error.game if isinstance(error, GameError) and error.game else runner.game
        return Played(game, error, runner.turns, runner.drawn)
    return Played(runner.game)


class Runner:
    """`play` raises `RulesError` if the test fails, and `turns` then says where in its loops it was."""

    def __init__(self, rules: Rules, test: Test, example: Example) -> None:
        answers = (part for part in st.walk(test.steps) if isinstance(part, st.Answer))
        manual_chance = any(answer.responder is Responder.CHANCE for answer in answers)
        self.game = rules.table(test.seed, manual_chance=manual_chance)
        self._empty_table = self.game
        self._example = example
        self._cursor = Cursor.at_start_of(test, example)
        self._waiting: st.Run | None = None  # it sets its names once it has had its last answer
        self._early_chances: deque[_EarlyChance] = deque()
        self._error: GameError | None = None  # kept for as long as the next step asks what is reported
        self._answer_is_coming: Game | None = None  # the game at which only expectations lie before a fitting answer

    @property
    def turns(self) -> list[Turn]:
        has_finished = self._cursor.is_at_end
        return self._early_chances[0].turns if has_finished and self._early_chances else self._cursor.turns()

    @property
    def drawn(self) -> Sequence[Drawn]:
        return self._cursor.drawn

    def play(self) -> None:
        while action := self._cursor.next_action(self.game):
            if not _asks_for_a_report(action):
                self._error = None
            try:
                self._take(action)
            except GameError as error:
                if _asks_for_a_report(action) or not self._report_is_expected(error):
                    raise
                self.game = error.game or self.game
                self._error = error
        if self._early_chances:
            unused = self._early_chances[0]
            raise self._failure(unused.span, f'chance never offered "{unused.label.text}"')

    @property
    def _moment(self) -> Moment:
        return self._cursor.moment(self.game)

    def _take(self, action: st.Action) -> None:
        if not isinstance(action, st.Expect):
            self._answer_is_coming = None
        match action:
            case st.Start():
                run = run_game(self.game)
                self._check_can_interrupt(action, run)
                self.game = run.game
                self._waiting = None if run.interrupted else self._waiting
            case st.Check():
                assert action.invariant
                self._example.reached.add(action)
                self.game = check_only(self.game, action.invariant)
            case st.Run():
                self._run(action)
                if self._cursor.is_foreseen(action):
                    return  # the last reading ahead took it into account
            case st.Answer():
                self._answer(action)
            case st.Expect():
                self._expect(action)
            case st.AnyPosition():
                self._go_to_any_position(action)
            case st.AnyAnswer():
                self._answer_anyhow(action)
            case _:
                assert_never(action)
        self._skip_unmentioned_decisions()

    def _expect(self, step: st.Expect) -> None:
        expect(evolve(self._moment, error=self._error), step.condition)
        self._example.note(step, self._moment)

    def _go_to_any_position(self, step: st.AnyPosition) -> None:
        if self.game is not self._empty_table or self._early_chances:
            message = "a position is reached from the game's own set-up, but this test has changed the table already"
            raise error_at(step.span, message, "put `for any position` first")
        self.game = self._cursor.draw_position(step, self.game)

    def _failure(self, span: Span, message: str) -> RulesError:
        return error_at(span, message, self._moment.what_is_asked())

    def _report_is_expected(self, error: GameError) -> bool:
        try:
            following = next(self._cursor.ahead(error.game or self.game), None)
        except (RulesError, Discarded):
            return False
        return following is not None and _asks_for_a_report(following[0])

    # ------------------------------------------------------------ running lines of script

    def _run(self, step: st.Run) -> None:
        before = evolve(self._moment, names=dict(self._cursor.names))
        self._cursor.forget(step)
        run = before.run(step.routine)
        self._check_can_interrupt(step, run)
        if not step.pure:  # the lists that a loop passes in would pile up in the game's memory
            self.game = run.game
        if run.interrupted:
            self._waiting = step
        else:
            self._cursor.remember(step, run)

    def _check_can_interrupt(self, step: st.Action, run: Run) -> None:
        if run.interrupted and self.game.decision:
            raise self._failure(step.span, "this cannot ask or end the game yet")
        if run.interrupted and self.game.result:
            raise self._failure(step.span, "the game is over")

    # ------------------------------------------------------------ answering

    def _answer(self, step: st.Answer) -> None:
        decision = self.game.decision
        label = self._moment.filled(step.label)
        if decision and _responder_to(decision) is step.responder:
            self._choose_by_label(step.span, label, decision)
        elif step.responder is Responder.CHANCE:
            self._early_chances.append(_EarlyChance(step.span, label, self._cursor.turns()))
        else:
            raise self._failure(step.span, "nobody is being asked")

    def _answer_anyhow(self, step: st.AnyAnswer) -> None:
        if not self.game.decision or self.game.decision.player is None:
            raise self._failure(step.span, "nobody is being asked")
        self._choose(self._cursor.draw_answer(step, self.game.decision))

    def _choose_by_label(self, span: Span, label: FilledLabel, decision: Decision) -> None:
        index = label.option_in(self.game)
        if index is None:
            moment = self._moment
            puzzle = moment.why_not_offered(label)
            near = f"{puzzle};" if puzzle else did_you_mean(label.text, (option.label for option in decision.options))
            raise error_at(span, f'"{label.text}" is not offered', f"{near} {moment.what_is_asked()}".strip())
        self._choose(index)

    def _choose(self, index: int | None) -> None:
        """With no `index`, at random."""
        run = answer_routine(self.game, index)
        self.game = run.game
        if self._waiting and not run.interrupted:
            self._cursor.remember(self._waiting, run)
            self._waiting = None

    def _skip_unmentioned_decisions(self) -> None:
        """Goes through forced choices and chance, up to one that the test has something to say about."""
        for _ in range(limits.DECISIONS):
            decision = self.game.decision
            if not decision:
                return
            is_chance = decision.player is None
            if is_chance and self._early_chances:
                self._use_early_chance()
                continue
            is_real_choice = not is_chance and len(decision.distinct) > 1
            if is_real_choice or self._awaits(decision):
                return
            self._choose(None if is_chance else 0)
        raise RulesError(f"the game is still making forced choices after the limit of {limits.DECISIONS:,}")

    def _use_early_chance(self) -> None:
        """If it does not fit, it is kept for a later pick, and this one is made at random."""
        index = self._early_chances[0].label.option_in(self.game)
        if index is not None:
            self._early_chances.popleft()
        self._choose(index)

    # ------------------------------------------------------------ reading ahead

    def _awaits(self, decision: Decision) -> bool:
        """Whether the steps to come are about this decision, which could otherwise be skipped."""
        try:
            return self._is_about(decision, self._cursor.ahead(self.game))
        except Endless:
            raise
        except (RulesError, Discarded):
            return False  # they cannot be worked out until the game has gone on

    def _is_about(self, decision: Decision, ahead: _Ahead) -> bool:
        has_passed_a_let = False
        for action, moment in ahead:
            match action:
                case st.Answer():
                    return _responder_to(decision) is action.responder and moment.offers(action.label)
                case st.AnyAnswer():
                    return decision.player is not None
                case st.Run() if action.binds:  # it only names something for a later step
                    has_passed_a_let = True
                case st.Run() | st.Start() | st.Check() | st.AnyPosition():
                    return False
                case st.Expect(condition=condition):
                    verdict = _fits(condition, True, decision, moment)
                    if verdict is not None:
                        return verdict
                    if not _asks_about_options(condition):
                        return not has_passed_a_let and self._is_answered_next(ahead)
                case _:
                    assert_never(action)
        return False

    def _is_answered_next(self, ahead: _Ahead) -> bool:
        """Whether the next action that does more than look is an answer that fits the decision."""
        if self._answer_is_coming is self.game:
            return True
        for action, moment in ahead:
            if _is_a_fitting_answer(action, moment):
                self._answer_is_coming = self.game
                return True
            if not isinstance(action, st.Expect):
                return False
        return False


def _fits(condition: st.Condition, wanted: bool, decision: Decision, moment: Moment) -> bool | None:
    """Whether an expectation is about this decision rather than a later one. None if it does not say."""
    match condition:
        case st.Not():
            return _fits(condition.condition, not wanted, decision, moment)
        case st.Asked() if wanted and moment.can_run(condition.player):
            return holds(moment, condition)
        case st.Offered() if decision.player is not None:
            return not wanted or moment.offers(condition.label)
        case st.OnlyOffered() if decision.player is not None:
            return not wanted or any(map(moment.offers, condition.labels))
        case st.AllOf() | st.AnyOf():
            verdicts = {_fits(part, wanted, decision, moment) for part in condition.conditions} - {None}
            if not verdicts:
                return None
            needs_every_part = isinstance(condition, st.AllOf) == wanted
            return all(verdicts) if needs_every_part else any(verdicts)
    return None


def _is_a_fitting_answer(action: st.Action, moment: Moment) -> bool:
    if isinstance(action, st.AnyAnswer):
        return moment.game.decision is not None and moment.game.decision.player is not None
    return isinstance(action, st.Answer) and moment.offers(action.label)


def _responder_to(decision: Decision) -> Responder:
    return Responder.CHANCE if decision.player is None else Responder.PLAYER


def _asks_about_options(condition: st.Condition) -> bool:
    return any(isinstance(part, st.Offered | st.OnlyOffered) for part in st.walk(condition))


def _asks_for_a_report(action: st.Action) -> bool:
    return isinstance(action, st.Expect) and any(isinstance(part, st.Reported) for part in st.walk(action))
