"""Reading the values of the lab's options: ranges such as `hand_size=5..12`, and numbers such as `40%`."""

import re
from collections.abc import Sequence

from rulebender.workbench.cli.options import bad_usage, parse_settings

_MOST_VALUES = 10_000
_NUMBER_RANGE = re.compile(
    r"\s* (?P<first>-?\d{1,10}) \s* \.\. \s* (?P<last>-?\d{1,10}) \s* (?: : \s* (?P<step>\d{1,10}) \s* )?", re.VERBOSE
)


def parse_ranges(texts: Sequence[str] | None, option: str) -> dict[str, list[object]]:
    """`a=1..5`, `a=0..20:5` and `a=x,y` as lists of values. A bare name has none, and stands for all that it allows."""
    ranges: dict[str, list[object]] = {}
    for text in texts or ():
        name = text.strip()
        parts = []
        if "=" in text:
            name, listed = parse_settings([text], option).popitem()
            parts = listed.split(",")
        if name in ranges:
            raise bad_usage(f"`{name}` is given twice", option)
        ranges[name] = []
        for part in parts:
            ranges[name] += _values(part, option)
    return ranges


def _values(text: str, option: str) -> Sequence[object]:
    """The numbers of a range, or else the text as one value."""
    match = _NUMBER_RANGE.fullmatch(text)
    if not match:
        return [text.strip()]
    step = int(match["step"] or 1)
    if step:
        values = range(int(match["first"]), int(match["last"]) + 1, step)
        if 0 < len(values) <= _MOST_VALUES:
            return values
    raise bad_usage(f"`{text}` must run upwards, through at most {_MOST_VALUES:,} values", option)


def parse_number(text: str, option: str) -> float:
    """`40%` is 0.4."""
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        raise bad_usage(f"`{text}` is not a number, such as 40% or 0.4", option) from None
    return number / 100 if "%" in text else number


def parse_rate(text: str, option: str) -> float:
    """A rate is `40%` or `0.4`. From 1 up it can only be a percentage, so the sign may be left out."""
    number = parse_number(text, option)
    if "%" not in text and number >= 1:
        return number / 100
    return number
