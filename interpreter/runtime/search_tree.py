"""What the search has learnt, and which option it should try next.

The tree is a hash table. A node is one option of one seat, keyed by all that the seat has witnessed in the iteration so
far. So a seat's statistics are shared between worlds that it cannot tell apart, and it cannot answer a secret move.
Nodes have no lasting links: ABOVE only chains those of the present iteration, for `credit`.

Fractions are in fixed point, with UNIT for 1.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.option_keys import option_key
from rulebender.interpreter.runtime.primitives import (
    bit_length,
    copy,
    data,
    job,
    mix,
    options,
    push,
    registers,
    saved,
    square_root,
    tree,
    truncate,
)


def clear_tree(option_count: int) -> None:
    """Leaves empty buckets, and after them room for the contenders. The ranges are emptied too."""
    buckets = 4
    while buckets < option_count + job[m.BUDGET] and buckets < m.MOST_BUCKETS:
        buckets *= 2
    truncate(tree, 0)
    for _ in range(buckets + option_count):
        push(tree, 0)
    job[m.BUCKETS] = buckets
    for bounds in range(m.RANGES, m.RANGES + m.RANGES_SIZE * data[m.SEATS], m.RANGE_SIZE):
        job[bounds + m.LOW] = 2 * limits.NUMBER
        job[bounds + m.HIGH] = -2 * limits.NUMBER


def find_node(key: int) -> int:
    node = tree[key & job[m.BUCKETS] - 1]
    while node and tree[node + m.NODE_KEY] != key:
        node = tree[node + m.CHAIN]
    return node


def add_node(key: int, index: int) -> int:
    """A node for an option of the present decision, which has been offered once and never tried."""
    node = len(tree)
    bucket = key & job[m.BUCKETS] - 1
    push(tree, key, tree[bucket], 0, registers[m.ASKED], index)  # NODE_KEY to INDEX
    push(tree, 0, 1, -1, 0, 0)  # VISITS to SCORES
    tree[bucket] = node
    return node


def select() -> int:
    """An option that has not been tried here, or else the one with the highest upper confidence bound.

    Its node becomes the last of the iteration's path.
    """
    mover = registers[m.ASKED]
    width = registers[m.WIDTH]
    records = len(saved)
    copy(saved, options, 0, len(options))
    best = 0
    best_key = 0
    highest = -1
    for index in range(len(options) // width):
        key = mix(job[m.CONTEXTS + mover], option_key(records + index * width, mover))
        node = find_node(key)
        is_tried = node and tree[node + m.VISITS]
        bound = upper_bound(node) if is_tried else untried_bound(key)
        if bound > highest:
            best = index
            best_key = key
            highest = bound
    truncate(saved, records)
    extend_path(best_key, best)
    return best


def extend_path(key: int, index: int) -> None:
    """Makes an option's node, which may be new, the last of the iteration's path."""
    node = find_node(key) or add_node(key, index)
    tree[node + m.ABOVE] = job[m.PATH]
    job[m.PATH] = node


def untried_bound(key: int) -> int:
    """Above that of any option that has been tried, and among the others, drawn by lot."""
    return 1 << 40 | mix(key, registers[m.SEED]) >> 24


def upper_bound(node: int) -> int:
    """An option is not there in every world, so it is weighed against the iterations in which it was on offer."""
    if tree[node + m.OFFERED_AT] != job[m.STEPS_LEFT]:
        tree[node + m.OFFERED_AT] = job[m.STEPS_LEFT]
        tree[node + m.OFFERS] += 1
    doubt = square_root(logarithm(tree[node + m.OFFERS]) * m.UNIT // tree[node + m.VISITS])
    return worth(node) + doubt * m.EXPLORATION // m.UNIT


def worth(node: int) -> int:
    """From 0 to UNIT: the mean payoff and the mean score, each within the range met so far. Payoffs count double."""
    payoff_range = m.RANGES + m.RANGES_SIZE * tree[node + m.MOVER]
    score_range = payoff_range + m.RANGE_SIZE
    if never_varied(payoff_range):
        return mean_within(tree[node + m.SCORES], tree[node + m.VISITS], score_range)
    payoff = mean_within(tree[node + m.PAYOFFS], tree[node + m.VISITS], payoff_range)
    if never_varied(score_range):
        return payoff
    score = mean_within(tree[node + m.SCORES], tree[node + m.VISITS], score_range)
    return (2 * payoff + score) // 3


def never_varied(bounds: int) -> int:
    return job[bounds + m.LOW] == job[bounds + m.HIGH]


def mean_within(total: int, visits: int, bounds: int) -> int:
    """How far up a range a mean lies. A huge total is divided in two steps, so that nothing overflows."""
    above = total - visits * job[bounds + m.LOW]
    span = job[bounds + m.HIGH] - job[bounds + m.LOW]
    if above < m.HUGE // m.UNIT:
        return above * m.UNIT // (visits * (span or 1))
    mean_above = above // visits * m.UNIT + above % visits * m.UNIT // visits
    return mean_above // (span or 1)


def credit(seat: int, payoff: int, score: int) -> None:
    """Adds an outcome to the seat's nodes on the iteration's path. Each takes the sum of two scores."""
    payoff_range = m.RANGES + m.RANGES_SIZE * seat
    score_range = payoff_range + m.RANGE_SIZE
    widen(payoff_range, payoff)
    widen(score_range, 2 * score)
    node = job[m.PATH]
    while node:
        if tree[node + m.MOVER] == seat:
            scores = 2 * score
            # At the root, what a move gains at once is sure, and so counts as much as all that may follow.
            if not tree[node + m.ABOVE] and job[m.BUDGET] != m.GREEDY:
                scores = score + job[m.FIRST_SCORE]
            tree[node + m.VISITS] += 1
            tree[node + m.PAYOFFS] += payoff
            tree[node + m.SCORES] += scores
            widen(score_range, scores)
        node = tree[node + m.ABOVE]


def widen(bounds: int, number: int) -> None:
    if number < job[bounds + m.LOW]:
        job[bounds + m.LOW] = number
    if number > job[bounds + m.HIGH]:
        job[bounds + m.HIGH] = number


def logarithm(number: int) -> int:
    """The natural one in fixed point, by straight lines between the powers of two."""
    bits = bit_length(number) - 1
    base_two = (bits - 1) * m.UNIT + (number * m.UNIT >> bits)
    return base_two * 693 // 1000
