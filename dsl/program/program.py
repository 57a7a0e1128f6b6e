"""A whole checked program, and the one list of the code in it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from attrs import define, field

from rulebender.dsl.diagnostics import Diagnostic
from rulebender.dsl.program import tree
from rulebender.dsl.program.components import CardHints, ComponentHints
from rulebender.dsl.program.declarations import (
    Deck,
    Declared,
    Design,
    Enum,
    Grid,
    Hook,
    Invariant,
    Kind,
    Param,
    Routine,
)
from rulebender.dsl.program.strategies import Strategy
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source, Span

if TYPE_CHECKING:
    from rulebender.dsl.program.steps import Test


@define(eq=False, repr=False)
class Program:
    """`references` pairs each use of a name with its declaration. `main` is missing from a file of parts.

    `builtin_values` are the routines that the checker made for calls of built-in functions which are not primitives.
    """

    files: Files
    sources: list[Source] = field(factory=list)
    title: str = ""
    seats: tuple[int, int] = (2, 2)
    main: Routine | None = None
    enums: dict[str, Enum] = field(factory=dict)
    kinds: dict[str, Kind] = field(factory=dict)
    designs: dict[str, Design] = field(factory=dict)
    params: dict[str, Param] = field(factory=dict)
    grids: dict[str, Grid] = field(factory=dict)
    decks: dict[str, Deck] = field(factory=dict)
    routines: dict[str, Routine] = field(factory=dict)
    builtin_values: list[Routine] = field(factory=list)
    hooks: list[Hook] = field(factory=list)
    invariants: dict[str, Invariant] = field(factory=dict)
    legality: list[Routine] = field(factory=list)
    unsound: list[Routine] = field(factory=list)
    metrics: dict[str, Routine] = field(factory=dict)
    strategies: dict[str, Strategy] = field(factory=dict)
    tests: dict[str, Test] = field(factory=dict)
    styles: dict[str, dict[str, int | str]] = field(factory=dict)
    phrases: dict[str, str] = field(factory=dict)
    template: tuple[Span, str] | None = None
    looks: CardHints = field(factory=CardHints)
    components: ComponentHints = field(factory=ComponentHints)
    references: list[tuple[Span, Declared]] = field(factory=list)
    doubts: list[Diagnostic] = field(factory=list)  # about how its files were read, such as a guessed encoding

    def all_kinds(self) -> list[Kind]:
        """The named kinds, then those that belong to one card."""
        return list(dict.fromkeys([*self.kinds.values(), *(design.kind for design in self.designs.values())]))

    def kinds_with_parts(self) -> list[Kind]:
        """`all_kinds`, then the kinds of cards that are declared inside other cards."""
        designs = list(self.designs.values())
        seen = set(designs)
        for design in designs:  # the list grows as parts are found
            for part in design.listed_designs():
                if part not in seen:
                    seen.add(part)
                    designs.append(part)
        return list(dict.fromkeys([*self.kinds.values(), *(design.kind for design in designs)]))

    def standing_hooks(self) -> list[Hook]:
        """The hooks of the game and of its kinds and cards. The others are in `lasting_blocks`."""
        hooks = list(self.hooks)
        for kind in self.kinds_with_parts():
            hooks += kind.hooks
        return hooks

    def built_in(self, name: str) -> Routine | None:
        """A routine of the prelude or its replacement, unless the script has taken the name for something else."""
        routine = self.routines.get(name)
        if routine and any(version.built_in for version in routine.versions()):
            return routine
        return None

    def entry_points(self) -> list[Routine]:
        """What runs in play with no call by name: the game, hooks, `on` blocks, and the routines of the prelude."""
        found = [self.main] if self.main else []
        found += (hook.routine for hook in self.standing_hooks())
        for kind in self.kinds_with_parts():
            found += kind.implementations.values()
        found += filter(None, map(self.built_in, self.routines))
        return found

    def checks(self) -> list[Routine]:
        """The code that looks at a game from outside: invariants, rules of legality, metrics, strategies and tests."""
        found = [invariant.routine for invariant in self.invariants.values()]
        found += [*self.legality, *self.unsound, *self.metrics.values()]
        for strategy in self.strategies.values():
            found += strategy.routines()
        for test in self.tests.values():
            found += test.routines()
        return found

    def all_routines(self) -> list[Routine]:
        """All the code, each routine once: the entry points, the named routines, abilities, cells' names and checks.

        Each is followed by those that it replaced. The routines inside lasting blocks are left out, because
        `tree.walk` reaches them from the routine that holds the block.
        """
        latest = [*self.entry_points(), *self.routines.values(), *self.builtin_values]
        for kind in self.kinds_with_parts():
            latest += kind.abilities.values()
            if kind.namer:
                latest.append(kind.namer)
        latest += self.checks()
        with_replaced: list[Routine] = []
        for routine in latest:
            with_replaced += routine.versions()
        return list(dict.fromkeys(with_replaced))

    def lasting_blocks(self) -> Iterator[tuple[Routine, tree.Lasting]]:
        """Each lasting block, after the one of `all_routines` whose code holds it."""
        for routine in self.all_routines():
            for node in tree.walk(routine):
                if isinstance(node, tree.Lasting):
                    yield routine, node


@lru_cache(maxsize=8)
def code_of(program: Program) -> Mapping[Routine, Sequence[tree.Node]]:
    """The nodes of each of `all_routines`, and of its `says`. It is for a program whose checking is over."""
    return {routine: list(tree.walk((routine, routine.says))) for routine in program.all_routines()}
