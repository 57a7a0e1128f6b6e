"""Events as JSON and back. A record is an object whose "is" names its class; a mapping is {"map": {...}}.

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

_RECORDS = {
    record.__name__: record
    for module in (s, e)
    for record in vars(module).values()
    if isinstance(record, type) and attrs.has(record) and record not in (s.State, e.Event)
}
_SHARED = (s.Face, s.Slot)


def likeness(value: Any) -> object:
    """What must be the same for an event to count as happening again. Of a face, that is only its name."""
    match value:
        case s.Face() | s.Printed():
            return value.name
        case e.Started():
            return len(value.box.players)
        case e.Began():
            return value.phases[-1:]
        case e.Chose():
            return value.seat, likeness(value.words)
        case tuple():
            return tuple(map(likeness, value))
    if attrs.has(type(value)):
        return type(value), *(likeness(getattr(value, field.name)) for field in attrs.fields(type(value)) if field.eq)
    return value


class Encoder:
    def __init__(self) -> None:
        self.shared: dict[object, int] = {}
        self.frames: list[e.Cause] = []

    def event(self, event: e.Event) -> dict[str, Any]:
        frames = list(event.cause.chain())[::-1] if event.cause else []
        kept = next((n for n, (old, new) in enumerate(zip(self.frames, frames, strict=False)) if old is not new), None)
        kept = min(len(frames), len(self.frames)) if kept is None else kept
        self.frames = frames
        return {**self.value(event), "why": [kept, *map(self.value, frames[kept:])]}

    def value(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return [self.value(item) for item in value]
        if isinstance(value, dict):
            return {"map": {key: self.value(item) for key, item in value.items()}}
        if not attrs.has(type(value)):
            return value
        if isinstance(value, _SHARED) and value in self.shared:
            return {"see": self.shared[value]}
        record = {"is": type(value).__name__}
        for field in attrs.fields(type(value)):
            item = getattr(value, field.name)
            if field.name not in ("cause", "parent") and not _is_default(item, field.default):
                record[field.name] = self.value(item)
        if isinstance(value, _SHARED):
            self.shared[value] = len(self.shared)
        return record


class Decoder:
    """Raises `ValueError`, or another of Python's own errors, for what `Encoder` could not have written."""

    def __init__(self) -> None:
        self.shared: list[object] = []
        self.frames: list[e.Cause] = []

    def event(self, record: dict[str, Any]) -> e.Event:
        kept, *frames = record.pop("why")
        del self.frames[kept:]
        for frame in frames:
            self.frames.append(attrs.evolve(self.value(frame), parent=self.frames[-1] if self.frames else None))
        event = self.value(record)
        if not isinstance(event, e.Event) or len(self.frames) > 10_000:
            raise ValueError("it is not an event")
        return attrs.evolve(event, cause=self.frames[-1] if self.frames else None)

    def value(self, value: Any) -> Any:
        match value:
            case list():
                return tuple(map(self.value, value))
            case {"map": items}:
                return s.Frozen({printable(key): self.value(item) for key, item in items.items()})
            case {"see": number}:
                return self.shared[number]
            case {"is": name, **fields}:
                if name not in _RECORDS:
                    raise ValueError(f"there is no record named `{name}`")
                made = {str(key): self.value(item) for key, item in fields.items()}
                for key, item in made.items():
                    if not _fits(item, _hints(_RECORDS[name]).get(key)):
                        raise ValueError(f"the `{key}` of {name} is wrong")
                self.shared += [record := _RECORDS[name](**made)] * issubclass(_RECORDS[name], _SHARED)
                return record
        return printable(value) if isinstance(value, str) else value


def _is_default(value: object, default: object) -> bool:
    return (type(value) is type(default) and value == default) or (
        isinstance(value, s.Frozen) and not value and default is not attrs.NOTHING
    )


_hints = cache(typing.get_type_hints)


def _fits(value: Any, hint: Any) -> bool:
    if isinstance(hint, type):
        return isinstance(value, hint) and not (isinstance(value, int) and abs(value) >> 63)
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return any(_fits(value, argument) for argument in arguments)
    if origin is tuple:
        return isinstance(value, tuple) and all(_fits(item, arguments[0]) for item in value)
    return (
        origin is s.Frozen and isinstance(value, s.Frozen) and all(_fits(item, arguments[1]) for item in value.values())
    )
