"""Lowers statements."""

from collections.abc import Callable
from functools import partial

from rulebender.dsl.program import Field, Kind, ListOf, Local, Operator, Type, ZoneOf, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.catalog import Failure, LastingSite, enter
from rulebender.interpreter.lowering.code import data, negated, register, spending, store, table
from rulebender.interpreter.lowering.decisions import Decisions, chosen
from rulebender.interpreter.lowering.sequences import Consume, is_one_loop
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call, op

_PLAIN = (t.Break, t.Return, t.If, t.For, t.Repeat, t.While, t.Let, t.AtOnce)
_CHANGING = (t.Choice, t.Create, t.Perform)


class Statements(Decisions):
    """`source` is the card that the code belongs to, or the game."""

    source: c.Expr | None = None

    def block(self, nodes: t.Block) -> None:
        for node in nodes:
            site = self.line(node.span)
            if not self.pure and _may_cause_events(node):
                self.add(c.Recording((c.Emit((m.AT, site)),)))
            self.statement(node)

    def value(self, node: t.Expr) -> c.Expr:
        return self._create(node) if isinstance(node, t.Create) else super().value(node)

    def statement(self, node: t.Node) -> None:
        match node:
            case t.Let():
                self.places[node.local] = name = self.keep(self.value(node.value))
                if node.local.mutable:
                    self.solid.discard(name)
            case t.Assign():
                self._assign(node)
            case t.Do():
                self.value(node.call)
            case t.If():
                self._if(node)
            case t.For():
                self._for(node)
            case t.Repeat():
                left = self.keep(self.value(node.times))
                with self.loop(op(">", left, 0)):
                    self.add(*spending(1))
                    self.increase(left, -1)
                    self.block(node.body)
            case t.While():
                with self.loop(1):
                    self.line(node.span, "condition")
                    self.add(*spending(1))
                    if node.condition:
                        self.add(c.If(negated(self.value(node.condition)), (c.Break(),)))
                    self.block(node.body)
            case t.Break():
                self.add(c.Break())
            case t.Return():
                self.add(c.Return(self.value(node.value) if node.value else 0))
            case t.Menu():
                self._menu(node)
            case t.Lasting():
                self._lasting(node)
            case _:
                self._command(node)

    def _command(self, node: t.Node) -> None:
        match node:
            case t.Move():
                self._move(node)
            case t.Shuffle():
                self.run("shuffle", self.value(node.zone))
            case t.Show():
                things = self._things(node.what)
                seats = data(m.EVERYONE)
                if node.player:
                    player = self.atom(self.value(node.player))
                    seats = c.Cond(player, op("<<", 1, table(player, m.SEAT)), 0)  # type: ignore[assignment]
                things(lambda thing: self.run("show", thing, seats))
            case t.Destroy():
                self._things(node.what)(partial(self.run, "destroy"))
            case t.Log():
                with self.recording():
                    self.say(m.SAID, node.text.parts)
            case t.Fail():
                with self.recording():
                    self.add(c.Truncate(Array.WORDS, 0))
                    self.tell(node.text.parts)
                self.add(
                    c.Do(c.Fail(enter(self.catalog.failures, Failure(node.text.span.text, node.span, worded=True))))
                )
            case t.End():
                self.end(node)
            case t.AtOnce():
                start = self.keep(c.Size(Array.TRIGGERS))
                self.increase(register(m.HELD), 1)
                self.block(node.body)
                self.line(node.span, "condition")
                self.increase(register(m.HELD), -1)
                self.resolve_triggers(start)
            case t.Expire():
                self.run("end_block", "this")
            case _:
                raise TypeError(node)

    def say(self, event: int, parts: tuple[str | t.Expr, ...]) -> None:
        start = self.keep(c.Size(Array.WORDS))
        self.tell(parts)
        self.add(c.Emit((event,), start), c.Truncate(Array.WORDS, start))

    def resolve_triggers(self, start: c.Expr) -> None:
        if any(timing == "after" for _, timing in self.layout.points):
            with self.when(op("and", op(">", c.Size(Array.TRIGGERS), start), negated(register(m.HELD)))):
                self.run("resolve_triggers", start)

    def _assign(self, node: t.Assign) -> None:
        target = node.target
        value = self.atom(self.value(node.value))
        if isinstance(target, t.Get):
            place = self.place(target.local)
            if isinstance(target.type, ListOf):
                self.pins.append(int(place[1:]) if isinstance(place, str) and target.local not in self.lazy else 0)
            self.add(
                store(place, value if node.operator == "=" else self.within_limit(op(node.operator[0], place, value)))
            )
            if isinstance(place, c.Load):  # the local is kept in the record of a lasting block
                with self.recording():
                    self.run("announce_block", m.LASTING_CHANGED, "this")
            return
        thing = self.atom(self.value(target.thing)) if target.thing else self.layout.game
        if target.thing and thing not in self.solid:
            problem = f"this cannot change the `{target.field.name}` of `none`, or of a design"
            self.fail_if(op("<=", thing, 0), self.failure(target.span, problem))
        if node.operator != "=":
            value = self.within_limit(op(node.operator[0], table(thing, self.layout.slots[target.field]), value))
        if bounds := target.field.bounds:
            problem = f"`{target.field.name}` must stay within {bounds[0]}..{bounds[1]}"
            self.fail_if(
                op("or", op("<", value, bounds[0]), op(">", value, bounds[1])), self.failure(node.span, problem)
            )
        self.change(thing, target.field, value)
        if self.layout.slots[target.field] == m.OWNER:
            self.run("hand_over", thing)

    def change(self, thing: c.Expr, field: Field, value: c.Expr) -> None:
        if isinstance(field.type, Kind):
            # A local may still name a thing that has been destroyed, but the table must not.
            value = self.keep(c.Cond(op("or", op("<", value, 0), table(value, m.ID)), value, 0))
        self.add(store(table(thing, self.layout.slots[field]), value))
        told = call("reference", value) if isinstance(field.type, Kind) else value
        self.add(c.Recording((c.Emit((m.CHANGED, table(thing, m.ID), self.catalog.fields[field], told, 0)),)))

    def _if(self, node: t.If) -> None:
        """A long chain is written flat, with a flag, since code that nests without end suits no compiler."""
        tests = []
        for index, (condition, body) in enumerate(node.branches):
            with self.collecting() as before:
                if index:
                    self.line(condition.span, "condition")
                test = self.value(condition)
            tests.append((tuple(before), test, self._branch(body)))
        rest = self._branch(node.otherwise)
        if len(tests) > 4:
            undecided = self.keep(1)
            for prelude, test, block in tests:
                self.add(c.If(undecided, (*prelude, c.If(test, (c.Set(undecided, 0), *block)))))
            self.add(c.If(undecided, rest))
            return
        for prelude, test, block in reversed(tests):
            rest = (*prelude, c.If(test, block, rest))
        self.add(*rest)

    def _branch(self, body: t.Block) -> c.Block:
        return self.apart(lambda: self.block(body))[0]

    def _for(self, node: t.For) -> None:
        def turn(item: c.Expr) -> None:
            self.places[node.each.local] = item
            self.block(node.body)

        if is_one_loop(node.each, steady=not self.pure or _assigns(node.body)):
            self.each(node.each, turn)
        else:
            self.each_stored(Array.LISTS, self.build(node.each), turn)

    def _things(self, node: t.Expr) -> Callable[[Consume], None]:
        """Works out one thing or a list now, and gives a way to go through them later."""
        things = self.fixed(self.value(node))
        if isinstance(node.type, ListOf):
            return lambda consume: self.each_stored(Array.LISTS, things, consume)
        return lambda consume: consume(things)

    def _admit(self, thing: c.Expr, zone: c.Expr, node: t.Expr) -> None:
        if not isinstance(node, t.Read):
            self.run("admit", thing, zone)

    def _move(self, node: t.Move) -> None:
        things, zone = self._things(node.what), self.atom(self.value(node.zone))
        place: c.Expr = 0
        if node.position:
            wanted = self.atom(self.value(node.position))
            place = self.keep(c.Cond(op(">", wanted, 1), wanted, 1))

        def move(thing: c.Expr) -> None:
            self._admit(thing, zone, node.zone)
            self.run("move", thing, zone, place)
            if node.position and isinstance(node.what.type, ListOf):
                self.increase(place, 1)

        things(move)

    def _create(self, node: t.Create) -> c.Expr:
        amount = self.keep(self.value(node.amount)) if node.amount else None
        designs, zone = self._things(node.design), self.atom(self.value(node.zone))
        owner = self.keep(self.value(node.owner) if node.owner else call("controller", table(zone, m.HOLDER)))
        made = self.keep(0)

        def create(design: c.Expr) -> None:
            self._admit(design, zone, node.zone)
            self.add(c.Set(made, call("create", design, zone, owner)))

        if amount is None:
            designs(create)
            return made
        with self.loop(op(">", amount, 0)):
            self.add(*spending(1))
            self.increase(amount, -1)
            designs(create)
        return made

    def end(self, node: t.End) -> None:
        kinds = self.plan.program.kinds
        if node.players:
            named, sign = self._things(node.players), 1 if node.outcome == "won" else -1
            seats = self.keep(0)
            named(lambda one: self.add(c.Set(seats, op("|", seats, c.Cond(one, op("<<", 1, table(one, m.SEAT)), 0)))))

            def pay(player: c.Expr) -> None:
                among = op("&", op(">>", seats, table(player, m.SEAT)), 1)
                self.change(
                    player, kinds["Player"].fields["payoff"], self.keep(c.Cond(among, sign, c.Cond(seats, -sign, 0)))
                )

            self.each(t.Apply(node.span, ListOf(kinds["Player"]), Operator.PLAYERS, ()), pay)
        self.change(self.layout.game, kinds["Game"].fields["ending"], node.ending.number)
        self.run("finish", m.UNFINISHED if node.outcome == "unfinished" else m.OVER)

    def _menu(self, node: t.Menu) -> None:
        site, seat = self.site_name(), self.seat(node.player)
        width = m.ARGUMENTS + max(len(option.each) for option in node.options)
        labels = [option.label.span.text for option in node.options]
        branches = [
            self.branch(f"{site} {label}{'+' * labels[:index].count(label)}", option.each)
            for index, (label, option) in enumerate(zip(labels, node.options, strict=True))
        ]

        def offer(option: t.Option, branch: int, depth: int = 0, item: c.Expr | None = None) -> None:
            if item is not None:
                self.places[option.each[depth - 1].local] = item
            if depth < len(option.each):
                self.each(option.each[depth], partial(offer, option, branch, depth + 1))
                return
            with self.when(self.value(option.guard) if option.guard else 1):
                self.offer(branch, [self.places[each.local] for each in option.each], width, option.label.parts)

        def offer_all() -> None:
            for option, branch in zip(node.options, branches, strict=True):
                self.line(option.label.span, "condition")
                offer(option, branch)
            self.line(node.span, "condition")

        record = self.decide(site, seat, node.prompt.parts if node.prompt else ["Choose one"], width, offer_all)
        taken = self.keep(c.Cond(op(">=", record, 0), chosen(record, m.BRANCH), 0))
        for option, branch in zip(node.options, branches, strict=True):
            with self.when(op("==", taken, branch)):
                self.line(option.label.span, "option")
                for index, each in enumerate(option.each):
                    self.places[each.local] = self.keep(chosen(record, m.ARGUMENTS + index))
                self.block(option.body)

    def _lasting(self, node: t.Lasting) -> None:
        """Its record holds the locals that it keeps, and last the thing whose leaving ends it."""
        plan, count = self.plan, len(node.captures)
        mentions = [m.CAPTURES + index for index, local in enumerate(node.captures) if isinstance(local.type, Kind)]
        hooks = plan.listed([plan.hook(hook, node) for hook in (*node.timers, *node.hooks)])
        keeps = plan.listed([*(_sort_of(local.type) for local in node.captures), m.THING])
        block = plan.reserve(
            [hooks, plan.listed([*mentions, m.CAPTURES + count]), plan.job("afterwards", node.afterwards, node), keeps]
        )
        self.catalog.lasting[block] = LastingSite(node, self.routine)
        leaves = self.atom(self.value(node.leaves)) if node.leaves else 0
        kept = (0 if local is node.armed else self.place(local) for local in node.captures)
        record = self.keep(c.Size(Array.TABLE))
        self.add(c.Push(Array.TABLE, (block, self.source or self.layout.game, m.IN_FORCE, *kept, leaves)))
        self.run("begin_block", record)
        if node.leaves:
            with self.when(negated(call("in_play", leaves))):
                self.add(
                    *(
                        store(
                            table(record, slot), c.Cond(op("==", table(record, slot), leaves), 0, table(record, slot))
                        )
                        for slot in mentions
                    )
                )
                self.run("end_block", record)

    def enter_block(self, block: t.Lasting) -> None:
        """For a function whose `this` is the record of a lasting block."""
        self.places |= {local: table("this", m.CAPTURES + index) for index, local in enumerate(block.captures)}
        self.source = table("this", m.SOURCE)

    def bind(self, locals_: tuple[Local, ...]) -> list[str]:
        names = [self.variable() for _ in locals_]
        self.places |= dict(zip(locals_, names, strict=True))
        return names


def _sort_of(type_: Type) -> int:
    if isinstance(type_, ZoneOf):
        return m.WHOLE_ZONE
    return m.THING if isinstance(type_, Kind) else m.PLAIN


def _assigns(body: t.Block) -> bool:
    return any(isinstance(node, t.Assign) for node in t.walk(body))


def _may_cause_events(node: t.Node) -> bool:
    if not isinstance(node, _PLAIN):
        return not (isinstance(node, t.Assign) and isinstance(node.target, t.Get) and isinstance(node.value, t.Const))
    heads = node.branches[0][0] if isinstance(node, t.If) else node.each if isinstance(node, t.For) else node
    return isinstance(node, t.Repeat | t.While) or any(
        isinstance(inner, _CHANGING) or (isinstance(inner, t.Call) and inner.routine.role != "value")
        for inner in t.walk(heads)
    )
