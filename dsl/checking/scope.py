"""What names mean at one place in a script."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager

from attrs import define, field

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Problems
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    TEXT,
    UNKNOWN,
    Declared,
    Design,
    Kind,
    ListOf,
    Local,
    Member,
    Program,
    Routine,
    Type,
    ZoneOf,
    tree as t,
)
from rulebender.dsl.source import Span


@define
class Context:
    """What the checking of a whole program shares.

    `unchecked` finishes a value whose type must be worked out from its body. `parts` are the designs written in place,
    of which two that are written alike are one.
    `last` are the checks that wait until everything else is known.
    """

    program: Program
    problems: Problems
    lost: set[str]
    members: dict[str, list[Member]] = field(factory=dict)
    unchecked: dict[Routine, Callable[[], None]] = field(factory=dict)
    parts: dict[Hashable, Design] = field(factory=dict)
    last: list[Callable[[], None]] = field(factory=list)

    def finish(self, routine: Routine) -> None:
        if finish := self.unchecked.pop(routine, None):
            finish()

    def error(self, span: Span, message: str, hint: str = "") -> t.Expression:
        self.problems.error(span, message, hint)
        return t.Const(span, UNKNOWN, None)

    def unknown(self, span: Span, name: str, message: str, known: Iterable[str], otherwise: str = "") -> t.Expression:
        if name not in self.lost:
            self.problems.unknown(span, message, name, known, otherwise)
        return t.Const(span, UNKNOWN, None)

    def refer(self, span: Span, declared: Declared) -> None:
        self.program.references.append((span, declared))

    def kind(self, name: s.Name) -> Kind | None:
        if kind := self.program.kinds.get(name.name):
            self.refer(name.span, kind)
        else:
            self.unknown(name.span, name.name, f"there is no kind named `{name.name}`", self.program.kinds)
        return kind

    def type(self, node: s.Type) -> Type:
        name, program = node.name.name, self.program
        simple: dict[str, Type] = {"int": INT, "bool": BOOL, "text": TEXT}
        if node.item:
            item = self.type(node.item)
            if name == "zone" and isinstance(item, Kind):
                return ZoneOf(item)
            if name == "list" and not isinstance(item, ListOf):
                return ListOf(item)
            if item is not UNKNOWN:
                self.error(node.span, f"there is no `{node.span.text}`", "a list holds single values, a zone things")
        elif found := program.kinds.get(name) or program.enums.get(name):
            self.refer(node.span, found)
            return found
        elif name in simple:
            return simple[name]
        else:
            self.unknown(node.span, name, f"there is no type named `{name}`", [*simple, *program.kinds, *program.enums])
        return UNKNOWN


@define
class Frame:
    """A block's locals. One with `captures` is a boundary: locals reached through it are copied, and noted there."""

    locals: dict[str, Local] = field(factory=dict)
    narrowed: dict[Local, Kind] = field(factory=dict)
    captures: list[Local] | None = None


@define
class Scope:
    """`pure` says why nothing may change here, if so. `replacing` is the effect whose `instead of` this is."""

    context: Context
    routine: Routine
    frames: list[Frame] = field(factory=lambda: [Frame()])
    pure: str = ""
    replacing: Routine | None = None
    in_invariant: bool = False
    in_lasting: bool = False
    depth: int = 0
    loops: int = 0

    def declare(self, local: Local) -> Local:
        self.frames[-1].locals[local.name] = local
        return local

    def peek(self, name: str) -> Local | None:
        return next((frame.locals[name] for frame in reversed(self.frames) if name in frame.locals), None)

    def get(self, span: Span, local: Local) -> t.Get:
        """A use of a local, with what is known of its kind here."""
        local.used = True
        type_ = None
        for frame in reversed(self.frames):
            type_ = type_ or frame.narrowed.get(local)
            if frame.locals.get(local.name) is local:
                break
            if frame.captures is not None and local not in frame.captures:
                frame.captures.append(local)
        return t.Get(span, type_ or local.type, local)

    def names(self) -> list[str]:
        return [name for frame in self.frames for name in frame.locals]

    @contextmanager
    def block(self, given: t.Expression | None = None, holds: bool = True) -> Iterator[Frame]:
        """A new frame, in which the condition `given` is known to hold, or not to."""
        self.frames.append(Frame())
        self.learn(given, holds)
        try:
            yield self.frames[-1]
        finally:
            self.frames.pop()

    def learn(self, condition: t.Expression | None, holds: bool = True) -> None:
        match condition:
            case t.IsKind(thing=t.Get(local=local, type=Kind() as known), kind=kind) if holds and not local.mutable:
                self.frames[-1].narrowed[local] = known if known.is_a(kind) else kind
            case t.Apply(name="same design", arguments=(thing, t.Const(value=Design() as design))):
                self.learn(t.IsKind(condition.span, BOOL, thing, design.kind), holds)
            case t.Apply(name="not", arguments=(inner,)):
                self.learn(inner, not holds)
            case t.Apply(name=name, arguments=arguments) if name == ("and" if holds else "or"):
                for argument in arguments:
                    self.learn(argument, holds)

    @contextmanager
    def looping(self, span: Span, loops: int = 1) -> Iterator[None]:
        if self.loops <= limits.LOOP_NESTING < self.loops + loops:
            self.context.error(span, f"loops and queries are nested over the limit of {limits.LOOP_NESTING} here")
        self.loops += loops
        yield
        self.loops -= loops


def scope_of(context: Context, routine: Routine, kind: Kind | None = None, pure: str = "") -> Scope:
    """The scope of a routine's body, with `self` and `you` if it belongs to a kind."""
    scope = Scope(context, routine, pure=pure)
    if kind:
        routine.card = kind.card
        routine.this = scope.declare(Local("self", routine.span, kind))
        routine.you = scope.declare(Local("you", routine.span, context.program.kinds["Player"]))
    for parameter in routine.parameters:
        scope.declare(parameter)
    return scope
