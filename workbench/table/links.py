"""Who may see and do what. A link is the only credential."""

from __future__ import annotations

import hmac
from collections.abc import Iterator

from attrs import evolve, frozen

from rulebender.dsl import limits
from rulebender.workbench.table.host import Host

_TOKEN_BYTES = 16


@frozen
class Link:
    """The holder sees and plays `seats`. The designer sees and plays them all."""

    name: str
    token: str
    seats: tuple[int, ...]
    designer: bool = False

    @property
    def is_shared(self) -> bool:
        """Whether several players take turns at one screen."""
        return len(self.seats) > 1 and not self.designer


def links_of(host: Host) -> list[Link]:
    """They follow from the table's secret, so they outlast a restart, and none can be worked out from another."""
    one_screen, designer = _links_for_all(host)
    players = [_signed(host, f"Player {seat + 1}", (seat,)) for seat in designer.seats]
    return [one_screen, *players, designer] if one_screen.is_shared else [*players, designer]


def find_link(host: Host, token: str) -> Link | None:
    given = token.encode("utf-8", "replace")
    return next((link for link in _accepted(host) if hmac.compare_digest(link.token.encode(), given)), None)


def _links_for_all(host: Host) -> tuple[Link, Link]:
    """Those of the shared screen and the designer. Their tokens name no seats, as an edit may change the seats."""
    humans = tuple(host.seating.humans(host.moment.timeline.game))
    one_screen = Link("One screen", _token(host, "One screen"), humans)
    return one_screen, Link("Designer", _token(host, "Designer"), humans, designer=True)


def _accepted(host: Host) -> Iterator[Link]:
    """In release 1, every token named the people's seats. Those links go on working, whatever the number of seats."""
    yield from links_of(host)
    for link in _links_for_all(host):
        if link.seats or link.designer:
            yield link
            for count in range(1, limits.PLAYERS + 1):
                humans = tuple(filter(host.seating.is_human, range(count)))
                yield evolve(link, token=_signed(host, link.name, humans).token)


def _signed(host: Host, name: str, seats: tuple[int, ...]) -> Link:
    return Link(name, _token(host, f"{name} {seats}"), seats)


def _token(host: Host, words: str) -> str:
    return hmac.digest(host.files.secret, words.encode(), "sha256")[:_TOKEN_BYTES].hex()
