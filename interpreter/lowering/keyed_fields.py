"""The order in which the values of a field with keys lie side by side in a record.

There is room for as many players as the game can have, however many play, since settings never move anything.
"""

from itertools import product

from rulebender.dsl.program import Enum, Field, Program

# A seat or a member's name, for each of a field's keys.
Keys = tuple[int | str, ...]


def key_counts(program: Program, field: Field) -> list[int]:
    _, most_seats = program.seats
    return field.key_counts(most_seats)


def all_keys(program: Program, field: Field) -> list[Keys]:
    """Those of each value in turn. A field without keys has just one value."""
    _, most_seats = program.seats
    choices = [list[int | str](key.members if isinstance(key, Enum) else range(most_seats)) for key in field.keys]
    return list(product(*choices))


def indexes_in_use(program: Program, field: Field, seats: int) -> dict[int, Keys]:
    """The keys of each value by its index, but for the values of seats that nobody has taken."""
    in_use = {}
    for index, keys in enumerate(all_keys(program, field)):
        if all(key < seats for key in keys if isinstance(key, int)):
            in_use[index] = keys
    return in_use
