"""Writes a function of the core language as LLVM assembly. It takes the arena, `%m`, before its own parameters."""

from collections.abc import Mapping
from typing import assert_never

from attrs import frozen

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array, Operator
from rulebender.interpreter.engines.native import arena
from rulebender.interpreter.engines.native.arena import Header, Outcome
from rulebender.interpreter.engines.native.arithmetic import COMPARISONS, operate
from rulebender.interpreter.engines.native.arrays import Arrays, Item
from rulebender.interpreter.engines.native.branchless import Branchless, counter_values, is_cheap
from rulebender.interpreter.engines.native.instructions import Instructions, Operand
from rulebender.interpreter.lowering.passes.resuming import RESUME_AT
from rulebender.interpreter.runtime import memory_map as m


@frozen
class Assumptions:
    """What a build may take for granted: registers that never change, and whether a waiting game is ever resumed."""

    registers: Mapping[int, int]
    resumes: bool
    hunts: bool = False  # which takes more room, and must know which failure ended a run
    trained_players: bool = False  # which take more room too


class NativeFunction:
    """`callees` has the function or table of each call that is left, once the assumptions have been applied."""

    def __init__(self, program: c.Program, name: str, assumed: Assumptions) -> None:
        self.name = name
        self.callees: list[str] = []
        self._function = program.functions[name]
        self._tables = program.tables
        self._assumed = assumed
        self._out = Instructions()
        self._arrays = Arrays(self._out)
        self._branchless = Branchless(self._out, self._arrays, self._value)
        self._loop_ends: list[str] = []
        for parameter in self._function.parameters:
            self._out.assign(parameter, f"%p.{parameter}")
        self._block((*self._function.body, c.Return(0)))
        self._out.finish()

    def weight(self) -> int:
        return self._out.weight()

    def frame_bytes(self) -> int:
        """Roughly the most stack that a call takes: a word for each variable, and some for saved registers."""
        return 8 * len(self._out.variables) + 64

    def text(self, attribute: str, opening: str) -> str:
        """Its definition. `opening` is assembly to run before its own code."""
        parameters = "".join(f", i64 %p.{parameter}" for parameter in self._function.parameters)
        lines = [f"define internal fastcc i64 @f.{self.name}(ptr %m{parameters}) nounwind {attribute} {{"]
        for variable in self._out.variables:
            lines.append(f"%v.{variable} = alloca i64")
            lines.append(f"store i64 0, ptr %v.{variable}")
        if opening:
            lines.append(opening)
        return "\n".join([*lines, *self._out.lines, "}"])

    # ------------------------------------------------------------ statements

    def _block(self, block: c.Block) -> None:
        known: dict[str, int] = {}  # the variables that this block has just set to constants
        for statement in block:
            if not self._out.reachable:
                break
            if not self._written_without_jumps(statement, known):
                self._statement(statement)
            match statement:
                case c.Set(variable, int() as value):
                    known[variable] = value
                case c.Set(variable):
                    known.pop(variable, None)
                case c.If(then=(c.Do(c.Fail()),), otherwise=()) | c.Store() | c.Line():
                    pass
                case _:
                    known.clear()

    def _written_without_jumps(self, statement: c.Statement, known: dict[str, int]) -> bool:
        if self._assumed.hunts:  # which must know which failure came first
            return False
        match statement:
            case c.If() if self._loop_ends and is_cheap(statement):
                self._branchless.write_if(statement)
                return True
            case c.While() if counting := counter_values(statement, known):
                self._branchless.write_loop(statement, *counting)
                return True
        return False

    def _statement(self, statement: c.Statement) -> None:
        match statement:
            case c.Line() | c.Recording():
                pass
            case c.Set(variable, value):
                self._out.assign(variable, self._value(value))
            case c.If():
                self._if(statement)
            case c.Store():
                self._store(statement)
            case c.Do(value):
                self._value(value)
            case c.Return(value):
                self._out.end_block(f"ret i64 {self._value(value)}")
            case c.While():
                self._while(statement)
            case c.Break():
                self._out.jump(self._loop_ends[-1])
            case c.Push() | c.Pop() | c.Truncate() | c.Copy() | c.Sort():
                self._array_statement(statement)
            case c.AddRow(array, at, source, start, factor):
                self._arrays.add_row(self._item(array, at), self._item(source, start), self._value(factor))
            case c.Emit() | c.Suspend():
                raise TypeError(f"the lowering should have left no {statement} here")
            case _:
                assert_never(statement)

    def _array_statement(self, statement: c.Push | c.Pop | c.Truncate | c.Copy | c.Sort) -> None:
        match statement:
            case c.Push(Array.FRAMES) | c.Pop(Array.FRAMES) if not self._assumed.resumes:
                pass
            case c.Push(array, values):
                self._arrays.push(array, [self._value(value) for value in values])
            case c.Pop(array, variables):
                self._arrays.pop(array, variables)
            case c.Truncate(array, size):
                if size == 0:
                    self._arrays.resize(array, 0)
                else:
                    self._arrays.truncate(array, self._value(size))
            case c.Copy(array, source, start, count):
                self._arrays.copy(array, source, self._value(start), self._value(count))
            case c.Sort(array, start):
                self._arrays.sort(array, self._value(start))
            case _:
                assert_never(statement)

    def _if(self, statement: c.If) -> None:
        out = self._out
        then = out.new_name()
        otherwise = out.new_name()
        end = out.new_name()
        self._branch(statement.test, then, otherwise if statement.otherwise else end)
        out.label(then)
        self._block(statement.then)
        out.jump(end)
        out.label(otherwise)
        self._block(statement.otherwise)
        out.label(end)

    def _while(self, statement: c.While) -> None:
        out = self._out
        head = out.new_name()
        body = out.new_name()
        end = out.new_name()
        out.label(head)
        self._branch(statement.test, body, end)
        out.label(body)
        self._loop_ends.append(end)
        self._block(statement.body)
        self._loop_ends.pop()
        out.jump(head)
        out.label(end)

    def _store(self, statement: c.Store) -> None:
        value = self._value(statement.value)
        self._arrays.store(self._item(statement.array, statement.index), value)
        match statement:
            case c.Store(Array.REGISTERS, m.FUEL, int()):
                # The step budget makes sure that a refill is never far off, so it is the place to look for Ctrl-C.
                stop = self._out.let(f"load volatile i64, ptr {self._arrays.word(Header.STOP)}")
                self._out.require(f"eq i64 {stop}, 0", Outcome.STOPPED)

    # ------------------------------------------------------------ expressions

    def _branch(self, test: c.Expr, yes: str, no: str) -> None:
        """Jumps to one of two labels, without making a number of the test if that can be avoided."""
        match test:
            case c.Op(Operator.EQUAL, inner, 0):
                self._branch(inner, no, yes)
            case c.Op(Operator.AND | Operator.OR as operator, left, right):
                undecided = self._out.new_name()
                if operator is Operator.AND:
                    self._branch(left, undecided, no)
                else:
                    self._branch(left, yes, undecided)
                self._out.label(undecided)
                if self._out.reachable:
                    self._branch(right, yes, no)
            case c.Op(operator, left, right) if operator in COMPARISONS:
                self._out.fork(f"{COMPARISONS[operator]} i64 {self._value(left)}, {self._value(right)}", yes, no)
            case _:
                value = self._value(test)
                if isinstance(value, int):
                    self._out.jump(yes if value else no)
                else:
                    self._out.fork(f"ne i64 {value}, 0", yes, no)

    def _value(self, node: c.Expr) -> Operand:
        if isinstance(node, int):
            return int(node)
        if isinstance(node, str):
            return self._variable(node)
        if not self._out.reachable:
            return 0
        match node:
            case c.Load(Array.REGISTERS, int() as number) if number in self._assumed.registers:
                return self._assumed.registers[number]
            case c.Load(array, index):
                return self._arrays.load(self._item(array, index))
            case c.Op():
                return self._operation(node)
            case c.Cond(test, then, otherwise):
                return self._conditional(test, then, otherwise)
            case c.Call(function):
                return self._call(f"@f.{function}", function, node.arguments)
            case c.Dispatch(table, index):
                return self._call(self._table_entry(table, index), table, node.arguments)
            case c.Size(array):
                return self._arrays.size(array)
            case c.Dot(array, at, source, start):
                return self._arrays.dot(self._item(array, at), self._item(source, start))
            case c.Unary(measure, operand):
                return self._out.let(f"call i64 @{measure}(i64 {self._value(operand)})")
            case c.Fail(failure):
                if self._assumed.hunts:
                    self._out.do(f"store volatile i64 {failure}, ptr {self._arrays.word(Header.FAILURE)}")
                self._out.abandon(Outcome.FAILED)
                return 0
            case _:
                assert_never(node)

    def _variable(self, name: str) -> Operand:
        if name == RESUME_AT and not self._assumed.resumes:
            return 0
        return self._out.fetch(name)

    def _item(self, array: Array, index: c.Expr) -> Item:
        match index:
            case int():
                return self._arrays.fixed_item(array, index)
            case c.Op(Operator.ADD, rest, int() as offset) if abs(offset) < arena.SLACK:
                return self._arrays.item(array, self._value(rest), offset)
            case c.Op(Operator.ADD, int() as offset, rest) if abs(offset) < arena.SLACK:
                return self._arrays.item(array, self._value(rest), offset)
        return self._arrays.item(array, self._value(index), 0)

    def _operation(self, node: c.Op) -> Operand:
        if node.operator is Operator.AND:
            return self._conditional(node.left, node.right, 0)
        if node.operator is Operator.OR:
            left = self._out.new_name()
            self._out.assign(left, self._value(node.left))
            return self._conditional(left, left, node.right)
        return operate(self._out, node.operator, self._value(node.left), self._value(node.right))

    def _conditional(self, test: c.Expr, then: c.Expr, otherwise: c.Expr) -> Operand:
        out = self._out
        yes = out.new_name()
        no = out.new_name()
        end = out.new_name()
        result = end  # labels and variables are named apart
        self._branch(test, yes, no)
        for label, value in ((yes, then), (no, otherwise)):
            out.label(label)
            out.assign(result, self._value(value))
            out.jump(end)
        out.label(end)
        return out.fetch(result)

    def _table_entry(self, table: str, index: c.Expr) -> str:
        position = self._value(index)
        self._out.require(f"ult i64 {position}, {len(self._tables[table])}")
        entry = self._out.let(f"getelementptr inbounds ptr, ptr @t.{table}, i64 {position}")
        return self._out.let(f"load ptr, ptr {entry}")

    def _call(self, pointer: str, callee: str, arguments: tuple[c.Expr, ...]) -> str:
        given = "".join(f", i64 {self._value(argument)}" for argument in arguments)
        self.callees.append(callee)
        return self._out.let(f"call fastcc i64 {pointer}(ptr %m{given})")
