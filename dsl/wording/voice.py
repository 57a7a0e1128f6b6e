"""What has been said so far in one paragraph of a card, and what the script's names stand for there."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import define, field

from rulebender.dsl.program import INT, Design, Enum, Kind, ListOf, Local, Program, Routine, Type, ZoneOf, tree as t
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording.english import THIS, YOU, Noun, plural, spaced

# A name stands for an expression, for fixed words, or for words that introduce it and are then replaced.
Meaning = t.Expression | Noun | Callable[[], Noun]

THAT_AMOUNT = Noun("that amount")
ANY_AMOUNT = Noun("any amount")

_DEPTH = 12
_EXPANSIONS = 200
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_OPERATORS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


@define
class Voice:
    """`last` and `last_player` are whom "it" and "they" would mean. `asides` end the sentence: "where X is ...".

    `offers` has who was asked for each pick that may have been declined.
    """

    design: Design
    program: Program
    settings: Settings
    meanings: dict[Local, Meaning] = field(factory=dict)
    last: Hashable = None
    last_player: Hashable = None
    mentions: list[Hashable] = field(factory=list)
    offers: dict[Local, Noun] = field(factory=dict)
    asides: list[Callable[[], str]] = field(factory=list)
    letters: int = 0
    depth: int = 0
    expansions: int = 0

    def adopt(self, routine: Routine) -> None:
        """Makes a card's routine speak of "this" and "you"."""
        if routine.this:
            self.meanings[routine.this] = THIS
        if routine.you:
            self.meanings[routine.you] = YOU

    @property
    def patient(self) -> bool:
        """Whether to look inside one more definition. Scripts may recurse, and text must stay short."""
        return self.depth < _DEPTH and self.expansions < _EXPANSIONS

    @contextmanager
    def inside(self, parameters: tuple[Local, ...] = (), arguments: tuple[t.Expression, ...] = ()) -> Iterator[None]:
        outer = {local: self.meanings.get(local) for local in parameters}
        self.meanings.update(zip(parameters, [self.resolve(argument) for argument in arguments], strict=False))
        self.depth += 1
        self.expansions += 1
        yield
        self.depth -= 1
        for local, meaning in outer.items():
            if meaning is None:
                self.meanings.pop(local, None)
            else:
                self.meanings[local] = meaning

    def resolve(self, value: t.Expression) -> t.Expression:
        """What a name stands for, as far as that can be said again and again."""
        for _ in range(_DEPTH):
            meaning = self.meanings.get(value.local) if isinstance(value, t.Get) else None
            if not isinstance(meaning, t.Expr) or not is_brief(meaning):
                break
            value = meaning
        return value

    def means(self, value: t.Expression, noun: Noun) -> bool:
        value = self.resolve(value)
        return isinstance(value, t.Get) and self.meanings.get(value.local) == noun

    def identity(self, value: t.Expression, depth: int = 0) -> Hashable:
        """Equal for two mentions of the same thing."""
        value = self.resolve(value)
        match value if depth < 4 else None:
            case t.Get(local=local):
                return meaning if (meaning := self.meanings.get(local)) in (THIS, YOU) else local
            case t.Read(thing=thing, field=read):
                return read, thing and self.identity(thing, depth + 1)
            case t.Call(routine=Routine(role="value") as called, arguments=arguments):
                return called, *(self.identity(argument, depth + 1) for argument in arguments)
            case t.Apply(name="holder" | "controller" | "next" | "contents" | "first" as name, arguments=(inner,)):
                return name, self.identity(inner, depth + 1)
        return value

    def constant(self, value: t.Expression, depth: int = 0) -> t.Const | None:
        """Its value if the card or the settings fix it, so that the numbers printed are the ones played."""
        match self.resolve(value) if depth < 6 else None:
            case t.Const(value=fixed):
                return t.Const(value.span, value.type, self.settings.resolve(fixed))
            case t.Read(thing=t.Expr() as thing, field=read) if read.role == "printed" and self.means(thing, THIS):
                return t.Const(value.span, value.type, self.settings.value(self.design, read))
            case t.Apply(name="not", arguments=(inner,)) if known := self.constant(inner, depth + 1):
                return t.Const(value.span, value.type, not known.value)
            case t.Apply(name="and" | "or" as name, arguments=parts):
                truths = [known and bool(known.value) for known in (self.constant(part, depth + 1) for part in parts)]
                if (name == "or") in truths or None not in truths:
                    return t.Const(value.span, value.type, any(truths) if name == "or" else all(truths))
            case t.Apply(name=name, arguments=(left, right)) if name in _OPERATORS:
                one = self.constant(left, depth + 1)
                other = one and self.constant(right, depth + 1)
                if one and other and (name == "==" or (isinstance(one.value, int) and isinstance(other.value, int))):
                    return t.Const(value.span, value.type, _OPERATORS[name](one.value, other.value))
        return None

    def number(self, value: t.Expression) -> int | None:
        known = self.constant(value) if value.type is INT else None
        return known.value if known and isinstance(known.value, int) else None

    def forget(self, mentioned: list[Hashable]) -> None:
        """A pronoun does not reach back over a whole instruction, nor into one that was about several things."""
        if self.last_player not in mentioned:
            self.last_player = None
        if len(set(mentioned) - {self.last_player}) > 1:
            self.last = None

    def letter(self) -> str:
        self.letters += 1
        return "XYZWVUTS"[(self.letters - 1) % 8]

    def finish(self, text: str) -> str:
        while self.asides:
            text += self.asides.pop(0)()
        return text

    def label(self, name: str) -> str:
        """A name in words, with the capitals of its `style` label if that is the same words."""
        label = str(self.settings.styles.get(name, {}).get("label", ""))
        return label if label.lower() == spaced(name).lower() else spaced(name)

    def called(self, type_: Type, many: bool = False) -> str:
        """The common noun for one of a type, or for several."""
        if isinstance(type_, ListOf | ZoneOf):
            return self.called(type_.item, many)
        name = type_.name if isinstance(type_, Kind | Enum) else "number" if type_ is INT else "one"
        style = self.settings.styles.get(name, {})
        common = {"Thing": "card", "Card": "card", "Player": "player", "Cell": "space"}
        word = str(style.get("label") or common.get(name) or spaced(name).replace(" Card", " card"))
        word = word.lower() if isinstance(type_, Enum) else word
        return str(style.get("plural") or plural(word)) if many else word

    def that(self, type_: Type) -> Noun:
        many = isinstance(type_, ListOf | ZoneOf)
        return Noun(f"{'those' if many else 'that'} {self.called(type_, many)}", many)

    def is_player(self, type_: Type) -> bool:
        return type_ is self.program.kinds["Player"]


def is_brief(value: t.Expression) -> bool:
    """Whether it is a name or a chain of fields, which can be repeated where something longer becomes "that card"."""
    match value:
        case t.Const() | t.Get() | t.Read(thing=None):
            return True
        case t.Read(thing=t.Expr() as thing) | t.Apply(name="holder" | "controller" | "contents", arguments=(thing,)):
            return is_brief(thing)
        case t.Call(routine=Routine(role="value"), arguments=arguments):
            return len(arguments) < 2 and all(map(is_brief, arguments))
    return False
