"""Says why a deck breaks a `legal deck` rule: which cards are at fault, and what the figures are."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import assert_never

from rulebender.dsl.diagnostics import either, plural
from rulebender.dsl.program import Design
from rulebender.dsl.settings.deck_clues import Clue, Finding
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import values_in
from rulebender.interpreter.history.words import AS_SCRIPTED, in_words
from rulebender.interpreter.routines import Kept, Run, run_routine

_MOST_NAMED = 12


def why_illegal(table: Game, clues: Iterable[Clue], designs: Iterable[Design]) -> str:
    """The `table`'s program must have been compiled with the routines of the clues."""
    deck = Kept([table.rules._settled.word_for(design) for design in designs])
    found = [_in_words(clue, run, deck) for clue, run in _applying(table, clues, deck)]
    return "; ".join(dict.fromkeys(filter(None, found)))


def _applying(table: Game, clues: Iterable[Clue], *arguments: Kept) -> Iterator[tuple[Clue, Run]]:
    for clue in clues:
        with suppress(GameError):  # the rule itself may never get as far as this part
            if run_routine(table, clue.applies, *arguments).is_true:
                yield clue, run_routine(table, clue.routine, *arguments)


def _in_words(clue: Clue, run: Run, deck: Kept) -> str:
    names = [in_words(value, run.game.state, AS_SCRIPTED) for value in values_in(run.value(clue.routine.result))]
    match clue.finding:
        case Finding.FIGURE:
            return f"`{' '.join(clue.routine.span.text.split())}` is {names[0]}"
        case Finding.SIZE:
            return f"it has {plural(run.number, 'card')}"
        case Finding.COUNTED:
            return _listed("it counts", [f"{copies} of {name}" for name, copies in Counter(names).items()])
        case Finding.REPEATED:
            return _listed(
                "repeated:", [f"{copies} of {name}" for name, copies in Counter(names).items() if copies > 1]
            )
        case Finding.AT_FAULT:
            items = list(dict(zip(names, run.kept_items(), strict=True)).items())
            named = [name + _figures(run.game, clue, deck, item) for name, item in items[:_MOST_NAMED]]
            return _listed("at fault:", named + [name for name, _ in items[_MOST_NAMED:]])
        case _:
            assert_never(clue.finding)


def _figures(table: Game, clue: Clue, deck: Kept, item: Kept) -> str:
    figures = [_in_words(detail, run, deck) for detail, run in _applying(table, clue.details, deck, item)]
    return f" ({', '.join(dict.fromkeys(figures))})" if figures else ""


def _listed(opening: str, items: list[str]) -> str:
    if len(items) > _MOST_NAMED:
        items = [*items[:_MOST_NAMED], f"{len(items) - _MOST_NAMED} more"]
    return f"{opening} {either(items, 'and')}" if items else ""
