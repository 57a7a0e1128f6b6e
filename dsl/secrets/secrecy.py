"""What the tracing knows of one value."""

from __future__ import annotations

from attrs import evolve, frozen

from rulebender.dsl.program import Field
from rulebender.dsl.secrets.findings import Flaw, Holder

# A player is named by the script's own words for them, such as `player` or `you.foe`. These two are no such words.
NOBODY = ""
SOMEBODY = "?"


@frozen
class Secrecy:
    """A value `is_secret` if some player may not know it. For things, that means not knowing which they are.

    The things may lie in any of the `zones`, and be `face_down` there. `knower` is the player who does know the secret,
    or see the faces. The value was worked out from the secrets in `holders`. With `flaws`, it cannot be again.
    It `is_a_pick` if its only secret is which face-down things a player was seen to choose.
    """

    is_secret: bool = False
    is_a_pick: bool = False
    face_down: bool = False
    knower: str = NOBODY
    zones: frozenset[Field] = frozenset()
    holders: frozenset[Holder] = frozenset()
    flaws: frozenset[Flaw] = frozenset()

    @property
    def hides_anything(self) -> bool:
        return self.is_secret or self.face_down

    def __or__(self, other: Secrecy) -> Secrecy:
        """Of a value that may be either, or is made from both."""
        if other is PUBLIC or other is self:
            return self
        if self is PUBLIC:
            return other
        return Secrecy(
            is_secret=self.is_secret or other.is_secret,
            is_a_pick=_is_a_pick(self, other),
            face_down=self.face_down or other.face_down,
            knower=_knower_of_both(self, other),
            zones=self.zones | other.zones,
            holders=self.holders | other.holders,
            flaws=self.flaws | other.flaws,
        )

    def looked_at(self) -> Secrecy:
        """Of something that is read from the faces of these things."""
        if not self.hides_anything:
            return PUBLIC
        return Secrecy(is_secret=True, knower=self.knower, holders=self.holders, flaws=self.flaws)

    def counted(self) -> Secrecy:
        """Of something that depends on which these things are, and not on their faces."""
        return self.looked_at() if self.is_secret else PUBLIC

    def pointed_out(self) -> Secrecy:
        """Of the same value, once everybody knows it. Things may still be face down."""
        if not self.is_secret:
            return self
        return Secrecy(face_down=self.face_down, knower=self.knower, zones=self.zones)

    def held_in(self, holder: Holder) -> Secrecy:
        return evolve(self, holders=frozenset([holder])) if self.is_secret else self

    def known_to(self, knower: str) -> Secrecy:
        return evolve(self, knower=knower) if self.hides_anything and knower != self.knower else self

    def with_flaw(self, flaw: Flaw) -> Secrecy:
        return evolve(self, flaws=self.flaws | {flaw}) if self.is_secret else self

    def is_kept_from(self, asked: frozenset[str]) -> bool:
        """Whether the script itself says that one of these players does not know it."""
        if self.knower == NOBODY:
            return bool(asked)
        return self.knower != SOMEBODY and not asked <= {self.knower, SOMEBODY}


PUBLIC = Secrecy()


def _is_a_pick(one: Secrecy, other: Secrecy) -> bool:
    secrets = [part for part in (one, other) if part.is_secret]
    return bool(secrets) and all(part.is_a_pick for part in secrets)


def _knower_of_both(one: Secrecy, other: Secrecy) -> str:
    knowers = {part.knower for part in (one, other) if part.hides_anything}
    if not knowers or NOBODY in knowers:
        return NOBODY
    return knowers.pop() if len(knowers) == 1 else SOMEBODY
