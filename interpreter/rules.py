"""A game's rules under some settings, from which games start.

Scripts are checked into a `Program`, and that is compiled once. Any number of `Rules` then share the result, as
settings change only the data that the code reads.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rulebender.dsl.cache.games import GameEntry
from rulebender.dsl.diagnostics import Problems, RulesError
from rulebender.dsl.program import Constant, Deck, Design, Program, Routine, show
from rulebender.dsl.reading.files import Files
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.settings import OLD_TIMING, DeckList, settable, settle
from rulebender.dsl.source import Span
from rulebender.interpreter.engines import program_cache
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.execution.position import PLAY, Position
from rulebender.interpreter.execution.settled import Settled
from rulebender.interpreter.game import Game, whole
from rulebender.interpreter.history.state import Box, Frozen
from rulebender.interpreter.history.words import say
from rulebender.interpreter.runtime import memory_map as m

if TYPE_CHECKING:
    from rulebender.dsl.settings.deck_clues import Clue

Setting = int | str | tuple[str, ...]
_LARGEST_DRAWN_SEED = 1_000_000_000
_PROGRAMS_KEPT = 8
_kept: dict[tuple[str, str], CompiledGame] = {}


def load(game: str | Path, params: Mapping[str, object] | None = None) -> Rules:
    """The rules of a bundled game, a `.rules` file or a game's folder. Raises `RulesError`.

    `params` sets params by name, and printed fields as `"Card Name.field"`. A deck is a deck's name, the path of a deck
    list, or a list of card names.
    """
    return load_files(Files.of(game), params)


def load_files(files: Files, params: Mapping[str, object] | None = None) -> Rules:
    """The last few programs are kept, so that loading the same files again, or unpickling, lowers nothing."""
    compiled = _kept.get((files.entry, files.digest())) or _compile(files)
    return compiled.rules(params or {})


def _compile(files: Files) -> CompiledGame:
    """Only checking, or the cache, says which files a game has, so the digest may be another afterwards."""
    entry = GameEntry(files, "compiled")
    if recalled := entry.recall():
        return _once(files, lambda: program_cache.unpack(recalled, files))

    from rulebender.dsl.checking.checker import check  # slow to import

    program = check(files, tests=False)
    return _once(files, lambda: program_cache.lower_and_keep(program, entry))


def _once(files: Files, lower: Callable[[], Compiled]) -> CompiledGame:
    key = (files.entry, files.digest())
    if key not in _kept:
        if len(_kept) >= _PROGRAMS_KEPT:
            del _kept[next(iter(_kept))]
        _kept[key] = CompiledGame.of(lower(), files.digest())
    return _kept[key]


def why_unsound(program: Program, params: Mapping[str, object]) -> tuple[str, ...]:
    """As `Rules.unsound`, without the cost of lowering the game. Raises `RulesError` if the settings are not legal."""
    lowered = Compiled(program, for_settings=settle(program, params))
    return CompiledGame.of(lowered).rules(params).unsound


class CompiledGame:
    """A program that is ready to run. The tools make their own, from programs that they have altered.

    `extra` are routines to be run by themselves, such as the lines of tests. With `covering`, it notes the statements
    that run.
    """

    def __init__(self, program: Program, extra: Iterable[Routine] = (), *, covering: bool = False) -> None:
        self.program = program
        self._lowered = Compiled(program, extra, covering=covering)
        self._identity: Hashable = object()

    @classmethod
    def of(cls, lowered: Compiled, digest: str | None = None) -> CompiledGame:
        """One with a `digest` is just what its scripts say, so it counts as the same as another with that digest."""
        game = cls.__new__(cls)
        game.program = lowered.program
        game._lowered = lowered
        game._identity = digest or object()
        return game

    def rules(self, params: Mapping[str, object]) -> Rules:
        """Raises `RulesError` if the script says that these settings are not legal."""
        return self._legal_rules(params) if params else self._default_rules

    @cached_property
    def _default_rules(self) -> Rules:
        return self._legal_rules({})

    def _legal_rules(self, params: Mapping[str, object]) -> Rules:
        rules = Rules(self, params)
        rules._check_legality()
        return rules

    def unchecked_rules(self, params: Mapping[str, object], where: Span | None = None) -> Rules:
        """The settings need not be legal. `where` is the line of a script that gives them, if one does."""
        return Rules(self, params, where)

    @cached_property
    def _with_deck_clues(self) -> tuple[dict[Routine, list[Clue]], CompiledGame]:
        """The code that says why a deck is illegal. It is compiled apart, so that only an illegal deck pays for it."""
        from rulebender.dsl.settings.deck_clues import clues_to

        with building_trees():
            clues = {rule: clues_to(rule) for rule in self.program.legality if rule.parameters}
            routines = [routine for found in clues.values() for clue in found for routine in clue.routines()]
        return clues, CompiledGame(self.program, routines)


class Rules:
    """Immutable and picklable; a pickle carries the scripts with it. Equal if the scripts and the settings are."""

    def __init__(self, compiled: CompiledGame, params: Mapping[str, object], where: Span | None = None) -> None:
        self.compiled = compiled
        self.program = compiled.program
        self.settings = settle(self.program, params, where)
        self._scripts = compiled._identity
        self._settled = Settled.of(compiled._lowered, self.settings)
        self.empty_table = Game(self, None, Position.set_up(self._settled))
        self._name_cells()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        return self is other or (self._scripts, self.params) == (other._scripts, other.params)

    def __hash__(self) -> int:
        return hash((self._scripts, self.params))

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return load_files, (self.program.files, self.changed)

    def __repr__(self) -> str:
        return f"Rules({self.name!r}, {dict(self.changed)})"

    # ------------------------------------------------------------ the game

    @property
    def title(self) -> str:
        return self.program.title

    @property
    def name(self) -> str:
        """The bundled game's name, or else the entry file's path."""
        return self.program.files.bundled_name or self.program.files.entry

    @property
    def seats(self) -> int:
        return self.settings.seats

    @cached_property
    def digest(self) -> str:
        """A hash of the scripts, and of the decks and sheets that they read."""
        return self.program.files.digest()

    @property
    def box(self) -> Box:
        return self._settled.reader.box

    def design(self, face_number: int) -> Design:
        return self._settled.reader.catalog.designs.at(face_number)

    def face_name(self, face_number: int) -> str:
        return self._settled.reader.name(face_number)

    # ------------------------------------------------------------ the settings

    @cached_property
    def params(self) -> Mapping[str, Setting]:
        """Every param, and each printed field that was set, in a form that `load` takes and that needs no file."""
        params = {param.name: _plain(value) for param, value in self.settings.params.items()}
        if self.settings.printed:
            names = {design: name for name, design in settable(self.program).items()}
            for (design, field), value in self.settings.printed.items():
                params[f"{names[design]}.{field.name}"] = _plain(value)
        if self.settings.has_old_timing:
            params[OLD_TIMING] = True
        return Frozen(params)

    @cached_property
    def changed(self) -> Mapping[str, Setting]:
        """Those of `params` that differ from the scripts."""
        defaults = {name: _plain(param.default) for name, param in self.program.params.items()}
        return Frozen({name: value for name, value in self.params.items() if defaults.get(name) != value})

    @cached_property
    def unsound(self) -> tuple[str, ...]:
        """The script's reasons, if any, why these settings are known to break the game."""
        return tuple(rule.name for rule in self.program.unsound if self.empty_table._call(rule).result)

    def with_params(self, params: Mapping[str, object]) -> Rules:
        """The same rules with some settings changed, at no cost of compiling."""
        return self.compiled.rules({**self.changed, **params})

    def with_reprint(self, card: Design, model: Design) -> Rules:
        """The same rules, but every copy of one card is printed like another of its topmost kind."""
        rules = self.compiled.unchecked_rules(self.changed)
        rules._settled.reprint(card, model)
        rules._scripts = (self._scripts, card, model)
        return rules

    def with_ban(self, card: Design, seats: tuple[int, ...], stand_in: Design | None = None) -> Rules:
        """The same rules, but these seats cannot choose the card while no player has it, unless they must.

        With a `stand_in` they choose as usual, and that is made instead whenever the card is created for one of them.
        """
        rules = self.compiled.unchecked_rules(self.changed)
        rules._settled.ban(card, seats, stand_in)
        rules._scripts = (self._scripts, card, seats, stand_in)
        return rules

    def allows_deck(self, rule: Routine, designs: Sequence[Design]) -> bool:
        """Whether one of the program's rules of `legality` holds of a deck."""
        deck = [self._settled.word_for(design) for design in designs]
        return bool(self.empty_table._call(rule, deck).result)

    def _check_legality(self) -> None:
        problems = Problems()
        for rule in self.program.legality:
            if rule.parameters:
                self._check_decks(rule, problems)
            elif not self.empty_table._call(rule).result:
                problems.error(rule.body[0].span, f"these settings are not legal: {rule.name}")
        problems.raise_any()

    def _check_decks(self, rule: Routine, problems: Problems) -> None:
        span = rule.body[0].span
        for param, deck in self.settings.params.items():
            if isinstance(deck, Deck) and not self.allows_deck(rule, deck.designs):
                from rulebender.interpreter.illegal_decks import why_illegal  # slow to import

                clues, compiled = self.compiled._with_deck_clues
                hint = why_illegal(compiled.unchecked_rules(self.changed).empty_table, clues[rule], deck.designs)
                problems.error(span, f"the deck `{deck.name}` for `{param.name}` is not legal: {rule.name}", hint)

    # ------------------------------------------------------------ starting games

    def start(self, seed: int | None = None, *, manual_chance: bool = False, check: bool = False) -> Game:
        """A game at its first decision. Without a seed, one is drawn. With `check`, a broken invariant raises."""
        self.need_game()
        table = self.table(seed, manual_chance=manual_chance, check=check)
        return table._at(table._run(PLAY.name).position)

    def replay(self, seed: int, answers: Iterable[int], *, manual_chance: bool = False, check: bool = False) -> Game:
        game = self.start(seed, manual_chance=manual_chance, check=check)
        for answer in answers:
            game = game.choose(answer)
        return game

    def table(self, seed: int | None = None, *, manual_chance: bool = False, check: bool = False) -> Game:
        """The table before anything has been played."""
        seed = secrets.randbelow(_LARGEST_DRAWN_SEED) if seed is None else whole(seed, "a seed")
        registers = {m.MANUAL_CHANCE: int(manual_chance), m.CHECKING: int(check)}
        return Game(self, seed, self.empty_table._position.with_registers(registers).sown(seed))

    def need_game(self) -> None:
        """Raises `RulesError` if the scripts are only parts, such as cards, with no game to play."""
        if not self.program.main:
            raise RulesError('these scripts have no `game`: declare one, or `import "..."` the game that they add to')

    def _name_cells(self) -> None:
        """A kind of cell may name its cells with `says`, which is code like any other."""
        compiled = self._settled.compiled
        reader = self._settled.reader
        layout = compiled.plan.layout
        names = {}
        for grid, faces in compiled.plan.grids.items():
            namer = next((kind.namer for kind in grid.kind.lineage() if kind.namer), None)
            if not namer:
                continue
            for index, face in enumerate(faces):
                cell = layout.grids[grid] + index * layout.record_size[grid.kind.root]
                named = self.empty_table._run(compiled.naming_entry(namer), cell).position
                _said, *words = named.journal.raw[-1]
                names[reader.data[face + m.NUMBER]] = say(reader.words(iter(words)))
        reader.names |= names


def _plain(value: Constant) -> Setting:
    if isinstance(value, Deck) and not value.span:
        names = DeckList(design.name for design in value.designs)
        names.path = value.path
        return names
    return value if isinstance(value, int) else show(value)
