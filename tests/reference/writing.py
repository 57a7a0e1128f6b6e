"""A Hypothesis strategy for small programs that pass `check` and come to an end, and for the answers to play them with.

A program is written from the forms in forms.py, in which these marks are filled in:

| mark | becomes |
|---|---|
| `<int>`, `<cards>` and so on | An expression of that sort. |
| `<local int>` | A local of that sort. If there is none, another form is taken. |
| `$Card` | The name of a new local of that sort. |
| `<block>`, `<menu>` and so on | What the method of that name writes. |

After its first word, a mark can say `pure` if nothing in it may change the game, `+` if it can use the form's new
locals, `loop` or `held` if it is the block of a loop or of `at once`, and `unbounded` if it may call any effect.

Hypothesis draws one long run of bytes, and each choice takes the next. It would steer draws of numbers towards the
constants in whatever modules are loaded, so that the same seed gave other programs in another run of the tests.
"""

import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import count
from textwrap import indent
from typing import TypeVar

from attrs import evolve, frozen
from hypothesis import strategies as st

from . import forms

T = TypeVar("T")
Forms = Sequence[tuple[int, str]]

_BYTES = 6000
_ANSWERS = 64
_DESIGNS = ("Ant", "Bee", "Cat", "Dog")
_SORTS = {
    "Card": "Card",
    "Card or none": "card",
    "Player": "Player",
    "int": "int",
    "list of Card": "cards",
    "bool": "bool",
}
_NEVER_USED_UP = ("modify", "silence", "forbid")
_MARK = re.compile(r"(?<!\\)<(\w[^<>]*)>")
_ACTS = re.compile(
    r"\b(note|roll|random|chooses?|orders|agrees|create|move|destroy|shuffle|show|log|once|lasting|menu|expire|fuel|ending)\b"
    r"|^(?!let|var|<local counter>|\$)[^:]+ [-+]?= "
)


@frozen
class Case:
    """The nth answer, taken round the options, is for the nth decision. The answers repeat when they run out."""

    script: str
    answers: bytes


@frozen
class Signature:
    """A routine of `forms.ROUTINES`. `level` is its place there."""

    level: int
    heading: str
    heart: str
    role: str
    name: str
    parameters: tuple[tuple[str, str], ...]
    result: str

    @classmethod
    def of(cls, level: int, heading: str, heart: str) -> "Signature":
        role, name, brackets, result = re.fullmatch(r"(\w+) (\w+)\((.*)\)(?: gives (.*))?", heading).groups()
        parameters = tuple((word, _SORTS[type_]) for word, type_ in re.findall(r"(\w+): ([^,]+)", brackets))
        result = "card" if result == "Card" else _SORTS.get(result, "")
        return cls(level, heading, heart, role, name, parameters, result)


_ROUTINES = [Signature.of(level, *routine) for level, routine in enumerate(forms.ROUTINES)]
_VALUES = [routine for routine in _ROUTINES if routine.role == "value"]
_EFFECTS = [routine for routine in _ROUTINES if routine.role in ("effect", "phase")]
_ABILITIES = [routine for routine in _ROUTINES if routine.role == "ability"]


@frozen
class Place:
    """What the code that is being written may do. `result` is the sort that `return` gives, if it may be used."""

    locals: tuple[tuple[str, str], ...] = ()
    level: int = len(_ROUTINES)
    room: int = 3
    is_pure: bool = False
    in_loop: bool = False
    in_lasting: bool = False
    result: str | None = None

    def having(self, *more: tuple[str, str]) -> "Place":
        names = {name for name, _ in more}
        return evolve(self, locals=(*(local for local in self.locals if local[0] not in names), *more))

    def inside(self, routine: Signature) -> "Place":
        is_pure = routine.role == "value"
        return evolve(self, level=routine.level, is_pure=is_pure, in_loop=False, result=routine.result)

    def allows(self, form: str) -> bool:
        return _level_of(form) < self.level and not (self.is_pure and _acts(form))


_ON_A_CARD = Place((("self", "Card"), ("you", "Player")))


class _DoesNotFit(Exception):
    """The form needs something that its place lacks."""


