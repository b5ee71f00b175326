"""Routes and endpoints that are made by their first request, to spare start-up time and memory."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cache, cached_property
from importlib import import_module

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Match, Route
from starlette.types import Receive, Scope, Send

Endpoint = Callable[[Request], Awaitable[Response]]
Endpoints = Mapping[str, Endpoint]


class LazyRoute(BaseRoute):
    """A Route compiles a regular expression, and an evening uses few of the site's hundred."""

    def __init__(self, path: str, endpoint: Endpoint, methods: Sequence[str] = ("GET",)) -> None:
        self.path, self.endpoint, self.methods = path, endpoint, methods
        self._fixed_start = path.partition("{")[0]

    @cached_property
    def _route(self) -> Route:
        return Route(self.path, self.endpoint, methods=list(self.methods))

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if not scope["path"].startswith(self._fixed_start):
            return Match.NONE, {}
        return self._route.matches(scope)

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._route.handle(scope, receive, send)


def deferred(module: str, *needs: object) -> Callable[[str], Endpoint]:
    """Gives endpoints by name. `module` is in `routes`, and has `endpoints(*needs)`."""
    name = f"crib_board.web.routes.{module}"

    @cache
    def made() -> Endpoints:
        endpoints: Endpoints = import_module(name).endpoints(*needs)
        return endpoints

    def named(endpoint: str) -> Endpoint:
        async def answer(request: Request) -> Response:
            if not made.cache_info().currsize:
                await asyncio.to_thread(import_module, name)  # or it would hold up every page
            return await made()[endpoint](request)

        return answer

    return named
