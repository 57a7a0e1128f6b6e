"""All that the server tells a browser about the game, for one link, one seat and one position."""

from __future__ import annotations

import threading
from pathlib import Path

from rulebender.interpreter.game import Game
from rulebender.interpreter.timeline import choices_in
from rulebender.workbench.session.story import Story
from rulebender.workbench.table import explanations
from rulebender.workbench.table.artwork import Artwork, Json
from rulebender.workbench.table.host import Host, Moment, Refused
from rulebender.workbench.table.links import Link
from rulebender.workbench.table.onlooker import Onlooker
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
            lines = self._story(viewpoint).lines_at(moment.timeline, position)
            scene = Scene(self._artwork_of(game), game, seat).drawn(with_decision=seat in (asked, None))
        told = {"phases": game.phases(seat), "log": [[line.text, line.style, line.depth] for line in lines]}
        return scene | told | status(self._host, moment, link, seat, position)

    def why(self, link: Link, viewpoint: Viewpoint, number: int) -> Json:
        if not link.designer:
            raise Refused("Only the designer's link allows this.")
        moment = self._host.moment
        position = _position(moment, viewpoint)
        game = moment.timeline.games[position]
        with self._lock:
            story = self._story(viewpoint)
            lines = story.lines_at(moment.timeline, position)
            if number >= len(lines):
                raise Refused("The log has no such line.")
            event = story.origin(lines[number])
        made = sum(chose.seat is not None for chose in choices_in(game.events[: event + 1]))
        return {"text": lines[number].text, "position": made, "steps": explanations.why(game, event)}

    def numbers(self, link: Link, viewpoint: Viewpoint, thing: int, part: int | None) -> Json:
        if not link.designer:
            raise Refused("Only the designer's link allows this.")
        game = self.game(viewpoint)
        state = game.state
        if thing not in state.things or (part or 0) >= len(state.box.faces):
            raise Refused("That is no longer on the table.")
        with self._lock:
            finder = self._artwork_of(game).values
        name = state.things[thing].name
        if part is not None:
            name += f": {state.box.faces[part].name}"
        return {"name": name, "numbers": explanations.numbers(game, finder, thing, part)}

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
        told = {"phases": onlooker.phases, "log": [], "covered": True}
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
