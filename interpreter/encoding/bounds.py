"""Works out from a script which numbers a decision can offer."""

from collections.abc import Mapping

from rulebender.dsl.program import Local, tree as t
from rulebender.dsl.settings import Settings

Bounds = tuple[int, int]


def bounds_of(node: t.Expr | None, settings: Settings, known: Mapping[Local, Bounds | None] = {}) -> Bounds | None:
    """The least and the greatest that a number, or the items of a list, can be. None if the script does not say."""

    def of(part: t.Expr | None) -> Bounds | None:
        return bounds_of(part, settings, known)

    match node:
        case t.Const(value=constant):
            value = settings.resolve(constant)
            items = [settings.resolve(item) for item in value] if isinstance(value, tuple) else [value]
            return _span([(item, item) if isinstance(item, int) else None for item in items])
        case t.Get(local=local):
            return known.get(local)
        case t.Read(field=field):
            return field.bounds
        case t.Query(local=local, items=source, result=result):
            return bounds_of(result, settings, {**known, local: of(source)}) if result else of(source)
        case t.Apply(name="range", arguments=(first, last)) if (low := of(first)) and (high := of(last)):
            return low[0], max(low[0], high[1])
        case t.Apply(name="list" | "join", arguments=parts):
            return _span(list(map(of, parts)))
        case t.Apply(name="if", arguments=(_, then, otherwise)):
            return _span([of(then), of(otherwise)])
        case t.Apply(name="without" | "reversed", arguments=(source, *_)):
            return of(source)
        case t.Apply(name="+" | "-" | "*" as name, arguments=(left, right)) if (a := of(left)) and (b := of(right)):
            ends = [x + y if name == "+" else x - y if name == "-" else x * y for x in a for y in b]
            return min(ends), max(ends)
    return None


def _span(parts: list[Bounds | None]) -> Bounds | None:
    found = [part for part in parts if part]
    return (min(low for low, _ in found), max(high for _, high in found)) if found and found == parts else None
