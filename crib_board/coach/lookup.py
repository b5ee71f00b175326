"""The coach's tables: which a game needs, and what is in them. Each is read when first used.

A *place* counts seats clockwise from the dealer, or from the crib's owner, who is place 0.
A *spread* is a list of chances, indexed by points.
"""

import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from crib_board.coach.chances.sums import HOLES
from crib_board.engine.rules import Rules

Spread = list[float]
N = TypeVar("N", int, Any)  # a number, or the table generator's array of them


class Variant(Struct, frozen=True):
    """The rules that change how cards are thrown and laid. The rest are applied by arithmetic."""

    players: int
    hand_cards: int = 4
    crib_cards: int = 4
    one_count: bool = False
    losing: bool = False

    @property
    def sides(self) -> int:
        return 3 if self.players == 3 else 2

    @property
    def aim(self) -> int:
        """What a point of one's own is worth."""
        return -1 if self.losing else 1

    @property
    def name(self) -> str:
        cards = f"{self.players}-players-hand-{self.hand_cards}-crib-{self.crib_cards}"
        return cards + "-losing" * self.losing

    @property
    def thrown(self) -> int:
        """How many cards each player gives the crib."""
        return {2: 2, 6: 0}.get(self.players, 1)


def variant_of(rules: Rules, players: int) -> Variant:
    return Variant(players, rules.hand_cards, rules.crib_cards, rules.one_count, rules.losing)


class Holding(Struct, frozen=True):
    """What one place keeps, or what the crib comes to."""

    sets: bytes  # floats, by set of ranks: the chance of any one ordering of it
    flush: float  # the chance of one suit, given no pair
    points: Spread
    by_starter: list[Spread]  # of fifteens, pairs and runs alone


class RestOfCrib(Struct, frozen=True):
    """What joins one player's throw in the crib, by set of ranks."""

    rates: bytes  # floats: the chance of any given cards of those ranks
    unkept: bytes  # 13 for each set: in 255ths, how often a card of that rank is then in no hand


class CoachData(Struct, frozen=True):
    holdings: list[Holding]  # by place from the crib's owner, then the crib
    rests: list[RestOfCrib]  # for a throw to the opponents' crib, then to one's own
    # How much further apart the sides would drift if every score in a deal were independent.
    overspread: float
    weights: bytes  # floats, laid out by `pegging`
    plays: dict[int, bytes]  # spreads of points still to be pegged, keyed and packed by `plays`


def floats(packed: bytes) -> Sequence[float]:
    """Little-endian, as every Pi is."""
    return memoryview(packed).cast("f")


@lru_cache(3)
def has_tables(rules: Rules, players: int) -> bool:
    """So for every game that can be set up, though perhaps not for one that was imported."""
    return rules.target <= HOLES and _file(variant_of(rules, players).name).is_file()


@lru_cache(3)
def tables_of(variant: Variant) -> CoachData:
    return msgspec.msgpack.decode(_read(variant.name), type=CoachData)


@cache
def rank_points(size: int) -> bytes:
    """Fifteens, pairs and runs: 13 starters for each set of this many ranks."""
    return _read(f"points-{size}")


def _file(name: str) -> Path:
    return Path(__file__).with_name("data") / f"{name}.bin"


def _read(name: str) -> bytes:
    return zlib.decompress(_file(name).read_bytes())
