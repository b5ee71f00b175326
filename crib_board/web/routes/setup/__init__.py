"""The routes of the Setup page. Their code is imported when it is first needed."""

import asyncio
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from crib_board.web.http.deferred import LazyRoute
from crib_board.web.http.guard import require_owner
from crib_board.web.http.pages import page
from crib_board.web.http.pairing import Pairings
from crib_board.web.live.feed import Feed

if TYPE_CHECKING:
    from crib_board.web.http.portal import Portal
    from crib_board.web.routes.setup.parts import PartsService


class SetupContext(NamedTuple):
    pairings: Pairings
    feed: Feed
    portal: "Portal | None"  # of an installed board
    parts: Callable[[], "PartsService"] | None  # of a real one
    tickets: dict[str, tuple[float, str]]  # pairings on their way to the board's name
    updating: asyncio.Lock  # there is one file for uploads


def routes(context: SetupContext) -> list[LazyRoute]:
    def api(method: str, path: str, function: str, anyone: bool = False) -> LazyRoute:
        """`function` is an endpoint in this folder, as "module.name"."""
        module, name = function.split(".")

        async def endpoint(request: Request) -> Response:
            if not anyone:
                require_owner(request)
            loaded = await asyncio.to_thread(import_module, f"{__name__}.{module}")
            response: Response = await getattr(loaded, name)(request, context)
            return response

        return LazyRoute(f"/api/{path}", endpoint, methods=[method])

    everywhere = [
        LazyRoute("/setup", page("setup/setup.html")),
        api("GET", "owner", "owner.show", anyone=True),
        api("POST", "owner/code", "owner.tell_code"),
        api("POST", "owner/forget-others", "owner.forget_others"),
        api("GET", "parts", "parts.show"),
        api("POST", "parts/start", "parts.start"),
        api("POST", "parts/answer", "parts.answer"),
        api("POST", "parts/stop", "parts.stop"),
        api("GET", "network", "network.show"),
        api("GET", "update", "update.show"),
        api("POST", "update/upload", "update.upload"),
        api("POST", "update/stick", "update.from_stick"),
    ]
    installed = [
        LazyRoute("/welcome", page("setup/welcome.html")),
        api("POST", "stay", "arrival.stay", anyone=True),
        api("POST", "ticket", "arrival.issue_ticket", anyone=True),
        api("POST", "ticket/use", "arrival.use_ticket", anyone=True),
        api("POST", "owner/claim", "owner.claim", anyone=True),
        api("POST", "network/join", "network.join"),
        api("POST", "network/forget", "network.forget"),
        api("POST", "network/hotspot", "network.change_hotspot"),
        api("POST", "network/use-hotspot", "network.use_hotspot"),
        api("POST", "time-zone", "network.set_time_zone"),
    ]
    return everywhere + (installed if context.portal else [])
