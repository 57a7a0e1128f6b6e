"""Turns a game into one that a seat cannot tell from it, using nothing that the seat does not know.

The test of that is simple. Take two games that the seat cannot tell apart: its guesses of them must be the same game.
So every step here goes by ids, which the seat sees, and never by addresses, which follow the order of creation.

    dealing.py         deals the faces that the seat does not know, and draws the secret fields
    guessing_facts.py  mends that deal to obey the facts that the seat has been told
    reworking.py       works out again the secrets that the script is holding
    guessing_hooks.py  leaves out the lasting blocks and triggers that the seat cannot know of
    guessing_picks.py  forgets which card was picked in secret
    guessing_lists.py  forgets where the cards in a list went in a shuffle
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.chance import sow
from rulebender.interpreter.runtime.dealing import deal_unknown
from rulebender.interpreter.runtime.guessing_hooks import drop_unknown_blocks, drop_unknown_triggers
from rulebender.interpreter.runtime.guessing_lists import lose_track_of_listed
from rulebender.interpreter.runtime.guessing_picks import guess_picks
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    data,
    each,
    fail,
    notes,
    push,
    registers,
    sort,
    table,
    tallies,
    truncate,
    uses,
)
from rulebender.interpreter.runtime.reworking import rework_notes
from rulebender.interpreter.runtime.teams import guess_who_knows, keep_strangers_out


def guess(seat: int, seed: int) -> None:
    """The caller then answers AGAIN, so that the options are those of the guessed world."""
    if uses.notes and registers[m.TOO_MANY_NOTES]:
        fail(m.TOO_MANY_SECRETS)
    forget_luck()
    drop_unknown_blocks(seat)
    drop_unknown_triggers(seat)
    is_any_picked = guess_faces(seat, seed)
    if uses.notes and len(notes):
        rework_notes(seat)
        forget_luck()
    if is_any_picked:
        guess_picks(seat)
    if uses.order_of_making:
        for family in each(data, data[m.FAMILIES]):
            forget_order_of_making(family, seat)
    if uses.secret_teams:
        guess_who_knows(seat)
    registers[m.GUESSER] = 1 << seat


def guess_faces(seat: int, seed: int) -> int:
    """The part that changes only the table. It says whether any thing has been picked unseen."""
    sow(seed)
    registers[m.GUESS_COUNT] += 1
    registers[m.GUESSER] = 0
    is_any_picked = deal_unknown(seat)
    if uses.secret_teams:
        keep_strangers_out(seat)
    if uses.stored_lists:
        lose_track_of_listed(seat)
    return is_any_picked


def forget_luck() -> None:
    """How often each key of chance has been used may be a secret."""
    truncate(tallies, 0)
    push(tallies, 0, 0, 0, 0, 0, 0, 0, 0)
    while len(tallies) < m.TALLY_SLOTS:  # copying is far quicker than setting each
        copy(tallies, tallies, 0, len(tallies))


def forget_order_of_making(family: int, seat: int) -> None:
    """`every Card` goes through a family's chain, where a thing's place would tell its true face.

    So the unknown things change places in the chain, to lie in the order of the faces that they have been dealt.
    """
    in_order = len(building)
    thing = table[family + m.OLDEST]
    while thing:
        if not table[thing + m.KNOWN] >> seat & 1:
            rank = data[table[thing] + m.NUMBER] << 20 | table[thing + m.ID] & 0xFFFFF
            push(building, rank << m.ADDRESS_BITS | thing)
        thing = table[thing + m.SIBLING]
    sort(building, in_order)

    chain = len(building)
    unplaced = in_order
    thing = table[family + m.OLDEST]
    while thing and chain > in_order:
        if table[thing + m.KNOWN] >> seat & 1:
            push(building, thing)
        else:
            push(building, building[unplaced] & m.ADDRESS_MASK)
            unplaced += 1
        thing = table[thing + m.SIBLING]

    link = family + m.OLDEST
    for at in range(chain, len(building)):
        table[link] = building[at]
        table[family + m.NEWEST] = building[at]
        link = building[at] + m.SIBLING
        table[link] = 0
    truncate(building, in_order)
