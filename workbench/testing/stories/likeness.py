"""Whether a scene fails as the game did, and for the same reason.

The same message is not enough. On a table with too little on it, "the deck never runs out" breaks at the first draw,
and no mending of the rules would help. So a scene must also keep whatever of these its whole table had:

- The lines that changed a suspect after the game's last decision change one again.
- It takes the players' choices to fail: if they only pass, nothing goes wrong.
- A `before` invariant does not break if its effect is called at once.
- With the failure passed over, play goes on without an error, as it must once the rules are mended.
- If it is to show a cycle, it has all its decisions.

Where nothing rests on a choice, or the invariant is about an effect, the suspects are *held*: they must end as they
did. For a plain invariant, that goes only for the players whose suspects the scene changes.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Self

from attrs import evolve, frozen

from rulebender.dsl.program import Moment
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Ref, Thing, with_each
from rulebender.interpreter.staging import Call
from rulebender.interpreter.tracing import Change, Trace, changes_in
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.stories.cuts import is_by_a_player
from rulebender.workbench.testing.stories.scenes import Answers, Playing, Scene, Stagehand, passive

_FRAMES_COMPARED = 2
# A mended test goes on through so many forced choices, or fewer, before it comes to a real one and ends.
_ANSWERS_AFTER_A_MEND = 3


@frozen
class Likeness:
    """What is asked of a scene. At first it is only the same failure; `of_whole_table` adds the rest."""

    stagehand: Stagehand
    fault: Fault
    suspects: Collection[str]
    culprits: frozenset[int]
    guarded_call: Call | None
    takes_a_choice: bool = False
    starts_sound: bool = False
    goes_on: bool = False
    held: Mapping[int, object] | None = None
    least_decisions: int = 0

    @classmethod
    def to(cls, fault: Fault, suspects: Collection[str], trace: Trace, stagehand: Stagehand) -> Self:
        invariant = stagehand.invariant
        culprits: frozenset[int] = frozenset()
        guarded_call = None
        if invariant and invariant.timing is Moment.ALWAYS:
            since = max((step.time for step in trace.steps if is_by_a_player(step)), default=0)
            culprits = _sites_changing(suspects, (change for time, change in trace.changes if time > since))
        if invariant and invariant.timing is Moment.BEFORE:
            under_way = [frame.call for frame in trace.frames if frame.end is None]
            guarded_call = next((call for call in reversed(under_way) if call.routine is invariant.target), None)
        return cls(stagehand, fault, suspects, culprits, guarded_call)

    def of_whole_table(self, scene: Scene, playing: Playing) -> Self | None:
        """None if the scene ends otherwise than the game did, in a way that counts."""
        assert playing.fault
        invariant = self.stagehand.invariant
        takes_a_choice = self._takes_a_choice(scene, playing)
        held = None
        if not takes_a_choice or (invariant and invariant.target):
            held = self._standing(self.fault.game)
            if self._standing(playing.fault.game) != held:
                return None
            if invariant and not invariant.target:
                at_first = self._standing(playing.table)
                held = {holder: standing for holder, standing in held.items() if standing != at_first[holder]}
        return evolve(
            self,
            takes_a_choice=takes_a_choice,
            starts_sound=self._starts_sound(scene),
            goes_on=self._goes_on(scene, playing),
            held=held,
        )

    def playing(self, scene: Scene) -> Playing | None:
        """None unless the scene is like the game."""
        playing = self.stagehand.play(scene)
        if not playing or not playing.fault or not is_same_failure(playing.fault, self.fault):
            return None
        if playing.decisions < self.least_decisions:
            return None
        game = playing.fault.game
        if self.culprits and not self.culprits <= _sites_changing(self.suspects, changes_in(game)):
            return None
        if self.held and self._standing(game, self.held) != self.held:
            return None
        if self.starts_sound and not self._starts_sound(scene):
            return None
        if self.takes_a_choice and not self._takes_a_choice(scene, playing):
            return None
        if self.goes_on and not self._goes_on(scene, playing):
            return None
        return playing

    def _takes_a_choice(self, scene: Scene, playing: Playing) -> bool:
        if not playing.decisions or self.fault.law is Law.SECRETS:
            return False
        passing = self.stagehand.play(passive(scene), most=playing.answers_by_players)
        return passing is not None and not passing.fault

    def _starts_sound(self, scene: Scene) -> bool:
        if not self.guarded_call:
            return True
        at_once = self.stagehand.play(evolve(scene, calls=(self.guarded_call,), answers=Answers()), most=0)
        return not (at_once and at_once.fault and at_once.fault.key == self.fault.key)

    def _goes_on(self, scene: Scene, playing: Playing) -> bool:
        if self.fault.law not in (Law.INVARIANT, Law.ERROR) or self.fault.is_endless_loop:
            return False
        mended = self.stagehand.play(scene, mended=True, most=playing.answers_by_players + _ANSWERS_AFTER_A_MEND)
        return mended is not None and not mended.fault

    def _standing(self, game: Game, holders: Collection[int] | None = None) -> dict[int, object]:
        """The suspects of the game, the players and the cells, by their ids. Of a zone, only the size counts."""
        state = game.state
        if holders is None:
            holders = state.things.keys() - {thing.id for thing, _ in state.places()}
        return {id_: [_standing(state.things[id_], name) for name in self.suspects] for id_ in holders}


def _standing(holder: Thing, name: str) -> object:
    """A thing's id is another from table to table."""
    value = with_each(holder.fields.get(name), lambda one: isinstance(one, Ref) or one)
    return value, len(holder.zones.get(name, ()))


def is_same_failure(one: Fault, other: Fault) -> bool:
    if one.key != other.key or one.details[:1] != other.details[:1]:
        return False
    if one.is_endless_loop:  # its message only says which limit came first
        return True
    if one.message != other.message or one.law is not Law.ERROR:
        return one.message == other.message
    shared = min(len(one.stack) - 1, _FRAMES_COMPARED)  # the outermost may be the line of a test
    return [str(site.span) for site in one.stack[:shared]] == [str(site.span) for site in other.stack[:shared]]


def _sites_changing(suspects: Collection[str], changes: Iterable[Change]) -> frozenset[int]:
    """An invariant that reads no zone or field can only be about which things exist."""
    if not suspects:
        return frozenset(change.site for change in changes if change.makes_or_destroys)
    return frozenset(change.site for change in changes if any(name in suspects for name in change.names))
