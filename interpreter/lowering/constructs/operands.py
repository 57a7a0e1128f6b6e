"""Keeps operands in their written order where one of them does something.

Most lowering takes an operator apart to fuse it into one loop, and works the operands out when it comes to them. That
is safe only if none has effects. Otherwise each is worked out first, in turn, and a local stands for it.
"""

from collections.abc import Sequence

from attrs import evolve

from rulebender.dsl.program import ListOf, Local, Operator, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder


def held(code: FunctionBuilder, node: t.Expression, value: c.Expr) -> t.Get:
    """Stands for an expression that has been worked out already."""
    local = Local("", node.span, node.type)
    code.places[local] = code.fixed(value)
    return t.use_of(local)


def in_written_order(code: FunctionBuilder, node: t.Expression) -> t.Expression:
    """The same expression, with its operands worked out if their order could matter."""
    match node:
        case t.Apply(name=name, arguments=[_, _, *_] as operands) if name is not Operator.IF:
            involves_a_list = any(isinstance(part.type, ListOf) for part in (node, *operands))
            if involves_a_list and _any_has_effects(code, operands):
                return evolve(node, arguments=_worked_out(code, operands, operands))
        case t.Call(arguments=arguments) | t.Perform(arguments=arguments):
            as_written = sorted(arguments, key=lambda argument: argument.span.start)  # named ones may come in any order
            if as_written != list(arguments) and _any_has_effects(code, [node]):
                if isinstance(node, t.Perform):
                    node = evolve(node, thing=held(code, node.thing, code.value(node.thing)))
                return evolve(node, arguments=_worked_out(code, arguments, as_written))
    return node


def _any_has_effects(code: FunctionBuilder, nodes: Sequence[t.Expression]) -> bool:
    return not code.pure and any(map(t.has_effects, nodes))


def _worked_out(
    code: FunctionBuilder, nodes: Sequence[t.Expression], order: Sequence[t.Expression]
) -> tuple[t.Expression, ...]:
    locals_ = {node: held(code, node, code.value(node)) for node in order}
    return tuple(locals_[node] for node in nodes)
