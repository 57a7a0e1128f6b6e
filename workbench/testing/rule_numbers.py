"""Which numbered rules, such as `CB-12` or `AI-R3`, no test or invariant has in its name."""

import re
from collections.abc import Iterable

from rulebender.dsl.program import Program
from rulebender.dsl.source import Source, Span

_NUMBER = re.compile(r"(?<![\w-])([A-Z]{1,4})-([A-Z]?)([0-9]{1,4})((?:\.[0-9]{1,4})*[a-z]?)(?!\w)")


def numbers_cited(sources: Iterable[Source]) -> dict[str, Span]:
    """Each number, in order, with the place where it first stands."""
    found: dict[tuple[str, str, int, str], Span] = {}
    for source in sources:
        for match in _NUMBER.finditer(source.text):
            found.setdefault((match[1], match[2], int(match[3]), match[4]), Span(source, *match.span()))
    return {span.text: span for _, span in sorted(found.items())}


def untested(program: Program, cited: dict[str, Span]) -> dict[str, Span]:
    named = {match[0] for name in (*program.tests, *program.invariants) for match in _NUMBER.finditer(name)}
    return {number: span for number, span in cited.items() if number not in named}
