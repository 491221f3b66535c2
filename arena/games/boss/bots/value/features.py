"""What the learned value sees of each seat between two turns. It knows only the built-in components."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.games.boss.bots.value.manners import TRAITS, Manner, traits_of
from arena.games.boss.bots.value.packed import INVESTOR, Needs
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.simulator import Simulator
from arena.grading.network import Array
from arena.grading.reference import Floats

Snapshot = tuple[int, ...]
Columns = tuple[ArrayLike, ...]  # each is by position and seat, or stretches to that

_SHIFTS = 4 * np.arange(16)
_BITS = 1 << np.arange(6)
_SPACES = np.arange(16)
_USUAL, _TRAIT_SIZES = traits_of([Manner()])[0], np.array(list(TRAITS.values()))


def snapshot(sim: Simulator) -> Snapshot:
    return (
        sim.marker,
        sim.covered,
        sim.placed,
        sim.active,
        sim.idle,
        sim.turn,
        *sim.money,
        *sim.boards,
        *sim.hands,
    )


@cache
def _shortfalls(spaces: tuple[tuple[Needs, int], ...]) -> NDArray[np.int64]:
    """By set of investors, a bit for each, and by space."""
    sets = [sum(each for bit, each in enumerate(INVESTOR.values()) if held >> bit & 1) for held in range(64)]
    return np.array([[needs.shortfall[held] for needs, _ in spaces] for held in sets])


def features(rules: Rules, snapshots: Sequence[Snapshot], traits: Floats) -> tuple[Array, Array]:
    """By position and seat: the features, each of about size 1, and the money. `traits` is by seat."""
    seen = _Positions(rules, snapshots)
    columns = (
        *seen.game(),
        *seen.standing(),
        *seen.investors(),
        *seen.other_cards(),
        *seen.next_deal(patience=traits[:, 0]),
        *seen.manners(traits),
    )
    found = np.empty((*seen.money.shape, len(columns)), np.float32)
    for place, column in enumerate(columns):
        found[..., place] = column
    return found, seen.money.astype(np.float32)


class _Positions:
    """Arrays are by position, by seat, and by card or space. Spaces are counted from the marker's."""

    def __init__(self, rules: Rules, snapshots: Sequence[Snapshot]) -> None:
        table, self.rules = np.array(snapshots), rules
        marker, covered, placed, self.active, self.idle, self.turn = table[:, :6].T[:, :, None]
        self.money, held, hands = table[:, 6:].reshape(-1, 3, rules.seats).transpose(1, 0, 2)
        self.wait = (np.arange(rules.seats) - self.active) % rules.seats
        placed = np.minimum(placed, len(rules.prices) - 1)
        lateness = [rules.lateness(tile) for tile in range(len(rules.prices))]
        self.price, self.ends_on, self.to_come, self.prices_to_come, self.late = (
            np.array(by_tile)[placed]
            for by_tile in (rules.prices, rules.ends_on, rules.to_come, rules.prices_to_come, lateness)
        )

        self.cards = hands[..., None] >> _SHIFTS & 15
        self.recruits, self.bosses, self.stops, self.wilds = self.cards[..., 12:].transpose(2, 0, 1)
        self.size = self.cards.sum(axis=-1)
        self.boards = (held[..., None] >> _SHIFTS[:6] & 1) > 0
        self.able = self.boards | (self.cards[..., :6] > 0)
        self.suppliers = self.able.sum(axis=1, keepdims=True)

        self.ahead = (marker + _SPACES) % len(_SPACES)
        self.is_open = 1 - (covered >> self.ahead & 1)
        self.within_roll = self.is_open * (self.is_open.cumsum(axis=1) <= 7) * (_SPACES > 0)
        self.shares = np.array([shares for _, shares in rules.spaces])[self.ahead][:, None]
        self._shortfalls = _shortfalls(tuple(rules.spaces))
        self.takings = self.shares - self._short(self.able)  # the shares that it would keep as boss
        # What a space would lack without this seat: a deal that fails is still there to be made.
        self.lacking = self._short(self.suppliers > 0)
        self.needed = self._short(self.suppliers > self.able) - self.lacking

    def _short(self, investors: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.asarray(self._shortfalls[(investors @ _BITS)[..., None], self.ahead[:, None]])

    def game(self) -> Columns:
        seats, options, to_come, idle = self.rules.seats, self.rules.options, self.to_come, self.idle
        turns_left = options.max_turns - self.turn
        return (
            seats - 4, seats == 3, self.price / 2.5, self.ends_on / 3, to_come / 6,
            np.minimum(to_come, 4) / 2, 1 / to_come, self.prices_to_come / 25, np.minimum(idle, 12) / 6,
            min(options.max_rounds, 4) / 2 - 2,
            1 - np.minimum(turns_left, 40) / 40, 1 / (1 + np.maximum(turns_left, 0)),
            1 - np.minimum(options.max_idle_turns - idle, 12) / 12,
            (6 - self.boards.sum(axis=(1, 2)))[:, None] / 2, self.shares[..., 0] / 3, self.lacking[..., 0],
        )  # fmt: skip

    def standing(self) -> Columns:
        """In the order of play, and in money."""
        wait, is_next, money = self.wait, self.wait == 0, self.money
        return (
            is_next, wait == 1, wait == 2, wait / 3, is_next * self.takings[..., 0] * self.price / 10,
            is_next * (self.bosses + self.stops) / 2,
            (money - money.mean(axis=1, keepdims=True)) / 20, (money.max(axis=1, keepdims=True) - money) / 20,
        )  # fmt: skip

    def investors(self) -> Columns:
        able, price, here, needed_here = self.able, self.price, self.takings[..., 0], self.needed[..., 0]
        near, anywhere, needed_near, needed_anywhere = (
            (by_space @ each[..., None])[..., 0] / each.sum(axis=1)[:, None].clip(1)
            for by_space in (self.takings, self.needed)
            for each in (self.within_roll, self.is_open)
        )
        return (
            self.boards.sum(axis=-1) / 1.5, able.sum(axis=-1) / 2,
            (able & (self.suppliers == 1)).sum(axis=-1),
            (able / self.suppliers.clip(1)).sum(axis=-1), self.cards[..., :6].sum(axis=-1) / 2,
            here / 2, near / 2, anywhere / 2, here * price / 10, (self.wait == 1) * here * price / 10,
            needed_here, needed_here * price / 3, 2 * needed_near, 2 * needed_anywhere,
        )  # fmt: skip

    def other_cards(self) -> Columns:
        bosses, stops, recruits, travels = self.bosses, self.stops, self.recruits, self.cards[..., 6:12]
        guards = bosses + stops
        return (
            bosses / 1.5, bosses > 0, bosses - bosses.max(axis=1, keepdims=True), stops / 1.5, stops > 0,
            (guards - guards.mean(axis=1, keepdims=True)) / 2, recruits / 3, recruits // 3, recruits % 3 == 2,
            self.wilds, travels.sum(axis=-1) / 2, (travels > 0).sum(axis=-1) / 2,
            self.size / 6, np.maximum(self.size - 9, 0) / 2,
        )  # fmt: skip

    def _openings(self, patience: Floats) -> Floats:
        """The chance that a seat's turn opens a deal on each space, by the rule of `take_turn`."""
        unseen = self._short(self.able | self.boards.any(axis=1, keepdims=True))
        takings = self.takings * 0.5**unseen
        least = np.maximum(1, patience * self.late * np.clip((12 - self.size) / 6, 0.45, 1))[..., None]
        opens = np.where(self.idle[..., None] >= 3 * self.rules.seats, unseen <= 1, takings >= least)
        stays = opens[..., 0] & (takings[..., 0] >= 2.5)
        rolls = self.within_roll / self.within_roll.sum(axis=1, keepdims=True).clip(1)
        odds: Floats = opens * rolls[:, None] * ~stays[..., None]
        odds[..., 0] = stays
        return odds

    def next_deal(self, patience: Floats) -> Columns:
        """Who is about to open one, and what each seat could sell to it or seize."""
        odds, worth = self._openings(patience), self.price / 5
        opener = np.arange(len(odds))[:, None], self.active
        is_next, is_second = self.wait == 0, self.wait == 1
        ready, stays, keeps = odds.sum(axis=-1), odds[..., 0], (self.takings * odds).sum(axis=-1) * worth / 2
        sale = self._short(self.able[opener]) - self._short(self.able | self.able[opener])
        sells, must_sell, seizes = (
            (each * odds[opener]).sum(axis=-1) * worth for each in (sale, self.needed, self.takings)
        )
        return (
            ready, ready[opener], ready[opener] * self.ends_on / 3, keeps, is_next * keeps,
            is_second * keeps * (1 - ready[opener]), is_second * ready[opener],
            2 * sells, 2 * must_sell * ~is_next, seizes * (self.bosses > 0) * ~is_next / 2,
            stays * is_second, stays[opener], self.late / 2,
        )  # fmt: skip

    def manners(self, traits: Floats) -> Columns:
        """The first few traits count for more, the more of the game is left."""
        unusual, left = ((traits - _USUAL) / _TRAIT_SIZES).T, (self.to_come - 1) / 6
        return (*unusual, *(each * left for each in unusual[:4]), np.maximum(3 - traits[:, 0], 0) * left / 2)
