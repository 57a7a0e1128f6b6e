"""Small changes to the rules, and whether any test notices them.

Coverage says that a line ran, and not that anything would have failed had it been wrong. So each number is made one
greater, each comparison is flipped and each statement is dropped, one at a time. Such a change is a *mutant*, and one
that passes every test shows a rule that no test pins down.

Checking and lowering a program for each mutant would take most of a second. Instead all the mutants are planted in one
program, each behind a probe that asks whether a hidden param has its number. Params are data, so switching a mutant on
compiles nothing. The probes also tell which tests and games reach which mutant, so that only those are run for it.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from typing import assert_never

from attrs import frozen

from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.program import INT, Operator, Param, Program, Routine, tree as t
from rulebender.dsl.program.steps import Test
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Span
from rulebender.interpreter.inspection import forget_coverage, sites_covered
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.faults import Broken
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.probes import condition, probe, rewrite
from rulebender.workbench.testing.reachable_code import reached_from
from rulebender.workbench.testing.recipes import Recipe
from rulebender.workbench.testing.referee import Referee
from rulebender.workbench.testing.scenarios import Replay, Scenarios

_SWITCH = "the mutant"  # the hidden param, whose name no script can declare
_NO_MUTANT = 0
_GAMES_FOR_A_MUTANT = 6
_EXAMPLES_FOR_A_MUTANT = 25  # of each property
_COMPARISONS = (
    Operator.EQUAL,
    Operator.LESS,
    Operator.AT_MOST,
    Operator.GREATER,
    Operator.AT_LEAST,
    Operator.IN,
    Operator.SAME_DESIGN,
    Operator.EMPTY,
    Operator.IN_PLAY,
)


class Change(StrEnum):
    NUMBER = "number"
    COMPARISON = "comparison"
    STATEMENT = "statement"


@frozen
class Mutant:
    span: Span
    change: Change

    @property
    def description(self) -> str:
        first_line = self.span.text.partition("\n")[0]
        text = " ".join(first_line.split())
        match self.change:
            case Change.NUMBER:
                return f"{text} made {int(text) + 1}"
            case Change.COMPARISON:
                return f"`{text}` flipped"
            case Change.STATEMENT:
                return f"`{text}` dropped"
            case _:
                assert_never(self.change)


@frozen
class Verdict:
    """`noticed_by` names a test or an invariant. A mutant that is not `reached` is in code that no test runs."""

    mutant: Mutant
    reached: bool
    noticed_by: str | None


class Mutants:
    """The mutants of a game, and the `chosen` tests to try them on. Call `survey` once, and then `judge` each."""

    def __init__(self, files: Files, chosen: Callable[[Test], bool]) -> None:
        program = check(files)
        self._planted = _Planter(program)
        self.all = sorted(self._planted.numbers, key=_in_reading_order)
        self._scenarios = Scenarios(program, filter(chosen, program.tests.values()), covering=True)
        self._tests: dict[Mutant, list[Test]] = defaultdict(list)
        self._examples: dict[Mutant, dict[Test, list[Replay]]] = defaultdict(lambda: defaultdict(list))
        self._games: dict[Mutant, list[Recipe]] = defaultdict(list)
        self._mutants_reached: dict[Test, int] = {}

    def rules(self, params: Mapping[str, object]) -> Rules:
        """The rules for the recipes of a `survey`."""
        return self._scenarios.compiled.rules(params)

    def survey(self, recipes: Iterable[Recipe]) -> None:
        """Runs each test, and the games, without a mutant, to learn what they reach. Those that fail are not used."""
        for test in self._scenarios.tests:
            forget_coverage(self._scenarios.compiled)
            if test.is_property:
                self._survey_examples(test)
            elif self._scenarios.passes(test, {_SWITCH: _NO_MUTANT}):
                reached = self._reached()
                self._mutants_reached[test] = len(reached)
                for mutant in reached:
                    self._tests[mutant].append(test)
        for recipe in recipes:
            forget_coverage(self._scenarios.compiled)
            if not _Games(_NO_MUTANT).failure(recipe):
                for mutant in self._reached():
                    self._games[mutant].append(recipe)

    def _survey_examples(self, test: Test) -> None:
        replays = self._scenarios.replays(test)
        forget_coverage(self._scenarios.compiled)
        for passes in replays:
            if not test.draws_positions:  # whose examples all rest on the games that the first one plays
                forget_coverage(self._scenarios.compiled)
            passes({_SWITCH: _NO_MUTANT})
            for mutant in self._reached():
                self._examples[mutant][test].append(passes)

    def judge(self, mutant: Mutant) -> Verdict:
        if not self._tests[mutant] and not self._examples[mutant] and not self._games[mutant]:
            return Verdict(mutant, reached=False, noticed_by=None)
        try:
            noticed_by = next(self._failures(mutant), None)
        except IndexError:
            # Without the test that guarded it, the script read a field that the thing does not have.
            noticed_by = "the checker"
        return Verdict(mutant, reached=True, noticed_by=noticed_by)

    def _reached(self) -> set[Mutant]:
        probes = self._planted.probes
        return {probes[site.routine] for site in sites_covered(self._scenarios.compiled) if site.routine in probes}

    def _failures(self, mutant: Mutant) -> Iterator[str]:
        """The narrowest tests go first, as they are the quickest and the likeliest to be about the mutant."""
        number = self._planted.numbers[mutant]
        for test in sorted(self._tests[mutant], key=self._mutants_reached.__getitem__):
            if not self._scenarios.passes(test, {_SWITCH: number}):
                yield f'test "{test.name}"'
        for test, replays in self._examples[mutant].items():
            if not all(passes({_SWITCH: number}) for passes in _spread(replays, _EXAMPLES_FOR_A_MUTANT)):
                yield f'test "{test.name}"'
        games = _Games(number)
        for recipe in self._games[mutant][:_GAMES_FOR_A_MUTANT]:
            if failure := games.failure(recipe):
                yield failure


def _spread(replays: list[Replay], most: int) -> list[Replay]:
    """Evenly through the list, since the first examples are the plainest."""
    return replays[:: math.ceil(len(replays) / most)]


def _in_reading_order(mutant: Mutant) -> tuple[str, int, int, Change]:
    span = mutant.span
    return span.source.path, span.line, span.column, mutant.change


class _Games:
    """Plays recipes with one mutant switched on."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._mutated: dict[Rules, Rules] = {}

    def failure(self, recipe: Recipe) -> str | None:
        referee = Referee((Law.ENDING,))
        try:
            game = referee.start(self._with_mutant(recipe.rules), recipe.seed)
            referee.play(game, recipe.policy())
        except Broken as broken:
            return broken.fault.message
        except RulesError as error:
            return error.diagnostics[0].message
        return None

    def _with_mutant(self, rules: Rules) -> Rules:
        if rules not in self._mutated:
            self._mutated[rules] = rules.compiled.unchecked_rules({**rules.changed, _SWITCH: self._number})
        return self._mutated[rules]


