"""What the checking of a whole program shares: the program so far, its errors, and the work that is put off."""

from collections.abc import Callable, Hashable, Iterable

from attrs import define, field

from rulebender.dsl.diagnostics import Problems
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.later_cards import Renaming
from rulebender.dsl.program import (
    BOOL,
    INT,
    TEXT,
    UNKNOWN,
    Declared,
    Design,
    Hook,
    Kind,
    ListOf,
    Member,
    Program,
    Routine,
    Type,
    ZoneOf,
    tree as t,
)
from rulebender.dsl.source import Span

_SIMPLE_TYPES: dict[str, Type] = {"int": INT, "bool": BOOL, "text": TEXT}


def placeholder(span: Span) -> t.Expression:
    """Stands for an expression whose error has been reported."""
    return t.Const(span, UNKNOWN, None)


@define
class Context:
    program: Program
    problems: Problems
    # The words of lines that had errors. One of them may have been declared there, so it is not called unknown.
    lost: set[str]
    # The members of all enums by name, since a script may write one bare.
    members: dict[str, list[Member]] = field(factory=dict)
    # For each value whose type is not known yet, the check of its body, which finds that out.
    untyped: dict[Routine, Callable[[], None]] = field(factory=dict)
    # For each effect whose body has not been checked yet, that check.
    unchecked: dict[Routine, Callable[[], None]] = field(factory=dict)
    # Every `offer` and `forbid`.
    menu_hooks: list[Hook] = field(factory=list)
    # The designs written in place. Two that are written alike are one.
    parts: dict[Hashable, Design] = field(factory=dict)
    # The names that two cards were given, and how a bundled game's cards give way in a second try.
    cards_declared_twice: set[str] = field(factory=set)
    renaming: Renaming | None = None
    # The checks that wait until everything else is known.
    postponed: list[Callable[[], None]] = field(factory=list)

    def settle_type(self, routine: Routine) -> None:
        """Makes sure that a routine's result is known, by checking its body now if need be."""
        if check_body := self.untyped.pop(routine, None):
            check_body()

    def check_early(self, effect: Routine) -> None:
        """Checks the body of an effect, and of those that it replaces, unless that is done or under way."""
        for version in effect.versions():
            if check_body := self.unchecked.pop(version, None):
                check_body()

    def error(self, span: Span, message: str, hint: str = "") -> t.Expression:
        """Reports an error, and gives something to put in the faulty expression's place."""
        self.problems.error(span, message, hint)
        return placeholder(span)

    def unknown(self, span: Span, name: str, message: str, known: Iterable[str], otherwise: str = "") -> t.Expression:
        """Like `error`, for a name that means nothing. The hint is the nearest known name, or else `otherwise`."""
        if name not in self.lost:
            self.problems.unknown(span, message, name, known, otherwise)
        return placeholder(span)

    def refer(self, span: Span, declared: Declared) -> None:
        """Notes a use of a name, for the editor and for the warnings."""
        self.program.references.append((span, declared))

    def kind(self, name: s.Name) -> Kind | None:
        kind = self.program.kinds.get(name.name)
        if kind:
            self.refer(name.span, kind)
        else:
            self.unknown(name.span, name.name, f"there is no kind named `{name.name}`", self.program.kinds)
        return kind

    def type(self, node: s.Type) -> Type:
        if node.item:
            return self._container_type(node, self.type(node.item))
        name = node.name.name
        if declared := self.program.kinds.get(name) or self.program.enums.get(name):
            self.refer(node.span, declared)
            return declared
        if name in _SIMPLE_TYPES:
            return _SIMPLE_TYPES[name]
        known = [*_SIMPLE_TYPES, *self.program.kinds, *self.program.enums]
        self.unknown(node.span, name, f"there is no type named `{name}`", known)
        return UNKNOWN

    def _container_type(self, node: s.Type, item: Type) -> Type:
        if node.name.name == "zone" and isinstance(item, Kind):
            return ZoneOf(item)
        if node.name.name == "list" and not isinstance(item, ListOf):
            return ListOf(item)
        if item is not UNKNOWN:
            self.error(node.span, f"there is no `{node.span.text}`", "a list holds single values, a zone things")
        return UNKNOWN
