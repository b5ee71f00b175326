"""Every route, behind the guard. docs/http.md describes them."""

from collections.abc import Sequence

from msgspec import Struct
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute
from starlette.types import ASGIApp

from crib_board.history.service import History
from crib_board.store.clock import learn_time
from crib_board.views.board import Board
from crib_board.views.layout import Layout
from crib_board.web.http.deferred import LazyRoute
from crib_board.web.http.events import EventStream, Quota
from crib_board.web.http.guard import (
    Guard,
    Refusal,
    from_this_machine,
    json_response,
    may_press,
    read_json,
    require_presser,
)
from crib_board.web.http.pages import page, static_file
from crib_board.web.http.pairing import Pairings
from crib_board.web.live.feed import Access, Feed
from crib_board.web.routes.board import GameRoutes
from crib_board.web.routes.history.pages import routes as history_routes
from crib_board.web.routes.new_game import routes as choices_routes
from crib_board.web.routes.pairing import routes as pairing_routes
from crib_board.web.routes.study import routes as study_routes

WATCHERS = 48  # that may press keys, and as many again that may not
WATCHERS_EACH = 8
DEMOS = 4
DEMOS_EACH = 2


class Time(Struct):
    seconds: int  # since 1970


def make_app(
    board: Board,
    layout: Layout,
    history: History,
    feed: Feed,
    pairings: Pairings,
    extra: Sequence[BaseRoute],
) -> ASGIApp:
    play = GameRoutes(board, feed)
    # Counted apart, so that a room full of onlookers leaves the players their places.
    quotas = {presser: Quota("pages", WATCHERS, WATCHERS_EACH) for presser in (True, False)}
    demos = Quota("demo games", DEMOS, DEMOS_EACH)

    async def events(request: Request) -> Response:
        def access() -> Access:
            local = from_this_machine(request.scope)
            return Access(local, may_press(request), len(pairings), pairings.screenless)

        return EventStream(feed.follow(access), quotas[may_press(request)])

    async def demo(request: Request) -> Response:
        from crib_board.web.routes.demo import play_demo  # not at start-up

        return EventStream(play_demo(layout), demos)

    async def describe_layout(request: Request) -> Response:
        return json_response(layout.describe())

    async def tell_time(request: Request) -> Response:
        require_presser(request)
        told = await read_json(request, Time)
        # A browser on the board's own machine has only the board's own clock.
        if not from_this_machine(request.scope):
            learn_time(told.seconds)
        return json_response({})

    app = Starlette(
        routes=[
            LazyRoute("/", page("board/board.html")),
            LazyRoute("/watch", page("board/watch.html")),
            LazyRoute("/static/{name:path}", static_file),
            LazyRoute("/api/state", play.state),
            LazyRoute("/api/keys", play.keys, methods=["POST"]),
            *pairing_routes(board, pairings, feed),
            LazyRoute("/api/names", play.names, methods=["POST"]),
            LazyRoute("/api/game", play.game, methods=["POST"]),
            *choices_routes(feed),
            LazyRoute("/api/time", tell_time, methods=["POST"]),
            LazyRoute("/api/layout", describe_layout),
            LazyRoute("/api/events", events),
            LazyRoute("/api/demo", demo),
            *history_routes(history, layout, board, feed),
            *study_routes(feed, history.folder),
            *extra,
        ],
        exception_handlers={Refusal: _refused, HTTPException: _refused},
    )
    app.state.pairings = pairings
    return Guard(app)


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        reason = f"{error.detail}: {request.method} {request.scope['path'][:80]}"
        error = Refusal(error.status_code, reason, dict(error.headers or {}))
    assert isinstance(error, Refusal)
    return error.response()
