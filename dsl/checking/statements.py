"""Checks statements."""

from rulebender.dsl import limits
from rulebender.dsl.checking import hooks, operators
from rulebender.dsl.checking.expressions import Expressions, item_of
from rulebender.dsl.checking.scope import Scope
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    UNKNOWN,
    VOID,
    Assignment,
    Kind,
    ListOf,
    Local,
    Outcome,
    Type,
    tree as t,
)


class Statements(Expressions):
    """`leaving` says what stands between here and the nearest loop: "loop" itself, "at once", or nothing at all."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.leaving: list[str] = []

    def block(self, nodes: s.Block, given: t.Expression | None = None, within: str = "") -> t.Block:
        if self.scope.depth >= limits.NESTING:
            self.error(nodes[0].span, f"this is nested over the limit of {limits.NESTING}", "make a part an effect")
            return ()
        self.scope.depth += 1
        self.leaving += [within] if within else []
        with self.scope.block(given):
            checked = tuple(statement for node in nodes if (statement := self.statement(node)))
        del self.leaving[len(self.leaving) - bool(within) :]
        self.scope.depth -= 1
        return checked

    def statement(self, node: s.Node) -> t.Statement | None:
        match node:
            case s.Let():
                return self.let(node)
            case s.Assign():
                return self._assign(node)
            case s.Command():
                return self._command(node)
            case s.If():
                return self._if(node)
            case s.Loop():
                return self._loop(node)
            case s.AtOnce():
                self.changing(node.span, "hold triggers")
                return t.AtOnce(node.span, self.block(node.body, within="at once"))
            case s.Menu():
                self.changing(node.span, "ask a player")
                player, prompt = self.expect(node.player, self.player), self.text(node.prompt) if node.prompt else None
                return t.Menu(node.span, player, prompt, tuple(map(self._option, node.options)))
            case s.Lasting():
                self.changing(node.span, "start a lasting hook")
                return hooks.lasting(self, node)
        # A broken line may have declared a name, or been the one that returned.
        self.context.lost.update(node.span.source.line(node.span.source.locate(node.span.start)[0]).split()[:2])
        return t.Fail(node.span, t.Text(node.span, ()))

    def let(self, node: s.Let) -> t.Let:
        type_: Type
        if node.type:
            type_ = self.context.type(node.type)
            value = self.expect(node.value, type_)
        else:
            value = self.check(node.value)
            type_ = _widened(value.type) if node.mutable else value.type
            if type_ is NONE or (isinstance(node.value, s.ListOf) and not node.value.items):
                example = "Card = none" if type_ is NONE else "list of Card = []"
                type_ = self.error(node.name.span, "this needs a type", f"such as `{node.name.name}: {example}`").type
        if node.name.name in self.scope.frames[-1].locals:
            self.error(node.name.span, f"`{node.name.name}` is already named in this block")
        return t.Let(node.span, self.scope.declare(Local(node.name.name, node.name.span, type_, node.mutable)), value)

    def _assign(self, node: s.Assign) -> t.Statement | None:
        target = self.check(node.target)
        match target:
            case t.Get(local=local) if not local.mutable:
                self.error(target.span, f"`{local.name}` cannot change", "copy it into a `var`")
            case t.Get(local=local) if self.scope.pure and any(local in (f.captures or ()) for f in self.scope.frames):
                self.changing(node.span, "change what outlasts it")
            case t.Read(field=field) if field.role == "printed":
                self.error(target.span, f"`{field.name}` is printed, and cannot change", "use a `var`, or a modifier")
            case t.Read(field=field) if field.role == "zone" or (field.kind.name, field.name) == ("Game", "ending"):
                self.error(target.span, f"`{field.name}` cannot be assigned", "use `move`, or `end with`")
            case t.Read(field=field):
                self.changing(node.span, "change a field")
                self.kept_secret = node.value if field.seen_by != "all" else None
            case t.Get():
                pass
            case _:
                if target.type is not UNKNOWN:
                    self.error(target.span, "only a `var` can be assigned")
                self.check(node.value)
                return None
        if node.operator == "=":
            return t.Assign(node.span, target, Assignment.SET, self.expect(node.value, target.type))
        changed = self.fit(operators.add(self, node.operator[0], target, node.value, node.span), target.type)
        if isinstance(changed, t.Apply) and changed.type is INT:
            return t.Assign(node.span, target, Assignment(node.operator), changed.arguments[1])
        return t.Assign(node.span, target, Assignment.SET, changed)

    def _command(self, node: s.Command) -> t.Statement | None:
        span = node.span
        if node.verb not in ("do", "do nothing", "break", "return", "fail"):
            self.changing(span, f"use `{node.verb.split()[0]}`")
        match node.verb, node.operands:
            case "do", (call,):
                return self._do(call)
            case "do nothing", _:
                return None
            case "move", (what, where):
                return self._move(node, what, where)
            case "shuffle", (zone,):
                return t.Shuffle(span, self.zone(zone))
            case "show", (what, *to):
                return t.Show(span, self.things(what, self.thing), self.expect(to[0], self.player) if to else None)
            case "destroy", (what,):
                return t.Destroy(span, self.made(self.things(what, self.thing)))
            case "log", (s.String() as text,):
                self.scope.routine.last_log = span.end
                return t.Log(span, self.text(text))
            case "fail", (s.String() as text,):
                return t.Fail(span, self.text(text))
            case "break", _:
                if self.leaving[-1:] != ["loop"]:
                    self.error(span, "`break` cannot leave `at once`" if self.leaving else "there is no loop to leave")
                return t.Break(span)
            case "return", given:
                return self._return(node, given)
            case "expire", _:
                if not self.scope.in_lasting:
                    self.error(span, "`expire` belongs in the hooks of an `until`, `once` or `from now on` block")
                return t.Expire(span)
            case verb, (s.Name() as name, *players):
                endings = self.program.enums["Ending"].members
                if name.name not in endings:
                    self.context.unknown(name.span, name.name, f"there is no ending named `{name.name}`", endings)
                    return t.Fail(span, t.Text(span, ()))
                self.context.refer(name.span, endings[name.name])
                return t.End(
                    span,
                    endings[name.name],
                    Outcome(verb[4:]),
                    self.things(players[0], self.player) if players else None,
                )
        raise ValueError(node.verb)

    def _do(self, node: s.Expr) -> t.Statement:
        call = self.check(node, statement=True)
        does = isinstance(call, t.Perform | t.Create | t.Choice) or (
            isinstance(call, t.Call) and call.routine.role != "value"
        )
        if not does and call.type is not UNKNOWN:
            self.error(node.span, "this is a value, and by itself does nothing")
        return t.Do(node.span, call)

    def _move(self, node: s.Command, what: s.Expr, where: s.Expr) -> t.Statement:
        position: t.Expression | None = None
        match where:
            case s.Operator(operator="top" | "bottom" as end, operands=(inner,)):
                where, position = inner, t.Const(where.span, INT, 1) if end == "top" else None
            case s.Index(items=inner, indexes=(index,)):
                where, position = inner, self.expect(index, INT)
        zone = self.zone(where)
        kind = self.thing if zone.type is UNKNOWN else item_of(zone.type)
        return t.Move(node.span, self.made(self.things(what, kind)), zone, position)

    def _return(self, node: s.Command, given: tuple[s.Expr, ...]) -> t.Statement:
        routine = self.scope.routine
        if "at once" in self.leaving or routine.role == "check":
            self.error(node.span, f"`return` cannot leave {'a test' if routine.role == 'check' else '`at once`'}")
        if given and routine.result is VOID:
            self.error(given[0].span, f"`{routine.name}` gives nothing", "declare it with `gives int`, for example")
        elif given:
            return t.Return(node.span, self.expect(given[0], routine.result))
        elif routine.result is not VOID:
            self.error(node.span, f"`{routine.name}` must give something here")
        return t.Return(node.span, None)

    def _if(self, node: s.If) -> t.Statement:
        branches = []
        with self.scope.block():
            for test, body in node.branches:
                condition = self.expect(test, BOOL)
                branches.append((condition, self.block(body, condition)))
                self.scope.learn(condition, holds=False)
            otherwise = self.block(node.otherwise) if node.otherwise else ()
        for condition, checked in branches:
            if falls_through(checked) or any(isinstance(inner, t.Fail) and not inner.text.parts for inner in checked):
                break
            self.scope.learn(condition, holds=False)
        return t.If(node.span, tuple(branches), otherwise)

    def _loop(self, node: s.Loop) -> t.Statement:
        with self.scope.block():
            over = node.over
            head = self.each(over) if isinstance(over, s.Each) else None
            if isinstance(over, s.Expr):
                test = self.expect(over, INT if node.form == "repeat" else BOOL)
            with self.scope.looping(node.span):
                body = self.block(node.body, within="loop")
        if head:
            return t.For(node.span, head, body)
        return (
            t.Repeat(node.span, test, body)
            if node.form == "repeat"
            else t.While(node.span, test if over else None, body)
        )

    def _option(self, node: s.Option) -> t.Option:
        with self.scope.block():
            with self.purely("an option"), self.scope.looping(node.span, len(node.each)):
                each = tuple(self.each(one) for one in node.each)
                guard = self.expect(node.guard, BOOL) if node.guard else None
                self.scope.learn(guard)
                label = self.text(node.label)
            return t.Option(node.span, label, each, guard, self.block(node.body))


def _widened(type_: Type) -> Type:
    if isinstance(type_, ListOf):
        return ListOf(_widened(type_.item))
    return type_.named if isinstance(type_, Kind) else type_


def falls_through(block: t.Block) -> bool:
    """Whether the line after the block can be reached from it."""
    match block[-1:]:
        case (t.Return() | t.Break() | t.End() | t.Fail(),):
            return False
        case (t.If() as last,):
            return falls_through(last.otherwise) or any(falls_through(body) for _, body in last.branches)
        case (t.While(condition=None) as loop,):
            return any(isinstance(node, t.Break) for node in t.walk(loop))
    return True
