"""Reads the plainest command lines, such as `simulate GAME --games 100`, without typer's help.

To read any line at all, typer loads a validation library, which takes a quarter of a short command's time. This goes by
the same declarations, and leaves to typer every line that it is not sure of, so every message is still typer's.
"""

import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any, get_args, get_type_hints

from typer.models import OptionInfo

# Their arguments need nothing done to them but what is done here.
COMMANDS = ("check", "play", "simulate")

_PLAIN_WORD = re.compile(r"[\w./][\w./\\:@, -]*")  # with nothing in it that typer expands on Windows
_NUMBER = re.compile("[0-9]{1,18}")


def arguments_for(command: Callable[..., None], words: Sequence[str]) -> dict[str, Any] | None:
    """What typer would call the command with, if the words are a game and then some options that take plain values."""
    if not words or not _PLAIN_WORD.fullmatch(words[0]):
        return None
    game, *rest = words
    arguments = {name: parameter.default for name, parameter in inspect.signature(command).parameters.items()}
    arguments["game"] = game
    options = _options_of(command)
    while rest:
        flag = rest.pop(0)
        if flag not in options:
            return None
        name, type_, declared = options[flag]
        value = True if type_ is bool else _value(rest.pop(0) if rest else "", type_, declared)
        if value is None:
            return None
        arguments[name] = value
    return arguments


def _options_of(command: Callable[..., None]) -> dict[str, tuple[str, object, OptionInfo]]:
    """For each flag, its parameter's name, type and declaration."""
    options = {}
    for name, hint in get_type_hints(command, include_extras=True).items():
        match get_args(hint):
            case (type_, OptionInfo() as declared):
                # In `Annotated`, the first thing given to `Option` is the flag, though it is held as the default.
                flag = declared.default if isinstance(declared.default, str) else f"--{name.replace('_', '-')}"
                options[flag] = name, type_, declared
    return options


def _value(word: str, type_: object, declared: OptionInfo) -> int | str | None:
    if type_ in (str, str | None) and _PLAIN_WORD.fullmatch(word):
        return word
    if type_ in (int, int | None) and _NUMBER.fullmatch(word):
        is_too_low = declared.min is not None and int(word) < declared.min
        is_too_high = declared.max is not None and int(word) > declared.max
        return None if is_too_low or is_too_high else int(word)
    return None
