"""Checks blocks and statements.

`statement` has a case for each node of `syntax.Statement`, and gives a node of `tree.Statement`. A line with an error
that leaves nothing to build becomes a `fail` with no text. No program with errors is ever run, and a `fail` keeps the
checker from adding that the routine "can reach its end without a `return`".
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import assert_never

from rulebender.dsl import limits
from rulebender.dsl.checking import lasting_blocks, operators, setters, showing
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.expressions import ExpressionChecker
from rulebender.dsl.checking.scope import Scope, scope_of
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.tags import Sign
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    UNKNOWN,
    VOID,
    Assignment,
    FieldRole,
    Kind,
    ListOf,
    Local,
    Operator,
    Role,
    Routine,
    Type,
    tree as t,
)
from rulebender.dsl.source import Span


class _Enclosure(Enum):
    """What a `break` or a `return` would have to leave."""

    LOOP = auto()
    AT_ONCE = auto()


class CodeChecker(ExpressionChecker):
    """Checks the code of one routine, in its scope."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._enclosures: list[_Enclosure] = []

    def block(self, nodes: s.Block, given: t.Expression | None = None) -> t.Block:
        """A block in a frame of its own, in which the condition `given` holds."""
        if self.scope.depth >= limits.NESTING:
            self.error(nodes[0].span, f"this is nested over the limit of {limits.NESTING}", "make a part an effect")
            return ()
        self.scope.depth += 1
        with self.scope.block(given):
            statements = [self.statement(node) for node in nodes]
        self.scope.depth -= 1
        return tuple(statement for statement in statements if statement)

    def statement(self, node: s.Statement) -> t.Statement | None:
        """The checked statement, or None if there is nothing to run."""
        match node:
            case s.Let():
                return self.let(node)
            case s.Assign():
                return self._assign(node)
            case s.Do():
                return self._do(node)
            case s.DoNothing():
                return None
            case s.Move():
                return self._move(node)
            case s.Shuffle():
                self.changes_game(node.span, "use `shuffle`")
                return t.Shuffle(node.span, self.zone(node.zone))
            case s.Show():
                return showing.show(self, node)
            case s.Destroy():
                self.changes_game(node.span, "use `destroy`")
                return t.Destroy(node.span, self.on_table(self.things(node.what, self.thing)))
            case s.Log():
                self.changes_game(node.span, "use `log`")
                return t.Log(node.span, self.text(node.text))
            case s.Fail():
                return t.Fail(node.span, self.text(node.text))
            case s.End():
                return self._end(node)
            case s.Break():
                return self._break(node)
            case s.Return():
                return self._return(node)
            case s.Expire():
                return self._expire(node)
            case s.If():
                return self._if(node)
            case s.For():
                with self.scope.block():
                    return t.For(node.span, self.each(node.each), self._loop_body(node))
            case s.Repeat():
                return t.Repeat(node.span, self.expect(node.times, INT), self._loop_body(node))
            case s.While():
                return t.While(node.span, self.expect_if_given(node.condition, BOOL), self._loop_body(node))
            case s.AtOnce():
                self.changes_game(node.span, "hold triggers")
                with self._within(_Enclosure.AT_ONCE):
                    return t.AtOnce(node.span, self.block(node.body))
            case s.Menu():
                return self._menu(node)
            case s.Lasting():
                self.changes_game(node.span, "start a lasting hook")
                return lasting_blocks.lasting(self, node)
            case s.Broken():
                return self._broken(node)
            case _:
                assert_never(node)

    def _broken(self, node: s.Broken) -> t.Statement:
        """The line may have been a `let`, so its second word is not to be called unknown."""
        source = node.span.source
        line_number, _ = source.locate(node.span.start)
        self.context.lost.update(source.line(line_number).split()[:2])
        return _stand_in(node.span)

    # ------------------------------------------------------------ names and fields

    def let(self, node: s.Let) -> t.Let:
        name = node.name
        if node.type:
            type_ = self.context.type(node.type)
            value = self.expect(node.value, type_)
        else:
            value = self.check(node.value)
            type_ = self._inferred(node, value.type)
        if name.name in self.scope.frames[-1].locals:
            self.error(name.span, f"`{name.name}` is already named in this block")
        local = self.scope.declare(Local(name.name, name.span, type_, node.mutable))
        return t.Let(node.span, local, value)

    def _inferred(self, node: s.Let, value_type: Type) -> Type:
        if value_type is NONE:
            example = "Card = none"
        elif isinstance(node.value, s.ListOf) and not node.value.items:
            example = "list of Card = []"
        else:
            return _widened(value_type) if node.mutable else value_type
        self.error(node.name.span, "this needs a type", f"such as `{node.name.name}: {example}`")
        return UNKNOWN

    def _assign(self, node: s.Assign) -> t.Statement | None:
        target = self.check(node.target)
        if isinstance(target, t.Get):
            self._check_local_can_change(node, target)
        elif isinstance(target, t.Read):
            self._check_field_can_change(node, target)
        elif isinstance(target, t.Call) and (setter := setters.setter_of(self.context, target.routine)):
            return setters.assignment(self, node, target, setter)
        else:
            if target.type is not UNKNOWN:
                self.error(target.span, "only a `var` can be assigned")
            self.check(node.value)
            return None

        if node.operator is Assignment.SET:
            return t.Assign(node.span, target, Assignment.SET, self.expect(node.value, target.type))
        sign = Operator.ADD if node.operator is Assignment.ADD else Operator.SUBTRACT
        changed = self.fit(operators.add_or_subtract(self, sign, target, node.value, node.span), target.type)
        # On a local's list, `+=` is short for `items = items + more`. A field's list is changed where it lies.
        if isinstance(changed, t.Apply) and (changed.type is INT or isinstance(target, t.Read)):
            _, amount = changed.arguments
            return t.Assign(node.span, target, node.operator, amount)
        return t.Assign(node.span, target, Assignment.SET, changed)

    def _check_local_can_change(self, node: s.Assign, target: t.Get) -> None:
        if not target.local.mutable:
            self.error(target.span, f"`{target.local.name}` cannot change", "copy it into a `var`")
        elif self.scope.is_captured(target.local):
            self.changes_game(node.span, "change what outlasts it")

    def _check_field_can_change(self, node: s.Assign, target: t.Read) -> None:
        field = target.field
        is_ending = field.kind.name == "Game" and field.name == "ending"
        if field.role is FieldRole.PRINTED:
            self.error(target.span, f"`{field.name}` is printed, and cannot change", "use a `var`, or a modifier")
        elif field.role is FieldRole.ZONE or is_ending:
            self.error(target.span, f"`{field.name}` cannot be assigned", "use `move`, or `end with`")
        else:
            self.changes_game(node.span, "change a field")

    # ------------------------------------------------------------ doing things

    def _do(self, node: s.Do) -> t.Statement:
        action = self.action(node.action)
        is_effect = isinstance(action, t.Call) and action.routine.role is not Role.VALUE
        does_something = is_effect or isinstance(action, t.Perform | t.Create | t.Choice)
        if not does_something and action.type is not UNKNOWN:
            self.error(node.action.span, "this is a value, and by itself does nothing")
        return t.Do(node.action.span, action)

    def _move(self, node: s.Move) -> t.Statement:
        self.changes_game(node.span, "use `move`")
        position: t.Expression | None = None
        match node.where:
            case s.Operator(sign=Sign.TOP, operands=(written_zone,)):
                position = t.Const(node.where.span, INT, 1)
            case s.Operator(sign=Sign.BOTTOM, operands=(written_zone,)):
                pass  # a move goes to the end anyway
            case s.Index(items=written_zone, indexes=(index,)):
                position = self.expect(index, INT)
            case _:
                written_zone = node.where
        zone = self.zone(written_zone)
        things = self.on_table(self.things(node.what, self.kind_held_by(zone)))
        if node.unseen:
            self.note_unseen(zone)
        return t.Move(node.span, things, zone, position, node.unseen)

    def _end(self, node: s.End) -> t.Statement:
        self.changes_game(node.span, "use `end`")
        name = node.ending
        endings = self.program.enums["Ending"].members
        if name.name not in endings:
            self.context.unknown(name.span, name.name, f"there is no ending named `{name.name}`", endings)
            return _stand_in(node.span)
        self.context.refer(name.span, endings[name.name])
        players = self.things(node.players, self.player) if node.players else None
        return t.End(node.span, endings[name.name], node.outcome, players)

    def _menu(self, node: s.Menu) -> t.Statement:
        self.changes_game(node.span, "ask a player")
        player = self.expect(node.player, self.player)
        prompt = self.text(node.prompt) if node.prompt else None
        return t.Menu(node.span, player, prompt, tuple(map(self.option, node.options)))

    def option(self, node: s.Option) -> t.Option:
        with self.scope.block():
            with self.purely("an option"), self.scope.looping(node.span, len(node.each)):
                each = tuple(map(self.each, node.each))
                guard = self.expect_if_given(node.guard, BOOL)
                self.scope.learn(guard)
                label = self.text(node.label)
            return t.Option(node.span, label, each, guard, self.block(node.body))

    # ------------------------------------------------------------ the flow of control

    def _if(self, node: s.If) -> t.Statement:
        branches = []
        with self.scope.block():
            for test, body in node.branches:
                condition = self.expect(test, BOOL)
                branches.append((condition, self.block(body, given=condition)))
                self.scope.learn(condition, holds=False)
            otherwise = self.block(node.otherwise) if node.otherwise else ()

        # After `if card is not Hero: return`, the rest of the block knows that the card is a Hero.
        for condition, checked in branches:
            if t.falls_through(checked) or any(map(_is_stand_in, checked)):
                break
            self.scope.learn(condition, holds=False)
        return t.If(node.span, tuple(branches), otherwise)

    def _loop_body(self, node: s.For | s.Repeat | s.While) -> t.Block:
        with self.scope.looping(node.span), self._within(_Enclosure.LOOP):
            return self.block(node.body)

    @contextmanager
    def _within(self, enclosure: _Enclosure) -> Iterator[None]:
        self._enclosures.append(enclosure)
        yield
        self._enclosures.pop()

    def _break(self, node: s.Break) -> t.Statement:
        if not self._enclosures:
            self.error(node.span, "there is no loop to leave")
        elif self._enclosures[-1] is _Enclosure.AT_ONCE:
            self.error(node.span, "`break` cannot leave `at once`")
        return t.Break(node.span)

    def _return(self, node: s.Return) -> t.Statement:
        routine = self.scope.routine
        if routine.role is Role.CHECK:
            self.error(node.span, "`return` cannot leave a test")
        elif _Enclosure.AT_ONCE in self._enclosures:
            self.error(node.span, "`return` cannot leave `at once`")

        gives_something = routine.result is not VOID
        if node.value and gives_something:
            return t.Return(node.span, self.expect(node.value, routine.result))
        if node.value:
            self.error(node.value.span, f"`{routine.name}` gives nothing", "declare it with `gives int`, for example")
        elif gives_something:
            self.error(node.span, f"`{routine.name}` must give something here")
        return t.Return(node.span, None)

    def _expire(self, node: s.Expire) -> t.Statement:
        self.changes_game(node.span, "use `expire`")
        if not self.scope.in_lasting:
            self.error(node.span, "`expire` belongs in the hooks of an `until`, `once` or `from now on` block")
        return t.Expire(node.span)


def checker_for(context: Context, routine: Routine, kind: Kind | None = None, pure: str = "") -> CodeChecker:
    """A checker for the body of a routine, which belongs to `kind` if that is given."""
    return CodeChecker(scope_of(context, routine, kind, pure))


def before_play(context: Context, span: Span) -> CodeChecker:
    """A checker for a part of a declaration, where nothing can happen yet."""
    return checker_for(context, Routine("", span, Role.CHECK), pure="a declaration")


def _stand_in(span: Span) -> t.Fail:
    return t.Fail(span, t.Text(span, ()))


def _is_stand_in(node: t.Statement) -> bool:
    return isinstance(node, t.Fail) and not node.text.parts


def _widened(type_: Type) -> Type:
    """A `var` that starts as one card can later hold another of its kind."""
    if isinstance(type_, ListOf):
        return ListOf(_widened(type_.item))
    if isinstance(type_, Kind):
        return type_.named
    return type_
