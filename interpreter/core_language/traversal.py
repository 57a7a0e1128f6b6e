"""Going through code of the core language, and making changed copies of it."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from attrs import evolve

from rulebender.interpreter.core_language import syntax as c

Code = TypeVar("Code")

# For each sort of node, the attributes that hold further code.
_CHILDREN: dict[type, tuple[str, ...]] = {
    c.Load: ("index",),
    c.Dot: ("at", "start"),
    c.Op: ("left", "right"),
    c.Unary: ("operand",),
    c.Cond: ("test", "then", "otherwise"),
    c.Call: ("arguments",),
    c.Dispatch: ("index", "arguments"),
    c.Set: ("value",),
    c.Store: ("index", "value"),
    c.Push: ("values",),
    c.Truncate: ("size",),
    c.Copy: ("start", "count"),
    c.Sort: ("start",),
    c.AddRow: ("at", "start", "factor"),
    c.Do: ("value",),
    c.If: ("test", "then", "otherwise"),
    c.While: ("test", "body"),
    c.Return: ("value",),
    c.Recording: ("body",),
    c.Emit: ("values", "words"),
}


def nodes(code: object) -> Iterator[object]:
    """Every statement, expression and variable read in some code, in no particular order. Constants are left out."""
    waiting = [code]
    while waiting:
        node = waiting.pop()
        if type(node) is tuple:
            waiting += node
        elif type(node) is not int:
            yield node
            for name in _CHILDREN.get(type(node), ()):
                waiting.append(getattr(node, name))


def rewrite(code: Code, change: Callable[[object], object]) -> Code:
    """The code with `change` applied to every node, innermost first."""
    return cast(Code, _rewrite(code, change))


def _rewrite(code: Any, change: Callable[[object], object]) -> object:
    if type(code) is tuple:
        return tuple(_rewrite(item, change) for item in code)
    names = _CHILDREN.get(type(code))
    if names:
        children = {name: _rewrite(getattr(code, name), change) for name in names}
        code = evolve(code, **children)
    return change(code)


def with_epilogue(body: c.Block, epilogue: c.Block) -> c.Block:
    """A function's body, with the epilogue run on every way out of it, after the result is worked out."""
    if not epilogue:
        return body
    if not body or not isinstance(body[-1], c.Return):
        body = (*body, c.Return(0))
    return _before_returns(body, epilogue)


def _before_returns(block: c.Block, epilogue: c.Block) -> c.Block:
    done: list[c.Statement] = []
    for statement in block:
        match statement:
            case c.Return(int() | str()):
                done += [*epilogue, statement]
            case c.Return(value):
                done += [c.Set("result", value), *epilogue, c.Return("result")]
            case c.If(test, then, otherwise):
                done.append(c.If(test, _before_returns(then, epilogue), _before_returns(otherwise, epilogue)))
            case c.While(test, body):
                done.append(c.While(test, _before_returns(body, epilogue)))
            case _:
                done.append(statement)
    return tuple(done)
