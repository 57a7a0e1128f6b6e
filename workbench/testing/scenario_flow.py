"""Goes through the loops and conditions of a test, from one action to the next.

The headings of stepped blocks change nothing. So a copy of the cursor can run on ahead, to see what the test would do
next if the game stayed as it is.
"""

from collections.abc import Iterator
from typing import Self, assert_never

from attrs import define, evolve, field, frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError, error_at
from rulebender.dsl.program import Local, Routine, steps as st
from rulebender.dsl.program.steps import Test
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import values_in
from rulebender.interpreter.history.words import AS_SCRIPTED, in_words
from rulebender.interpreter.routines import Kept, Run
from rulebender.workbench.testing.property_example import Drawn, DrawnAnswer, DrawnPosition, Example
from rulebender.workbench.testing.scenario_conditions import holds
from rulebender.workbench.testing.scenario_moment import Logs, Moment, Names


@frozen
class Turn:
    """One turn of a loop, counted from 1. `heading` is what gave a `for` its `items`, or a `repeat` its number."""

    loop: st.Loop
    number: int = 0
    heading: Run | None = None
    items: tuple[Kept, ...] = ()

    def __str__(self) -> str:
        words = f"on turn {self.number:,} of the loop at line {self.loop.span.line}"
        if not isinstance(self.loop, st.For) or not self.heading:
            return words
        item = values_in(self.heading.value(self.loop.items.result))[self.number - 1]
        return f"{words}, where `{self.loop.local.name}` is {in_words(item, self.heading.game.state, AS_SCRIPTED)}"


@frozen
class _Block:
    """A block that is under way, of whose `steps` so many are `taken`."""

    steps: st.Steps
    taken: int = 0
    turn: Turn | None = None


