"""The Python engine, fitted to run a game whose memory has unknowns."""

from __future__ import annotations

import io
import pickle
from typing import Any

from attrs import evolve

from rulebender.dsl import limits
from rulebender.dsl.program import Field, FieldRole, Kind, ListOf, Program
from rulebender.dsl.settings import Settings
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.engines.python_engine import Failed, PythonEngine
from rulebender.interpreter.exact import tidying
from rulebender.interpreter.exact.budget import Budget
from rulebender.interpreter.exact.dealer import Card, Dealer, Pool
from rulebender.interpreter.exact.idle_orders import idle_orders
from rulebender.interpreter.exact.lumps import Lumps
from rulebender.interpreter.exact.records import Features, Records
from rulebender.interpreter.exact.seating import Seating, code_of
from rulebender.interpreter.exact.shuffling import Hopes, Lost
from rulebender.interpreter.exact.sorting import Sorter
from rulebender.interpreter.exact.unknowns import Memory, Roll, StartOver, Word
from rulebender.interpreter.execution.position import Crashed, Position
from rulebender.interpreter.execution.settled import Settled
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import core_name

# These keep only what seeded chance and guesses need, which would keep equal positions apart.
_LEFT_OUT = ("tally", "note_pick")
_FUEL_IN_A_STEP = 300  # a long run counts as several steps


