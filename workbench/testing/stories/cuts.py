"""The scenes that can be cut from the end of a traced game, each with the whole table as it stood.

A test can only call an effect from its top. So a scene begins with one call, and goes on with each later call that is
not within an earlier one. Lines of the callers that lie between those are lost, and only playing the scene shows
whether they mattered.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from attrs import frozen

from rulebender.dsl.program import Role, tree as t
from rulebender.interpreter.staging import layout_of
from rulebender.interpreter.tracing import Change, Frame, Snapshot, Step, Trace
from rulebender.workbench.testing.moves import move_of
from rulebender.workbench.testing.stories.scenes import MOST_DECISIONS, Answers, Cast, Scene, has_a_choice

_FEW_CALLS = 3
_MOST_CALLS = 24
_TABLES_TRIED_FOR_A_TURN = 6


@frozen
class Cut:
    """The table is that of the `snapshot`, at this `time`. It has so many `decisions` of the game after it.

    If its first frame began before that time, it `restarts` a loop that was under way.
    """

    time: int
    snapshot: Snapshot
    frames: tuple[Frame, ...]
    decisions: int

    @property
    def restarts(self) -> bool:
        return self.frames[0].start < self.time


class Cutter:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        since = trace.snapshots[0].time if trace.snapshots else 0
        near_the_end = [step for step in trace.steps if step.time > since]
        self.choices = [step for step in near_the_end if is_by_a_player(step) and has_a_choice(step.before)]

    def at_calls(self) -> Iterator[Cut]:
        """Those that have a decision and lose none, from the fewest decisions up, and then the latest short one."""
        starts = {frame: None for step in self.choices for frame in step.frame.lineage()}
        cuts = [cut for cut in map(self._cut_at, starts) if cut and self._loses_no_decision(cut)]
        yield from sorted(cuts, key=lambda cut: (cut.decisions, max(len(cut.frames), _FEW_CALLS), -cut.time))

    def at_turns_of_loops(self) -> Iterator[Cut]:
        """Each calls a routine again, on the table as it stood at some later turn of that routine's loop."""
        for earlier, step in reversed(list(pairwise(self.choices))[-MOST_DECISIONS:]):
            between = [found for found in self.trace.snapshots if earlier.time < found.time < step.time]
            for frame in step.frame.lineage():
                if frame.start > earlier.time or not _has_a_loop(frame):
                    continue
                for snapshot in reversed(between[-_TABLES_TRIED_FOR_A_TURN:]):
                    cut = self._cut(snapshot.time, snapshot, frame)
                    if cut and self._loses_no_decision(cut):
                        yield cut

    def after_the_last_decision(self) -> Iterator[Cut]:
        """The earliest first, as it leaves out the least."""
        since = self.choices[-1].time if self.choices else -1
        end = 0
        for frame in self.trace.frames:
            is_outermost = frame.start > end or frame.end is None
            if frame.start > since and is_outermost and (cut := self._cut_at(frame)):
                end = frame.end or 0
                yield cut

    def scenes(self, cut: Cut) -> Iterator[Scene]:
        """Without the lasting effects that were in force, and then with them, if there were any."""
        layout = layout_of(cut.snapshot.state())
        calls = tuple(frame.call for frame in cut.frames)
        answers = self._answers(step for step in self.trace.steps if step.time > cut.time and _is_in(step, cut.frames))
        yield Scene(layout, (), calls, answers)
        casters = [frame for frame in cut.snapshot.casters if frame.call.routine.role is not Role.GAME]
        if casters:
            yield Scene(layout, tuple(map(self._cast, casters)), calls, answers)

    def changes_since(self, time: int) -> list[Change]:
        return [change for when, change in self.trace.changes if when > time]

    def _cast(self, frame: Frame) -> Cast:
        return Cast(frame.call, self._answers(step for step in self.trace.steps if frame.is_open_at(step.time)))

    def _answers(self, steps: Iterable[Step]) -> Answers:
        moves = []
        picks = []
        for step in steps:
            if is_by_a_player(step):
                moves.append(move_of(step.before, step.index))
            else:
                picks.append(move_of(step.before, step.index))
        return Answers(tuple(moves), tuple(picks))

    def _cut_at(self, frame: Frame) -> Cut | None:
        earlier = [snapshot for snapshot in self.trace.snapshots if snapshot.time < frame.start]
        return self._cut(frame.start, earlier[-1], frame) if earlier else None

    def _cut(self, time: int, snapshot: Snapshot, first: Frame) -> Cut | None:
        frames = [first]
        for frame in self.trace.frames:
            end = frames[-1].end
            if end is not None and frame.start > end:
                frames.append(frame)
        if len(frames) > _MOST_CALLS:
            return None
        return Cut(time, snapshot, tuple(frames), sum(step.time > time for step in self.choices))

    def _loses_no_decision(self, cut: Cut) -> bool:
        return all(_is_in(step, cut.frames) for step in self.choices if step.time > cut.time)


def is_by_a_player(step: Step) -> bool:
    return bool(step.before.decision and step.before.decision.player is not None)


def _is_in(step: Step, frames: Iterable[Frame]) -> bool:
    return any(frame.is_open_at(step.time) for frame in frames)


def _has_a_loop(frame: Frame) -> bool:
    return any(isinstance(node, t.While | t.Repeat | t.For) for node in t.walk(frame.call.routine))
