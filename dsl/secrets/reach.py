"""What a call of each routine can lead to, through all that it calls and all the hooks on those."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TypeVar

from rulebender.dsl.program import Field, Hook, Kind, Local, Program, Role, Routine, Timing, Type, ZoneOf, tree as t

T = TypeVar("T")

_CALLS = (t.Call, t.Perform)
_HANDLINGS = (t.Move, t.Show, t.Destroy)


def callee(node: t.Node) -> Routine | None:
    """The effect, phase or ability that a node calls."""
    match node:
        case t.Perform(ability=routine) | t.Call(routine=routine) if routine.role is not Role.VALUE:
            return routine
    return None


def own_nodes(code: object) -> Iterator[t.Node]:
    """As `tree.walk`, but not into the hooks of lasting blocks, which run at another time."""
    later: set[t.Node] = set()
    for node in t.walk(code):
        if node not in later:
            yield node
            if isinstance(node, t.Lasting):
                later.update(t.walk((node.timers, node.hooks, node.afterwards)))


class Reach:
    """A *follower* of a routine is given its arguments: a hook on it, or for an ability, an `on` block."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.nodes = cache(lambda code: list(own_nodes(code)))
        self.hooks = program.standing_hooks()
        self.blocks: list[t.Lasting] = []
        self.routines = self._routines_in_play()

        kinds = program.kinds_with_parts()
        self.followers: dict[Routine, list[Routine]] = defaultdict(list)
        self._hooks_by_target: dict[Routine, list[Hook]] = defaultdict(list)
        for hook in self.hooks:
            self._hooks_by_target[hook.target].append(hook)
            self.followers[hook.target].append(hook.routine)
        for kind in kinds:
            for ability, implementation in kind.implementations.items():
                self.followers[ability].append(implementation)

        fields = [field for kind in kinds for field in kind.fields.values()]
        self.zones = [field for field in fields if isinstance(field.type, ZoneOf)]
        self.zones_for = cache(self._zones_for)
        self.callers = self._callers()
        self._questions = self._spread((t.Choice, t.Menu), lambda _: [True])
        self._shuffles = self._spread((t.Shuffle,), self._shuffled_by)
        self._begun = self._spread((t.Lasting,), lambda node: [node] if isinstance(node, t.Lasting) else [])
        self.handled = self._handled()

    def may_ask(self, routine: Routine | None) -> bool:
        return bool(self._questions[routine])

    def shuffles(self, code: object) -> set[Field]:
        """The zones, of those that keep secrets."""
        return self._gathered(code, self._shuffled_by, self._shuffles)

    def all_shuffled(self) -> set[Field]:
        return set().union(*self._shuffles.values())

    def begins(self, code: object) -> set[t.Lasting]:
        return self._gathered(code, lambda node: [node] if isinstance(node, t.Lasting) else [], self._begun)

    def _zones_for(self, type_: Type) -> frozenset[Field]:
        """Those in which a thing of this type could lie."""
        return frozenset(zone for zone in self.zones if may_lie_in(type_, [zone]))

    def hooks_on(self, routine: Routine, *timings: Timing) -> list[Hook]:
        return [hook for hook in self._hooks_by_target[routine] if hook.timing in timings]

    def _routines_in_play(self) -> list[Routine]:
        """Not those that only tests call. It also gathers the lasting blocks, and their hooks."""
        routines = list(dict.fromkeys(self.program.entry_points()))
        met = set(routines)
        for routine in routines:  # the list grows
            found: list[Routine | None] = []
            for node in self.nodes(routine):
                if isinstance(node, t.Call):
                    found.append(node.routine)
                elif isinstance(node, t.Perform):
                    found.append(node.ability)
                elif isinstance(node, t.Lasting):
                    self.blocks.append(node)
                    self.hooks += [*node.timers, *node.hooks]
                    found += [*(hook.routine for hook in (*node.timers, *node.hooks)), node.afterwards]
            new = [other for other in dict.fromkeys(found) if other and other not in met]
            met.update(new)
            routines += new
        return routines

    def _callers(self) -> dict[Routine, set[Routine]]:
        """A follower counts as called by its leader."""
        callers: dict[Routine, set[Routine]] = defaultdict(set)
        for routine in self.routines:
            for node in self.nodes(routine):
                if isinstance(node, _CALLS):
                    callers[node.routine if isinstance(node, t.Call) else node.ability].add(routine)
            for follower in self.followers[routine]:
                callers[follower].add(routine)
        return callers

    def _spread(
        self, sorts: tuple[type, ...], found_in: Callable[[t.Node], Iterable[T]]
    ) -> dict[Routine | None, set[T]]:
        """What is found in the nodes of some sorts, in each routine or in any that it leads to."""
        found: dict[Routine | None, set[T]] = defaultdict(set)
        for routine in self.routines:
            for node in self.nodes(routine):
                if isinstance(node, sorts):
                    found[routine].update(found_in(node))
        waiting = [routine for routine in self.routines if found[routine]]
        while waiting:
            routine = waiting.pop()
            for caller in self.callers[routine]:
                if not found[routine] <= found[caller]:
                    found[caller] |= found[routine]
                    waiting.append(caller)
        return found

    def _gathered(
        self, code: object, found_in: Callable[[t.Node], Iterable[T]], by_routine: dict[Routine | None, set[T]]
    ) -> set[T]:
        found: set[T] = set()
        for node in self.nodes(code):
            found.update(found_in(node), by_routine[callee(node)])
        return found

    def _shuffled_by(self, node: t.Node) -> list[Field]:
        match node:
            case t.Shuffle(zone=t.Read(field=zone)):
                return [zone] if zone.keeps_secrets else []
            case t.Shuffle(zone=t.Expr(type=ZoneOf(item))):
                return [zone for zone in self.zones_for(item) if zone.keeps_secrets]
        return []

    def _handled(self) -> set[Local]:
        """The locals whose things are moved, shown or destroyed, here or in a routine that they are given to."""
        given_from: dict[Local, list[Local]] = defaultdict(list)
        waiting = []
        for routine in self.routines:
            for follower in self.followers[routine]:
                for theirs, own in zip(routine.parameters, follower.parameters, strict=False):
                    given_from[own].append(theirs)
            for node in self.nodes(routine):
                if isinstance(node, _HANDLINGS) and isinstance(node.what, t.Get):
                    waiting.append(node.what.local)
                elif isinstance(node, _CALLS) and (called := callee(node)):
                    for parameter, argument in zip(called.parameters, node.arguments, strict=False):
                        if isinstance(argument, t.Get):
                            given_from[parameter].append(argument.local)
        return reachable(waiting, given_from)


def reachable(starts: Iterable[T], edges: "dict[T, list[T]] | dict[T, set[T]]") -> set[T]:
    found = set()
    waiting = list(starts)
    while waiting:
        item = waiting.pop()
        if item not in found:
            found.add(item)
            waiting += edges.get(item, ())
    return found


def may_lie_in(type_: Type, zones: Iterable[Field]) -> bool:
    held = (zone.type.item for zone in zones if isinstance(zone.type, ZoneOf))
    return isinstance(type_, Kind) and type_.has_designs and any(type_.is_a(kind) or kind.is_a(type_) for kind in held)
