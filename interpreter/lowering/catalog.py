"""What the numbers in lowered code stand for.

A script's names and texts live here, and never in the code. So the engines need no strings, no script can inject
anything into generated source, and rewording a game needs no new build.
"""

from enum import StrEnum
from typing import TypeVar

from attrs import define, field, frozen

from rulebender.dsl.program import INT, TEXT, Design, Field, Hook, Invariant, Kind, Routine, Type
from rulebender.dsl.program.strategies import Origin
from rulebender.dsl.program.tree import Expression, Lasting
from rulebender.dsl.source import Span
from rulebender.interpreter.runtime import memory_map as m

T = TypeVar("T")


class SiteRole(StrEnum):
    """What it means that a site has been reached."""

    STATEMENT = "statement"  # it ran
    OPTION = "option"  # it was taken
    HOOK = "hook"  # it fired
    CONDITION = "condition"  # only that something there was worked out


@frozen
class Site:
    """A place in a script that code comes from."""

    span: Span
    routine: Routine
    role: SiteRole


@frozen
class Failure:
    """A way in which a run can fail. One that is `worded` leaves its message in the array of words.

    The message of one that is `out_of_range` of a field goes on with that range, as the settings have it.
    """

    message: str
    span: Span | None = None
    invariant: Invariant | None = None
    worded: bool = False
    out_of_range: Field | None = None


@frozen
class Branch:
    """One form of option. Its `name` is the same from game to game, and its `arguments` are the types it is about."""

    name: str
    arguments: tuple[Type, ...]
    sources: tuple[Expression | None, ...] = ()  # the list that each argument is drawn from, if a script says
    is_added: bool = False  # by an `offer`, so that two options may have the same arguments and still differ
    origin: Origin | None = None  # for strategies


@frozen
class LastingSite:
    """A lasting block, and the routine whose code starts it."""

    block: Lasting
    routine: Routine


# A text with gaps: each type stands for a value of that type, which the running code supplies.
Phrase = tuple[str | Type, ...]


class Numbering(dict[T, int]):
    """Numbers things from 0 as they are first asked for."""

    def __init__(self) -> None:
        self.items_in_order: list[T] = []

    def __missing__(self, item: T) -> int:
        self[item] = len(self)
        self.items_in_order.append(item)
        return self[item]

    def at(self, number: int) -> T:
        return self.items_in_order[number]


@define
class Catalog:
    sites: list[Site] = field(factory=list)
    failures: list[Failure] = field(factory=list)
    phrases: list[Phrase] = field(factory=list)
    branches: list[Branch] = field(factory=list)
    lasting: dict[int, LastingSite] = field(factory=dict)  # by the block's address in the data
    idle_labels: set[int] = field(factory=set)  # the phrases of the options that do nothing
    quiet_refusals: dict[int, int] = field(factory=dict)  # the branch of each, by its label's phrase
    designs: Numbering[Design] = field(factory=Numbering)
    fields: Numbering[Field] = field(factory=Numbering)
    hooks: Numbering[Hook] = field(factory=Numbering)
    routines: Numbering[Routine] = field(factory=Numbering)
    strings: Numbering[str] = field(factory=Numbering)


def runtime_catalog(thing: Kind) -> Catalog:
    """A catalog of what the runtime refers to by number, in the order of runtime/memory_map.py."""
    catalog = Catalog(
        failures=[Failure(message) for message in m.FAILURES],
        phrases=[
            (thing,),
            (thing, ": ", TEXT),
            ("Which comes next in the shuffle?",),
            ("Which trigger resolves next?",),
            ("Which replacement applies first?",),
        ],
        branches=[Branch("shuffle", (thing,)), Branch("order of hooks", (thing, INT))],
    )
    catalog.strings[""]  # so that a text which was never set reads as empty
    return catalog


def enter(items: list[T], item: T) -> int:
    """Appends an item, and gives its number."""
    items.append(item)
    return len(items) - 1
