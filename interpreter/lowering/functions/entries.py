"""The functions that are called by name from outside a program, or from the runtime."""

from typing import assert_never

from rulebender.dsl.program import Program, Role, Routine
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs.sequences import StoredList, each_stored
from rulebender.interpreter.lowering.constructs.statements import end_game
from rulebender.interpreter.lowering.functions.hook_wrappers import uses_old
from rulebender.interpreter.lowering.functions.routines import new_function
from rulebender.interpreter.lowering.functions.strategies import follow_strategy
from rulebender.interpreter.lowering.memory import data
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.lowering.settings import AllStartingLists
from rulebender.interpreter.lowering.symbols import Entry, InvariantCheck, OwnCode
from rulebender.interpreter.runtime import memory_map as m

_NO_SEAT = -1


def entry(plan: Plan, which: Entry) -> c.Function:
    match which:
        case Entry.SET_UP:
            return _set_up(plan)
        case Entry.PLAY:
            return _play(plan)
        case Entry.SCORE:
            return _score(plan)
        case Entry.CHECK_INVARIANTS:
            return _check_invariants(plan)
        case Entry.OWN_ABILITIES:
            return _own_abilities(plan)
        case Entry.FOLLOW_STRATEGY:
            return follow_strategy(plan)
        case _:
            assert_never(which)


def call_with_a_thing(plan: Plan, routine: Routine) -> c.Function:
    """A function that hands its one argument on to a routine, with the routine's hooks."""
    return c.Function(("thing",), (c.Return(c.Call(plan.entry(routine), ("thing",))),))


def score_of(program: Program) -> Routine | None:
    """The value that bots judge a position by, if the script has one. Any other `score` is the script's own affair."""
    routine = program.routines.get("score")
    if not routine or routine.role is not Role.VALUE:
        return None
    if [local.type for local in routine.parameters] != [program.kinds["Player"]]:
        return None
    return routine


def _without_a_routine(plan: Plan) -> FunctionBuilder:
    return new_function(plan, Routine("", plan.thing.span, Role.GAME))


def _set_up(plan: Plan) -> c.Function:
    """Makes the game, the cells and the players, in the order that gives them the addresses in the layout."""
    cell_faces: list[int] = []
    for faces in plan.grids.values():
        cell_faces += faces
    cells = StoredList(Array.DATA, plan.listed(cell_faces))

    code = _without_a_routine(plan)
    code.run("make_fixture", plan.game, _NO_SEAT)
    each_stored(code, cells, lambda face: code.run("make_fixture", face, _NO_SEAT))
    for seat, face in enumerate(plan.players):
        with code.when(c.less(seat, data(m.SEATS))):
            code.run("make_fixture", face, seat)
    if "stored_lists" in plan.layout.features:
        words = code.keep(data(plan.reserve([AllStartingLists()])))
        code.add(c.Copy(Array.TABLE, Array.DATA, c.add(words, 1), data(words)))
    return code.function()


def _play(plan: Plan) -> c.Function:
    """A game that runs to the end of its block has the ending `finished`."""
    main = plan.program.main
    assert main
    code = new_function(plan, main)
    code.add(c.Do(c.Call(plan.symbols.name(OwnCode(main)), ())))
    end_game(code, plan.program.enums["Ending"].members["finished"], m.OVER)
    return code.function()


def _score(plan: Plan) -> c.Function:
    score = score_of(plan.program)
    if not score:
        return c.Function(("player",), ())
    return call_with_a_thing(plan, score)


def _own_abilities(plan: Plan) -> c.Function:
    assert plan.layout.abilities
    own_code = plan.symbols.name(OwnCode(plan.layout.abilities))
    return c.Function(("thing",), (c.Return(c.Call(own_code, ("thing",))),))


def _check_invariants(plan: Plan) -> c.Function:
    """Checks those that must hold at every decision. The others are checked around their effects."""
    standing = [invariant for invariant in plan.program.invariants.values() if not invariant.target]
    code = _without_a_routine(plan)
    looks_at_old = any(map(uses_old, standing))
    if looks_at_old:
        code.run("recall_last_check")
    for invariant in standing:
        code.add(c.Do(c.Call(plan.symbols.name(InvariantCheck(invariant.routine)), ())))
    if looks_at_old:
        code.run("note_check")
    return code.function()
