"""Everything that can happen in a game. Events are the truth: the state is their fold."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from attrs import field, frozen

from rulebender.dsl.diagnostics import either
from rulebender.interpreter.history.state import Box, Place, Result, Thing, Value, unknown


@frozen
class Mention:
    """A thing in a text. In a seat's log, one that the seat did not know has neither `id` nor `name`."""

    id: int
    name: str | None
    kind: str
    known: int


Word = str | int | Mention
Words = tuple[Word | tuple[Word, ...], ...]


def say(words: Words) -> str:
    """The words as one text, where `(s)` follows the number or list before it."""
    text, several = "", True
    for word in words:
        if isinstance(word, str):
            text += re.sub(r"(?<=\w)\((e?s)\)", r"\1" if several else "", word)
        elif isinstance(word, tuple):
            text, several = text + _listed(word), len(word) != 1
        elif isinstance(word, Mention):
            text += word.name or unknown(word.kind)
        else:
            text, several = text + str(word), word != 1
    return text


def _listed(items: tuple[Word, ...]) -> str:
    hidden = Counter(item.kind for item in items if isinstance(item, Mention) and item.name is None)
    names = [say((item,)) for item in items if not isinstance(item, Mention) or item.name is not None]
    names += [
        unknown(kind) if n == 1 else f"{n} {'' if kind == 'Card' else kind + ' '}cards" for kind, n in hidden.items()
    ]
    return either(names, "and") or "nothing"


@frozen(eq=False)
class Cause:
    """A routine under way, the line that it has reached, and what called it.

    `role` is "game", "phase", "effect", "on", "hook" or "check". `source` is the thing whose code it is, and `heading`
    a phase's. One that `tells` has a `log` of its own, and one that `will_tell` has one below this line. A seat's log
    keeps only the phases.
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

    def chain(self) -> Iterator[Cause]:
        """From itself outwards."""
        cause: Cause | None = self
        while cause:
            yield cause
            cause = cause.parent


@frozen
class Event:
    cause: Cause | None = field(default=None, kw_only=True, eq=False, repr=False)

    @property
    def phases(self) -> tuple[str, ...]:
        """The headings of the phases under way, outermost first."""
        return tuple(say(cause.heading) for cause in (self.cause.chain() if self.cause else ()) if cause.heading)[::-1]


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
    """To a position from 1, or with 0, to the end. `known` is who knows the thing afterwards."""

    thing: int
    origin: Place
    place: Place
    position: int
    known: int


@frozen
class Changed(Event):
    """It is `forgotten` if a thing's leaving play did it. The value of `owner` is a player's `Ref`."""

    thing: int
    field: str
    value: Value
    forgotten: bool = False


@frozen
class Shown(Event):
    thing: int
    known: int


@frozen
class Shuffled(Event):
    """The zone's things come to lie in this `order`, and take new ids, from `first_id` on.

    The zone's `viewers` know them afterwards, and so do those in `keeping` who knew them before. If the first was
    `picked`, it is about to leave, and the others have not moved.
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
    words: Words


@frozen
class Chose(Event):
    """`seat` is None for chance. Other seats never learn the `index`, nor the `words` of a `secret` answer."""

    seat: int | None
    index: int | None
    words: Words
    secret: bool


@frozen
class Fired(Event):
    """A hook runs. `timing` is "before", "instead" or "after"."""

    source: Mention
    timing: str
    effect: str
