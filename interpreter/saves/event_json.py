"""Events as JSON and back. A record is an object whose "is" names its class; a mapping is {"map": {...}}.
The values of a field with keys are {"keyed": [[key, value], ...]}.

Faces and slots are written out once, and then referred to as {"see": n}, counting them in the order completed. An
event's "why" is how many frames of the previous event's cause still stand, and then the new ones, outermost first.
"""

import types
import typing
from functools import cache
from typing import Any

import attrs

from rulebender.dsl.source import printable
from rulebender.interpreter.history import events as e, state as s

_RECORDS: dict[str, type] = {
    record.__name__: record
    for record in (*vars(s).values(), *vars(e).values())
    if isinstance(record, type) and attrs.has(record) and record not in (s.State, e.Event)
}
_SHARED = (s.Face, s.Slot)
_WRITTEN_AS_WHY = ("cause", "parent")
_MOST_FRAMES = 10_000
_LARGEST_NUMBER = (1 << 63) - 1


class Encoder:
    """Takes a game's events in order."""

    def __init__(self) -> None:
        self._shared: dict[object, int] = {}
        self._frames: list[e.Cause] = []

    def event(self, event: e.Event) -> dict[str, Any]:
        frames = list(event.cause.chain())[::-1] if event.cause else []
        kept = 0
        for old, new in zip(self._frames, frames, strict=False):
            if old is not new:
                break
            kept += 1
        self._frames = frames
        return {**self._record(event), "why": [kept, *map(self._value, frames[kept:])]}

    def _value(self, value: object) -> object:
        if isinstance(value, tuple):
            return [self._value(item) for item in value]
        if isinstance(value, s.Keyed):
            return {"keyed": self._value(tuple(value.items()))}
        if isinstance(value, dict):
            return {"map": {key: self._value(item) for key, item in value.items()}}
        if not attrs.has(type(value)):
            return value
        if not isinstance(value, _SHARED):
            return self._record(value)
        if value in self._shared:
            return {"see": self._shared[value]}
        record = self._record(value)
        self._shared[value] = len(self._shared)
        return record

    def _record(self, value: Any) -> dict[str, object]:
        record: dict[str, object] = {"is": type(value).__name__}
        for field in attrs.fields(type(value)):
            item = getattr(value, field.name)
            if field.name not in _WRITTEN_AS_WHY and not _is_default(item, field.default):
                record[field.name] = self._value(item)
        return record


def _is_default(value: object, default: object) -> bool:
    if default is attrs.NOTHING:
        return False
    if isinstance(value, s.Frozen):
        return not value
    return type(value) is type(default) and value == default  # or 0 would pass for `false`


class Decoder:
    """Raises `ValueError`, or another of Python's own errors, for what `Encoder` could not have written."""

    def __init__(self) -> None:
        self._shared: list[object] = []
        self._frames: list[e.Cause] = []

    def event(self, record: dict[str, Any]) -> e.Event:
        kept, *frames = record.pop("why")
        del self._frames[kept:]
        for frame in frames:
            self._frames.append(attrs.evolve(self._value(frame), parent=self._innermost()))
        event = self._value(record)
        if not isinstance(event, e.Event) or len(self._frames) > _MOST_FRAMES:
            raise ValueError("it is not an event")
        return attrs.evolve(event, cause=self._innermost())

    def _innermost(self) -> e.Cause | None:
        return self._frames[-1] if self._frames else None

    def _value(self, value: Any) -> Any:
        match value:
            case list():
                return tuple(map(self._value, value))
            case {"map": items}:
                return s.Frozen({printable(key): self._value(item) for key, item in items.items()})
            case {"keyed": list(pairs)}:
                return s.Keyed(self._value(pairs))
            case {"see": number}:
                return self._shared[number]
            case {"is": name, **fields}:
                return self._record(name, fields)
            case str():
                return printable(value)
        return value

    def _record(self, name: str, fields: dict[Any, Any]) -> object:
        if name not in _RECORDS:
            raise ValueError(f"there is no record named `{name}`")
        class_ = _RECORDS[name]
        values = {str(key): self._value(item) for key, item in fields.items()}
        for key, value in values.items():
            if not _fits(value, _hints(class_).get(key)):
                raise ValueError(f"the `{key}` of {name} is wrong")
        record = class_(**values)
        if isinstance(record, _SHARED):
            self._shared.append(record)
        return record


_hints = cache(typing.get_type_hints)


def _fits(value: object, hint: object) -> bool:
    """Whether a value has the type that a field of a record is declared with."""
    if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
        return False
    if hint is s.Keyed and isinstance(value, s.Keyed):
        return all(_fits(key, s.Key) and _fits(item, s.Value | tuple[s.Value, ...]) for key, item in value.items())
    if isinstance(hint, type):
        return isinstance(value, hint)
    origin = typing.get_origin(hint)
    arguments = typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return any(_fits(value, argument) for argument in arguments)
    if origin is tuple and isinstance(value, tuple):
        item_hint, _ellipsis = arguments
        return all(_fits(item, item_hint) for item in value)
    if origin is s.Frozen and isinstance(value, s.Frozen):
        _key_hint, item_hint = arguments
        return all(_fits(item, item_hint) for item in value.values())
    return False