class Machine:
    def __init__(self, program: Program, settings: Settings, seating: Seating, budget: Budget) -> None:
        self._budget = budget
        self.seating = seating
        self.settled = Settled.of(Compiled(program, for_odds=True), settings)
        plan = self.settled.compiled.plan
        self.dealer = Dealer(plan.faces(), self.settled.data, Features.of(plan.layout))
        self.hopes = Hopes()
        self.sorter = self._new_sorter()
        self._memory: Memory = []
        self._core = _fitted(self.settled.compiled.core)
        self._engine = self._new_engine()
        self._classes: dict[str, Any] = {sort.__name__: sort for sort in (Roll, Card, Pool, Lost)}
        self._classes |= {Dealer.__name__: lambda: self.dealer, Hopes.__name__: lambda: self.hopes}
        self._set_up = Position.set_up(self.settled)
        fixtures_end = len(self._set_up.table)
        first_thing = tidying.FIRST_THING if core_name("create") in self._core.functions else 0
        self._gap = slice(fixtures_end, max(fixtures_end, first_thing))

    def forget_guesses(self) -> None:
        """The next walk begins with all the hopes that the first one had."""
        self.dealer.lumps = Lumps(self.settled.compiled.plan.faces(), self.settled.data)
        self.hopes = Hopes()

    def empty_table(self) -> Memory:
        registers = {m.MANUAL_CHANCE: 1, m.UNNOTED: 1, m.FACTLESS: 1}
        memory = self._set_up.with_registers(registers).copy_of_memory()
        memory[Array.TALLIES].clear()
        memory[Array.LISTS] = [0] * tidying.FIRST_LIST
        memory[Array.TABLE] += [0] * (self._gap.stop - self._gap.start)
        return memory

    def run(self, memory: Memory, entry: str, *arguments: int) -> int:
        """Changes the memory. Raises `Undecided`, `StartOver` or `Crashed`."""
        self._memory = memory
        registers = memory[Array.REGISTERS]
        registers[m.FUEL] = limits.STEPS
        self.dealer.begin_run(memory)
        try:
            return self._engine.run(entry, arguments, memory, self.dealer.data, [])
        except Failed as failed:
            raise Crashed(failed, Position(self.settled, memory, Journal(None, ()))) from None
        finally:
            self._budget.left -= (limits.STEPS - registers[m.FUEL]) // _FUEL_IN_A_STEP

    def name_of_zone(self, description: int) -> str:
        return self.settled.reader.catalog.fields.at(self.settled.data[description + m.FIELD_NUMBER]).name

    def packed(self, stage: int, memory: Memory) -> bytes:
        """Equal only if the memory is. The gaps in front of the things and of the lists are left out."""
        table, registers, lists, *others = memory
        gap = self._gap
        return pickle.dumps(
            (stage, table[: gap.start], table[gap.stop :], registers, lists[tidying.FIRST_LIST :], others)
        )

    def unpacked(self, packed: bytes) -> tuple[int, Memory]:
        stage, fixtures, things, registers, lists, others = _Unpacker(packed, self._classes).load()
        table = fixtures + [0] * (self._gap.stop - self._gap.start) + things
        return stage, [table, registers, [0] * tidying.FIRST_LIST + lists, *others]

    def _new_sorter(self) -> Sorter:
        plan = self.settled.compiled.plan
        layout = plan.layout
        idle = idle_orders(layout, code_of(self.seating))
        fields = [order for order in idle if isinstance(order, Field)]
        zones = {plan.described(order)[0] for order in fields if order.role is FieldRole.ZONE}
        # A record that has zones, or lists, has pointers into itself or memory of its own.
        bulky = {kind.root for kind in layout.kinds for field in kind.fields.values() if _is_bulky(field)}
        families = [layout.families[order] for order in idle - bulky if isinstance(order, Kind)]
        return Sorter(
            self.dealer, zones, sorted(families), sorted(cell for field in fields for cell in self._cells_of(field))
        )

    def _cells_of(self, field: Field) -> list[int]:
        """Where the game or the players keep this field, if it is one list of numbers or members."""
        if field.role is not FieldRole.VAR or field.keys or isinstance(field.item_type, Kind):
            return []
        holders = {"Game": [self.settled.data[m.GAME]], "Player": self.settled.reader.players}
        slot = self.settled.compiled.plan.layout.slots[field]
        return [holder + slot for holder in holders.get(field.kind.name, [])]

    def _new_engine(self) -> PythonEngine:
        engine = PythonEngine(self._core, recording=False)
        engine.take_over(core_name("begin_overlooking_order"), self.dealer.begin_overlooking_order)
        engine.take_over(core_name("end_overlooking_order"), self.dealer.end_overlooking_order)
        engine.take_over(core_name("single_out"), self.dealer.single_out)
        engine.take_over(core_name("single_out_list"), self.dealer.single_out_list)
        engine.take_over(core_name("look_at_ages"), self._look_at_ages)
        engine.take_over(core_name("oldest"), self._oldest)
        engine.take_over(core_name("strike"), self._strike)
        if any(self.seating):
            engine.take_over(core_name("note_pick"), self._note_pick)
            engine.take_over(core_name("hide_among_picks"), self._hide_among_picks)
        return engine

    def _strike(self, items: int, picked: Word) -> None:
        """Takes a pick out of those on offer. To take out the very one, and not the first like it, needs no look."""
        lists = self._memory[Array.LISTS]
        offered = lists[items + 1 : items + 1 + lists[items]]
        places = (place for place, item in enumerate(offered) if item is picked or _are_equal_numbers(item, picked))
        del offered[next(places)]
        lists[items : items + 2 + len(offered)] = [len(offered), *offered, 0]

    # A strategy may go by what its seat knows. Here a seat forgets no less than it would in play, and perhaps more.

    def _note_pick(self, thing: int, pickers: int) -> int:
        table = self._memory[Array.TABLE]
        zone = table[thing + m.ZONE] if thing > 0 else 0
        if zone and table[zone + m.VIEWERS] != self.dealer.data[m.EVERYONE]:
            table[zone + m.MAY_HOLD_PICKS] = 1
        return 0

    def _hide_among_picks(self, leaving: int, zone: int) -> None:
        table = self._memory[Array.TABLE]
        for thing in Records(table, self.dealer.data).in_zone(zone):
            table[thing + m.KNOWN] &= table[zone + m.VIEWERS]

    # A shuffle that moves faces, and not things, loses which card was made first. These two would find that out.

    def _look_at_ages(self, family: int) -> None:
        if self.dealer.is_overlooking_order or family in self.sorter.families:
            return
        records = Records(self._memory[Array.TABLE], self.dealer.data)
        self._must_follow([thing for thing in records.of_family(family) if records.has_been_shuffled(thing)])

    def _oldest(self, face: int) -> int:
        table = self._memory[Array.TABLE]
        records = Records(table, self.dealer.data)
        face = int(face)
        for thing in records.of_family(self.dealer.data[face + m.FAMILY]):
            if records.some_face(thing) != face:
                continue
            if records.has_been_shuffled(thing):
                self._must_follow([thing])
            if table[thing + m.ID]:
                return thing
        return 0

    def _must_follow(self, things: list[int]) -> None:
        if things:
            self.hopes.by_age.update(things)
            raise StartOver


class _Unpacker(pickle.Unpickler):
    """It reads only what this process has packed."""

    def __init__(self, packed: bytes, classes: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(packed))
        self._classes = classes

    def find_class(self, module: str, name: str) -> Any:
        return self._classes[name]


def _are_equal_numbers(one: Word, other: Word) -> bool:
    return isinstance(one, int) and isinstance(other, int) and one == other


def _is_bulky(field: Field) -> bool:
    return field.role is FieldRole.ZONE or (field.role is FieldRole.VAR and isinstance(field.type, ListOf))


def _fitted(core: c.Program) -> c.Program:
    functions = dict(core.functions)
    for name in functions.keys() & map(core_name, _LEFT_OUT):
        functions[name] = evolve(functions[name], body=())
    if built := functions.get(core_name("built")):
        room = c.subtract(c.Size(Array.BUILDING), built.parameters[0])
        functions[core_name("built")] = _after(c.Push(Array.LISTS, (tidying.MARK, room)), built)
    if move_list := functions.get(core_name("move_list")):
        functions[core_name("move_list")] = _after(c.Push(Array.TABLE, (tidying.MARK,)), move_list)
    return evolve(core, functions=functions)


def _after(statement: c.Statement, function: c.Function) -> c.Function:
    return evolve(function, body=(statement, *function.body))
