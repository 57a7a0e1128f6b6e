"""Small changes to the rules, and whether any test notices them.

Checking and lowering a program for each mutant would take most of a second. Instead all the mutants are planted in one
program, each behind a probe that asks whether a param has its number. The probes also tell which tests reach which
mutant, so that only those are run for it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from attrs import frozen

from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.imports import prelude
from rulebender.dsl.program import BOOL, INT, Operator, Param, Routine, Test, tree as t
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Span
from rulebender.interpreter.inspection import forget_coverage, sites_covered
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.faults import Broken
from rulebender.workbench.testing.laws import Referee
from rulebender.workbench.testing.probes import entry_points, probe, reached_from, rewrite
from rulebender.workbench.testing.recipes import Recipe
from rulebender.workbench.testing.scenarios import Scenarios

_SWITCH = "the mutant"  # no script can declare this name
_COMPARISONS = ("==", "<", "<=", ">", ">=", "in", "same design", "empty", "in play")
_DROPPED = (t.Assign, t.Do, t.Move, t.Shuffle, t.Show, t.Destroy, t.End, t.Fail, t.Lasting, t.Break, t.Expire)
_GAMES_FOR_A_MUTANT = 6


@frozen
class Mutant:
    """`change` is "number", "comparison" or "statement"."""

    span: Span
    change: str

    @property
    def description(self) -> str:
        text = " ".join(self.span.text.partition("\n")[0].split())
        if self.change == "number":
            return f"{text} made {int(text) + 1}"
        return f"`{text}` {'flipped' if self.change == 'comparison' else 'dropped'}"


@frozen
class Verdict:
    """`noticed_by` names a test or an invariant. A mutant that is not `reached` is in code that no test runs."""

    mutant: Mutant
    reached: bool
    noticed_by: str | None


def _is_rule(node: t.Node) -> bool:
    """What only words the log is not a rule."""
    match node:
        case t.Text() | t.Log():
            return False
        case t.If():
            return any(_is_rule(inner) for body in (*(b for _, b in node.branches), node.otherwise) for inner in body)
    return True


class Mutants:
    """The mutants of the code that a game can run. Printed numbers, invariants, metrics and tests are left alone."""

    def __init__(self, files: Files, chosen: Callable[[Test], bool]) -> None:
        self.program = program = check(files)
        self._switch = program.params[_SWITCH] = Param(_SWITCH, Span(prelude(), 0, 0), INT, 0)
        self._numbers: dict[Mutant, int] = {}
        self._probes: dict[Routine, Mutant] = {}
        # A file of parts has no game to call them, so there every part counts.
        for routine in reached_from([*entry_points(program), *(() if program.main else program.routines.values())]):
            rewrite(routine, self._plant, _is_rule)
        self.all = sorted(self._numbers, key=lambda m: (m.span.source.path, m.span.line, m.span.column, m.change))
        self._scenarios = Scenarios(program, filter(chosen, program.tests.values()), covering=True)
        self._tests: dict[Mutant, list[tuple[int, Test]]] = defaultdict(list)
        self._games: dict[Mutant, list[Recipe]] = defaultdict(list)

    def _is_on(self, span: Span, change: str) -> t.Expression:
        mutant = Mutant(span, change)
        number = t.Const(span, INT, self._numbers.setdefault(mutant, len(self._numbers) + 1))
        found = probe(span, "a mutant", t.Apply(span, BOOL, Operator.EQUAL, (t.Const(span, INT, self._switch), number)))
        self._probes[found.routine] = mutant
        return found

    def _plant(self, node: t.Node) -> t.Node:
        span = node.span
        match node:
            case t.Const(value=int(number)) if node.type is INT and span.text == str(number):
                return t.Apply(
                    span, INT, Operator.IF, (self._is_on(span, "number"), t.Const(span, INT, number + 1), node)
                )
            # A hook's brackets are checked by comparisons that nobody wrote, and those have their operand's span.
            case t.Apply(name=name) if name in _COMPARISONS and all(part.span != span for part in node.arguments):
                kept = t.Apply(span, BOOL, Operator.NOT, (self._is_on(span, "comparison"),))
                return t.Apply(
                    span,
                    BOOL,
                    Operator.EQUAL,
                    (t.Apply(span, BOOL, Operator.NOT, (t.Apply(span, BOOL, Operator.NOT, (node,)),)), kept),
                )
        if isinstance(node, _DROPPED) or (isinstance(node, t.Return) and not node.value):
            return t.If(span, ((t.Apply(span, BOOL, Operator.NOT, (self._is_on(span, "statement"),)), (node,)),), ())
        return node

    def rules(self, params: Mapping[str, object]) -> Rules:
        return self._scenarios.compiled.rules(params)

    def survey(self, recipes: Iterable[Recipe]) -> None:
        """Runs each test, and the games, without a mutant, to learn what they reach. Those that fail are not used."""
        for test in self._scenarios.tests:
            for mutant in (reached := self._reached(partial(self._fails_test, test, 0))):
                self._tests[mutant].append((len(reached), test))
        for recipe in recipes:
            for mutant in self._reached(partial(self._breaks_game, recipe, 0, {})):
                self._games[mutant].append(recipe)

    def _reached(self, failure: Callable[[], str | None]) -> Collection[Mutant]:
        compiled = self._scenarios.compiled
        forget_coverage(compiled)
        return (
            () if failure() else {self._probes[s.routine] for s in sites_covered(compiled) if s.routine in self._probes}
        )

    def judge(self, mutant: Mutant) -> Verdict:
        """The narrowest tests go first, as they are the quickest and the likeliest to be about it."""
        number, made = self._numbers[mutant], dict[Rules, Rules]()
        tests = [
            partial(self._fails_test, test, number) for _, test in sorted(self._tests[mutant], key=lambda pair: pair[0])
        ]
        games = [
            partial(self._breaks_game, recipe, number, made) for recipe in self._games[mutant][:_GAMES_FOR_A_MUTANT]
        ]
        for failure in (*tests, *games):
            try:
                if name := failure():
                    return Verdict(mutant, True, name)
            except IndexError:
                # Without the test that guarded it, the script read a field that the thing does not have.
                return Verdict(mutant, True, "the checker")
        return Verdict(mutant, bool(tests or games), None)

    def _fails_test(self, test: Test, number: int) -> str | None:
        return None if self._scenarios.passes(test, {_SWITCH: number}) else f'test "{test.name}"'

    def _breaks_game(self, recipe: Recipe, number: int, made: dict[Rules, Rules]) -> str | None:
        referee = Referee(("ending",), lambda *_: ())
        try:
            if recipe.rules not in made:
                made[recipe.rules] = recipe.rules.compiled.unchecked_rules({**recipe.rules.changed, _SWITCH: number})
            referee.play(referee.start(made[recipe.rules], recipe.seed), recipe.policy())
        except Broken as broken:
            return broken.fault.message
        except RulesError as error:
            return error.diagnostics[0].message
        return None
