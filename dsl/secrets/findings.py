"""What the tracing of secrets gives, to the lowering and to `check`."""

from enum import Enum

from attrs import define, field, frozen

from rulebender.dsl.program import Field, Local, Routine, tree as t
from rulebender.dsl.source import Span

# Whatever keeps a value while other code runs: a local, an effect's result, the list or count of a loop, or an operand
# that waits for the next.
Holder = Local | Routine | t.Node


class Cause(Enum):
    """Why something cannot be guessed fairly. Each has its message, and what to do about it."""

    QUESTION = (
        "a bot can tell which way this secret condition went, although its player cannot",
        "ask the question outside the condition, or say in a `log` line which way it went",
    )
    BRANCH = (
        "a bot can tell what is worked out under this secret condition, although its player cannot",
        "keep the outcome in a hidden field, or work it out in a `value`",
    )
    EXPRESSION = (
        "a bot can tell what this secret is, because it cannot be worked out again apart from the effects in it",
        "give each choice or effect a `let` of its own",
    )
    HOOKED = (
        "a bot can tell which thing this is, because it is handed to an effect that has hooks",
        "`show` it first, or have the effect find it for itself",
    )
    STORED = (
        "a bot can tell which thing is kept here, although its player cannot",
        "keep it in a local or in a hidden zone of its own",
    )
    CREATED = (
        "a bot can tell what is created here, although its player cannot",
        "create all that it could be in a hidden zone, and move one from there",
    )
    LASTING = (
        "bots play as if this block were not in force, because a secret decides whether it begins",
        "begin it always, and test the secret in its hooks",
    )


@frozen
class Flaw:
    span: Span
    cause: Cause

    @property
    def message(self) -> str:
        return self.cause.value[0]

    @property
    def hint(self) -> str:
        return self.cause.value[1]


@define
class Findings:
    # The expressions, and the `+=` and `-=` statements, whose value may be a secret.
    secret: set[t.Node] = field(factory=set)
    # The expressions that may give things which lie face down.
    face_down: set[t.Node] = field(factory=set)
    # The holders that may have a note of a secret in place of its value.
    carriers: set[Holder] = field(factory=set)
    # The statements that a guess runs again as a whole, each with the locals that it sets.
    rerun: dict[t.Node, list[Local]] = field(factory=dict)
    # The statements that may shuffle things which these locals name, or which these loops have yet to reach.
    shuffled: dict[t.Node, set[Holder]] = field(factory=dict)
    # The zones that keep secrets, and that the game shuffles.
    shuffled_zones: set[Field] = field(factory=set)
    # The parameters whose things an effect moves, shows or destroys.
    handled: set[Local] = field(factory=set)
    # The routine whose result each `instead of` hook and `on` block gives.
    leaders: dict[Routine, Routine] = field(factory=dict)
    # The effects that the engine's own code looks at the arguments of, and that must be given real things.
    watched: set[Routine] = field(factory=set)
    # The lasting blocks that keep a secret number, and those that begin only if something secret is so.
    keeping_secrets: set[t.Lasting] = field(factory=set)
    begun_in_secret: set[t.Lasting] = field(factory=set)
    flaws: set[Flaw] = field(factory=set)
    # Whether the game may go through face-down things in the order in which they were made.
    uses_order_of_making: bool = False

    def gives_notes(self, routine: Routine) -> bool:
        return self.leaders.get(routine, routine) in self.carriers

    def flaws_in_order(self) -> list[Flaw]:
        return sorted(self.flaws, key=lambda flaw: (flaw.span.source.name, flaw.span.start, flaw.cause.name))
