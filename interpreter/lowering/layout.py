"""Numbers the kinds and hook points, and gives every field its place."""

from collections import Counter
from collections.abc import Iterator

from rulebender.dsl.program import Design, Field, Hook, Kind, Program, Routine, Type, ZoneOf, tree as t
from rulebender.interpreter.runtime import memory_map as m


class Layout:
    """All the kinds of a family share one layout, so that any face fits any of its things, as guessing needs.

    Only the `var` fields of single cards overlap: a thousand cards cost no more room than the greediest of them.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.kinds = list(dict.fromkeys([*program.kinds.values(), *(d.kind for d in _with_parts(program))]))
        self.numbers: dict[Kind, tuple[int, int]] = {}
        self.slots: dict[Field | Routine, int] = {}
        self.members: dict[Kind, list[Kind]] = {}
        self.record_size: dict[Kind, int] = {}
        self.face_size: dict[Kind, int] = {}
        self.points: dict[tuple[Routine, str], int] = {}
        self.about: dict[int, int] = {}
        self._number()
        self._place()
        during = self._find_points()
        self.during = {routine: m.LIVE + 1 + len(self.points) + index for index, routine in enumerate(during)}
        first = m.LIVE + 1 + len(self.points) + len(during)
        self.families = {root: first + 2 * index for index, root in enumerate(self.members)}
        self.game = first + 2 * len(self.members)
        self.grids = {}
        address = self.game + self.record_size[program.kinds["Game"]]
        for grid in program.grids.values():
            self.grids[grid] = address
            address += grid.columns * grid.rows * self.record_size[grid.kind.root]
        self.players = address

    def _number(self) -> None:
        """Depth first, so that a kind and all below it are one range of numbers."""
        children: dict[Kind | None, list[Kind]] = {}
        for kind in self.kinds:
            children.setdefault(kind.parent, []).append(kind)

        def visit(kind: Kind, number: int) -> int:
            last = number
            if kind.parent:
                self.members.setdefault(kind.root, []).append(kind)
            for child in children.get(kind, ()):
                last = visit(child, last + 1)
            self.numbers[kind] = number, last
            return last

        visit(self.program.kinds["Thing"], 1)

    def _place(self) -> None:
        thing = self.program.kinds["Thing"]
        self.slots[thing.fields["owner"]] = m.OWNER
        shared = self._printed(thing, m.FACE_HEADER)
        for root, kinds in self.members.items():
            face, record = shared, m.HEADER
            for kind in kinds:
                if not kind.card:
                    face, record = self._printed(kind, face), self._changing(kind, record)
            self.face_size[root] = face
            self.record_size[root] = record + self._overlapping([kind for kind in kinds if kind.card], record)

    def _overlapping(self, cards: list[Kind], start: int) -> int:
        """Only fields of one type share a slot, so that a guess which swaps faces never makes a number a thing."""
        shared: dict[tuple[Type, int], int] = {}
        for kind in cards:
            used: Counter[Type] = Counter()
            for field in kind.fields.values():
                type_ = field.type.root if isinstance(field.type, Kind) else field.type
                self.slots[field] = shared.setdefault((type_, used[type_]), start + len(shared))
                used[type_] += 1
        return len(shared)

    def _printed(self, kind: Kind, slot: int) -> int:
        members: list[Field | Routine] = [field for field in kind.fields.values() if field.role == "printed"]
        members += kind.abilities.values()
        for member in members:
            self.slots[member] = slot
            slot += 1
        return slot

    def _changing(self, kind: Kind, slot: int) -> int:
        for field in kind.fields.values():
            if field.role != "printed":
                self.slots[field] = slot
                slot += m.ZONE_SIZE if isinstance(field.type, ZoneOf) else 1
        return slot

    def _find_points(self) -> list[Routine]:
        """Gives the effects that `during` asks about."""
        hooks = [*self.program.hooks, *(hook for kind in self.kinds for hook in kind.hooks)]
        during = []
        for node in t.walk((*hooks, *self._routines())):
            if isinstance(node, t.Lasting):
                hooks += [*node.timers, *node.hooks]
            elif isinstance(node, t.During):
                during.append(node.routine)
        for hook in hooks:
            point = self.points.setdefault((hook.target, hook.timing), len(self.points) + 1)
            self.about[point] = self.about.get(point, 0) | (1 << hook.about[0] if hook.about else 0)
        return list(dict.fromkeys(during))

    def _routines(self) -> Iterator[Routine | t.Text | None]:
        program = self.program
        heads = [program.main, *program.routines.values(), *(r for k in self.kinds for r in k.implementations.values())]
        heads += [*program.metrics.values(), *program.legality, *program.unsound, *(k.namer for k in self.kinds)]
        heads += [invariant.routine for invariant in program.invariants.values()]
        heads += [routine for test in program.tests.values() for step in test.steps for routine in step.routines]
        seen = set()
        for routine in heads:
            while routine and routine not in seen:
                seen.add(routine)
                yield from (routine, routine.says)
                routine = routine.replaces

    def point(self, hook: Hook) -> int:
        return self.points[hook.target, hook.timing]


def _with_parts(program: Program) -> list[Design]:
    """The named designs, and those declared inside them."""
    designs = list(program.designs.values())
    seen = set(designs)
    for design in designs:
        for value in design.values.values():
            parts = [part for part in value if isinstance(part, Design)] if isinstance(value, tuple) else []
            designs += [part for part in parts if part not in seen]
            seen.update(parts)
    return designs
