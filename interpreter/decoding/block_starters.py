"""Remembers which card or icon started each lasting block.

To the engine, a block that is written in a plain effect belongs to the game, whoever called that effect. The log should
still say whose doing it was.
"""

from __future__ import annotations

from attrs import frozen

from rulebender.dsl.program import Hook, Role, tree as t
from rulebender.interpreter.history.events import Cause, Mention

FIXTURES = ("Game", "Player", "Cell")


@frozen
class _Start:
    block: t.Lasting
    starter: Mention | None


@frozen
class BlockStarters:
    """One entry for each block in force, oldest first. It is None for a block that a guessed world began with."""

    starts: tuple[_Start | None, ...] = ()

    def began(self, index: int, block: t.Lasting, cause: Cause | None) -> BlockStarters:
        unseen = (None,) * (index - len(self.starts))
        return BlockStarters((*self.starts, *unseen, _Start(block, _card_or_icon(cause))))

    def ended(self, index: int) -> BlockStarters:
        return BlockStarters(self.starts[:index] + self.starts[index + 1 :])

    def starter(self, hook: Hook, older_copies: int) -> Mention | None:
        """Of the block in force that has this hook, passing over so many older ones that have it too."""
        if None in self.starts:
            return None
        starters = [start.starter for start in self.starts if start and hook in start.block.hooks]
        return starters[older_copies] if older_copies < len(starters) else None


def _card_or_icon(cause: Cause | None) -> Mention | None:
    if cause is None:
        return None
    if cause.card:
        return cause.card
    for link in cause.chain():
        if link.source and link.source.kind not in FIXTURES:
            return link.source
        if starts_afresh(link.name, link.role):
            break
    return None


def starts_afresh(name: str, role: str) -> bool:
    """What happens in a phase, or as a trigger resolves, is not the doing of whatever called it."""
    return role == Role.PHASE or name == "resolve_trigger"
