"""What no game of a hunt reached, so that a pass is not taken for more than it is.

Only real games count here. A scenario may lay out a table that legal play never comes to.
"""

from collections.abc import Collection, Iterator
from itertools import combinations

from attrs import frozen

from rulebender.dsl.program import Design, Program, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter.hunts import Reach
from rulebender.interpreter.inspection import SiteRole
from rulebender.workbench.testing.coverage import unused_cards
from rulebender.workbench.testing.reachable_code import reached_from

_MOST_CARDS_TO_PAIR = 300


@frozen
class Unreached:
    """Cards are `absent` if they were never on the table, and `idle` if they were, but none of their script ran.

    The `options` of those are left out. `pairs` counts those of the cards that met any other.
    """

    endings: list[str]
    absent: list[str]
    idle: list[str]
    options: list[Span]
    pairs: int
    pairs_met: int
    strangers: list[tuple[str, str]]  # the pairs that never met, unless there are very many cards
    lost_count: bool  # if so, more pairs may have met than `pairs_met`


def unreached(program: Program, reach: Reach) -> Unreached:
    unused = unused_cards(program, reach)
    taken = {site.span for site in reach.sites if site.role is SiteRole.OPTION}
    options = [span for span in dict.fromkeys(_options(program, unused)) if span not in taken]
    mixers = sorted({design for pair in reach.pairs for design in pair}, key=lambda design: design.name)
    return Unreached(
        endings=[name for name in _endings(program) if name not in reach.endings],
        absent=[name for name, was_on_the_table in unused.items() if not was_on_the_table],
        idle=[name for name, was_on_the_table in unused.items() if was_on_the_table],
        options=sorted(options, key=lambda span: (span.source.name, span.start)),
        pairs=len(mixers) * (len(mixers) - 1) // 2,
        pairs_met=len(reach.pairs),
        strangers=_strangers(mixers, reach) if len(mixers) <= _MOST_CARDS_TO_PAIR and not reach.lost_count else [],
        lost_count=reach.lost_count,
    )


def _endings(program: Program) -> list[str]:
    """`finished` is every game's, and so is no gap unless the script names it."""
    named = {node.ending.name for node in t.walk(tuple(program.all_routines())) if isinstance(node, t.End)}
    return [name for name in program.enums["Ending"].members if name != "finished" or name in named]


def _options(program: Program, cards_left_out: Collection[str]) -> Iterator[Span]:
    for routine in reached_from([*program.entry_points(), *program.routines.values()]):
        if routine.card in cards_left_out:
            continue
        for node in t.walk(routine):
            if isinstance(node, t.Menu):
                yield from (option.label.span for option in node.options)
            elif isinstance(node, t.Offer) and node.is_new:
                yield node.option.label.span


def _strangers(cards: list[Design], reach: Reach) -> list[tuple[str, str]]:
    apart = (pair for pair in combinations(cards, 2) if frozenset(pair) not in reach.pairs)
    return [(one.name, other.name) for one, other in apart]
