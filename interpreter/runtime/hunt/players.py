"""The ways in which a hunt answers, for the players and for chance. They see every secret, since any line will do."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.marks import offer_extremes
from rulebender.interpreter.runtime.hunt.steps import charge_step, is_shuffling, roll
from rulebender.interpreter.runtime.hunt.trails import copied_answer, option_count
from rulebender.interpreter.runtime.lookups import face_of
from rulebender.interpreter.runtime.playouts import payoff_of, score_of
from rulebender.interpreter.runtime.primitives import data, job, mix, options, push, registers, saved, truncate
from rulebender.interpreter.runtime.snapshots import answer, restore, save


def next_answer() -> int:
    job[h.FREE_ANSWERS] -= 1
    if job[h.MODEL] and job[h.FREE_ANSWERS] < 0:
        index = copied_answer()
        if index != h.NO_ANSWER:
            return roll(option_count()) if slips_up() else index
    count = option_count()
    if count == 1:
        return 0
    if is_shuffling():
        return liked_option(h.EVENLY)
    if job[h.FONDNESS] > 1 and roll(job[h.FONDNESS] + 4) >= 4:
        index = option_in_focus()
        if index != h.NO_ANSWER:
            return index
    if roll(256) < job[h.NOISE]:
        return roll(count)
    manner = job[h.LUCK] if registers[m.ASKED] == m.CHANCE else job[h.MANNER]
    if manner == h.FIRST_OPTION:
        return 0
    if manner == h.LAST_OPTION:
        return count - 1
    if manner == h.GREEDILY and may_glance():
        return greedy_option()
    return liked_option(manner)


def slips_up() -> int:
    return job[h.SLIPS] and not is_shuffling() and not roll(job[h.SLIPS])


# ---------------------------------------------------------------- by taste


def liked_option(manner: int) -> int:
    if manner == h.EVENLY and (job[h.FONDNESS] == 1 or not is_shuffling()):
        return roll(option_count())
    job[h.WORK] += len(options)
    start = len(saved)
    total = 0
    for record in range(0, len(options), registers[m.WIDTH]):
        total += liking_for(record, manner)
        push(saved, total)
    lot = roll(total)
    index = 0
    while saved[start + index] <= lot:
        index += 1
    truncate(saved, start)
    return index


def liking_for(record: int, manner: int) -> int:
    """A form of option, or one about some subject, is shunned, ordinary (twice as often) or a favourite."""
    if manner != h.BY_FORM and manner != h.BY_SUBJECT:
        return job[h.FONDNESS] if names_the_focus(record) else 1
    taste = mix(job[h.TASTE] + registers[m.ASKED] * (job[h.TASTE] & 1), options[record + m.BRANCH])
    if manner == h.BY_SUBJECT and registers[m.WIDTH] > m.ARGUMENTS:
        subject = options[record + m.ARGUMENTS]
        taste = mix(taste, face_of(subject) if options[record + m.BRANCH] & 1 else subject)
    if taste & 3 == 0:
        return 1
    return 400 if taste & 3 == 3 else 20


def option_in_focus() -> int:
    """One that names a card of the focus, drawn by lot; or NO_ANSWER."""
    job[h.WORK] += len(options) >> 1
    found = h.NO_ANSWER
    count = 0
    for index in range(option_count()):
        if names_the_focus(index * registers[m.WIDTH]):
            count += 1
            found = index if roll(count) == 0 else found
    return found


def names_the_focus(record: int) -> int:
    things = options[record + m.BRANCH] & m.THINGS_MASK
    argument = record + m.ARGUMENTS
    while things:
        if things & 1 and options[argument] and is_in_focus(face_of(options[argument])):
            return 1
        things >>= 1
        argument += 1
    return 0


def is_in_focus(face: int) -> int:
    return face == job[h.FOCUS] or face == job[h.FOCUS + 1] or face == job[h.FOCUS + 2]


# ---------------------------------------------------------------- by looking ahead


def may_glance() -> int:
    """A failure in a look ahead ends the try, so rules in which that is common are played without."""
    return job[h.FAILED_GLANCES] < 100


def greedy_option() -> int:
    """Of a few options, spread evenly from one drawn by lot, that which is best at the next decision."""
    seat = job[h.FAVOURITE] if job[h.FAVOURITE] != h.EACH_THEIR_OWN else registers[m.ASKED]
    if seat == m.CHANCE:
        seat = 0
    count = option_count()
    first = roll(count)
    glances = count if count < 12 else 12
    begin_glance()
    start = save()
    best = 0
    highest = -m.HUGE
    for turn in range(glances):
        index = (first + turn * count // glances) % count
        registers[m.MANUAL_CHANCE] = 0
        answer(index)
        charge_step()
        standing = job[h.SPITE] * (score_of(seat) + (payoff_of(seat) << 31))  # any payoff outweighs any score
        if standing > highest:
            best = index
            highest = standing
        restore(start)
        job[h.WORK] += len(saved) - start >> 4
    truncate(saved, start)
    job[h.GLANCING] = 0
    return best


def begin_glance() -> None:
    job[h.GLANCING] = 1
    job[h.REPLAYING] = 1
    job[h.BASE] = 0


def note_scores() -> None:
    """Right after a step. The game has not asked for them, so a failure here is none of its own."""
    base = job[h.BASE]
    fuel = registers[m.FUEL]
    for seat in range(data[m.SEATS]):
        begin_glance()
        points = score_of(seat)
        job[h.GLANCING] = 0
        job[h.BASE] = base
        offer_extremes(h.SCORE, 0, seat, points)
    registers[m.FUEL] = fuel
