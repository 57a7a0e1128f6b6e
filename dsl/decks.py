"""Deck lists: lines such as `3 Card Name`, in the ways that people type them."""

import re
from collections.abc import Iterator

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Problems
from rulebender.dsl.program import Deck, Design, Program, describe
from rulebender.dsl.source import Source, Span, loosely

_COUNT_FIRST = re.compile(r"([0-9]{1,9})(?:\.0)?(?:\s*[x×*](?=\s)|[x×]|)[\s,;]+(.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(r"(.*\S)(?:\s[x×*]\s?|\s\(|[\t,;]\s?)([0-9]{1,9})\)?", re.IGNORECASE)


def read_deck(source: Source, deck: Deck, program: Program, problems: Problems) -> None:
    """Fills in the deck. Copies of a card come together, in the order of their first line."""
    known = {loosely(name): design for name, design in program.designs.items()}
    counts: dict[Design, int] = {}
    for line in re.finditer(r"\S[^\n]*", source.text):
        typed = line[0].rstrip()
        span = Span(source, line.start(), line.start() + len(typed))
        readings = list(_readings(typed))
        found = next(((count, name) for count, name in readings if loosely(name) in known), None)
        if found:
            design = program.designs.get(found[1]) or known[loosely(found[1])]
            counts[design] = counts.get(design, 0) + found[0]
            if not design.kind.is_a(deck.kind):
                problems.error(span, f'"{design.name}" is not {describe(deck.kind)}')
        elif not typed.startswith(("#", "//")) and typed.strip(",;\t "):
            name = readings[-1][1]
            problems.unknown(span, f'there is no card named "{name[:80]}"', name, program.designs)
    fill(deck, counts, Span(source, 0, 0), problems)


def fill(deck: Deck, counts: dict[Design, int], where: Span, problems: Problems) -> None:
    if sum(counts.values()) > limits.DECK_CARDS:
        problems.error(where, f"this deck is over the limit of {limits.DECK_CARDS:,} cards")
    else:
        deck.designs = tuple(design for design, count in counts.items() for _ in range(count))


def _readings(typed: str) -> Iterator[tuple[int, str]]:
    """A whole line that is a card's name wins, since a name may start with a number or hold a `#`."""
    for text in dict.fromkeys([typed[:500], re.split(r"\s(?:#|//)", typed[:500])[0].rstrip(",;\t ")]):
        yield 1, text
        if match := _COUNT_LAST.fullmatch(text):
            yield int(match[2]), _unquoted(match[1])
        if match := _COUNT_FIRST.fullmatch(text):
            yield int(match[1]), match[2]
            yield int(match[1]), _unquoted(match[2])


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if len(name) > 2 and name[0] == name[-1] == '"' else name
