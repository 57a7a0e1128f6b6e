"""A script's strategies, and the options that they can speak of."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import StrEnum

from attrs import define, field, frozen

from rulebender.dsl.parsing.tags import ChoiceForm, Ranking
from rulebender.dsl.program import tree as t
from rulebender.dsl.program.declarations import Kind, Local, Param, Routine, Type
from rulebender.dsl.program.tags import Operator
from rulebender.dsl.program.type_rules import item_of
from rulebender.dsl.source import Span

# Where an option is written: a line of a menu, or a pick with the word of the option. Its items have no word.
Origin = t.Option | tuple[t.Choice, str]

_WORDS_OF_PICKS = {ChoiceForm.AGREE: ("Yes", "No"), ChoiceForm.MAY: ("None",), ChoiceForm.UP_TO: ("Done",)}


class BuiltInPlayer(StrEnum):
    RANDOM = "random"
    GREEDY = "greedy"
    MCTS = "mcts"


@frozen
class Gap:
    """A pair of braces in a label. `argument` says which of the option's arguments it shows, if it shows one."""

    type: Type
    argument: int | None


@frozen(eq=False)
class OptionForm:
    """One form of option that a game can offer. `written` is its label, and `routine` has its question."""

    origin: Origin
    parts: tuple[str | Gap, ...]
    written: str
    prompt: t.Text | None
    routine: Routine


@frozen(eq=False)
class Case:
    """A preference, as it applies to forms of option that have the same gaps.

    The routine's guard has all the tests, and its body returns the number to rank by, if there is one. `shown` has a
    local for each argument of the option that those look at.
    """

    origins: list[Origin]
    shown: Mapping[Local, int]
    routine: Routine

    @property
    def tests(self) -> tuple[t.Expression, ...]:
        match self.routine.guard:
            case None:
                return ()
            case t.Apply(name=Operator.AND, arguments=tests):
                return tests
            case test:
                return (test,)

    def looks_in(self, test: t.Expression) -> bool:
        """Whether a test looks in the gaps of the option's label."""
        return any(isinstance(node, t.Get) and node.local in self.shown for node in t.walk(test))

    @property
    def key(self) -> t.Expression | None:
        match self.routine.body:
            case (t.Return(value=key),):
                return key
        return None


@frozen(eq=False)
class Preference:
    span: Span
    avoids: bool
    ranking: Ranking
    cases: tuple[Case, ...]


@frozen
class Handover:
    """`otherwise play as` another strategy."""

    strategy: Strategy
    arguments: tuple[t.Expression, ...]


@frozen
class LastResort:
    """`otherwise play as` a built-in player. Only `mcts` may have `iterations`."""

    player: BuiltInPlayer = BuiltInPlayer.RANDOM
    iterations: int | None = None


@define(eq=False, repr=False)
class Strategy:
    """The routine takes `you`, and then a number for each of the `defaults`. Its body only lists what it hands over."""

    routine: Routine
    defaults: tuple[int | Param, ...] = ()
    preferences: list[Preference] = field(factory=list)
    otherwise: Handover | LastResort = LastResort()

    @property
    def name(self) -> str:
        return self.routine.name

    @property
    def last_resort(self) -> LastResort:
        if isinstance(self.otherwise, Handover):
            return self.otherwise.strategy.last_resort
        return self.otherwise

    def routines(self) -> list[Routine]:
        return [self.routine, *(case.routine for preference in self.preferences for case in preference.cases)]


def forms_in(routine: Routine) -> Iterator[OptionForm]:
    """Those of its menus and picks, and the new options of its `offer`s."""
    for node in t.walk(routine):
        match node:
            case t.Menu():
                yield from (_form_of_line(line, node.prompt, routine) for line in node.options)
            case t.Offer(is_new=True):
                card = routine.this if node in routine.body else None
                yield _form_of_line(node.option, None, routine, card)
            case t.Choice():
                if node.items:
                    yield OptionForm((node, ""), (Gap(item_of(node.items.type), 0),), '"{item}"', node.prompt, routine)
                for word in _WORDS_OF_PICKS.get(node.form, ()):
                    yield OptionForm((node, word), (word,), f'"{word}"', node.prompt, routine)


def _form_of_line(line: t.Option, prompt: t.Text | None, routine: Routine, card: Local | None = None) -> OptionForm:
    """An option's arguments are its `for` names, and then the card that offers it."""
    arguments = [query.local for query in line.each]
    if card and isinstance(card.type, Kind) and card.type.has_designs:
        arguments.append(card)

    def gap(hole: t.Expression) -> Gap:
        if isinstance(hole, t.Get) and hole.local in arguments:
            return Gap(hole.type, arguments.index(hole.local))
        return Gap(hole.type, None)

    parts = tuple(part if isinstance(part, str) else gap(part) for part in line.label.parts)
    return OptionForm(line, parts, line.label.span.text, prompt, routine)
