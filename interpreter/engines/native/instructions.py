"""Writes a core function as LLVM assembly. Every function takes the arena, `%m`, before its own parameters.

Whatever the program does, the code stays inside the arena: an index is masked to its array's room, and every push,
copy, division and dispatch is checked first.
"""

import re
from collections.abc import Mapping

from attrs import frozen

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.native import arena
from rulebender.interpreter.runtime import memory_map as m

Operand = int | str
_FREE = re.compile(r"%v\.|getelementptr|br label|:$")
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"}

# Alias tags tell the optimiser that a store to one array, size or register leaves all the others alone.
_SIZE_TAGS, _REGISTER_TAGS = len(Array), 2 * len(Array)
_TAGS = _REGISTER_TAGS + m.REGISTER_COUNT
METADATA = "\n".join(
    [
        f'!{2 * _TAGS} = !{{!"arena"}}\n!{2 * _TAGS + 1} = !{{}}',
        *(f'!{_TAGS + tag} = !{{!"{tag}", !{2 * _TAGS}}}' for tag in range(_TAGS)),
        *(f"!{tag} = !{{!{_TAGS + tag}, !{_TAGS + tag}, i64 0}}" for tag in range(_TAGS)),
    ]
)


@frozen
class Assumptions:
    """What a build may take for granted: registers that never change, and whether a waiting game is ever resumed."""

    registers: Mapping[int, int]
    resumes: bool


