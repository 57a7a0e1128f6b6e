"""Finds whether a strategy's code reads only what its own seat knows, and so may run on the true table.

Whatever this cannot vouch for is worked out in a guessed world instead, which is always fair but slower. So in doubt it
says no. It follows each call with what it knows of that call's arguments.

One sort of secret is let through: counting and adding over a player's face-down cards. The result does not depend on
their order, so it is known if the seat can tell which faces those zones hold between them. That is tested in play.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from attrs import frozen

from rulebender.dsl.program import (
    Field,
    FieldRole,
    Hook,
    Kind,
    Local,
    Operator,
    Primitive,
    Program,
    Routine,
    SeenBy,
    Type,
    ZoneOf,
    tree as t,
)
from rulebender.dsl.secrets.reach import may_lie_in

_MOST_NODES = 20_000
_DEEPEST_CALL = 20
_IN_ANY_ORDER = (
    Primitive.COUNT,
    Operator.EMPTY,
    Primitive.SUM,
    Primitive.ANY,
    Primitive.ALL,
    Primitive.MIN,
    Primitive.MAX,
)
_COMPARING = (Operator.EQUAL, Operator.SAME_DESIGN, Operator.IN)


@frozen
class Tally:
    """Code counts over the faces in these zones of one player, taken together. That player is `you`, or may be any."""

    zones: frozenset[Field]
    is_own: bool


@frozen(eq=False)
class _Known:
    """A value that the seat knows. Two uses of one `_Known` are sure to be the same value."""


@frozen
class _Zones:
    """Things that may lie face down in these zones of one holder, and perhaps some known things with them."""

    holder: _Known
    fields: frozenset[Field]


@frozen
class _OneOfThem:
    """One such thing, as a query meets it. Only its face may be read."""


@frozen
class _Unordered:
    """What a query makes of them. Only its order is a secret."""

    item: _Known | _OneOfThem


_Value = _Known | _Zones | _OneOfThem | _Unordered
_Names = dict[Local, _Value]


class _MaySeeSecret(Exception):
    pass


class Sight:
    def __init__(self, program: Program) -> None:
        fields = [field for kind in program.kinds_with_parts() for field in kind.fields.values()]
        self._secret_zones = [field for field in fields if isinstance(field.type, ZoneOf) and field.keeps_secrets]
        self._standing_hooks = program.standing_hooks()
        self._modified_by_blocks = {hook.target for _, block in program.lasting_blocks() for hook in block.hooks}
        self._has_abilities = program.built_in("has_abilities")
        self._you = _Known()
        self._tallies: dict[Tally, None] = {}
        self._nodes_left = 0
        self._depth = 0

    def tallies_in(self, expression: t.Expression, you: Local) -> list[Tally] | None:
        """None if it may read any other secret. The seat must know the locals that it uses from outside."""
        self._tallies = {}
        self._nodes_left = _MOST_NODES
        self._depth = 0
        names: _Names = {node.local: _Known() for node in t.walk(expression) if isinstance(node, t.Get)}
        try:
            self._known(names | {you: self._you}, expression)
        except _MaySeeSecret:
            return None
        return list(self._tallies)

    def _known(self, names: _Names, *nodes: t.Expression | None) -> _Known:
        return _all_known(self._of(node, names) for node in nodes if node)

    def _block(self, block: t.Block, names: _Names) -> None:
        for statement in block:
            match statement:
                case t.Let(local=local) if not local.mutable:
                    names[local] = self._of(statement.value, names)
                case t.Let() | t.Assign() | t.Return():
                    self._known(names, statement.value)
                case t.Do():
                    self._known(names, statement.call)
                case t.If():
                    self._known(names, *(condition for condition, _ in statement.branches))
                case t.For():
                    self._known(names, statement.each)
                case t.Repeat():
                    self._known(names, statement.times)
                case t.While():
                    self._known(names, statement.condition)
                case t.Break() | t.Fail():
                    pass
                case _:
                    raise _MaySeeSecret
            for inner in t.blocks_in(statement):
                self._block(inner, names)

    def _of(self, node: t.Expression, names: _Names) -> _Value:
        self._nodes_left -= 1
        _refuse_if(self._nodes_left < 0)
        match node:
            case t.Const() | t.During():
                return _Known()
            case t.Get():
                return _Known() if node.local.mutable else names[node.local]
            case t.Read():
                return self._read(node, names)
            case t.Cells():
                return self._known(names, *node.at)
            case t.Every():
                _refuse_if(not node.printed and self._may_lie_face_down(node.kind))
                return _Known()
            case t.IsKind():
                thing = self._of(node.thing, names)
                return thing if isinstance(node.type, Kind) else _Known()
            case t.Query():
                return self._query(node, names)
            case t.Apply():
                return self._apply(node, names)
            case t.Call():
                return self._call(node.routine, [self._of(argument, names) for argument in node.arguments])
            case t.Perform() | t.Choice() | t.Create():
                raise _MaySeeSecret
            case _:
                assert_never(node)

    def _may_lie_face_down(self, type_: Type) -> bool:
        is_any_thing = isinstance(type_, Kind) and not type_.parent
        return bool(self._secret_zones) if is_any_thing else may_lie_in(type_, self._secret_zones)

    def _read(self, node: t.Read, names: _Names) -> _Value:
        field = node.field
        thing = self._of(node.thing, names) if node.thing else _Known()
        self._known(names, *node.keys)
        if field.role is FieldRole.PRINTED:
            return _Known()
        if not isinstance(thing, _Known):
            raise _MaySeeSecret
        is_own = thing is self._you and field.seen_by in (SeenBy.OWNER, SeenBy.TEAM) and not field.holds_unseen
        is_seen = is_own or not field.keeps_secrets
        if field.role is FieldRole.ZONE:
            return _Known() if is_seen else _Zones(thing, frozenset([field]))
        _refuse_if(not is_seen or self._may_lie_face_down(field.item_type))
        return _Known()

    def _query(self, node: t.Query, names: _Names) -> _Value:
        items = self._of(node.items, names)
        if isinstance(items, _Zones):
            items = self._tallied(items)
        item = items.item if isinstance(items, _Unordered) else _Known()
        names[node.local] = item
        self._known(names, node.where, node.key)
        result = self._of(node.result, names) if node.result else item
        if isinstance(items, _Known):
            return _all_known([result])
        if isinstance(result, _Known | _OneOfThem):
            return _Unordered(result)
        raise _MaySeeSecret

    def _tallied(self, zones: _Zones) -> _Unordered:
        _refuse_if(any(field.kind.name != "Player" for field in zones.fields))
        self._tallies[Tally(zones.fields, is_own=zones.holder is self._you)] = None
        return _Unordered(_OneOfThem())

    def _apply(self, node: t.Apply, names: _Names) -> _Value:
        # A known thing may lie in a zone that keeps secrets, or in the zone of a face-down thing.
        _refuse_if(node.name is Primitive.ZONE and bool(self._secret_zones))
        _refuse_if(node.name in (Primitive.HOLDER, Operator.THE) and self._may_lie_face_down(node.type))
        values = [self._of(argument, names) for argument in node.arguments]
        match values:
            case [only] if node.name is Operator.CONTENTS:
                return only
            case [_Zones() | _Unordered()] if node.name in _IN_ANY_ORDER:
                return _Known()
            case [_Known(), _Zones() as zones] if node.name is Operator.IN:
                self._tallied(zones)
                return _Known()
        if node.name is Operator.JOIN:
            return _joined(values)
        if node.name in _COMPARING:
            return _all_known(value for value in values if not isinstance(value, _OneOfThem))
        return _all_known(values)

    def _call(self, routine: Routine, arguments: list[_Value]) -> _Value:
        self._depth += 1
        _refuse_if(self._depth > _DEEPEST_CALL or routine in self._modified_by_blocks)
        names: _Names = dict(zip(routine.parameters, arguments, strict=True))
        result: _Value = _Known()
        match routine.body:
            case (t.Return(value=t.Expr() as value),):
                result = self._of(value, names)
            case body:
                self._block(body, names)
        for hook in self._standing_hooks:
            if hook.target is routine:
                self._modifier(hook, arguments)
                result = _all_known([result])
        self._depth -= 1
        return result

    def _modifier(self, hook: Hook, arguments: list[_Value]) -> None:
        routine = hook.routine
        names: _Names = dict(zip(routine.parameters, arguments, strict=False))
        if routine.this and routine.you:
            # Whether a card's modifier is live may itself be a secret.
            _refuse_if(any(zone.in_play for zone in self._secret_zones))
            names[routine.this] = _all_known(arguments[index] for index in hook.about)
            names[routine.you] = _Known()
            if self._has_abilities and hook.target is not self._has_abilities:
                self._call(self._has_abilities, [_Known()])
        self._known(names, routine.guard)
        self._block(routine.body, names)


def _refuse_if(may_see_secret: bool) -> None:
    if may_see_secret:
        raise _MaySeeSecret


def _all_known(values: Iterable[_Value]) -> _Known:
    """The value that is made of these."""
    _refuse_if(not all(isinstance(value, _Known) for value in values))
    return _Known()


def _joined(lists: list[_Value]) -> _Value:
    face_down = [part for part in lists if isinstance(part, _Zones)]
    _all_known(part for part in lists if not isinstance(part, _Zones))
    if not face_down:
        return _Known()
    holder = face_down[0].holder
    fields = [field for part in face_down for field in part.fields]
    # A zone that comes twice would count its cards twice, which tells where they lie.
    _refuse_if(any(part.holder is not holder for part in face_down) or len(set(fields)) < len(fields))
    return _Zones(holder, frozenset(fields))
