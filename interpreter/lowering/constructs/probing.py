"""Plants the probes of the guided hunt. In a program that is lowered for any other purpose, all this does nothing."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulebender.dsl.program import BOOL, INT, Design, Field, Kind, ListOf, Member, Operator, Primitive, Role, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import arithmetic
from rulebender.interpreter.lowering.memory import table
from rulebender.interpreter.lowering.probes import Comparison, Mark, Probes
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.translate import call

_MOST_HINTS = 12
_LOGIC = (Operator.AND, Operator.OR, Operator.NOT, Operator.IF, Operator.OLD)
# By how much one side must be above the other.
_GAPS = {Operator.LESS: 1, Operator.GREATER: 1, Operator.AT_MOST: 0, Operator.AT_LEAST: 0, Operator.EQUAL: None}
_MAY_FIND_NOTHING = (Primitive.FIRST, Primitive.LAST, Operator.AT)


def _hints(code: FunctionBuilder, probes: Probes) -> int:
    """The cards that the routine names, and its own."""
    routine = code.routine
    if routine not in probes.hints:
        designs = code.plan.program.designs
        named = [node.value for node in t.walk(routine) if isinstance(node, t.Const)]
        candidates = [designs.get(routine.card or ""), *named]
        cards = dict.fromkeys(value for value in candidates if isinstance(value, Design) and value.name in designs)
        probes.hints[routine] = code.plan.listed(map(code.plan.face, list(cards)[:_MOST_HINTS]))
    return probes.hints[routine]


# ---------------------------------------------------------------- statements


def line(code: FunctionBuilder, site: int) -> None:
    if probes := code.plan.probes:
        mark = Mark(h.LINE, _hints(code, probes), site=code.catalog.sites[site])
        code.run("note_line", probes.add(mark))


def block(code: FunctionBuilder, statements: t.Block) -> None:
    probes = code.plan.probes
    if not probes or not statements:
        return
    if statements is code.routine.body and code.source is not None:
        code.run("note_actor", code.source)
    if code.pure or code.routine.role is Role.CHECK:
        return
    code.run("note_run", probes.add(Mark(h.EXTREME, _hints(code, probes))), probes.add_counter())
    if statements is code.routine.body and code.routine.role is not Role.HOOK:
        for local in code.routine.parameters:
            if local.type is INT:
                amount(code, code.place(local))


def amount(code: FunctionBuilder, number: c.Expr) -> None:
    """For a number that no field holds."""
    if code.plan.probes and not code.pure:
        code.run("note_amount", _extremes(code, code.plan.probes), number)


def _extremes(code: FunctionBuilder, probes: Probes) -> int:
    mark = Mark(h.EXTREME, _hints(code, probes))
    return probes.add(mark, mark)


def change(code: FunctionBuilder, field: Field, number: c.Expr, thing: c.Expr, value: c.Expr) -> None:
    """Of a `var`, whose `number` is what events call it by. `value` is its word in the table."""
    if not code.plan.probes:
        return
    if isinstance(field.type, Kind):
        code.run("note_setting", number, thing, call("face_of", value))
    elif isinstance(field.type, ListOf):
        code.run("note_number", number, thing, table(value))  # its length
    elif field.type is INT:
        code.run("note_number", number, thing, value)
    else:
        code.run("note_setting", number, thing, value)


def ending(code: FunctionBuilder, member: Member) -> None:
    if probes := code.plan.probes:
        code.run("note_line", probes.add(Mark(h.LINE, _hints(code, probes), ending=member.name)))


def run(code: FunctionBuilder, probe: str, thing: c.Expr) -> None:
    if code.plan.probes:
        code.run(probe, thing)


@contextmanager
def invariant(code: FunctionBuilder, fuel: c.Expr) -> Iterator[None]:
    if not code.plan.probes:
        yield
        return
    with code.when(call("begin_invariant")):
        yield
        code.run("end_invariant", fuel)


# ---------------------------------------------------------------- expressions


def comparison(code: FunctionBuilder, node: t.Expression) -> c.Expr | None:
    """The whole of a comparison of numbers, with its probe; or None for any other expression."""
    probes = code.plan.probes
    if not probes or not isinstance(node, t.Apply):
        return None
    match node:
        case t.Apply(name=Operator.IN, arguments=(number, t.Apply(name=Operator.RANGE, arguments=(low, high)))):
            value, lowest, highest = map(code.atom, arithmetic.all_unchecked(code, [number, low, high]))
            above = _compared(code, probes, Comparison(node, number, low, 0), value, lowest)
            return c.both(above, _compared(code, probes, Comparison(node, high, number, 0), highest, value))
        case t.Apply(name=Operator() as name, arguments=(left, right)) if name in _GAPS and _are_numbers(node):
            one, other = map(code.atom, arithmetic.all_unchecked(code, [left, right]))
            if name in (Operator.LESS, Operator.AT_MOST):
                return _compared(code, probes, Comparison(node, right, left, _GAPS[name]), other, one)
            return _compared(code, probes, Comparison(node, left, right, _GAPS[name]), one, other)
    return None


def _are_numbers(node: t.Apply) -> bool:
    return all(operand.type is INT for operand in node.arguments)


def _compared(code: FunctionBuilder, probes: Probes, compared: Comparison, high: c.Expr, low: c.Expr) -> c.Expr:
    near = h.NEAR_BREAKING if code.routine.role is Role.CHECK else h.NEAR_SIDE
    mark = probes.add_sides(h.SIDE if compared.gap is None else near, near, _hints(code, probes))
    probes.comparisons[mark] = compared
    if compared.gap is None:
        return call("note_equality", mark, high, low)
    return call("note_at_least", mark, high, low, compared.gap)


def value(code: FunctionBuilder, node: t.Expression, word: c.Expr) -> c.Expr:
    """The same word, by way of a probe if it is a simple condition, or a number that cards can modify."""
    probes = code.plan.probes
    if not probes:
        return word
    if _is_simple_condition(node) or _may_find_nothing(node):
        return call("note_truth", probes.add_sides(h.SIDE, h.SIDE, _hints(code, probes)), word)
    if isinstance(node, t.Call) and node.routine in code.layout.modified_values:
        if node.routine not in probes.results:
            probes.results[node.routine] = _extremes(code, probes)
        return call("note_amount", probes.results[node.routine], word)
    return word


def _is_simple_condition(node: t.Expression) -> bool:
    if node.type is not BOOL or isinstance(node, t.Const) or t.has_effects(node):
        return False
    return not isinstance(node, t.Apply) or node.name not in _LOGIC


def _may_find_nothing(node: t.Expression) -> bool:
    return isinstance(node, t.Apply) and node.name in _MAY_FIND_NOTHING and isinstance(node.type, Kind)
