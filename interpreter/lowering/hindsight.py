"""Works out which code may have to look back at a thing that has left play, so that no other code pays for it.

While a trigger resolves, three sorts of code look back. An `after` hook and an `on` block do so at every thing. An
effect does so at the things that it is given and only reads. That is the rule, and all else here only saves work: code
that no trigger can reach is left as it is, and a departure keeps the whole table only for the kinds that need it.
"""

from collections.abc import Container, Iterable, Iterator

from rulebender.dsl.program import (
    BOOL,
    Hook,
    Kind,
    ListOf,
    Local,
    Operator,
    Primitive,
    Program,
    Role,
    Routine,
    Timing,
    Type,
    ZoneOf,
    tree as t,
)

ORDER_OF_TRIGGERS = ("trigger_rank", "trigger_chooser")


class Hindsight:
    """`changed` are the routines of the prelude, by name, that the script hooks or replaces."""

    def __init__(
        self, program: Program, hooks: Iterable[Hook], blocks: Iterable[t.Lasting], changed: Container[str]
    ) -> None:
        self._program = program
        self._changed = changed
        self._blocks = blocks
        self._kept = {local for block in blocks for local in block.captures}
        self._hooks = list(hooks)
        self._kinds = program.kinds_with_parts()
        self._held_in_play = _kinds_held_in_play(self._kinds)
        self._triggered = {hook.routine for hook in self._hooks if hook.timing is Timing.AFTER}
        self._reached = self._reached_by_triggers() if self._triggered and self._held_in_play else set()
        self._changes_found: dict[tuple[Routine, Local], bool] = {}
        self._recalled = set(self._recalled_kinds())

    def may_leave(self, type_: Type) -> bool:
        """Whether a thing of this type can be in play, and so leave it."""
        return isinstance(type_, Kind) and any(_overlap(type_, kind) for kind in self._held_in_play)

    def is_recalled(self, kind: Kind) -> bool:
        """Whether a trigger may need the whole table as it was when a thing of this kind left."""
        return not self._recalled.isdisjoint(kind.lineage())

    def sees_all(self, routine: Routine) -> bool:
        """Whether it looks back at every thing."""
        return routine in self._reached and (routine in self._triggered or routine.role is Role.ON)

    def looks_back(self, routine: Routine, thing: t.Expression) -> bool:
        """Whether this routine looks back at this thing, if it has left."""
        if routine not in self._reached or not self.may_leave(thing.type) or isinstance(thing, t.Const):
            return False
        if self.sees_all(routine):
            return True
        if routine.role not in (Role.EFFECT, Role.PHASE) or not isinstance(thing, t.Get):
            return False
        return thing.local in routine.parameters and not self.changes(routine, thing.local)

    def may_hold_a_stand_in(self, routine: Routine, thing: t.Expression) -> bool:
        """Code that looks back is handed one, and a lasting block that it begins may keep that. No field holds one."""
        if isinstance(thing, t.Get) and thing.local in self._kept and self._reached and self.may_leave(thing.type):
            return True
        return self.looks_back(routine, thing) and not isinstance(thing, t.Read)

    def recalling_arguments(self, routine: Routine, call: t.Call) -> list[t.Expression]:
        """The arguments of a call whose having left would make a value come out as it did then."""
        if call.routine.role is not Role.VALUE:
            return []
        pairs = zip(call.routine.parameters, call.arguments, strict=True)
        looked_at = [(local, argument) for local, argument in pairs if self.looks_back(routine, argument)]
        if call.type is BOOL and any(_asks_if_in_play(call.routine, local) for local, _ in looked_at):
            return []
        return [argument for _, argument in looked_at]

    def recalling_sides(self, routine: Routine, test: t.Apply, *, in_guard: bool) -> list[int]:
        """The sides of an `is` or `in` whose having left makes it worth trying the other side as it was then."""
        if test.name is Operator.EQUAL:
            sides = [0, 1]
        elif test.name is Operator.IN and in_guard:
            sides = [0]
        else:
            return []
        operands = test.arguments
        looked_at = [side for side in sides if self.looks_back(routine, operands[side])]
        return [side for side in looked_at if _may_differ(operands[1 - side]) or self._is_kept_list(operands[1 - side])]

    def _is_kept_list(self, node: t.Expression) -> bool:
        """Unlike any other local, a list that a lasting block keeps loses the things that leave play."""
        is_list = isinstance(node.type, ListOf)
        return is_list and isinstance(node, t.Get) and any(node.local in block.captures for block in self._blocks)

    # ------------------------------------------------------------ the analysis

    def _reached_by_triggers(self) -> set[Routine]:
        """All the code that may run while a trigger resolves, and perhaps more."""
        hooks_on: dict[Routine, list[Routine]] = {}
        for hook in self._hooks:
            hooks_on.setdefault(hook.target, []).append(hook.routine)
        waiting = [*self._triggered, self._program.routines["resolve_trigger"]]
        waiting += [block.afterwards for block in self._blocks if block.afterwards]
        reached = set()
        while waiting:
            routine = waiting.pop()
            if routine not in reached and routine.role is not Role.VALUE:
                reached.add(routine)
                waiting += [*hooks_on.get(routine, ()), *self._called_by(routine)]
        return reached

    def _called_by(self, routine: Routine) -> Iterator[Routine]:
        abilities = set()
        for node in t.walk(routine):
            if isinstance(node, t.Call):
                yield node.routine
            elif isinstance(node, t.Perform):
                abilities.add(node.ability)
        for ability in abilities:
            yield from (kind.implementations[ability] for kind in self._kinds if ability in kind.implementations)

    def changes(self, routine: Routine, parameter: Local) -> bool:
        if (routine, parameter) not in self._changes_found:
            self._changes_found[routine, parameter] = self._changes(routine, parameter)
        return self._changes_found[routine, parameter]

    def _changes(self, routine: Routine, parameter: Local) -> bool:
        """Whether an effect moves, destroys or changes what it is given, by itself or through other effects."""
        waiting = [(routine, parameter)]
        seen = set(waiting)
        while waiting:
            routine, parameter = waiting.pop()
            if any(_is_change_of(parameter, node) for node in t.walk(routine)):
                return True
            further = set(_passed_on(routine, parameter)) - seen
            seen |= further
            waiting += further
        return False

    def _recalled_kinds(self) -> Iterator[Kind]:
        program = self._program
        if "has_abilities" in self._changed:
            yield program.kinds["Thing"]
        if any(name in self._changed for name in ORDER_OF_TRIGGERS):
            yield from (kind for kind in self._kinds if any(hook.routine in self._triggered for hook in kind.hooks))
        for routine in self._reached:
            in_guard = set(t.walk(routine.guard))
            for node in t.walk(routine):
                for thing in self._recalled_by(routine, node, in_guard=node in in_guard):
                    assert isinstance(thing.type, Kind)
                    yield thing.type

    def _recalled_by(self, routine: Routine, node: t.Node, *, in_guard: bool) -> list[t.Expression]:
        match node:
            case t.Call():
                return self.recalling_arguments(routine, node)
            case t.Apply(name=Primitive.POSITION, arguments=(thing,)) if self.looks_back(routine, thing):
                return [thing]
            case t.Apply():
                return [node.arguments[side] for side in self.recalling_sides(routine, node, in_guard=in_guard)]
        return []


