"""Deck lists: lines such as `3 Card Name`, in the ways that people type them."""

import re
from collections.abc import Iterator

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Problems, did_you_mean
from rulebender.dsl.program import Deck, Design, Program, describe
from rulebender.dsl.source import Source, Span, loosely

_COUNT_FIRST = re.compile(r'"?([0-9]{1,9})(?:\.0)?"?(?:\s*[x×*](?=\s)|[x×]|)[\s,;]+(.+)', re.IGNORECASE)
_COUNT_LAST = re.compile(r'(.*\S)(?:\s+[x×*]\s?|\s+\([x×]?|\s*[\t,;:]\s*"?)([0-9]{1,9})(?:\.0)?[)"]?', re.IGNORECASE)
_HEADINGS = {"deck", "main", "list", "decklist", "card", "name", "count", "copies", "qty", "quantity", "total"}


def read_deck(source: Source, deck: Deck, program: Program, problems: Problems) -> None:
    """Fills in the deck. Copies of a card come together, in the order of their first line."""
    known = {loosely(name): design for name, design in program.designs.items()}
    headings = _HEADINGS | {word for kind in program.kinds for word in re.findall(r"[^\W\d]+", _spaced(kind))}
    counts: dict[Design, int] = {}
    errors = len(problems.found)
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
        elif not typed.startswith(("#", "//")) and not _is_heading(typed, headings):
            name = readings[-1][1]
            hint = did_you_mean(name, program.designs) if len(problems.found) < limits.ERRORS else ""
            hint = hint or "a title or a remark starts with `#`" * (not typed[0].isdigit())
            problems.error(span, f'there is no card named "{name[:80]}"', hint)
    if not counts and len(problems.found) == errors:
        problems.error(Span(source, 0, 0), "this deck list has no cards", "write lines such as `3 Card Name`")
    fill(deck, counts, Span(source, 0, 0), problems)


def fill(deck: Deck, counts: dict[Design, int], where: Span, problems: Problems) -> None:
    if sum(counts.values()) > limits.DECK_CARDS:
        problems.error(where, f"this deck is over the limit of {limits.DECK_CARDS:,} cards")
    else:
        deck.designs = tuple(design for design, count in counts.items() for _ in range(count))


def _spaced(kind: str) -> str:
    return loosely(f"{kind} {re.sub('(?<=[a-z])(?=[A-Z])', ' ', kind)}")


def _is_heading(typed: str, headings: set[str]) -> bool:
    """A rule across the page, `Count,Name`, or a kind over its cards, as in `Spells (12)`."""
    words = re.findall(r"\w+", re.sub(r"(\(\d+\)|: *\d+):?$", "", loosely(typed)))
    known = (word in headings or word.removesuffix("s") in headings for word in words)
    return all(known) if words else not typed.strip(',;\t -=*"')


def _readings(typed: str) -> Iterator[tuple[int, str]]:
    """A whole line that is a card's name wins, since a name may start with a number or hold a `#`."""
    bare = re.split(r"\s(?:#(?![0-9])|//)", typed[:500])[0].strip(",;\t ")
    for text in dict.fromkeys([typed[:500], bare, re.sub(r"^[-*•]\s+", "", bare)]):
        yield 1, text
        yield 1, _unquoted(text)
        if match := _COUNT_LAST.fullmatch(text):
            yield int(match[2]), _unquoted(match[1])
        if match := _COUNT_FIRST.fullmatch(text):
            yield int(match[1]), match[2]
            yield int(match[1]), _unquoted(match[2])


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if len(name) > 2 and name[0] == name[-1] == '"' else name
