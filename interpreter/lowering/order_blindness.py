"""Finds code that goes through cards, and comes to the same whatever order they lie in.

`count(card in hand where card.cost > 2)` is such code. To work it out exactly, it is enough to know how many of each
sort of card the hand has, and there are far fewer such hands than there are orders of them.

The test is a list of what is known to be harmless, so in doubt the answer is no. A list is *loose* if its order may
depend on that of a zone, and then it may only be counted, added up, searched and the like. All else must be *steady*.
Where a search stops at its first find, nothing in it may be able to fail, or the order would decide whether it did.
"""

from collections.abc import Collection, Iterator

from attrs import frozen

from rulebender.dsl.program import (
    INT,
    Assignment,
    Field,
    FieldRole,
    Kind,
    ListOf,
    Local,
    Operator,
    Primitive,
    Role,
    Routine,
    Type,
    tree as t,
)

TOTALS = {Primitive.COUNT, Primitive.SUM, Primitive.MIN, Primitive.MAX}
SEARCHES = {Primitive.ANY, Primitive.ALL, Operator.EMPTY, Operator.IN}
REARRANGEMENTS = {Operator.JOIN, Operator.WITHOUT, Primitive.DISTINCT, Primitive.REVERSED}
_NEVER_FAILING = {
    *(Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Primitive.ABS),
    *(Operator.LESS, Operator.AT_MOST, Operator.GREATER, Operator.AT_LEAST, Operator.EQUAL, Operator.SAME_DESIGN),
    *(Operator.AND, Operator.OR, Operator.NOT, Operator.IF),
    *(Operator.RANGE, Operator.LIST, Operator.PLAYERS, Operator.IN_PLAY, Primitive.ZONE),
    *REARRANGEMENTS,
}
_MAY_FAIL = {
    *(Operator.DIVIDE, Operator.REMAINDER, Operator.AT, Primitive.FIRST, Primitive.LAST),
    *(Primitive.CONTROLLER, Primitive.NEXT),  # which may give `none`
}


@frozen
class Blind:
    """`given` has the things, and the lists of cards, that the code gets from outside."""

    given: tuple[t.Expression, ...]


def blindness_of(node: t.Node, modified: Collection[Routine]) -> Blind | None:
    """None unless it is a total, a search or a loop that is blind to order. `modified` has the values with hooks."""
    match node:
        case t.Apply(name=Primitive.COUNT | Operator.EMPTY, arguments=(t.Get() | t.Apply(name=Operator.CONTENTS),)):
            return None  # it looks at no card
        case t.Apply(name=name, arguments=(*_, items)) if name in TOTALS | SEARCHES:
            pass
        case t.For(each=items):
            pass
        case _:
            return None
    while isinstance(items, t.Query):
        items = items.items
    if t.has_effects(node):
        return None
    # A list such as `top 7 of deck` does depend on the order, but can be worked out beforehand.
    for source in (None, items) if holds_cards(items.type) else (None,):
        reading = _Reading(modified, source)
        if reading.accepts(node) and reading.meets_cards:
            return Blind(tuple(reading.given.values()))
    return None


def holds_cards(type_: Type) -> bool:
    item = type_.item if isinstance(type_, ListOf) else type_
    return isinstance(item, Kind) and (item.has_designs or not item.parent)


