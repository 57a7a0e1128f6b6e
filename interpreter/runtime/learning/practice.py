"""A trained player plays every seat of some games, and adds up in `lessons` how its weights should change.

The method is actor-critic learning with generalised advantage estimation. After a game, each seat's decisions are gone
through backwards. A move is made more likely if things then went better than the player expected, and the expectation
is moved towards how they went. "How they went" is a blend of the final payoff and of what the seat expected at its
later decisions, which has far less luck in it than the payoff alone.

Lessons are sums of whole numbers, so it makes no difference how the games are shared among workers.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.batches import has_seeds_left, note_game, start_game, take_up_batch
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.runtime.learning.network import (
    appraise,
    draw_candidate,
    own_luck,
    set_chances,
    value_of_payoff,
    weights_of,
    within,
)
from rulebender.interpreter.runtime.playouts import has_a_choice, payoff_of, score_of
from rulebender.interpreter.runtime.primitives import (
    add_row,
    data,
    job,
    learnt,
    lessons,
    mix,
    registers,
    thoughts,
    truncate,
)
from rulebender.interpreter.runtime.snapshots import answer, is_waiting


def practise() -> None:
    """As in batches.py, it is called again when the rules fail. Nothing is learnt from that game."""
    take_up_batch()
    thoughts[p.PLAYER] = learnt[p.PLAYER_OF_SEAT]
    while has_seeds_left():
        truncate(thoughts, p.APPRAISALS)
        thoughts[p.LATEST] = 0
        thoughts[p.END_OF_ALLOWANCE] = len(lessons) + thoughts[p.ALLOWANCE]
        start_game()
        while is_waiting() and registers[m.DECISIONS] < p.MOST_DECISIONS and len(thoughts) < p.MOST_THOUGHTS:
            thoughts[p.STEPS] += limits.STEPS - registers[m.FUEL]
            answer(explore() if has_a_choice() else 0)
        review_game()
        note_game()


def explore() -> int:
    """The index of an option, drawn by the player's chances. The appraisal is kept."""
    appraisal = appraise()
    if thoughts[p.WHIM]:
        add_whims(appraisal)
    taken = draw_candidate(appraisal, own_luck())
    thoughts[appraisal + p.TAKEN] = taken
    thoughts[appraisal + p.EARLIER] = thoughts[p.LATEST]
    thoughts[p.LATEST] = appraisal
    if thoughts[p.SCORING]:
        add_scores(appraisal)
    return thoughts[taken + p.OPTION]


def add_whims(appraisal: int) -> None:
    """In half of its games a seat likes a few options more than usual, and the same few all through the game.

    Without that it would drop a card that it plays badly, and so never learn to play it well.
    """
    mood = mix(job[m.BOT_SEED], 4 + registers[m.ASKED])
    if mood & 1:
        return
    candidate = thoughts[appraisal + p.CANDIDATES]
    while candidate < thoughts[appraisal + p.END]:
        luck = mix(mood, naming_row(candidate))
        if luck & p.ONE - 1 < p.WHIM_CHANCE:
            thoughts[candidate + p.LIKING] += thoughts[p.WHIM] * (luck >> p.BITS & p.ONE - 1) >> p.BITS
        candidate = thoughts[candidate]
    set_chances(appraisal, 1)


def naming_row(candidate: int) -> int:
    """That of its second feature, which is the card that it names. If it has only its line, that."""
    first = candidate + p.CANDIDATE_SIZE
    if first + p.FEATURE_SIZE < thoughts[candidate]:
        return thoughts[first + p.FEATURE_SIZE]
    return thoughts[first] if first < thoughts[candidate] else 0


def add_scores(appraisal: int) -> None:
    """The game is worth its last score too. So the player expects the present one, and learns what to add to it."""
    for seat in range(data[m.SEATS]):
        score = score_of(seat)
        thoughts[p.STEPS] += limits.STEPS - registers[m.FUEL]
        thoughts[p.SCORES + seat] = score
        thoughts[appraisal + p.VALUES + seat] += value_of_score(score)


def value_of_score(score: int) -> int:
    value = (score - thoughts[p.SCORE_MIDDLE]) * thoughts[p.SCORE_WEIGHT] // thoughts[p.SCORE_SPAN]
    return within(value, p.MOST_WEIGHT)


def review_game() -> None:
    seats = data[m.SEATS]
    for seat in range(seats):
        outcome = final_value(seat)
        for mover in range(seats):
            thoughts[p.AHEAD + mover * seats + seat] = outcome
    middle = (p.APPRAISALS + len(thoughts)) // 2
    appraisal = thoughts[p.LATEST]
    while appraisal:
        review_decision(appraisal)
        if thoughts[p.COUNTING]:
            count_choice(appraisal, p.FIRST_HALF if appraisal < middle else p.SECOND_HALF)
        appraisal = thoughts[appraisal + p.EARLIER]