class Writer:
    def __init__(self, choices: bytes, is_crowded: bool) -> None:
        self._is_crowded = is_crowded
        self._choices = iter(choices)
        self._serials = count(1)
        # Each program dwells on a few routines, so that its hooks meet.
        self._effects = [self._any(_EFFECTS), self._any(_EFFECTS), self._named("kill"), self._named("turn")]
        self._values = [self._any(_VALUES), self._named("might")]
        timings, effects, statements = self._any(forms.THEMES)
        self._effects += map(self._named, effects)
        self._timings = ["after", "after", "after", "before", "instead of", "modify", "modify", *timings]
        self._statements = [*forms.STATEMENTS, *statements, *(forms.RISKY if self._one_in(12) else ())]
        for effect in self._effects[:2]:
            self._statements += [(8, form) for _, form in forms.STATEMENTS if form.startswith(f"{effect.name}(")]

    # ------------------------------------------------------------ choosing

    def _below(self, limit: int) -> int:
        number = next(self._choices, 0)
        if limit > 32:
            number = number * 256 + next(self._choices, 0)
        return number % limit

    def _one_in(self, odds: int) -> bool:
        return self._below(odds) == odds - 1

    def _any(self, items: Sequence[T]) -> T:
        if not items:
            raise _DoesNotFit
        return items[self._below(len(items))]

    def _named(self, name: str) -> Signature:
        return next(routine for routine in _ROUTINES if routine.name == name)

    def _one_of(self, choices: Forms, place: Place) -> tuple[str, Place]:
        """Some form that fits, filled in, and the place after it. With no room left, it is one with few marks."""
        fitting = [(weight, form) for weight, form in choices if place.allows(form)]
        if place.room <= 0:
            fitting = [(weight, form) for weight, form in fitting if _is_small(form, place.room)]
        while True:
            form = self._any([form for weight, form in fitting for _ in range(weight)])
            try:
                return self._fill(form, place)
            except _DoesNotFit:
                fitting = [(weight, other) for weight, other in fitting if other != form]

    # ------------------------------------------------------------ filling in a form

    def _fill(self, form: str, place: Place) -> tuple[str, Place]:
        new = [(f"{sort.lower()}_{next(self._serials)}", sort) for sort in dict.fromkeys(re.findall(r"\$(\w+)", form))]
        for name, sort in new:
            form = re.sub(rf"\${sort}\b", name, form)
        lines = []
        for line in form.splitlines():
            text = _MARK.sub(lambda mark: self._mark(mark[1].split(), place, new), line.lstrip())
            lines.append(indent(text.replace("\\<", "<"), line[: len(line) - len(line.lstrip())]))
        declares = form.startswith(("let ", "var "))
        return "\n".join(lines), place.having(*new) if declares else place

    def _mark(self, words: list[str], place: Place, new: list[tuple[str, str]]) -> str:
        sort, *notes = words
        if sort == "local":
            return self._local(notes[0], place)
        place = evolve(place, room=place.room - 1, is_pure=place.is_pure or "pure" in notes)
        if "+" in notes:
            place = place.having(*new)
        if "loop" in notes:
            place = evolve(place, in_loop=True)
        if "held" in notes:
            place = evolve(place, in_loop=False, result=None)
        if "unbounded" in notes:
            place = evolve(place, level=len(_ROUTINES))
        if sort in forms.EXPRESSIONS:
            return self._one_of(forms.EXPRESSIONS[sort], evolve(place, room=min(place.room, self._below(3))))[0]
        return getattr(self, f"_{sort}")(place)

    def _text(self, form: str, place: Place) -> str:
        return self._fill(form, place)[0]

    def _local(self, sort: str, place: Place) -> str:
        """The newest are the likeliest."""
        sorts = ("int", "counter") if sort == "int" else (sort,)
        if sort == "counter" and place.is_pure and place.in_lasting:
            raise _DoesNotFit
        names = [name for name, its_sort in place.locals if its_sort in sorts]
        return self._any(names + names[-1:])

    # ------------------------------------------------------------ the marks that are not expressions

    def _digit(self, _: Place) -> str:
        return self._any("12031")

    def _divisor(self, _: Place) -> str:
        return self._any(["2", "3", "(-2)", "4"])

    def _serial(self, _: Place) -> str:
        return f"{next(self._serials)}."

    def _design(self, _: Place) -> str:
        return f'"{self._any(_DESIGNS)}"'

    def _effect(self, _: Place) -> str:
        return self._any(self._effects).name

    def _main_menu(self, place: Place) -> str:
        lines = (self._text(line, evolve(place, room=2)) for line in forms.TURN_LINES)
        return _headed(self._any(["player chooses", "player.next chooses"]), *lines)

    def _hand(self, place: Place) -> str:
        return self._one_of(forms.HANDS, evolve(place, room=2))[0]

    def _phase(self, place: Place) -> str:
        return self._any(["turn", "turn", self._text("turn(<Player pure>)", evolve(place, room=1))])

    def _own(self, place: Place) -> str:
        """Only a card's own hook can say `from`."""
        return self._any(["self"] if ("self", "Card") in place.locals and not place.in_lasting else [])

    def _break(self, place: Place) -> str:
        return self._any(["break"] if place.in_loop else [])

    def _expire(self, place: Place) -> str:
        return self._any(["expire"] if place.in_lasting else [])

    def _return(self, place: Place) -> str:
        if place.result is None:
            raise _DoesNotFit
        return self._text(f"return <{place.result}>", place) if place.result else "return"

    def _ending(self, place: Place) -> str:
        return self._one_of(forms.ENDINGS[:-1], place)[0]

    def _statement(self, place: Place) -> str:
        return self._block(place, most=1)

    def _block(self, place: Place, most: int = 2) -> str:
        lines = []
        for _ in range(1 + self._below(most)):
            line, place = self._one_of(self._statements, evolve(place, room=max(place.room, 0)))
            lines.append(line)
        return "\n".join(lines)

    def _menu(self, place: Place) -> str:
        lines = [self._one_of(forms.MENU_LINES, evolve(place, room=2))[0] for _ in range(1 + self._below(3))]
        return _headed(self._text("<Player> chooses", place), *lines)

    def _lasting(self, place: Place) -> str:
        inside = evolve(place, in_lasting=True, in_loop=False, result=None, room=min(place.room, 2))
        duration = self._one_of(forms.DURATIONS, evolve(place, room=1, level=len(_ROUTINES)))[0]
        parts = [self._hook(inside, may_modify=not duration.startswith("once"))]
        if self._one_in(3):
            parts.append(self._hook(inside))
        if self._one_in(3):
            parts.append(_headed("afterwards", self._block(inside)))
        return _headed(duration, *parts)

    def _moment(self, place: Place) -> str:
        return self._pattern(self._any(self._effects), evolve(place, is_pure=True))[0]

    # ------------------------------------------------------------ hooks

    def _hook(self, place: Place, may_modify: bool = True) -> str:
        timing = self._any([timing for timing in self._timings if may_modify or timing not in _NEVER_USED_UP])
        if timing == "modify":
            return self._modifier(place)
        if timing == "death":
            return self._one_of(forms.DEATHS, place)[0] if place is _ON_A_CARD else self._hook(place, may_modify)
        if timing == "silence":
            return self._one_of(forms.SILENCES, evolve(place.inside(_VALUES[-1]), room=2))[0]
        if timing in ("offer", "forbid"):
            choices = [(weight, form) for weight, form in forms.MENU_HOOKS if form.startswith(timing)]
            return self._one_of(choices, evolve(place.inside(self._named("turn")), room=2))[0]
        effect = self._any(self._effects)
        pattern, place = self._pattern(effect, place.inside(effect))
        if timing == "after":
            place = evolve(place, locals=tuple(local for local in place.locals if local[1] != "cards"))
        if timing != "instead of":
            return _headed(f"{timing} {pattern}", self._block(evolve(place, result="")))
        lines = [self._block(place)]
        if effect.name == "turn" or not self._one_in(3):
            lines.insert(self._below(2), self._call(effect.name, effect, place))
        if effect.result:
            lines.append(self._return(place))
        return _headed(f"{timing} {pattern}", *lines)

    def _modifier(self, place: Place) -> str:
        value = self._any(self._values)
        pattern, place = self._pattern(value, place.inside(value))
        operations = forms.OPERATIONS if value.result == "int" else [(1, f"set to <{value.result}>")]
        return f"modify {pattern}: {self._one_of(operations, evolve(place, room=2))[0]}"

    def _pattern(self, routine: Signature, place: Place) -> tuple[str, Place]:
        """A hook's brackets and condition, and the place of its block."""
        brackets = []
        for word, sort in routine.parameters:
            name = f"{word}_{next(self._serials)}"
            type_ = {"cards": "list of Card", "card": "Card"}.get(sort, sort)
            choices = [(8, f"{name}: {type_}"), (1, "_")]
            if sort in ("Card", "card"):
                choices += [(5, "<local Card>"), (1, "Unit"), (1, f"{name}: Unit"), (1, "champion"), (1, "<design>")]
            if sort == "Player":
                choices += [(4, "<local Player>"), (1, "<Player pure>")]
            written = self._one_of(choices, evolve(place, is_pure=True, room=1))[0]
            brackets.append(written)
            if written.startswith(name):
                place = place.having((name, "Card" if sort == "card" else sort))
        pattern = f"{routine.name}({', '.join(brackets)})"
        if self._one_in(3):
            pattern += self._text(" if <bool pure>", evolve(place, room=2))
        return pattern, place

    def _call(self, name: str, routine: Signature, place: Place) -> str:
        arguments = (
            self._text(f"<{_for_a_call(sort, routine)}>", evolve(place, room=2)) for _, sort in routine.parameters
        )
        return f"{name}({', '.join(arguments)})"

    # ------------------------------------------------------------ declarations

    def _routine(self, routine: Signature) -> str:
        place = Place(routine.parameters, room=2).inside(routine)
        lines = [self._text(routine.heart, place)]
        if routine.name == "turn":
            lines.insert(0, _headed("for own in top 2 of player.field", self._block(place.having(("own", "Card")), 3)))
        if self._one_in(4):
            lines.insert(0 if routine.role == "value" else self._below(2), self._block(place))
        if routine.result and routine.role != "value":
            lines.append(self._return(place))
        text = _headed(routine.heading, *lines)
        if self._one_in(12):
            original = self._call("original", routine, place)
            last = f"return {original}" if routine.result else original
            text += "\n" + _headed(f"replace {routine.heading}", self._block(place), last)
        return text

    def _on(self, ability: Signature, has_original: bool) -> str:
        place = _ON_A_CARD.having(*ability.parameters).inside(ability)
        lines = [self._block(place)]
        if has_original and self._one_in(2):
            lines.append(self._call("original", ability, place))
        if ability.result:
            lines.append(self._return(place))
        return _headed(f"on {ability.name}", *lines)

    def _card_declaration(self, name: str, cost: int, inherited: Signature) -> str:
        kind = "Unit" if cost % 2 else "Card"
        lines = [f"cost = {cost}", f"colour = {self._any(['red', 'blue', 'none'])}", f"copies = {1 + self._below(2)}"]
        lines += [self._hook(_ON_A_CARD) for _ in range(1 + self._below(2))]
        if self._is_crowded:
            lines += [self._one_of(forms.CROWDS, evolve(_ON_A_CARD, room=1))[0] for _ in range(2)]
        if self._one_in(2):
            ability = self._any(_ABILITIES)
            lines.append(self._on(ability, has_original=ability is inherited))
        return _headed(f'{kind} "{name}"', *lines)

    def _game(self) -> str:
        lines = ['create ["Omen", "Portent"] in vault']
        for seat in "121212":
            zone = self._any(["field", "field", "field", "field", "hand"])
            lines.append(self._text(f"(create <design> in players[{seat}].{zone}).coins = <digit>", Place()))
        lines.append("champion = first(players[1].field)")
        place = Place((("player", "Player"),), room=2)
        audit = "for card in every Card: note(might(card) + base(card))"
        lines.append(_headed("for player in players + [players[1]]", "turn(player)", self._block(place), audit))
        if self._one_in(4):  # here, an error cuts nothing short
            lines.append(_headed("for card in every Card", self._one_of(forms.RISKY, Place((("card", "Card"),)))[0]))
        lines.append(self._one_of(forms.ENDINGS, Place())[0])
        return _headed(f'game "Written" for {self._any("223")} players', *lines)

    def script(self) -> str:
        parts = [forms.PRELUDE + "grid yard of Space, 3 by 2" + self._any(["", ", diagonal"]), self._game()]
        parts += [self._routine(routine) for routine in _ROUTINES if routine.role != "ability"]
        inherited = self._any(_ABILITIES)
        parts.append(_headed("extend Card", self._on(inherited, has_original=False)))
        parts += [self._card_declaration(name, cost, inherited) for cost, name in enumerate(_DESIGNS)]
        bearers = {
            "extend Unit": _ON_A_CARD,
            "each player": Place((("self", "Player"),)),
            "extend Space": Place((("self", "Space"),), room=1),
        }
        parts += [_headed(heading, self._hook(place)) for heading, place in bearers.items() if self._one_in(4)]
        parts += [self._hook(Place()) for _ in range(self._below(2))]
        parts += [self._text(form, Place(is_pure=True, room=1)) for form in forms.ORDERINGS if self._one_in(8)]
        return "\n".join(parts) + "\n"


