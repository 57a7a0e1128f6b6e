"""Lowers choices and chance. Every one of them is: list the options, ask, and start over if told to."""

from collections.abc import Callable, Sequence

from rulebender.dsl.program import Kind, ListOf, Local, Type, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.catalog import Branch, enter
from rulebender.interpreter.lowering.code import data, lists, register, table
from rulebender.interpreter.lowering.expressions import Expressions
from rulebender.interpreter.lowering.plan import key_of
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call, op

Parts = Sequence[str | t.Expr]


def chosen(record: c.Expr, offset: int) -> c.Expr:
    return c.Load(Array.OPTIONS, op("+", record, offset))


class Decisions(Expressions):
    decisions = 0

    def value(self, node: t.Expr) -> c.Expr:
        match node:
            case t.Choice():
                return self._choice(node)
            case t.Apply(name="random", arguments=(items,)):
                return self._random(items)
        return super().value(node)

    def site_name(self) -> str:
        """The same in every game and variant, as long as this routine is."""
        self.decisions += 1
        routine = self.routine
        owner = routine.card or (routine.this.type.name if routine.this and isinstance(routine.this.type, Kind) else "")
        return f"{owner}{': ' if owner else ''}{routine.name} #{self.decisions}"

    def branch(self, name: str, sources: Sequence[t.Expr]) -> int:
        types = tuple(map(_item, sources))
        things = sum(1 << index for index, type_ in enumerate(types) if isinstance(type_, Kind))
        return enter(self.catalog.branches, Branch(name, types, tuple(sources))) << m.BRANCH_SHIFT | things

    def offer(self, branch: int, arguments: Sequence[c.Expr], width: int, label: Parts) -> None:
        described = self.catalog.branches[branch >> m.BRANCH_SHIFT]
        key: c.Expr = key_of(described.name)
        for index, (argument, type_) in enumerate(zip(arguments, described.arguments, strict=True)):
            part = argument
            if isinstance(type_, Kind):
                part = table(argument, m.KEY)
                if argument not in self.solid:
                    part = c.Cond(op("<", argument, 0), data(op("-", m.FACE_KEY, argument)), part)
            key = op("mix" if index else "^", key, part)
        self.add(c.Push(Array.OPTIONS, (key, branch, *arguments, *[0] * (width - m.ARGUMENTS - len(arguments)))))
        with self.recording():
            self.add(c.Push(Array.LABELS, (c.Size(Array.WORDS),)))
            self.tell(label)

    def decide(
        self, site: str, seat: c.Expr, prompt: Parts, width: int, offer: Callable[[], None], secret: bool = False
    ) -> str:
        """Gives where the answer's record starts in the options, which is negative if there were none."""
        record = self.keep(m.AGAIN)
        with self.loop(op("==", record, m.AGAIN)):
            self.add(c.Truncate(Array.OPTIONS, 0))
            with self.recording():
                self.run("start_labels")
                self.tell(prompt)
            offer()
            self.add(c.Set(record, call("ask", seat, key_of(site), width, int(secret))))
        return record

    def seat(self, player: t.Expr) -> str:
        return self.keep(call("seat_of", self.atom(self.value(player))))

    def _offer_item(self, branch: int, like: t.Expr, item: c.Expr) -> None:
        local = Local("", like.span, _item(like))
        self.places[local] = item
        self.offer(branch, [item], m.ARGUMENTS + 1, [t.Get(like.span, local.type, local)])

    def _pick(
        self, site: str, seat: c.Expr, items: t.Expr, prompt: Parts, none: bool = False, secret: bool = False
    ) -> str:
        branch = self.branch(site, [items])

        def offer() -> None:
            self.each(items, lambda item: self._offer_item(branch, items, item))
            if none:
                with self.when(c.Size(Array.OPTIONS)):
                    self.offer(self.branch(f"{site} None", []), [], m.ARGUMENTS + 1, ["None"])

        record = self.decide(site, seat, prompt, m.ARGUMENTS + 1, offer, secret)
        return self.keep(c.Cond(op(">=", record, 0), chosen(record, m.ARGUMENTS), 0))

    def _choice(self, node: t.Choice) -> c.Expr:
        site, seat = self.site_name(), self.seat(node.player)
        prompt = node.prompt.parts if node.prompt else ["Which comes next?" if node.form == "order" else "Choose one"]
        if not node.items:

            def offer() -> None:
                for word in ("Yes", "No"):
                    self.offer(self.branch(f"{site} {word}", []), [], m.ARGUMENTS, [word])

            return op("==", self.decide(site, seat, prompt, m.ARGUMENTS, offer), 0)
        if node.form in ("one", "may"):
            return self._pick(site, seat, node.items, prompt, node.form == "may", node.secret)
        return self._several(node, node.items, site, seat, prompt)

    def _several(self, node: t.Choice, items: t.Expr, site: str, seat: str, prompt: Parts) -> str:
        wanted = self.keep(self.value(node.amount) if node.amount else 1 << 62)
        self.allocations += 1
        start = self.keep(c.Size(Array.BUILDING))
        self.each(items, lambda item: self.add(c.Push(Array.BUILDING, (item,))), repeatable=True)
        left, branch = self.keep(call("built", start)), self.branch(site, [items])

        def offer() -> None:
            self.each_stored(Array.LISTS, left, lambda item: self._offer_item(branch, items, item))
            if node.form == "up to":
                self.offer(self.branch(f"{site} Done", []), [], m.ARGUMENTS + 1, ["Done"])

        with self.loop(op("and", op(">", wanted, 0), lists(left))):
            record = self.decide(site, seat, prompt, m.ARGUMENTS + 1, offer, node.secret)
            self.add(c.If(op("!=", chosen(record, m.BRANCH), branch), (c.Break(),)))
            self.add(c.Push(Array.BUILDING, (chosen(record, m.ARGUMENTS),)))
            self.run("strike", left, chosen(record, m.ARGUMENTS))
            self.increase(wanted, -1)
        return self.keep(call("built", start))

    def _random(self, items: t.Expr) -> str:
        site, result = self.site_name(), self.keep(0)
        with self.when(register(m.MANUAL_CHANCE)):
            self.add(c.Set(result, self._pick(site, m.CHANCE, items, ["What does chance bring?"])))
        with self.otherwise():
            count, item = self._indexed(items)
            with self.when(op(">", count, 0)):
                self.add(c.Set(result, item(self.keep(op("%", call("draw", key_of(site)), count)))))
                if isinstance(_item(items), Kind):
                    self.run("note_pick", result, 0)
        return result

    def _indexed(self, items: t.Expr) -> tuple[c.Expr, Callable[[c.Expr], c.Expr]]:
        """How many items there are, and how to get one by its index from 0."""
        match items:
            case t.Apply(name="contents", arguments=(zone,)):
                within = self.atom(self.value(zone))
                return table(within, m.SIZE), lambda index: call("thing_at", within, op("+", index, 1))
            case t.Apply(name="range", arguments=ends):
                low, high = map(self.atom, self.values(ends))
                return op("+", op("-", high, low), 1), lambda index: op("+", low, index)
        array, address = self.stored(items)
        return c.Load(array, address), lambda index: c.Load(array, op("+", op("+", address, 1), index))


def _item(items: t.Expr) -> Type:
    assert isinstance(items.type, ListOf)
    return items.type.item
