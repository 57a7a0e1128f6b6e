"""What some code of a checked program calls and reads, directly or through other routines."""

from collections.abc import Iterable

from rulebender.dsl.program import Field, FieldRole, Operator, Program, Role, Routine, tree as t

# Stands among the names of the fields read, for code that asks whether a thing is in play.
IN_PLAY = "in play"
# The engine sets these, with no event that changes a field.
_ENGINE_FIELDS = ("owner", "ending")


def reached_from(routines: Iterable[Routine]) -> list[Routine]:
    """These and all that they call, without the built-in ones."""
    found = list(dict.fromkeys(routines))
    seen = set(found)
    for routine in found:  # the list grows as calls are found
        for node in t.walk(routine):
            if isinstance(node, t.Call) and node.routine not in seen:
                seen.add(node.routine)
                found.append(node.routine)
    return [routine for routine in found if not routine.built_in]


def only_for_strategies(program: Program) -> set[Routine]:
    """The values that strategies use, and the rules do not."""
    theirs = reached_from(code for strategy in program.strategies.values() for code in strategy.routines())
    others = [routine for routine in program.routines.values() if routine not in theirs]
    return set(theirs) - set(reached_from([*program.entry_points(), *others]))


def fields_read(program: Program, code: Routine | t.Block) -> list[str]:
    """The names of the zones and `var` fields that some code reads, through values and their modifiers too."""
    names = []
    waiting: list[object] = [code]
    seen: set[Routine] = set()
    for part in waiting:  # the list grows as values are found
        for node in t.walk(part):
            match node:
                case t.Read(field=field) if _is_changed_by_scripts(field):
                    names.append(field.name)
                case t.Apply(name=Operator.IN_PLAY):
                    names.append(IN_PLAY)
                case t.Call(routine=value) if value.role is Role.VALUE and value not in seen:
                    seen.add(value)
                    modifiers = [hook for hook in program.standing_hooks() if hook.target is value]
                    waiting += [value, *modifiers]
    return list(dict.fromkeys(names))


def _is_changed_by_scripts(field: Field) -> bool:
    return field.role is not FieldRole.PRINTED and field.name not in _ENGINE_FIELDS
