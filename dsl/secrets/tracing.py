"""Goes through all the routines of a program, again and again, until no further secret is found."""

from functools import lru_cache

from rulebender.dsl.program import Hook, Local, Program, Role, Routine, Timing, tree as t
from rulebender.dsl.program.program import code_of
from rulebender.dsl.recursion_limit import building_trees
from rulebender.dsl.secrets.findings import Findings
from rulebender.dsl.secrets.ledger import Ledger
from rulebender.dsl.secrets.reach import Reach, reachable
from rulebender.dsl.secrets.secrecy import NOBODY, SOMEBODY, Secrecy
from rulebender.dsl.secrets.statements import RoutineTracer


@lru_cache(maxsize=8)
def secrets_of(program: Program) -> Findings:
    with building_trees():
        return _Tracing(program).findings()


class _Tracing:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._reach = Reach(program)
        self._ledger = Ledger(self._reach)
        self._hooks = {hook.routine: hook for hook in self._reach.hooks}
        # These two take in the code that only tests run, since the lowering does.
        self._all_nodes = [node for nodes in code_of(program).values() for node in nodes]
        self._all_hooks = program.standing_hooks()
        for node in self._all_nodes:
            if isinstance(node, t.Lasting):
                self._all_hooks += [*node.timers, *node.hooks]
        self._kept: dict[Routine, tuple[Local, ...]] = {}
        for block in self._reach.blocks:
            routines = [hook.routine for hook in (*block.timers, *block.hooks)]
            self._kept |= dict.fromkeys(filter(None, [*routines, block.afterwards]), block.captures)

    def findings(self) -> Findings:
        ledger = self._ledger
        findings = ledger.findings
        findings.handled = self._reach.handled
        findings.shuffled_zones = self._reach.all_shuffled()
        findings.watched = self._watched()
        self._join_followers()
        while ledger.stale:
            routine = next(iter(ledger.stale))
            del ledger.stale[routine]
            self._trace(routine)
        findings.carriers = reachable(ledger.carried, ledger.needs)
        if not (self._program.main and self._reach.may_ask(self._program.main)):
            findings.flaws.clear()  # no bot ever plays
        return findings

    def _watched(self) -> set[Routine]:
        watched = {hook.target for hook in self._all_hooks}
        watched.update(filter(None, (invariant.target for invariant in self._program.invariants.values())))
        watched.update(node.routine for node in self._all_nodes if isinstance(node, t.During))
        return watched

    def _join_followers(self) -> None:
        """Whatever is given a routine's arguments must be ready for the notes among them."""
        program = self._program
        pairs = [(leader, follower) for leader, followers in self._reach.followers.items() for follower in followers]
        self._ledger.findings.leaders = {follower: leader for leader, follower in pairs if self._gives_for(follower)}
        pairs += [(found.target, found.routine) for found in program.invariants.values() if found.target]
        pairs += [(routine, version) for routine in program.routines.values() for version in routine.versions()]
        pairs += [(hook.target, hook.routine) for hook in self._all_hooks]
        for leader, follower in pairs:
            for theirs, own in zip(leader.parameters, follower.parameters, strict=False):
                self._ledger.link(theirs, own)

    def _gives_for(self, follower: Routine) -> bool:
        hook = self._hooks.get(follower)
        return not hook or hook.timing in (Timing.INSTEAD, Timing.MODIFY)

    def _trace(self, routine: Routine) -> None:
        ledger = self._ledger
        hook = self._hooks.get(routine)
        is_modifier = hook is not None and hook.timing is Timing.MODIFY
        for follower in self._reach.followers[routine]:
            for theirs, own in zip(routine.parameters, follower.parameters, strict=False):
                given = ledger.read(theirs, routine)
                ledger.add(own, (given if given.knower == NOBODY else given.known_to(SOMEBODY)).held_in(own))
        if hook and is_modifier and self._acts_face_down(hook):
            ledger.add(hook.target, Secrecy(is_secret=True, knower=SOMEBODY))
        tracer = RoutineTracer(ledger, routine, is_pure=is_modifier or routine.role is Role.VALUE)
        tracer.trace(self._kept.get(routine, ()), starts_late=self._starts_late(routine))

    def _acts_face_down(self, hook: Hook) -> bool:
        this = hook.routine.this
        zones = self._reach.zones_for(this.type) if this else ()
        return any(zone.in_play and zone.keeps_secrets for zone in zones)

    def _starts_late(self, routine: Routine) -> bool:
        hook = self._hooks.get(routine)
        if routine in self._kept or (hook and hook.timing not in (Timing.BEFORE, Timing.INSTEAD)):
            return True
        earlier = self._reach.hooks_on(hook.target if hook else routine, Timing.BEFORE, Timing.INSTEAD)
        return any(self._reach.may_ask(other.routine) for other in earlier if other is not hook)
