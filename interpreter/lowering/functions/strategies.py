"""The functions that follow a script's strategies. runtime/strategies.py says how they thin out the options.

They name the branches of options, so they are written after all the code that asks.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, partial, reduce

from rulebender.dsl.program import FieldRole, Ranking, Routine, tree as t
from rulebender.dsl.program.strategies import Case, Handover, Origin, Preference, Strategy
from rulebender.dsl.secrets.sight import Sight, Tally
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.catalog import SiteRole
from rulebender.interpreter.lowering.constructs import sequences, things
from rulebender.interpreter.lowering.functions.routines import new_function
from rulebender.interpreter.lowering.memory import lists, register
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.lowering.symbols import OwnCode
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

_YOU = "you"
_ORDERS = "orders"
_START = "start"
_IS_GUESSED = "is_guessed"
_UNTESTED = -1
_SEAT = register(m.ASKED)


def follow_strategy(plan: Plan) -> c.Function:
    """Calls the strategy that the orders name. Strategies are numbered from 0, as the program lists them."""
    strategies = {} if plan.probes else plan.program.strategies  # a hunt has players of its own
    body = []
    for number, strategy in enumerate(strategies.values()):
        arguments: list[c.Expr] = [lists(_ORDERS, 2 + index) for index in range(len(strategy.defaults))]
        followed = c.Return(_call(plan, strategy, arguments))
        body.append(c.If(c.equal(lists(_ORDERS, 1), number), (followed,)))
    return c.Function((_YOU, _ORDERS, _START, _IS_GUESSED), tuple(body))


def _call(plan: Plan, strategy: Strategy, arguments: list[c.Expr]) -> c.Expr:
    return c.Call(plan.symbols.name(OwnCode(strategy.routine)), (_START, _IS_GUESSED, _YOU, *arguments))


def strategy_code(plan: Plan, routine: Routine) -> c.Function:
    return _StrategyWriter(plan, plan.program.strategies[routine.name]).function()


class _StrategyWriter:
    def __init__(self, plan: Plan, strategy: Strategy) -> None:
        self._plan = plan
        self._strategy = strategy
        self._sight = Sight(plan.program)
        self._code: FunctionBuilder = new_function(plan, strategy.routine)
        self._code.pure = True
        self._code.takes_notes = False
        self._branches: dict[Origin | None, list[int]] = defaultdict(list)
        for number, branch in enumerate(plan.catalog.branches):
            self._branches[branch.origin].append(number)

    def function(self) -> c.Function:
        code = self._code
        you, *numbers = self._strategy.routine.parameters
        variables = {local: code.variable() for local in numbers}
        code.places.update({you: _YOU, **variables})
        code.solid.add(_YOU)
        on_offer = code.keep(call("branches_on_offer"))
        for preference in self._strategy.preferences:
            with code.when(c.Op(c.Operator.BIT_AND, on_offer, self._mask_of(preference))):
                self._stop_if_decided()
                self._preference(preference)
        otherwise = self._strategy.otherwise
        if isinstance(otherwise, Handover):
            self._stop_if_decided()
            code.line(self._strategy.routine.span, SiteRole.CONDITION)
            for argument in otherwise.arguments:
                self._keep_secrets(argument)
            code.add(c.Set(_START, _call(self._plan, otherwise.strategy, code.atoms_of(otherwise.arguments))))
        code.add(c.Return(_START))
        return code.function(_START, _IS_GUESSED, _YOU, *variables.values())

    def _stop_if_decided(self) -> None:
        self._code.add(c.If(c.equal(c.Size(Array.BUILDING), c.add(_START, 1)), (c.Return(_START),)))

    def _branches_of(self, case: Case) -> list[int]:
        return [number for origin in case.origins for number in self._branches[origin]]

    def _mask_of(self, preference: Preference) -> int:
        """Its branches, as `branches_on_offer` would have them."""
        bits = {number % m.BRANCH_BITS for case in preference.cases for number in self._branches_of(case)}
        return sum(1 << bit for bit in bits)

    def _preference(self, preference: Preference) -> None:
        code = self._code
        code.line(preference.span, SiteRole.CONDITION)
        cases = [case for case in preference.cases if self._branches_of(case)]
        # A test that does not look at the option is made at most once.
        outcomes = {test: code.keep(_UNTESTED) for case in cases for test in case.tests if not case.looks_in(test)}
        end = code.keep(c.Size(Array.BUILDING))
        best = code.keep(m.HUGE if preference.ranking is Ranking.LOWEST else -m.HUGE)
        at = code.keep(_START)
        with code.loop(c.less(at, end)):
            record = code.keep(c.Load(Array.BUILDING, at))
            branch = code.keep(c.Op(c.Operator.SHIFT_RIGHT, _of_option(record, m.BRANCH), m.BRANCH_SHIFT))
            fits = code.keep(0)
            for case in cases:
                with code.when(reduce(c.either, [c.equal(branch, number) for number in self._branches_of(case)])):
                    self._look_at(case, record)
                    self._test(case, fits, outcomes)
                    if case.key:
                        with code.when(fits):
                            self._rank(preference.ranking, case.key, fits, best, end)
            with code.when(c.negated(fits) if preference.avoids else fits):
                code.add(c.Push(Array.BUILDING, (record,)))
            code.increase(at, 1)
        code.add(c.Set(_START, call("thinned", _START, end)))

    def _look_at(self, case: Case, record: str) -> None:
        code = self._code
        for local, argument in case.shown.items():
            code.places[local] = code.keep(_of_option(record, m.ARGUMENTS + argument))
            if things.may_be_design(local.type):
                self._guess_unless(call("is_known_to", code.places[local], code.keep(_SEAT)))

    def _test(self, case: Case, fits: str, outcomes: Mapping[t.Expression, str]) -> None:
        """The tests are made one by one, so that no guess is made for an option that an open test rules out."""
        code = self._code
        code.add(c.Set(fits, 1))
        for test in case.tests:
            with code.when(fits):
                outcome = outcomes.get(test) or code.keep(_UNTESTED)
                with code.when(c.equal(outcome, _UNTESTED)):
                    self._keep_secrets(test)
                    code.add(c.Set(outcome, code.value(test)))
                code.add(c.Set(fits, outcome))

    def _rank(self, ranking: Ranking, key: t.Expression, fits: str, best: str, end: str) -> None:
        code = self._code
        self._keep_secrets(key)
        score = code.atom_of(key)
        beats = c.less if ranking is Ranking.LOWEST else c.greater
        with code.when(beats(score, best)):
            code.add(c.Set(best, score), c.Truncate(Array.BUILDING, end))
        code.add(c.Set(fits, c.equal(score, best)))

    # ------------------------------------------------------------ secrets

    def _keep_secrets(self, expression: t.Expression) -> None:
        """Asks for a guess, unless the seat knows all that the expression reads."""
        code = self._code
        tallies = self._sight.tallies_in(expression, you=self._strategy.routine.parameters[0])
        if tallies is None:
            self._guess_unless(0)
            return
        for tally in tallies:
            if tally.is_own:
                self._require_known(tally, _YOU)
            else:
                sequences.each_fixture(code, things.players(code), partial(self._require_known, tally))

    def _require_known(self, tally: Tally, player: c.Expr) -> None:
        """The seat must know which faces the player has, and which of those are anywhere but in the zones counted."""
        seat = self._code.keep(_SEAT)
        self._guess_unless(call("is_tracked", player, seat))
        for zone in self._plan.program.kinds["Player"].fields.values():
            if zone.role is FieldRole.ZONE and zone.keeps_secrets and zone not in tally.zones:
                self._guess_unless(call("knows_all_in", c.add(player, self._plan.layout.slots[zone]), seat))
        if self._destroys_things:
            self._guess_unless(call("saw_all_destroyed", player, seat))

    @cached_property
    def _destroys_things(self) -> bool:
        return any(isinstance(node, t.Destroy) for node in t.walk(tuple(self._plan.program.all_routines())))

    def _guess_unless(self, is_known: c.Expr) -> None:
        is_fair = c.either(_IS_GUESSED, is_known)
        self._code.add(c.If(c.negated(is_fair), (c.Return(m.NEEDS_A_GUESS),)))


def _of_option(record: str, offset: int) -> c.Expr:
    return c.Load(Array.OPTIONS, c.add(record, offset))
