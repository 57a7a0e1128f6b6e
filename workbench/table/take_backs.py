"""A player's request to take back their last move, and what the other people at the table say to it."""

from __future__ import annotations

import secrets
from enum import StrEnum

from attrs import evolve, field, frozen

from rulebender.interpreter.timeline import Timeline


class Stage(StrEnum):
    ASKED = "asked"
    AGREED = "agreed"
    REFUSED = "refused"
    WITHDRAWN = "withdrawn"


@frozen
class TakeBack:
    """`position` is where the game would go back to, and `waiting` has the people who have yet to agree."""

    seat: int
    position: int
    waiting: tuple[int, ...]
    ended_by: int | None = None
    name: str = field(factory=lambda: secrets.token_hex(8))

    @property
    def stage(self) -> Stage:
        if self.ended_by is not None:
            return Stage.WITHDRAWN if self.ended_by == self.seat else Stage.REFUSED
        return Stage.ASKED if self.waiting else Stage.AGREED

    @property
    def is_open(self) -> bool:
        return self.stage is Stage.ASKED

    def after_reply(self, seat: int, *, agrees: bool) -> TakeBack:
        if agrees:
            return evolve(self, waiting=tuple(other for other in self.waiting if other != seat))
        return evolve(self, ended_by=seat)


def moves_of(seat: int, timeline: Timeline) -> int:
    """How many decisions the seat has made. A request gives this number, so that a repeated one does nothing."""
    return sum(1 for game in timeline.games[:-1] if game.decision and game.decision.player == seat)
