"""Chooses where to cut a game: as late as it can, but not after the cause of the failure."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from attrs import evolve, frozen

from rulebender.interpreter.tracing import changes_in
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.stories.cuts import Cut, Cutter
from rulebender.workbench.testing.stories.cycles import Cycle
from rulebender.workbench.testing.stories.likeness import Likeness
from rulebender.workbench.testing.stories.scenes import MOST_DECISIONS, Playing, Scene

# Once some scene fails as the game did, one that starts sound is sought among those with up to so many decisions.
_DECISIONS_OF_A_SOUND_SCENE = 2 * MOST_DECISIONS
# And one that takes a choice among those with so many more, which is enough for each player of a trick to have one.
_DECISIONS_BACK_TO_A_CHOICE = 4
_SCENES_THINNED = 3
_LATE_CUTS_TRIED = 20
_WORK_TO_FIND_A_SCENE = 150_000  # in the unit of scenes.py


@frozen
class Found:
    cut: Cut
    scene: Scene
    playing: Playing
    likeness: Likeness

    @property
    def flaws(self) -> tuple[bool, bool]:
        """The worse comes first. With either, the cause of the failure may lie before the table."""
        if self.likeness.fault.law is Law.SECRETS:
            return False, False
        return not self.likeness.starts_sound, not self.likeness.takes_a_choice


def scenes_to_try(cutter: Cutter, likeness: Likeness, cycle: Cycle | None) -> Iterator[Found]:
    """The best comes first. Each fails as the game did, and still has its whole table."""
    yield from _scene_of_cycle(cycle, cutter, likeness)
    yield from _best_scenes(cutter, likeness)


def _scene_of_cycle(cycle: Cycle | None, cutter: Cutter, likeness: Likeness) -> Iterator[Found]:
    """Two turns of it if there is room, since a mend may well allow the first."""
    if not cycle:
        return
    cuts = chain(cutter.at_calls(), cutter.at_turns_of_loops())
    fitting = [cut for cut in cuts if cycle.decisions_of(1) <= cut.decisions <= MOST_DECISIONS]
    fitting.sort(key=lambda cut: (cut.decisions < cycle.decisions_of(2), abs(cut.decisions - cycle.decisions_of(2))))
    for cut in fitting[:_LATE_CUTS_TRIED]:
        if found := _scene_at(cut, cutter, evolve(likeness, least_decisions=cut.decisions)):
            yield found
            return


def _best_scenes(cutter: Cutter, likeness: Likeness) -> Iterator[Found]:
    late = list(cutter.after_the_last_decision())
    if likeness.fault.law is Law.SECRETS:  # a leak is the fault of its own line, whatever led there
        yield from _first_scene(late[::-1], cutter, likeness)
    found: list[Found] = []
    for cut in chain(cutter.at_calls(), cutter.at_turns_of_loops()):
        if likeness.stagehand.work > _WORK_TO_FIND_A_SCENE:
            break
        if _may_do_better(cut, found) and (one := _scene_at(cut, cutter, likeness)):
            found.append(one)
    yield from islice(sorted(found, key=lambda one: (one.flaws, one.cut.decisions)), _SCENES_THINNED)
    yield from _first_scene(late, cutter, likeness)


def _may_do_better(cut: Cut, found: Sequence[Found]) -> bool:
    if not found:
        return True
    best = min(found, key=lambda one: one.flaws)
    starts_unsound, takes_no_choice = best.flaws
    if best.cut.decisions > MOST_DECISIONS and cut.decisions < best.cut.decisions:
        return True
    if starts_unsound:
        return cut.decisions <= _DECISIONS_OF_A_SOUND_SCENE
    return takes_no_choice and cut.decisions <= best.cut.decisions + _DECISIONS_BACK_TO_A_CHOICE


def _first_scene(cuts: Sequence[Cut], cutter: Cutter, likeness: Likeness) -> Iterator[Found]:
    for cut in cuts[:_LATE_CUTS_TRIED]:
        if found := _scene_at(cut, cutter, likeness):
            yield found
            return


def _scene_at(cut: Cut, cutter: Cutter, likeness: Likeness) -> Found | None:
    for scene in cutter.scenes(cut):
        playing = likeness.playing(scene)
        if not playing or not playing.fault:
            continue
        if cut.restarts and changes_in(playing.fault.game) != cutter.changes_since(cut.time):
            continue  # the routine does something before its loop, or the table is not that of the top of the loop
        if asked := likeness.of_whole_table(scene, playing):
            return Found(cut, scene, playing, asked)
    return None
