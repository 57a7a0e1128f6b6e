"""One function of the core language while it is being written: its variables, its blocks, and the room of its lists.

There is no garbage collector. Lists lie on a stack, and the builder sees to it that their room is given back: a loop
gives back after each turn what that turn took, and a function at its end. The exceptions are the lists that must live
longer, which are the function's result, and a list that is assigned to a `var` from outside the loop. Whoever writes
code that leaves a list on the stack says so with `made_a_list`, so code that makes none pays nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from attrs import frozen

from rulebender.dsl.program import FieldRole, ListOf, Local, Role, Routine, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.catalog import Failure, Site, SiteRole, enter
from rulebender.interpreter.lowering.memory import spending
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.lowering.sweeping import sweeping
from rulebender.interpreter.runtime.translate import call

# The parameter that holds the card which some code belongs to, or the record of its lasting block.
THIS = "this"

# The parameter of a hook that says where its effect's arguments lie in LISTS.
ARGUMENTS = "arguments"

# The parameter that has an `offer` hook's own record, while it lists its options.
HOOK = "hook"

# The parameter of an `instead of` hook, and of an effect's `Onward`, that lists the replacements which have had a turn.
APPLIED = "applied"


@frozen
class KeptCall:
    """The variables of a call that a query works out only once."""

    known: str  # whether it has been yet
    value: str
    floor: str | None  # see `FunctionBuilder.floors`


@frozen
class _AssignedList:
    """A variable that has been given a list, which `may_move` if nothing else needs its address."""

    variable: c.Expr
    number: int
    may_move: bool = False


class FunctionBuilder:
    """`lower_expression` is that of constructs/expressions.py, which imports the modules that need it."""

    def __init__(
        self, plan: Plan, routine: Routine, lower_expression: Callable[[FunctionBuilder, t.Expression], c.Expr]
    ) -> None:
        self.plan = plan
        self.layout = plan.layout
        self.catalog = plan.catalog
        self.routine = routine
        self._lower_expression = lower_expression

        # Whether the code changes nothing, and so makes no events.
        self.pure = routine.role is Role.VALUE
        # The card that the code belongs to, if it belongs to one.
        self.source: c.Expr | None = None
        # Whether it is a hook's condition.
        self.in_guard = False
        # False while the code must read the table as it finds it, although its routine is one that looks back.
        self.may_look_back = True
        # The calls in the present statement whose modifiers are recorded.
        self.credited: set[t.Call] = set()
        # The seat whose options are being listed.
        self.asked: c.Expr | None = None
        # Whether secrets get notes here, and whether this is a recipe, where a secret choice is made at random.
        self.takes_notes = not self.pure
        self.is_recipe = False
        # The call whose result is to be given with its tag, if it has one.
        self.wants_tag_from: t.Node | None = None
        # The carrier of each loop whose list is a secret.
        self.loop_lists: dict[t.Node, Local] = {}
        # Where each local is: in a variable, or in the record of a lasting block.
        self.places: dict[Local, c.Expr] = {}
        # The locals that are fetched at the start of the function, but only if it turns out to use them.
        self.lazy: dict[Local, c.Expr] = {}
        # What is known to be a thing on the table, and so needs no test for being `none` or a design.
        self.solid: set[c.Expr] = set()
        # The calls that the query being lowered works out only once.
        self.kept_calls: Mapping[t.Call, KeptCall] = {}
        # Variables with sizes of the stack of lists that no loop may go below, since a kept list lies under them.
        self.floors: list[str] = []
        # The last statements of the loops that pause after each turn, for exact odds.
        self.ends_of_turns: set[t.Node] = set()
        # How many decisions have been written, for their names.
        self.decision_count = 0

        self._prologue: list[c.Statement] = []
        self._statements: list[c.Statement] = []
        self._epilogue: list[c.Statement] = []
        self._variable_numbers: dict[c.Expr, int] = {}
        self._lists_made = 0
        self._assigned_lists: list[_AssignedList] = []

    # ------------------------------------------------------------ expressions and variables

    def value(self, node: t.Expression) -> c.Expr:
        """Adds the statements that an expression needs, and gives what is left of it, to be used once and at once."""
        return self._lower_expression(self, node)

    def atom_of(self, node: t.Expression) -> c.Expr:
        return self.atom(self.value(node))

    def values(self, nodes: Iterable[t.Expression]) -> list[c.Expr]:
        return self.in_order(nodes, self.value)

    def atoms_of(self, nodes: Iterable[t.Expression]) -> list[c.Expr]:
        return [self.atom(value) for value in self.values(nodes)]

    def in_order(self, nodes: Iterable[t.Expression], lower: Callable[[t.Expression], c.Expr]) -> list[c.Expr]:
        """Works expressions out from left to right, even where a later one runs an effect."""
        done: list[c.Expr] = []
        for node in nodes:
            with self.collecting() as needed:
                value = lower(node)
            if needed:
                done = [self.atom(earlier) for earlier in done]
                self.add(*needed)
            done.append(value)
        return done

    def looks_back_at(self, thing: t.Expression | None) -> bool:
        """Whether the code must read this thing as it was, should it have left play."""
        return thing is not None and self.may_look_back and self.layout.hindsight.looks_back(self.routine, thing)

    def variable(self) -> str:
        number = len(self._variable_numbers) + 1
        name = f"v{number}"
        self._variable_numbers[name] = number
        return name

    def keep(self, value: c.Expr) -> str:
        """A new variable with this value."""
        name = self.variable()
        self.add(c.Set(name, value))
        if value in self.solid:
            self.solid.add(name)
        return name

    def atom(self, value: c.Expr) -> c.Expr:
        """The value in a form that is cheap to repeat."""
        return value if c.is_atom(value) else self.keep(value)

    def fixed(self, value: c.Expr) -> c.Expr:
        """The value in a form that is cheap to repeat, and also safe from later assignments."""
        return value if isinstance(value, int) else self.keep(value)

    def place(self, local: Local) -> c.Expr:
        if local not in self.places:
            name = self.variable()
            self.places[local] = name
            self._prologue.append(c.Set(name, self.lazy[local]))
        return self.places[local]

    def is_in_the_table(self, node: t.Expression) -> bool:
        """Whether it is a list that a `var` field holds, or that a lasting block keeps."""
        match node:
            case t.Read(type=ListOf()):
                return node.field.role is FieldRole.VAR
            case t.Get(type=ListOf()):
                return isinstance(self.places.get(node.local), c.Load)
        return False

    # ------------------------------------------------------------ statements

    def add(self, *statements: c.Statement) -> None:
        self._statements += statements

    def run(self, name: str, *arguments: c.Expr) -> None:
        """Calls a function of the runtime."""
        self.add(c.Do(call(name, *arguments)))

    def increase(self, place: c.Expr, step: c.Expr) -> None:
        self.add(c.assign(place, c.add(place, step)))

    def spend(self, steps: c.Expr) -> None:
        self.add(*spending(steps))

    def line(self, span: Span, role: SiteRole) -> int:
        """Says that what follows comes from this place in the script, and gives the number of its site."""
        site = enter(self.catalog.sites, Site(span, self.routine, role))
        self.add(c.Line(site))
        return site

    def failure(self, failure: Failure) -> c.Fail:
        return c.Fail(enter(self.catalog.failures, failure))

    def fail_if(self, test: c.Expr, failure: c.Fail) -> None:
        self.add(c.If(test, (c.Do(failure),)))

    def break_if(self, test: c.Expr) -> None:
        self.add(c.If(test, (c.Break(),)))

    # ------------------------------------------------------------ blocks

    @contextmanager
    def collecting(self) -> Iterator[list[c.Statement]]:
        """What is written inside goes to the list that this gives, and not to the function."""
        outer = self._statements
        self._statements = []
        yield self._statements
        self._statements = outer

    @contextmanager
    def when(self, test: c.Expr) -> Iterator[None]:
        with self.collecting() as block:
            yield
        self.add(c.If(test, tuple(block)))

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        """The other branch of the `when` just before."""
        with self.collecting() as block:
            yield
        last = self._statements.pop()
        assert isinstance(last, c.If)
        self.add(c.If(last.test, last.then, tuple(block)))

    @contextmanager
    def loop(self, test: c.Expr) -> Iterator[None]:
        lists_before = self._lists_made
        assignments_before = len(self._assigned_lists)
        last_outer_variable = len(self._variable_numbers)
        with self.collecting() as block:
            yield
        assigned = self._assigned_lists[assignments_before:]
        escaping = [it for it in assigned if it.number <= last_outer_variable]
        if self._lists_made > lists_before and not escaping:
            size: c.Expr = self.keep(c.Size(Array.LISTS))
            for floor in self.floors:
                size = c.Cond(c.greater(floor, size), floor, size)
            block.append(c.Truncate(Array.LISTS, size))
        elif self._lists_made > lists_before and not self.floors and all(it.may_move for it in escaping):
            variables = list(dict.fromkeys(str(it.variable) for it in escaping))
            block.append(sweeping(variables, self.keep(c.Size(Array.LISTS)), self.variable))
        self.add(c.While(test, tuple(block)))

    @contextmanager
    def recording(self) -> Iterator[None]:
        """For code that only makes events and labels.

        Lists made here are given back at once, so that memory is the same whether or not anything is recorded.
        """
        lists_before = self._lists_made
        asked, self.asked = self.asked, None
        with self.collecting() as block:
            yield
        self.asked = asked
        if self._lists_made > lists_before:
            mark = self.variable()
            block.insert(0, c.Set(mark, c.Size(Array.LISTS)))
            block.append(c.Truncate(Array.LISTS, mark))
        self._lists_made = lists_before
        self.add(c.Recording(tuple(block)))

    # ------------------------------------------------------------ the room of lists

    def made_a_list(self) -> None:
        self._lists_made += 1

    def note_result(self, node: t.Expression) -> None:
        """A call that gives a list leaves it on the stack."""
        if isinstance(node.type, ListOf):
            self.made_a_list()

    def assigned_a_list_to(self, local: Local) -> None:
        if local in self.lazy:
            self._assigned_lists.append(_AssignedList(0, 0))  # its variable is set before every loop
        else:
            self.assigned_a_list_to_variable(self.places[local], may_move=not self.plan.is_carrier(local))

    def assigned_a_list_to_variable(self, variable: c.Expr, *, may_move: bool = False) -> None:
        number = self._variable_numbers.get(variable, 0)
        self._assigned_lists.append(_AssignedList(variable, number, may_move and isinstance(variable, str)))

    # ------------------------------------------------------------ the whole function

    def on_every_way_out(self, statement: c.Statement) -> None:
        """It is run at each return that is written from here on, and at the function's end."""
        self._prologue += self._statements
        self._statements = []
        self._epilogue.append(statement)

    def function(self, *parameters: str, counted: bool = False) -> c.Function:
        """The finished function, which gives the routine's result."""
        if not isinstance(self.routine.result, ListOf) and not self.is_recipe:
            self.give_lists_back()
        body = c.with_epilogue(tuple(self._statements), tuple(self._epilogue))
        return c.Function(parameters, (*self._prologue, *body), counted)

    def give_lists_back(self) -> None:
        """Makes the function, which has been written to its end, leave the stack of lists as it found it."""
        if self._lists_made:
            self._prologue.append(c.Set("mark", c.Size(Array.LISTS)))
            self._epilogue.append(c.Truncate(Array.LISTS, "mark"))
            self._lists_made = 0
