"""Which of a game's names are words that its players know, and which are only the script's own."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from attrs import frozen

from rulebender.dsl.program import Field, Operator, Primitive, Program, Role, Routine, Timing, tree as t
from rulebender.dsl.program.program import code_of
from rulebender.dsl.wording.english import PREPOSITIONS

_COUNTS = (Primitive.COUNT, Operator.EMPTY)
# A name that can be read as a verb whatever it means: `sacrifice`, `wake_up` or `enter_play`.
_PLAIN_VERB = re.compile(rf"[a-z]+(_({PREPOSITIONS}|down|play))?")


@frozen
class Vocabulary:
    """`rules` is the code that can run in play. `hooked` are the names of what some hook is on."""

    program: Program
    rules: tuple[Routine, ...]
    hooked: frozenset[str]
    preceded: frozenset[str]  # those with a `before` or an `instead of`
    fields_read: frozenset[Field]
    calls: Mapping[str, int]  # how many lines call each routine

    def is_term(self, routine: Routine) -> bool:
        """Whether one without a `says` may go by its name, because players meet that name in the game."""
        style = self.program.styles.get(routine.name, {})
        if routine.role is Role.PHASE or "reminder" in style:
            return True
        if len(routine.parameters) > 1:
            return False
        if routine.role is Role.VALUE:
            return routine.name in self.hooked or "label" in style or bool(style.get("shown", style.get("prominent")))
        return routine.name in self.hooked and bool(_PLAIN_VERB.fullmatch(routine.name))

    def happens_once(self, phase: Routine) -> bool:
        """Whether its only call is a line of the game itself, outside any loop."""
        lines = self.program.main.body if self.program.main else ()
        called = [line.call.routine for line in lines if isinstance(line, t.Do) and isinstance(line.call, t.Call)]
        return phase in called and self.calls[phase.name] == 1

    def is_only_counted(self, zone: Field) -> bool:
        """Whether the rules only fill it and count it, so that the order within it cannot matter."""
        nodes = [node for routine in self.rules for node in code_of(self.program).get(routine, ())]
        harmless = {node.zone for node in nodes if isinstance(node, t.Move | t.Create)}
        counts = [node for node in nodes if isinstance(node, t.Apply) and node.name in _COUNTS]
        harmless |= {t.zone_listed(count.arguments[0]) or count for count in counts}
        return all(node in harmless for node in nodes if isinstance(node, t.Read) and node.field is zone)

    def is_bookkeeping(self, node: t.Statement) -> bool:
        """Whether a statement changes nothing that a player must know of."""
        match node:
            case t.Log() | t.Fail():
                return True
            case t.Do(call=t.Call(routine=routine, arguments=arguments)):
                return has_empty_says(routine) and not any(map(t.has_effects, arguments))
            case t.Assign(target=t.Read(field=field)):
                is_hidden = not self.program.styles.get(field.name, {}).get("shown", True)
                return is_hidden and field not in self.fields_read and not t.has_effects(node)
            case t.If() | t.For():
                is_idle = all(self.is_bookkeeping(inner) for block in t.blocks_in(node) for inner in block)
                heads = [part for part in t.parts_of(node) if isinstance(part, t.Expr)]
                return is_idle and not any(map(t.has_effects, heads))
        return False


def has_empty_says(routine: Routine) -> bool:
    says = routine.worded.says
    return says is not None and not any(says.parts)


@lru_cache(maxsize=8)
def vocabulary_of(program: Program) -> Vocabulary:
    code = code_of(program)
    rules = program.entry_points()
    if not program.main:
        rules += program.routines.values()
    elif score := program.routines.get("score"):
        rules.append(score)
    rules = list(dict.fromkeys(rules))
    reached = set(rules)
    hooks = list(program.standing_hooks())
    reads: Counter[Field] = Counter()
    calls: Counter[str] = Counter()
    for routine in rules:  # the list grows as calls are found
        for node in code.get(routine, ()):
            if type(node) is t.Read:
                reads[node.field] += 1
            elif type(node) is t.Call:
                calls[node.routine.name] += 1
                if node.routine not in reached:
                    reached.add(node.routine)
                    rules.append(node.routine)
            elif type(node) is t.Assign and isinstance(node.target, t.Read):
                reads[node.target.field] -= 1
            elif type(node) is t.Lasting:
                hooks += node.hooks
    hooked = frozenset(hook.target.name for hook in hooks)
    preceded = frozenset(hook.target.name for hook in hooks if hook.timing in (Timing.BEFORE, Timing.INSTEAD))
    return Vocabulary(program, tuple(rules), hooked, preceded, frozenset(+reads), calls)
