"""The routes for past games, players, conflicts and what was deleted."""

from crib_board.history.service import History
from crib_board.views.board import Board
from crib_board.views.layout import Layout
from crib_board.web.http.deferred import LazyRoute, deferred
from crib_board.web.http.pages import page
from crib_board.web.live.feed import Feed

POST = ["POST"]


def routes(history: History, layout: Layout, board: Board, feed: Feed) -> list[LazyRoute]:
    games = deferred("history.games", history, layout, board, feed)
    recovery = deferred("history.recovery", history.folder)
    return [
        LazyRoute("/history", page("history/history.html")),
        LazyRoute("/history/{id}", page("history/history-game.html")),
        LazyRoute("/players", page("history/history-players.html")),
        LazyRoute("/league", page("history/history-league.html")),
        LazyRoute("/api/history/games", games("games")),
        LazyRoute("/api/history/games/{id}", games("game")),
        LazyRoute("/api/history/games/{id}", games("correct"), methods=POST),
        LazyRoute("/api/history/games/{id}/steps/{at}", games("step")),
        LazyRoute("/api/history/games/{id}/review", games("review")),
        LazyRoute("/api/history/games/{id}/delete", games("delete"), methods=POST),
        LazyRoute("/api/history/games/{id}/throws", games("throw"), methods=POST),
        LazyRoute("/api/history/players", games("players")),
        LazyRoute("/api/history/player", games("player")),
        LazyRoute("/api/history/player/form", games("form")),
        LazyRoute("/api/history/player/undo", games("undo_offers")),
        LazyRoute("/api/history/rename", games("rename"), methods=POST),
        LazyRoute("/api/history/league", games("ranking")),
        LazyRoute("/api/history/export.{kind}", games("download")),
        LazyRoute("/api/history/import", games("upload"), methods=POST),
        LazyRoute("/api/history/import", games("progress")),
        LazyRoute("/conflicts", page("history/conflicts.html")),
        LazyRoute("/api/conflicts", recovery("conflicts")),
        LazyRoute("/api/conflicts", recovery("keep"), methods=POST),
        LazyRoute("/api/conflicts/undo", recovery("undo"), methods=POST),
        LazyRoute("/deleted", page("history/deleted.html")),
        LazyRoute("/api/deleted", recovery("deleted")),
        LazyRoute("/api/deleted", recovery("restore"), methods=POST),
    ]
