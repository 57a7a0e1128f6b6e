"""What a link is told about the table itself, apart from the cards: who sits where, who is asked, and how it ended."""

from __future__ import annotations

from rulebender.dsl.program import Role
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.workbench.session.seating import has_private_things
from rulebender.workbench.table.artwork import Json
from rulebender.workbench.table.final_score import ending_for
from rulebender.workbench.table.host import Host, Moment
from rulebender.workbench.table.links import Link, links_of
from rulebender.workbench.table.script_lines import quoted
from rulebender.workbench.table.take_backs import TakeBack, moves_of

_MOST_STEPS = 24


def status(host: Host, moment: Moment, link: Link, seat: int | None, position: int) -> Json:
    """`seat` is the one through whose eyes the link is looking. Only for the designer does None mean everything."""
    game = moment.timeline.games[position]
    asked = game.decision.player if game.decision else None
    failure = moment.timeline.failure if position == moment.timeline.end else None
    has_secrets = has_private_things(game.rules.box)
    would_change_hands = link.is_shared and has_secrets and asked in link.seats and asked != seat
    report: Json = {
        "title": game.rules.title,
        "turn": moment.turn,
        "stamp": moment.stamp,
        "seat": seat,
        "seats": link.seats,
        "who": [host.seating.name(each) for each in range(game.rules.seats)],
        "secrets": has_secrets,
        "asked": asked,
        "mustPretend": seat == asked and host.seating.must_pretend(game),
        "plainlyForced": would_change_hands and host.seating.is_plainly_forced(game),
        "paused": moment.paused,
        "winners": game.result.winners if game.result else None,
        "ending": _ending(game, link, seat) if game.result else None,
        "failed": bool(failure),
        "moves": [moves_of(each, moment.timeline) for each in link.seats],
        "takeBack": _take_back(moment.take_back) if moment.take_back else None,
    }
    if link.designer:
        others = [other for other in links_of(host) if not other.designer]
        report["designer"] = {
            "position": position,
            "end": moment.timeline.end,
            "seed": str(game.seed),  # JavaScript would round a large number
            "notice": moment.notice.text if moment.notice else "",
            "noticeTime": moment.notice.time if moment.notice else None,
            "errors": moment.errors,
            "failure": failure.located() if failure else "",
            "failureInParts": _failure(failure, game.rules) if failure else None,
            "branches": list(host.files.branches()),
            "links": [{"name": other.name, "token": other.token} for other in others],
        }
    return report


def _ending(game: Game, link: Link, seat: int | None) -> Json:
    you = seat if link.seats == (seat,) else None
    if seat is None and not link.designer:
        return ending_for(game, range(game.rules.seats), you)
    return ending_for(game, [seat], you)


def _take_back(request: TakeBack) -> Json:
    return {
        "name": request.name,
        "seat": request.seat,
        "stage": request.stage,
        "waiting": request.waiting,
        "endedBy": request.ended_by,
    }


def _failure(failure: GameError, rules: Rules) -> Json:
    """Its steps are the line at fault, and then those that were running, innermost first and each once."""
    diagnostic = failure.diagnostics[0]
    names = {}
    if diagnostic.span:
        names[diagnostic.span.source.name, diagnostic.span.line] = ""
    for site in failure.stack:
        routine = site.routine
        name = "the game" if routine.role is Role.GAME else routine.name
        names[site.span.source.name, site.span.line] = f"{routine.card}: {name}" if routine.card else name
    steps = [{"name": name} | quoted(rules, file, line) for (file, line), name in names.items()]
    return {"message": failure.message, "hint": diagnostic.hint, "steps": steps[:_MOST_STEPS]}
