"""What the tests and the hunt never ran.

A program that is compiled with `covering` notes each statement that runs and each option that is taken. The two sides
of an `if ... then ... else` are not statements, so each gets a probe. Cards are followed through the events of the
games that are watched, since a card may have no code at all.

The report is meant to be read to its end, so it names only where a run stopped short. The body of an option that was
never taken is not listed line by line, though each of its lines counts as one that did not run.
"""

from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple, assert_never

from attrs import evolve, frozen

from rulebender.dsl.program import Design, Operator, Program, Role, Routine, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter.game import Game
from rulebender.interpreter.hunts import Reach
from rulebender.interpreter.inspection import Footprint, Site, SiteRole, forget_coverage, sites_covered
from rulebender.interpreter.rules import CompiledGame
from rulebender.workbench.testing.faults import hook_name
from rulebender.workbench.testing.idle_invariants import ProbedInvariant, excerpt
from rulebender.workbench.testing.probes import condition, inner_routines, probe, rewrite
from rulebender.workbench.testing.reachable_code import only_for_strategies, reached_from


class GapKind(StrEnum):
    CARD = "card"
    HOOK = "hook"
    OPTION = "option"
    STATEMENT = "statement"
    BRANCH = "branch"  # a side of an `if ... then ... else`
    INVARIANT = "invariant"


@frozen
class Gap:
    """Something that was never used."""

    kind: GapKind
    span: Span
    message: str


@frozen
class Tally:
    """Of the `lines` with code to run, `lines_run` are those all of whose statements ran."""

    lines: int
    lines_run: int
    gaps: tuple[Gap, ...]


class _Line(NamedTuple):
    path: str
    number: int


def _line_of(gap: Gap) -> _Line:
    return _Line(gap.span.source.path, gap.span.line)


