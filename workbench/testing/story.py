"""Tells a fault in a few lines of the game's own words: the events that touched what the failing rule reads."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from rulebender.dsl.program import Program, Routine, tree as t
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.fold import Table
from rulebender.interpreter.history.narration import Line, narrate
from rulebender.interpreter.history.state import Place, State
from rulebender.interpreter.history.words import in_words
from rulebender.workbench.testing.faults import ENDLESS, Fault
from rulebender.workbench.testing.probes import hooks_of
from rulebender.workbench.testing.shrinking import moves_of, positions_of

IN_PLAY = "in play"  # stands among the fields read, for code that asks whether a thing is
_MOST_LINES, _MOST_OF_THE_LAST_STEP, _MOST_CHOICES, _MOST_FACTS = 10, 6, 8, 6
_LEAST_OF_THE_END = 3


def fields_read(program: Program, code: object) -> list[str]:
    """The names of the zones and `var` fields that some code reads, through values and their modifiers too."""
    names, waiting, seen = [], [code], set[Routine]()
    for part in waiting:
        for node in t.walk(part):
            if isinstance(node, t.Read) and node.field.role != "printed" and node.field.name not in ("owner", "ending"):
                names.append(node.field.name)
            elif isinstance(node, t.Apply) and node.name == IN_PLAY:
                names.append(IN_PLAY)
            elif isinstance(node, t.Call) and node.routine.role == "value" and node.routine not in seen:
                seen.add(node.routine)
                waiting += [node.routine, *(hook for hook in hooks_of(program) if hook.target is node.routine)]
    return list(dict.fromkeys(names))


def _suspects(fault: Fault) -> list[str]:
    program = fault.game.rules.program
    if fault.law == "invariant":
        return fields_read(program, program.invariants[fault.name].routine.body)
    if fault.stack:
        return fields_read(program, fault.stack[0].routine)
    return []


def story(fault: Fault) -> list[str]:
    """Headings, and under them the last lines that bear on the fault. The step that failed is told more fully."""
    events, suspects = fault.game.events, _suspects(fault)
    answered = max((at for at, event in enumerate(events) if isinstance(event, e.Chose)), default=0)
    looping = ["...and so on without end."] * (fault.name == ENDLESS)
    lines = narrate(events, trace=True)
    plain = {line.event for line in narrate(events)}
    spoken = [at for at, line in enumerate(lines) if line.event in plain and line.style != "phase"]
    ending = [at for at in spoken if lines[at].event >= answered]
    if looping:
        ending = _first_turns(lines, ending)
    elif len(ending) > _MOST_OF_THE_LAST_STEP:
        ending = ending[:1] + ending[1 - _MOST_OF_THE_LAST_STEP :]
    else:
        ending = spoken[-max(len(ending), _LEAST_OF_THE_END) :]
    touching = _touching(events, lines, suspects, answered)
    if not suspects or looping:
        touching = {at for at in spoken if lines[at].event < answered}
    elif any(lines[at].event > answered for at in touching):
        ending = ending[:1] + ending[-1:]  # the step's other lines would only bury the ones that count
    bearing = sorted(touching.union(ending))
    kept = list(_merged(events, lines, sorted({*bearing[-_MOST_LINES:], *_turning_points(fault, lines)})))
    text = ["(Earlier lines are left out.)"] * (len(bearing) > _MOST_LINES)
    for heading, group in groupby(kept, key=lambda pair: pair[0]):
        text += [heading] * bool(heading) + ["  " * bool(heading) + line for _, line in group]
    return text + (looping or _facts(fault.game.state, suspects + _outlet(events, suspects)))


def _turning_points(fault: Fault, lines: Sequence[Line]) -> list[int]:
    """Every real choice of a short game. Of a longer one, those that shrinking could not turn into a pass."""
    positions = positions_of(fault.game)
    chosen = [at for at, event in enumerate(fault.game.events) if isinstance(event, e.Chose) and event.seat is not None]
    real, loud = set(), set()
    for at, position, move in zip(chosen, positions, moves_of(fault.game, positions), strict=True):
        if position.decision and len(position.decision.distinct) > 1:
            real.add(at)
            loud.update([at] * (not move.quiet))
    told = next((choices for choices in (real, loud) if len(choices) <= _MOST_CHOICES), set())
    return [at for at, line in enumerate(lines) if line.event in told]


def _touching(events: Sequence[e.Event], lines: Sequence[Line], names: Collection[str], answered: int) -> set[int]:
    """Where a script tells a change in its own `log`, that line stands for it."""
    ends, found = [line.event for line in lines], set[int]()
    table = Table()
    for at, event in enumerate(events):
        match event:
            case e.Moved():
                crosses = IN_PLAY in names and _is_in_play(table, event.origin) != _is_in_play(table, event.place)
                touched = crosses or event.origin.zone in names or event.place.zone in names
            case e.Created(place=place) | e.Removed(place=place):
                touched = bool(place and place.zone in names)
            case e.Changed(id_, field, value, forgotten):
                touched = field in names and not forgotten and table.things[id_].fields.get(field) != value
            case _:
                touched = False
        table.apply(event)
        if touched and (own := bisect_left(ends, at)) < len(lines):
            near = sorted(range(max(0, own - 4), min(own + 5, len(lines))), key=lambda index: abs(index - own))
            said = [i for i in near if lines[i].style == "say" and _same_run(events[lines[i].event], event)][:1]
            found.update(said, [own] * (not said or at > answered))
    return found


def _is_in_play(table: Table, place: Place) -> bool:
    face = table.things[place.holder].face
    return bool(face and face.slots[place.zone].in_play)


def _same_run(one: e.Event, other: e.Event) -> bool:
    return bool(one.cause and other.cause) and _run_of(one) == _run_of(other)


def _run_of(event: e.Event) -> object:
    return event.cause and (event.cause.name, event.cause.parent)


def _first_turns(lines: Sequence[Line], step: list[int]) -> list[int]:
    """The lines of an endless step, until they begin to repeat."""
    seen = set()
    for count, at in enumerate(step):
        if (shape := lines[at].text.translate(dict.fromkeys(b"0123456789"))) in seen and count > 3:
            return step[:count][-_MOST_OF_THE_LAST_STEP:]
        seen.add(shape)
    return step[:_MOST_OF_THE_LAST_STEP]


def _merged(events: Sequence[e.Event], lines: Sequence[Line], chosen: list[int]) -> Iterator[tuple[str, str]]:
    pairs = ((" > ".join(events[lines[at].event].phases), lines[at].text) for at in chosen)
    for (heading, text), same in groupby(pairs):
        times = len(list(same))
        yield heading, text + f" ({times} times)" * (times > 1)


def _outlet(events: Sequence[e.Event], names: Collection[str]) -> list[str]:
    """The zone that took the most from those that were read, which is where to look when they run short."""
    moves = (event for event in events if isinstance(event, e.Moved))
    taken = Counter(move.place.zone for move in moves if move.origin.zone in names and move.place.zone not in names)
    return [zone for zone, _ in taken.most_common(1)]


def _facts(state: State, names: Sequence[str]) -> list[str]:
    facts = []
    for name in names:
        for thing in state.things.values():
            slot = thing.face.slots.get(name) if thing.face else None
            fixed = thing is state.game or thing in state.players
            if slot and (fixed or thing.zones.get(name) or thing.fields.get(name, slot.default) != slot.default):
                what = f"{'the' if thing is state.game else thing.name + chr(39) + 's'} {state.box.label(name)}"
                size = len(thing.zones.get(name, ())) or "empty"
                facts.append(f"{what}: {size if slot.role == 'zone' else in_words(thing.fields[name], state)}")
    return [f"At this point, {'; '.join(facts)}."] if 0 < len(facts) <= _MOST_FACTS else []
