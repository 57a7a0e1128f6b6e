"""The *suspects* of a fault are the zones and fields that the failing rule reads."""

from collections import Counter
from collections.abc import Collection, Sequence

from rulebender.dsl.program import Invariant, Moment, Role, Routine, tree as t
from rulebender.interpreter.history import events as e
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.reachable_code import fields_read


def invariant_of(fault: Fault) -> Invariant | None:
    """The one that broke, or in whose own code the error lies."""
    invariants = fault.game.rules.program.invariants
    if fault.law is Law.INVARIANT:
        return invariants[fault.name]
    under_way = {site.routine for site in fault.stack}
    return next((invariant for invariant in invariants.values() if invariant.routine in under_way), None)


def suspects_of(fault: Fault) -> list[str]:
    """Their names."""
    program = fault.game.rules.program
    if fault.law is Law.INVARIANT:
        invariant = program.invariants[fault.name]
        names = fields_read(program, invariant.routine.body)
        if invariant.timing is Moment.BEFORE:
            names += _outlet(fault.game.events, names)
        return names
    if fault.law is Law.ENDING:
        ending = [code for code in program.all_routines() if code is program.main or _can_end(code)]
        return list(dict.fromkeys(name for routine in ending for name in fields_read(program, routine)))
    if fault.stack:
        return fields_read(program, fault.stack[0].routine)
    return []


def _can_end(routine: Routine) -> bool:
    return routine.role is not Role.CHECK and any(isinstance(node, t.End) for node in t.walk(routine))


def _outlet(events: Sequence[e.Event], suspects: Collection[str]) -> list[str]:
    """The zone, if any, that took the most from the suspects. It is where to look when they run short."""
    taken: Counter[str] = Counter()
    for event in events:
        if isinstance(event, e.Moved) and event.origin.zone in suspects and event.place.zone not in suspects:
            taken[event.place.zone] += 1
    return [zone for zone, _ in taken.most_common(1)]