def _for_a_call(sort: str, routine: Signature) -> str:
    """An effect can be given `none`, and is then skipped."""
    return "card" if sort == "Card" and routine.role == "effect" else sort


def _called_in(form: str) -> list[Signature]:
    return [routine for routine in _ROUTINES if re.search(rf"\b{routine.name}\b", form)]


@cache
def _level_of(form: str) -> int:
    return max((routine.level for routine in _called_in(form)), default=-1)


@cache
def _acts(form: str) -> bool:
    return bool(_ACTS.search(form)) or any(routine.role != "value" for routine in _called_in(form))


@cache
def _is_small(form: str, room: int) -> bool:
    """Whether it has no block. Once the room is well used up, it must have no marks that could go on growing."""
    marks = {mark.split()[0] for mark in _MARK.findall(form)}
    if room < 0:
        return marks <= {"local", "digit", "design", "Card", "Player", "zone"} and ".next" not in form
    return not marks & {"block", "statement", "menu", "lasting"}


def _headed(heading: str, *lines: str) -> str:
    return f"{heading}:\n" + indent("\n".join(lines), "    ")


def _case(choices: bytes, is_crowded: bool = False) -> Case:
    return Case(Writer(choices[_ANSWERS:], is_crowded).script(), choices[:_ANSWERS])


_choices = st.binary(min_size=_BYTES, max_size=_BYTES)
cases = _choices.map(_case)
crowded_cases = _choices.map(partial(_case, is_crowded=True))
