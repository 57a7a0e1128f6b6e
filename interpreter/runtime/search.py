"""The bots' search: information-set Monte Carlo tree search, with sequential halving at the root.

The options of the decision in hand are the *contenders*. The search goes in *rounds*. Each round guesses one world that
the seat cannot tell from the true one, and tries every contender in it, so that none gains by a luckier deal. Now and
then the worse half of the contenders is dropped, so that most of the budget goes on the close calls. One try is an
*iteration*: playouts.py plays it, and search_tree.py keeps what is learnt. A greedy bot is the same search with one
round, which looks no further than the next decision. docs/bots.md explains it for users.

Three things shape the code:

- It cannot cheat. Of the true game it reads only the options on offer, and every move is tried in a guessed world.
- It uses only whole numbers, and counts iterations, so it is the same on every engine and machine.
- All its progress is in `job` and `tree`. If the rules fail in a guessed world, the run is abandoned, the driver calls
  `search` again, and only that iteration is lost.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.guessing import guess
from rulebender.interpreter.runtime.learning.guiding import consult_trained_player, follow_guide, merit
from rulebender.interpreter.runtime.notes import drop_unused_notes
from rulebender.interpreter.runtime.option_keys import option_key
from rulebender.interpreter.runtime.playouts import descend, learn, score_of
from rulebender.interpreter.runtime.primitives import (
    copy,
    data,
    job,
    mix,
    notes,
    options,
    registers,
    saved,
    tree,
    truncate,
    uses,
)
from rulebender.interpreter.runtime.search_tree import add_node, clear_tree, find_node, worth
from rulebender.interpreter.runtime.snapshots import answer, restore, save


def decide() -> int:
    """The index of the option to take, in a game that is waiting."""
    if not job[m.THINKING]:
        begin_search()
    return search()


def begin_search() -> None:
    if uses.notes and len(notes):
        drop_unused_notes()
    job[m.REAL] = save()
    job[m.END_OF_REAL] = len(saved)
    option_count = len(options) // registers[m.WIDTH]
    clear_tree(option_count)
    find_contenders(option_count)
    if uses.trained_players:
        consult_trained_player()
    if job[m.CONTENDERS] == 1:
        job[m.STEPS_LEFT] = 0
    elif job[m.BUDGET] == m.GREEDY:
        job[m.STEPS_LEFT] = job[m.CONTENDERS]
    else:
        job[m.STEPS_LEFT] = job[m.BUDGET]
    job[m.TURN] = 0
    job[m.ROUND] = 0
    job[m.WORLD] = 0
    plan_cull()
    job[m.THINKING] = 1


def find_contenders(option_count: int) -> None:
    """Makes a contender of each option that differs from those before it, in an order drawn by lot."""
    contenders = job[m.BUCKETS]
    records = len(saved)
    copy(saved, options, 0, len(options))
    found = 0
    for index in range(option_count):
        key = option_key(records + index * registers[m.WIDTH], registers[m.ASKED])
        is_ruled_out = options[index * registers[m.WIDTH] + m.OPTION_KEY] == m.RULED_OUT
        if not is_ruled_out and not find_node(key):
            place = mix(luck(0), found) % (found + 1)
            tree[contenders + found] = tree[contenders + place]
            tree[contenders + place] = add_node(key, index)
            found += 1
    job[m.CONTENDERS] = found


def luck(number: int) -> int:
    """The bot's own, so that its thinking disturbs no shuffle."""
    return mix(mix(mix(job[m.BOT_SEED], 2), registers[m.DECISIONS]), number)


def search() -> int:
    """Gives the index of the best option, and leaves the true game as it was."""
    leaves_true_game = job[m.STEPS_LEFT] or job[m.TURN]
    while job[m.STEPS_LEFT]:
        if job[m.TURN] == job[m.CONTENDERS]:
            next_round()
        contender = tree[job[m.BUCKETS] + job[m.TURN]]
        # The iteration is counted first, as it may never come back.
        job[m.STEPS_LEFT] -= 1
        job[m.TURN] += 1
        enter_world()
        try_option(contender)
    if leaves_true_game:
        rank_contenders(1)
        restore(job[m.REAL])
    truncate(saved, job[m.REAL])
    job[m.THINKING] = 0
    best = tree[job[m.BUCKETS]]
    return tree[best + m.INDEX]


