"""The story of a fault: the best scene that can be cut from its game, or else the end of the game itself, in words."""

from collections.abc import Sequence
from itertools import islice

from attrs import evolve, frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import either
from rulebender.dsl.program import Role
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Kept, Place, Ref, State, with_each_item
from rulebender.interpreter.history.words import in_words
from rulebender.interpreter.staging import Call
from rulebender.interpreter.tapping import Tap
from rulebender.interpreter.tracing import Step, Trace, is_shuffling, trace
from rulebender.workbench.testing.faults import Fault, fault_of
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.phrases import counted
from rulebender.workbench.testing.stories.choosing import scenes_to_try
from rulebender.workbench.testing.stories.cuts import Cut, Cutter, is_by_a_player
from rulebender.workbench.testing.stories.cycles import Cycle, last_cycle
from rulebender.workbench.testing.stories.likeness import Likeness
from rulebender.workbench.testing.stories.play_lines import play_lines
from rulebender.workbench.testing.stories.scenes import MOST_DECISIONS, Given, Playing, Scene, Stagehand, has_a_choice
from rulebender.workbench.testing.stories.suspects import invariant_of, suspects_of
from rulebender.workbench.testing.stories.table_lines import Showing, facts, table_lines
from rulebender.workbench.testing.stories.thinning import thinned

_DECISIONS_TRACED = 60
_STEPS_OF_A_LOOP = 10_000
_LEAST_DECISIONS_OF_A_LONG_GAME = 3
_MOST_CALLS_NAMED = 3
# In the unit of scenes.py, of which about 150,000 make a second.
_WORK_IN_ALL = 650_000


@frozen
class Story:
    """The lines of the `table`, and those of the `play` from there, in which there are so many `decisions`.

    A choice with only one option is not counted. There is no `scene` if none could be cut from the game.
    """

    table: Sequence[str]
    play: Sequence[str]
    decisions: int
    opening: str
    scene: Scene | None = None
    playing: Playing | None = None
    cycle: Cycle | None = None

    @property
    def lines(self) -> list[str]:
        """The whole story, for a person."""
        lines = []
        if self.table:
            lines.append("The table, with only what matters:" if self.scene else "Part of the table:")
            lines += [f"  {line}" for line in self.table]
        decisions = counted(self.decisions, "decision") if self.decisions else "no decision"
        lines.append(f"{self.opening}, with {decisions}:")
        lines += [f"  {line}" for line in self.play]
        return [*lines, str(self.cycle)] if self.cycle else lines


def story_of(fault: Fault) -> Story:
    """At most `MOST_DECISIONS` follow its table. It says nothing of what is wrong, and so can tell any game's end."""
    suspects = suspects_of(fault)
    invariant = invariant_of(fault)
    tap = Tap(fault.game.rules)
    last_steps = _STEPS_OF_A_LOOP if fault.is_endless_loop else limits.STEPS
    traced = trace(tap, fault.game, invariant, _DECISIONS_TRACED, last_steps)
    fails_again = traced.error is not None and fault_of(traced.error).key == fault.key
    cutter = Cutter(traced)
    cycle = last_cycle(cutter.choices) if fault.law is Law.INVARIANT else None
    if fails_again or fault.law is Law.SECRETS:
        likeness = Likeness.to(fault, suspects, traced, Stagehand(tap, fault, invariant))
        for found in scenes_to_try(cutter, likeness, cycle):
            scene, playing = thinned(found.scene, found.playing, found.likeness, _WORK_IN_ALL)
            if playing.decisions <= MOST_DECISIONS:
                last_choice = _choice_before(found.cut, traced) if scene.calls[0] is found.scene.calls[0] else None
                return evolve(_story_of_scene(scene, playing, suspects, last_choice), cycle=cycle)
    return evolve(_story_of_the_end(fault, traced, suspects), cycle=cycle)


def story_from_the_start(fault: Fault) -> Story:
    """For a game of at most `MOST_DECISIONS`, whose every move is of interest."""
    traced = trace(Tap(fault.game.rules), fault.game, invariant_of(fault), _DECISIONS_TRACED, limits.STEPS)
    return _story_of_the_end(fault, traced, suspects_of(fault))


# ---------------------------------------------------------------- telling a scene


def _choice_before(cut: Cut, traced: Trace) -> str | None:
    """The game's last decision, if the scene begins with what came of it."""
    if cut.decisions:
        return None
    for step in reversed(traced.steps):
        decision = step.before.decision
        if decision and decision.player is not None and has_a_choice(step.before):
            if not step.frame.is_open_at(cut.time):
                return None
            return f"Player {decision.player + 1} has just chosen: {decision.options[step.index].label}."
    return None


