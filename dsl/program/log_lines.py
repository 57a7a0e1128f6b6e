"""Which statements a `log` line speaks for, so that the log need not describe them too.

In an effect or a hook, a `log` speaks for all the moves and changes, and for the choices above it. One in a menu's
option speaks only for that option, so the menu itself is told unless every option has one. The `game` block is the
whole game, so there a `log` speaks only for its own block, and not for the loops and menus in it.
"""

from collections.abc import Iterator

from attrs import frozen

from rulebender.dsl.parsing.tags import Role
from rulebender.dsl.program import tree as t
from rulebender.dsl.program.declarations import Routine
from rulebender.dsl.source import Span

_LOOPS = (t.For, t.Repeat, t.While)


@frozen
class SpokenFor:
    """Whether a `log` line speaks for a statement's moves and changes, and for its choices."""

    changes: bool = False
    choices: bool = False


def spoken_for(routine: Routine) -> dict[Span, SpokenFor]:
    """By the place of each of the routine's own statements."""
    is_game = routine.role is Role.GAME
    return dict(_in_block(routine.body, SpokenFor(changes=not is_game and _has_log(routine.body)), is_game))


def last_lines(routine: Routine) -> dict[tuple[str, int], int]:
    """For the file and first line of each statement, the line of the last statement in its blocks."""
    found: dict[tuple[str, int], int] = {}
    for node in t.walk(routine.body):
        if isinstance(node, t.Statement):
            start = (node.span.source.name, node.span.line)
            inner = [part.span.line for part in t.walk(node) if isinstance(part, t.Statement)]
            found[start] = max(found.get(start, 0), node.span.line, *inner)
    return found


def _in_block(block: t.Block, outer: SpokenFor, is_game: bool) -> Iterator[tuple[Span, SpokenFor]]:
    changes = outer.changes or any(isinstance(statement, t.Log) for statement in block)
    log_follows = outer.choices
    for statement in reversed(block):
        is_menu = isinstance(statement, t.Menu | t.Offer)
        is_apart = is_game and (is_menu or isinstance(statement, _LOOPS))
        logs = isinstance(statement, t.Log) or (not is_game and _has_log((statement,)))
        if is_menu:
            all_options_log = all(map(_has_log, t.blocks_in(statement)))
            yield statement.span, SpokenFor(changes, all_options_log or (log_follows and not is_game))
        else:
            yield statement.span, SpokenFor(changes, log_follows or logs)
        for inner in _own_blocks(statement):
            inherited = SpokenFor() if is_apart else SpokenFor(changes, log_follows)
            if is_menu and _has_log(inner):
                inherited = SpokenFor(True, inherited.choices)
            yield from _in_block(inner, inherited, is_game)
        log_follows = log_follows or logs


def _own_blocks(statement: t.Statement) -> list[t.Block]:
    """The hooks of a lasting block are routines of their own."""
    return [] if isinstance(statement, t.Lasting) else t.blocks_in(statement)


def _has_log(block: t.Block) -> bool:
    """Leaving aside those in options."""
    for statement in block:
        if isinstance(statement, t.Log):
            return True
        if not isinstance(statement, t.Menu | t.Offer) and any(map(_has_log, _own_blocks(statement))):
            return True
    return False
