"""Who is on whose team, for the zones and fields that are `private to team`.

The script says so in each player's `team`. That is turned into masks whenever it changes, and after a guess.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.knowledge import hand_over, show
from rulebender.interpreter.runtime.lookups import player_at
from rulebender.interpreter.runtime.primitives import data, each, table, uses


def team_of(seat: int) -> int:
    """0 is no team."""
    return table[player_at(seat) + data[data[m.TEAM_FIELD] + m.SLOT]]


def change_teams() -> None:
    """Those who have joined a team see what its zones hold. Those who have left remember what they saw."""
    find_teammates()
    for family in each(data, data[m.FAMILIES]):
        holder = table[family + m.OLDEST]
        while holder:
            hand_over(holder)
            for field in each(data, data[table[holder] + m.ZONES]):
                if data[field + m.SEEN_BY] == m.ITS_TEAM:
                    show_to_viewers(holder + data[field + m.SLOT])
            holder = table[holder + m.SIBLING]


def find_teammates() -> None:
    for seat in range(data[m.SEATS]):
        teammates = 0
        for other in range(data[m.SEATS]):
            if team_of(seat) and team_of(other) == team_of(seat):
                teammates |= 1 << other
        table[player_at(seat) + m.TEAMMATES] = teammates


def show_to_viewers(within: int) -> None:
    thing = table[within + m.FIRST]
    while thing:
        if not lies_unseen(thing):
            show(thing, table[within + m.VIEWERS])
        thing = table[thing + m.NEXT]


# ---------------------------------------------------------------- guessing, where teams are secret


def keep_strangers_out(seat: int) -> None:
    """A seat knows who is on its team. So one who is not, and has just been guessed to be, goes to the next team."""
    field = data[m.TEAM_FIELD]
    lowest = data[field + m.LOWEST]
    own = team_of(seat)
    for other in range(data[m.SEATS]):
        is_teammate = table[player_at(seat) + m.TEAMMATES] >> other & 1
        if own and team_of(other) == own and not is_teammate:
            table[player_at(other) + data[field + m.SLOT]] = lowest + (own - lowest + 1) % data[field + m.GUESSES]


def guess_who_knows(seat: int) -> None:
    """What the others have seen would tell their true teams. So they know only what they see in the guessed ones."""
    find_teammates()
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            hand_over(thing)
            thing = table[thing + m.SIBLING]
    others = data[m.EVERYONE] - (1 << seat)
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            within = table[thing + m.ZONE]
            if within:
                viewers = 0 if lies_unseen(thing) else table[within + m.VIEWERS]
                table[thing + m.KNOWN] = table[thing + m.KNOWN] & 1 << seat | viewers & others
            thing = table[thing + m.SIBLING]


def lies_unseen(thing: int) -> int:
    if uses.unseen:
        return table[thing + m.UNSEEN]
    return 0
