"""How lasting blocks begin and end."""

from attrs import evolve

from rulebender.dsl.program import Local, Routine, Timing, Until, tree as t

from . import expressions, hooks, looking_back, statements
from .frames import Frame
from .looking_back import Departure
from .table import Block, Table, Thing, Value


def begin(frame: Frame, node: t.Lasting) -> None:
    game = frame.game
    awaited = expressions.evaluate(frame, node.leaves) if node.leaves else None
    kept = {local: False if local is node.armed else expressions.local(frame, local) for local in node.captures}
    block = Block(node, frame.source, next(game.clock), awaited)
    game.table = evolve(game.table, in_force=(*game.table.in_force, block)).with_kept(block, kept)
    if node.until is Until.LEAVES and not game.table.is_in_play(awaited):
        game.ended_by[block] = (awaited, None)
        end(frame, [block])


def end(frame: Frame, blocks: list[Block]) -> None:
    """All of them end, and only then do their `afterwards` run, oldest first."""
    ending = [block for block in frame.table.in_force if block in blocks]
    _stop(frame, ending)
    for block in ending:
        run_afterwards(frame, block)


def _stop(frame: Frame, blocks: list[Block]) -> None:
    others = tuple(block for block in frame.table.in_force if block not in blocks)
    frame.game.table = evolve(frame.table, in_force=others)


def run_afterwards(frame: Frame, block: Block) -> None:
    if afterwards := block.node.afterwards:
        frame.game.note("afterwards")
        statements.run_routine(Frame(frame.game, {}, afterwards, source=block.source, block=block), afterwards)


def kept(frame: Frame, local: Local) -> Value:
    """A block lets go of a card that leaves play. Only its triggers still read it, and the earlier ones miss it."""
    value = frame.table.kept[frame.block][local]
    if frame.routine is frame.block.node.afterwards and looking_back.is_stand_in(frame.game, value):
        return None
    left, departure = frame.game.ended_by.get(frame.block, (None, None))
    if value != left or frame.block in frame.table.in_force:
        return value
    if not frame.triggered or not departure:
        return None
    return value if frame.triggered > departure.time else looking_back.stand_in(frame.game, departure)


def run_timers(frame: Frame, timing: Timing, routine: Routine, arguments: tuple[Value, ...]) -> None:
    """The checker has spelt out each duration as hooks on the start or the end of an effect."""
    over = []
    for timer in hooks.applying(frame, timing, routine, arguments):
        if timer.block.node.until is Until.END_NEXT and timing is Timing.STARTS:
            frame.game.table = frame.table.with_kept(timer.block, {timer.block.node.armed: True})
        else:
            frame.game.note(timer)
            over.append(timer.block)
    end(frame, over)


def use_up(frame: Frame, block: Block | None) -> None:
    """A `once` block stops before its hook runs, so that the hook cannot set itself off."""
    if block and block.node.once:
        frame.game.note("once used")
        frame.game.used_up[block] = block in frame.table.in_force
        _stop(frame, [block])


def after_use(frame: Frame, block: Block | None) -> None:
    if frame.game.used_up.get(block):
        run_afterwards(frame, block)


def mentioning(table: Table, thing: Thing) -> list[Block]:
    return [block for block in table.in_force if thing == block.awaited or table.keeps(block, thing)]


def end_for_leaving(frame: Frame, thing: Thing, departure: Departure | None) -> None:
    game = frame.game
    blocks = mentioning(game.table, thing)
    game.ended_by |= dict.fromkeys(blocks, (thing, departure))
    if game.held:
        _stop(frame, blocks)
        game.held.blocks.extend(blocks)
    else:
        end(frame, blocks)
