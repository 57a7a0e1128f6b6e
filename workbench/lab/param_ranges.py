"""The values that `sweep` and `tune` try for some params."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from rulebender.dsl.program import Param
from rulebender.dsl.settings import settle
from rulebender.interpreter.rules import Rules, Setting
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.params import choices_of

Ranges = Mapping[str, Iterable[object] | None]
SettledRanges = Mapping[str, Sequence[Setting]]

_Value = TypeVar("_Value")
_MOST_VALUES = 10_000


def settle_ranges(rules: Rules, ranges: Ranges) -> dict[str, list[Setting]]:
    """Names and values as the rules spell them. A name without values stands for all that the param allows."""
    settled = {}
    for typed_name, given in ranges.items():
        name = typed_name
        values = []
        for typed_value in _listed(rules, typed_name, given):
            name, value = _settled(rules, typed_name, typed_value)
            values.append(value)
        if name in settled:
            raise QuestionError(f"`{name}` is given twice", "vary")
        settled[name] = list(dict.fromkeys(values))
    return settled


def count_combinations(ranges: Mapping[str, Sequence[object]]) -> int:
    return math.prod(len(values) for values in ranges.values())


def combinations(ranges: Mapping[str, Sequence[_Value]]) -> Iterator[dict[str, _Value]]:
    """Every way of picking one value for each name."""
    for values in itertools.product(*ranges.values()):
        yield dict(zip(ranges, values, strict=True))


def _listed(rules: Rules, name: str, given: Iterable[object] | None) -> Sequence[object]:
    if isinstance(given, str):
        return [given]
    return list(given or ()) or _all_values(rules, name)


def _all_values(rules: Rules, name: str) -> list[Setting]:
    param = rules.program.params.get(name)
    if param is None:
        # This raises the usual error for a misspelt name. What gets past it is a card's field, which has no bounds.
        settle(rules.program, {name: 0})
    elif not _is_too_wide(param) and choices_of(param):
        return choices_of(param)
    raise QuestionError(f"say which values to try, as in `{name}=1..5`", "vary")


def _is_too_wide(param: Param) -> bool:
    if not param.bounds:
        return False
    lowest, highest = param.bounds
    return highest - lowest >= _MOST_VALUES


def _settled(rules: Rules, name: str, value: object) -> tuple[str, Setting]:
    """Legality is not checked: a value may be illegal alone, and legal beside the others that change with it."""
    params = rules.compiled.unchecked_rules({name: value}).params
    name = name.strip()
    if name not in params:
        # It is a card's field, loosely spelt. Those are listed after the params.
        name = list(params)[-1]
    return name, params[name]
