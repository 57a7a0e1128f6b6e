"""The search, guided by a trained player.

The rounds and the halving of the contenders are those of search.py. What differs is this:

- Options that the player would hardly ever take are no contenders, and its liking counts for something among the rest.
- Every move of an iteration is picked by the player's chances and by what the tree has learnt (the rule called PUCT).
- An iteration stops at a later decision of the searching seat, and takes the payoffs that the player expects there.
  Another seat's view would not do, as it may not show the move that is being tried.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.runtime.learning.network import (
    add_candidates,
    appraise,
    candidate_with,
    draw_candidate,
    own_luck,
    set_chances,
    size_up,
    value_of_payoff,
)
from rulebender.interpreter.runtime.playouts import has_a_choice, payoff_of, take
from rulebender.interpreter.runtime.primitives import (
    data,
    job,
    learnt,
    mix,
    registers,
    square_root,
    thoughts,
    tree,
    truncate,
)
from rulebender.interpreter.runtime.search_tree import extend_path, find_node
from rulebender.interpreter.runtime.snapshots import is_waiting


def consult_trained_player() -> None:
    """If the seat that is asked has one, it thins out the contenders. One that does not search leaves just one."""
    thoughts[p.PLAYER] = learnt[p.PLAYER_OF_SEAT + registers[m.ASKED]]
    job[m.GUIDED] = thoughts[p.PLAYER] != 0
    if not job[m.GUIDED] or job[m.CONTENDERS] == 1:
        return
    truncate(thoughts, p.APPRAISALS)
    appraisal = appraise()
    if job[m.BUDGET] == m.UNAIDED:
        set_chances(appraisal, p.BOLDNESS)
        taken = draw_candidate(appraisal, own_luck())
        tree[job[m.BUCKETS]] = find_node(thoughts[taken + p.OPTION_KEY])
        job[m.CONTENDERS] = 1
    else:
        sift_contenders(appraisal)


def sift_contenders(appraisal: int) -> None:
    """Notes how much each is liked, and drops those that are liked too little."""
    contenders = job[m.BUCKETS]
    kept = 0
    for at in range(contenders, contenders + job[m.CONTENDERS]):
        node = tree[at]
        candidate = candidate_with(appraisal, tree[node + m.NODE_KEY])
        if candidate and thoughts[candidate + p.LIKING] >= p.LEAST_LIKING:
            tree[node + m.LIKING] = thoughts[candidate + p.LIKING]
            tree[contenders + kept] = node
            kept += 1
    job[m.CONTENDERS] = kept


def merit(contender: int) -> int:
    """Its liking counts for less, the more it has been tried."""
    visits = tree[contender + m.VISITS]
    if not visits:
        return tree[contender + m.LIKING] - m.HUGE
    liking = tree[contender + m.LIKING] * p.WEIGHT_OF_LIKING >> p.BITS
    return tree[contender + m.PAYOFFS] // visits + liking * 16 // square_root(256 * visits)


def follow_guide(index: int) -> None:
    """One iteration, which starts with the option at this index."""
    searcher = registers[m.ASKED]
    give_up_at = registers[m.DECISIONS] + p.MOST_DEPTH
    if is_waiting():
        take(index)
    new_nodes = 0
    while is_waiting():
        if not has_a_choice():
            take(0)
        else:
            truncate(thoughts, p.APPRAISALS)
            appraisal = size_up()
            is_far_enough = new_nodes >= p.NEW_NODES and registers[m.ASKED] == searcher
            if is_far_enough or registers[m.DECISIONS] >= give_up_at:
                credit_values(appraisal + p.VALUES)
                return
            add_candidates(appraisal)
            set_chances(appraisal, 1)
            index = select_guided(appraisal)
            new_nodes += not tree[job[m.PATH] + m.VISITS]
            take(index)
    for seat in range(data[m.SEATS]):
        thoughts[p.AHEAD + seat] = value_of_payoff(payoff_of(seat))
    credit_values(p.AHEAD)


def select_guided(appraisal: int) -> int:
    """An option that has not been tried here is taken to be worth a little less than the player expects."""
    mover = registers[m.ASKED]
    boldness = p.EXPLORATION * square_root(256 * (tree[job[m.PATH] + m.VISITS] + 1)) >> 4
    expected = thoughts[appraisal + p.VALUES + mover]
    best = 0
    highest = -m.HUGE
    candidate = thoughts[appraisal + p.CANDIDATES]
    while candidate < thoughts[appraisal + p.END]:
        node = find_node(mix(job[m.CONTEXTS + mover], thoughts[candidate + p.OPTION_KEY]))
        visits = tree[node + m.VISITS] if node else 0
        worth = tree[node + m.PAYOFFS] // visits if visits else expected - p.DOUBT
        bound = worth + (boldness * thoughts[candidate + p.CHANCE] >> p.BITS) // (1 + visits)
        if bound > highest:
            best = candidate
            highest = bound
        candidate = thoughts[candidate]
    key = mix(job[m.CONTEXTS + mover], thoughts[best + p.OPTION_KEY])
    extend_path(key, thoughts[best + p.OPTION])
    return thoughts[best + p.OPTION]


def credit_values(values: int) -> None:
    """Adds to each node on the iteration's path the value for its seat, of those at this place in `thoughts`."""
    node = job[m.PATH]
    while node:
        tree[node + m.VISITS] += 1
        tree[node + m.PAYOFFS] += thoughts[values + tree[node + m.MOVER]]
        node = tree[node + m.ABOVE]
