"""What a table notes in its saves, so that it can go on after a restart."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from attrs import frozen

from rulebender.interpreter.saves import SavedGame


@frozen
class TableNotes:
    """A save lists every param, but only the `settings` outlast an edit to one.

    `paused` is whether the designer has paused the bots. `cut` is the branch that has the whole game, if an edit has
    cut it short and nobody has moved since.
    """

    settings: Mapping[str, object]
    check: bool
    dealt_again: bool = False
    paused: bool = False
    cut: int | None = None

    @classmethod
    def of(cls, saved: SavedGame) -> TableNotes | None:
        match saved.notes.get("table"):
            case {"set": dict(settings), **rest}:
                cut = rest.get("cut")
                return cls(
                    settings,
                    check=rest.get("check") is True,
                    dealt_again=rest.get("dealt_again") is True,
                    paused=rest.get("paused") is True,
                    cut=cut if type(cut) is int else None,
                )
        return None

    def as_json(self) -> dict[str, Any]:
        return {
            "set": dict(self.settings),
            "check": self.check,
            "dealt_again": self.dealt_again,
            "paused": self.paused,
            "cut": self.cut,
        }
