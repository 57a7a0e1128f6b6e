"""Adds the drivers to a lowered program: the functions that play batches of games, search for a move, and hunt.

A driver stands outside the game. It calls `play`, and carries on when that returns because the game is waiting. The
lowering would make it wait too, as it does every caller of a function that waits, so drivers are added afterwards.
"""

from rulebender.dsl import limits
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.runtime import memory_map as m, translate

RANDOM_GAMES = translate.core_name("play_at_random")
BOT_GAMES = translate.core_name("play_with_bots")
LIST_SEEDS = translate.core_name("list_seeds")
COUNT_ALIKE = translate.core_name("count_alike")
DECIDE = translate.core_name("decide")
PRACTISE = translate.core_name("practise")
HUNT = translate.core_name("hunt")
SHORTEN = translate.core_name("shorten")
WALK = translate.core_name("walk")
HUNTING = (HUNT, SHORTEN, WALK)


def with_drivers(compiled: Compiled, *, trained_players: bool = False) -> c.Program:
    """The code of trained players takes time to read and to build, so it is left out unless they are wanted."""
    functions = dict(compiled.core.functions)
    functions["note_metrics"] = _note_metrics(compiled)
    functions["metric_count"] = c.Function((), (c.Return(len(compiled.program.metrics)),))
    features = compiled.plan.layout.features
    folder = None
    waiting = [RANDOM_GAMES, BOT_GAMES, LIST_SEEDS, COUNT_ALIKE, DECIDE]
    if compiled.plan.probes:
        folder = translate.Folder.HUNT
        waiting = list(HUNTING)
    elif trained_players:
        features |= {"trained_players"}
        folder = translate.Folder.LEARNING
        waiting.append(PRACTISE)
    runtime = {translate.core_name(name): name for name in translate.function_names(folder)}
    while waiting:
        name = waiting.pop()
        if name in runtime and name not in functions:
            functions[name] = translate.function(runtime[name], features)
            waiting += functions[name].callees
    return c.Program(functions, compiled.core.tables)


def _note_metrics(compiled: Compiled) -> c.Function:
    """Adds each metric to the row of a finished game. Each has a full budget of steps."""
    body: list[c.Statement] = []
    for metric in compiled.program.metrics.values():
        body.append(c.Store(Array.REGISTERS, m.FUEL, limits.STEPS))
        body.append(c.Push(Array.ROWS, (c.Call(compiled.entry(metric), ()),)))
    return c.Function((), tuple(body))
