"""Turns raw events into those of history/events.py. The patterns here are the record of what each raw event holds."""

from attrs import Factory, evolve, frozen

from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.program import INT, ListOf, Operation, Role, Routine, Timing
from rulebender.interpreter.decoding.block_starters import FIXTURES, BlockStarters, starts_afresh
from rulebender.interpreter.decoding.credits import Flow, NumberUse
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.engines.python_engine import RawEvent
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Result
from rulebender.interpreter.runtime import memory_map as m

_TIMERS = (Timing.STARTS, Timing.ENDS)
_OF_BLOCKS = (m.LASTING_BEGAN, m.LASTING_ENDED)


@frozen
class Whereabouts:
    """The routines that are under way between two events, and the credits that their numbers carry.

    `choice` is the cause of the latest choice that the log may describe by itself.
    """

    cause: e.Cause | None = None
    flow: Flow = Factory(Flow)
    blocks: BlockStarters = Factory(BlockStarters)
    choice: e.Cause | None = None


class EventDecoder:
    """Reads raw events in order, and keeps track of the routines under way, which give each event its cause."""

    def __init__(self, reader: Reader, whereabouts: Whereabouts) -> None:
        self._reader = reader
        self._cause = whereabouts.cause
        self._flow = whereabouts.flow
        self._blocks = whereabouts.blocks
        self._choice = whereabouts.choice
        self._site: int | None = None  # most lines cause nothing, so the cause is brought up to date only when needed

    def whereabouts(self) -> Whereabouts:
        return Whereabouts(self._cause_now(), self._flow, self._blocks, self._choice)

    def _cause_now(self) -> e.Cause | None:
        cause = self._cause
        if cause and self._site is not None:
            file, line, tells, will_tell = self._reader.line_at(self._site)
            self._cause = e.Cause(
                cause.name,
                cause.role,
                file,
                line,
                cause.source,
                cause.heading,
                tells,
                will_tell,
                cause.parent,
                cause.card,
                self._flow.of_line,
            )
            self._site = None
        elif cause and cause.credits != self._flow.of_line:
            self._cause = evolve(cause, credits=self._flow.of_line)
        return self._cause

    def decode(self, raw: RawEvent) -> e.Event | None:
        match raw:
            case (m.AT, site):
                self._site = site
                if not self._flow.is_empty:
                    self._flow = self._flow.at(self._number_use(site))
            case (m.ENTER, routine, *source):
                self._enter(routine, source)
            case (m.LEAVE,):
                self._cause = self._cause.parent if self._cause else None
                self._flow = self._flow.caller or Flow()
                self._site = None
            case (m.MODIFIED, hook, amount, serial, *source):
                self._credit(hook, amount, serial, source)
            case (m.BEGAN, *words):
                if self._cause:
                    # An empty heading would mean that the routine is no phase.
                    self._cause = evolve(self._cause, heading=self._reader.words(iter(words)) or ("",))
                return e.Began(cause=self._cause)
            case _:
                if raw[0] in _OF_BLOCKS:
                    self._follow_blocks(raw)
                return self._follow_choices(event_of(raw, self._reader, self._cause_now()))
        return None

    def _follow_blocks(self, raw: RawEvent) -> None:
        match raw:
            case (m.LASTING_BEGAN, index, block, *_):
                self._blocks = self._blocks.began(index, self._reader.catalog.lasting[block].block, self._cause_now())
            case (m.LASTING_ENDED, index, *_):
                self._blocks = self._blocks.ended(index)

    def _follow_choices(self, event: e.Event | None) -> e.Event | None:
        match event:
            # Later lines must be the same whether or not an unnoticed choice was made.
            case e.Chose(declines=False, unnoticed=False) if event.is_left_to_narrator:
                self._choice = event.cause
            case e.Said(cause=e.Cause() as cause) if self._choice and not self._is_within(cause, self._choice):
                return evolve(event, after_choice=True)
        return event

    def _is_within(self, cause: e.Cause, choice: e.Cause) -> bool:
        """Whether the statement that asked is still running, as a menu is until its option is done."""
        *callers, (file, first_line) = _lines_under_way(choice)
        now = _lines_under_way(cause)
        if len(now) <= len(callers) or now[: len(callers)] != callers:
            return False
        file_now, line_now = now[len(callers)]
        last_line = self._reader.last_lines_in(file).get((file, first_line), first_line)
        return file_now == file and first_line <= line_now <= last_line

    def _enter(self, number: int, words: list[int]) -> None:
        routine = self._reader.catalog.routines.at(number)
        source = self._reader.mention(iter(words)) if words else None
        self._cause = _entering(routine, source, self._cause_now())
        self._flow = self._flow.called(routine)

    def _number_use(self, site_number: int) -> NumberUse:
        site = self._reader.catalog.sites[site_number]
        return self._reader.number_uses(site.routine).get(site.span, NumberUse())

    def _credit(self, number: int, amount: int, serial: int, words: list[int]) -> None:
        reader = self._reader
        hook = reader.catalog.hooks.at(number)
        card = reader.mention(iter(words))
        is_idle = amount == 0 and hook.operation in (Operation.ADD, Operation.SUBTRACT)
        if card and card.kind in FIXTURES and (starter := self._blocks.starter(hook, serial)):
            card = evolve(starter, known=starter.known & card.known)
        if not card or card.kind in FIXTURES or hook.target.result is not INT or is_idle:
            return
        if hook.routine in reader.secret_hooks:
            card = evolve(card, known=0)
        if self._flow.is_empty and self._site is not None:  # the line's own start was passed over
            self._flow = self._flow.at(self._number_use(self._site))
        span = hook.routine.span
        credit = e.Credit(card, hook.target.name, hook.operation.value, amount, serial, span.source.name, span.line)
        self._flow = self._flow.crediting(credit)


