"""Follows secrets through one routine, line by line."""

from collections.abc import Callable, Iterable
from typing import assert_never

from attrs import evolve

from rulebender.dsl.program import Assignment, Kind, ListOf, Local, Role, Routine, SeenBy, Type, ZoneOf, tree as t
from rulebender.dsl.secrets.expressions import ExpressionTracer, Moment, acts, is_of_things
from rulebender.dsl.secrets.findings import Cause, Flaw
from rulebender.dsl.secrets.ledger import Ledger
from rulebender.dsl.secrets.reach import callee
from rulebender.dsl.secrets.secrecy import NOBODY, PUBLIC, SOMEBODY, Secrecy

_LOOPS = (t.For, t.Repeat, t.While)


def is_plain(type_: Type) -> bool:
    """Whether a value of this type says nothing of where anything is in the table."""
    return not isinstance(type_, Kind | ListOf | ZoneOf)


def locals_from_outside(code: object) -> list[Local]:
    """Those that some code uses or sets, but does not declare."""
    nodes = list(t.walk(code))
    declared = {node.local for node in nodes if isinstance(node, t.Let | t.Query)}
    used = dict.fromkeys(node.local for node in nodes if isinstance(node, t.Get))
    return [local for local in used if local not in declared]


def _can_be_rerun(statement: t.Statement, *, is_in_a_loop: bool = False) -> bool:
    """Whether all that it does is to work out locals."""
    match statement:
        case t.Break():
            return is_in_a_loop
        case t.Let() | t.Assign(target=t.Get()):
            return not acts(statement)
        case t.If() | t.For() | t.Repeat() | t.While():
            is_in_a_loop = is_in_a_loop or isinstance(statement, _LOOPS)
            inner = (line for block in t.blocks_in(statement) for line in block)
            return all(_can_be_rerun(line, is_in_a_loop=is_in_a_loop) for line in inner) and not acts(statement)
    return False


