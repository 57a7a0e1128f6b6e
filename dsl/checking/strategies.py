"""Checks `strategy` declarations. preferences.py checks their lines."""

from rulebender.dsl import limits
from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.declarations import Declarations
from rulebender.dsl.checking.preferences import PreferenceChecker
from rulebender.dsl.checking.statements import before_play, checker_for
from rulebender.dsl.diagnostics import plural
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import INT, Local, Param, Role, Routine, tree as t
from rulebender.dsl.program.strategies import BuiltInPlayer, Handover, LastResort, Strategy

_NAMES_OF_PLAYERS = (*BuiltInPlayer, "bot", "human")


def check_all(context: Context, declarations: Declarations) -> None:
    """All other code must have been checked, so that every option is known."""
    if not any(declarations.all(s.Strategy)):
        return
    checker = PreferenceChecker(context)
    nodes = declarations.latest(s.Strategy)
    strategies = context.program.strategies
    for name, node in nodes.items():
        strategies[name] = _declare(context, node)
    for name, node in nodes.items():
        strategy = strategies[name]
        strategy.preferences = [checker.preference(line, strategy) for line in node.preferences]
        if node.otherwise:
            strategy.otherwise = _otherwise(context, strategy, node.otherwise)
    for name, node in nodes.items():
        if node.otherwise and _comes_back(strategies[name]):
            context.error(node.otherwise.name.span, f"this leads back to `{name}`, so it would never end")
            strategies[name].otherwise = LastResort()


def _declare(context: Context, node: s.Strategy) -> Strategy:
    name = node.name
    if name.name.lower() in _NAMES_OF_PLAYERS:
        context.error(name.span, f"`{name.name}` is the name of a built-in player")
    if len(node.parameters) > limits.STRATEGY_ARGUMENTS:
        context.error(name.span, f"a strategy takes at most {limits.STRATEGY_ARGUMENTS} numbers", "use params instead")

    parameters = {"you": Local("you", name.span, context.program.kinds["Player"])}
    defaults = []
    for written in node.parameters:
        word = written.name.name
        if word in parameters:
            context.error(written.name.span, f"`{word}` is already the name of something here")
            continue
        parameters[word] = Local(word, written.name.span, INT)
        default = constant(context, before_play(context, written.span).expect(written.value, INT))
        defaults.append(default if isinstance(default, int | Param) else 0)

    routine = Routine(name.name, node.span, Role.STRATEGY, tuple(parameters.values()))
    if node.says:
        routine.says = t.Text(node.says.span, (node.says.text,))
    return Strategy(routine, tuple(defaults))


def _otherwise(context: Context, strategy: Strategy, node: s.Otherwise) -> Handover | LastResort:
    word = node.name.name
    if word in list(BuiltInPlayer):
        return _last_resort(context, BuiltInPlayer(word), node)
    other = context.program.strategies.get(word)
    if not other:
        known = [*BuiltInPlayer, *context.program.strategies]
        hint = "name a strategy, or `random`, `greedy` or `mcts`"
        context.unknown(node.name.span, word, f"there is no strategy named `{word}`", known, hint)
        return LastResort()

    context.refer(node.name.span, other.routine)
    if extra := node.arguments[len(other.defaults) :]:
        context.error(extra[0].span, f"this is one too many: `{word}` takes {plural(len(other.defaults), 'number')}")
    code = checker_for(context, strategy.routine, pure="a strategy")
    arguments = [code.expect(argument, INT) for argument in node.arguments]
    arguments += (t.Const(node.name.span, INT, default) for default in other.defaults[len(arguments) :])
    strategy.routine.body = tuple(t.Do(argument.span, argument) for argument in arguments)
    return Handover(other, tuple(arguments))


def _last_resort(context: Context, player: BuiltInPlayer, node: s.Otherwise) -> LastResort:
    match node.arguments:
        case ():
            return LastResort(player)
        case (s.Number(value=iterations),) if player is BuiltInPlayer.MCTS and 1 <= iterations <= limits.ITERATIONS:
            return LastResort(player, iterations)
    if player is BuiltInPlayer.MCTS:
        message = f"`mcts` takes a number of iterations from 1 to {limits.ITERATIONS}"
        context.error(node.arguments[0].span, message, "as in `mcts(2000)`")
    else:
        context.error(node.arguments[0].span, f"`{player}` takes no numbers")
    return LastResort(player)


def _comes_back(start: Strategy) -> bool:
    passed = set()
    strategy = start
    while isinstance(strategy.otherwise, Handover) and strategy not in passed:
        passed.add(strategy)
        strategy = strategy.otherwise.strategy
        if strategy is start:
            return True
    return False
