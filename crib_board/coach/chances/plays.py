"""The points that a side has still to peg in the play, from any point in it.

They are kept as running totals at five *turns*: any go that is due now, the side's next card,
the one after, and so on to the end. The turns settle who pegs out first.
"""

from array import array
from functools import lru_cache

from msgspec import Struct

from crib_board.coach.chances.sums import CERTAIN
from crib_board.coach.lookup import N, Variant, tables_of
from crib_board.engine.position import PlaySoFar

TURNS = 5
WHOLE = 4096  # a certainty, as stored


class ToPeg(Struct, frozen=True):
    """A packed spread for each turn."""

    turns: tuple[int, ...]
    before_gos: tuple[int, ...]  # leaving out gos that no other score follows, for the stinkhole


def cards_by_turn(variant: Variant) -> tuple[int, ...]:
    seats = variant.players // variant.sides
    return (0, 1, 2, 2 + seats, seats * variant.hand_cards)


def keys_of(mine: N, theirs: N, turn: N, last: N, count: N) -> tuple[N, N, N]:
    """The closest key first. `turn` and `last` count sides clockwise from this one."""
    band = 1 * (count > 0) + (count > 4) + (count > 14) + (count > 20) + (count > 24) + (count > 27)
    held = mine * 16 + theirs
    close = (((held * 3 + turn) * 3 + last * (count > 0)) * 7) + band
    return close * 3, held * 3 + 1, mine * 3 + 2


def opening(variant: Variant, dealer: int) -> PlaySoFar:
    return PlaySoFar((variant.hand_cards,) * variant.players, dealer % variant.players + 1, 0, 0)


def to_peg(variant: Variant, play: PlaySoFar, side: int) -> ToPeg:
    sides, plays = variant.sides, tables_of(variant).plays
    mine = sum(play.held[side - 1 :: sides])
    turn, last = (play.turn - side) % sides, (play.last - side) % sides
    keys = keys_of(mine, sum(play.held) - mine, turn, last, play.count)
    return _unpacked(next(plays[key] for key in keys if key in plays))


@lru_cache(64)
def _unpacked(stored: bytes) -> ToPeg:
    wide = array("Q", memoryview(stored).cast("H"))
    width = len(wide) // (2 * TURNS)
    rows = (wide[at : at + width] for at in range(0, len(wide), width))
    spreads = tuple(int.from_bytes(row, "little") * (CERTAIN // WHOLE) for row in rows)
    return ToPeg(spreads[:TURNS], spreads[TURNS:])
