"""A program lowered once, to be run under any settings."""

from collections.abc import Iterable
from functools import cached_property

from rulebender.dsl.program import Program, Routine
from rulebender.dsl.recursion_limit import headroom
from rulebender.interpreter.engines.python_engine import PythonEngine
from rulebender.interpreter.lowering.functions import is_score, lower
from rulebender.interpreter.lowering.layout import Layout
from rulebender.interpreter.lowering.plan import Plan


class Compiled:
    """Its core program's entries are:

    | entry | does |
    |---|---|
    | `set_up()` | makes the game, the cells and the players, in blank memory |
    | `_sow(seed)`, then `play()` | plays until the game waits or ends; called again, it takes the ANSWER register |
    | `_random_option(seed)`, `_guess(seat, seed)`, `score(player)`, `check_invariants()` | |
    | `entry(routine)` | a value, a metric, a rule of legality, or one of the `extra` routines |
    """

    def __init__(self, program: Program, extra: Iterable[Routine] = (), *, covering: bool = False) -> None:
        self.program, self.covering = program, covering
        with headroom:
            self.plan = Plan(program, Layout(program))
        self.catalog = self.plan.catalog
        values = (routine for routine in program.routines.values() if routine.role == "value")
        routines = [*program.metrics.values(), *program.legality, *program.unsound, *values, *extra]
        entries = [
            "set_up",
            "_sow",
            "_random_option",
            "_guess",
            "score",
            "check_invariants",
            *map(self.entry, routines),
        ]
        entries += [self.plan.function_name("name", kind.namer) for kind in program.kinds.values() if kind.namer]
        with headroom:
            self.core = lower(self.plan, [*entries, *["play"] * bool(program.main)])

    def entry(self, routine: Routine) -> str:
        return self.plan.function_name("call", routine)

    def naming_entry(self, namer: Routine) -> str:
        """It takes a cell, and emits the cell's name as a SAID event."""
        return self.plan.function_name("name", namer)

    @property
    def has_score(self) -> bool:
        return is_score(self.program.routines.get("score"), self.program.kinds["Player"])

    @cached_property
    def recording(self) -> PythonEngine:
        return PythonEngine(self.core, recording=True, covering=self.covering)

    @cached_property
    def quiet(self) -> PythonEngine:
        """Makes no events and no labels."""
        return PythonEngine(self.core, recording=False, covering=self.covering)
