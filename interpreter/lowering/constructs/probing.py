"""Plants the probes of the guided hunt. In a program that is lowered for any other purpose, all this does nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulebender.dsl.program import BOOL, INT, Design, Field, Kind, ListOf, Member, Operator, Primitive, Role, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import arithmetic
from rulebender.interpreter.lowering.memory import register, table
from rulebender.interpreter.lowering.probes import Comparison, Mark, Probes
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.translate import call

_MOST_HINTS = 12
_MOST_WAYS_TO_FALL = 10_000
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
    if code.source is not None:
        first_line = probes.add(Mark(h.LINE, _hints(code, probes)))
        code.run("note_line", first_line)
        code.run("note_circumstances", first_line, code.source)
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


def _comparison(code: FunctionBuilder, probes: Probes, node: t.Expression) -> c.Expr | None:
    """The whole of a comparison of numbers, with its probe; or None for any other expression."""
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
    if compared.gap is not None and compared.node.span in probes.counted:
        shortfall = c.subtract(c.add(low, compared.gap), high)
        code.run("note_nearness", probes.add(Mark(h.EXTREME, _hints(code, probes))), shortfall)
    if compared.gap is None:
        return call("note_equality", mark, high, low)
    return call("note_at_least", mark, high, low, compared.gap)


def value(code: FunctionBuilder, node: t.Expression, lower: Callable[[], c.Expr]) -> c.Expr:
    """What `lower` gives, by way of whatever probes the expression needs."""
    probes = code.plan.probes
    if not probes:
        return lower()
    if (compared := _comparison(code, probes, node)) is not None:
        return compared
    _note_edges(code, probes, node)
    with _counting(code, probes, node):
        word = lower()
    if _is_simple_condition(node) or _may_find_nothing(node):
        return call("note_truth", probes.add_sides(h.SIDE, h.SIDE, _hints(code, probes)), word)
    return word


@contextmanager
def modifying(code: FunctionBuilder, subject: c.Expr, result: str) -> Iterator[None]:
    """Round the code that passes the `result` of a value through its modifiers."""
    if not code.plan.probes or code.routine.result is not INT:
        yield
        return
    unmodified = code.keep(result)
    yield
    with code.when(c.unequal(unmodified, result)):
        code.run("note_modified", code.catalog.routines[code.routine], subject, result)


@contextmanager
def _counting(code: FunctionBuilder, probes: Probes, node: t.Expression) -> Iterator[None]:
    """Within a `count` of the items that pass a comparison, that also notes how near they come, all together."""
    match node:
        case t.Apply(name=Primitive.COUNT, arguments=(t.Query(where=t.Apply() as where),)) if where.name in _GAPS:
            probes.counted.add(where.span)
            code.add(c.Store(Array.JOB, h.NEARNESS, 0))
    yield


# ---------------------------------------------------------------- edges


def options(code: FunctionBuilder, width: int) -> None:
    """Of a pick, once they have been listed."""
    if probes := code.plan.probes:
        _edge(code, probes, c.Op(c.Operator.DIVIDE, c.Size(Array.OPTIONS), width), 1)


def chance(code: FunctionBuilder, items: t.Expression) -> None:
    """Before chance is asked. To list a long range would take more steps than the roll itself ever does."""
    if code.plan.probes and isinstance(items, t.Apply) and items.name is Operator.RANGE and not t.has_effects(items):
        low, high = code.atoms_of(items.arguments)
        code.fail_if(c.at_least(c.subtract(high, low), _MOST_WAYS_TO_FALL), c.Fail(m.TOO_MANY_OPTIONS))


def _note_edges(code: FunctionBuilder, probes: Probes, node: t.Expression) -> None:
    """The operands are worked out once more for this, and so must do nothing."""
    if not isinstance(node, t.Apply) or code.routine.role is Role.CHECK or t.has_effects(node):
        return
    match node.name, node.arguments:
        case Primitive.FIRST | Primitive.LAST, (items,) if source := _source_of(items):
            _edge(code, probes, _size_aside(code, source), 1)
        case Operator.AT, (items, t.Get() | t.Read() as position) if _source_of(items) is items:
            _edge(code, probes, _size_aside(code, items), code.atom_of(position))
        case Operator.DIVIDE | Operator.REMAINDER, (_, t.Get() | t.Read() as divisor):
            mark = probes.add_sides(h.SIDE, h.NEAR_EDGE, _hints(code, probes))
            code.run("note_equality", mark, code.value(divisor), 0)


def _edge(code: FunctionBuilder, probes: Probes, size: c.Expr, least: c.Expr) -> None:
    code.run("note_at_least", probes.add_sides(h.NEAR_EDGE, h.SIDE, _hints(code, probes)), size, least, 0)


def _source_of(items: t.Expression) -> t.Expression | None:
    """A query may stop at its first item, and fail if made to go on. A plain list behind it is safe to count."""
    while isinstance(items, t.Query):
        items = items.items
    if isinstance(items, t.Call | t.Get | t.Read | t.Const) or t.zone_listed(items):
        return items
    return None


def _size_aside(code: FunctionBuilder, items: t.Expression) -> c.Expr:
    """Counting is no part of the game, and takes none of its steps."""
    fuel = code.keep(register(m.FUEL))
    size = code.keep(code.value(t.Apply(items.span, INT, Primitive.COUNT, (items,))))
    code.add(c.assign(register(m.FUEL), fuel))
    return size


def _is_simple_condition(node: t.Expression) -> bool:
    if node.type is not BOOL or isinstance(node, t.Const) or t.has_effects(node):
        return False
    return not isinstance(node, t.Apply) or node.name not in _LOGIC


def _may_find_nothing(node: t.Expression) -> bool:
    return isinstance(node, t.Apply) and node.name in _MAY_FIND_NOTHING and isinstance(node.type, Kind)
