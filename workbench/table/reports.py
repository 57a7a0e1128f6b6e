"""All that the server tells a browser about the game, for one link, one seat and one position."""

from __future__ import annotations

import threading
from pathlib import Path

from rulebender.interpreter.game import Game
from rulebender.interpreter.timeline import choices_in
from rulebender.workbench.session.story import Story
from rulebender.workbench.table.artwork import Artwork, Json
from rulebender.workbench.table.host import Host, Moment, Refused
from rulebender.workbench.table.line_explanations import LineExplainer
from rulebender.workbench.table.links import Link
from rulebender.workbench.table.number_explanations import NumberExplainer
from rulebender.workbench.table.onlooker import Onlooker
from rulebender.workbench.table.recent import NOTHING_RECENT, Recent
from rulebender.workbench.table.scene import Scene
from rulebender.workbench.table.status import status
from rulebender.workbench.table.viewpoint import Viewpoint


class Reports:
    """The artwork and the stories are kept from one request to the next, under a lock."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._artwork = Artwork(host.rules)
        self._stories: dict[tuple[int | None, bool], Story] = {}
        self._lock = threading.Lock()

    def table(self, link: Link, viewpoint: Viewpoint) -> Json:
        moment = self._host.moment
        position = _position(moment, viewpoint)
        game = moment.timeline.games[position]
        seat = viewpoint.seat
        asked = game.decision.player if game.decision else None
        with self._lock:
            artwork = self._artwork_of(game)
            log = self._story(viewpoint).log_at(moment.timeline, position)
            scene = Scene(artwork, game, seat).drawn(with_decision=seat in (asked, None))
            recent = Recent(artwork, log, seat).drawn()
        told: Json = {
            "phases": game.phases(seat),
            "log": [[line.text, line.style, line.depth] for line in log.lines],
            "recent": recent,
        }
        if link.designer:  # to a seat, these would show where somebody had quietly declined something
            told["logLengths"] = log.lengths
        return scene | told | status(self._host, moment, link, seat, position)

    def why(self, link: Link, viewpoint: Viewpoint, number: int) -> Json:
        """The designer is told everything, through whoever's eyes they read the log."""
        moment = self._host.moment
        position = _position(moment, viewpoint)
        game = moment.timeline.games[position]
        with self._lock:
            log = self._story(viewpoint).log_at(moment.timeline, position)
            if number >= len(log.lines):
                raise Refused("The log has no such line.")
            line = log.lines[number]
            explainer = LineExplainer(self._artwork_of(game), for_designer=link.designer)
            if not link.designer:
                return {"text": line.text} | explainer.explain(log.events, line.event)
            event = log.origins[line.event]
            made = sum(chose.seat is not None for chose in choices_in(game.events[: event + 1]))
            return {"text": line.text, "position": made} | explainer.explain(game.events, event)

    def numbers(self, link: Link, viewpoint: Viewpoint, id_: int, part: int | None) -> Json:
        game = self.game(viewpoint)
        faces = game.rules.box.faces
        with self._lock:
            explainer = NumberExplainer(self._artwork_of(game), game, None if link.designer else viewpoint.seat)
            thing = explainer.state.things.get(id_)
            if not thing or (part or 0) >= len(faces):
                raise Refused("That is not on the table at this point.")
            if part is None:
                return {"name": thing.name, "numbers": explainer.explain(thing)}
            return {"name": f"{thing.name}: {faces[part].name}", "numbers": explainer.explain(thing, faces[part])}

    def game(self, viewpoint: Viewpoint) -> Game:
        moment = self._host.moment
        return moment.timeline.games[_position(moment, viewpoint)]

    def public_table(self, link: Link) -> Json:
        """For a shared screen that nobody holds. It has no log, since each seat's is its own."""
        moment = self._host.moment
        game = moment.timeline.game
        onlooker = Onlooker(game)
        with self._lock:
            scene = Scene(self._artwork_of(game), game, onlooker).drawn(with_decision=False)
        told = {"phases": onlooker.phases, "log": [], "recent": NOTHING_RECENT, "covered": True}
        return scene | told | status(self._host, moment, link, None, moment.timeline.end)

    def icon_picture(self, name: str) -> Path | None:
        with self._lock:
            return self._artwork.icon_picture(name)

    def _artwork_of(self, game: Game) -> Artwork:
        if self._artwork.rules is not game.rules:
            self._artwork = Artwork(game.rules)
        return self._artwork

    def _story(self, viewpoint: Viewpoint) -> Story:
        key = (viewpoint.seat, viewpoint.trace)
        if key not in self._stories:
            self._stories[key] = Story(viewpoint.seat, trace=viewpoint.trace)
        return self._stories[key]


def _position(moment: Moment, viewpoint: Viewpoint) -> int:
    timeline = moment.timeline
    if (viewpoint.seat or 0) >= timeline.game.rules.seats:
        raise Refused("There is no such seat.")
    if viewpoint.position is None:
        return timeline.end
    return min(viewpoint.position, timeline.end)
