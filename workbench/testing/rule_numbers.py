"""Which numbered rules, such as `CB-12` or `AI-R3`, no test or invariant has in its name."""

import re
from collections.abc import Iterable, Mapping

from attrs import frozen

from rulebender.dsl.program import Program
from rulebender.dsl.source import Source, Span

_RULE_NUMBER = re.compile(
    r"""
    (?<![\w-])
    (?P<book>[A-Z]{1,4})
    [-\u2010\u2011\u2013]  # a word processor may have made the hyphen a dash
    (?P<series>[A-Z]?)
    (?P<number>[0-9]{1,4})
    (?P<clause>(?:\.[0-9]{1,4})*[a-z]?)
    (?!\w)
    """,
    re.VERBOSE,
)


@frozen(order=True)
class _RuleNumber:
    """In parts, so that `AB-2` comes before `AB-10`."""

    book: str
    series: str
    number: int
    clause: str

    def __str__(self) -> str:
        return f"{self.book}-{self.series}{self.number}{self.clause}"


def _number_in(match: re.Match[str]) -> _RuleNumber:
    return _RuleNumber(match["book"], match["series"], int(match["number"]), match["clause"])


def numbers_cited(sources: Iterable[Source]) -> dict[str, Span]:
    """Each number, in order, with the place where it first stands."""
    found: dict[_RuleNumber, Span] = {}
    for source in sources:
        for match in _RULE_NUMBER.finditer(source.text):
            found.setdefault(_number_in(match), Span(source, match.start(), match.end()))
    return {str(number): found[number] for number in sorted(found)}


def untested(program: Program, cited: Mapping[str, Span]) -> dict[str, Span]:
    named: set[str] = set()
    for name in (*program.tests, *program.invariants):
        named.update(str(_number_in(match)) for match in _RULE_NUMBER.finditer(name))
    return {number: span for number, span in cited.items() if number not in named}