# ---------------------------------------------------------------- planting


class _Planter:
    """Making one plants mutants in the code that a game can run.

    Printed numbers, invariants, metrics and tests are left alone. `numbers` has the value of the switch that turns
    each mutant on, and `probes` the mutant behind each probe.
    """

    def __init__(self, program: Program) -> None:
        self.numbers: dict[Mutant, int] = {}
        self.probes: dict[Routine, Mutant] = {}
        self._switch = Param(_SWITCH, Span(prelude(), 0, 0), INT, _NO_MUTANT)
        program.params[_SWITCH] = self._switch
        roots = program.entry_points()
        if not program.main:
            roots += program.routines.values()  # a file of parts has no game to call them, so every part counts
        for routine in reached_from(roots):
            rewrite(routine, self._mutated, _is_rule)

    def _mutated(self, node: t.Node) -> t.Node:
        match node:
            case t.Const(value=int(number)) if node.type is INT and node.span.text == str(number):
                return self._one_greater(node, number)
            case t.Apply() if _is_written_comparison(node):
                return self._flipped(node)
        if isinstance(node, t.Statement) and _can_be_dropped(node):
            return self._dropped(node)
        return node

    def _one_greater(self, node: t.Const, number: int) -> t.Expression:
        greater = t.Const(node.span, INT, number + 1)
        return t.Apply(node.span, INT, Operator.IF, (self._is_on(node.span, Change.NUMBER), greater, node))

    def _flipped(self, node: t.Apply) -> t.Expression:
        """`comparison == (not mutant)`. The comparison is negated twice, so that any truth counts as the same."""
        span = node.span
        truth = _negated(_negated(node))
        return condition(span, Operator.EQUAL, truth, _negated(self._is_on(span, Change.COMPARISON)))

    def _dropped(self, statement: t.Statement) -> t.Statement:
        is_kept = _negated(self._is_on(statement.span, Change.STATEMENT))
        return t.If(statement.span, branches=((is_kept, (statement,)),), otherwise=())

    def _is_on(self, span: Span, change: Change) -> t.Expression:
        mutant = Mutant(span, change)
        number = self.numbers.setdefault(mutant, len(self.numbers) + 1)
        switch = t.Const(span, INT, self._switch)
        planted = probe(span, "a mutant", condition(span, Operator.EQUAL, switch, t.Const(span, INT, number)))
        self.probes[planted.routine] = mutant
        return planted


def _negated(node: t.Expression) -> t.Expression:
    return condition(node.span, Operator.NOT, node)


def _is_rule(node: t.Node) -> bool:
    """What only words the log is not a rule."""
    if isinstance(node, t.Text | t.Log):
        return False
    if isinstance(node, t.If):
        statements = list(node.otherwise)
        for _, body in node.branches:
            statements += body
        return any(map(_is_rule, statements))
    return True


def _is_written_comparison(node: t.Apply) -> bool:
    """A hook's brackets are checked by comparisons that nobody wrote, and those have their operand's span."""
    return node.name in _COMPARISONS and all(operand.span != node.span for operand in node.arguments)


def _can_be_dropped(statement: t.Statement) -> bool:
    match statement:
        case t.Assign() | t.Do() | t.Move() | t.Shuffle() | t.Show() | t.Tell() | t.Destroy() | t.Lasting():
            return True
        case t.End() | t.Fail() | t.Break() | t.Expire():
            return True
        case t.Return():
            return statement.value is None  # a routine must still give its result
        case t.Let():
            return False  # later lines need the name
        case t.Log():
            return False
        case t.Offer() | t.Forbid():
            return False  # each is the whole of its hook
        case t.If() | t.For() | t.Repeat() | t.While() | t.AtOnce() | t.Menu():
            return False  # the statements inside are dropped, one at a time
        case _:
            assert_never(statement)