@define
class Cursor:
    """A place in a test, with the values that its `names` have there, and what a property has `drawn` so far."""

    _blocks: list[_Block]
    _steering: set[Local]
    _example: Example
    names: Names = field(factory=dict)
    drawn: tuple[Drawn, ...] = ()
    _logs: Logs = field(factory=Logs)
    _turns_taken: int = 0

    @classmethod
    def at_start_of(cls, test: Test, example: Example) -> Self:
        return cls([_Block(test.steps)], _steering_names(test), example)

    def moment(self, game: Game) -> Moment:
        return Moment(game, self.names, self._logs)

    @property
    def is_at_end(self) -> bool:
        return not self._blocks

    def turns(self) -> list[Turn]:
        """Of the loops that are under way, innermost first."""
        return [block.turn for block in reversed(self._blocks) if block.turn and block.turn.number]

    def next_action(self, game: Game) -> st.Action | None:
        while self._blocks:
            block = self._blocks[-1]
            if block.taken == len(block.steps):
                self._finish(block, self.moment(game))
                continue
            self._blocks[-1] = _Block(block.steps, block.taken + 1, block.turn)
            step = block.steps[block.taken]
            if isinstance(step, st.Action):
                return step
            self._enter(step, self.moment(game))
        return None

    def forget(self, step: st.Run) -> None:
        """The names that a statement sets have no value from when it starts until it finishes."""
        for local in step.names_set:
            self.names.pop(local, None)

    def remember(self, step: st.Run, run: Run) -> None:
        if step.binds:
            self.names[step.binds] = run.kept(step.binds.type)
        elif step.changes:
            values = run.kept_in_turn(local.type for local in step.changes)
            self.names.update(zip(step.changes, values, strict=True))

    def ahead(self, game: Game) -> Iterator[tuple[st.Action, Moment]]:
        """The actions to come, each with the names as they would then be. It raises what the test would."""
        scout = evolve(self, blocks=list(self._blocks), names=dict(self.names))
        moment = scout.moment(game)
        while action := scout.next_action(game):
            if isinstance(action, st.Run) and self.is_foreseen(action):
                scout.remember(action, moment.run(action.routine))
                continue
            yield action, moment
            if isinstance(action, st.Run):
                scout.forget(action)

    def is_foreseen(self, step: st.Run) -> bool:
        """Whether reading ahead runs this statement. It does only where that is harmless, and bears on what follows."""
        return step.pure and not self._steering.isdisjoint(step.names_set)

    # ------------------------------------------------------------ drawing

    def draw_position(self, step: st.AnyPosition, table: Game) -> Game:
        """It goes on into the step's block."""
        fitting = self._example.positions.fitting(table, step, self.names)
        game = fitting[self._example.pick(len(self.drawn), len(fitting))]
        self.drawn += (DrawnPosition(step, game, place=len(self._example.indexes) - 1),)
        self._logs = Logs()
        self._blocks.append(_Block(step.body))
        return game

    def draw_answer(self, step: st.AnyAnswer, decision: Decision) -> int:
        options = decision.distinct
        index = options[self._example.pick(len(self.drawn), len(options))].index
        self.drawn += (DrawnAnswer(step, decision, index),)
        return index

    def _draw_item(self, binder: st.Binder, moment: Moment) -> None:
        item = self._example.item(len(self.drawn), binder, moment.run(binder.items))
        self.drawn += (item,)
        self.names[binder.local] = item.kept

    # ------------------------------------------------------------ blocks

    def _enter(self, step: st.If | st.Loop | st.Break | st.ForAny, moment: Moment) -> None:
        match step:
            case st.If():
                chosen = (body for condition, body in step.branches if holds(moment, condition))
                self._blocks.append(_Block(next(chosen, step.otherwise)))
            case st.For():
                heading = moment.run(step.items)
                self._before_first(Turn(step, heading=heading, items=tuple(heading.kept_items())))
            case st.Repeat():
                self._before_first(Turn(step, heading=moment.run(step.times)))
            case st.While():
                self._before_first(Turn(step))
            case st.ForAny():
                for binder in step.binders:
                    self._draw_item(binder, moment)
                self._blocks.append(_Block(step.body))
            case st.Break():
                while not self._blocks.pop().turn:
                    pass
            case _:
                assert_never(step)

    def _before_first(self, turn: Turn) -> None:
        self._blocks.append(_Block((), turn=turn))

    def _finish(self, block: _Block, moment: Moment) -> None:
        """Leaves a block, or goes round again."""
        if not block.turn or not _goes_on(block.turn, moment):
            self._blocks.pop()
            return
        turn = evolve(block.turn, number=block.turn.number + 1)
        self._blocks[-1] = _Block(turn.loop.body, turn=turn)
        if isinstance(turn.loop, st.For):
            self.names[turn.loop.local] = turn.items[turn.number - 1]
        self._turns_taken += 1
        if self._turns_taken > limits.TEST_TURNS:
            longest = max(self.turns(), key=lambda turn: turn.number)
            message = f"the test's loops have gone over the limit of {limits.TEST_TURNS:,} turns"
            raise Endless(error_at(longest.loop.span, message, "this looks like an endless loop").diagnostics)


class Endless(RulesError):
    """The test has gone over the limit on turns."""


def _goes_on(turn: Turn, moment: Moment) -> bool:
    match turn.loop:
        case st.For():
            return turn.number < len(turn.items)
        case st.Repeat():
            return turn.heading is not None and turn.number < turn.heading.number
        case st.While(condition=condition):
            return condition is None or holds(moment, condition)
        case _:
            assert_never(turn.loop)


def _steering_names(test: Test) -> set[Local]:
    """The names that can change, or that go into a label or a heading, directly or through other names."""
    steering = {local for local in test.names() if local.mutable}
    for part in reversed(list(st.walk(test.steps))):
        used: object = ()
        match part:
            case st.Label():
                used = part.routine
            case st.If():
                used = tuple(condition for condition, _ in part.branches)
            case st.For(items=used) | st.Binder(items=used) | st.Repeat(times=used) | st.While(condition=used):
                pass
            case st.Run() if not steering.isdisjoint(part.names_set):
                used = part.routine
        for routine in st.walk(used):
            if isinstance(routine, Routine):
                steering.update(routine.parameters)
    return steering
