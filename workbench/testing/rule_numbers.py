"""Which numbered rules, such as `CB-12` or `AI-R3`, no test or invariant has in its name."""

import re
from collections.abc import Iterable

from rulebender.dsl.program import Program
from rulebender.dsl.source import Source, Span

# A word processor may have made the hyphen a dash.
_NUMBER = re.compile(r"(?<![\w-])([A-Z]{1,4})[-\u2010\u2011\u2013]([A-Z]?)([0-9]{1,4})((?:\.[0-9]{1,4})*[a-z]?)(?!\w)")


def _parts(match: re.Match[str]) -> tuple[str, str, int, str]:
    return match[1], match[2], int(match[3]), match[4]


def numbers_cited(sources: Iterable[Source]) -> dict[str, Span]:
    """Each number, in order, with the place where it first stands."""
    found: dict[tuple[str, str, int, str], Span] = {}
    for source in sources:
        for match in _NUMBER.finditer(source.text):
            found.setdefault(_parts(match), Span(source, *match.span()))
    return {"{}-{}{}{}".format(*parts): span for parts, span in sorted(found.items())}


def untested(program: Program, cited: dict[str, Span]) -> dict[str, Span]:
    named = {
        "{}-{}{}{}".format(*_parts(match))
        for name in (*program.tests, *program.invariants)
        for match in _NUMBER.finditer(name)
    }
    return {number: span for number, span in cited.items() if number not in named}
