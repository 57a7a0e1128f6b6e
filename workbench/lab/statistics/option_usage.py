"""Which cards and lines of menus a player passes over, from watching some games in full.

An option that is one of twenty is seldom taken by anybody. So each is set against how often a random player would have
taken it at the same decisions.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from attrs import define, field

from rulebender.interpreter.decisions import Decision, Option
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules

_ENOUGH_CHANCES = 3  # times that a random player would have taken it
_HARDLY_EVER = 0.1  # as often as a random player
_LABEL = re.compile(r'#\d+ (".*")\+*$')  # in the name of a line of a menu


class Neglect(NamedTuple):
    """The names that were never or hardly ever taken, out of so many that were on offer often enough to tell."""

    ignored: list[str]
    judged: int


@define
class _Use:
    taken: int = 0
    expected: float = 0.0


def _uses() -> defaultdict[str, _Use]:
    return defaultdict(_Use)


@define
class OptionUsage:
    """Of one player, in however many seats."""

    rules: Rules
    _lines: defaultdict[str, _Use] = field(factory=_uses)
    _cards_in_menus: defaultdict[str, _Use] = field(factory=_uses)
    _cards_in_picks: defaultdict[str, _Use] = field(factory=_uses)

    def note(self, decision: Decision, answer: int) -> None:
        lines = {option.index: line for option in decision.options if (line := line_of(option))}
        cards = {option.index: card for option in decision.options if (card := self._card_of(option))}
        _count(self._lines, lines, len(decision.options), answer)
        _count(self._cards_in_menus if lines else self._cards_in_picks, cards, len(decision.options), answer)

    def lines(self) -> Neglect:
        return _neglect(self._lines)

    def cards(self) -> Neglect:
        """A pick may be of a card to throw away, so picks count only in a game whose menus offer no cards."""
        return _neglect(self._cards_in_menus or self._cards_in_picks)

    def _card_of(self, option: Option) -> str | None:
        names = map(self.rules.face_name, option.faces)
        return next((name for name in names if name in self.rules.program.designs), None)


def line_of(option: Option) -> str | None:
    """The label of the line of a menu that an option comes from, as the script has it. A pick has none."""
    label = _LABEL.search(str(option.key[0]))
    return label[1] if label else None


def option_words(branch: str) -> str:
    """The engine's name for a sort of option, such as `turn #2 Done`, as a reader would have it."""
    place, *label = re.split(r" #\d+ ?", branch, maxsplit=1)
    return f"{''.join(label).rstrip('+') or 'a pick'} in {place.replace('_', ' ')}"


def decisions_of(finished: Game) -> Iterator[tuple[Decision, int]]:
    """Each decision, with its answer. No event lists the options, so the game is played again."""
    game = finished.rules.start(finished.seed)
    for answer in finished.answers:
        assert game.decision
        yield game.decision, answer
        game = game.choose(answer)


def _count(uses: defaultdict[str, _Use], names: Mapping[int, str], options: int, answer: int) -> None:
    for name, times in Counter(names.values()).items():
        uses[name].expected += times / options
    if answer in names:
        uses[names[answer]].taken += 1


def _neglect(uses: Mapping[str, _Use]) -> Neglect:
    judged = {name: use for name, use in uses.items() if use.expected >= _ENOUGH_CHANCES}
    ignored = [name for name, use in judged.items() if use.taken <= _HARDLY_EVER * use.expected]
    return Neglect(sorted(ignored), len(judged))
