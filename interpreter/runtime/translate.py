"""Reads the runtime's modules, and gives their functions in the core language.

The package's docstring says what they may be written in. All their functions share one set of names, whichever module
each is in: the `import` lines are there for the type checker, and are not read here.
"""

import ast
import copy
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

import attrs

from rulebender.dsl import limits
from rulebender.dsl.cache import installation, pickling
from rulebender.dsl.cache.memos import Memo
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Operator
from rulebender.interpreter.runtime import memory_map, primitives
from rulebender.interpreter.runtime.hunt import hunt_map
from rulebender.interpreter.runtime.learning import learning_map

_ORDINARY_PYTHON = ("__init__", "hunt_map", "learning_map", "memory_map", "primitives", "translate")
_CONSTANTS = {"m": memory_map, "h": hunt_map, "p": learning_map, "limits": limits}
_RESERVED = {"len", "range", "uses", *_CONSTANTS, *primitives.__annotations__}

_ALL_FEATURES = frozenset(primitives.uses.__annotations__)
_OPERATORS: dict[type, Operator] = {
    ast.Add: Operator.ADD,
    ast.Sub: Operator.SUBTRACT,
    ast.Mult: Operator.MULTIPLY,
    ast.FloorDiv: Operator.DIVIDE,
    ast.Mod: Operator.REMAINDER,
    ast.BitAnd: Operator.BIT_AND,
    ast.BitOr: Operator.BIT_OR,
    ast.BitXor: Operator.BIT_XOR,
    ast.LShift: Operator.SHIFT_LEFT,
    ast.RShift: Operator.SHIFT_RIGHT,
    ast.Eq: Operator.EQUAL,
    ast.NotEq: Operator.UNEQUAL,
    ast.Lt: Operator.LESS,
    ast.LtE: Operator.AT_MOST,
    ast.Gt: Operator.GREATER,
    ast.GtE: Operator.AT_LEAST,
    ast.And: Operator.AND,
    ast.Or: Operator.OR,
}

_memo = Memo("runtime")


class Folder(StrEnum):
    """The parts of the runtime that are read apart, since most commands have no need of them."""

    HUNT = "hunt"
    LEARNING = "learning"


def core_name(name: str) -> str:
    """What a function of the runtime is called in a core program, where no other name starts with `_`."""
    return f"_{name}"


def function_names(folder: Folder | None = None) -> Iterable[str]:
    """Those of the runtime's own modules, and of a folder's if one is given."""
    if folder:
        return _memo.get(f"names with {folder}", lambda: [*_definitions(), *_definitions_in(folder)])
    return _memo.get("names", lambda: list(_definitions()))


@cache
def function(name: str, features: frozenset[str] = _ALL_FEATURES) -> c.Function:
    """`features` are the names in `primitives.uses` that hold of the game."""
    known_as = f"{name} with {sorted(features)}"
    if kept := _memo.find(known_as):
        return c.Function(**pickling.loads(kept))
    translated = _translate(name, features)
    if installation.is_on():
        _memo.keep(known_as, pickling.dumps(attrs.asdict(translated, recurse=False)))
    return translated


def _translate(name: str, features: frozenset[str]) -> c.Function:
    definition = _definition(name)
    if _depends_on_features(name):
        definition = _ForFeatures(features).visit(copy.deepcopy(definition))
    parameters = tuple(argument.arg for argument in definition.args.args)
    body = _block(_without_docstring(definition))
    calls_itself = core_name(name) in c.Function(parameters, body).callees
    return c.Function(parameters, body, counted=calls_itself)


def call(name: str, *arguments: c.Expr) -> c.Expr:
    """A call of a function of the runtime.

    A function that only picks a result to return is written out in place, if its arguments cost nothing to repeat.
    """
    if not _is_one_expression(name) or not all(map(c.is_atom, arguments)):
        return c.Call(core_name(name), arguments)
    callee = function(name)
    given = dict(zip(callee.parameters, arguments, strict=True))

    def substitute(node: object) -> object:
        return given.get(node, node) if isinstance(node, str) else node

    return c.rewrite(_as_expression(callee.body), substitute)


# ---------------------------------------------------------------- finding the functions


@cache
def _definitions() -> Mapping[str, ast.FunctionDef]:
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return read_definitions(path for path in paths if path.stem not in _ORDINARY_PYTHON)


@cache
def _definitions_in(folder: Folder) -> Mapping[str, ast.FunctionDef]:
    paths = sorted(Path(__file__).parent.glob(f"{folder}/*.py"))
    return read_definitions((path for path in paths if path.stem not in _ORDINARY_PYTHON), _definitions())


