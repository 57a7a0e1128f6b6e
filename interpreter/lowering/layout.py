"""Numbers the kinds and the hook points, and gives every field its place.

A thing has a *record* in the table, for what can change, and a *face* in the data, for what is printed. A *family* is a
topmost kind with all the kinds below it. All the kinds of a family share one layout of record and one of face, so that
any face fits any of its things. Guessing needs that: it swaps the faces of hidden cards, and moves nothing.

Only the `var` fields of single cards overlap, so a thousand cards cost no more room than the greediest of them.

A *hook point* is a routine and a timing that some hook in the script has, such as "after damage".

The table begins with the parts below, and things that are created come after them. runtime/memory_map.py has the rest.

    zeros for `none` | counts | live hooks at each point | runs under way | families' chains | game | cells | players

The starting lists of `var` fields follow the players, since their lengths may depend on the settings.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import prod

from rulebender.dsl.program import (
    INT,
    TEAM,
    Field,
    FieldRole,
    Grid,
    Hook,
    Kind,
    ListOf,
    Operator,
    Program,
    Role,
    Routine,
    SeenBy,
    Timing,
    ZoneOf,
    tree as t,
)
from rulebender.dsl.program.program import code_of
from rulebender.dsl.secrets import Findings, may_lie_in, secrets_of
from rulebender.interpreter.lowering.hindsight import ORDER_OF_TRIGGERS, Hindsight
from rulebender.interpreter.lowering.keyed_fields import key_counts
from rulebender.interpreter.lowering.menu_changes import ChangedMenus
from rulebender.interpreter.lowering.topics import topics_in
from rulebender.interpreter.runtime import memory_map as m

_CHAIN_ENDS = 2  # the words that the table keeps for a family: its oldest thing, and its newest


def point_bit(point: int) -> int:
    """A hook point in a mask. Points that share a bit only cost each other a needless look."""
    return 1 << point % 62


def _is_team(field: Field) -> bool:
    return field.name == TEAM and field.kind.name == "Player"


def _goes_by_order_of_making(node: t.Node) -> bool:
    if isinstance(node, t.Every):
        return not node.printed
    return isinstance(node, t.Apply) and node.name is Operator.THE


def _features_of(
    kinds: Iterable[Kind], blocks: list[t.Lasting], hooks: Iterable[Hook], secrets: Findings
) -> frozenset[str]:
    fields = [field for kind in kinds for field in kind.fields.values()]
    stored = [field.type for field in fields if field.role is FieldRole.VAR]
    stored += [local.type for block in blocks for local in block.captures]
    has_shuffled_pointers = any(may_lie_in(type_, secrets.shuffled_zones) for type_ in stored)
    features = {
        "face_down_hooks": any(field.in_play and field.keeps_secrets for field in fields),
        "notes": bool(secrets.carriers) or has_shuffled_pointers,
        "secret_fields": any(field.role is FieldRole.VAR and field.keeps_secrets for field in fields),
        "triggers": any(hook.timing is Timing.AFTER for hook in hooks) or any(block.afterwards for block in blocks),
        "shuffled_pointers": has_shuffled_pointers,
        "order_of_making": secrets.uses_order_of_making,
        "stored_lists": any(isinstance(type_, ListOf) for type_ in stored),
        "private_keys": any(field.private_key is not None for field in fields),
        "secret_teams": any(field.seen_by is SeenBy.TEAM and _is_team(field) for field in fields),
        "wider_secrets": any(field.seen_by in (SeenBy.TEAM, SeenBy.OTHERS) for field in fields),
        "unseen": any(field.holds_unseen for field in fields),
    }
    return frozenset(name for name, is_used in features.items() if is_used)


class Layout:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.kinds = program.kinds_with_parts()
        nodes = self._all_nodes()
        self.blocks = [node for node in nodes if isinstance(node, t.Lasting)]
        self.hooks = self._all_hooks()
        self.secrets = secrets_of(program)
        # The names in `uses`, of runtime/primitives.py, that hold of this game.
        self.features = _features_of(self.kinds, self.blocks, self.hooks, self.secrets)
        # What facts are told about: secret fields, and the faces of families.
        self.topics = topics_in(program, nodes)
        if self.topics:
            self.features |= {"facts"}
        if program.strategies:
            self.features |= {"strategies"}
            if any(map(_goes_by_order_of_making, nodes)):  # as a strategy may, in a guess
                self.features |= {"order_of_making"}
        # The players' `team`, if anything is `private to team`.
        has_teams = any(field.seen_by is SeenBy.TEAM for kind in self.kinds for field in kind.fields.values())
        self.team = program.kinds["Player"].fields[TEAM] if has_teams else None

        # The first and last number of a kind and all below it.
        self.numbers: dict[Kind, tuple[int, int]] = {}
        # The kinds of each family, by its topmost kind, as are the two sizes below.
        self.members: dict[Kind, list[Kind]] = {}
        self._number_kinds()

        # The offset of a printed field or an ability in a face, and of any other field in a record.
        self.slots: dict[Field | Routine, int] = {}
        self.record_size: dict[Kind, int] = {}
        self.face_size: dict[Kind, int] = {}
        self._place_fields()

        # The number of each hook point, from 1.
        self.points: dict[tuple[Routine, Timing], int] = {}
        # For each point, a mask of the arguments that some hook there requires to be its `self`.
        self.about: dict[int, int] = {}
        self._number_points()

        # The numbers that a card can change: by a modifier of their own, or of a value that they read.
        self.modified_values = self._modified_values()
        self.menus = ChangedMenus(self.hooks)
        changed = self._changed_built_ins()
        self.hindsight = Hindsight(program, self.hooks, self.blocks, changed)
        if any(name in changed for name in ORDER_OF_TRIGGERS):
            self.features |= {"trigger_order"}
        # The value `has_abilities`, if anything can make it false.
        self.abilities = changed.get("has_abilities")
        # Whether `at once` has anything to hold back.
        self.has_triggers = any(timing is Timing.AFTER for _, timing in self.points)
        self.has_afterwards = any(block.afterwards for block in self.blocks)

        # The rest are addresses in the table.
        self._table_size = m.LIVE + 1 + len(self.points)
        asked_about = dict.fromkeys(node.routine for node in nodes if isinstance(node, t.During))
        self.during = {routine: self._reserve(1) for routine in asked_about}
        self.families = {root: self._reserve(_CHAIN_ENDS) for root in self.members}
        self.game = self._reserve(self.record_size[program.kinds["Game"]])
        self.grids = {grid: self._reserve(self._grid_size(grid)) for grid in program.grids.values()}
        self.players = self._table_size

    def point(self, hook: Hook) -> int:
        return self.points[hook.target, hook.timing]

    def size_of(self, field: Field) -> int:
        """How many words a `var` or a zone takes in a record."""
        if isinstance(field.type, ZoneOf):
            return m.ZONE_SIZE
        return prod(key_counts(self.program, field))

    def roaming_families(self, point: int) -> list[int]:
        """Those whose things have hooks at this point that may be active outside play."""
        kinds = [kind for kind in self.kinds if any(hook.roams and self.point(hook) == point for hook in kind.hooks)]
        return list(dict.fromkeys(self.families[kind.root] for kind in kinds))

    def _reserve(self, size: int) -> int:
        address = self._table_size
        self._table_size += size
        return address

    def _grid_size(self, grid: Grid) -> int:
        return grid.columns * grid.rows * self.record_size[grid.kind.root]

    def _number_kinds(self) -> None:
        """Depth first, so that a kind and all below it are one range of numbers, and `is` is two comparisons."""
        children: dict[Kind | None, list[Kind]] = {}
        for kind in self.kinds:
            children.setdefault(kind.parent, []).append(kind)

        def visit(kind: Kind, first: int) -> int:
            if kind.parent:
                self.members.setdefault(kind.root, []).append(kind)
            last = first
            for child in children.get(kind, ()):
                last = visit(child, last + 1)
            self.numbers[kind] = first, last
            return last

        visit(self.program.kinds["Thing"], 1)

    def _place_fields(self) -> None:
        thing = self.program.kinds["Thing"]
        self.slots[thing.fields["owner"]] = m.OWNER
        shared_face_size = self._place_in_face(thing, m.FACE_HEADER)
        for root, kinds in self.members.items():
            face_size = shared_face_size
            record_size = m.UNSEEN + 1 if "unseen" in self.features and root.has_designs else m.HEADER
            for kind in kinds:
                if not kind.card:
                    face_size = self._place_in_face(kind, face_size)
                    record_size = self._place_in_record(kind, record_size)
            record_size = self._place_facts(root, record_size)
            cards = [kind for kind in kinds if kind.card]
            self.face_size[root] = face_size
            self.record_size[root] = self._place_overlapping(cards, record_size)

    def _place_in_face(self, kind: Kind, slot: int) -> int:
        """Places a kind's own members from a slot on, and gives the next free one, as the two methods below do."""
        printed = [field for field in kind.fields.values() if field.role is FieldRole.PRINTED]
        members: list[Field | Routine] = [*printed, *kind.abilities.values()]
        for member in members:
            self.slots[member] = slot
            slot += 1
        return slot

    def _place_in_record(self, kind: Kind, slot: int) -> int:
        for field in kind.fields.values():
            if field.role is not FieldRole.PRINTED:
                self.slots[field] = slot
                slot += self.size_of(field)
        return slot

    def _place_facts(self, root: Kind, slot: int) -> int:
        for topic in self.topics.values():
            if topic.root is root:
                topic.slot = slot
                slot += topic.size * (self.size_of(topic.var) if topic.var else 1)
        return slot

    def _place_overlapping(self, cards: Iterable[Kind], start: int) -> int:
        """Only fields of one type share a slot, so that a guess which swaps faces never makes a number a thing."""
        shared: dict[tuple[Hashable, int], int] = {}  # the slot of each card's nth field of a shape
        end = start
        for kind in cards:
            used: Counter[Hashable] = Counter()
            for field in kind.fields.values():
                shape = field.type.root if isinstance(field.type, Kind) else field.type, field.keys
                if (shape, used[shape]) not in shared:
                    shared[shape, used[shape]] = end
                    end += self.size_of(field)
                self.slots[field] = shared[shape, used[shape]]
                used[shape] += 1
        return end

    def _all_nodes(self) -> list[t.Node]:
        return [node for nodes in code_of(self.program).values() for node in nodes]

    def _all_hooks(self) -> list[Hook]:
        hooks = self.program.standing_hooks()
        for block in self.blocks:
            hooks += [*block.timers, *block.hooks]
        return hooks

    def _modified_values(self) -> set[Routine]:
        standing_rules = set(self.program.hooks)
        found = {hook.target for hook in self.hooks if hook.operation and hook not in standing_rules}
        values = [routine for routine in self.program.routines.values() if routine.role is Role.VALUE and found]
        readers: dict[Routine, list[Routine]] = {}
        for value in values:
            for node in t.walk(tuple(value.versions())):
                if isinstance(node, t.Call):
                    readers.setdefault(node.routine, []).append(value)
        waiting = list(found)
        while waiting:
            new = set(readers.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return {value for value in found if value.result is INT}

    def _changed_built_ins(self) -> dict[str, Routine]:
        """The routines of the prelude that the script hooks or replaces."""
        hooked = {routine for routine, _ in self.points}
        built_ins = filter(None, map(self.program.built_in, self.program.routines))
        return {routine.name: routine for routine in built_ins if routine.replaces or routine in hooked}

    def _number_points(self) -> None:
        for hook in self.hooks:
            point = self.points.setdefault((hook.target, hook.timing), len(self.points) + 1)
            self.about.setdefault(point, 0)
            if hook.about:
                self.about[point] |= 1 << hook.about[0]