class FunctionWriter:
    """Variables are stack slots, which LLVM turns into registers. `open` is whether this point can be reached."""

    def __init__(self, program: c.Program, name: str, assumed: Assumptions) -> None:
        self.program, self.name, self.assumed = program, name, assumed
        self.lines: list[str] = []
        self.callees: list[str] = []
        self.variables: dict[str, None] = {}
        self.targets: set[str] = set()
        self.loop_ends: list[str] = []
        self.count, self.open = 0, True
        for parameter in program.functions[name].parameters:
            self.assign(parameter, f"%p.{parameter}")
        self.block((*program.functions[name].body, c.Return(0)))
        for outcome in (arena.FAILED, arena.NO_ROOM, arena.STOPPED):
            self.label(f"abandon{outcome}")
            self.close(f"call void @abandon(ptr %m, i64 {outcome})\nunreachable")

    def weight(self) -> int:
        """Roughly how many instructions it will take."""
        return sum(not _FREE.search(line) for line in self.lines)

    def text(self, attribute: str) -> str:
        parameters = "".join(f", i64 %p.{parameter}" for parameter in self.program.functions[self.name].parameters)
        slots = (f"%v.{variable} = alloca i64\nstore i64 0, ptr %v.{variable}" for variable in self.variables)
        head = f"define internal fastcc i64 @f.{self.name}(ptr %m{parameters}) nounwind {attribute} {{"
        return "\n".join([head, *slots, *self.lines, "}"])

    # ------------------------------------------------------------ instructions and labels

    def do(self, instruction: str) -> None:
        if self.open:
            self.lines.append(instruction)

    def let(self, instruction: str) -> str:
        self.count += 1
        if not self.open:
            return "poison"
        self.lines.append(f"%t{self.count} = {instruction}")
        return f"%t{self.count}"

    def close(self, instruction: str, *targets: str) -> None:
        if self.open:
            self.lines.append(instruction)
            self.targets.update(targets)
        self.open = False

    def new_label(self) -> str:
        self.count += 1
        return f"b{self.count}"

    def label(self, name: str) -> None:
        self.jump(name)
        self.open = name in self.targets
        self.do(f"{name}:")

    def jump(self, name: str) -> None:
        self.close(f"br label %{name}", name)

    def fork(self, truth: str, yes: str, no: str) -> None:
        self.close(f"br i1 {truth}, label %{yes}, label %{no}", yes, no)

    def require(self, comparison: str, outcome: int) -> None:
        self.fork(self.let(f"icmp {comparison}"), fine := self.new_label(), f"abandon{outcome}")
        self.label(fine)

    # ------------------------------------------------------------ memory

    def assign(self, variable: str, value: Operand) -> None:
        self.variables[variable] = None
        self.do(f"store i64 {value}, ptr %v.{variable}")

    def word(self, offset: int, index: Operand = 0) -> str:
        if isinstance(index, int):
            return self.let(f"getelementptr inbounds i64, ptr %m, i64 {offset + index}")
        indexed = self.let(f"getelementptr inbounds i64, ptr %m, i64 {index}")
        return self.let(f"getelementptr inbounds i64, ptr {indexed}, i64 {offset}")

    def place(self, array: Array, index: c.Expr) -> str:
        """An item's address, and its alias tag."""
        start, mask = arena.START[array], arena.ROOM[array] - 1
        if isinstance(index, int):
            tag = _REGISTER_TAGS + index if array is Array.REGISTERS else int(array)
            return f"{self.word(start, index & mask)}, !tbaa !{tag}"
        if isinstance(index, c.Op) and index.name == "+":
            for rest, constant in ((index.left, index.right), (index.right, index.left)):
                if isinstance(constant, int) and abs(constant) < arena.SLACK:
                    start, index = start + constant, rest
                    break
        return f"{self.word(start, self.let(f'and i64 {self.value(index)}, {mask}'))}, !tbaa !{int(array)}"

    def size(self, array: Array) -> str:
        return self.let(f"load i64, ptr {self.word(int(array))}, !tbaa !{_SIZE_TAGS + array}")

    def resize(self, array: Array, size: Operand) -> None:
        self.do(f"store i64 {size}, ptr {self.word(int(array))}, !tbaa !{_SIZE_TAGS + array}")

    def grow(self, array: Array, count: Operand) -> str:
        """Gives the size before."""
        size = self.size(array)
        grown = self.let(f"add i64 {size}, {count}")
        self.require(f"ule i64 {grown}, {arena.ROOM[array]}", arena.NO_ROOM)
        self.resize(array, grown)
        return size

    # ------------------------------------------------------------ statements

    def block(self, statements: c.Block) -> None:
        for statement in statements:
            if self.open and type(statement) not in (c.Line, c.Recording):
                self.statement(statement)

    def statement(self, statement: c.Statement) -> None:
        match statement:
            case c.Set(variable, value):
                self.assign(variable, self.value(value))
            case c.If(test, then, otherwise):
                yes, no, end = self.new_label(), self.new_label(), self.new_label()
                self.branch(test, yes, no if otherwise else end)
                self.label(yes)
                self.block(then)
                self.jump(end)
                self.label(no)
                self.block(otherwise)
                self.label(end)
            case c.Store(array, index, value):
                stored = self.value(value)
                self.do(f"store i64 {stored}, ptr {self.place(array, index)}")
                if array is Array.REGISTERS and index == m.FUEL and isinstance(value, int):
                    # The step budget makes sure that this is never far off, so it is the place to look for Ctrl-C.
                    stop = self.let(f"load volatile i64, ptr {self.word(arena.STOP)}")
                    self.require(f"eq i64 {stop}, 0", arena.STOPPED)
            case c.Do(value):
                self.value(value)
            case c.Return(value):
                self.close(f"ret i64 {self.value(value)}")
            case c.While(test, body):
                head, turn, end = self.new_label(), self.new_label(), self.new_label()
                self.label(head)
                self.branch(test, turn, end)
                self.label(turn)
                self.loop_ends.append(end)
                self.block(body)
                self.jump(head)
                self.label(self.loop_ends.pop())
            case c.Break():
                self.jump(self.loop_ends[-1])
            case c.Push(Array.FRAMES) | c.Pop(Array.FRAMES) if not self.assumed.resumes:
                pass
            case _:
                self.bulk(statement)

    def bulk(self, statement: c.Statement) -> None:
        match statement:
            case c.Push(array, values):
                items = [self.value(value) for value in values]
                size = self.grow(array, len(items))
                for offset, item in enumerate(items, arena.START[array]):
                    self.do(f"store i64 {item}, ptr {self.word(offset, size)}, !tbaa !{int(array)}")
            case c.Pop(array, variables):
                size = self.let(f"sub i64 {self.size(array)}, {len(variables)}")
                self.require(f"sge i64 {size}, 0", arena.NO_ROOM)
                self.resize(array, size)
                for offset, variable in enumerate(variables, arena.START[array]):
                    self.assign(variable, self.let(f"load i64, ptr {self.word(offset, size)}, !tbaa !{int(array)}"))
            case c.Truncate(array, 0):
                self.resize(array, 0)
            case c.Truncate(array, wanted):
                self.resize(
                    array, self.let(f"call i64 @llvm.umin.i64(i64 {self.value(wanted)}, i64 {self.size(array)})")
                )
            case c.Copy(array, source, start, count):
                first, words = self.value(start), self.value(count)
                self.fork(self.let(f"icmp sgt i64 {words}, 0"), some := self.new_label(), end := self.new_label())
                self.label(some)
                self.require(f"ule i64 {first}, {arena.ROOM[source]}", arena.NO_ROOM)
                self.require(f"ule i64 {self.let(f'add i64 {first}, {words}')}, {arena.ROOM[source]}", arena.NO_ROOM)
                to, origin = (
                    self.word(arena.START[array], self.grow(array, words)),
                    self.word(arena.START[source], first),
                )
                self.do(f"call void @copy(ptr {to}, ptr {origin}, i64 {words})")
                self.label(end)
            case c.Sort(array, start):
                first, size = self.value(start), self.size(array)
                self.require(f"ule i64 {first}, {size}", arena.NO_ROOM)
                stretch = self.word(arena.START[array], first)
                self.do(f"call void @sort(ptr {stretch}, i64 {self.let(f'sub i64 {size}, {first}')})")
            case _:
                raise TypeError(statement)

    # ------------------------------------------------------------ expressions

    def branch(self, test: c.Expr, yes: str, no: str) -> None:
        match test:
            case c.Op("==", inner, 0):
                self.branch(inner, no, yes)
            case c.Op("and" | "or" as name, left, right):
                rest = self.new_label()
                self.branch(left, *((rest, no) if name == "and" else (yes, rest)))
                self.label(rest)
                if self.open:
                    self.branch(right, yes, no)
            case c.Op(name, left, right) if name in _COMPARISONS:
                self.fork(self.let(f"icmp {_COMPARISONS[name]} i64 {self.value(left)}, {self.value(right)}"), yes, no)
            case _ if isinstance(value := self.value(test), int):
                self.jump(yes if value else no)
            case _:
                self.fork(self.let(f"icmp ne i64 {value}, 0"), yes, no)

    def value(self, node: c.Expr) -> Operand:
        if isinstance(node, str):
            if node == "pc" and not self.assumed.resumes:
                return 0
            self.variables[node] = None
            return self.let(f"load i64, ptr %v.{node}")
        if isinstance(node, int) or not self.open:
            return int(node) if isinstance(node, int) else 0
        match node:
            case c.Load(Array.REGISTERS, int() as number) if number in self.assumed.registers:
                return self.assumed.registers[number]
            case c.Load(Array.DATA, index):
                return self.let(f"load i64, ptr {self.place(Array.DATA, index)}, !invariant.load !{2 * _TAGS + 1}")
            case c.Load(array, index):
                return self.let(f"load i64, ptr {self.place(array, index)}")
            case c.Op("and", left, right):
                return self.either(left, right, 0)
            case c.Op("or", left, right):
                self.assign(kept := self.new_label(), self.value(left))
                return self.either(kept, kept, right)
            case c.Op(name, left, right):
                return self.operate(name, self.value(left), self.value(right))
            case c.Cond(test, then, otherwise):
                return self.either(test, then, otherwise)
            case c.Call(function, arguments):
                return self.call(f"@f.{function}", function, arguments)
            case c.Dispatch(table, index, arguments):
                which = self.value(index)
                self.require(f"ult i64 {which}, {len(self.program.tables[table])}", arena.NO_ROOM)
                entry = self.let(f"getelementptr inbounds ptr, ptr @t.{table}, i64 {which}")
                return self.call(self.let(f"load ptr, ptr {entry}"), table, arguments)
            case c.Size(array):
                return self.size(array)
            case c.Fail():
                self.jump(f"abandon{arena.FAILED}")
                return 0
        raise TypeError(node)

    def call(self, pointer: str, name: str, arguments: tuple[c.Expr, ...]) -> str:
        given = "".join(f", i64 {self.value(argument)}" for argument in arguments)
        self.callees.append(name)
        return self.let(f"call fastcc i64 {pointer}(ptr %m{given})")

    def either(self, test: c.Expr, then: c.Expr, otherwise: c.Expr) -> Operand:
        yes, no, end = self.new_label(), self.new_label(), self.new_label()
        self.branch(test, yes, no)
        for label, value in ((yes, then), (no, otherwise)):
            self.label(label)
            self.assign(end, self.value(value))
            self.jump(end)
        self.label(end)
        return self.value(end)

    def operate(self, name: str, left: Operand, right: Operand) -> str:
        if name in _ARITHMETIC:
            return self.let(f"{_ARITHMETIC[name]} i64 {left}, {right}")
        if name in _COMPARISONS:
            return self.let(f"zext i1 {self.let(f'icmp {_COMPARISONS[name]} i64 {left}, {right}')} to i64")
        if name == "mix":
            return self.let(f"call i64 @mix(i64 {left}, i64 {right})")
        if name in ("<<", ">>"):
            return self.let(f"{'shl' if name == '<<' else 'ashr'} i64 {left}, {self.let(f'and i64 {right}, 63')}")
        return self.divide(name, left, right)

    def divide(self, name: str, left: Operand, right: Operand) -> str:
        """Rounds down, as Python does, where the processor rounds towards zero."""
        if not isinstance(right, int) or right <= 0:
            self.require(f"ne i64 {right}, 0", arena.NO_ROOM)
            self.require(f"ne i64 {left}, {-(1 << 63)}", arena.NO_ROOM)
        rest = self.let(f"srem i64 {left}, {right}")
        inexact, opposed = self.let(f"icmp ne i64 {rest}, 0"), self.let(f"xor i64 {rest}, {right}")
        low = self.let(f"and i1 {inexact}, {self.let(f'icmp slt i64 {opposed}, 0')}")
        if name == "%":
            return self.let(f"add i64 {rest}, {self.let(f'select i1 {low}, i64 {right}, i64 0')}")
        return self.let(f"sub i64 {self.let(f'sdiv i64 {left}, {right}')}, {self.let(f'zext i1 {low} to i64')}")
