"""Through whose eyes, and at what moment, a request looks at the game."""

from attrs import frozen


@frozen
class Viewpoint:
    """No `seat` means that everything shows, and no `position` the latest."""

    seat: int | None
    position: int | None = None
    trace: bool = False
