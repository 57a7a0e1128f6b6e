"""What leads up to each decision, and whether its player may be told that the script has reached it.

A question that says what a pick is for tells the player which line is asking. That gives a secret away if the line runs
only when something secret is so: `if foe.bid > 1: destroy you choose from field`. So conditions are followed back
through locals, values, calls and hooks, as far as the last phase or menu, since everybody is told of those. In doubt,
a line is taken to be secret, which costs only a plainer question.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import attrs
from attrs import define, evolve, field, frozen

from rulebender.dsl.program import (
    Field,
    FieldRole,
    Kind,
    Local,
    Operator,
    Primitive,
    Program,
    Role,
    Routine,
    SeenBy,
    Type,
    tree as t,
)
from rulebender.dsl.secrets import may_lie_in

Conditions = tuple[t.Expression, ...]


@frozen
class Spot:
    """A statement, by its `block` and its `index` there.

    It runs only if the `conditions` allow. They go back to the start of the `routine`, or else to a menu.
    """

    routine: Routine
    conditions: Conditions = ()
    is_in_a_menu: bool = False
    block: t.Block = ()
    index: int = 0

    def given(self, more: Iterable[t.Expression]) -> "Spot":
        return evolve(self, conditions=tuple(dict.fromkeys((*self.conditions, *more))))


def heading_of(statement: t.Statement) -> tuple[t.Node, ...]:
    """What a statement works out itself, apart from the blocks in it."""
    match statement:
        case t.Menu():
            return (statement.player,)
        case t.Lasting():
            return (statement.leaves,) if statement.leaves else ()
    return _conditions_of(statement) if t.blocks_in(statement) else (statement,)


def _conditions_of(statement: t.Statement) -> Conditions:
    """What decides whether, or how often, the blocks of a statement run."""
    match statement:
        case t.If():
            return tuple(condition for condition, _ in statement.branches)
        case t.For(each=decider) | t.Repeat(times=decider) | t.While(condition=t.Expr() as decider):
            return (decider,)
    return ()


@define
class _Survey:
    """Where some routines ask and call, what goes into each of their locals, and the block that it belongs to."""

    decisions: dict[t.Node, Spot] = field(factory=dict)
    callers: dict[Routine, list[Spot]] = field(factory=lambda: defaultdict(list))
    sources: dict[Local, list[t.Expression]] = field(factory=lambda: defaultdict(list))
    homes: dict[Local, t.Block] = field(factory=dict)

    def add(self, routine: Routine) -> None:
        self._block(routine.body, Spot(routine, (routine.guard,) if routine.guard else ()))

    def _block(self, block: t.Block, around: Spot) -> list[t.Expression]:
        """Gives the conditions on which it may be left early."""
        exits: list[t.Expression] = []
        for index, statement in enumerate(block):
            spot = Spot(around.routine, around.conditions, around.is_in_a_menu, block, index)
            self._note(statement, spot)
            if found := self._exits_within(statement, spot):
                exits += found
                around = around.given(found)
        return exits

    def _exits_within(self, statement: t.Statement, spot: Spot) -> list[t.Expression]:
        match statement:
            case t.Return() | t.Break():
                return list(spot.conditions)
            case t.Lasting():
                for routine in filter(None, (*(hook.routine for hook in statement.hooks), statement.afterwards)):
                    self.callers[routine].append(spot)
                    self.add(routine)
                return []
            case t.Menu() | t.Offer():
                spot = Spot(spot.routine, is_in_a_menu=True)
        exits = []
        for block in t.blocks_in(statement):
            exits += self._block(block, spot.given(_conditions_of(statement)))
        return exits

    def _note(self, statement: t.Statement, spot: Spot) -> None:
        match statement:
            case t.Let(local=local, value=value):
                self.sources[local].append(value)
                self.homes[local] = spot.block
            case t.For(each=each):
                self.sources[each.local].append(each)
            case t.Assign(target=t.Get(local=local), value=value):
                self.sources[local] += [value, *spot.conditions]
            case t.Menu():
                self.decisions[statement] = spot
                self.homes |= {query.local: option.body for option in statement.options for query in option.each}
        for part in heading_of(statement):
            self._note_within(part, spot)
            if isinstance(part, t.Expression):  # an `else if` is reached only past the conditions above it
                spot = spot.given([part])

    def _note_within(self, part: t.Node, spot: Spot) -> None:
        for node in t.walk(part):
            match node:
                case t.Choice():
                    self.decisions[node] = spot
                case t.Perform(ability=called) | t.Call(routine=called) if called.role is not Role.VALUE:
                    self.callers[called].append(spot)
                    for parameter, argument in zip(called.parameters, node.arguments, strict=True):
                        self.sources[parameter].append(argument)
                case t.Apply(name=Operator.AND | Operator.OR):
                    spot = spot.given(node.arguments[:-1])
                case t.Apply(name=Operator.IF):
                    spot = spot.given(node.arguments[:1])


class Surroundings:
    """It surveys nothing until it is asked, and the whole program only if that has secrets."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._own_surveys: dict[Routine, _Survey] = {}

    def spot_of(self, routine: Routine, decision: t.Choice | t.Menu) -> Spot | None:
        if routine not in self._own_surveys:
            self._own_surveys[routine] = _Survey()
            self._own_surveys[routine].add(routine)
        return self._own_surveys[routine].decisions.get(decision)

    def is_in_scope(self, local: Local, spot: Spot) -> bool:
        """The condition of an earlier `return` may use a name that has gone since."""
        home = self._own_surveys[spot.routine].homes.get(local)
        return home is None or any(node is spot.block[spot.index] for node in t.walk(home))

    def may_be_unseen(self, type_: Type) -> bool:
        """Whether there can be a thing of this type that some player does not know."""
        return may_lie_in(type_, self._secret_fields)

    def faces_read(self, code: object) -> list[Local]:
        """The locals from outside some code whose faces it looks at, and which may be face down."""
        looked_at: list[t.Expression | None] = []
        inner = set()
        for node in t.walk(code):
            match node:
                case t.Query():
                    inner.add(node.local)
                case t.Read() | t.IsKind():
                    looked_at.append(node.thing)
                case t.Call() | t.Apply(name=Operator.SAME_DESIGN):
                    looked_at += node.arguments
        found = (thing.local for thing in looked_at if isinstance(thing, t.Get) and thing.local not in inner)
        return [local for local in dict.fromkeys(found) if self.may_be_unseen(local.type)]

    def is_secret_from(self, chooser: t.Expression, spot: Spot) -> bool:
        """Whether to say that this statement is running could tell the chooser something."""
        return self.tells(chooser, spot.routine, spot.conditions) or self._is_reached_in_secret(spot)

    def tells(self, chooser: t.Expression | None, routine: Routine, code: Conditions) -> bool:
        """Whether what some expressions of a routine give may depend on something that the chooser cannot see."""
        if not self._secret_fields or not code:
            return False
        own = self._own_surveys.get(routine, _Survey()).sources
        tracer = _Tracer(self, lambda local: own.get(local) or self._whole.sources.get(local, []))
        if isinstance(chooser, t.Get) and not chooser.local.mutable:
            tracer.readers.add(chooser.local)
        return tracer.tells(code)

    def _is_reached_in_secret(self, spot: Spot) -> bool:
        if not self._secret_fields or spot.is_in_a_menu or spot.routine.role in (Role.PHASE, Role.GAME, Role.CHECK):
            return False
        return spot.routine in self._secretly_run

    @cached_property
    def _secret_fields(self) -> list[Field]:
        fields = (field for kind in self._program.kinds_with_parts() for field in kind.fields.values())
        return [field for field in fields if field.keeps_secrets]

    @cached_property
    def _whole(self) -> _Survey:
        """Without the tests, which must not change what a game asks."""
        survey = _Survey()
        program = self._program
        for routine in program.all_routines():
            if routine.role not in (Role.CHECK, Role.STRATEGY, Role.VALUE):
                survey.add(routine)
        # A hook runs when its effect does, and an `on` block when its ability is used.
        followers = [(hook.target, hook.routine) for hook in program.standing_hooks()]
        for kind in program.kinds_with_parts():
            followers += kind.implementations.items()
        for leader, follower in followers:
            survey.callers[follower].append(Spot(leader))
            for theirs, own in zip(leader.parameters, follower.parameters, strict=False):
                survey.sources[own].append(t.use_of(theirs))
        return survey

    @cached_property
    def _secretly_run(self) -> set[Routine]:
        callees: dict[Routine, list[Routine]] = defaultdict(list)
        waiting = []
        for called, spots in self._whole.callers.items():
            for spot in spots:
                if self._calls_in_secret(spot):
                    waiting.append(called)
                elif not spot.is_in_a_menu and spot.routine.role is not Role.PHASE:
                    callees[spot.routine].append(called)
        found = set()
        while waiting:
            routine = waiting.pop()
            if routine not in found:
                found.add(routine)
                waiting += callees[routine]
        return found

    def _calls_in_secret(self, spot: Spot) -> bool:
        this = spot.routine.this
        can_act_face_down = this and may_lie_in(this.type, (zone for zone in self._secret_fields if zone.in_play))
        if can_act_face_down or self.tells(None, spot.routine, spot.conditions):
            return True
        # A card that is tested and then handed on, as in `if card is Spell: cast(card)`, is the subject of the call.
        # A hook's own condition is no secret, as the log says that the hook has fired.
        tested = self.faces_read(tuple(test for test in spot.conditions if test is not spot.routine.guard))
        if not tested:
            return False
        named = {node.local for node in t.walk(heading_of(spot.block[spot.index])) if isinstance(node, t.Get)}
        return not {this, *named}.issuperset(tested)


