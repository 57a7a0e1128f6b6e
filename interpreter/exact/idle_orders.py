"""Finds the zones whose order can never matter to a game, such as most hands, and most trays of dice.

Each list is traced back to the *orders* that it came from: that of a zone or of a list in a field, or for `every Card`,
that in which a family's things were made. An order is *observed* if some line may depend on it, and otherwise *idle*.
Only what is known to be harmless is let pass: counting, offering the items as options, and loops whose turns have no
bearing on each other.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import attrs

from rulebender.dsl.program import (
    Field,
    FieldRole,
    Kind,
    ListOf,
    Local,
    Operator,
    Primitive,
    Ranking,
    Role,
    Routine,
    Type,
    ZoneOf,
    item_of,
    tree as t,
)
from rulebender.interpreter.exact.independent_turns import moves_of_independent_turns
from rulebender.interpreter.exact.seating import PlayersCode
from rulebender.interpreter.lowering.layout import Layout
from rulebender.interpreter.lowering.order_blindness import REARRANGEMENTS, SEARCHES, TOTALS, blindness_of

Order = Field | Kind  # a zone or a list, or a family


def idle_orders(layout: Layout, players_code: PlayersCode) -> set[Order]:
    return _Tracer(layout, players_code).idle()


class _Tracer:
    def __init__(self, layout: Layout, players_code: PlayersCode) -> None:
        self._layout = layout
        self._players_code = players_code
        self._hooked = {routine for hook in layout.hooks for routine in (hook.target, hook.routine)}
        fields = [field for kind in layout.kinds for field in kind.fields.values()]
        self._lists = {field for field in fields if field.role is FieldRole.VAR and isinstance(field.type, ListOf)}
        self._zones = [field for field in fields if field.role is FieldRole.ZONE]
        self._families = {kind.root for kind in layout.kinds if kind.has_designs}
        self._held: dict[Local | Field | Routine, set[Order]] = defaultdict(set)  # in the lists that each may hold
        self._observed: set[Order] = set()

    def idle(self) -> set[Order]:
        program = self._layout.program
        unused = set(program.checks()).difference(program.metrics.values())
        unused.update(routine for strategy in program.strategies.values() for routine in strategy.routines())
        routines = [routine for routine in program.all_routines() if routine not in unused]
        known = -1
        while known < (known := len(self._observed) + sum(map(len, self._held.values()))):
            for routine in routines:
                self._trace(routine, routine)
            self._trace(self._players_code, None)
        orders: set[Order] = {*self._zones, *self._lists, *self._families}
        return orders - self._observed

    def _trace(self, code: Routine | PlayersCode, routine: Routine | None) -> None:
        nodes = list(t.walk(code))
        blocks = [routine.body] if routine else []
        blocks += (block for node in nodes if isinstance(node, t.Statement) for block in t.blocks_in(node))
        following: dict[t.Node, t.Statement] = {before: after for block in blocks for before, after in pairwise(block)}
        for node in nodes:
            self._use(node, routine, following.get(node))

    def _use(self, node: t.Node, routine: Routine | None, following: t.Statement | None) -> None:
        """Notes what one node does with the lists that it is given."""
        match node:
            case t.Let(local=local, value=value) | t.Assign(target=t.Get(local=local), value=value):
                self._held[local] |= self._orders(value)
            case t.Assign(target=t.Read(field=field)):
                self._held[field] |= self._orders(node.value)
            case t.Return() if routine and routine.role is Role.VALUE and routine not in self._hooked:
                self._held[routine] |= self._orders(node.value)
            case t.Call() if node.routine not in self._hooked:
                for parameter, argument in zip(node.routine.parameters, node.arguments, strict=True):
                    self._held[parameter] |= self._orders(argument)
            case t.Query() if not _acts_for_each_item(node):
                pass
            case t.Choice() | t.Option() | t.Text() | t.Show():
                pass
            case t.Apply():
                self._apply(node)
            case t.Move():
                self._carry(self._orders(node.what), node, following)
            case t.For():
                self._loop(node, following)
            case _:
                self._observe(_operands(node))

    def _apply(self, node: t.Apply) -> None:
        if node.name is Primitive.POSITION:
            self._observed.update(self._zones_for(node.arguments[0].type))
        elif node.name is Operator.THE:
            self._observed.update(self._families_of(node.type))
        elif node.name in SEARCHES:
            runs_code = any(isinstance(inner, t.Query) for inner in t.walk(node.arguments[-1]))
            if runs_code and not blindness_of(node, self._hooked):
                self._observe(node.arguments)
        elif node.name not in {*TOTALS, *REARRANGEMENTS, Operator.RANDOM, Operator.IF}:
            self._observe(node.arguments)

    def _loop(self, node: t.For, following: t.Statement | None) -> None:
        orders = self._orders(node.each)
        if not orders:
            return
        moves = moves_of_independent_turns(node, self._hooked, self._players_code)
        if moves is None:
            self._observed |= orders
            return
        for move in moves:
            self._carry(orders, move, following)

    def _carry(self, orders: set[Order], move: t.Move, following: t.Statement | None) -> None:
        """Things that are moved in some order hand it on to their new zone, unless that is shuffled at once."""
        may_set_hooks_off = self._layout.hooks or self._layout.blocks
        if may_set_hooks_off and any(zone.in_play for zone in self._zones_for(item_of(move.what.type))):
            self._observed |= orders
        is_shuffled = isinstance(following, t.Shuffle) and _is_same_zone(following.zone, move.zone)
        if not is_shuffled and not self._observed.isdisjoint(self._zones_named(move.zone)):
            self._observed |= orders

    def _observe(self, nodes: Iterable[t.Expression]) -> None:
        for node in nodes:
            self._observed |= self._orders(node)

    def _orders(self, node: t.Expression | None) -> set[Order]:
        """Those that the order of a list may depend on. Whoever picks several gives them an order of their own."""
        match node:
            case t.Query():
                return set() if _sorts_its_own_numbers(node) else self._orders(node.items) | self._orders(node.result)
            case _ if node is None or not isinstance(node.type, ListOf):
                return set()
            case t.Read(field=field) if field in self._lists:
                return self._held[field] | {field}
            case t.Get(local=holder) | t.Call(routine=holder):
                return self._held[holder]
            case t.Every(printed=False):
                return {*self._families_of(node.kind)}
            case t.Apply(name=Operator.CONTENTS, arguments=(zone,)):
                return {*self._zones_named(zone)}
            case t.Apply():
                return set().union(*map(self._orders, node.arguments))
        return set()

    def _zones_named(self, zone: t.Expression) -> list[Field]:
        if isinstance(zone, t.Read):
            return [zone.field]
        return self._zones_for(zone.type.item) if isinstance(zone.type, ZoneOf) else self._zones

    def _zones_for(self, type_: Type) -> list[Field]:
        families = self._families_of(type_)
        return [zone for zone in self._zones if not families.isdisjoint(self._families_of(item_of(zone.type)))]

    def _families_of(self, type_: Type) -> set[Kind]:
        if isinstance(type_, Kind) and type_.parent:
            return {type_.root}
        return self._families


def _operands(node: t.Node) -> Iterator[t.Expression]:
    for part in attrs.astuple(node, recurse=False):
        yield from (item for item in (part if isinstance(part, tuple) else (part,)) if isinstance(item, t.Expression))


def _acts_for_each_item(query: t.Query) -> bool:
    return any(t.has_effects(part) for part in (query.where, query.key, query.result) if part)


def _is_same_zone(one: t.Expression, other: t.Expression) -> bool:
    """Only a zone of the game, or of a local that never changes, is known to be."""
    match one, other:
        case t.Read(thing=None), t.Read(thing=None):
            return one.field is other.field
        case t.Read(thing=t.Get(local=holder)), t.Read(thing=t.Get(local=other_holder)):
            return one.field is other.field and holder is other_holder and not holder.mutable
    return False


def _sorts_its_own_numbers(query: t.Query) -> bool:
    """As in `die.face for die in dice sorted by die.face`, where items that tie give the same."""
    if query.ranking is Ranking.NONE:
        return False
    match query.key, query.result:
        case t.Get(local=local), None:
            return local is query.local
        case t.Read(thing=t.Get(local=keyed), keys=()) as key, t.Read(thing=t.Get(local=given), keys=()) as result:
            return key.field is result.field and keyed is given is query.local
    return False
