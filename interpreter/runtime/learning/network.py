"""From what a seat notices, to how much it likes each option and what payoffs it expects.

Likings are logarithms to base 2: an option that is liked by ONE more is taken twice as often.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.runtime.learning.features import close_features
from rulebender.interpreter.runtime.learning.option_features import notice_option
from rulebender.interpreter.runtime.learning.table_features import notice_table
from rulebender.interpreter.runtime.option_keys import option_key
from rulebender.interpreter.runtime.primitives import (
    add_row,
    copy,
    data,
    dot,
    job,
    learnt,
    mix,
    options,
    push,
    registers,
    saved,
    thoughts,
    truncate,
)


def weights_of(row: int) -> int:
    return learnt[thoughts[p.PLAYER] + p.WEIGHTS] + row * p.ROW


def appraise() -> int:
    """Adds to `thoughts` an appraisal of the decision that the game is waiting on, and says where."""
    appraisal = size_up()
    add_candidates(appraisal)
    set_chances(appraisal, 1)
    return appraisal


def size_up() -> int:
    """An appraisal that has no candidates yet."""
    seat = registers[m.ASKED]
    copy(thoughts, thoughts, p.BLANK, -len(thoughts) & 7)  # a row is quickest on a boundary of eight words
    appraisal = len(thoughts)
    copy(thoughts, thoughts, p.BLANK, p.APPRAISAL_SIZE)
    thoughts[appraisal + p.MOVER] = seat
    notice_table(seat)
    close_features(appraisal + p.APPRAISAL_SIZE)
    thoughts[appraisal + p.CANDIDATES] = len(thoughts)
    form_impression(appraisal)
    for places_on in range(data[m.SEATS]):
        value = dot(thoughts, appraisal, learnt, weights_of(p.VALUE_ROWS + places_on)) >> p.BITS
        thoughts[appraisal + p.VALUES + (seat + places_on) % data[m.SEATS]] = value
    return appraisal


def form_impression(appraisal: int) -> None:
    for feature in range(appraisal + p.APPRAISAL_SIZE, len(thoughts), p.FEATURE_SIZE):
        add_row(thoughts, appraisal, learnt, weights_of(thoughts[feature]), thoughts[feature + p.AMOUNT])
    for at in range(appraisal, appraisal + p.STEADY):
        item = thoughts[at] >> p.AMOUNT_BITS
        item >>= p.LEAK_BITS & item >> 63  # with no branch, as the signs cannot be foreseen
        thoughts[at] = within(item, p.MOST_IMPRESSION)
    thoughts[appraisal + p.STEADY] = p.ONE


def within(number: int, size: int) -> int:
    if number > size:
        return size
    return number if number > -size else -size


def add_candidates(appraisal: int) -> None:
    seat = registers[m.ASKED]
    records = len(saved)
    copy(saved, options, 0, len(options))
    for record in range(0, len(options), registers[m.WIDTH]):
        key = option_key(records + record, seat)
        if thoughts[appraisal + p.CANDIDATE_COUNT] < p.MOST_CANDIDATES and not candidate_with(appraisal, key):
            add_candidate(appraisal, record, key)
    truncate(saved, records)
    thoughts[appraisal + p.END] = len(thoughts)


def candidate_with(appraisal: int, key: int) -> int:
    """Of the latest appraisal, the one with that key, or 0."""
    candidate = thoughts[appraisal + p.CANDIDATES]
    while candidate < len(thoughts):
        if thoughts[candidate + p.OPTION_KEY] == key:
            return candidate
        candidate = thoughts[candidate]
    return 0


def add_candidate(appraisal: int, record: int, key: int) -> None:
    candidate = len(thoughts)
    push(thoughts, 0, record // registers[m.WIDTH], key, 0, 0)
    notice_option(record, registers[m.ASKED])
    close_features(candidate + p.CANDIDATE_SIZE)
    liking = 0
    for feature in range(candidate + p.CANDIDATE_SIZE, len(thoughts), p.FEATURE_SIZE):
        share = dot(thoughts, appraisal, learnt, weights_of(thoughts[feature])) >> p.BITS
        liking += share * thoughts[feature + p.AMOUNT]
    thoughts[candidate + p.LIKING] = liking >> p.AMOUNT_BITS
    thoughts[candidate + p.NEXT_CANDIDATE] = len(thoughts)
    thoughts[appraisal + p.CANDIDATE_COUNT] += 1
    thoughts[p.WORK] += thoughts[appraisal + p.CANDIDATE_COUNT] >> 3


def set_chances(appraisal: int, boldness: int) -> None:
    """The chances add up to about ONE. Likings are shifted so that the favourite's is 0, and count so many times."""
    first = thoughts[appraisal + p.CANDIDATES]
    end = thoughts[appraisal + p.END]
    highest = -m.HUGE
    candidate = first
    while candidate < end:
        if thoughts[candidate + p.LIKING] > highest:
            highest = thoughts[candidate + p.LIKING]
        candidate = thoughts[candidate]
    total = 0
    candidate = first
    while candidate < end:
        thoughts[candidate + p.LIKING] -= highest
        thoughts[candidate + p.CHANCE] = power_of_two(boldness * thoughts[candidate + p.LIKING])
        total += thoughts[candidate + p.CHANCE]
        candidate = thoughts[candidate]
    candidate = first
    while candidate < end:
        thoughts[candidate + p.CHANCE] = thoughts[candidate + p.CHANCE] * p.ONE // total
        candidate = thoughts[candidate]


def power_of_two(exponent: int) -> int:
    """Of an exponent that is not above 0. Between whole exponents it follows a parabola, which is within 0.3%."""
    halvings = -(exponent >> p.BITS)
    if halvings > p.BITS:
        return 0
    part = exponent & p.ONE - 1
    slope = p.ONE * 657 // 1000 + part * 343 // 1000
    return p.ONE + (part * slope >> p.BITS) >> halvings


def draw_candidate(appraisal: int, luck: int) -> int:
    """By their chances. What those lose to rounding goes to the favourite."""
    left = luck & p.ONE - 1
    favourite = 0
    candidate = thoughts[appraisal + p.CANDIDATES]
    while candidate < thoughts[appraisal + p.END]:
        left -= thoughts[candidate + p.CHANCE]
        if left < 0:
            return candidate
        if not thoughts[candidate + p.LIKING]:
            favourite = candidate
        candidate = thoughts[candidate]
    return favourite


def own_luck() -> int:
    return mix(mix(job[m.BOT_SEED], 3), registers[m.DECISIONS])


def value_of_payoff(payoff: int) -> int:
    return payoff * p.ONE // learnt[thoughts[p.PLAYER] + p.PAYOFF_SCALE]
