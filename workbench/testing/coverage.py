"""What the tests never ran, and the invariants that were never put to the test."""

from collections.abc import Iterable, Iterator

from attrs import frozen

from rulebender.dsl.program import BOOL, Design, Invariant, Operator, Primitive, Program, Routine, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter.game import Game
from rulebender.interpreter.inspection import Footprint, sites_covered
from rulebender.interpreter.rules import CompiledGame
from rulebender.workbench.testing.faults import hook_name
from rulebender.workbench.testing.probes import entry_points, probe, reached_from, rewrite
from rulebender.workbench.testing.story import IN_PLAY, fields_read


@frozen
class Gap:
    """`kind` is "card", "hook", "option", "statement", "branch" or "invariant"."""

    kind: str
    span: Span
    message: str


@frozen
class Tally:
    """Of the lines with code to run, those all of whose statements ran."""

    lines: int
    lines_run: int
    gaps: tuple[Gap, ...]


class Coverage:
    """Make one before the program is compiled, with `covering`, and let it `watch` each game as it is left."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._routines = reached_from([*entry_points(program), *program.routines.values()])
        self._branches: list[tuple[Routine, Gap]] = []
        self._hearts = {invariant: self._probe_heart(invariant) for invariant in program.invariants.values()}
        self._footprint = Footprint()
        for routine in self._routines:
            rewrite(routine, self._probe_branches)

    def _probe_branches(self, node: t.Node) -> t.Node:
        if not (isinstance(node, t.Apply) and node.name == "if"):
            return node
        test, *sides = node.arguments
        yes, no = (probe(side.span, "a branch") for side in sides)
        for side in (yes, no):
            self._branches.append((side.routine, Gap("branch", side.span, f"never chosen: {_excerpt(side.span)}")))
        passed, failed = (
            t.Apply(test.span, BOOL, Operator.AND, (test, yes)),
            t.Apply(test.span, BOOL, Operator.NOT, (no,)),
        )
        return t.Apply(
            node.span, node.type, Operator.IF, (t.Apply(test.span, BOOL, Operator.OR, (passed, failed)), *sides)
        )

    def _probe_heart(self, invariant: Invariant) -> list[Routine]:
        """`a or b`, and `all(b for ...)`, can hold without `b` ever being looked at. Each such `b` gets a probe."""
        probes = []

        def probed(node: t.Expression) -> t.Expression:
            match node:
                case t.Apply(name="or", arguments=(*_, t.Apply(name="old"))):
                    pass  # "unless it was so already" is the excuse, though it comes last
                case t.Apply(name="or", arguments=(*excuses, last)):
                    return t.Apply(node.span, BOOL, Operator.OR, (*excuses, probed(last)))
                case t.Apply(name="and"):
                    return t.Apply(node.span, BOOL, Operator.AND, tuple(map(probed, node.arguments)))
                case t.Apply(name="all", arguments=(t.Query(result=t.Expr()) as query,)):
                    return t.Apply(node.span, BOOL, Primitive.ALL, (probed(query),))
                case t.Query(result=result) if result:
                    fields = (node.local, node.items, node.where, node.ranking, node.key)
                    return t.Query(node.span, node.type, *fields, probed(result))
                case _ if node.type is not BOOL:
                    return node
            probes.append((found := probe(node.span, invariant.routine.name)).routine)
            return t.Apply(node.span, BOOL, Operator.AND, (found, node))

        (returned,) = invariant.routine.body
        assert isinstance(returned, t.Return) and returned.value
        invariant.routine.body = (t.Return(returned.span, probed(returned.value)),)
        return probes

    def watch(self, game: Game) -> None:
        self._footprint.add(game)

    def idle_invariants(self, compiled: CompiledGame) -> list[Gap]:
        ran = {site.routine for site in sites_covered(compiled) if site.role == "statement"}
        changed = {field.name for field in self._footprint.fields}
        gaps = []
        for invariant, hearts in self._hearts.items():
            read = fields_read(self.program, invariant.routine.body)
            if invariant.routine not in ran:
                assumed = [f"its `assuming {invariant.assuming.span.text}` was false"] if invariant.assuming else []
                reason = " or ".join(assumed + ["its moment never came"] * bool(invariant.target or not assumed))
            elif unseen := [heart for heart in hearts if heart not in ran]:
                reason = f"no game got as far as `{_excerpt(unseen[0].span)}`"
            elif read and IN_PLAY not in read and not changed.intersection(read) and not invariant.target:
                reason = "nothing that it reads ever changed"
            else:
                continue
            gaps.append(Gap("invariant", invariant.routine.span, f'"{invariant.name}" was never exercised: {reason}'))
        return gaps

    def tally(self, compiled: CompiledGame, within: Iterable[str]) -> Tally:
        """For the files with these paths."""
        paths, covered = set(within), list(sites_covered(compiled))
        ran: set[tuple[str, Span]] = {(site.role, site.span) for site in covered if site.routine.name != "a branch"}
        lines: dict[tuple[str, int], bool] = {}
        gaps = []
        for routine in self._routines:
            for gap, outermost in _parts(routine, ran):
                if gap.span.source.path in paths:
                    line = (gap.span.source.path, gap.span.line)
                    lines[line] = lines.get(line, True) and not gap.message
                    gaps += [gap] * bool(gap.message and outermost)
        run = {site.routine for site in covered}
        chosen = {found.span for routine, found in self._branches if routine in run}
        gaps += [gap for _, gap in self._branches if gap.span not in chosen and lines.get(_line(gap), True)]
        gaps += self._unused_cards(run)
        gaps = [gap for gap in dict.fromkeys(gaps) if gap.span.source.path in paths]
        return Tally(len(lines), sum(lines.values()), tuple(sorted(gaps, key=_line)))

    def _unused_cards(self, run: set[Routine]) -> Iterator[Gap]:
        used = list(self._footprint.designs)
        for design in used:
            values = (
                item for value in design.values.values() for item in (value if isinstance(value, tuple) else (value,))
            )
            used += [value for value in values if isinstance(value, Design) and value not in used]
        cards_run = {site.card for site in run}
        scripted = {routine.card for routine in entry_points(self.program)}
        for name, design in self.program.designs.items():
            if design not in used and name not in cards_run:
                yield Gap("card", design.span, f'"{name}" was never on the table')
            elif name in scripted and name not in cards_run:
                yield Gap("card", design.span, f'"{name}" was on the table, but none of its script ran')


def _line(gap: Gap) -> tuple[str, int]:
    return gap.span.source.path, gap.span.line


def _excerpt(span: Span) -> str:
    text = span.text.partition("\n")[0].strip()
    return text if len(text) <= 80 else text[:77] + "..."


def _parts(routine: Routine, ran: set[tuple[str, Span]], outer: bool = True) -> Iterator[tuple[Gap, bool]]:
    """Each part that can run, with a message if it did not, and whether the part around it did."""
    if routine.role == "hook" and routine.body:
        fired = ("statement", routine.body[0].span) in ran
        yield Gap("hook", routine.span, "" if fired else f"never applied: {hook_name(routine)}"), outer
        outer = outer and fired
    yield from _block(routine.body, ran, outer)


def _block(block: t.Block, ran: set[tuple[str, Span]], outer: bool) -> Iterator[tuple[Gap, bool]]:
    for node in block:
        done = ("statement", node.span) in ran
        yield Gap("statement", node.span, "" if done else f"never ran: {_excerpt(node.span)}"), outer
        outer = outer and done
        match node:
            case t.If():
                for body in (*(body for _, body in node.branches), node.otherwise):
                    yield from _block(body, ran, outer)
            case t.For() | t.Repeat() | t.While() | t.AtOnce():
                yield from _block(node.body, ran, outer)
            case t.Menu():
                for option in node.options:
                    span = option.label.span
                    taken = ("option", span) in ran
                    yield Gap("option", span, "" if taken else f"never taken: {_excerpt(span)}"), outer
                    yield from _block(option.body, ran, outer and taken)
            case t.Lasting():
                for routine in filter(None, (*(hook.routine for hook in node.hooks), node.afterwards)):
                    yield from _parts(routine, ran, outer)
