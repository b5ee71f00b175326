"""Every table's score as its board last told it, and the collector's page that shows them."""

import re
import threading
from collections.abc import Callable
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response

from crib_board.web.http.deferred import LazyRoute
from crib_board.web.http.guard import json_response
from crib_board.web.http.pages import page

MOST = 200  # boards

_Number = Annotated[int, Meta(ge=0, le=100_000)]
_Numbers = Annotated[tuple[_Number, ...], Meta(max_length=6)]
_Name = Annotated[str, Meta(max_length=200)]


class SideScore(Struct, frozen=True):
    """What the page needs of a board's state. It comes from the network, so all is bounded."""

    sides: Annotated[tuple[_Name, ...], Meta(min_length=2, max_length=6)]
    scores: _Numbers
    legs: _Numbers
    target: Annotated[int, Meta(ge=1, le=100_000)]
    crib_side: _Number
    winner: _Number | None
    skunked: _Numbers
    saved: bool

    def __post_init__(self) -> None:
        if not len(self.sides) == len(self.scores) == len(self.legs):
            raise ValueError("expected a score and legs for each side")


class BoardShown(Struct):
    board: str
    here: bool  # the collector itself
    online: bool = False
    score: SideScore | None = None


class Room(Struct, frozen=True):
    broker: bool  # whether it is answering
    tables: list[BoardShown]
    problems: list[str]


class PubTables:
    """The broker's thread writes, and the web's reads."""

    def __init__(self, own_name: str, problems: Callable[[], list[str]]) -> None:
        self._own_name, self._problems = own_name, problems
        self._lock = threading.Lock()
        self._tables: dict[str, BoardShown] = {}
        self._seen_on: set[str] = set()  # the broker also remembers last month's boards
        self._connected = False

    def boards(self) -> set[str]:
        with self._lock:
            return set(self._tables)

    def connected(self, yes: bool) -> None:
        with self._lock:
            self._connected = yes
            for table in self._tables.values():
                table.online = False

    def set_online(self, board: str, online: bool) -> None:
        with self._lock:
            self._table(board).online = online
            if online:
                self._seen_on.add(board)

    def set_state(self, board: str, state: bytes) -> None:
        """An empty state takes the table away. A ValueError leaves it as it was."""
        score = msgspec.json.decode(state, type=SideScore) if state else None
        with self._lock:
            self._table(board).score = score

    def room(self) -> Room:
        with self._lock:
            shown = [self._tables[board] for board in sorted(self._seen_on, key=_in_order)]
            tables = [msgspec.structs.replace(table) for table in shown if table.score]
            return Room(self._connected, tables, self._problems())

    def _table(self, board: str) -> BoardShown:
        if board not in self._tables and len(self._tables) >= MOST:
            idle = [name for name, each in self._tables.items() if not (each.online and each.score)]
            if not idle:
                raise ValueError(f"there are already {MOST} boards")
            del self._tables[idle[0]]
            self._seen_on.discard(idle[0])
        return self._tables.setdefault(board, BoardShown(board, board == self._own_name))


def _in_order(board: str) -> str:
    """Table 2 comes before Table 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(8), board.casefold())


def routes(tables: PubTables) -> list[LazyRoute]:
    async def room(request: Request) -> Response:
        return json_response(tables.room())

    return [LazyRoute("/tables", page("league/tables.html")), LazyRoute("/api/tables", room)]
