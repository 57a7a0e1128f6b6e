"""Features that add numbers up and compare them, such as the points printed on a player's cards, and who is ahead.

The network could work these out from the others, but only roughly, and a game is often won by one point.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.runtime.learning.features import notice, outline_of, whose
from rulebender.interpreter.runtime.lookups import player_at
from rulebender.interpreter.runtime.primitives import data, each, learnt, table, thoughts


def totals_of(trait: int) -> int:
    return p.TOTALS + learnt[trait + p.TRAIT_TOTAL] * limits.PLAYERS


def add_to_totals(face: int, count: int, seat: int) -> None:
    for trait in each(learnt, learnt[outline_of(face) + p.SUMMED]):
        thoughts[totals_of(trait) + seat] += count * data[face + learnt[trait + p.TRAIT_SLOT]]


def notice_totals(seat: int) -> None:
    """It leaves them at 0."""
    for trait in each(learnt, learnt[p.ALL_SUMMED]):
        totals = totals_of(trait)
        own = thoughts[totals + seat]
        for other in range(data[m.SEATS]):
            player = whose(player_at(other), seat)
            total = thoughts[totals + other]
            thoughts[totals + other] = 0
            if total:
                notice(p.TOTAL + player, trait, 0, 0, total)
            if total != own:
                notice(p.TOTAL_LEAD + player, trait, 0, 0, own - total)


def notice_leads(seat: int) -> None:
    """In each of the players' numbers that everybody sees."""
    own = player_at(seat)
    for field in each(data, data[table[own] + m.VARS]):
        if data[field + m.SEEN_BY] == m.ALL and data[field + m.HOLDS] == m.PLAIN and not data[field + m.IS_LIST]:
            for other in range(data[m.SEATS]):
                player = player_at(other)
                lead = table[own + data[field + m.SLOT]] - table[player + data[field + m.SLOT]]
                if lead:
                    notice(p.LEAD + whose(player, seat), field, 0, 0, lead)
