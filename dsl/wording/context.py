"""What has been said so far in one paragraph of a card, and what the script's names stand for there.

A script names things once and uses the names. English introduces a thing in full and then says "it" or "that card".
The context bridges the two. It gives each local a meaning, which changes as the text goes on, and it remembers what was
mentioned last, so that a pronoun is used only where it can mean one thing.

It also works out whatever the card and the settings fix, so that the numbers printed are the ones played.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import define, field

from rulebender.dsl.program import (
    INT,
    Constant,
    Design,
    Enum,
    FieldRole,
    Kind,
    ListOf,
    Local,
    Operator,
    Primitive,
    Program,
    Role,
    Routine,
    Type,
    ZoneOf,
    tree as t,
)
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording.english import THIS, YOU, Noun, plural, spaced

# A name stands for an expression, for fixed words, or for words that introduce it and are then replaced.
Meaning = t.Expression | Noun | Callable[[], Noun]

# What a hook's number is called: in its trigger, where any will do, and afterwards.
ANY_AMOUNT = Noun("any amount")
THAT_AMOUNT = Noun("that amount")

# Scripts may recurse, or double in size with each line, and the text must stay short all the same.
_DEPTH = 12
_EXPANSIONS = 200
_IDENTITY_DEPTH = 4
_CONSTANT_DEPTH = 6

_LETTERS = "XYZWVUTS"
_COMMON_NOUNS = {"Thing": "card", "Card": "card", "Player": "player", "Cell": "space"}
_CALCULATIONS: dict[str, Callable[[Any, Any], Any]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
    Operator.LESS: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.GREATER: operator.gt,
    Operator.AT_LEAST: operator.ge,
    Operator.EQUAL: operator.eq,
}
# These give the same thing whenever their argument is the same.
_STEADY = (Primitive.HOLDER, Primitive.CONTROLLER, Primitive.NEXT, Operator.CONTENTS, Primitive.FIRST)


@define
class Context:
    """The state of one paragraph. `design` is the card that it is printed on, if it is on one."""

    design: Design | None
    program: Program
    settings: Settings

    meanings: dict[Local, Meaning] = field(factory=dict)
    # The locals whose words the caller gave. They are never explained or reworded.
    given: set[Local] = field(factory=set)
    # Who was asked, for each pick that may have been declined.
    offers: dict[Local, Noun] = field(factory=dict)

    # The identities of what "it" and "they" would mean now, and of all that has been mentioned.
    last: Hashable = None
    last_player: Hashable = None
    mentions: list[Hashable] = field(factory=list)

    # Words that wait for the end of the sentence, such as ", where X is ...".
    asides: list[Callable[[], str]] = field(factory=list)
    letters: int = 0

    # How many definitions the wording is inside now, and how many it has entered in all.
    depth: int = 0
    expansions: int = 0

    # Set when some words had to stand in for what could not be said, so that a reader may be misled.
    vague: bool = False

    # ------------------------------------------------------------ what names stand for

    def adopt(self, routine: Routine) -> None:
        """Makes a card's routine speak of "this" and "you"."""
        if routine.this:
            self.meanings[routine.this] = THIS
        if routine.you:
            self.meanings[routine.you] = YOU

    @property
    def can_expand(self) -> bool:
        """Whether there is room to look inside one more definition."""
        return self.depth < _DEPTH and self.expansions < _EXPANSIONS

    @contextmanager
    def inside(self, parameters: tuple[Local, ...] = (), arguments: tuple[t.Expression, ...] = ()) -> Iterator[None]:
        """Enters a definition, in which these parameters stand for these arguments."""
        outer = {local: self.meanings.get(local) for local in parameters}
        resolved = [self.resolve(argument) for argument in arguments]
        # A definition that is entered from within itself must not give a parameter a meaning in terms of itself.
        circular = [argument for argument in resolved if self._mentions(argument, parameters)]
        self.vague |= bool(circular)
        for parameter, argument in zip(parameters, resolved, strict=False):
            self.meanings[parameter] = self.that(argument.type) if argument in circular else argument
        self.depth += 1
        self.expansions += 1
        yield
        self.depth -= 1
        for local, meaning in outer.items():
            if meaning is None:
                self.meanings.pop(local, None)
            else:
                self.meanings[local] = meaning

    def _mentions(self, value: t.Expression, locals_: tuple[Local, ...]) -> bool:
        """Itself, or through what its names stand for."""
        waiting = [value]
        met: set[Local] = set()
        while waiting:
            new = {node.local for node in t.walk(waiting.pop()) if isinstance(node, t.Get)} - met
            met |= new
            waiting += filter(None, map(self.definition, new))
        return not met.isdisjoint(locals_)

    def definition(self, local: Local) -> t.Expression | None:
        """The expression that a local stands for, unless it stands for words."""
        meaning = self.meanings.get(local)
        return meaning if isinstance(meaning, t.Expr) else None

    def resolve(self, value: t.Expression) -> t.Expression:
        """What a name stands for, as far as that is brief enough to be said again and again."""
        for _ in range(_DEPTH):
            if not isinstance(value, t.Get):
                break
            definition = self.definition(value.local)
            if not definition or not is_brief(definition):
                break
            value = definition
        return value

    def means(self, value: t.Expression, noun: Noun) -> bool:
        """Whether this is a name that stands for these words."""
        value = self.resolve(value)
        return isinstance(value, t.Get) and self.meanings.get(value.local) == noun

    # ------------------------------------------------------------ pronouns

    def identity(self, value: t.Expression, depth: int = 0) -> Hashable:
        """A key that is equal for two mentions of the same thing."""
        value = self.resolve(value)
        if depth >= _IDENTITY_DEPTH:
            return value
        match value:
            case t.Get(local=local):
                meaning = self.meanings.get(local)
                return meaning if meaning in (THIS, YOU) else local
            case t.Read(thing=thing, field=read, keys=keys):
                owner = self.identity(thing, depth + 1) if thing else None
                return read, owner, *(self.identity(key, depth + 1) for key in keys)
            case t.Call(routine=Routine(role=Role.VALUE) as called, arguments=arguments):
                return called, *(self.identity(argument, depth + 1) for argument in arguments)
            case t.Apply(name=name, arguments=(inner,)) if name in _STEADY:
                return name, self.identity(inner, depth + 1)
        return value

    def forget(self, mentioned: list[Hashable]) -> None:
        """A pronoun does not reach back over a whole instruction, nor into one that was about several things."""
        if self.last_player not in mentioned:
            self.last_player = None
        things = set(mentioned) - {self.last_player}
        if len(things) > 1:
            self.last = None

    # ------------------------------------------------------------ what is known before play

    def constant(self, value: t.Expression, depth: int = 0) -> t.Const | None:
        """The value of an expression, if the card or the settings fix it."""
        if depth >= _CONSTANT_DEPTH:
            return None

        def fixed(result: Constant) -> t.Const:
            return t.Const(value.span, value.type, result)

        match self.resolve(value):
            case t.Const(value=written):
                return fixed(self.settings.resolve(written))
            case t.Read(thing=thing, field=read) if thing and read.role is FieldRole.PRINTED:
                if self.design and self.means(thing, THIS):
                    return fixed(self.settings.value(self.design, read))
            case t.Apply(name=Operator.NOT, arguments=(inner,)):
                if known := self.constant(inner, depth + 1):
                    return fixed(not known.value)
            case t.Apply(name=Operator.AND | Operator.OR) as chain:
                truth = self._truth_of_chain(chain, depth + 1)
                if truth is not None:
                    return fixed(truth)
            case t.Apply(name=name, arguments=(left, right)) if name in _CALCULATIONS:
                one = self.constant(left, depth + 1)
                other = self.constant(right, depth + 1) if one else None
                if not one or not other:
                    return None
                both_numbers = isinstance(one.value, int) and isinstance(other.value, int)
                if both_numbers or name is Operator.EQUAL:
                    return fixed(_CALCULATIONS[name](one.value, other.value))
        return None

    def _truth_of_chain(self, chain: t.Apply, depth: int) -> bool | None:
        """One true part settles an `or`, and one false part an `and`, whatever the others are."""
        decisive = chain.name is Operator.OR
        parts = [self.constant(part, depth) for part in chain.arguments]
        if any(part and bool(part.value) == decisive for part in parts):
            return decisive
        if all(parts):
            return not decisive
        return None

    def number(self, value: t.Expression) -> int | None:
        """The value of an expression, if it is a number that the card or the settings fix."""
        if value.type is not INT:
            return None
        known = self.constant(value)
        if known and isinstance(known.value, int):
            return known.value
        return None

    def always_holds(self, test: t.Expression) -> bool:
        known = self.constant(test)
        return bool(known and known.value)

    # ------------------------------------------------------------ words

    def letter(self) -> str:
        """A new letter to stand for a number, as in "X damage"."""
        letter = _LETTERS[self.letters % len(_LETTERS)]
        self.letters += 1
        return letter

    def finish(self, text: str) -> str:
        """The text with the asides that were waiting for it. Wording one aside may add another."""
        while self.asides:
            aside = self.asides.pop(0)
            text += aside()
        return text

    def style_label(self, name: str) -> str:
        """The `label` that a `style` gives to a name, or else nothing."""
        return str(self.settings.styles.get(name, {}).get("label", ""))

    def label(self, name: str) -> str:
        """A name in words, with the capitals of its `style` label if that is the same words."""
        label = self.style_label(name)
        if label.lower() == spaced(name).lower():
            return label
        return spaced(name)

    def called(self, type_: Type, many: bool = False) -> str:
        """The common noun for one of a type, or for several."""
        if isinstance(type_, ListOf | ZoneOf):
            return self.called(type_.item, many)
        if isinstance(type_, Kind | Enum):
            name = type_.name
        elif type_ is INT:
            name = "number"
        else:
            name = "one"
        word = self.style_label(name) or _COMMON_NOUNS.get(name) or spaced(name).replace(" Card", " card")
        if isinstance(type_, Enum):
            word = word.lower()
        if not many:
            return word
        styled_plural = self.settings.styles.get(name, {}).get("plural")
        return str(styled_plural or plural(word))

    def that(self, type_: Type) -> Noun:
        """The words for something that has been mentioned: "that card", or "those cards"."""
        if isinstance(type_, ListOf | ZoneOf):
            return Noun(f"those {self.called(type_, many=True)}", plural=True)
        return Noun(f"that {self.called(type_)}")

    def is_player(self, type_: Type) -> bool:
        return type_ is self.program.kinds["Player"]


def is_brief(value: t.Expression) -> bool:
    """Whether it is a name or a chain of fields, which can be repeated where something longer becomes "that card"."""
    match value:
        case t.Const() | t.Get():
            return True
        case t.Read(thing=thing, keys=keys):
            return (thing is None or is_brief(thing)) and all(map(is_brief, keys))
        case t.Apply(name=Primitive.HOLDER | Primitive.CONTROLLER | Operator.CONTENTS, arguments=(thing,)):
            return is_brief(thing)
        case t.Call(routine=Routine(role=Role.VALUE), arguments=arguments):
            return len(arguments) < 2 and all(map(is_brief, arguments))
    return False
