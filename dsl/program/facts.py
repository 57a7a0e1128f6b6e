"""What a fact is about: the `card` of `show card.rank`, or the `player.role` of `show whether player.role is spy`.

The engine tells a fact by trying its expression with each face that the card might have, or each value that the field
might hold. Those that give another result than the true one are ruled out. So a fact must have just one *subject*.
"""

from collections.abc import Hashable, Iterator

from rulebender.dsl.parsing.tags import FieldRole
from rulebender.dsl.program import tree as t
from rulebender.dsl.program.declarations import BOOL, Constant, Design, Enum, Field, Kind, Local, Param
from rulebender.dsl.program.program import Program
from rulebender.dsl.program.tags import Operator, SeenBy

_BY_FACE = (Operator.SAME_DESIGN, Operator.EQUAL, Operator.IN)


def subjects_in(fact: t.Expression) -> list[t.Expression]:
    """Each place where it reads a secret field, or looks at a thing's face. Places within those do not count."""
    nodes = [node for node in t.walk(fact) if isinstance(node, t.Expr)]
    parts = {node.local for node in nodes if isinstance(node, t.Query) and _is_printed(node.items)}
    places: list[t.Expression] = []
    for node in nodes:
        if isinstance(node, t.Read) and secret_field(node):
            places.append(node)
        places += (thing for thing in _looked_at(node) if _may_be_on_the_table(thing, parts))
    within_others = {node for place in places for node in t.walk(place) if node is not place}
    return [place for place in places if place not in within_others]


def secret_field(node: t.Expression) -> Field | None:
    """The secret `var` that it reads, if that is what it is."""
    if isinstance(node, t.Read) and node.field.role is FieldRole.VAR and node.field.seen_by is not SeenBy.ALL:
        return node.field
    return None


def _looked_at(node: t.Expr) -> tuple[t.Expression, ...]:
    match node:
        case t.Read(thing=thing) if thing and _is_printed(node):
            return (thing,)
        case t.IsKind(thing=thing) if node.type is BOOL:
            return (thing,)
        case t.Apply(name=name, arguments=operands) if name in _BY_FACE:
            return operands
        case t.Call(arguments=arguments):
            return arguments
    return ()


def _is_printed(node: t.Expression) -> bool:
    return isinstance(node, t.Read) and node.field.role is FieldRole.PRINTED


def _may_be_on_the_table(node: t.Expression, parts: set[Local]) -> bool:
    """A design cannot be, nor one of the `parts` that are printed on a card. A player or a cell has no secret face."""
    if isinstance(node, t.Const) or _is_printed(node) or (isinstance(node, t.Get) and node.local in parts):
        return False
    return isinstance(node.type, Kind) and (node.type.has_designs or node.type.parent is None)


def identity(subject: t.Expression | None) -> Hashable:
    """Equal for two places in a fact that name the same thing or field."""
    match subject:
        case None:
            return None
        case t.Get():
            return subject.local
        case t.Read():
            return subject.field, identity(subject.thing), *map(identity, subject.keys)
    return "".join(subject.span.text.split())


def most_values(field: Field) -> int | None:
    """How many values a secret field may have under any settings, or None if nothing limits them."""
    if isinstance(field.type, Enum):
        return len(field.type.members)
    if not field.bounds:
        return 2
    lows, highs = map(_extremes, field.bounds)
    return max(highs) - min(lows) + 1 if lows and highs else None


def _extremes(end: int | Param) -> tuple[int, ...]:
    if isinstance(end, int):
        return (end,)
    return end.bounds or tuple(choice for choice in end.choices if isinstance(choice, int))


def designs_of_family(program: Program, root: Kind) -> list[Design]:
    """All that a thing of this topmost kind might be: the named designs, and then those written in place."""
    constants: list[Constant] = [*program.designs.values()]
    for kind in program.kinds_with_parts():
        constants += kind.defaults.values()
    for routine in program.all_routines():
        constants += (node.value for node in t.walk(routine) if isinstance(node, t.Const))

    found: dict[Design, None] = {}
    for constant in constants:  # the list grows as designs are found on others
        for design in _designs_in(constant):
            if design not in found:
                found[design] = None
                constants += design.values.values()
    return [design for design in found if design.kind.root is root]


def _designs_in(constant: Constant) -> Iterator[Design]:
    for item in constant if isinstance(constant, tuple) else (constant,):
        if isinstance(item, Design):
            yield item