def _definition(name: str) -> ast.FunctionDef:
    if name in _definitions():
        return _definitions()[name]
    return next(found[name] for found in map(_definitions_in, Folder) if name in found)


def read_definitions(paths: Iterable[Path], defined: Iterable[str] = ()) -> Mapping[str, ast.FunctionDef]:
    """The functions of some modules. Raises `NameError` if a name is taken twice, as one would hide the other."""
    definitions: dict[str, ast.FunctionDef] = {}
    taken_by = dict.fromkeys(_RESERVED, "a primitive") | dict.fromkeys(defined, "defined already")
    for path in paths:
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if not isinstance(node, ast.FunctionDef):
                continue
            place = f"{path.name}:{node.lineno}"
            if node.name in taken_by:
                raise NameError(
                    f"{place}: the runtime has one set of names, and `{node.name}` is {taken_by[node.name]}"
                )
            taken_by[node.name] = f"defined at {place} too"
            definitions[node.name] = node
    return definitions


def _without_docstring(definition: ast.FunctionDef) -> list[ast.stmt]:
    return definition.body[1:] if ast.get_docstring(definition) else definition.body


@cache
def _is_one_expression(name: str) -> bool:
    """Whether the function is a `return`, after any number of lines like `if test: return value`."""

    def look() -> bool:
        *early, last = _without_docstring(_definition(name))
        return _returns_a_value(last) and all(map(_is_early_return, early)) and not _depends_on_features(name)

    return _memo.get(f"whether {name} is one expression", look)


def _returns_a_value(node: ast.stmt) -> bool:
    return isinstance(node, ast.Return) and node.value is not None


def _is_early_return(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and not node.orelse and _returns_a_value(node.body[0])


def _as_expression(body: c.Block) -> c.Expr:
    match body[0]:
        case c.If(test, then):
            return c.Cond(test, _as_expression(then), _as_expression(body[1:]))
        case c.Return(value):
            return value
    raise TypeError(body)


# ---------------------------------------------------------------- what only some games need


@cache
def _depends_on_features(name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == "uses" for node in ast.walk(_definition(name)))


class _ForFeatures(ast.NodeTransformer):
    """Settles each test of `uses`."""

    def __init__(self, features: frozenset[str]) -> None:
        self._features = features

    def visit(self, node: ast.AST) -> Any:
        match self.generic_visit(node):
            case ast.Attribute(value=ast.Name(id="uses"), attr=feature):
                return ast.Constant(feature in self._features)
            case ast.BoolOp(op=ast.And(), values=[ast.Constant(value=is_used) as settled, *rest]):
                return ast.BoolOp(ast.And(), rest) if is_used else settled
            case ast.If(test=ast.Constant(value=is_used)) | ast.IfExp(test=ast.Constant(value=is_used)) as branches:
                return branches.body if is_used else branches.orelse
        return node


# ---------------------------------------------------------------- statements


def _block(statements: list[ast.stmt]) -> c.Block:
    block: list[c.Statement] = []
    for statement in statements:
        block += _statement(statement)
    return tuple(block)


def _statement(node: ast.stmt) -> Iterator[c.Statement]:
    match node:
        case ast.Assign(targets=[target], value=value):
            yield c.assign(_expr(target), _expr(value))
        case ast.AugAssign(target=target, op=operator, value=value):
            place = _expr(target)
            yield c.assign(place, _operate(operator, place, _expr(value)))
        case ast.If(test=ast.Name(id="RECORDING"), orelse=[]):
            yield c.Recording(_block(node.body))
        case ast.If(test=ast.BoolOp(op=ast.And(), values=[ast.Name(id="RECORDING"), test]), orelse=[]):
            yield c.Recording((c.If(_expr(test), _block(node.body)),))
        case ast.If():
            yield c.If(_expr(node.test), _block(node.body), _block(node.orelse))
        case ast.While(orelse=[]):
            yield c.While(_expr(node.test), _block(node.body))
        case ast.For(target=ast.Name(id=name), iter=ast.Call(func=ast.Name(id="range"), args=bounds), orelse=[]):
            yield from _for_range(name, [_expr(bound) for bound in bounds], _block(node.body))
        case ast.For(target=ast.Name(id=name), iter=ast.Call(func=ast.Name(id="each"), args=[array, items]), orelse=[]):
            yield from _for_each(name, _array(array), _expr(items), _block(node.body))
        case ast.Break():
            yield c.Break()
        case ast.Return(value=value):
            yield c.Return(_expr(value) if value else 0)
        case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=arguments)):
            yield _call_statement(name, arguments)
        case _:
            raise _not_in_the_language(node)


