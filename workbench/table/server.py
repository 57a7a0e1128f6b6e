"""The table's addresses. Each but the page's own files lies under a link, and checks what that link allows."""

from __future__ import annotations

import asyncio
import json
import mimetypes
import re
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from rulebender.dsl.diagnostics import RulesError, plural
from rulebender.interpreter.saves import save_text
from rulebender.workbench.session.seating import has_private_things
from rulebender.workbench.table.artwork import Json
from rulebender.workbench.table.background import Background
from rulebender.workbench.table.guard import Guard
from rulebender.workbench.table.host import Host, Refused
from rulebender.workbench.table.links import Link, find_link
from rulebender.workbench.table.reports import Reports
from rulebender.workbench.table.viewpoint import Viewpoint
from rulebender.workbench.testing.scenario_writer import block_for, unused_name

STATIC = Path(__file__).with_name("static")
_LONGEST_WAIT = 1.0  # seconds, for news
_NAP = 0.02
_Query = Mapping[str, str]


def application(host: Host, names: Collection[str] = ()) -> Starlette:
    """While it runs, the bots move and the scripts are watched."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and browsers then refuse the modules
    mimetypes.add_type("image/webp", ".webp")
    endpoints = _Endpoints(host)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        background = Background(host)
        threading.Thread(target=background.run, daemon=True).start()
        yield
        background.close()

    routes = [
        Route("/", lambda _: PlainTextResponse("To sit down, open one of the links that `rulebender serve` printed.")),
        Mount("/static", StaticFiles(directory=STATIC)),
        Route("/{token}", endpoints.page_without_slash),
        Route("/{token}/", endpoints.page),
        Route("/{token}/news", endpoints.news),
        Route("/{token}/table", endpoints.serving(endpoints.table)),
        Route("/{token}/icon", endpoints.serving(endpoints.icon)),
        Route("/{token}/answer", endpoints.serving(endpoints.answer), methods=["POST"]),
        Route("/{token}/again", endpoints.serving(endpoints.again), methods=["POST"]),
        Route("/{token}/take-back", endpoints.serving(endpoints.take_back), methods=["POST"]),
        Route("/{token}/reply", endpoints.serving(endpoints.reply), methods=["POST"]),
        Route("/{token}/why", endpoints.serving(endpoints.why)),
        Route("/{token}/numbers", endpoints.serving(endpoints.numbers)),
        Route("/{token}/test", endpoints.serving(endpoints.test, designer=True)),
        Route("/{token}/save", endpoints.serving(endpoints.save, designer=True)),
        Route("/{token}/branches", endpoints.serving(endpoints.branches, designer=True)),
        Route("/{token}/dismiss", endpoints.serving(endpoints.dismiss, designer=True), methods=["POST"]),
        Route("/{token}/branch", endpoints.serving(endpoints.branch, designer=True), methods=["POST"]),
        Route("/{token}/return", endpoints.serving(endpoints.return_to, designer=True), methods=["POST"]),
        Route("/{token}/pause", endpoints.serving(endpoints.pause, designer=True), methods=["POST"]),
    ]
    return Starlette(routes=routes, middleware=[Middleware(Guard, names=names)], lifespan=lifespan)


class _Endpoints:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.reports = Reports(host)
        self._test_names: list[str] = []  # those exported so far, which may have been pasted anywhere

    def link(self, request: Request) -> Link:
        link = find_link(self.host, request.path_params["token"])
        if not link:
            raise HTTPException(404, "This link is not one of this table's, or its seat is no longer in the game.")
        return link

    def serving(
        self, work: Callable[[Link, _Query], Json | Response], *, designer: bool = False
    ) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            link = self.link(request)
            if designer and not link.designer:
                raise HTTPException(403, "Only the designer's link allows this.")
            try:
                made = await run_in_threadpool(work, link, request.query_params)
            except Refused as refusal:
                raise HTTPException(409, str(refusal)) from None
            except RulesError as error:
                self.host.report(str(error))
                told = str(error) if link.designer else "That could not be done: the server's terminal says why."
                raise HTTPException(409, told) from None
            if isinstance(made, Response):
                return made
            return Response(json.dumps(made), media_type="application/json")

        return endpoint

    async def page(self, request: Request) -> Response:
        self.link(request)
        return FileResponse(STATIC / "index.html")

    async def page_without_slash(self, request: Request) -> Response:
        """The new address is relative, since a proxy may have put the table under a path of its own."""
        return RedirectResponse(f"{self.link(request).token}/")

    async def news(self, request: Request) -> Response:
        """Answers as soon as the table differs from the stamp that the page has, or else after a short while."""
        self.link(request)
        for _ in range(int(_LONGEST_WAIT / _NAP)):
            if self.host.moment.stamp != request.query_params.get("stamp"):
                break
            await asyncio.sleep(_NAP)
        return JSONResponse({"stamp": self.host.moment.stamp})

    def table(self, link: Link, query: _Query) -> Json:
        if self._is_covered(link, query):
            return self.reports.public_table(link)
        return self.reports.table(link, _viewpoint(link, query))

    def icon(self, link: Link, query: _Query) -> Response:
        picture = self.reports.icon_picture(query.get("name", ""))
        if not picture:
            raise HTTPException(404, "No icon of that name has a picture.")
        return FileResponse(picture)

    def answer(self, link: Link, query: _Query) -> Json:
        seats = None if link.designer else link.seats
        self.host.answer(query.get("turn", ""), _number(query, "option"), seats, _viewpoint(link, query).position)
        return {}

    def again(self, link: Link, query: _Query) -> Json:
        if self.host.moment.timeline.game.decision and not link.designer:
            raise Refused("This game is not over yet.")
        self.host.deal_again(query.get("turn", ""))
        return {}

    def take_back(self, link: Link, query: _Query) -> Json:
        self.host.ask_to_take_back(_own_seat(link, query), _number(query, "moves"))
        return {}

    def reply(self, link: Link, query: _Query) -> Json:
        agrees = bool(_number(query, "agrees"))
        self.host.reply_to_take_back(query.get("request", ""), _own_seat(link, query), agrees=agrees)
        return {}

    def why(self, link: Link, query: _Query) -> Json:
        return self.reports.why(link, self._holders_viewpoint(link, query), _number(query, "line"))

    def numbers(self, link: Link, query: _Query) -> Json:
        part = _number(query, "part") if "part" in query else None
        return self.reports.numbers(link, self._holders_viewpoint(link, query), _number(query, "thing"), part)

    def test(self, link: Link, query: _Query) -> Json:
        game = self.reports.game(_viewpoint(link, query))
        name = f"Seed {game.seed}, after {plural(game.decisions, 'decision')}"
        name = unused_name(name, game.rules.program, self._test_names)
        self._test_names.append(name)
        return {"text": block_for(game, name)}

    def save(self, link: Link, query: _Query) -> Response:
        game = self.reports.game(_viewpoint(link, query))
        return Response(save_text(game), media_type="application/jsonl")

    def branches(self, link: Link, query: _Query) -> Json:
        return {"branches": self.host.branches.described(self.host.moment.timeline.game)}

    def dismiss(self, link: Link, query: _Query) -> Json:
        self.host.dismiss(_number(query, "notice", digits=15))
        return {}

    def branch(self, link: Link, query: _Query) -> Json:
        self.host.branch(query.get("turn", ""), _number(query, "at"))
        return {}

    def return_to(self, link: Link, query: _Query) -> Json:
        self.host.return_to(query.get("turn", ""), _number(query, "branch"))
        return {}

    def pause(self, link: Link, query: _Query) -> Json:
        self.host.pause(bool(_number(query, "paused")))
        return {}

    def _is_covered(self, link: Link, query: _Query) -> bool:
        """A page says that it is `covered` until it knows its seat. That matters only to a shared screen."""
        return "covered" in query and link.is_shared and has_private_things(self.host.moment.timeline.game.rules.box)

    def _holders_viewpoint(self, link: Link, query: _Query) -> Viewpoint:
        if self._is_covered(link, query):
            raise Refused("Only a player who holds the screen can ask that.")
        return _viewpoint(link, query)


def _viewpoint(link: Link, query: _Query) -> Viewpoint:
    """The one place that decides whose eyes a request may use."""
    seat: int | None = link.seats[0] if link.seats else None
    if "seat" in query:
        seat = None if query["seat"] == "all" else _number(query, "seat")
    if link.designer:
        position = _number(query, "at") if "at" in query else None
        return Viewpoint(seat, position, trace="trace" in query)
    if seat not in link.seats or "at" in query or "trace" in query:
        raise HTTPException(403, "This link shows only its own seats, as they are now.")
    return Viewpoint(seat)


def _own_seat(link: Link, query: _Query) -> int:
    seat = _number(query, "seat")
    if seat not in link.seats:
        raise HTTPException(403, "This link speaks only for its own seats.")
    return seat


def _number(query: _Query, name: str, digits: int = 9) -> int:
    if not re.fullmatch(f"[0-9]{{1,{digits}}}", query.get(name, "")):
        raise HTTPException(400, f"`{name}` must be a whole number.")
    return int(query[name])