def _story_of_scene(scene: Scene, playing: Playing, suspects: Sequence[str], last_choice: str | None) -> Story:
    assert playing.fault
    since = len(playing.table.events)
    unnamed = {playing.stage.ids[piece.id] for piece in scene.layout.pieces if piece.stand_in is not None}
    showing = Showing(things=_things_moved(playing.fault.game.events[since:]), unnamed=unnamed)
    table = table_lines(playing.table.state, showing) or ["Nothing is on it."]
    if last_choice:
        table.append(last_choice)
    play = play_lines(playing.fault, since, playing.given, suspects)
    play += _closing(playing.fault, suspects)
    calls = [_call_in_words(act.call, playing) for act in playing.acts]
    if len(calls) > _MOST_CALLS_NAMED:
        calls = [calls[0], "what follows it"]
    return Story(table, play, playing.decisions, f"Then play {either(calls, 'and')}", scene, playing)


def _things_moved(events: Sequence[e.Event]) -> set[int]:
    ids: set[int] = set()
    for event in events:
        if isinstance(event, e.Moved | e.Shown):
            ids.add(event.thing)
        elif isinstance(event, e.Shuffled):
            ids.update(event.order)
    return ids


def _call_in_words(call: Call, playing: Playing) -> str:
    if call.routine.role is Role.GAME:
        return "on"
    state = playing.stage.game.state
    arguments = [in_words(_as_laid_out(argument, playing), state) for argument in call.arguments]
    return f"`{call.routine.name}({', '.join(arguments)})`" if arguments else f"`{call.routine.name}`"


def _as_laid_out(value: Kept, playing: Playing) -> Kept:
    ids = playing.stage.ids
    if isinstance(value, Place):
        return evolve(value, holder=ids[value.holder])
    return with_each_item(value, lambda one: Ref(ids[one.id]) if isinstance(one, Ref) else one)


def _closing(fault: Fault, suspects: Sequence[str]) -> list[str]:
    decision = fault.game.decision
    if fault.law is Law.SECRETS and decision and decision.player is not None:
        return [f'Player {decision.player + 1} is asked "{decision.prompt}"']
    return [] if fault.is_endless_loop else facts(fault.game.state, suspects)


# ---------------------------------------------------------------- telling the end of the game itself


def _story_of_the_end(fault: Fault, traced: Trace, suspects: Sequence[str]) -> Story:
    """Nothing can be tried here, so what matters is taken to be the suspects, and what the last decisions are about."""
    game = fault_of(traced.error).game if traced.error else traced.game
    steps = _last_steps(traced, suspects)
    given = [Given(step.before, step.index, _is_worth_telling(step)) for step in steps]
    decisions = sum(answer.is_decision for answer in given)
    is_whole = len(steps) == len(traced.steps) and not (given and given[0].is_by_a_player)
    since = 0 if is_whole else len(steps[0].before.events)
    play = play_lines(evolve(fault, game=game), since, given, suspects) + _closing(fault, suspects)
    if is_whole:
        return Story([], play, decisions, "From the start")
    state = steps[0].before.state
    table = table_lines(state, Showing(suspects or _names_in_use(state), _things_in(game.events[since:], state)))
    return Story(table, play, decisions, f"From decision {steps[0].before.decisions + 1:,} of the game")


def _last_steps(traced: Trace, suspects: Sequence[str]) -> Sequence[Step]:
    """All from the first decision of a short game. Of a longer one, back to the last change of a suspect, or so."""
    choices = list(islice(filter(_is_decision, reversed(traced.steps)), MOST_DECISIONS + 1))
    if not choices:
        return traced.steps
    if len(choices) > MOST_DECISIONS:
        changed = [time for time, change in traced.changes if not set(change.names).isdisjoint(suspects)]
        needed = 1 + sum(step.time > changed[-1] for step in choices) if changed else 0
        choices = choices[: min(max(needed, _LEAST_DECISIONS_OF_A_LONG_GAME), MOST_DECISIONS)]
    return [step for step in traced.steps if step.time >= choices[-1].time]


def _is_decision(step: Step) -> bool:
    return is_by_a_player(step) and has_a_choice(step.before)


def _is_worth_telling(step: Step) -> bool:
    return has_a_choice(step.before) and not is_shuffling(step.before)


def _names_in_use(state: State) -> set[str]:
    """Of every field, and every zone that holds something."""
    return {name for thing in state.things.values() for name in (*thing.fields, *thing.zones)}


def _things_in(events: Sequence[e.Event], state: State) -> set[int]:
    """The ids of those that are chosen or changed."""
    ids: set[int] = set()
    for event in events:
        if isinstance(event, e.Chose) and event.seat is not None:
            ids.update(mention.id for mention in e.mentions(event.words))
        elif isinstance(event, e.Changed | e.Removed):
            ids.add(event.thing)
    return ids & {thing.id for thing, _ in state.places()}