def _for_range(variable: str, bounds: list[c.Expr], body: c.Block) -> c.Block:
    """Unlike Python's, it always counts upwards."""
    if len(bounds) == 1:
        bounds = [0, *bounds]
    if len(bounds) == 2:
        bounds = [*bounds, 1]
    start, stop, step = bounds
    limit = f"{variable}_stop"
    advance = c.Set(variable, c.add(variable, step))
    return c.Set(limit, stop), c.Set(variable, start), c.While(c.less(variable, limit), (*body, advance))


def _for_each(variable: str, array: c.Array, items: c.Expr, body: c.Block) -> c.Block:
    """The address of the list is worked out just once."""
    at = f"{variable}_at"
    last = f"{variable}_last"
    turn = (c.Set(at, c.add(at, 1)), c.Set(variable, c.Load(array, at)), *body)
    return c.Set(at, items), c.Set(last, c.add(at, c.Load(array, at))), c.While(c.less(at, last), turn)


def _call_statement(name: str, arguments: list[ast.expr]) -> c.Statement:
    match name, arguments:
        case "push", [array, *values]:
            return c.Push(_array(array), _exprs(values))
        case "truncate", [array, size]:
            return c.Truncate(_array(array), _expr(size))
        case "copy", [array, source, start, count]:
            return c.Copy(_array(array), _array(source), _expr(start), _expr(count))
        case "sort", [array, start]:
            return c.Sort(_array(array), _expr(start))
        case "add_row", [array, at, source, start, factor]:
            return c.AddRow(_array(array), _expr(at), _array(source), _expr(start), _expr(factor))
        case "emit", values:
            return c.Emit(_exprs(values))
        case "emit_words", [start, *values]:
            return c.Emit(_exprs(values), _expr(start))
        case "suspend", []:
            return c.Suspend()
    return c.Do(_call_expression(name, arguments))


# ---------------------------------------------------------------- expressions


def _expr(node: ast.expr) -> c.Expr:
    match node:
        case ast.Constant(value=int() as value):
            return int(value)
        case ast.Name(id=name):
            return name
        case ast.Attribute(value=ast.Name(id=module), attr=name) if module in _CONSTANTS:
            return int(getattr(_CONSTANTS[module], name))
        case ast.Subscript():
            return c.Load(_array(node.value), _expr(node.slice))
        case ast.BinOp():
            return _operate(node.op, _expr(node.left), _expr(node.right))
        case ast.Compare(ops=[operator], comparators=[right]):
            return _operate(operator, _expr(node.left), _expr(right))
        case ast.BoolOp():
            return reduce(partial(_operate, node.op), _exprs(node.values))
        case ast.UnaryOp(op=ast.Not()):
            return c.negated(_expr(node.operand))
        case ast.UnaryOp(op=ast.USub()):
            return c.subtract(0, _expr(node.operand))
        case ast.IfExp():
            return c.Cond(_expr(node.test), _expr(node.body), _expr(node.orelse))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return _call_expression(name, arguments)
    raise _not_in_the_language(node)


def _exprs(nodes: list[ast.expr]) -> tuple[c.Expr, ...]:
    return tuple(map(_expr, nodes))


def _operate(operator: ast.AST, left: c.Expr, right: c.Expr) -> c.Expr:
    return c.operate(_OPERATORS[type(operator)], left, right)


def _call_expression(name: str, arguments: list[ast.expr]) -> c.Expr:
    match name, arguments:
        case "len", [array]:
            return c.Size(_array(array))
        case "mix", [left, right]:
            return c.Op(Operator.MIX, _expr(left), _expr(right))
        case "dot", [array, at, source, start]:
            return c.Dot(_array(array), _expr(at), _array(source), _expr(start))
        case "square_root" | "bit_length", [operand]:
            return c.Unary(c.Measure(name), _expr(operand))
        case "fail", [ast.Attribute(attr=failure)]:
            return c.Fail(getattr(memory_map, failure))
        case "dispatch", [ast.Constant(value=str() as table), index, *rest]:
            return c.Dispatch(table, _expr(index), _exprs(rest))
        case "script", [ast.Constant(value=str() as lowered), *rest]:
            return c.Call(lowered, _exprs(rest))
    return call(name, *_exprs(arguments))


def _array(node: ast.expr) -> c.Array:
    return c.Array[ast.unparse(node).upper()]


def _not_in_the_language(node: ast.AST) -> SyntaxError:
    return SyntaxError(f"the core language has no `{ast.unparse(node)}`")
