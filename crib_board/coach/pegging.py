"""What each card is worth in the play, judged only by what its player can know.

A card's value is the points that it scores, less the next player's likely reply, plus fitted
weights for what follows: the answer to each reply, the count, and the cards still held. Only the
differences between the cards of one turn mean anything. They are points, net of the opponents'.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, combinations

from crib_board.coach.hands import Ranks, likely_ranks, unseen_ranks
from crib_board.coach.lookup import N, Variant, floats, tables_of
from crib_board.engine.cards import RANKS, count_of, value_of
from crib_board.engine.play import Play
from crib_board.engine.scoring.scorer import score_pile

TOP = 7  # more points than this share one weight
_SIZES = (40 * 72, 2 * 72, 40 * 9, 40 * 32, 24 * 32, 4 * 32 * 14, 24 * 14, 4 * 14 * 14)
_REPLY, _ANY_REPLY, _STUCK, _COUNT, _PLACE, _HELD, _HELD_AT, _PAIR, WEIGHTS = (
    0,
    *accumulate(_SIZES),
)

# Where each weight is.
# `left` counts the cards held after this one. An `answer` is 0 for no card, or 1 + its points.


def situation(left: N, next_holds: N, partner_next: N) -> N:
    return (left * 5 + next_holds) * 2 + partner_next


def reply_weights(situation: N, points: N, answer: N) -> tuple[N, N]:
    at = points * 9 + answer
    return _REPLY + situation * 72 + at, _ANY_REPLY + situation % 2 * 72 + at


def stuck_weight(situation: N, answer: N) -> N:
    return _STUCK + situation * 9 + answer


def count_weights(situation: N, place: N, left: N, count: N) -> tuple[N, N]:
    return _COUNT + situation * 32 + count, _PLACE + (place * 4 + left) * 32 + count


def held_weights(place: N, left: N, count: N, rank: N) -> tuple[N, N]:
    return _HELD + (left * 32 + count) * 14 + rank, _HELD_AT + (place * 4 + left) * 14 + rank


def pair_weight(left: N, lower: N, higher: N) -> N:
    return _PAIR + (left * 14 + lower) * 14 + higher


@lru_cache(1024)
def points_of(pile: Ranks) -> int:
    return score_pile(pile).points


def card_values(
    variant: Variant, play: Play, hand: Sequence[int], seen: Sequence[int]
) -> dict[int, float]:
    """The value of each rank that the seat on turn can lay from `hand`.

    `seen` is the starter, and that seat's throw if it is known.
    """
    weights, sides = floats(tables_of(variant).weights), variant.sides
    place = _place(play, play.turn)
    after = next(_others_in(play), 0)
    partner = int(bool(after) and (after - play.turn) % sides == 0)
    holds = variant.hand_cards - len(play.hands[after - 1]) if after else 0
    shares = _next_card(variant, play, after, [*hand, *seen]) if after else {}
    reply_worth = variant.aim * (1 if partner else -1 / (sides - 1))

    values = {}
    for card in sorted({rank for rank in hand if play.count + value_of(rank) <= 31}):
        pile, rest = (*play.pile, card), sorted(hand)
        rest.remove(card)
        count, left = count_of(pile), len(rest)
        now = situation(left, holds, partner)
        replies, stuck = _replies(variant, pile, shares, holds)
        value: float = variant.aim * points_of(pile)
        for rank, chance in replies.items():
            points, answer = points_of((*pile, rank)), _answer(variant, (*pile, rank), rest)
            here, anywhere = reply_weights(now, min(points, TOP), answer)
            value += chance * (reply_worth * points + weights[here] + weights[anywhere])
        value += stuck * weights[stuck_weight(now, _answer(variant, pile, rest))]
        fixed = [
            *count_weights(now, place, left, count),
            *(at for rank in rest for at in held_weights(place, left, count, rank)),
            *(pair_weight(left, *pair) for pair in combinations(rest, 2)),
        ]
        values[card] = value + sum(weights[at] for at in fixed)
    return values


def best_card(variant: Variant, play: Play, hand: Sequence[int], seen: Sequence[int]) -> int:
    fitting = {rank for rank in hand if play.count + value_of(rank) <= 31}
    if len(fitting) == 1:
        return fitting.pop()
    values = card_values(variant, play, hand, seen)
    return max(values, key=values.__getitem__)


def _place(play: Play, seat: int) -> int:
    return (seat - play.leader + 1) % len(play.hands)


def _others_in(play: Play) -> Iterator[int]:
    players = len(play.hands)
    for seat in ((play.turn + places) % players + 1 for places in range(players - 1)):
        if len(play.hands[seat - 1]) < play.hand_cards and seat not in play.out:
            yield seat


@lru_cache(512)
def _likely(variant: Variant, place: int, laid: Ranks) -> list[float]:
    return likely_ranks(tables_of(variant).holdings[place], variant.hand_cards, laid)


def _next_card(variant: Variant, play: Play, seat: int, known: list[int]) -> dict[int, float]:
    """The chance that any one card of this seat's is of each rank."""
    laid = play.hands[seat - 1]
    likely = _likely(variant, _place(play, seat), tuple(sorted(laid)))
    unseen = unseen_ranks([*known, *(rank for hand in play.hands for rank in hand)])
    too_low = max((31 - go.count for go in play.passes if go.seat == seat), default=0)
    shares = {
        rank: likely[rank - 1] * unseen[rank - 1] / (4 - laid.count(rank))
        for rank in RANKS
        if unseen[rank - 1] and value_of(rank) > too_low
    }
    total = sum(shares.values())
    return {rank: share / total for rank, share in shares.items() if share}


def _replies(
    variant: Variant, pile: Ranks, shares: dict[int, float], holds: int
) -> tuple[dict[int, float], float]:
    """The chance of each reply, from one who takes the points if they can, and of none."""
    room = 31 - count_of(pile)
    wanted: dict[int, float] = {}
    others: dict[int, float] = {}
    for rank, share in shares.items():
        if value_of(rank) <= room:
            scores = points_of((*pile, rank)) > 0
            (wanted if scores != variant.losing else others)[rank] = share
    chances: dict[int, float] = {}
    outside = none = 1.0
    for group in (wanted, others):
        total = sum(group.values())
        outside = max(0.0, outside - total)
        some, none = none - outside**holds, outside**holds
        chances |= {rank: some * share / total for rank, share in group.items()}
    return chances, none


def _answer(variant: Variant, pile: Ranks, hand: list[int]) -> int:
    room = 31 - count_of(pile)
    scores = [points_of((*pile, rank)) for rank in hand if value_of(rank) <= room]
    return 1 + min((min if variant.losing else max)(scores), TOP) if scores else 0
