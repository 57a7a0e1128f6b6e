"""The bots' search, in whole numbers, so that it is the same on every engine and machine. docs/bots.md explains it.

Of the true game it reads only the options on offer: every move is tried in a guessed world. All its progress is in
`job` and `tree`, so if the rules fail in such a world, the driver calls `search` again and only that try is lost.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.guessing import guess
from rulebender.interpreter.runtime.primitives import (
    copy,
    data,
    job,
    mix,
    options,
    push,
    registers,
    saved,
    script,
    table,
    tree,
    truncate,
)
from rulebender.interpreter.runtime.snapshots import answer, is_waiting, leave_game, player_at, restore, save


def decide() -> int:
    if not job[m.THINKING]:
        begin_search()
    return search()


def begin_search() -> None:
    """Makes a contender of each option that differs from those before it, in an order drawn by lot."""
    job[m.REAL] = save()
    count = len(options) // registers[m.WIDTH]
    buckets = 4
    while buckets < count + job[m.BUDGET] and buckets < 1 << 18:
        buckets *= 2
    truncate(tree, 0)
    for _ in range(buckets + count):
        push(tree, 0)
    job[m.BUCKETS] = buckets
    copy(saved, options, 0, len(options))
    found = 0
    for index in range(count):
        key = option_key(len(saved) - len(options) + index * registers[m.WIDTH], registers[m.ASKED], 1)
        if not find_node(key):
            other = buckets + mix(luck(0), found) % (found + 1)
            tree[buckets + found] = tree[other]
            tree[other] = add_node(key, index)
            found += 1
    job[m.CONTENDERS] = found
    job[m.STEPS_LEFT] = 0 if found == 1 else found if job[m.BUDGET] == m.GREEDY else job[m.BUDGET]
    job[m.TURN] = 0
    job[m.ROUND] = 0
    job[m.WORLD] = 0
    for at in range(m.RANGES, m.RANGES + 4 * data[m.SEATS], 2):
        job[at] = 2 * limits.NUMBER
        job[at + 1] = -2 * limits.NUMBER
    plan_cull()
    job[m.THINKING] = 1


def luck(draw: int) -> int:
    return mix(mix(mix(job[m.BOT_SEED], 2), registers[m.DECISIONS]), draw)


def search() -> int:
    """Sequential halving: the contenders are tried in the same worlds, and now and then the worse half is dropped."""
    tried = job[m.STEPS_LEFT] or job[m.TURN]
    while job[m.STEPS_LEFT]:
        if job[m.TURN] == job[m.CONTENDERS]:
            next_round()
        job[m.STEPS_LEFT] -= 1
        job[m.TURN] += 1
        enter_world()
        try_option(tree[job[m.BUCKETS] + job[m.TURN] - 1])
    if tried:
        rank_contenders(1)
        restore(job[m.REAL])
    truncate(saved, job[m.REAL])
    job[m.THINKING] = 0
    return tree[tree[job[m.BUCKETS]] + m.INDEX]


def next_round() -> None:
    job[m.TURN] = 0
    job[m.WORLD] = 0
    job[m.ROUND] += 1
    if job[m.ROUND] >= job[m.NEXT_CULL] and job[m.CONTENDERS] > 2:
        kept = job[m.CONTENDERS] + 1 >> 1
        rank_contenders(kept)
        job[m.CONTENDERS] = kept
        plan_cull()


def plan_cull() -> None:
    stages = 1
    while 1 << stages < job[m.CONTENDERS]:
        stages += 1
    job[m.NEXT_CULL] = job[m.ROUND] + job[m.STEPS_LEFT] // (stages * job[m.CONTENDERS])


def rank_contenders(places: int) -> None:
    for place in range(job[m.BUCKETS], job[m.BUCKETS] + places):
        for at in range(place + 1, job[m.BUCKETS] + job[m.CONTENDERS]):
            node = tree[at]
            if is_better(node, tree[place]):
                tree[at] = tree[place]
                tree[place] = node


def is_better(node: int, other: int) -> int:
    if not tree[node + m.VISITS] or not tree[other + m.VISITS]:
        return tree[node + m.VISITS] != 0
    if job[m.BUDGET] != m.GREEDY:
        return worth(node) > worth(other)
    field = m.SCORES if tree[node + m.PAYOFFS] == tree[other + m.PAYOFFS] else m.PAYOFFS
    return tree[node + field] > tree[other + field]


def enter_world() -> None:
    """Each round has one world, which is guessed once and kept."""
    if job[m.WORLD]:
        restore(job[m.WORLD])
        return
    restore(job[m.REAL])
    truncate(saved, job[m.REAL])
    save()
    registers[m.CHECKING] = 0
    registers[m.MANUAL_CHANCE] = 0
    registers[m.RANDOM_SEATS] = 0
    registers[m.FUEL] = limits.STEPS
    guess(registers[m.ASKED], luck(job[m.ROUND] + 1))
    answer(m.AGAIN)
    job[m.TOGETHER] = job[m.BUDGET] != m.GREEDY and share_a_score()
    job[m.WORLD] = save()


def share_a_score() -> int:
    first = score_of(0)
    for seat in range(1, data[m.SEATS]):
        if score_of(seat) != first:
            return 0
    return first != 0


def try_option(node: int) -> None:
    tree[node + m.ABOVE] = 0
    job[m.PATH] = node
    for seat in range(data[m.SEATS]):
        job[m.CONTEXTS + seat] = seat
    if registers[m.STATUS] == m.WAITING:
        # Rules that offer options by what the player cannot see may offer fewer in a guessed world.
        index = tree[node + m.INDEX] if tree[node + m.INDEX] * registers[m.WIDTH] < len(options) else 0
        if job[m.BUDGET] == m.GREEDY:
            answer(index)
        else:
            descend(index)
    learn()


def descend(index: int) -> None:
    """Follows the tree until it adds a node, and plays on from there.

    Rivals play on at random, since their blunders cancel out. A team's would only add up, so it plays with care.
    """
    limit = registers[m.DECISIONS] + (m.CAREFUL_HORIZON if job[m.TOGETHER] else job[m.HORIZON])
    registers[m.DECISION_LIMIT] = limit if limit < limits.DECISIONS else limits.DECISIONS
    mover = registers[m.ASKED]
    take(index)
    job[m.FIRST_SCORE] = score_of(mover)
    while tree[job[m.PATH] + m.VISITS] and is_waiting():
        take(select() if len(options) > registers[m.WIDTH] else 0)
    if job[m.TOGETHER]:
        while is_waiting():
            answer(likely_option() if len(options) > registers[m.WIDTH] else 0)
    elif is_waiting():
        registers[m.RANDOM_SEATS] = data[m.EVERYONE]
        answer(m.AT_RANDOM)


def likely_option() -> int:
    """Of a few options from one drawn by lot, that which leaves the mover with the best score."""
    mover = registers[m.ASKED]
    count = len(options) // registers[m.WIDTH]
    first = mix(registers[m.SEED], registers[m.DECISIONS]) % count
    tries = count if count < m.GLANCES else m.GLANCES
    start = save()
    best = 0
    highest = -(1 << 62)
    for turn in range(tries):
        index = (first + turn * count // tries) % count
        answer(index)
        score = score_of(mover) + (payoff_of(mover) << 31)
        best = index if score > highest else best
        highest = score if score > highest else highest
        restore(start)
    truncate(saved, start)
    return best


def score_of(seat: int) -> int:
    leave_game()
    points = script("score", player_at(seat))
    registers[m.UNWINDING] = 1
    return points


def payoff_of(seat: int) -> int:
    """A game that has not ended pays nothing."""
    return table[player_at(seat) + m.PAYOFF] if registers[m.STATUS] == m.OVER else 0


def take(index: int) -> None:
    """Each seat notes as much of the option as it can see once it has been taken."""
    record = len(saved)
    mover = registers[m.ASKED]
    secret = registers[m.ASKED_IN_SECRET]
    copy(saved, options, index * registers[m.WIDTH], registers[m.WIDTH])
    own = option_key(record, mover, 1)
    width = registers[m.WIDTH]
    answer(index)
    for seat in range(data[m.SEATS]):
        seen = own if seat == mover else 0 if secret else key_of(record, width, seat, 0)
        job[m.CONTEXTS + seat] = mix(job[m.CONTEXTS + seat], seen)
    truncate(saved, record)


def select() -> int:
    """An option that has not been tried here, or else the one with the highest upper confidence bound."""
    start = len(saved)
    copy(saved, options, 0, len(options))
    best = 0
    best_key = 0
    highest = -1
    for index in range(len(options) // registers[m.WIDTH]):
        seen = option_key(start + index * registers[m.WIDTH], registers[m.ASKED], 1)
        key = mix(job[m.CONTEXTS + registers[m.ASKED]], seen)
        node = find_node(key)
        bound = upper_bound(node) if node and tree[node + m.VISITS] else 1 << 40 | mix(key, registers[m.SEED]) >> 24
        if bound > highest:
            best = index
            best_key = key
            highest = bound
    truncate(saved, start)
    node = find_node(best_key) or add_node(best_key, best)
    tree[node + m.ABOVE] = job[m.PATH]
    job[m.PATH] = node
    return best


def upper_bound(node: int) -> int:
    """An option is not there in every world, so it is weighed against the times that it was on offer."""
    if tree[node + m.OFFERED_AT] != job[m.STEPS_LEFT]:
        tree[node + m.OFFERED_AT] = job[m.STEPS_LEFT]
        tree[node + m.OFFERS] += 1
    doubt = square_root(logarithm(tree[node + m.OFFERS]) * m.UNIT // tree[node + m.VISITS])
    return worth(node) + doubt * m.EXPLORATION // m.UNIT


def worth(node: int) -> int:
    """From 0 to UNIT: the mean payoff and the mean score, each within the range met so far. Payoffs count double."""
    ranges = m.RANGES + 4 * tree[node + m.MOVER]
    payoff = share(tree[node + m.PAYOFFS], tree[node + m.VISITS], ranges)
    score = share(tree[node + m.SCORES], tree[node + m.VISITS], ranges + 2)
    if job[ranges] == job[ranges + 1] or job[ranges + 2] == job[ranges + 3]:
        return payoff + score
    return (2 * payoff + score) // 3


def share(total: int, visits: int, bounds: int) -> int:
    above = total - visits * job[bounds]
    return (above // visits * m.UNIT + above % visits * m.UNIT // visits) // (job[bounds + 1] - job[bounds] or 1)


def learn() -> None:
    for seat in range(data[m.SEATS]):
        if job[m.BUDGET] != m.GREEDY or seat == tree[job[m.PATH] + m.MOVER]:
            credit(seat, payoff_of(seat), score_of(seat))


def credit(seat: int, payoff: int, score: int) -> None:
    widen(m.RANGES + 4 * seat, payoff)
    widen(m.RANGES + 4 * seat + 2, 2 * score)
    node = job[m.PATH]
    while node:
        if tree[node + m.MOVER] == seat:
            tree[node + m.VISITS] += 1
            tree[node + m.PAYOFFS] += payoff
            # At the root, what a move gains at once is sure, and so counts as much as all that may follow.
            first = score if tree[node + m.ABOVE] or job[m.BUDGET] == m.GREEDY else job[m.FIRST_SCORE]
            tree[node + m.SCORES] += score + first
            widen(m.RANGES + 4 * seat + 2, score + first)
        node = tree[node + m.ABOVE]


def widen(bounds: int, number: int) -> None:
    job[bounds] = number if number < job[bounds] else job[bounds]
    job[bounds + 1] = number if number > job[bounds + 1] else job[bounds + 1]


def find_node(key: int) -> int:
    node = tree[key & job[m.BUCKETS] - 1]
    while node and tree[node + m.NODE_KEY] != key:
        node = tree[node + m.CHAIN]
    return node


def add_node(key: int, index: int) -> int:
    node = len(tree)
    push(tree, key, tree[key & job[m.BUCKETS] - 1], 0, registers[m.ASKED], index, 0, 1, -1, 0, 0)
    tree[key & job[m.BUCKETS] - 1] = node
    return node


def option_key(record: int, seat: int, asked: int) -> int:
    return key_of(record, registers[m.WIDTH], seat, asked)


def key_of(record: int, width: int, seat: int, asked: int) -> int:
    """A hash of what a seat can tell of an option on `saved`. Only the one `asked` can tell unknown things apart."""
    things = saved[record + m.BRANCH] & (1 << m.BRANCH_SHIFT) - 1
    key = mix(saved[record + m.BRANCH], 0)
    for at in range(record + m.ARGUMENTS, record + width):
        part = saved[at]
        if things & 1 and part > 0 and table[part + m.ZONE]:
            part = likeness(part) if table[part + m.KNOWN] >> seat & 1 else table[part + m.ID] * asked
        key = mix(key, part)
        things >>= 1
    return key


def likeness(thing: int) -> int:
    """The same for two copies of a card when it makes no difference which is taken."""
    zone = table[thing + m.ZONE]
    face = table[thing]
    key = mix(face << 25 | zone, table[thing + m.OWNER])
    fields = data[face + m.VARS]
    for at in range(fields + 1, fields + 1 + data[fields]):
        if data[data[at] + m.SEEN_BY] == m.ALL:
            key = mix(key, table[thing + data[data[at] + m.SLOT]])
        else:
            key = mix(key, table[thing + m.ID])
    if table[zone + m.IN_PLAY] or data[table[zone + m.FIELD] + m.ORDERED] or not table[zone + m.VIEWERS]:
        while thing:
            key += 1
            thing = table[thing + m.PREVIOUS]
    return key


def logarithm(number: int) -> int:
    """The natural one in fixed point, by straight lines between the powers of two."""
    bits = 0
    while number >> bits + 1:
        bits += 1
    return ((bits - 1) * m.UNIT + (number * m.UNIT >> bits)) * 693 // 1000


def square_root(number: int) -> int:
    root = 0
    bit = 1 << 19
    while bit:
        root = root | bit if (root | bit) * (root | bit) <= number else root
        bit >>= 1
    return root
