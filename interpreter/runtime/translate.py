"""Reads the runtime's modules, and gives their functions in the core language."""

import ast
from collections.abc import Iterator
from functools import cache, reduce
from pathlib import Path

from rulebender.dsl import limits
from rulebender.interpreter import core_language as c
from rulebender.interpreter.runtime import memory_map as memory

_OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.And: "and", ast.Or: "or"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}


@cache
def _definitions() -> dict[str, ast.FunctionDef]:
    modules = (
        path
        for path in sorted(Path(__file__).parent.glob("*.py"))
        if path.stem not in ("memory_map", "translate", "primitives")
    )
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in modules)
    return {node.name: node for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)}


@cache
def function(name: str) -> c.Function | None:
    """The runtime function of this name in the core language, where it is called `_name`."""
    if not (node := _definitions().get(name)):
        return None
    body = _block(node.body[1:] if ast.get_docstring(node) else node.body)
    recursive = any(isinstance(inner, c.Call) and inner.function == f"_{name}" for inner in c.nodes(body))
    return c.Function(tuple(argument.arg for argument in node.args.args), body, counted=recursive)


def call(name: str, *arguments: c.Expr) -> c.Expr:
    """A call of a runtime function, or its one expression if that is no more work."""
    node = _definitions()[name]
    statements = node.body[1:] if ast.get_docstring(node) else node.body
    simple = all(isinstance(argument, int | str) for argument in arguments)
    if simple and len(statements) == 1 and isinstance(statements[0], ast.Return) and (found := function(name)):
        given = dict(zip(found.parameters, arguments, strict=True))
        inlined = c.rewrite(found.body[0], lambda inner: given.get(inner, inner) if isinstance(inner, str) else inner)
        assert isinstance(inlined, c.Return)
        return inlined.value
    return c.Call(f"_{name}", arguments)


def op(name: str, left: c.Expr, right: c.Expr) -> c.Expr:
    if name in ("+", "-") and right == 0:
        return left
    if isinstance(left, int) and isinstance(right, int) and name in ("+", "-", "*", "<<"):
        return (
            left << right
            if name == "<<"
            else left * right
            if name == "*"
            else left + (right if name == "+" else -right)
        )
    return c.Op(name, left, right)


def _block(statements: list[ast.stmt]) -> c.Block:
    return tuple(made for statement in statements for made in _statement(statement))


def _statement(node: ast.stmt) -> Iterator[c.Statement]:
    match node:
        case ast.Assign(targets=[target], value=value):
            yield _assign(target, _expr(value))
        case ast.AugAssign(target=target, op=operator, value=value):
            yield _assign(target, op(_OPERATORS[type(operator)], _expr(target), _expr(value)))
        case ast.If(test=ast.Name(id="RECORDING"), orelse=[]):
            yield c.Recording(_block(node.body))
        case ast.If():
            yield c.If(_expr(node.test), _block(node.body), _block(node.orelse))
        case ast.While():
            yield c.While(_expr(node.test), _block(node.body))
        case ast.For(target=ast.Name(id=name), iter=ast.Call(func=ast.Name(id="range"), args=bounds)):
            ends: list[c.Expr] = [*([0] if len(bounds) == 1 else []), *map(_expr, bounds), 1]
            start, stop, step = ends[:3]
            yield from (c.Set(f"{name}_stop", stop), c.Set(name, start))
            yield c.While(op("<", name, f"{name}_stop"), (*_block(node.body), c.Set(name, op("+", name, step))))
        case ast.Break():
            yield c.Break()
        case ast.Return(value=value):
            yield c.Return(_expr(value) if value else 0)
        case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=arguments) as called):
            yield _primitive(name, arguments) or c.Do(_expr(called))
        case _:
            raise SyntaxError(f"the core language has no `{ast.unparse(node)}`")


def _assign(target: ast.expr, value: c.Expr) -> c.Statement:
    place = _expr(target)
    return c.Store(place.array, place.index, value) if isinstance(place, c.Load) else c.Set(str(place), value)


def _primitive(name: str, arguments: list[ast.expr]) -> c.Statement | None:
    match name, arguments:
        case "push", [array, *values]:
            return c.Push(_array(array), tuple(map(_expr, values)))
        case "truncate", [array, size]:
            return c.Truncate(_array(array), _expr(size))
        case "copy", [array, source, start, count]:
            return c.Copy(_array(array), _array(source), _expr(start), _expr(count))
        case "sort", [array, start]:
            return c.Sort(_array(array), _expr(start))
        case "emit", values:
            return c.Emit(tuple(map(_expr, values)))
        case "emit_words", [start, *values]:
            return c.Emit(tuple(map(_expr, values)), _expr(start))
    return c.Suspend() if name == "suspend" else None


def _array(node: ast.expr) -> c.Array:
    return c.Array[ast.unparse(node).upper()]


def _expr(node: ast.expr) -> c.Expr:
    match node:
        case ast.Constant(value=int() as value):
            return int(value)
        case ast.Name(id=name):
            return name
        case ast.Attribute(value=ast.Name(id="m" | "limits" as module), attr=name):
            return int(getattr(memory if module == "m" else limits, name))
        case ast.Subscript():
            return c.Load(_array(node.value), _expr(node.slice))
        case ast.BinOp():
            return op(_OPERATORS[type(node.op)], _expr(node.left), _expr(node.right))
        case ast.Compare(ops=[operator], comparators=[right]):
            return op(_OPERATORS[type(operator)], _expr(node.left), _expr(right))
        case ast.BoolOp():
            return reduce(lambda left, right: op(_OPERATORS[type(node.op)], left, right), map(_expr, node.values))
        case ast.UnaryOp(op=ast.Not()):
            return op("==", _expr(node.operand), 0)
        case ast.UnaryOp(op=ast.USub()):
            return op("-", 0, _expr(node.operand))
        case ast.IfExp():
            return c.Cond(_expr(node.test), _expr(node.body), _expr(node.orelse))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return _call(name, arguments)
    raise SyntaxError(f"the core language has no `{ast.unparse(node)}`")


def _call(name: str, arguments: list[ast.expr]) -> c.Expr:
    match name, arguments:
        case "len", [array]:
            return c.Size(_array(array))
        case "mix", [left, right]:
            return c.Op("mix", _expr(left), _expr(right))
        case "fail", [failure] if isinstance(number := _expr(failure), int):
            return c.Fail(number)
        case "dispatch", [ast.Constant(value=str() as table), index, *rest]:
            return c.Dispatch(table, _expr(index), tuple(map(_expr, rest)))
        case "script", [ast.Constant(value=str() as made), *rest]:
            return c.Call(made, tuple(map(_expr, rest)))
    return call(name, *map(_expr, arguments))