def _kinds_held_in_play(kinds: Iterable[Kind]) -> set[Kind]:
    held = set()
    for kind in kinds:
        for field in kind.fields.values():
            if field.in_play and isinstance(field.type, ZoneOf):
                held.add(field.type.item)
    return held


def _overlap(one: Kind, other: Kind) -> bool:
    """A player, a cell and the game lie in no zone, even one that could hold any Thing."""
    narrower = one if one.is_a(other) else other
    is_related = one.is_a(other) or other.is_a(one)
    return is_related and (narrower.has_designs or not narrower.parent)


def _is_change_of(local: Local, node: t.Node) -> bool:
    match node:
        case t.Move(what=what) | t.Destroy(what=what) | t.Assign(target=t.Read(thing=t.Expr() as what)):
            return _names(local, what)
    return False


def _names(local: Local, node: t.Expression) -> bool:
    """Whether it is the local, perhaps as another kind or in a written list."""
    match node:
        case t.IsKind(thing=thing):
            return _names(local, thing)
        case t.Apply(name=Operator.LIST | Operator.JOIN, arguments=items):
            return any(_names(local, item) for item in items)
    return t.is_use_of(local, node)


def _passed_on(routine: Routine, local: Local) -> Iterator[tuple[Routine, Local]]:
    """The routines that are given the local, each with its own name for it."""
    for node in t.walk(routine):
        if isinstance(node, t.Call):
            for parameter, argument in zip(node.routine.parameters, node.arguments, strict=True):
                if _names(local, argument):
                    yield node.routine, parameter
        elif isinstance(node, t.Let) and _names(local, node.value):
            yield routine, node.local


def _asks_if_in_play(value: Routine, parameter: Local) -> bool:
    waiting = [(value, parameter)]
    seen = set(waiting)
    while waiting:
        value, parameter = waiting.pop()
        for node in t.walk(value):
            if isinstance(node, t.Apply) and node.name is Operator.IN_PLAY and _names(parameter, node.arguments[0]):
                return True
        further = set(_passed_on(value, parameter)) - seen
        seen |= further
        waiting += further
    return False


def _may_differ(node: t.Expression) -> bool:
    """Whether it might have come out otherwise on an earlier table, and can be worked out again without harm."""
    return not isinstance(node, t.Get | t.Const) and not t.has_effects(node)
