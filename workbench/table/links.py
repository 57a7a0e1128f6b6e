"""Who may see and do what. A link is the only credential."""

from __future__ import annotations

import hmac

from attrs import frozen

from rulebender.workbench.table.host import Host

_TOKEN_BYTES = 16


@frozen
class Link:
    """The holder sees and plays `seats`. The designer sees and plays them all."""

    name: str
    token: str
    seats: tuple[int, ...]
    designer: bool = False


def links_of(host: Host) -> list[Link]:
    """They follow from the table's secret, so they outlast a restart, and none can be worked out from another."""

    def link(name: str, seats: tuple[int, ...], *, designer: bool = False) -> Link:
        signed = hmac.digest(host.files.secret, f"{name} {seats}".encode(), "sha256")
        return Link(name, signed[:_TOKEN_BYTES].hex(), seats, designer)

    humans = tuple(host.seating.humans(host.moment.timeline.game))
    links = [link("One screen", humans)] if len(humans) > 1 else []
    links += [link(f"Player {seat + 1}", (seat,)) for seat in humans]
    return [*links, link("Designer", humans, designer=True)]


def find_link(host: Host, token: str) -> Link | None:
    given = token.encode("utf-8", "replace")
    return next((link for link in links_of(host) if hmac.compare_digest(link.token.encode(), given)), None)
