"""A program lowered once, to be run under any settings."""

from collections.abc import Iterable
from functools import cached_property

from rulebender.dsl.program import Constant, Program, Role, Routine
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.settings import Settings
from rulebender.interpreter.engines.python_engine import PythonEngine
from rulebender.interpreter.lowering.layout import Layout
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.lowering.probes import Probes
from rulebender.interpreter.lowering.symbols import CellName, Entry
from rulebender.interpreter.runtime import translate


class Compiled:
    """A checked program in the core language, with the Python engines that run it. These are its entries:

    | entry | does |
    |---|---|
    | `set_up()` | makes the game, the cells and the players, in blank memory |
    | `_sow(seed)` | seeds the game's chance |
    | `play()` | plays until the game waits or ends; called again, it takes the ANSWER register |
    | `_random_option(seed)` | gives the index of the option that a random player would take |
    | `_guess(seat, seed)` | turns the game into one that the seat cannot tell from it |
    | `_guess_faces(seat, seed)` | does so to the table alone |
    | `_drop_unused_notes()` | tidies a game that is waiting |
    | `_preferred_options`, `_preferred_in_a_guess`, `_luck_of_strategy` | see runtime/strategies.py |
    | `score(player)` | gives the script's `score`, or 0 if it has none |
    | `check_invariants()` | fails if an invariant is broken |
    | `entry(routine)` | runs a value, a metric, a rule of legality, or one of the `extra` routines |
    | `naming_entry(namer)` | names a cell |
    """

    def __init__(
        self,
        program: Program,
        extra: Iterable[Routine] = (),
        *,
        covering: bool = False,
        probes: Probes | None = None,
        for_odds: bool = False,
        for_settings: Settings | None = None,
    ) -> None:
        """With `probes`, which it fills, it is good for nothing but a hunt. One `for_odds` is only for ../exact/.

        One `for_settings` can only set up the table, and say whether those settings are legal and sound.
        """
        # These are slow to import, and a program from the cache has no need of them.
        from rulebender.interpreter.lowering.functions.entries import score_of
        from rulebender.interpreter.lowering.lower import lower

        self.program = program
        self.key: bytes | None = None  # what it is known by in the cache, if it is kept there
        self.covering = covering
        self.has_score = score_of(program) is not None
        with building_trees():
            cards = _cards_named(program, for_settings) if for_settings else None
            self.plan = Plan(program, Layout(program), probes, for_odds, cards)
            self.catalog = self.plan.catalog
            entries = self._entries_for_settings() if for_settings else self._entries(extra)
            self.core = lower(self.plan, entries, with_strategies=not for_settings)

    def entry(self, routine: Routine) -> str:
        return self.plan.entry(routine)

    def naming_entry(self, namer: Routine) -> str:
        """It takes a cell, and emits the cell's name as a SAID event."""
        return self.plan.symbols.name(CellName(namer))

    @cached_property
    def recording(self) -> PythonEngine:
        """The engine that makes events and labels."""
        return PythonEngine(self.core, recording=True, covering=self.covering, key=self.key)

    @cached_property
    def quiet(self) -> PythonEngine:
        """The engine that makes neither."""
        return PythonEngine(self.core, recording=False, covering=self.covering, key=self.key)

    def _entries_for_settings(self) -> list[str]:
        program = self.program
        namers = [kind.namer for kind in program.kinds.values() if kind.namer]
        conditions = [*program.legality, *program.unsound]
        return [Entry.SET_UP.value, *map(self.entry, conditions), *map(self.naming_entry, namers)]

    def _entries(self, extra: Iterable[Routine]) -> list[str]:
        program = self.program
        if self.plan.probes or self.plan.for_odds:
            entries = [Entry.SET_UP.value, Entry.PLAY.value, Entry.SCORE.value, translate.core_name("sow")]
            if self.plan.for_odds and program.strategies:
                entries.append(translate.core_name("preferred_options"))
            return [*entries, *map(self.entry, program.metrics.values())]
        values = [routine for routine in program.routines.values() if routine.role is Role.VALUE]
        routines = [*program.metrics.values(), *program.legality, *program.unsound, *values, *extra]
        namers = [kind.namer for kind in program.kinds.values() if kind.namer]

        entries = [Entry.SET_UP.value]
        entries += map(translate.core_name, ["sow", "random_option", "guess", "guess_faces", "drop_unused_notes"])
        entries += [Entry.SCORE.value, Entry.CHECK_INVARIANTS.value]
        entries += map(self.entry, routines)
        entries += map(self.naming_entry, namers)
        if program.strategies:
            entries += map(translate.core_name, ["preferred_options", "preferred_in_a_guess", "luck_of_strategy"])
        if program.main:
            entries.append(Entry.PLAY.value)
        return entries


def _cards_named(program: Program, settings: Settings) -> list[Constant]:
    """The values that may hold cards which no code names: those of the decks and of the settings."""
    values = [*program.decks.values(), *settings.params.values(), *settings.printed.values()]
    return [settings.resolve(value) for value in values]
