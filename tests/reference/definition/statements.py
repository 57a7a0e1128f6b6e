"""What each statement does, and a whole game."""

from contextlib import suppress
from itertools import product
from typing import assert_never

from rulebender.dsl.program import Assignment, Design, Kind, Outcome, Routine, tree as t

from . import choices, expressions, facts, lasting, looking_back, menus, operators, triggers, zones
from .frames import Failure, Frame, Game, GameOver, nothing
from .table import GAME, Thing, Value, constant


class _Break(Exception):
    pass


class _Return(Exception):
    """It holds the result."""


def play(game: Game) -> None:
    """Always raises `GameOver` or `Failure`."""
    program = game.program
    zones.make(game, _design(program.kinds["Game"], program.title))
    for grid in program.grids.values():
        places = product(range(1, grid.rows + 1), range(1, grid.columns + 1))
        cells = (_design(grid.kind, f"{chr(ord('a') + x - 1)}{y}", column=x, row=y) for y, x in places)
        game.cells[grid] = tuple(zones.make(game, cell) for cell in cells)
    players = (_design(program.kinds["Player"], f"Player {seat + 1}", seat=seat) for seat in range(program.seats[0]))
    game.players = tuple(zones.make(game, player) for player in players)

    frame = Frame(game, routine=program.main)
    run_routine(frame, program.main)
    _end(frame, t.End(program.main.span, program.enums["Ending"].members["finished"], Outcome.NONE, None))


def _design(kind: Kind, name: str, **printed: int) -> Design:
    return Design(name, kind.span, kind, {kind.find(word): value for word, value in printed.items()})


def run_routine(frame: Frame, routine: Routine) -> Value:
    try:
        run(frame, routine.body)
    except _Return as returned:
        return returned.args[0]
    return nothing(routine.result)


def run(frame: Frame, block: t.Block) -> None:
    for node in block:
        frame.game.note(node)
        _statement(frame, node)


def _statement(frame: Frame, node: t.Statement) -> None:
    def value_of(part: t.Expression | None) -> Value:
        return expressions.evaluate(frame, part) if part else None

    match node:
        case t.Let():
            frame.locals[node.local] = value_of(node.value)
        case t.Assign():
            _assign(frame, node)
        case t.Do():
            value_of(node.call)
        case t.If():
            run(frame, next((body for condition, body in node.branches if value_of(condition)), node.otherwise))
        case t.For():
            with suppress(_Break):
                for item in expressions.selected(frame, node.each):
                    frame.locals[node.each.local] = item
                    run(frame, node.body)
        case t.Repeat():
            with suppress(_Break):
                for _ in range(value_of(node.times)):
                    run(frame, node.body)
        case t.While():
            with suppress(_Break):
                while expressions.holds(frame, node.condition):
                    run(frame, node.body)
        case t.Break():
            raise _Break
        case t.Return():
            raise _Return(value_of(node.value))
        case t.Move():
            things, zone, position = value_of(node.what), value_of(node.zone), value_of(node.position)
            for index, thing in enumerate(expressions.as_list(things)):
                zones.move(frame, thing, zone, None if position is None else max(position, 1) + index, node.unseen)
        case t.Shuffle():
            choices.shuffle(frame, value_of(node.zone))
        case t.Show():
            things = expressions.as_list(value_of(node.what))
            players = expressions.as_list(value_of(node.player)) if node.player else frame.game.players
            for thing in things:
                zones.show(frame.game, thing, players)
        case t.Tell():
            facts.tell(frame, node)
        case t.Destroy():
            for thing in expressions.as_list(value_of(node.what)):
                zones.destroy(frame, thing)
        case t.Log():
            frame.game.log.append(expressions.text(frame, node.text))
        case t.Fail():
            raise Failure(expressions.text(frame, node.text))
        case t.End():
            _end(frame, node)
        case t.AtOnce():
            triggers.at_once(frame, node.body)
        case t.Menu():
            menus.run(frame, node)
        case t.Lasting():
            lasting.begin(frame, node)
        case t.Expire():
            lasting.end(frame, [frame.block])
        case t.Offer() | t.Forbid():
            raise AssertionError("a menu reads these, and nothing runs them")
        case _:
            assert_never(node)


def _assign(frame: Frame, node: t.Assign) -> None:
    """The right side is worked out first."""
    target = node.target
    amount = expressions.evaluate(frame, node.value)
    if isinstance(target, t.Get):
        value = _assigned(frame, node.operator, expressions.local(frame, target.local), amount)
        if target.local in frame.locals:
            frame.locals[target.local] = value
        else:
            frame.game.table = frame.table.with_kept(frame.block, {target.local: value})
        return
    thing = expressions.holder_of(frame, target)
    if not isinstance(thing, Thing):
        raise Failure(f"cannot change the `{target.field.name}`")
    slot = expressions.slot_of(frame, target)
    value = _assigned(frame, node.operator, looking_back.read(frame, target, thing, slot), amount)
    if target.field.bounds:
        low, high = map(constant, target.field.bounds)
        if not all(low <= number <= high for number in expressions.as_list(value)):
            raise Failure("must stay within")
    looking_back.write(frame, target, thing, slot, frame.table.without_the_gone(value))
    facts.lapse(frame.game, thing, slot)


def _assigned(frame: Frame, operator: Assignment, old: Value, amount: Value) -> Value:
    match operator:
        case Assignment.SET:
            return amount
        case Assignment.ADD:
            return operators.plus(old, amount)
        case Assignment.SUBTRACT:
            return operators.minus(frame.table, old, amount)
        case _:
            assert_never(operator)


def _end(frame: Frame, node: t.End) -> None:
    game = frame.game
    kinds = game.program.kinds
    if node.players:
        named = expressions.as_list(expressions.evaluate(frame, node.players))
        theirs = 1 if node.outcome is Outcome.WON else -1
        for player in game.players:
            payoff = theirs if player in named else -theirs
            game.table = game.table.with_value(player, (kinds["Player"].find("payoff"), ()), payoff if named else 0)
    game.table = game.table.with_value(GAME, (kinds["Game"].find("ending"), ()), node.ending)
    raise GameOver(node.outcome is not Outcome.UNFINISHED)
