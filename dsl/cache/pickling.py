"""A program's objects as bytes, and back, faster than plain `pickle` and without its deep recursion.

Declarations refer to one another in chains as long as the game, which `pickle` would follow on the C stack. So each is
first written empty, and what it holds is written later, by itself. That also breaks every circle, so a frozen node can
be written as a call of its class, which is the quickest to read.
"""

import io
import pickle
from collections.abc import Callable, Mapping
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

import attrs

from rulebender.dsl.recursion_limit import building_trees

Reducer = Callable[[Any], Any]


def dumps(value: object, reducers: Mapping[type, Reducer] | None = None) -> bytes | None:
    """`reducers` are as in `pickle`. It gives None for a value that cannot be written, such as a very deep one."""
    file = io.BytesIO()
    table = _Reducers(reducers or {})
    pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = table
    try:
        pickler.dump(value)
        while table.unfilled:
            fillings = table.unfilled.copy()
            table.unfilled.clear()
            pickler.dump(fillings)
    except (RecursionError, pickle.PicklingError):
        return None
    return file.getvalue()


def loads(content: bytes) -> Any:
    file = io.BytesIO(content)
    unpickler = pickle.Unpickler(file)
    with building_trees():
        value = unpickler.load()
        while file.tell() < len(content):
            for empty, names, values in unpickler.load():
                for name, held in zip(names, values, strict=True):
                    setattr(empty, name, held)
    return value


class _Reducers(dict[type, Reducer]):
    def __init__(self, given: Mapping[type, Reducer]) -> None:
        super().__init__(given)
        self.unfilled: list[tuple[object, tuple[str, ...], tuple[object, ...]]] = []

    def __missing__(self, cls: type) -> Reducer:
        shape = _shape_of(cls)
        if not shape:
            raise KeyError(cls)  # so `pickle` does as it usually does
        self[cls] = shape.as_a_call if shape.is_frozen else partial(self._as_empty, shape)
        return self[cls]

    def _as_empty(self, shape: "_Shape", declared: object) -> Any:
        self.unfilled.append((declared, shape.names, shape.values_of(declared)))
        return _empty, (shape.cls,)


class _Shape(NamedTuple):
    cls: type
    is_frozen: bool
    names: tuple[str, ...]
    values_of: Callable[[object], tuple[object, ...]]

    def as_a_call(self, node: object) -> Any:
        return self.cls, self.values_of(node)


@cache
def _shape_of(cls: type) -> _Shape | None:
    """Only an attrs class that holds just what it is given has one."""
    if not attrs.has(cls) or "__slots__" not in vars(cls) or hasattr(cls, "__attrs_post_init__"):
        return None
    fields = attrs.fields(cls)
    if any(field.converter or field.kw_only or not field.init for field in fields):
        return None
    names = tuple(field.name for field in fields)
    if len(names) > 1:
        return _Shape(cls, _is_frozen(cls), names, attrgetter(*names))
    return _Shape(cls, _is_frozen(cls), names, lambda node: tuple([getattr(node, name) for name in names]))


def _is_frozen(cls: type) -> bool:
    return any("__setattr__" in vars(base) for base in cls.__mro__ if base is not object)


def _empty(cls: type) -> object:
    return object.__new__(cls)
