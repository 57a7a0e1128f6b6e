"""Says whether the turns of a loop have no bearing on each other, so that they come to the same in any order.

`for die in dice: die.face = roll(6)` is such a loop. A turn may change or move its own item, add to a total, call on
chance and ask a player. It may not read anything that another turn changes.
"""

from collections.abc import Collection, Iterator

from rulebender.dsl.program import Field, FieldRole, Local, Operator, Primitive, Role, Routine, tree as t
from rulebender.interpreter.exact.seating import PlayersCode
from rulebender.interpreter.lowering.order_blindness import commute, holds_cards

_ABOUT_PLACES = {
    *(Operator.CONTENTS, Operator.IN_PLAY),
    *(Primitive.ZONE, Primitive.HOLDER, Primitive.CONTROLLER, Primitive.POSITION),
}
_NEVER_INDEPENDENT = (t.Break, t.End, t.Shuffle, t.Destroy, t.Create, t.Perform, t.Lasting, t.Expire, t.AtOnce, t.Tell)

# A node, and the locals that stand for the turn's own item there.
_Met = tuple[t.Node, frozenset[Local]]


class _Dependent(Exception):
    pass


def moves_of_independent_turns(
    loop: t.For, hooked: Collection[Routine], players_code: PlayersCode
) -> list[t.Move] | None:
    """The moves that its turns make, or None if the turns may depend on each other."""
    if any(isinstance(node, t.Return) for node in t.walk(loop.body)):
        return None
    try:
        met = list(_nodes(loop.body, frozenset({loop.each.local}), hooked, ()))
        if any(isinstance(node, t.Menu) for node, _ in met) and hooked:
            return None  # hooks may add options to it
        if any(isinstance(node, t.Choice | t.Menu) for node, _ in met):
            met += _nodes(players_code, frozenset(), hooked, ())
        return _checked(met)
    except _Dependent:
        return None


def _nodes(
    code: object, own: frozenset[Local], hooked: Collection[Routine], calls: tuple[Routine, ...]
) -> Iterator[_Met]:
    for node in t.walk(code):
        yield node, own
        if not isinstance(node, t.Call):
            continue
        routine = node.routine
        is_plain = routine.role in (Role.VALUE, Role.EFFECT) and not routine.built_in
        if not is_plain or routine in hooked or routine in calls:
            raise _Dependent
        given = zip(routine.parameters, node.arguments, strict=True)
        inner = frozenset(local for local, argument in given if _is_own(argument, own) and not local.mutable)
        yield from _nodes(routine, inner, hooked, (*calls, routine))


def _checked(met: list[_Met]) -> list[t.Move]:
    declared = {node.local for node, _ in met if isinstance(node, t.Let)}
    own_fields: set[Field] = set()
    totals: dict[Local | Field, list[t.Assign]] = {}
    moves = []
    for node, own in met:
        match node:
            case t.Assign(target=t.Get(local=local)) if local not in declared:
                totals.setdefault(local, []).append(node)
            case t.Assign(target=t.Read(field=field)) if not field.kind.parent:
                raise _Dependent  # `controller` reads the owner too
            case t.Assign(target=t.Read(thing=thing, field=field)) if _is_own(thing, own):
                own_fields.add(field)
            case t.Assign(target=t.Read(field=field)):
                totals.setdefault(field, []).append(node)
            case t.Move() if _is_own(node.what, own):
                moves.append(node)
            case _ if isinstance(node, (t.Move, *_NEVER_INDEPENDENT)):
                raise _Dependent
    if not all(map(commute, totals.values())) or not own_fields.isdisjoint(totals):
        raise _Dependent

    targets = {change.target for changes in totals.values() for change in changes}
    for node, own in met:
        if node in targets:
            if moves and isinstance(node, t.Read) and _is_changed_by_moves(node, own):
                raise _Dependent
        elif _reads_any(node, own, totals, own_fields) or (moves and _is_changed_by_moves(node, own)):
            raise _Dependent
    return moves


def _reads_any(node: t.Node, own: frozenset[Local], totals: Collection[Local | Field], own_fields: set[Field]) -> bool:
    match node:
        case t.Get():
            return node.local in totals
        case t.Read():
            return node.field in totals or (node.field in own_fields and not _is_own(node.thing, own))
    return False


def _is_changed_by_moves(node: t.Node, own: frozenset[Local]) -> bool:
    """A card that leaves play has its fields reset, and so has any field that held it."""
    match node:
        case t.Apply():
            return node.name in _ABOUT_PLACES
        case t.Read(thing=thing, field=field) if field.role is FieldRole.VAR:
            is_of_another_card = thing is not None and holds_cards(thing.type) and not _is_own(thing, own)
            return is_of_another_card or holds_cards(field.type)
    return False


def _is_own(node: t.Expression | None, own: frozenset[Local]) -> bool:
    return isinstance(node, t.Get) and node.local in own
