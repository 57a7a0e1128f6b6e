"""The size of a card, from its usual name or its width and height."""

import re

from attrs import frozen

from rulebender.dsl.diagnostics import did_you_mean, either

SHORTEST_SIDE = 20
LONGEST_SIDE = 300
_MILLIMETRES_IN_AN_INCH = 25.4
_LENGTH = r"[0-9]{1,4}(?:\.[0-9]{1,3})?"
_TYPED = re.compile(rf"(?P<width>{_LENGTH}) ?[x×] ?(?P<height>{_LENGTH}) ?(?P<unit>mm|in)?")


@frozen
class CardSize:
    """In millimetres, as the card is cut."""

    width: float
    height: float

    def __str__(self) -> str:
        return f"{self.width:g}x{self.height:g}"


POKER = CardSize(63, 88)
NAMED_SIZES = {
    "poker": POKER,
    "bridge": CardSize(57, 89),
    "euro": CardSize(59, 92),
    "mini": CardSize(44, 63),
    "mini-american": CardSize(41, 63),
    "mini-euro": CardSize(44, 68),
    "tarot": CardSize(70, 120),
    "square": CardSize(70, 70),
    "jumbo": CardSize(89, 127),
}


def card_size(typed: str) -> CardSize:
    """Raises `ValueError`, with a message for the user."""
    tidy = typed.strip().lower()
    if named := NAMED_SIZES.get(re.sub("[ _]", "-", tidy)):
        return named
    found = _TYPED.fullmatch(tidy)
    if not found:
        advice = f"give a width and height in millimetres, such as 70x120, or else {either(NAMED_SIZES)}"
        raise ValueError(f"there is no size `{typed[:40]}`; {did_you_mean(tidy, NAMED_SIZES) or advice}")
    unit = _MILLIMETRES_IN_AN_INCH if found["unit"] == "in" else 1
    sides = [round(float(found[side]) * unit, 2) for side in ("width", "height")]
    if not all(SHORTEST_SIDE <= side <= LONGEST_SIDE for side in sides):
        problem = f"each side of a card is from {SHORTEST_SIDE} to {LONGEST_SIDE} millimetres"
        raise ValueError(f"{problem}; for inches, write a size such as 2.5x3.5in")
    return CardSize(*sides)
