"""The circumstances in which each block of a card's script has run: how high and how low each number near it was.

Many bugs are a sound line in odd circumstances, such as with an empty hand, or on a card that is nearly dead. The
hand may often have been empty, and the line often have run, so neither mark alone leads there.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.builtin_functions import controller
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.marks import offer_extremes
from rulebender.interpreter.runtime.primitives import data, each, job, marks, table


def note_circumstances(block: int, card: int) -> None:
    """`block` is the mark that stands for it."""
    if not job[h.BASE] or card <= 0:
        return
    marks[block + h.RUNS] += 1
    note_numbers_of(block, card, 0)
    player = controller(card)
    if player and player != card:
        note_numbers_of(block, player, 1)


def note_numbers_of(block: int, thing: int, is_player: int) -> None:
    face = table[thing]
    for field in each(data, data[face + m.VARS]):
        if data[field + m.HOLDS] == m.PLAIN and not data[field + m.IS_LIST]:
            offer_extremes(h.CIRCUMSTANCE, block, field, table[thing + data[field + m.SLOT]])
    in_hand = 0
    in_piles = 0
    for field in each(data, data[face + m.ZONES]):
        own_zone = thing + data[field + m.SLOT]
        offer_extremes(h.CIRCUMSTANCE, block, field, table[own_zone + m.SIZE])
        if data[field + m.SEEN_BY] == m.ITS_OWNER:
            in_hand += table[own_zone + m.SIZE]
        elif not table[own_zone + m.IN_PLAY]:
            in_piles += table[own_zone + m.SIZE]
    if is_player:  # whose piles may refill one another
        offer_extremes(h.CIRCUMSTANCE, block, 0, in_piles)
        offer_extremes(h.CIRCUMSTANCE, block, 1, in_piles + in_hand)
