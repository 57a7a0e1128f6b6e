"""What the numbers in lowered code stand for. Scripts' names and texts live here, and never in the code."""

from typing import TypeVar

from attrs import define, field, frozen

from rulebender.dsl.program import TEXT, Design, Field, Hook, Invariant, Routine, Type
from rulebender.dsl.program.tree import Expr, Lasting
from rulebender.dsl.source import Span
from rulebender.interpreter.runtime import memory_map as m

T = TypeVar("T")


@frozen
class Site:
    """A place that code comes from. `role` is "statement", "option" (taken), "hook" (fired) or "condition"."""

    span: Span
    routine: Routine
    role: str


@frozen
class Failure:
    """One that is `worded` leaves its message in the words."""

    message: str
    span: Span | None = None
    invariant: Invariant | None = None
    worded: bool = False


@frozen
class Branch:
    """One form of option. Its `name` is the same from game to game, and its `arguments` are the types it is about."""

    name: str
    arguments: tuple[Type, ...]
    sources: tuple[Expr, ...] = ()  # the list that each argument is drawn from, if a script says


@frozen
class LastingSite:
    """A lasting block, and the routine whose code starts it."""

    block: Lasting
    routine: Routine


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
    failures: list[Failure] = field(factory=lambda: [Failure(message) for message in m.FAILURES])
    phrases: list[Phrase] = field(factory=list)
    branches: list[Branch] = field(factory=list)
    lasting: dict[int, LastingSite] = field(factory=dict)  # by the block's address in the data
    designs: Numbering[Design] = field(factory=Numbering)
    fields: Numbering[Field] = field(factory=Numbering)
    hooks: Numbering[Hook] = field(factory=Numbering)
    routines: Numbering[Routine] = field(factory=Numbering)
    strings: Numbering[str] = field(factory=Numbering)

    def begin(self, thing: Type, number: Type) -> None:
        """Adds what the runtime refers to by number, in the order of `memory`."""
        self.phrases += [(thing,), (thing, ": ", TEXT), ("Which comes next in the shuffle?",)]
        self.phrases += [("Which trigger resolves next?",), ("Which replacement applies first?",)]
        self.branches += [Branch("shuffle", (thing,)), Branch("order of hooks", (thing, number))]
        self.strings[""]


def enter(items: list[T], item: T) -> int:
    items.append(item)
    return len(items) - 1