def _lines_under_way(cause: e.Cause) -> list[tuple[str, int]]:
    """The file and line of each routine, outermost first."""
    return [(link.file, link.line) for link in cause.chain()][::-1]


def _entering(routine: Routine, source: e.Mention | None, caller: e.Cause | None) -> e.Cause:
    script = routine.span.source
    return e.Cause(
        routine.name,
        routine.role.value,
        file="" if script is prelude() else script.name,
        line=routine.span.line,
        source=source,
        parent=caller,
        card=_card_behind(routine, source, caller),
    )


def _card_behind(routine: Routine, source: e.Mention | None, caller: e.Cause | None) -> e.Mention | None:
    """An icon is no card."""
    if source and source.kind not in FIXTURES and (source.id or routine.card):
        return source
    if not caller or starts_afresh(routine.name, routine.role):
        return None
    return caller.card


def event_of(raw: RawEvent, reader: Reader, cause: e.Cause | None = None) -> e.Event | None:
    """None for a raw event that is only for the engine's own tools."""
    match raw:
        case (m.MOVED, id_, origin_holder, origin_zone, holder, zone, position, known):
            origin = reader.place(origin_holder, origin_zone)
            return e.Moved(id_, origin, reader.place(holder, zone), position, *_seats_and_mark(known), cause=cause)
        case (m.CHANGED | m.APPENDED, id_, *_) if id_:
            return _change_of(raw, reader, cause)
        case (m.CREATED, id_, face, seat, holder, zone, known):
            place = reader.place(holder, zone) if holder else None
            return e.Created(reader.new_thing(id_, face, seat, *_seats_and_mark(known)), place, cause=cause)
        case (m.SHOWN, id_, known):
            return e.Shown(id_, *_seats_and_mark(known), cause=cause)
        case (m.FACT_TOLD, id_, topic, hearer, *words):
            return e.Told(id_, reader.facts.fact(topic, hearer, words), cause=cause)
        case (m.FACT_REVISED, id_, topic, hearer, *words):
            return e.Revised(id_, reader.facts.fact(topic, hearer, words), cause=cause)
        case (m.SHUFFLED, holder, zone, first_id, keeping, viewers, picked, *order):
            place = reader.place(holder, zone)
            return e.Shuffled(place, tuple(order), first_id, keeping, viewers, bool(picked), cause=cause)
        case (m.REMOVED, id_, holder, zone):
            return e.Removed(id_, reader.place(holder, zone), cause=cause)
        case (m.SAID, *words):
            return e.Said(reader.words(iter(words)), cause=cause)
        case (m.CHOSE, *_):
            return _choice_of(raw, reader, cause)
        case (m.FIRED, number, *words):
            hook = reader.catalog.hooks.at(number)
            source = reader.mention(iter(words))
            if source and hook.timing not in _TIMERS:
                return e.Fired(
                    source, hook.timing.value, hook.target.name, cause=_entering(hook.routine, source, cause)
                )
        case (m.LASTING_BEGAN, index, block, alive, source, *kept):
            return e.LastingBegan(index, reader.lasting.effect(block, alive, source, kept), cause=cause)
        case (m.LASTING_CHANGED, index, block, alive, source, *kept):
            return e.LastingChanged(index, reader.lasting.effect(block, alive, source, kept), cause=cause)
        case (m.LASTING_ENDED, index, *_):
            return e.LastingEnded(index, cause=cause)
        case (m.ENDED, number, status, *payoffs):
            ending = reader.ending(number)
            result = Result(ending.name, tuple(map(int, payoffs)), finished=status == m.OVER)
            return e.Ended(result, ending.says, cause=cause)
    return None


def _choice_of(raw: RawEvent, reader: Reader, cause: e.Cause | None) -> e.Chose:
    _sort, seat, index, secret, *words = raw
    phrase = words[0]
    unnoticed = phrase in reader.catalog.quiet_refusals
    idle = unnoticed or phrase in reader.catalog.idle_labels
    is_in_a_card = cause is not None and cause.role in (Role.ON, Role.HOOK)
    return e.Chose(
        seat=None if seat == m.CHANCE else seat,
        index=index,
        words=reader.words(iter(words)),
        secret=bool(secret),
        idle=idle,
        declines=unnoticed or (idle and is_in_a_card),
        unnoticed=unnoticed,
        of_a_hook=phrase == m.HOOK_TEXT,
        cause=cause,
    )


def _change_of(raw: RawEvent, reader: Reader, cause: e.Cause | None) -> e.Event | None:
    sort, id_, number, word, forgotten, *items = raw
    field = reader.catalog.fields.at(number & m.FIELD_MASK)
    key = None
    if field.keys:
        key = reader.keys_of(field).get(number >> m.INDEX_SHIFT)
        if key is None:  # a guess draws secrets even for the seats that nobody has taken
            return None
    if not isinstance(field.type, ListOf):
        return e.Changed(id_, field.name, reader.value(word, field.type), bool(forgotten), key, cause=cause)
    values = tuple(reader.value(item, field.type.item) for item in items)
    if sort == m.CHANGED:
        return e.Changed(id_, field.name, values, bool(forgotten), key, cause=cause)
    return e.Appended(id_, field.name, values, key, cause=cause) if values else None


def _seats_and_mark(word: int) -> tuple[int, bool]:
    """The seats that know a thing, and whether LIES_UNSEEN was added to them."""
    return word & ~m.LIES_UNSEEN, bool(word & m.LIES_UNSEEN)
