"""The routes of the pages for study: Count, Throw and Drill."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from crib_board.web.http.deferred import LazyRoute, deferred
from crib_board.web.http.guard import json_response, refusals
from crib_board.web.http.pages import page
from crib_board.web.live.feed import Feed


def routes(feed: Feed, folder: Path) -> list[LazyRoute]:
    def drill(name: str) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            from crib_board.web.routes import drill  # not at start-up

            with refusals():
                return json_response(await getattr(drill, name)(request, folder, feed.scene.view))

        return endpoint

    count, discard = deferred("count", feed), deferred("discard", feed)
    return [
        LazyRoute("/count", page("study/count.html")),
        LazyRoute("/api/count", count("count")),
        LazyRoute("/discard", page("study/discard.html")),
        LazyRoute("/api/discard", discard("discard")),
        LazyRoute("/api/discard/table", discard("usual")),
        LazyRoute("/drill", page("study/drill.html")),
        LazyRoute("/api/drill/players", drill("players")),
        LazyRoute("/api/drill/deal", drill("next_hand"), methods=["POST"]),
        LazyRoute("/api/drill/answer", drill("answer"), methods=["POST"]),
    ]
