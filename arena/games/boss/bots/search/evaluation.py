"""A seat's chance of winning, guessed from a position between two turns.

The weights roughly follow what each holding went on to earn in games of `fair` and `greedy`.
"""

from collections.abc import Sequence
from math import exp, sqrt

from arena.engine.boss.content import CLAN, TRAVEL, WILD_TRAVEL
from arena.engine.boss.position import Position

# In shares at the last tile's price, with a long way to go.
_BOARD = 0.6
_CARDS = {
    "boss": 0.85,
    "stop": 0.5,
    "recruit": 0.2,
    WILD_TRAVEL: 0.18,
    **dict.fromkeys(TRAVEL.values(), 0.1),
    **dict.fromkeys(CLAN.values(), 0.55),
}
_SPARE_CLAN = 0.25  # a second card for one investor
_NEXT_TO_PLAY = (1.0, 0.6, 0.25)  # in shares at the present price
_SPREAD = 0.6  # of each deal to come, in shares: how far luck can still move a seat
_CLOSE_FINISH = 0.5  # millions; the others' asks are only guessed, so a finish by 1 is not taken as certain


def win_chance(state: Position, seat: int, tiles_before: int, next_to_play: int) -> float:
    """If a tile has just been placed, both sides of its die are weighed, whichever came up."""
    tiles, placed = state.content.tiles[: state.options.deals], len(state.covered)
    if state.outcome and state.outcome.reason != "end_die":
        return _share_of_first(state.money, seat, _CLOSE_FINISH)
    to_come, chance = 0.0, 1.0
    for tile in tiles[placed:]:
        to_come += chance
        chance *= 1 - tile.ends_on / 6
    going_on = _share_of_first(
        _prospects(state, to_come, next_to_play), seat, _SPREAD * tiles[-1].price * sqrt(to_come)
    )
    ends = tiles[placed - 1].ends_on / 6 if placed > tiles_before else 0
    return ends * _share_of_first(state.money, seat, _CLOSE_FINISH) + (1 - ends) * going_on


def _prospects(state: Position, to_come: float, next_to_play: int) -> list[float]:
    tiles = state.content.tiles[: state.options.deals]
    late_share = tiles[-1].price * min(1, 0.4 + to_come / 5)
    prospects = []
    for money, boards, hand in zip(state.money, state.boards, state.hands, strict=True):
        held = _BOARD * len(boards) + sum([_CARDS[card] for card in hand])
        held -= sum([hand.count(card) - 1 for card in CLAN.values() if card in hand]) * _SPARE_CLAN
        prospects.append(money + held * late_share)
    for wait, worth in enumerate(_NEXT_TO_PLAY):
        prospects[(next_to_play + wait) % state.seats] += worth * tiles[len(state.covered)].price
    return prospects


def _share_of_first(totals: Sequence[float], seat: int, spread: float) -> float:
    best = max(totals)
    weights = [exp((total - best) / spread) for total in totals]
    return weights[seat] / sum(weights)
