"""Writes a function of the core language as Python source.

The source takes these names from its globals: each array, each function and table of the program, the list `EVENTS`,
and the functions: each `Measure`, `mix`, `dot`, `add_row`, `fail` and `cover`.
"""

from typing import assert_never

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Operator


class PythonSource:
    """The `lines` of one function, and in `sites` the site of the script that each comes from, if any."""

    def __init__(self, name: str, function: c.Function, *, recording: bool, covering: bool) -> None:
        self.lines: list[str] = []
        self.sites: list[int | None] = []
        self._recording = recording
        self._covering = covering
        self._site: int | None = None
        self._indent = ""
        self._write(f"def {name}({', '.join(function.parameters)}):")
        self._indented((*function.body, c.Return(0)))

    def _write(self, line: str) -> None:
        self.lines.append(self._indent + line)
        self.sites.append(self._site)

    def _indented(self, block: c.Block) -> None:
        outer = self._indent
        before = len(self.lines)
        self._indent += " "
        for statement in block:
            self._statement(statement)
        if len(self.lines) == before:
            self._write("pass")
        self._indent = outer

    def _statement(self, statement: c.Statement) -> None:
        match statement:
            case c.Line(site):
                self._site = site
                if self._covering:
                    self._write(f"cover({site})")
            case c.Set(variable, value):
                self._write(f"{variable} = {_value(value)}")
            case c.If(test, then, otherwise):
                self._write(f"if {_test(test)}:")
                self._indented(then)
                if otherwise:
                    self._write("else:")
                    self._indented(otherwise)
            case c.Recording(body):
                if self._recording:
                    for inner in body:
                        self._statement(inner)
            case c.While(test, body):
                self._write(f"while {_test(test)}:")
                self._indented(body)
            case c.Do(value):
                self._write(_value(value))
            case c.Return(value):
                self._write(f"return {_value(value)}")
            case c.Break():
                self._write("break")
            case c.Emit(values, None):
                self._write(f"EVENTS.append(({_values(values)}))")
            case c.Emit(values, words):
                assert words is not None
                self._write(f"EVENTS.append(({_values(values)}*WORDS[{_value(words)}:]))")
            case c.Store() | c.Push() | c.Pop() | c.Truncate() | c.Copy() | c.Sort():
                self._write(_array_statement(statement))
            case c.AddRow(array, at, source, start, factor):
                self._write(f"add_row({array.name}, {_value(at)}, {source.name}, {_values((start, factor))})")
            case c.Suspend():
                raise TypeError("the program has not been made resumable")
            case _:
                assert_never(statement)


def _array_statement(statement: c.Store | c.Push | c.Pop | c.Truncate | c.Copy | c.Sort) -> str:
    array = statement.array.name
    match statement:
        case c.Store(index=index, value=value):
            return f"{array}[{_value(index)}] = {_value(value)}"
        case c.Push(values=values):
            if len(values) == 1:
                return f"{array}.append({_value(values[0])})"
            return f"{array}.extend(({_values(values)}))"
        case c.Pop(variables=variables):
            return "; ".join(f"{variable} = {array}.pop()" for variable in reversed(variables))
        case c.Truncate(size=size):
            return f"del {array}[{_value(size)}:]"
        case c.Copy(source=source, start=start, count=count):
            return f"{array}.extend({source.name}[(start_ := {_value(start)}):start_ + {_value(count)}])"
        case c.Sort(start=start):
            stretch = f"{array}[{_value(start)}:]"
            return f"{stretch} = sorted({stretch})"
        case _:
            assert_never(statement)


def _test(node: c.Expr) -> str:
    """An expression of which only the truth matters, so that a comparison with 0 can be left out."""
    match node:
        case c.Op(Operator.UNEQUAL, left, 0):
            return _test(left)
        case c.Op(Operator.EQUAL, left, 0):
            return f"(not {_test(left)})"
        case c.Op(Operator.AND | Operator.OR as operator, left, right):
            return f"({_test(left)} {operator} {_test(right)})"
    return _value(node)


def _values(values: tuple[c.Expr, ...]) -> str:
    """Each is followed by a comma, so that even one makes a tuple."""
    return "".join(f"{_value(value)}, " for value in values)


def _value(node: c.Expr) -> str:
    match node:
        case str():
            return node
        case int():
            return str(int(node))
        case c.Load(array, index):
            return f"{array.name}[{_value(index)}]"
        case c.Op():
            return _operation(node)
        case c.Cond(test, then, otherwise):
            return f"({_value(then)} if {_test(test)} else {_value(otherwise)})"
        case c.Call(function, arguments):
            return f"{function}({_values(arguments)})"
        case c.Dispatch(table, index, arguments):
            return f"{table}[{_value(index)}]({_values(arguments)})"
        case c.Size(array):
            return f"len({array.name})"
        case c.Dot(array, at, source, start):
            return f"dot({array.name}, {_value(at)}, {source.name}, {_value(start)})"
        case c.Unary(measure, operand):
            return f"{measure}({_value(operand)})"
        case c.Fail(failure):
            return f"fail({failure})"
        case _:
            assert_never(node)


def _operation(node: c.Op) -> str:
    match node:
        case c.Op(Operator.MIX, left, right):
            return f"mix({_value(left)}, {_value(right)})"
        case c.Op(Operator.ADD, c.Op(Operator.ADD, left, int() as one), int() as other):
            # This is a field of a zone of a thing, which is common enough to be worth one addition less.
            return f"({_value(left)} + {one + other})"
        case c.Op(Operator.EQUAL, left, 0):
            return f"(not {_value(left)})"
    return f"({_value(node.left)} {node.operator} {_value(node.right)})"