class Coverage:
    """Make one before the program is compiled, with `covering`, and let it `watch` each game as it is left.

    What has run counts only once `take_stock` has been called.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        left_out = only_for_strategies(program)
        named = [routine for routine in program.routines.values() if routine not in left_out]
        self._routines = reached_from([*program.entry_points(), *named])
        self._invariants = [ProbedInvariant(program, invariant) for invariant in program.invariants.values()]
        self._reach = Reach()
        self._lately = Reach()
        self._branch_probes: list[Routine] = []
        for routine in self._routines:
            rewrite(routine, self._probe_branches)

    def watch(self, game: Game) -> None:
        footprint = Footprint()
        footprint.add(game)
        self._lately.fields |= footprint.fields
        self._lately.designs |= footprint.designs

    def take_stock(self, compiled: CompiledGame, further: Reach | None = None) -> Reach:
        """Counts what has been reached since this was last called, with what a guided hunt has, and gives that."""
        lately, self._lately = self._lately, Reach()
        lately.sites.update(sites_covered(compiled))
        forget_coverage(compiled)
        if further:
            lately.add(further)
        self._reach.add(lately)
        return lately

    def idle_invariants(self) -> list[Gap]:
        routines_run = {site.routine for site in self._reach.sites if site.role is SiteRole.STATEMENT}
        fields_changed = {field.name for field in self._reach.fields}
        gaps = []
        for probed in self._invariants:
            invariant = probed.invariant
            if reason := probed.why_idle(routines_run, fields_changed):
                message = f'"{invariant.name}" was never exercised: {reason}'
                gaps.append(Gap(GapKind.INVARIANT, invariant.routine.span, message))
        return gaps

    def tally(self, paths: Collection[str]) -> Tally:
        """For the files with these paths."""
        covered = self._reach.sites
        routines_run = {site.routine for site in covered}
        parts = [part for part in self._parts(covered) if part.gap.span.source.path in paths]
        lines = {_line_of(part.gap) for part in parts}
        lines_missed = {_line_of(part.gap) for part in parts if not part.ran}

        gaps = [part.gap for part in parts if part.was_in_reach and not part.ran]
        gaps += [gap for gap in self._unchosen_branches(routines_run) if _line_of(gap) not in lines_missed]
        gaps += self._unused_cards()
        gaps = [gap for gap in dict.fromkeys(gaps) if gap.span.source.path in paths]
        return Tally(len(lines), len(lines - lines_missed), tuple(sorted(gaps, key=_line_of)))

    def _parts(self, covered: Iterable[Site]) -> Iterator["_Part"]:
        probes = set(self._branch_probes)
        finder = _PartFinder([site for site in covered if site.routine not in probes])
        for routine in self._routines:
            yield from finder.in_routine(routine, in_reach=True)

    # ------------------------------------------------------------ branches

    def _probe_branches(self, node: t.Node) -> t.Node:
        """The test of `if test then a else b` becomes `(test and yes) or not no`, where both probes are true."""
        if not isinstance(node, t.Apply) or node.name is not Operator.IF:
            return node
        test, then, otherwise = node.arguments
        yes = probe(then.span, "a branch")
        no = probe(otherwise.span, "a branch")
        self._branch_probes += [yes.routine, no.routine]
        passed = condition(test.span, Operator.AND, test, yes)
        failed = condition(test.span, Operator.NOT, no)
        return evolve(node, arguments=(condition(test.span, Operator.OR, passed, failed), then, otherwise))

    def _unchosen_branches(self, routines_run: Collection[Routine]) -> Iterator[Gap]:
        # By place, because code that is shared by several cards is probed once for each.
        chosen = {branch.span for branch in self._branch_probes if branch in routines_run}
        for branch in self._branch_probes:
            if branch.span not in chosen:
                yield Gap(GapKind.BRANCH, branch.span, f"never chosen: {excerpt(branch.span)}")

    # ------------------------------------------------------------ cards

    def _unused_cards(self) -> Iterator[Gap]:
        for name, was_on_the_table in unused_cards(self.program, self._reach).items():
            why = "was on the table, but none of its script ran" if was_on_the_table else "was never on the table"
            yield Gap(GapKind.CARD, self.program.designs[name].span, f'"{name}" {why}')


def unused_cards(program: Program, reach: Reach) -> dict[str, bool]:
    """The cards that were never on the table, or whose script never ran; and for each, whether it was on the table."""
    on_the_table = _with_printed_designs(reach.designs)
    cards_run = {site.routine.card for site in reach.sites}
    scripted = {routine.card for routine in program.entry_points()}
    not_run = {name: design in on_the_table for name, design in program.designs.items() if name not in cards_run}
    return {name: was_there for name, was_there in not_run.items() if not was_there or name in scripted}


def _with_printed_designs(designs: Iterable[Design]) -> set[Design]:
    """These, and the designs that are printed on them, such as their moves and icons."""
    found: set[Design] = set()
    waiting = list(designs)
    while waiting:
        design = waiting.pop()
        if design not in found:
            found.add(design)
            waiting += [value for value in design.values.values() if isinstance(value, Design)]
            waiting += design.listed_designs()
    return found


# ---------------------------------------------------------------- hooks, statements and options


@frozen
class _Part:
    """A hook, a statement or an option. `gap` is what to report if it did not run.

    It `was_in_reach` if the parts that hold it ran, and so did the statements before it.
    """

    gap: Gap
    ran: bool
    was_in_reach: bool


class _PartFinder:
    def __init__(self, covered: Collection[Site]) -> None:
        self._statements_run = {site.span for site in covered if site.role is SiteRole.STATEMENT}
        self._options_taken = {site.span for site in covered if site.role is SiteRole.OPTION}

    def in_routine(self, routine: Routine, in_reach: bool) -> Iterator[_Part]:
        if routine.role is Role.HOOK and routine.body:
            fired = routine.body[0].span in self._statements_run
            yield _Part(Gap(GapKind.HOOK, routine.span, f"never applied: {hook_name(routine)}"), fired, in_reach)
            in_reach = in_reach and fired
        yield from self._in_block(routine.body, in_reach)

    def _in_block(self, block: t.Block, in_reach: bool) -> Iterator[_Part]:
        for statement in block:
            span = statement.span
            ran = span in self._statements_run
            yield _Part(Gap(GapKind.STATEMENT, span, f"never ran: {excerpt(span)}"), ran, in_reach)
            in_reach = in_reach and ran
            yield from self._inside(statement, in_reach)

    def _inside(self, statement: t.Statement, in_reach: bool) -> Iterator[_Part]:
        match statement:
            case t.If():
                for _, body in statement.branches:
                    yield from self._in_block(body, in_reach)
                yield from self._in_block(statement.otherwise, in_reach)
            case t.For() | t.Repeat() | t.While() | t.AtOnce():
                yield from self._in_block(statement.body, in_reach)
            case t.Menu():
                for option in statement.options:
                    yield from self._in_option(option, in_reach)
            case t.Offer():
                yield from self._in_block(statement.option.body, in_reach)
            case t.Lasting():
                for routine in inner_routines(statement):
                    yield from self.in_routine(routine, in_reach)
            case t.Let() | t.Assign() | t.Do() | t.Move() | t.Shuffle() | t.Show() | t.Tell() | t.Destroy() | t.Log():
                pass
            case t.Break() | t.Return() | t.Fail() | t.End() | t.Expire() | t.Forbid():
                pass
            case _:
                assert_never(statement)

    def _in_option(self, option: t.Option, in_reach: bool) -> Iterator[_Part]:
        span = option.label.span
        taken = span in self._options_taken
        yield _Part(Gap(GapKind.OPTION, span, f"never taken: {excerpt(span)}"), taken, in_reach)
        yield from self._in_block(option.body, in_reach and taken)
