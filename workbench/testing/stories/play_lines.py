"""Tells what happens between a story's table and its failure, in a few lines of the game's own words.

Every decision is told, and every pick of chance that matters. A short log is told whole. Of a longer one, the story has
the last lines that touched a suspect, what first came of each decision, and the end of the step that failed.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.fold import Table
from rulebender.interpreter.history.narration import Style, narrate
from rulebender.interpreter.history.state import Place
from rulebender.interpreter.tracing import is_shuffling
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.reachable_code import IN_PLAY
from rulebender.workbench.testing.stories.scenes import Given

_MOST_LINES = 10
_MOST_LINES_OF_A_WHOLE_LOG = 18
_MOST_OF_THE_LAST_STEP = 6
_LEAST_OF_THE_END = 3
_TURNS_OF_A_LOOP = 10
_LINES_BEFORE_A_LOOP = 3
_LINES_AFTER_THE_LAST_CHANGE = 2
_NEARBY_LINES = 4


def play_lines(fault: Fault, since: int, given: Sequence[Given], suspects: Collection[str]) -> list[str]:
    """The headings of phases, and under them the lines from the event `since` on, in which these answers were given."""
    events = fault.game.events
    chosen = [at for at, event in enumerate(events) if at >= since and isinstance(event, e.Chose)]
    # The events of an endless loop are cut short, and may lack its last answers.
    told = {at: answer for at, answer in zip(chosen, given, strict=False) if answer.matters}
    log = _Log(events, since, told)
    text = list(log.quoted(sorted({*_lines_bearing_on(fault, log, suspects), *log.lines_of(told)})))
    if fault.is_endless_loop:
        text.append("...and so on without end.")
    return text


class _Log:
    """A game's fullest log, which tells every change. Its lines go by their indexes.

    `spoken` are the lines that the ordinary log has too, without the headings. `last_answer` is the index of the event
    of the last decision.
    """

    def __init__(self, events: Sequence[e.Event], since: int, told: Mapping[int, Given]) -> None:
        self.events = events
        self.since = since
        self.told = told
        self.lines = [line for line in narrate(events, trace=True) if line.event >= since]
        self._events_told = [line.event for line in self.lines]
        self.last_answer = max((at for at, answer in told.items() if answer.is_decision), default=since)
        ordinary = {line.event for line in narrate(events) if line.style not in (Style.PHASE, Style.CHOICE)}
        self.spoken = [at for at in self.lines_of(ordinary) if not self._only_repeats_a_decision(at)]
        self.earlier_steps = [at for at in self.spoken if self.lines[at].event < self.last_answer]
        self.last_step = [at for at in self.spoken if self.lines[at].event >= self.last_answer]

    def lines_of(self, events: Collection[int]) -> list[int]:
        return [at for at, line in enumerate(self.lines) if line.event in events]

    def lines_telling(self, event: int) -> list[int]:
        """Where a script tells a change in its own `log`, that line stands for it. The last step is told both ways."""
        own = bisect_left(self._events_told, event)
        if own == len(self.lines):
            return []
        scripted = self._scripted_line_near(own, self.events[event])
        if scripted is None:
            return [own]
        if event > self.last_answer:
            return [scripted, own]
        return [scripted]

    def _scripted_line_near(self, own: int, event: e.Event) -> int | None:
        nearby = range(max(0, own - _NEARBY_LINES), min(own + _NEARBY_LINES + 1, len(self.lines)))
        for at in sorted(nearby, key=lambda at: abs(at - own)):
            line = self.lines[at]
            if line.style is Style.SAY and _come_from_one_call(self.events[line.event], event):
                return at
        return None

    def _only_repeats_a_decision(self, at: int) -> bool:
        """As "Player 1 plays Spark." does, after "Player 1 chooses: Play Spark."."""
        earlier = [event for event in self._events_told[max(0, at - _NEARBY_LINES) : at] if event in self.told]
        choice = self.events[earlier[-1]] if earlier else None
        if not isinstance(choice, e.Chose) or choice.seat is None:
            return False
        label = f"Player {choice.seat + 1} {e.say(choice.words)}".lower().split()
        line = self.lines[at].text.lower().split()
        return len(line) == len(label) and all(map(str.startswith, line, label))

    def quoted(self, chosen: Sequence[int]) -> Iterator[str]:
        """These lines, under their headings if there are several. One that repeats is given once, with a count."""
        has_headings = len(set(map(self._heading, chosen))) > 1
        for heading, group in groupby(chosen, key=self._heading):
            indent = ""
            if heading and has_headings:
                yield heading
                indent = "  "
            for text, repeats in groupby(self._texts(group)):
                times = len(list(repeats))
                count = f" ({times} times)" if times > 1 else ""
                yield indent + text + count

    def _texts(self, chosen: Iterable[int]) -> Iterator[str]:
        """The picks of one shuffle make one line."""
        for shuffle, group in groupby(chosen, key=self._shuffle_of):
            if shuffle is None:
                yield from map(self._text, group)
                continue
            picks = (self.events[self.lines[at].event] for at in group)
            cards = [e.say(pick.words) for pick in picks if isinstance(pick, e.Chose)]
            yield f"The shuffle puts on top, in this order: {', '.join(cards)}."

    def _shuffle_of(self, at: int) -> int | None:
        """A number that the picks of one shuffle share, as each leaves one option fewer for the next."""
        event = self.lines[at].event
        game = self.told[event].before if event in self.told else None
        if not game or not game.decision or not is_shuffling(game):
            return None
        return event + len(game.decision.options)

    def _text(self, at: int) -> str:
        """An answer that is only a thing, a number or a word would mean nothing without its question."""
        line = self.lines[at]
        event = self.events[line.event]
        answer = self.told.get(line.event)
        if not answer or not answer.is_decision or not answer.before.decision or not isinstance(event, e.Chose):
            return line.text
        words = [word for word in event.words if word != ""]
        is_bare = len(words) == 1 and (not isinstance(words[0], str) or words[0] in ("Yes", "No"))
        return f"{line.text} ({answer.before.decision.prompt})" if is_bare else line.text

    def _heading(self, at: int) -> str:
        return " > ".join(self.events[self.lines[at].event].phases)


def _come_from_one_call(one: e.Event, other: e.Event) -> bool:
    if not one.cause or not other.cause:
        return False
    return one.cause.name == other.cause.name and one.cause.parent == other.cause.parent


# ---------------------------------------------------------------- choosing lines


def _lines_bearing_on(fault: Fault, log: _Log, suspects: Collection[str]) -> set[int]:
    if fault.is_endless_loop:
        return {*log.earlier_steps[-_MOST_OF_THE_LAST_STEP:], *_first_turns_of_the_loop(log)}
    touching: set[int] = set()
    for event in _events_touching(log.events, suspects):
        if event >= log.since:
            touching.update(log.lines_telling(event))
    spoken = log.spoken
    if not touching:  # nothing says which lines count
        return set(spoken[-_MOST_LINES_OF_A_WHOLE_LOG:])
    if fault.law is Law.INVARIANT and fault.game.rules.program.invariants[fault.name].target is None:
        # It is checked only at the next decision, and what comes in between has nothing to do with it.
        last = max(*touching, *log.lines_of(log.told), 0) + _LINES_AFTER_THE_LAST_CHANGE
        spoken = [at for at in spoken if at <= last or log.lines[at].style is Style.END]
    if len(touching.union(spoken)) <= _MOST_LINES_OF_A_WHOLE_LOG:
        return touching.union(spoken)
    ending = _ending(log)
    if any(log.lines[at].event > log.last_answer for at in touching):
        ending = ending[:1] + ending[-1:]  # the step's other lines would only bury the ones that count
    bearing = set(sorted(touching.union(ending))[-_MOST_LINES:])
    for choice in reversed(log.lines_of(log.told)):
        if len(bearing) < _MOST_LINES and choice + 1 in log.spoken:
            bearing.add(choice + 1)
    return bearing


def _ending(log: _Log) -> list[int]:
    """The last step. A long one loses its middle, and a short one gains some lines from before it."""
    step = log.last_step
    if len(step) > _MOST_OF_THE_LAST_STEP:
        return [step[0], *step[-(_MOST_OF_THE_LAST_STEP - 1) :]]
    return log.spoken[-max(len(step), _LEAST_OF_THE_END) :]


def _first_turns_of_the_loop(log: _Log) -> list[int]:
    """What leads into an endless loop, and its first two turns. Lines that differ only in their numbers are alike."""
    step = log.last_step
    shapes = [re.sub("[0-9]", "", log.lines[at].text) for at in step]
    times = Counter(shapes)
    first = next((count for count, shape in enumerate(shapes) if times[shape] > _TURNS_OF_A_LOOP), None)
    if first is None:
        return step[-_MOST_OF_THE_LAST_STEP:]
    turn = shapes.index(shapes[first], first + 1) - first
    return step[max(0, first - _LINES_BEFORE_A_LOOP) : first + min(2 * turn, _MOST_OF_THE_LAST_STEP)]


def _events_touching(events: Sequence[e.Event], suspects: Collection[str]) -> Iterator[int]:
    table = Table()
    for at, event in enumerate(events):
        if _touches(event, table, suspects):
            yield at
        table.apply(event)


def _touches(event: e.Event, table: Table, suspects: Collection[str]) -> bool:
    """`table` is as it was before the event."""
    match event:
        case e.Moved(origin=origin, place=place):
            if origin.zone in suspects or place.zone in suspects:
                return True
            return IN_PLAY in suspects and _is_in_play(table, origin) != _is_in_play(table, place)
        case e.Created(place=place) | e.Removed(place=place):
            return place is not None and (place.zone in suspects or not suspects)
        case e.Appended(field=field):
            return field in suspects
        case e.Changed(id_, field, value, forgotten, key):
            return field in suspects and not forgotten and table.things[id_].value_at(field, key) != value
    return False


def _is_in_play(table: Table, place: Place) -> bool:
    face = table.things[place.holder].face
    return face is not None and face.slots[place.zone].in_play
