"""How the things of a scene's table depend on one another."""

from collections.abc import Collection, Iterator

from attrs import evolve

from rulebender.interpreter.history.state import Box, Kept, Place, Ref, values_in
from rulebender.interpreter.staging import FieldSetting, Layout, Piece
from rulebender.workbench.testing.stories.scenes import Scene


def named_in(scene: Scene) -> set[int]:
    """The ids of the things that a call or a field refers to, or that have things or fields of their own."""
    named = set(ids_in_calls(scene))
    named.update(piece.place.holder for piece in scene.layout.pieces)
    for setting in scene.layout.settings:
        named.update((setting.holder, *_ids_in(setting.value)))
    return named


def ids_in_calls(scene: Scene) -> Iterator[int]:
    for call in (*(cast.call for cast in scene.casts), *scene.calls):
        for argument in call.arguments:
            yield from _ids_in(argument)


def _ids_in(value: Kept) -> list[int]:
    if isinstance(value, Place):
        return [value.holder]
    return [one.id for one in values_in(value) if isinstance(one, Ref)]


def without(layout: Layout, parts: Collection[Piece | FieldSetting]) -> Layout:
    """What a thing holds goes with it, and so do its fields and any mention of it in others."""
    gone: set[int] = set()
    for piece in layout.pieces:
        if piece in parts or piece.place.holder in gone:
            gone.add(piece.id)
    settings = []
    for setting in layout.settings:
        if setting in parts or setting.holder in gone:
            continue
        if isinstance(setting.value, tuple):
            items = tuple(item for item in setting.value if gone.isdisjoint(_ids_in(item)))
            settings.append(evolve(setting, value=items))
        elif gone.isdisjoint(_ids_in(setting.value)):
            settings.append(setting)
    return Layout(tuple(piece for piece in layout.pieces if piece.id not in gone), tuple(settings))


def usual_owner(piece: Piece, layout: Layout, box: Box) -> int | None:
    """The seat that a thing would belong to if it were created where it lies: the one that controls its holder."""
    pieces = {other.id: other for other in layout.pieces}
    outermost = piece.place.holder
    while outermost in pieces:
        outermost = pieces[outermost].place.holder
    if outermost in box.players:
        return box.players.index(outermost)
    holder = pieces.get(piece.place.holder)
    return holder.owner if holder else None
