"""The routes that pair a phone, and forget it."""

import asyncio

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from crib_board.views.board import Board
from crib_board.web.http.address import own_url
from crib_board.web.http.deferred import LazyRoute
from crib_board.web.http.guard import (
    COOKIE,
    Refusal,
    from_this_machine,
    is_owner,
    json_response,
    read_json,
    require_presser,
)
from crib_board.web.http.pairing import Pairings
from crib_board.web.live.feed import Feed

COOKIE_LASTS = 400 * 24 * 3600  # the longest that browsers allow
TOKENS_KEPT = 8  # one for each board that a phone has met at this address


class Code(Struct):
    code: str


class Unpair(Struct):
    everyone: bool = False


class Invite(Struct):
    renew: bool = False


def with_token(response: Response, request: Request, token: str) -> Response:
    held = [each for each in request.cookies.get(COOKIE, "").split(".") if each not in ("", token)]
    cookie = ".".join([*held, token][-TOKENS_KEPT:])
    response.set_cookie(COOKIE, cookie, COOKIE_LASTS, httponly=True, samesite="strict")
    return response


def routes(board: Board, pairings: Pairings, feed: Feed) -> list[LazyRoute]:
    async def pair(request: Request) -> Response:
        form = await read_json(request, Code)
        token = pairings.pair(form.code, request.scope["client"][0])
        held = request.cookies.get(COOKIE, "")
        if pairings.is_owner(held):  # and stays so, whichever code was typed
            pairings.forget(token)
            return await changed(owner=True)
        pairings.forget(held)
        return with_token(await changed(owner=pairings.is_owner(token)), request, token)

    async def unpair(request: Request) -> Response:
        require_presser(request)
        if not (await read_json(request, Unpair)).everyone:
            pairings.forget(request.cookies.get(COOKIE, ""))
        else:
            (pairings.forget_all if is_owner(request) else pairings.forget_guests)()
            board.hide_code()
        return await changed()

    async def invite(request: Request) -> Response:
        """For `crib-board pair`. A guest's phone is never told the owner's code."""
        if not from_this_machine(request.scope):
            raise Refusal(403, "Only the board's own machine is told the code.")
        form = await read_json(request, Invite)
        if not feed.scene.view.prefs.phones:
            raise Refusal(
                409, "Phones are off. Set web.phones = true in the config, and restart the board."
            )
        code = pairings.owner_code(form.renew)
        if not await asyncio.to_thread(pairings.save):
            raise Refusal(503, "The code could not be saved. The board's log says why.")
        url = own_url(request.scope["server"][1])
        return json_response({"url": url, "code": code})

    async def changed(**more: bool) -> Response:
        feed.wake()
        await asyncio.to_thread(pairings.save)
        return json_response({"paired": len(pairings), **more})

    return [
        LazyRoute("/api/pair", pair, methods=["POST"]),
        LazyRoute("/api/unpair", unpair, methods=["POST"]),
        LazyRoute("/api/invite", invite, methods=["POST"]),
    ]