class _Reading:
    """One reading of some code."""

    def __init__(self, modified: Collection[Routine], source: t.Expression | None) -> None:
        self.given: dict[Local | None, t.Expression] = {None: source} if source else {}
        self.meets_cards = False
        self._modified = modified
        self._source = source
        self._own: set[Local] = set()
        self._loose: set[Local] = set()
        self._on_the_table: set[Local] = set()  # never `none` or a design
        self._read: list[Local | Field] = []
        self._calls: list[Routine] = []
        self._searches = 0

    def accepts(self, node: t.Apply | t.For) -> bool:
        return self._tallies(node) if isinstance(node, t.For) else self._is_steady(node)

    # ------------------------------------------------------------ expressions

    def _is_steady(self, node: t.Expression | None) -> bool:
        match node:
            case t.Const(value=None):
                return not self._searches or not isinstance(node.type, Kind)
            case None | t.Const() | t.During() | t.Every(printed=True) | t.Cells(at=()):
                return True
            case t.Get():
                return self._may_get(node) and node.local not in self._loose
            case t.Read():
                return self._may_read(node)
            case t.IsKind():
                return self._is_steady(node.thing) and not (self._searches and isinstance(node.type, Kind))
            case t.Query():
                return self._is_steady(node.items) and self._query(node) and self._is_steady(node.result)
            case t.Call():
                return self._call(node, loosely=False)
            case t.Apply():
                return self._applies(node)
        return False

    def _is_loose(self, node: t.Expression | None) -> bool:
        """Whether it is steady but for its order."""
        if node is None or not isinstance(node.type, ListOf):
            return self._is_steady(node)
        match node:
            case _ if node is self._source:
                self.meets_cards = True
                return True
            case t.Get():
                return self._may_get(node)
            case t.Every(printed=False):
                self.meets_cards |= holds_cards(node.type)
                return True
            case t.Apply(name=Operator.CONTENTS, arguments=(zone,)):
                self.meets_cards = True
                return self._is_steady(zone)
            case t.Apply(name=name) if name in REARRANGEMENTS:
                return all(map(self._is_loose, node.arguments))
            case t.Query():
                return self._is_loose(node.items) and self._query(node) and self._is_loose(node.result)
            case t.Call():
                return self._call(node, loosely=True)
        return self._is_steady(node)

    def _applies(self, node: t.Apply) -> bool:
        if node.name in TOTALS:
            return all(map(self._is_loose, node.arguments))
        if node.name in SEARCHES:
            self._searches += 1
            is_blind = all(map(self._is_loose, node.arguments))
            self._searches -= 1
            return is_blind
        is_allowed = node.name in _NEVER_FAILING or (node.name in _MAY_FAIL and not self._searches)
        return is_allowed and all(map(self._is_steady, node.arguments))

    def _query(self, node: t.Query) -> bool:
        self._own.add(node.local)
        if t.zone_listed(node.items) or (isinstance(node.items, t.Every) and not node.items.printed):
            self._on_the_table.add(node.local)
        return self._is_steady(node.where) and self._is_steady(node.key)

    def _may_get(self, node: t.Get) -> bool:
        self._read.append(node.local)
        if node.local in self._own:
            return True
        if self._calls:
            return False
        if isinstance(node.type, ListOf) and holds_cards(node.type):
            self._loose.add(node.local)
            self.meets_cards = True
            self.given[node.local] = node
        elif isinstance(node.type, Kind):
            self.given[node.local] = node
        return True

    def _may_read(self, node: t.Read) -> bool:
        field = node.field
        self._read.append(field)
        is_of_a_card = node.thing is not None and holds_cards(node.thing.type)
        if field.role is FieldRole.VAR and holds_cards(field.type):
            return False  # it tells one card from the others
        if field.role is FieldRole.ZONE and is_of_a_card:
            return False
        if self._searches and self._may_fail(node, is_of_a_card):
            return False
        return all(map(self._is_steady, (node.thing, *node.keys)))

    def _may_fail(self, node: t.Read, is_of_a_card: bool) -> bool:
        if node.keys or not isinstance(node.thing, t.Get | None):
            return True
        if isinstance(node.type, Kind):
            return True  # it may give `none`
        needs_a_record = is_of_a_card and node.field.role is not FieldRole.PRINTED
        return needs_a_record and isinstance(node.thing, t.Get) and node.thing.local not in self._on_the_table

    def _call(self, node: t.Call, loosely: bool) -> bool:
        routine = node.routine
        if routine.role is not Role.VALUE or routine.built_in or routine in self._modified or routine in self._calls:
            return False
        if not all(map(self._binds, routine.parameters, node.arguments)):
            return False
        self._calls.append(routine)
        is_blind = self._block(routine.body, loosely)
        self._calls.pop()
        return is_blind

    def _binds(self, local: Local, value: t.Expression) -> bool:
        self._own.add(local)
        if self._is_steady(value):
            return True
        self._loose.add(local)
        return not local.mutable and self._is_loose(value)

    # ------------------------------------------------------------ statements

    def _block(self, block: t.Block, loosely: bool) -> bool:
        """The body of a value. `loosely` says whether it may give a loose list."""
        return all(self._statement(node, loosely) for node in block)

    def _statement(self, node: t.Statement, loosely: bool) -> bool:
        match node:
            case t.Let():
                return self._binds(node.local, node.value)
            case t.Assign(target=t.Get()):
                return self._is_steady(node.value)
            case t.Return():
                return self._is_loose(node.value) if loosely else self._is_steady(node.value)
            case t.If():
                conditions = (condition for condition, _ in node.branches)
                blocks = t.blocks_in(node)
                return all(map(self._is_steady, conditions)) and all(self._block(body, loosely) for body in blocks)
            case t.For() if self._is_steady(node.each):
                return self._block(node.body, loosely)
            case t.For():
                return self._tallies(node)
        return False

    def _tallies(self, loop: t.For) -> bool:
        """Whether all that a loop does is add to numbers, or raise flags, which it does not itself read."""
        if not self._is_loose(loop.each):
            return False
        start = len(self._read)
        changes: dict[Local | Field, list[t.Assign]] = {}
        for node in _statements_in(loop.body):
            if not self._is_part_of_a_tally(node):
                return False
            if isinstance(node, t.Assign):
                target = node.target.local if isinstance(node.target, t.Get) else node.target.field
                changes.setdefault(target, []).append(node)
        self._is_loose(loop.each)  # a loop in a value may work its condition out between its turns
        return changes.keys().isdisjoint(self._read[start:]) and all(map(commute, changes.values()))

    def _is_part_of_a_tally(self, node: t.Statement) -> bool:
        match node:
            case t.Log():
                return True
            case t.Let():
                return self._binds(node.local, node.value)
            case t.If():
                return all(self._is_steady(condition) for condition, _ in node.branches)
            case t.For():
                return self._is_loose(node.each)
            case t.Assign(target=t.Get()):
                return self._is_steady(node.value)
            case t.Assign(target=t.Read(thing=holder, keys=keys)) if not (holder and holds_cards(holder.type)):
                return all(map(self._is_steady, (holder, *keys, node.value)))
        return False


def _statements_in(block: t.Block) -> Iterator[t.Statement]:
    for node in block:
        yield node
        for inner in t.blocks_in(node):
            yield from _statements_in(inner)


def commute(changes: list[t.Assign]) -> bool:
    """Whether some changes to one place come to the same in any order, and go out of its range in all or in none."""
    constants = [change.value.value for change in changes if isinstance(change.value, t.Const)]
    operators = {change.operator for change in changes}
    are_constant = len(constants) == len(changes)
    if Assignment.SET in operators:
        return len(operators) == 1 and are_constant and all(constant == constants[0] for constant in constants)
    target = changes[0].target
    if isinstance(target, t.Read) and target.field.bounds:
        only_rises = operators == {Assignment.ADD} and all(isinstance(step, int) and step >= 0 for step in constants)
        return target.type is INT and are_constant and only_rises
    return target.type is INT
