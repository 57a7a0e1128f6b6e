"""The locals at one place in a script, and what is known and allowed there.

A scope is a stack of frames, one for each block. Besides its locals, a frame holds what the conditions around it have
shown: within `if card is Hero`, `card` has the fields of a Hero.

Some code runs later than the block that it is written in, such as a lasting hook or a line of a test. It gets a copy of
each outer local that it uses. A frame with `captures` marks that boundary, and collects those locals as they are used.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import define, field

from rulebender.dsl import limits
from rulebender.dsl.checking.context import Context
from rulebender.dsl.program import BOOL, Design, Kind, Local, Operator, Routine, tree as t
from rulebender.dsl.source import Span


@define
class Frame:
    locals: dict[str, Local] = field(factory=dict)
    narrowed: dict[Local, Kind] = field(factory=dict)
    captures: list[Local] | None = None


@define
class Scope:
    context: Context
    routine: Routine
    frames: list[Frame] = field(factory=lambda: [Frame()])
    # Where nothing may change, what the code is, for the error: "a value", "a query". Elsewhere it is empty.
    pure: str = ""
    # The effect whose `instead of` this is.
    replacing: Routine | None = None
    in_invariant: bool = False
    in_lasting: bool = False
    depth: int = 0
    loops: int = 0

    def declare(self, local: Local) -> Local:
        self.frames[-1].locals[local.name] = local
        return local

    def peek(self, name: str) -> Local | None:
        """The local of this name, which does not count as a use of it."""
        for frame in reversed(self.frames):
            if name in frame.locals:
                return frame.locals[name]
        return None

    def use(self, span: Span, local: Local) -> t.Get:
        """A use of a local, with what is known of its kind here."""
        local.used = True
        narrowed = None
        for frame in reversed(self.frames):
            narrowed = narrowed or frame.narrowed.get(local)
            if frame.locals.get(local.name) is local:
                break
            if frame.captures is not None and local not in frame.captures:
                frame.captures.append(local)
        return t.Get(span, narrowed or local.type, local)

    def is_captured(self, local: Local) -> bool:
        return any(frame.captures and local in frame.captures for frame in self.frames)

    def names(self) -> list[str]:
        names: list[str] = []
        for frame in self.frames:
            names += frame.locals
        return names

    @contextmanager
    def block(self, given: t.Expression | None = None, holds: bool = True) -> Iterator[None]:
        """A new frame, in which the condition `given` is known to hold, or not to."""
        self.frames.append(Frame())
        self.learn(given, holds)
        try:
            yield
        finally:
            self.frames.pop()

    def learn(self, condition: t.Expression | None, holds: bool = True) -> None:
        """Narrows the kinds of locals, for the rest of the frame, by a condition that is known to hold or not to."""
        match condition:
            case t.IsKind(thing=t.Get(local=local, type=Kind() as known), kind=kind) if holds and not local.mutable:
                self.frames[-1].narrowed[local] = known if known.is_a(kind) else kind
            case t.Apply(name=Operator.SAME_DESIGN, arguments=(thing, t.Const(value=Design() as design))):
                self.learn(t.IsKind(condition.span, BOOL, thing, design.kind), holds)
            case t.Apply(name=Operator.NOT, arguments=(inner,)):
                self.learn(inner, not holds)
            case t.Apply(name=Operator.AND, arguments=parts) if holds:
                for part in parts:
                    self.learn(part)
            case t.Apply(name=Operator.OR, arguments=parts) if not holds:
                for part in parts:
                    self.learn(part, holds=False)

    @contextmanager
    def looping(self, span: Span, loops: int = 1) -> Iterator[None]:
        """Counts loops and queries. Only the one that crosses the limit is reported."""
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
