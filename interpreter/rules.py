"""A game's rules under some settings, from which games start."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from rulebender.dsl import limits
from rulebender.dsl.checking.checker import check
from rulebender.dsl.checking.constants import show
from rulebender.dsl.diagnostics import Problems, RulesError
from rulebender.dsl.program import Constant, Deck, Param
from rulebender.dsl.reading.files import Files
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.settings import DeckList, settable, settle
from rulebender.dsl.source import Span
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.journal import History
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.engines.python_engine import RawEvent
from rulebender.interpreter.game import Game, whole
from rulebender.interpreter.history.events import say
from rulebender.interpreter.history.state import Frozen
from rulebender.interpreter.runtime import memory_map as m

Setting = int | str | tuple[str, ...]
_SEEDS = 1 << 62
_compiled: dict[tuple[str, str], Compiled] = {}


def load(game: str | Path, params: Mapping[str, object] | None = None) -> Rules:
    """The rules of a bundled game, a `.rules` file or a game's folder. Raises `RulesError`.

    `params` sets params by name, and printed fields as `"Card Name.field"`. A deck is a deck's name, the path of a deck
    list, or a list of card names.
    """
    return load_files(Files.of(game), params)


def load_files(files: Files, params: Mapping[str, object] | None = None) -> Rules:
    """The last few programs are kept, so that loading the same files again, or unpickling, lowers nothing."""
    if (files.entry, files.digest()) not in _compiled:
        program = check(files, tests=False)
        if (files.entry, files.digest()) not in _compiled:
            if len(_compiled) >= 8:
                del _compiled[next(iter(_compiled))]
            with building_trees():
                _compiled[files.entry, files.digest()] = Compiled(program)
    return Rules(_compiled[files.entry, files.digest()], params or {})


class Rules:
    """Immutable and picklable; a pickle carries the scripts with it."""

    def __init__(
        self, compiled: Compiled, params: Mapping[str, object], *, legal_only: bool = True, where: Span | None = None
    ) -> None:
        self.compiled, self.program = compiled, compiled.program
        self.settings = settle(self.program, params, where)
        self.data, strings = compiled.plan.fill(self.settings)
        self.reader = Reader(compiled.plan, self.settings, self.data, strings)
        self.empty_table = self._set_up()
        self._name_cells()
        if legal_only:
            self._check_legality()

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return load_files, (self.program.files, self.changed)

    def __repr__(self) -> str:
        return f"Rules({self.name!r}, {dict(self.changed)})"

    @property
    def title(self) -> str:
        return self.program.title

    @property
    def name(self) -> str:
        """The bundled game's name, or else the entry file's path."""
        files = self.program.files
        return next((name for name, path in files.games.items() if path == files.entry), files.entry)

    @property
    def seats(self) -> int:
        return self.settings.seats

    @cached_property
    def digest(self) -> str:
        """A hash of the scripts, and of the decks and sheets that they read."""
        return self.program.files.digest()

    @cached_property
    def params(self) -> Mapping[str, Setting]:
        """Every param, and each printed field that was set, in a form that `load` takes and that needs no file."""
        names = {design: name for name, design in settable(self.program).items()} if self.settings.printed else {}
        printed = {f"{names[design]}.{field.name}": value for (design, field), value in self.settings.printed.items()}
        values = {param.name: value for param, value in self.settings.params.items()}
        return Frozen({name: _plain(value) for name, value in {**values, **printed}.items()})

    @cached_property
    def changed(self) -> Mapping[str, Setting]:
        """Those of `params` that differ from the scripts."""
        defaults = {name: _plain(param.default) for name, param in self.program.params.items()}
        return Frozen({name: value for name, value in self.params.items() if defaults.get(name) != value})

    @cached_property
    def unsound(self) -> tuple[str, ...]:
        """The script's reasons, if any, why these settings are known to break the game."""
        return tuple(rule.name for rule in self.program.unsound if self.empty_table.call(rule)[0])

    def with_params(self, params: Mapping[str, object]) -> Rules:
        """The same rules with some settings changed, at no cost of compiling."""
        return Rules(self.compiled, {**self.changed, **params})

    def start(self, seed: int | None = None, *, manual_chance: bool = False, check: bool = False) -> Game:
        """A game at its first decision. Without a seed, one is drawn. With `check`, a broken invariant raises."""
        if not self.program.main:
            raise RulesError('these scripts have no `game`: declare one, or `import "..."` the game that they add to')
        return self.table(seed, manual_chance=manual_chance, check=check).run("play")[0]

    def replay(self, seed: int, answers: Iterable[int], *, manual_chance: bool = False, check: bool = False) -> Game:
        game = self.start(seed, manual_chance=manual_chance, check=check)
        for answer in answers:
            game = game.choose(answer)
        return game

    def table(self, seed: int | None = None, *, manual_chance: bool = False, check: bool = False) -> Game:
        """The table before anything has been played."""
        seed = secrets.randbelow(1_000_000_000) if seed is None else whole(seed, "a seed")
        memory = self.empty_table.thaw()
        memory[Array.REGISTERS][m.MANUAL_CHANCE], memory[Array.REGISTERS][m.CHECKING] = int(manual_chance), int(check)
        self.compiled.recording.run("_sow", (seed % _SEEDS,), memory, self.data, [])
        return Game(self, memory, self.empty_table.history, seed)

    def _set_up(self) -> Game:
        memory: list[list[int]] = [[] for array in Array if array < Array.DATA]
        memory[Array.TABLE] += [0] * self.compiled.plan.layout.game
        memory[Array.LISTS] += [0]
        memory[Array.TALLIES] += [0] * m.TALLY_SLOTS
        registers = memory[Array.REGISTERS] = [0] * m.REGISTER_COUNT
        registers[m.FUEL], registers[m.DECISION_LIMIT], registers[m.TRIGGER] = limits.STEPS, limits.DECISIONS, -1
        raw: list[RawEvent] = []
        self.compiled.recording.run("set_up", (), memory, self.data, raw)
        return Game(self, memory, History(None, raw), None)

    def _name_cells(self) -> None:
        plan, names = self.compiled.plan, {}
        for grid, faces in plan.grids.items():
            if namer := next((kind.namer for kind in grid.kind.lineage() if kind.namer), None):
                for index, face in enumerate(faces):
                    cell = plan.layout.grids[grid] + index * plan.layout.record_size[grid.kind.root]
                    named = self.empty_table.run(self.compiled.naming_entry(namer), cell)[0]
                    names[self.data[face + m.NUMBER]] = say(self.reader.words(iter(named.history.raw[-1][1:])))
        self.reader.names |= names

    def _check_legality(self) -> None:
        problems = Problems()
        decks: dict[Param, Deck] = {p: deck for p, deck in self.settings.params.items() if isinstance(deck, Deck)}
        for rule in self.program.legality:
            if not rule.parameters and not self.empty_table.call(rule)[0]:
                problems.error(rule.body[0].span, f"these settings are not legal: {rule.name}")
            for param, deck in decks.items() if rule.parameters else ():
                designs = [-self.compiled.plan.face(design) for design in deck.designs]
                if not self.empty_table.call(rule, designs)[0]:
                    message = f"the deck `{deck.name}` for `{param.name}` is not legal: {rule.name}"
                    span = rule.body[0].span
                    problems.error(span, message, f"it has {len(designs)} cards" * ("count(deck)" in span.text))
        problems.raise_any()


def _plain(value: Constant) -> Setting:
    if isinstance(value, Deck) and not value.span:
        names = DeckList(design.name for design in value.designs)
        names.path = value.path
        return names
    return value if isinstance(value, int) else show(value)