def final_value(seat: int) -> int:
    """The score is that at the last decision."""
    payoff = payoff_of(seat) if registers[m.STATUS] == m.OVER else thoughts[p.UNFINISHED]
    if not thoughts[p.SCORING] or not thoughts[p.LATEST]:
        return value_of_payoff(payoff)
    score = thoughts[p.SCORES + seat]
    if score < thoughts[p.LOWEST_SCORE]:
        thoughts[p.LOWEST_SCORE] = score
    if score > thoughts[p.HIGHEST_SCORE]:
        thoughts[p.HIGHEST_SCORE] = score
    return value_of_payoff(payoff) + value_of_score(score)


def review_decision(appraisal: int) -> None:
    seats = data[m.SEATS]
    mover = thoughts[appraisal + p.MOVER]
    ahead = p.AHEAD + mover * seats
    surprise = thoughts[ahead + mover] - thoughts[appraisal + p.VALUES + mover]
    lessons[p.APPRAISED] += 1
    lessons[p.SURPRISE] += surprise if surprise > 0 else -surprise
    for at in range(p.BLAME, p.BLAME + p.ROW):
        thoughts[at] = 0
    for places_on in range(seats):
        seat = (mover + places_on) % seats
        expected = thoughts[appraisal + p.VALUES + seat]
        error = thoughts[ahead + seat] - expected
        blame_row(appraisal, p.VALUE_ROWS + places_on, (error * p.VALUE_WEIGHT >> p.BITS) * p.ONE_AMOUNT // seats)
        thoughts[ahead + seat] = expected + (error * p.TRUST_IN_OUTCOME >> p.BITS)
    if thoughts[appraisal + p.CANDIDATE_COUNT] > 1:
        blame_candidates(appraisal, surprise)
    blame_impression(appraisal)


def blame_candidates(appraisal: int, surprise: int) -> None:
    """Curiosity draws each liking towards their mean, so that no option is given up before it has been well tried."""
    end = thoughts[appraisal + p.END]
    mean_liking = 0
    candidate = thoughts[appraisal + p.CANDIDATES]
    while candidate < end:
        mean_liking += thoughts[candidate + p.CHANCE] * thoughts[candidate + p.LIKING] >> p.BITS
        candidate = thoughts[candidate]
    candidate = thoughts[appraisal + p.CANDIDATES]
    while candidate < end:
        neglect = (mean_liking - thoughts[candidate + p.LIKING]) * thoughts[p.CURIOSITY] >> p.BITS
        gain = (neglect - surprise) * thoughts[candidate + p.CHANCE]
        if candidate == thoughts[appraisal + p.TAKEN]:
            gain += surprise * p.ONE
        if gain:
            for feature in range(candidate + p.CANDIDATE_SIZE, thoughts[candidate], p.FEATURE_SIZE):
                blame_row(appraisal, thoughts[feature], gain * thoughts[feature + p.AMOUNT] >> p.BITS)
        candidate = thoughts[candidate]


def blame_row(appraisal: int, row: int, gain: int) -> None:
    """Play would have been better by so much, had this row times the impression been higher."""
    add_row(lessons, row * p.LESSON_SIZE, thoughts, appraisal, gain)
    add_row(thoughts, p.BLAME, learnt, weights_of(row), gain)


def blame_impression(appraisal: int) -> None:
    """Passes the blame on to the table's features. The STEADY item takes none, and adds up their amounts instead."""
    for item in range(p.STEADY):
        leak = p.LEAK_BITS & thoughts[appraisal + item] >> 63
        thoughts[p.BLAME + item] >>= p.AMOUNT_BITS + leak
    thoughts[p.BLAME + p.STEADY] = 1
    for feature in range(appraisal + p.APPRAISAL_SIZE, thoughts[appraisal + p.CANDIDATES], p.FEATURE_SIZE):
        add_row(lessons, thoughts[feature] * p.LESSON_SIZE, thoughts, p.BLAME, thoughts[feature + p.AMOUNT])


def count_choice(appraisal: int, half: int) -> None:
    """For saying in words what the player prefers."""
    count = thoughts[appraisal + p.CANDIDATE_COUNT]
    candidate = thoughts[appraisal + p.CANDIDATES]
    while count > 1 and candidate < thoughts[appraisal + p.END]:
        for feature in range(candidate + p.CANDIDATE_SIZE, thoughts[candidate], p.FEATURE_SIZE):
            counts = thoughts[feature] * p.LESSON_SIZE + p.LESSON_COUNTS + half
            mark = thoughts[feature] * p.LESSON_SIZE + p.LAST_OFFERED
            if lessons[mark] != lessons[p.APPRAISED]:  # several options may have one feature
                lessons[mark] = lessons[p.APPRAISED]
                lessons[counts + p.OFFERED] += 1
            lessons[counts + p.CHOSEN] += candidate == thoughts[appraisal + p.TAKEN]
            lessons[counts + p.BY_CHANCE] += p.ONE // count
        candidate = thoughts[candidate]
