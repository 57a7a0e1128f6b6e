"""Teams, as the state has them: who is on whose, and what a seat must not be told while that is a secret."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

import attrs

from rulebender.dsl.program import TEAM, FieldRole, SeenBy
from rulebender.interpreter.history.state import HIDDEN, Box, Face, Frozen, Thing

T = TypeVar("T")


def are_teammates(things: Mapping[int, Thing], one: int | None, other: int) -> bool:
    """Of two seats. The things may be a view, in which a stranger's team is hidden."""
    if one is None or one == other:
        return one == other
    teams = {thing.owner: thing.fields.get(TEAM) for thing in things.values() if thing.kind == "Player"}
    team = teams.get(one)
    return bool(team) and team is not HIDDEN and team == teams.get(other)


def has_secret_teams(box: Box) -> bool:
    """Whether the teams are secret, and decide who sees some cards."""
    player = next(face for face in box.faces if "Player" in face.kinds)
    if TEAM not in player.slots or player.slots[TEAM].seen_by != SeenBy.TEAM:
        return False
    slots = (slot for face in box.faces for slot in face.slots.values())
    return any(slot.role == FieldRole.ZONE and slot.seen_by == SeenBy.TEAM for slot in slots)


def known_only_to(seat: int, value: T) -> T:
    """A state or an event, with no word of who else knows a card. That would give the teams away."""
    return cast(T, _masked(value, 1 << seat))


def _masked(value: Any, mask: int) -> Any:
    if isinstance(value, tuple):
        return tuple(_masked(item, mask) for item in value)
    if type(value) is Frozen:
        return Frozen({key: _masked(item, mask) for key, item in value.items()})
    if isinstance(value, Box | Face) or not attrs.has(type(value)):
        return value
    parts = {name: _masked(part, mask) for name, part in attrs.asdict(value, recurse=False).items()}
    if "known" in parts:
        parts["known"] &= mask
    # What is unchanged keeps its identity, by which causes are compared.
    is_unchanged = all(part == getattr(value, name) for name, part in parts.items())
    return value if is_unchanged else attrs.evolve(value, **parts)
