"""Lowers the expressions that neither ask nor change anything, and calls."""

from collections.abc import Iterable
from functools import partial

from rulebender.dsl import limits
from rulebender.dsl.program import BOOL, INT, Deck, Design, Enum, Kind, ListOf, Param, ZoneOf, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.catalog import enter
from rulebender.interpreter.lowering.code import data, lists, negated, table
from rulebender.interpreter.lowering.rewind import rewound
from rulebender.interpreter.lowering.sequences import Sequences, may_be_design
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call, op

_BUILT = ("contents", "range", "players", "list", "join", "without", "top", "bottom", "neighbours")
_FOLDED = ("count", "empty", "any", "all", "sum", "min", "max", "first", "last", "at", "in")


class Expressions(Sequences):
    def value(self, node: t.Expr) -> c.Expr:
        if isinstance(node.type, ListOf) and (
            isinstance(node, t.Const | t.Read | t.Cells | t.Every | t.Query)
            or (isinstance(node, t.Apply) and node.name in _BUILT)
        ):
            return self.build(node)
        match node:
            case t.Const():
                return self.constant(node)
            case t.Get():
                return self.place(node.local)
            case t.Read():
                return self.read(node)
            case t.Cells():
                return self._cell(node)
            case t.Apply():
                return self._fold(node) if node.name in _FOLDED else self._apply(node)
            case t.IsKind():
                thing = self.atom(self.value(node.thing))
                test = self.is_kind(thing, node.kind)
                return test if node.type is BOOL else c.Cond(test, thing, 0)
            case t.During():
                return op("!=", table(self.layout.during[node.routine]), 0)
            case t.Call():
                return self._call_once(node) if node in self.kept else self._call(node)
            case t.Perform():
                thing, *arguments = map(self.atom, self.values([node.thing, *node.arguments]))
                index = c.Cond(thing, data(self.face(thing), self.layout.slots[node.ability]), 0)
                self.allocations += isinstance(node.type, ListOf)
                return self.keep(c.Dispatch(self.plan.ability_table(node.ability), index, (thing, *arguments)))
        raise TypeError(node)

    def values(self, nodes: Iterable[t.Expr], loosely: bool = False) -> list[c.Expr]:
        """Worked out from left to right, even where a later one runs an effect."""
        done: list[c.Expr] = []
        for node in nodes:
            block, value = self.apart(partial(self._loose if loosely else self.value, node))
            if block:
                done = [self.atom(earlier) for earlier in done]
                self.add(*block)
            done.append(value)
        return done

    def constant(self, node: t.Const) -> c.Expr:
        value = node.value
        if isinstance(value, Param):
            return data(self.plan.params[value])
        if isinstance(value, str):
            return self.catalog.strings[value]
        cell = self.plan.late(value)
        # A card's numbers are data, like its printed fields, so that changing one needs no new build.
        if isinstance(value, tuple | Deck) or not isinstance(cell, int) or (self.routine.card and node.type is INT):
            return data(self.plan.reserve([cell]))
        return cell

    def face(self, thing: c.Expr) -> c.Expr:
        """Of an atom. That of `none` is 0."""
        if isinstance(thing, int) and thing < 0:
            return -thing
        return table(thing) if thing in self.solid else call("face_of", thing)

    def is_kind(self, thing: c.Expr, kind: Kind) -> c.Expr:
        low, high = self.layout.numbers[kind]
        number = data(self.face(thing))
        if low == high:
            return op("==", number, low)
        kept = self.keep(number)
        return op("and", op(">=", kept, low), op("<=", kept, high))

    def read(self, node: t.Read) -> c.Expr:
        slot, name = self.layout.slots[node.field], node.field.name
        thing = self.atom(self.value(node.thing)) if node.thing else self.layout.game
        sure = not node.thing or thing in self.solid
        what = f"`{node.thing.span.text}`" if node.thing and node.thing.span != node.span else "`self`"
        if node.field.role == "printed":
            if sure:
                return data(table(thing), slot)
            missing = self.failure(node.span, f"{what} is `none`, so it has no `{name}`")
            return data(c.Cond(op(">", thing, 0), table(thing), op("or", op("-", 0, thing), missing)), slot)
        if not sure:
            other: c.Expr = self.failure(node.span, f"{what} is only a design, so it has no `{name}`")
            missing = self.failure(node.span, f"{what} is `none`, so it has no `{name}`")
            thing = c.Cond(op(">", thing, 0), thing, c.Cond(thing, 0 if slot == m.OWNER else other, missing))
        return op("+", thing, slot) if isinstance(node.type, ZoneOf) else table(thing, slot)

    def _cell(self, node: t.Cells) -> c.Expr:
        (column, row), grid = map(self.atom, self.values(node.at, loosely=True)), node.grid
        start, size, _ = self.fixtures(node)
        inside = op("and", self._between(column, 1, grid.columns), self._between(row, 1, grid.rows))
        index = op("+", op("*", row, grid.columns), column)
        return c.Cond(inside, op("+", op("*", index, size), start - (grid.columns + 1) * size), 0)

    @staticmethod
    def _between(number: c.Expr, low: c.Expr, high: c.Expr) -> c.Expr:
        return op("and", op(">=", number, low), op("<=", number, high))

    def _call_once(self, node: t.Call) -> c.Expr:
        known, value, floor = self.kept[node]
        with self.when(negated(known)):
            self.add(c.Set(value, self._call(node)), c.Set(known, 1))
            if floor and isinstance(node.type, ListOf):
                self.add(c.Set(floor, c.Size(Array.LISTS)))
        return value

    def _call(self, node: t.Call) -> c.Expr:
        routine, arguments = node.routine, self.values(node.arguments)
        name = {"plain": "call", "onward": "onward", "original": "code"}[node.how]
        if node.how == "onward":
            arguments.append("applied")
        elif routine.role == "on" and self.routine.this:
            arguments.insert(0, self.place(self.routine.this))
        result = c.Call(self.plan.function_name(name, routine), tuple(arguments))
        self.allocations += isinstance(node.type, ListOf)
        return result if routine.role == "value" and not isinstance(node.type, ListOf) else self.keep(result)

    def within_limit(self, number: c.Expr) -> c.Expr:
        number = self.atom(number)
        if not isinstance(number, int) or abs(number) > limits.NUMBER:
            beyond = op("or", op(">", number, limits.NUMBER), op("<", number, -limits.NUMBER))
            self.fail_if(beyond, c.Fail(m.OVERFLOW))
        return number

    def _loose(self, node: t.Expr) -> c.Expr:
        """A sum that is only compared, or added to, needs no check of its own: it is far from overflowing."""
        if isinstance(node, t.Apply) and node.name in ("+", "-"):
            return op(node.name, *self.values(node.arguments, loosely=True))
        return self.value(node)

    def _apply(self, node: t.Apply) -> c.Expr:
        match node.name, node.arguments:
            case "+" | "-", _:
                return self.within_limit(self._loose(node))
            case "*", operands:
                return self.within_limit(op("*", *self.values(operands)))
            case "/" | "%", operands:
                left, right = self.values(operands)
                divisor = right if isinstance(right, int) and right else op("or", right, c.Fail(m.BY_ZERO))
                return op("//" if node.name == "/" else "%", left, divisor)
            case "==", (one, _) if isinstance(one.type, ListOf):
                return call("same_items", *self.values(node.arguments), int(may_be_design(one.type.item)))
            case "==", (one, other) if may_be_design(one.type) and may_be_design(other.type):
                return self._same(*map(self.atom, self.values(node.arguments)))
            case "==" | "<" | "<=" | ">" | ">=", operands:
                return op(node.name, *self.values(operands, loosely=True))
            case "same design", (thing, t.Const(value=Design() as design)):
                return op("==", self.face(self.atom(self.value(thing))), self.plan.face(design))
            case "not", (inner,):
                return negated(self.value(inner))
            case "and" | "or", operands:
                return self._logic(node.name, operands)
            case "if", (test, then, otherwise):
                return self._either(self.value(test), then, otherwise)
            case "the", (design,):
                return call("oldest", self.face(self.atom(self.value(design))))
            case "old", (inner,):
                block, value = self.apart(lambda: self.value(inner))
                self.add(*rewound(block))
                return self.keep(rewound(value))
        self.allocations += isinstance(node.type, ListOf)
        result = call(node.name.replace(" ", "_"), *map(self.atom, self.values(node.arguments)))
        return self.keep(result) if isinstance(node.type, ListOf) else result

    def _same(self, one: c.Expr, other: c.Expr) -> c.Expr:
        return op("==", one, other) if {one, other} <= self.solid else call("same_thing", one, other)

    def _logic(self, name: str, operands: tuple[t.Expr, ...]) -> c.Expr:
        result = self.value(operands[0])
        for index, operand in enumerate(operands[1:], 1):
            block, value = self.apart(partial(self.value, operand))
            if block or index % 16 == 0:
                result = self.keep(result)
                self.add(c.If(result if name == "and" else negated(result), (*block, c.Set(result, value))))
            else:
                result = op(name, result, value)
        return result

    def _either(self, test: c.Expr, then: t.Expr, otherwise: t.Expr) -> c.Expr:
        one_block, one = self.apart(lambda: self.value(then))
        other_block, other = self.apart(lambda: self.value(otherwise))
        if not one_block and not other_block:
            return c.Cond(test, one, other)
        result = self.variable()
        self.add(c.If(test, (*one_block, c.Set(result, one)), (*other_block, c.Set(result, other))))
        return result

    def _fold(self, node: t.Apply) -> c.Expr:
        """What makes one value of a list, straight from a zone or a range where that can be done."""
        name, items = node.name, node.arguments[node.name == "in"]
        truths = items.type == ListOf(BOOL)
        match name, items:
            case "in", t.Apply(name="range", arguments=ends):
                number, low, high = map(self.atom, self.values([node.arguments[0], *ends], loosely=True))
                return self._between(number, low, high)
            case "in", t.Apply(name="contents", arguments=(zone,)):
                thing, within = map(self.atom, self.values([node.arguments[0], zone]))
                return (
                    op("==", table(thing, m.ZONE), op("or", within, -1))
                    if thing in self.solid
                    else call("lies_in", thing, within)
                )
            case "first" | "last", t.Apply(name="contents", arguments=(zone,)):
                return table(self.value(zone), m.FIRST if name == "first" else m.LAST)
            case "count" | "empty" | "any", _ if (
                not (name == "any" and truths) and (size := self._size(items)) is not None
            ):
                return size if name == "count" else op("==" if name == "empty" else "!=", size, 0)
            case "at", _:
                return self._at(node, items)
        return self._scan(node, items, truths)

    def _size(self, items: t.Expr) -> c.Expr | None:
        match items:
            case t.Apply(name="contents", arguments=(zone,)):
                return table(self.value(zone), m.SIZE)
            case t.Apply(name="players") | t.Cells():
                return self.fixtures(items)[2]
            case t.Get() | t.Call() | t.Const() | t.Read():
                return c.Load(*self.stored(items))
        return None

    def _scan(self, node: t.Apply, items: t.Expr, truths: bool) -> c.Expr:
        name = node.name
        sought = self.atom(self.value(node.arguments[0])) if name == "in" else 0
        result, found = self.keep(int(name == "all")), self.keep(0) if name in ("min", "max", "first", "last") else ""

        def take(item: c.Expr) -> None:
            better = op("or", negated(found), op("<" if name == "min" else ">", item, result))
            value = {
                "count": op("+", result, 1),
                "sum": op("+", result, item),
                "min": c.Cond(better, item, result),
                "max": c.Cond(better, item, result),
                "empty": 1,
                "any": item if truths else 1,
                "in": self._same(item, sought) if may_be_design(node.arguments[0].type) else op("==", item, sought),
            }.get(name, item)
            self.add(c.Set(result, value), *([c.Set(found, 1)] if found else []))

        going = {"all": result, "first": negated(found), **dict.fromkeys(("empty", "any", "in"), negated(result))}
        self.each(items, take, going.get(name), repeatable=True)
        if name in ("first", "last") and not isinstance(node.type, Kind | Enum):
            self.fail_if(negated(found), c.Fail(m.NO_SUCH_ITEM))
        return negated(result) if name == "empty" else self.within_limit(result) if name == "sum" else result

    def _at(self, node: t.Apply, items: t.Expr) -> c.Expr:
        match items:
            case t.Apply(name="contents", arguments=(zone,)):
                return call("thing_at", *self.values([zone, node.arguments[1]]))
            case t.Apply(name="players") | t.Cells():
                (start, size, count), index = self.fixtures(items), self.atom(self.value(node.arguments[1]))
                return c.Cond(self._between(index, 1, count), op("+", op("*", index, size), start - size), 0)
        array, address = self.stored(items)
        index = self.atom(self.value(node.arguments[1]))
        missing = 0 if isinstance(node.type, Kind | Enum) else c.Fail(m.NO_SUCH_ITEM)
        return c.Cond(self._between(index, 1, c.Load(array, address)), c.Load(array, op("+", address, index)), missing)

    def tell(self, parts: Iterable[str | t.Expr]) -> None:
        """Pushes a text on the words: its phrase's number, then each value. Only while recording."""
        parts = tuple(parts)
        phrase = tuple(part if isinstance(part, str) else part.type for part in parts)
        self.add(c.Push(Array.WORDS, (enter(self.catalog.phrases, phrase),)))
        for part in parts:
            if isinstance(part, t.Expr) and isinstance(part.type, ListOf):
                items = self.atom(self.value(part))
                self.add(c.Push(Array.WORDS, (lists(items),)))
                self.each_stored(Array.LISTS, items, partial(self._tell, type_=part.type.item))
            elif isinstance(part, t.Expr):
                self._tell(self.value(part), part.type)

    def _tell(self, value: c.Expr, type_: object) -> None:
        if isinstance(type_, Kind | ZoneOf):
            self.run("tell" if isinstance(type_, Kind) else "tell_zone", value)
        else:
            self.add(c.Push(Array.WORDS, (value,)))
