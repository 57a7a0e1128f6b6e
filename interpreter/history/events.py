"""Everything that can happen in a game. Events are the truth: the state is their fold.

Saved games store these classes by name, field by field. So a class or a field is never renamed or removed, and a new
field needs a default.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Self

from attrs import field, fields, frozen

from rulebender.interpreter.history.state import Box, Fact, Key, Lasting, Place, Result, Thing, Value
from rulebender.interpreter.history.words import (
    Mention as Mention,
    Word as Word,
    Words as Words,
    mentions as mentions,
    say as say,
)


@frozen
class Credit:
    """What one card's modifier did to a `value`. `operation` is the value of an `Operation`.

    The card's `known` has the seats that may be told so. `serial` tells apart two modifiers that do the same.
    A seat's log leaves out the modifier's `file` and `line`.
    """

    card: Mention
    value: str
    operation: str
    amount: int
    serial: int = 0
    file: str = field(default="", eq=False)
    line: int = field(default=0, eq=False)


@frozen(eq=False)
class Cause:
    """A routine under way, the line that it has reached, and what called it.

    `role` is the value of the routine's `Role`. `source` is the thing whose code it is, and `heading` is a phase's.
    If it `tells`, a `log` line speaks for this line's moves and changes, and if it `will_tell`, for its choices.
    `card` is the card whose doing the line is: its own code, or an effect which that has called. `credits` are the
    modifiers behind the line's numbers. A seat's log keeps only the phases, and what the seat may know of those two.
    """

    name: str
    role: str
    file: str = ""
    line: int = 0
    source: Mention | None = None
    heading: Words = ()
    tells: bool = False
    will_tell: bool = False
    parent: Cause | None = field(default=None, repr=False)
    card: Mention | None = None
    credits: tuple[Credit, ...] = ()

    def chain(self) -> Iterator[Cause]:
        """From itself outwards."""
        cause: Cause | None = self
        while cause:
            yield cause
            cause = cause.parent


def headings(cause: Cause | None) -> list[Words]:
    """Of the phases that are under way, outermost first."""
    if cause is None:
        return []
    inside_out = [link.heading for link in cause.chain() if link.heading]
    return inside_out[::-1]


@frozen
class Event:
    cause: Cause | None = field(default=None, kw_only=True, eq=False, repr=False)

    @property
    def phases(self) -> tuple[str, ...]:
        """The headings of the phases under way, outermost first."""
        return tuple(map(say, headings(self.cause)))

    def with_cause(self, cause: Cause | None) -> Self:
        """As `evolve`, but quicker."""
        sort: type = type(self)
        event: Self = sort(*[getattr(self, name) for name in _own_fields(sort)], cause=cause)
        return event


@cache
def _own_fields(sort: type[Event]) -> tuple[str, ...]:
    return tuple(it.name for it in fields(sort) if it.name != "cause")


# ---------------------------------------------------------------- changes to the table


@frozen
class Started(Event):
    box: Box


@frozen
class Created(Event):
    thing: Thing
    place: Place | None


@frozen
class Moved(Event):
    """To a position from 1, or with 0, to the end. `known` is who knows the thing afterwards.

    `unseen` is how it lies there.
    """

    thing: int
    origin: Place
    place: Place
    position: int
    known: int
    unseen: bool = False


@frozen
class Changed(Event):
    """It is `forgotten` if a thing's leaving play did it. The value of `owner` is a player's `Ref`.

    Of a field with keys, only the value for this `key` changes.
    """

    thing: int
    field: str
    value: Value | tuple[Value, ...]
    forgotten: bool = False
    key: Key | None = None


@frozen
class Appended(Event):
    """A field's list gains these items at its end. Any other change to a list is a `Changed`, with the whole of it."""

    thing: int
    field: str
    items: tuple[Value, ...]
    key: Key | None = None


@frozen
class Shown(Event):
    """If it is `turned_up`, it lay unseen and no longer does."""

    thing: int
    known: int
    turned_up: bool = False


@frozen
class Told(Event):
    """What the fact rules out is added to what its hearers could rule out before. Other seats witness nothing."""

    thing: int
    fact: Fact


@frozen
class Revised(Event):
    """The fact takes the place of the one with its seat and topic: a field has been set, or things are to be mixed."""

    thing: int
    fact: Fact


@frozen
class Shuffled(Event):
    """The zone's things come to lie in this `order`, and take new ids, from `first_id` on.

    The zone's `viewers` know them afterwards, and so do those in `keeping` who knew them before. If the first was
    `picked`, it is about to leave, and the others have not moved. Of a thing that lies unseen, the viewers learn
    nothing, and they keep what they knew only if one was picked.
    """

    place: Place
    order: tuple[int, ...]
    first_id: int
    keeping: int
    viewers: int
    picked: bool


@frozen
class Removed(Event):
    thing: int
    place: Place


@frozen
class LastingBegan(Event):
    """An effect comes into force, and takes this `index` in the state's `in_force`."""

    index: int
    effect: Lasting


@frozen
class LastingChanged(Event):
    """The effect at this `index` now keeps other values."""

    index: int
    effect: Lasting


@frozen
class LastingEnded(Event):
    index: int


@frozen
class Ended(Event):
    result: Result
    says: str = ""


# ---------------------------------------------------------------- only in a seat's log


@frozen
class Seen(Event):
    """What the seat sees of a thing is now this."""

    thing: Thing


@frozen
class Mixed(Event):
    """A shuffle, to one who cannot tell which thing went where: the zone now holds these."""

    place: Place
    things: tuple[Thing, ...]
    picked: bool


# ---------------------------------------------------------------- no change to the table


@frozen
class Began(Event):
    """A phase; its heading is in the cause."""


@frozen
class Said(Event):
    """It comes `after_choice` if the statement that made the latest choice is over, and so may be unrelated."""

    words: Words
    after_choice: bool = field(default=False, eq=False)


@frozen
class Chose(Event):
    """`seat` is None for chance. Other seats never learn the `index`, nor the `words` of a `secret` answer.

    It is `idle` if the option does nothing, so that no later line can be said to tell of it. An idle option in the
    code of a card or an icon merely `declines` what that offers. The refusal of a `may quietly choose` is
    `unnoticed`: no other seat is told of it. The words of one that is `of_a_hook` are a card, and then its hook's name.
    """

    seat: int | None
    index: int | None
    words: Words
    secret: bool
    idle: bool = field(default=False, eq=False)
    declines: bool = field(default=False, eq=False)
    unnoticed: bool = field(default=False, eq=False)
    of_a_hook: bool = field(default=False, eq=False)

    @property
    def is_left_to_narrator(self) -> bool:
        """Whether a player made it, and the routine that asked has no `log` line to speak for it."""
        return self.seat is not None and not (self.cause and self.cause.will_tell)


@frozen
class Fired(Event):
    """A hook runs. `timing` is "before", "instead", "after", or "offer" when its option is taken.

    Its cause starts with the hook itself.
    """

    source: Mention
    timing: str
    effect: str


LASTING_EVENTS = (LastingBegan, LastingChanged, LastingEnded)