def try_option(contender: int) -> None:
    tree[contender + m.ABOVE] = 0
    job[m.PATH] = contender
    for seat in range(data[m.SEATS]):
        job[m.CONTEXTS + seat] = seat
    index = tree[contender + m.INDEX]
    # Rules that offer options by what the player cannot see may offer fewer in a guessed world.
    if index * registers[m.WIDTH] >= len(options):
        index = 0
    if uses.trained_players and job[m.GUIDED]:
        follow_guide(index)
        return
    if registers[m.STATUS] == m.WAITING:
        if job[m.BUDGET] == m.GREEDY:
            answer(index)
        else:
            descend(index)
    learn()


def next_round() -> None:
    job[m.TURN] = 0
    job[m.WORLD] = 0
    job[m.ROUND] += 1
    if job[m.ROUND] >= job[m.NEXT_CULL] and job[m.CONTENDERS] > 2:
        kept = (job[m.CONTENDERS] + 1) >> 1
        rank_contenders(kept)
        job[m.CONTENDERS] = kept
        plan_cull()


def plan_cull() -> None:
    """Shares what is left of the budget evenly among the halvings that are still to come."""
    halvings = 1
    while 1 << halvings < job[m.CONTENDERS]:
        halvings += 1
    rounds = job[m.STEPS_LEFT] // (halvings * job[m.CONTENDERS])
    job[m.NEXT_CULL] = job[m.ROUND] + rounds


def rank_contenders(places: int) -> None:
    """Brings the best contenders to the first so many places."""
    contenders = job[m.BUCKETS]
    for place in range(contenders, contenders + places):
        for at in range(place + 1, contenders + job[m.CONTENDERS]):
            node = tree[at]
            if is_better(node, tree[place]):
                tree[at] = tree[place]
                tree[place] = node


def is_better(node: int, other: int) -> int:
    if uses.trained_players and job[m.GUIDED]:
        return merit(node) > merit(other)
    if not tree[node + m.VISITS] or not tree[other + m.VISITS]:
        return tree[node + m.VISITS] != 0
    if job[m.BUDGET] != m.GREEDY:
        return worth(node) > worth(other)
    if tree[node + m.PAYOFFS] != tree[other + m.PAYOFFS]:
        return tree[node + m.PAYOFFS] > tree[other + m.PAYOFFS]
    return tree[node + m.SCORES] > tree[other + m.SCORES]


def enter_world() -> None:
    """Each round has one world, which is guessed once and kept."""
    if job[m.WORLD]:
        restore(job[m.WORLD])
        return
    if job[m.ROUND] or job[m.TURN] > 1:  # at first the true game is still in place
        restore(job[m.REAL])
    truncate(saved, job[m.END_OF_REAL])
    registers[m.CHECKING] = 0
    registers[m.MANUAL_CHANCE] = 0
    registers[m.RANDOM_SEATS] = 0
    registers[m.STRATEGY_SEATS] = 0
    registers[m.FUEL] = limits.STEPS
    registers[m.UNNOTED] = 1
    registers[m.FACTLESS] = 1
    # The turn is not the round's first only if the rules have failed in its world, which is then drawn again.
    guess(registers[m.ASKED], luck(job[m.ROUND] + 1 + (job[m.TURN] - 1 << 32)))
    answer(m.AGAIN)
    job[m.TOGETHER] = job[m.BUDGET] != m.GREEDY and not job[m.GUIDED] and share_a_score()
    job[m.WORLD] = save()


def share_a_score() -> int:
    """Whether the seats seem to be one team. Scores that are all 0 say nothing, as rivals start level."""
    first = score_of(0)
    for seat in range(1, data[m.SEATS]):
        if score_of(seat) != first:
            return 0
    return first != 0
