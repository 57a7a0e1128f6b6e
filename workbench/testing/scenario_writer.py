"""Writes a game as a `test` block that plays it again."""

import re
from collections.abc import Sequence
from itertools import groupby

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.tags import Responder
from rulebender.dsl.program import Deck, Program, quoted
from rulebender.dsl.source import printable
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.game import Game
from rulebender.workbench.testing.moves import positions_of
from rulebender.workbench.testing.scenario_labels import find_option

_WIDTH = 116
_NEEDS_NO_QUOTES = re.compile(r"-?[0-9]+|[a-z]\w*")


@frozen
class _Answer:
    verb: Responder
    label: str


def block_for(game: Game, name: str) -> str:
    """Script to paste beside the rules. It fails if an answer no longer fits, or an invariant breaks."""
    block = block_without_ending(game, name)
    if game.result:
        return f"{block}\n    expect ending is {game.result.ending}"
    return block


def block_without_ending(game: Game, name: str) -> str:
    """As `block_for`, but it expects nothing of how the game ends."""
    if game.seed is None or not 0 <= game.seed <= limits.NUMBER:
        raise RulesError(f"only a game with a seed from 0 to {limits.NUMBER:,} can be written as a test")
    lines = _heading(game, _unused_name(name, game.rules.program))
    lines.append("    start")
    for verb, answers in groupby(_answers(game), key=lambda answer: answer.verb):
        lines += _wrapped(f"    {verb} ", [quoted(answer.label) for answer in answers])
    return printable("\n".join(lines))


def _unused_name(name: str, program: Program) -> str:
    unused = name
    number = 1
    while unused in program.tests:
        number += 1
        unused = f"{name} ({number})"
    return unused


def _heading(game: Game, name: str) -> list[str]:
    """The `test` line with the game's settings. A list of cards cannot be written there, so it is declared before."""
    params = game.rules.program.params
    lines = []
    settings = [f"seed = {game.seed}"]
    for param, value in game.rules.changed.items():
        default = params[param].default if param in params else None
        if isinstance(value, tuple) and isinstance(default, Deck):
            text = f"{param}_for_seed_{game.seed}"
            lines += _deck_declaration(text, default.kind.name, value)
        elif isinstance(value, bool):
            text = str(value).lower()
        else:
            text = str(value)
        settings.append(f"{_quoted_if_needed(param)} = {_quoted_if_needed(text)}")
    lines.append(f"test {quoted(name)} with {', '.join(settings)}:")
    return lines


def _deck_declaration(name: str, kind: str, cards: Sequence[str]) -> list[str]:
    entries = [f"{len(list(copies))} of {quoted(card)}" for card, copies in groupby(cards)]
    body = [f"{line}," for line in _wrapped("    ", entries)]
    return [f"deck {name} of {kind} = [", *body, "]", ""]


def _answers(game: Game) -> list[_Answer]:
    """A forced choice is left out, unless the test would spend the next answer on it. So this works from the end."""
    answers: list[_Answer] = []
    following = None
    for position, index in reversed(list(zip(positions_of(game), game.answers, strict=True))):
        decision = position.decision
        assert decision
        is_forced = decision.player is not None and len(decision.distinct) == 1 and index == 0
        if is_forced and not _would_take(decision, following):
            continue
        following = _answer_to(decision, index)
        answers.append(following)
    return answers[::-1]


def _would_take(decision: Decision, answer: _Answer | None) -> bool:
    if not answer or answer.verb is not Responder.PLAYER:
        return False
    return find_option(decision, answer.label) is not None


def _answer_to(decision: Decision, index: int) -> _Answer:
    verb = Responder.CHANCE if decision.player is None else Responder.PLAYER
    label = decision.options[index].label
    earlier_copies = sum(1 for option in decision.options[:index] if option.label == label)
    if earlier_copies:
        return _Answer(verb, f"{label} #{earlier_copies + 1}")
    return _Answer(verb, label)


def _quoted_if_needed(text: str) -> str:
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else quoted(text)


def _wrapped(start: str, items: Sequence[str]) -> list[str]:
    """The items with commas between them, on lines that each begin with `start`."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) <= _WIDTH:
            lines[-1] += f", {item}"
        else:
            lines.append(start + item)
    return lines
