"""Writes a game as a `test` block that plays it again."""

import re
import zlib
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing.tags import Responder
from rulebender.dsl.program import Deck, Program, quoted
from rulebender.dsl.source import printable
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.moves import positions_of
from rulebender.workbench.testing.scenario_labels import find_option

_WIDTH = 116
_NEEDS_NO_QUOTES = re.compile(r"-?[0-9]+|[a-z]\w*")


@frozen(eq=False)
class Written:
    """An answer as a test gives it. It `is_decision` if a player had a real choice."""

    verb: Responder
    label: str
    is_decision: bool
    is_last_option: bool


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
    positions = positions_of(game)
    matter = map(_is_unforced, positions, game.answers)
    body = ["start", *answer_lines(written(zip(positions, game.answers, matter, strict=True)))]
    lines = heading(game.rules, unused_name(name, game.rules.program), game.seed)
    return printable("\n".join([*lines, *(f"    {line}" for line in body)]))


def answer_lines(answers: Iterable[Written]) -> list[str]:
    lines = []
    for verb, run in groupby(answers, key=lambda answer: answer.verb):
        lines += _wrapped(f"{verb} ", [quoted(answer.label) for answer in run], _WIDTH - len("    "))
    return lines


def unused_name(name: str, program: Program, taken: Collection[str] = ()) -> str:
    unused = name
    number = 1
    while unused in program.tests or unused in taken:
        number += 1
        unused = f"{name} ({number})"
    return unused


def heading(rules: Rules, name: str, seed: int | None = None) -> list[str]:
    """The `test` line with the settings. A list of cards cannot be written there, so it is declared before."""
    params = rules.program.params
    lines = []
    settings = [] if seed is None else [f"seed = {seed}"]
    for param, value in rules.changed.items():
        default = params[param].default if param in params else None
        if isinstance(value, tuple) and isinstance(default, Deck):
            text = f"{param}_for_{_mark(name, seed)}"
            lines += _deck_declaration(text, default.kind.name, value)
        elif isinstance(value, bool):
            text = str(value).lower()
        else:
            text = str(value)
        settings.append(f"{_quoted_if_needed(param)} = {_quoted_if_needed(text)}")
    if not settings:
        return [f"test {quoted(name)}:"]
    return [*lines, f"test {quoted(name)} with {', '.join(settings)}:"]


def _mark(name: str, seed: int | None) -> str:
    """It keeps apart the decks of two tests."""
    checksum = zlib.crc32(f"{name} {seed}".encode("utf-8", "replace"))
    return f"test_{checksum % 1_000_000}"


def _deck_declaration(name: str, kind: str, cards: Sequence[str]) -> list[str]:
    entries = [f"{len(list(copies))} of {quoted(card)}" for card, copies in groupby(cards)]
    body = [f"{line}," for line in _wrapped("    ", entries, _WIDTH)]
    return [f"deck {name} of {kind} = [", *body, "]", ""]


def _is_unforced(position: Game, index: int) -> bool:
    decision = position.decision
    assert decision
    return decision.player is None or len(decision.distinct) > 1 or index != 0


def written(given: Iterable[tuple[Game, int, bool]]) -> list[Written]:
    """Takes each waiting game, the index of its answer, and whether that matters.

    One that does not is left out, unless the test would spend the next answer on it. So this works from the end.
    """
    answers: list[Written] = []
    following = None
    for position, index, matters in reversed(list(given)):
        decision = position.decision
        assert decision
        if matters or _would_take(decision, following):
            is_decision = matters and decision.player is not None
            is_last_option = index == len(decision.options) - 1
            following = Written(_responder_to(decision), _label(decision, index), is_decision, is_last_option)
            answers.append(following)
    return answers[::-1]


def _would_take(decision: Decision, answer: Written | None) -> bool:
    if not answer or answer.verb is not _responder_to(decision):
        return False
    return find_option(decision, answer.label) is not None


def _responder_to(decision: Decision) -> Responder:
    return Responder.CHANCE if decision.player is None else Responder.PLAYER


def _label(decision: Decision, index: int) -> str:
    label = decision.options[index].label
    earlier_copies = sum(1 for option in decision.options[:index] if option.label == label)
    return f"{label} #{earlier_copies + 1}" if earlier_copies else label


def _quoted_if_needed(text: str) -> str:
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else quoted(text)


def _wrapped(start: str, items: Sequence[str], width: int) -> list[str]:
    """The items with commas between them, on lines that each begin with `start`."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) <= width:
            lines[-1] += f", {item}"
        else:
            lines.append(start + item)
    return lines
