"""What a link is told about the table itself, apart from the cards: who sits where, who is asked, and how it ended."""

from __future__ import annotations

from rulebender.workbench.session.seating import has_private_things
from rulebender.workbench.table.artwork import Json
from rulebender.workbench.table.host import Host, Moment
from rulebender.workbench.table.links import Link, links_of


def status(host: Host, moment: Moment, link: Link, seat: int | None, position: int) -> Json:
    """`seat` is the one through whose eyes the link is looking."""
    game = moment.timeline.games[position]
    asked = game.decision.player if game.decision else None
    failure = moment.timeline.failure if position == moment.timeline.end else None
    report: Json = {
        "title": game.rules.title,
        "turn": moment.turn,
        "stamp": moment.stamp,
        "seat": seat,
        "seats": link.seats,
        "who": [host.seating.name(each) for each in range(game.rules.seats)],
        "secrets": has_private_things(game.rules.box),
        "asked": asked,
        "mustPretend": seat == asked and host.seating.must_pretend(game),
        "paused": moment.paused,
        "winners": game.result.winners if game.result else None,
        "failed": bool(failure),
    }
    if link.designer:
        others = [other for other in links_of(host) if other != link]
        report["designer"] = {
            "position": position,
            "end": moment.timeline.end,
            "seed": str(game.seed),  # JavaScript would round a large number
            "notice": moment.notice,
            "errors": moment.errors,
            "failure": failure.located() if failure else "",
            "branches": list(host.files.branches()),
            "links": [{"name": other.name, "token": other.token} for other in others],
        }
    return report
