"""A workbook's number as its cell shows it: 0.5 as `50%`, 7 as `007`, 2 as `+2`.

A format code has up to three sections for numbers, with `;` between: positive, negative and zero. A section is a run of
digit places with text around it. Rarer codes, such as fractions, are not worked out.
"""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from rulebender.dsl.reading.tables import Formatted

GENERAL = "General"
_DATE = "yyyy-mm-dd"
_NOT_WORKED_OUT = "?/?"
# The formats that a workbook names only by number. Those of money depend on the country where it is opened.
BUILT_IN = {
    0: GENERAL,
    **{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 49: "@"},
    **dict.fromkeys((37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((*range(5, 9), 11, 12, 13, *range(41, 45), 48), _NOT_WORKED_OUT),
    **dict.fromkeys((*range(14, 23), *range(27, 37), 45, 46, 47, *range(50, 59)), _DATE),
}

_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | \[\$(?P<currency>[^]-]*)[^]]*\]
    | (?P<padding>[_*].)
    | (?P<date>\[[hms]+\]|[dmyhs])
    | (?P<unusual>\[[<>=][^]]*\]|e[-+]|/(?=[0-9?\#]))
    | (?P<colour>\[[^]]*\])
    | (?P<general>general|@)
    | (?P<places>\.?[0\#?][0\#?,.]*)
    | (?P<percent>%)
    | (?P<end>;)
    | (?P<plain>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_TEXTS = ("quoted", "escaped", "currency", "plain", "percent")
_DIGITS_IN_GENERAL = 11
_LONGEST_CODE = 255
_ROUNDING = Context(prec=1_000, rounding=ROUND_HALF_UP)

_Section = list[re.Match[str]]


@lru_cache
def is_date(code: str) -> bool:
    return any(token["date"] for token in _sections(code)[0])


@lru_cache
def formatted(number: float, code: str) -> Formatted:
    stored = f"{number:.15g}"  # a spreadsheet keeps no more digits than these
    value = Decimal(stored)
    sections = _sections(code)
    section, sign = _section_for(value, sections)
    percents = sum(1 for token in section if token["percent"])
    places = [token for token in section if token["places"] or token["general"]]
    thousands = sum(len(token[0]) - len(token[0].rstrip(",")) for token in places)
    if len(places) > 1 or any(token["unusual"] for each in sections for token in each):
        return Formatted(stored, shown=None, is_faithful=not percents and not thousands)

    digits: str | None = ""
    is_exact = True
    if places:
        digits, is_exact = _digits(abs(value).scaleb(2 * percents - 3 * thousands), places[0])
    if digits is None:
        return Formatted(stored, shown=None, is_faithful=not percents)
    if digits and not digits.strip("0.,"):
        sign = ""  # it has been rounded to zero
    shown = sign + "".join(digits if token in places else _text_of(token) for token in section)
    return Formatted(stored, shown.strip() or None, is_faithful=is_exact and not percents and not thousands)


def formatted_text(text: str, code: str) -> str:
    """A format can add words to text too, in a section that has `@`."""
    if "@" not in code:
        return text
    for section in filter(_is_for_text, _sections(code)):
        return "".join(text if token[0] == "@" else _text_of(token) for token in section)
    return text


def _is_for_text(section: _Section) -> bool:
    return any(token[0] == "@" for token in section)


@lru_cache
def _sections(code: str) -> list[_Section]:
    sections: list[_Section] = [[]]
    for token in _TOKEN.finditer(code[:_LONGEST_CODE]):
        if token["end"]:
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: Decimal, sections: list[_Section]) -> tuple[_Section, str]:
    """With the sign to put before it. A section for negative numbers has its own."""
    for_numbers = [section for section in sections if not _is_for_text(section)] or _sections(GENERAL)
    if value < 0 and len(for_numbers) > 1:
        return for_numbers[1], ""
    if value == 0 and len(for_numbers) > 2:
        return for_numbers[2], ""
    return for_numbers[0], "-" if value < 0 else ""


def _text_of(token: re.Match[str]) -> str:
    return next((token[group] for group in _TEXTS if token[group]), "")


def _digits(size: Decimal, places: re.Match[str]) -> tuple[str | None, bool]:
    """And whether they are all of the number. How a long one is cut in `General` depends on its column's width."""
    if places["general"]:
        digits = f"{size:f}"
        return (digits if len(digits) <= _DIGITS_IN_GENERAL or digits.isdigit() else None), True

    before, point, after = places[0].rstrip(",").partition(".")
    rounded = _ROUNDING.quantize(size, Decimal(1).scaleb(-len(after)))
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(before.count("0"))
    if "," in before:
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    fraction = fraction.rstrip("0").ljust(after.count("0"), "0")
    return whole + point + fraction, rounded == size
