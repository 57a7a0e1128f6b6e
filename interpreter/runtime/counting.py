"""The two ends of a batch of games: listing its seeds, and counting the seeds that came out alike.

A small game is played in less time than Python takes to touch one number, so neither can be left to Python.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import job, mix, push, rows, tree, truncate


def list_seeds() -> None:
    """`job` ends with a first seed and a count, which are replaced by so many seeds in a row."""
    first = job[m.SEEDS]
    count = job[m.SEEDS + 1]
    truncate(job, m.SEEDS)
    for index in range(count):
        push(job, first + index)


def count_alike() -> None:
    """Makes a hash table in `tree`, with an entry for each way in which a seed came out, in the order of first sight.

    A seed may have been played in several ways, and so have several rows. `job` says where each of its words lies.
    """
    chains = job[m.CHAIN_COUNT]
    width = (len(job) - m.WORD_STARTS) // 2
    truncate(tree, 0)
    for _ in range(chains):
        push(tree, 0)
    for index in range(job[m.SEED_COUNT]):
        digest = 0
        for word in range(width):
            digest = (digest * 1021 + (word_of_seed(index, word, width) & 0xFFFFFFFF)) & 0xFFFFFFFFFFFF
        chain = mix(digest, 0) & chains - 1
        entry = tree[chain]
        while entry and not came_out_as(index, entry, width):
            entry = tree[entry + m.NEXT_WAY]
        if entry:
            tree[entry + m.WAY_TIMES] += 1
        else:
            add_way(index, chain, width)


def word_of_seed(index: int, word: int, width: int) -> int:
    return rows[job[m.WORD_STARTS + word] + index * job[m.WORD_STARTS + width + word]]


def came_out_as(index: int, entry: int, width: int) -> int:
    differences = 0
    for word in range(width):
        differences |= tree[entry + m.WAY_WORDS + word] ^ word_of_seed(index, word, width)
    return differences == 0


def add_way(index: int, chain: int, width: int) -> None:
    entry = len(tree)
    push(tree, tree[chain], index, 1)
    for word in range(width):
        push(tree, word_of_seed(index, word, width))
    tree[chain] = entry
