"""The values that an experiment tries for some params."""

from collections.abc import Iterable, Mapping

from rulebender.dsl.settings import settle
from rulebender.interpreter.rules import Rules, Setting
from rulebender.workbench.lab.arms import Arm, QuestionError, choices_of

Ranges = Mapping[str, Iterable[object] | None]
_MOST_VALUES = 10_000


def settle_ranges(base: Arm, ranges: Ranges) -> dict[str, list[Setting]]:
    """Names and values as the rules spell them. A name without values stands for all that the param allows."""
    rules, settled = base.rules, {}
    for name, given in ranges.items():
        values = [given] if isinstance(given, str) else list(given or ()) or _all_values(rules, name)
        spelt = [_spelt(rules, name, value) for value in values]
        if spelt[0][0] in settled:
            raise QuestionError(f"`{spelt[0][0]}` is given twice", "vary")
        settled[spelt[0][0]] = list(dict.fromkeys(value for _, value in spelt))
    return settled


def _all_values(rules: Rules, name: str) -> list[Setting]:
    param = rules.program.params.get(name)
    if not param:
        settle(rules.program, {name: 0})
    if not param or (param.bounds and param.bounds[1] - param.bounds[0] >= _MOST_VALUES) or not choices_of(param):
        raise QuestionError(f"say which values to try, as in `{name}=1..5`", "vary")
    return choices_of(param)


def _spelt(rules: Rules, name: str, value: object) -> tuple[str, Setting]:
    """One value alone may be illegal, and still legal beside the others that change with it."""
    params = rules.compiled.unchecked_rules({name: value}).params
    name = name.strip() if name.strip() in params else list(params)[-1]
    return name, params[name]


def is_number(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)
