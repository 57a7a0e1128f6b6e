"""What the lab needs to know about a game's params: the values that they allow, and how those are typed."""

import zlib
from collections.abc import Mapping

from rulebender.dsl.program import BOOL, Enum, Param, show
from rulebender.dsl.settings import settable
from rulebender.interpreter.rules import Rules, Setting


def choices_of(param: Param) -> list[Setting]:
    """Every value that a param can have. There are none for a number without bounds."""
    if param.type is BOOL:
        return [False, True]
    if param.choices:
        return [choice if isinstance(choice, int) else show(choice) for choice in param.choices]
    if isinstance(param.type, Enum):
        return list(param.type.members)
    if param.bounds:
        lowest, highest = param.bounds
        return list(range(lowest, highest + 1))
    return []


def seat_params(rules: Rules) -> list[str]:
    """The params that give each seat its deck or side: the first that are named like `deck_1`, `deck_2` and so on."""
    params = rules.program.params
    for name, param in params.items():
        if isinstance(param.default, int):
            continue
        stem = name.removesuffix("_1")
        family = [f"{stem}_{seat + 1}" for seat in range(rules.seats)]
        if all(member in params for member in family):
            return family
    return []


def holds_now(rules: Rules, settings: Mapping[str, Setting]) -> bool:
    """Whether the settings are those of the game as it stands. One may be of a field that is printed on a card."""
    for name, value in settings.items():
        if name in rules.params:
            now: object = rules.params[name]
        else:
            card, _, field = name.rpartition(".")
            design = settable(rules.program)[card]
            printed = next(design.value(own) for own in design.kind.all_fields() if own.name == field)
            printed = rules.settings.resolve(printed)
            now = printed if isinstance(printed, int) else show(printed)
        if now != value:
            return False
    return True


def is_number(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def spell_setting(value: object) -> str:
    """A param's value as it is typed."""
    if isinstance(value, tuple):
        return _spell_deck_list(value)
    if isinstance(value, bool):
        return str(value).lower()
    return str(value)


def spell_settings(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={spell_setting(value)}" for name, value in settings.items())


def _spell_deck_list(cards: tuple[object, ...]) -> str:
    """A list that came from no file is given a checksum, to tell it from another of the same length."""
    path: str | None = getattr(cards, "path", None)
    if path:
        return path
    checksum = zlib.crc32(ascii(cards).encode()) % 0x10000
    return f"{len(cards)} cards #{checksum:04x}"
