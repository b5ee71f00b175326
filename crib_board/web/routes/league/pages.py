"""The routes for seasons and club nights. Their code is imported when it is first needed."""

import asyncio
import posixpath
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response

from crib_board.web.http.deferred import LazyRoute
from crib_board.web.http.pages import page

if TYPE_CHECKING:
    from crib_board.league.service import League
    from crib_board.web.routes.league.endpoints import Endpoint


def routes(league: Callable[[], "League"]) -> list[LazyRoute]:
    def api(method: str, path: str, function: str) -> LazyRoute:
        """`function` is an endpoint in this folder, as "module.name"."""
        module, name = function.split(".")

        def load() -> tuple["Endpoint", "League"]:
            return getattr(import_module(f"{__package__}.{module}"), name), league()

        async def endpoint(request: Request) -> Response:
            answer, service = await asyncio.to_thread(load)
            return await answer(request, service)

        return LazyRoute(posixpath.join("/api/league", path), endpoint, methods=[method])

    return [
        api("POST", "undo", "endpoints.undo"),
        # The season
        LazyRoute("/season", page("league/season.html")),
        LazyRoute("/season/setup", page("league/season-setup.html")),
        LazyRoute("/season/tv", page("league/season-tv.html")),
        api("GET", "season", "season.show_season"),
        api("GET", "television", "television.show_television"),
        api("GET", "setup", "teams.show_setup"),
        api("POST", "setup", "teams.save_setup"),
        api("POST", "rename", "teams.rename"),
        api("POST", "delete", "teams.delete"),
        api("GET", "next-season", "teams.show_next_season"),
        api("POST", "new-team", "teams.add_team"),
        api("POST", "withdraw", "teams.withdraw"),
        api("POST", "delete-team", "teams.delete_team"),
        api("POST", "adjustment", "teams.adjust"),
        api("POST", "fixture", "fixtures.change_fixture"),
        api("POST", "new-fixture", "fixtures.add"),
        api("POST", "skip-week", "fixtures.skip"),
        api("POST", "draw", "fixtures.draw"),
        api("POST", "new-cup", "cups.add"),
        api("POST", "cup", "cups.save"),
        api("POST", "delete-cup", "cups.delete"),
        api("POST", "cup-tie", "cups.enter"),
        api("POST", "cup-entrant", "cups.enter_late"),
        # Result cards
        LazyRoute("/season/card", page("league/season-card.html")),
        api("GET", "cards", "card.show_cards"),
        api("POST", "card", "card.enter"),
        api("GET", "boards", "boards.show_boards"),
        api("POST", "boards", "boards.enter"),
        # Club nights
        LazyRoute("/club", page("league/club.html")),
        LazyRoute("/club/season", page("league/club-season.html")),
        api("GET", "club-season", "night.show_season"),
        api("GET", "club-season.csv", "night.download_season"),
        api("GET", "night", "night.show_night"),
        api("GET", "nights", "night.show_nights"),
        api("GET", "night-{sheet}.csv", "night.download"),
        api("POST", "night", "night.enter"),
        api("POST", "night-setup", "night.save_settings"),
        api("POST", "night-delete", "night.delete"),
        # Files in and out
        LazyRoute("/season/import", page("league/season-import.html")),
        api("GET", "/season/send", "send.show_week"),
        api("GET", "imports", "files.show_imports"),
        api("POST", "{kind}.{ending}", "files.read_file"),
        api("GET", "site.zip", "send.download_site"),
        api("GET", "fixtures.ics", "send.download_calendar"),
        api("GET", "{sheet}.csv", "send.download_csv"),
        api("GET", "{sheet}.xlsx", "send.download_xlsx"),
    ]
