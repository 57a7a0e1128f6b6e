"""The two ends of a batch of games: listing its seeds, and counting the seeds that came out alike.

A small game is played in less time than Python takes to touch one number, so neither can be left to Python.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import copy, job, push, rows, saved, tree, truncate


def list_seeds() -> None:
    """`job` ends with a first seed and a count, which are replaced by so many seeds in a row."""
    first = job[m.SEEDS]
    count = job[m.SEEDS + 1]
    truncate(job, m.SEEDS)
    for index in range(count):
        push(job, first + index)


def count_alike() -> None:
    """Makes a hash table in `tree`, with an entry for each different row, in the order of first sight."""
    if len(job) > m.ROW_WIDTHS:
        join_rows()
    chains = job[m.CHAIN_COUNT]
    width = job[m.WORDS_OF_A_SEED]
    truncate(tree, 0)
    for _ in range(chains):
        push(tree, 0)
    for index in range(job[m.SEED_COUNT]):
        row = index * width
        chain = hash_of_row(row, width) & chains - 1
        entry = tree[chain]
        while entry and not is_way_of_row(entry, row, width):
            entry = tree[entry + m.NEXT_WAY]
        if entry:
            tree[entry + m.WAY_TIMES] += 1
        else:
            entry = len(tree)
            push(tree, tree[chain], index, 1)
            copy(tree, rows, row, width)
            tree[chain] = entry


def join_rows() -> None:
    """Makes one row of all that a seed has. `saved` has every seed's first row, then every seed's second, and so on."""
    truncate(rows, 0)
    seeds = job[m.SEED_COUNT]
    for index in range(seeds):
        start = 0
        for column in range(m.ROW_WIDTHS, len(job)):
            copy(rows, saved, start + index * job[column], job[column])
            start += seeds * job[column]


def hash_of_row(row: int, width: int) -> int:
    """It stays far below 64 bits, so both engines agree on it."""
    digest = 0
    for at in range(row, row + width):
        digest = ((digest + rows[at]) & 0xFFFFFFFF) * 0x3779B1
    return digest >> 19


def is_way_of_row(entry: int, row: int, width: int) -> int:
    for word in range(width):
        if tree[entry + m.WAY_WORDS + word] != rows[row + word]:
            return 0
    return 1
