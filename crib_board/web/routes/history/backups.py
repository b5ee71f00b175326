"""The routes for backups off the SD card. docs/backups.md describes them."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from crib_board.history.service import History
from crib_board.web.http.deferred import LazyRoute
from crib_board.web.http.guard import (
    is_owner,
    json_response,
    read_json,
    refusals,
    require_owner,
    require_presser,
)
from crib_board.web.http.pages import page

if TYPE_CHECKING:
    from crib_board.system.backups.service import Backups
    from crib_board.web.routes.history.files import Files


class RestoreRequest(Struct):
    id: str
    settings: bool


def routes(history: History, backups: Callable[[], "Backups"]) -> list[LazyRoute]:
    @cache
    def files() -> "Files":
        from crib_board.web.routes.history.files import Files  # not at start-up

        return Files(history)

    async def status(request: Request) -> Response:
        require_presser(request)
        with refusals():
            found = await asyncio.to_thread(lambda: backups().status())
        return json_response({"owner": is_owner(request), "backups": found})

    async def download(request: Request) -> Response:
        require_presser(request)
        return files().sent(backups().download(), "json")

    async def restore(request: Request) -> Response:
        require_owner(request)
        asked = await read_json(request, RestoreRequest)
        with refusals():
            await asyncio.to_thread(lambda: backups().restore(asked.id, asked.settings))
        return json_response({})

    return [
        LazyRoute("/backups", page("history/backups.html")),
        LazyRoute("/api/backups", status),
        LazyRoute("/api/backups/download", download, methods=["POST"]),
        LazyRoute("/api/backups/restore", restore, methods=["POST"]),
    ]
