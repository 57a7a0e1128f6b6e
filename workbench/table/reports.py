"""All that the server tells a browser about the game, for one link, one seat and one position."""

from __future__ import annotations

import threading

from attrs import frozen

from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.narration import Line
from rulebender.workbench.table import reasons
from rulebender.workbench.table.host import HUMAN, Host, Moment, Refused
from rulebender.workbench.table.links import Link, links_of
from rulebender.workbench.table.scene import Artwork, Json, Scene
from rulebender.workbench.table.story import Story


@frozen
class Viewpoint:
    """No `seat` means that everything shows, and no `position` the latest."""

    seat: int | None
    position: int | None = None
    trace: bool = False


class Reports:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._artwork = Artwork(host.rules)
        self._stories: dict[tuple[int | None, bool], Story] = {}
        self._lock = threading.Lock()

    def table(self, link: Link, viewpoint: Viewpoint) -> Json:
        moment, seat = self.host.moment, viewpoint.seat
        position, game = _position(moment, viewpoint)
        asked = game.decision.player if game.decision else None
        failure = moment.timeline.failure if position == moment.timeline.end else None
        with self._lock:
            artwork = self._artwork_of(game)
            lines = self._story(viewpoint).lines(moment.timeline, position)
            scene = Scene(artwork, game, seat).drawn(with_decision=seat in (asked, None))
        players = self.host.players
        report = scene | {
            "title": game.rules.title,
            "turn": moment.turn,
            "stamp": moment.stamp,
            "seat": seat,
            "seats": link.seats,
            "who": [HUMAN if self.host.is_human(each) else players[each] for each in range(game.rules.seats)],
            "secrets": artwork.has_secrets,
            "asked": asked,
            "paused": moment.paused,
            "phases": game.phases(seat),
            "log": [[line.text, line.style, line.depth] for line in lines],
            "winners": game.result.winners if game.result else None,
            "failed": bool(failure),
        }
        if link.designer:
            report["designer"] = {
                "position": position,
                "end": moment.timeline.end,
                "seed": str(game.seed),
                "notice": moment.notice,
                "errors": moment.errors,
                "failure": failure.located() if failure else "",
                "branches": list(self.host.shelf.branches()),
                "links": [{"name": each.name, "token": each.token} for each in links_of(self.host) if each != link],
            }
        return report

    def why(self, viewpoint: Viewpoint, number: int) -> Json:
        moment = self.host.moment
        position, game = _position(moment, viewpoint)
        with self._lock:
            story = self._story(viewpoint)
            lines: list[Line] = story.lines(moment.timeline, position)
            if number >= len(lines):
                raise Refused("The log has no such line.")
            event = story.origin(lines[number])
        made = sum(isinstance(past, e.Chose) and past.seat is not None for past in game.events[: event + 1])
        return {"text": lines[number].text, "position": made, "steps": reasons.why(game, event)}

    def numbers(self, viewpoint: Viewpoint, thing: int, part: int | None) -> Json:
        game = _position(self.host.moment, viewpoint)[1]
        if thing not in game.state.things or (part or 0) >= len(game.state.box.faces):
            raise Refused("That is no longer on the table.")
        with self._lock:
            sums = self._artwork_of(game).sums
        name = game.state.things[thing].name + ("" if part is None else f": {game.state.box.faces[part].name}")
        return {"name": name, "numbers": reasons.numbers(game, sums, thing, part)}

    def game(self, viewpoint: Viewpoint) -> Game:
        return _position(self.host.moment, viewpoint)[1]

    def _artwork_of(self, game: Game) -> Artwork:
        if self._artwork.rules is not game.rules:
            self._artwork = Artwork(game.rules)
        return self._artwork

    def _story(self, viewpoint: Viewpoint) -> Story:
        key = viewpoint.seat, viewpoint.trace
        if key not in self._stories:
            self._stories[key] = Story(viewpoint.seat, trace=viewpoint.trace)
        return self._stories[key]


def _position(moment: Moment, viewpoint: Viewpoint) -> tuple[int, Game]:
    end = moment.timeline.end
    position = end if viewpoint.position is None else min(viewpoint.position, end)
    game = moment.timeline.games[position]
    if (viewpoint.seat or 0) >= game.rules.seats:
        raise Refused("There is no such seat.")
    return position, game
