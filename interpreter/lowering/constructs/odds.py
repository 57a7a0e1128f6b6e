"""Plants the calls of runtime/odds.py, in a program that is lowered for exact odds. In any other, it does nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulebender.dsl.program import ListOf, Operator, Role, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.order_blindness import Blind, blindness_of


def value(code: FunctionBuilder, node: t.Expression, lower: Callable[[], c.Expr]) -> c.Expr:
    blind = _blindness(code, node)
    if not blind:
        return lower()
    with _overlooking_order(code, blind):
        return code.keep(lower())


@contextmanager
def statement(code: FunctionBuilder, node: t.Statement) -> Iterator[None]:
    if blind := _blindness(code, node):
        with _overlooking_order(code, blind):
            yield
        return
    may_pause = code.plan.for_odds and not code.pure and not code.is_recipe
    if may_pause and isinstance(node, t.For | t.Repeat | t.While) and any(map(_may_move, t.walk(node.body))):
        code.ends_of_turns.add(node.body[-1])
    yield
    if may_pause and (node in code.ends_of_turns or _is_worth_a_pause(node)):
        code.run("pause_to_merge")


def shuffle(code: FunctionBuilder, zone: c.Expr) -> None:
    code.run("pause_to_shuffle" if code.plan.for_odds else "shuffle", zone)


def look_at_ages(code: FunctionBuilder, family: c.Expr) -> None:
    if code.plan.for_odds:
        code.run("look_at_ages", family)


def _blindness(code: FunctionBuilder, node: t.Node) -> Blind | None:
    if not code.plan.for_odds:
        return None
    return blindness_of(node, {hook.target for hook in code.layout.hooks})


@contextmanager
def _overlooking_order(code: FunctionBuilder, blind: Blind) -> Iterator[None]:
    given = code.atoms_of(blind.given)
    code.run("begin_overlooking_order")
    for node, word in zip(blind.given, given, strict=True):
        code.run("single_out_list" if isinstance(node.type, ListOf) else "single_out", word)
    yield
    code.run("end_overlooking_order")


def _is_worth_a_pause(node: t.Statement) -> bool:
    """Whether it branches, and may leave behind the locals and old values that kept its branches apart."""
    is_a_loop = isinstance(node, t.For | t.Repeat | t.While)
    for inner in t.walk(node):
        if isinstance(inner, t.Choice | t.Menu) or (isinstance(inner, t.Apply) and inner.name is Operator.RANDOM):
            return True
        if is_a_loop and _may_move(inner):
            return True
    return False


def _may_move(node: t.Node) -> bool:
    return isinstance(node, t.Move) or (isinstance(node, t.Call) and node.routine.role is not Role.VALUE)