class RoutineTracer(ExpressionTracer):
    """`control` is the secrecy of whether the present line runs at all, where the players cannot tell that it does."""

    def __init__(self, ledger: Ledger, routine: Routine, *, is_pure: bool) -> None:
        super().__init__(ledger, routine)
        self.is_pure = is_pure
        self.control = PUBLIC
        self._is_rerun = False
        self._met_a_secret_condition = False
        self._breaks: list[Moment] = []
        self._kept: set[Local] = set()

    def trace(self, kept: Iterable[Local], *, starts_late: bool) -> None:
        """`kept` are the locals of its lasting block. It `starts_late` if a question may follow the call."""
        self._kept = set(kept)
        for local in (*self.routine.parameters, *self._kept):
            self.now.held[local] = self.ledger.read(local, self.routine)
        if starts_late:
            self.ask(SOMEBODY)
        if self.routine.role is Role.PHASE and self.routine.says:
            self._tell(self.routine.says)
        if self.routine.guard:
            guard = self.of(self.routine.guard)
            self.control = guard if self.is_pure else PUBLIC  # the log says that any other hook has fired
        self._block(self.routine.body)

    def _block(self, block: t.Block) -> None:
        for index, statement in enumerate(block):
            has_blocks = bool(t.blocks_in(statement))
            if not has_blocks:
                self._lose_track(statement)
            if not self._is_rerun and not self.is_pure and has_blocks and _can_be_rerun(statement):
                self._perhaps_rerun(statement)
            else:
                self._statement(statement, block[index + 1 :])

    def _statement(self, node: t.Statement, rest: t.Block) -> None:
        match node:
            case t.Let():
                self.hold(node.local, self.of(node.value), node.value)
            case t.Assign(target=t.Get(local=local)):
                self._assign_local(node, local)
            case t.Assign():
                self._assign_field(node)
            case t.Do():
                self.of(node.call)
            case t.If():
                self._if(node, rest)
            case t.For():
                self._for(node)
            case t.Repeat():
                self.hold(node, self.of(node.times), node.times)
                self._loop(node, lambda: self.use(node))
            case t.While():
                self._loop(node, lambda: self.of(node.condition) if node.condition else PUBLIC)
            case t.Break():
                self._breaks.append(self.now.copy())
            case t.Return():
                self._return(node)
            case t.Move():
                self._move(node)
            case t.Show() | t.Destroy():
                self._show(node)
            case t.Tell():
                if node.player:
                    self.of(node.player)
                self.of(node.what)
            case t.Shuffle():
                self.of(node.zone)
            case t.Log() | t.Fail():
                self._tell(node.text)
            case t.End():
                if node.players:
                    self.of(node.players)
            case t.AtOnce():
                self._block(node.body)
            case t.Menu():
                self._menu(node, rest)
            case t.Offer():
                self._option(node.option)()
            case t.Lasting():
                self._lasting(node)
            case t.Expire() | t.Forbid():
                pass
            case _:
                assert_never(node)

    # ------------------------------------------------------------ locals and fields

    def _assign_local(self, node: t.Assign, local: Local) -> None:
        secrecy = self.of(node.value)
        is_copy = node.operator is Assignment.SET
        if not is_copy:
            secrecy |= self.use(local)
        if secrecy.is_secret:
            self.findings.secret.add(node)
        self.hold(local, secrecy | self.control, node.value if is_copy else None)
        if local in self._kept:
            self._keep(local, node)

    def _assign_field(self, node: t.Assign) -> None:
        assert isinstance(node.target, t.Read)
        field = node.target.field
        value = self.of_operands(node)[node.value]
        if is_of_things(node.value):
            self.ledger.add(field, value.pointed_out().known_to(SOMEBODY))
            if value.is_secret and not value.is_a_pick and value.face_down and value.knower == NOBODY:
                self.findings.flaws.add(Flaw(node.span, Cause.STORED))
        if field.seen_by is SeenBy.ALL and not value.face_down:
            self.point_out(node.value)

    def _return(self, node: t.Return) -> None:
        if not node.value:
            return
        secrecy = self.of(node.value) | self.control
        leader = self.findings.leaders.get(self.routine, self.routine)
        if not self.is_pure:
            self.depend(leader, secrecy, node.value)
        if leader is not self.routine and secrecy.knower != NOBODY:
            secrecy = secrecy.known_to(SOMEBODY)
        self.ledger.add(leader, evolve(secrecy, holders=frozenset()))

    def _tell(self, text: t.Text) -> None:
        self.text(text)
        for part in text.parts:
            if isinstance(part, t.Get) and not self.now.held.get(part.local, PUBLIC).face_down:
                self.point_out(part)

    # ------------------------------------------------------------ things

    def _move(self, node: t.Move) -> None:
        parts = self.of_operands(node)
        moved = parts[node.what]
        there = parts[node.zone]
        for holder, secrecy in self.now.held.items():
            if secrecy.zones & moved.zones:
                self.now.held[holder] = evolve(secrecy, zones=secrecy.zones | there.zones)
        if isinstance(node.what, t.Get):
            face_down = moved.face_down and (there.face_down or node.unseen)
            self.now.held[node.what.local] = Secrecy(face_down=face_down, knower=there.knower, zones=there.zones)

    def _show(self, node: t.Show | t.Destroy) -> None:
        shown = self.of(node.what) if isinstance(node, t.Destroy) else self.of_operands(node)[node.what]
        if not isinstance(node.what, t.Get):
            return
        if isinstance(node, t.Destroy):
            self.point_out(node.what)
        elif node.player:
            self.now.held[node.what.local] = shown.known_to(node.player.span.text if not shown.knower else SOMEBODY)
        else:
            self.now.held[node.what.local] = Secrecy(zones=shown.zones)

    def _lose_track(self, statement: t.Statement) -> None:
        """A local goes on naming a thing that is shuffled, so where that thing lies becomes a secret."""
        lying = [holder for holder, secrecy in self.now.held.items() if secrecy.zones]
        if not lying or self.is_pure:
            return
        shuffled = self.reach.shuffles(statement)
        for holder in lying:
            secrecy = self.now.held[holder]
            names_things = not isinstance(holder.type, ZoneOf) if isinstance(holder, Local) else True
            if names_things and secrecy.zones & shuffled:
                self.findings.shuffled.setdefault(statement, set()).add(holder)
                self.now.held[holder] = (secrecy | Secrecy(is_secret=True, face_down=True)).held_in(holder)

    # ------------------------------------------------------------ branches and loops

    def _either(self, branches: Iterable[Callable[[], bool]]) -> None:
        """Each traces a branch, and says whether the code after it may be reached from there."""
        start = self.now
        ends = Moment()
        for branch in branches:
            self.now = start.copy()
            if branch():
                ends.join(self.now)
        self.now = ends

    def _branch(self, block: t.Block) -> Callable[[], bool]:
        def trace() -> bool:
            self._block(block)
            return t.falls_through(block)

        return trace

    def _menu(self, node: t.Menu, rest: t.Block) -> None:
        """The others are not told which line was taken, if its item is face down."""
        chooser = node.player.span.text
        self.of(node.player)
        self.ask(chooser)
        self.text(node.prompt)
        self._either([self._option(option) for option in node.options])
        unseen = [option.body for option in node.options if not self.findings.face_down.isdisjoint(option.each)]
        for index, body in enumerate(unseen):
            others = unseen[index + 1 :]
            if self.ledger.signs.look_alike(body, others, rest) and self._asked_in((body, *others), chooser) - {
                chooser
            }:
                self.findings.flaws.add(Flaw(node.span, Cause.QUESTION))

    def _option(self, option: t.Option) -> Callable[[], bool]:
        def trace() -> bool:
            for query in option.each:
                self.hold(query.local, self.of(query).pointed_out())
            if option.guard:
                self.of(option.guard)
            self._tell(option.label)
            return self._branch(option.body)()

        return trace

    def _if(self, node: t.If, rest: t.Block) -> None:
        blocks = t.blocks_in(node)
        condition = PUBLIC
        for index, (test, block) in enumerate(node.branches):
            tested = self.of(test)
            is_unwatched = self.is_pure or self._is_rerun
            if tested.is_secret and (is_unwatched or self.ledger.signs.look_alike(block, blocks[index + 1 :], rest)):
                condition |= tested
        outer = self.control
        if condition.is_secret:
            self._enter_secret(node, condition)
            if condition.is_kept_from(self._asked_in(tuple(blocks), condition.knower, self._tests_a_parameter(node))):
                self.findings.flaws.add(Flaw(node.span, Cause.QUESTION))
        self._either(map(self._branch, blocks))
        self._leave_secret(node, outer)

    def _tests_a_parameter(self, node: t.If) -> bool:
        """A card that was handed in face down has most likely been turned up on the way."""
        tested = locals_from_outside(tuple(test for test, _ in node.branches))
        handed_in = (self.now.held.get(local, PUBLIC) for local in self.routine.parameters if local in tested)
        return any(secrecy.face_down for secrecy in handed_in)

    def _asked_in(self, code: object, knower: str, is_handed_in: bool = False) -> frozenset[str]:
        """An effect that is given the `knower` is taken to ask that player, and any other to ask somebody else."""
        asked = set()
        for node in self.reach.nodes(code):
            if isinstance(node, t.Choice | t.Menu):
                asked.add(node.player.span.text)
            elif isinstance(node, t.Call | t.Perform) and self.reach.may_ask(callee(node)):
                given = [argument.span.text for argument in node.arguments]
                asked.add(knower if knower in given or is_handed_in else node.span.text)
        return frozenset(asked)

    def _enter_secret(self, node: t.Statement, condition: Secrecy) -> None:
        self._met_a_secret_condition = True
        self.control |= condition.counted()
        if not self._is_rerun and not self.is_pure:
            self.control = self.control.with_flaw(Flaw(node.span, Cause.BRANCH))
            for block in self.reach.begins(tuple(t.blocks_in(node))):
                self.findings.begun_in_secret.add(block)
                self.findings.flaws.add(Flaw(block.span, Cause.LASTING))

    def _leave_secret(self, node: t.Statement, outer: Secrecy) -> None:
        """After a secret way out, whether the rest runs is a secret too."""
        ways_out = t.Return if isinstance(node, _LOOPS) else t.Return | t.Break
        if self.control is outer or not any(isinstance(inner, ways_out) for inner in self.reach.nodes(node)):
            self.control = outer

    def _for(self, node: t.For) -> None:
        self.hold(node, self.of(node.each))

        def next_item() -> Secrecy:
            items = self.use(node)
            self.hold(node.each.local, items)
            return items

        self._loop(node, next_item)

    def _loop(self, node: t.For | t.Repeat | t.While, begin_turn: Callable[[], Secrecy]) -> None:
        """It goes round until a further turn would find nothing new."""
        outer_control = self.control
        outer_breaks, self._breaks = self._breaks, []
        while True:
            start = self.now.copy()
            turns = begin_turn()
            self._breaks.append(self.now.copy())
            if turns.is_secret and self.ledger.signs.may_go_unnoticed(node.body):
                self._enter_secret(node, turns)
            control = self.control
            self._block(node.body)
            self.now.held = {holder: held for holder, held in self.now.held.items() if holder in start.held}
            self.now.asked = {holder: asked for holder, asked in self.now.asked.items() if holder in start.held}
            self.now.join(start)
            if self.now == start and self.control == control:
                break
        for moment in self._breaks:
            self.now.join(moment)
        self._breaks = outer_breaks
        self.now.held.pop(node, None)
        self._leave_secret(node, outer_control)

    def _perhaps_rerun(self, statement: t.Statement) -> None:
        """If a secret decides which of its lines run, a guess runs all of it again."""
        used = locals_from_outside(statement)
        inputs = {local for local in used if self.now.held.get(local, PUBLIC).is_secret}
        self._is_rerun = True
        self._met_a_secret_condition = False
        self._statement(statement, ())
        self._is_rerun = False
        if not self._met_a_secret_condition:
            return
        targets = (node.target for node in t.walk(statement) if isinstance(node, t.Assign))
        assigned = {target.local for target in targets if isinstance(target, t.Get)}
        self.findings.rerun[statement] = [local for local in used if local in assigned]
        for local in self.findings.rerun[statement]:
            self.ledger.needs[local] |= inputs

    # ------------------------------------------------------------ lasting blocks

    def _lasting(self, node: t.Lasting) -> None:
        if node.leaves:
            self.of(node.leaves)
        for local in node.captures:
            if self.use(local).is_secret and is_plain(local.type):
                self.findings.keeping_secrets.add(node)
            self._keep(local, node)

    def _keep(self, local: Local, node: t.Statement) -> None:
        secrecy = self.now.held.get(local, PUBLIC)
        if not is_plain(local.type) and not secrecy.is_a_pick:
            secrecy = secrecy.with_flaw(Flaw(node.span, Cause.STORED))
        self.ledger.add(local, secrecy)