@define
class _Tracer:
    """One search for a secret. `readers` are locals that stand for the chooser, who sees their own private fields."""

    surroundings: Surroundings
    sources_of: Callable[[Local], list[t.Expression]]
    readers: set[Local] = field(factory=set)

    def tells(self, code: Conditions) -> bool:
        waiting: list[t.Node] = list(code)
        seen = set(waiting)
        while waiting:
            node = waiting.pop()
            if self._is_a_secret(node):
                return True
            new = [part for part in self._goes_into(node) if part not in seen]
            seen.update(new)
            waiting += new
        return False

    def _is_a_secret(self, node: t.Node) -> bool:
        match node:
            case t.Get(local=local) if not isinstance(local.type, Kind):
                # Whether the chooser knew that card when this was worked out can no longer be told.
                faces = self.surroundings.faces_read(tuple(self.sources_of(local)))
                return any(thing.name != "self" for thing in faces)
            case t.Every(printed=False):
                return self.surroundings.may_be_unseen(node.kind)
            case t.Choice():
                return node.secret and not self._is_reader(node.player)
            case t.Read(field=read) if read.role is not FieldRole.PRINTED and read.keeps_secrets:
                is_for_its_player = read.seen_by in (SeenBy.OWNER, SeenBy.TEAM) and not read.holds_unseen
                return not (is_for_its_player and self._is_reader(node.thing))
            case t.Read(thing=thing) | t.IsKind(thing=thing) | t.Apply(name=Operator.SAME_DESIGN, arguments=(thing, _)):
                # A field can point at a card that is face down.
                return isinstance(thing, t.Read) and self.surroundings.may_be_unseen(thing.type)
        return False

    def _is_reader(self, player: t.Expression | None) -> bool:
        return isinstance(player, t.Get) and player.local in self.readers

    def _goes_into(self, node: t.Node) -> Iterator[t.Node]:
        match node:
            case t.Choice() | t.Const():
                return  # an open choice is made in front of everybody
            case t.Apply(name=Primitive.COUNT | Primitive.ANY | Operator.EMPTY, arguments=(items,)) if t.zone_listed(
                items
            ):
                return  # anybody can see how many things a zone holds
            case t.Get(local=local) if local not in self.readers:
                yield from self.sources_of(local)
            case t.Call(routine=called):
                yield from called.body
        for part in attrs.astuple(node, recurse=False):
            yield from _nodes_in(part)


def _nodes_in(part: object) -> Iterator[t.Node]:
    if isinstance(part, t.Node):
        yield part
    elif isinstance(part, tuple):
        for item in part:
            yield from _nodes_in(item)
