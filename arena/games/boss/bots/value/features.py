"""What the learned value sees of each seat between two turns. It knows only the built-in components."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from arena.games.boss.bots.value.packed import INVESTOR, Needs
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.simulator import Simulator
from arena.grading.network import Array

Snapshot = tuple[int, ...]

_SHIFTS = 4 * np.arange(16)
_BITS = 1 << np.arange(6)
_SPACES = np.arange(16)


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


def features(rules: Rules, snapshots: Sequence[Snapshot]) -> tuple[Array, Array]:
    """By position and seat: the features, each of about size 1, and the money."""
    table, seats, options = np.array(snapshots), rules.seats, rules.options
    marker, covered, placed, active, idle, turn = table[:, :6].T[:, :, None]
    money, held, hands = table[:, 6:].reshape(-1, 3, seats).transpose(1, 0, 2)
    placed = np.minimum(placed, len(rules.prices) - 1)
    price, ends_on, to_come, prices_to_come = (
        np.array(by_tile)[placed]
        for by_tile in (rules.prices, rules.ends_on, rules.to_come, rules.prices_to_come)
    )

    cards = hands[..., None] >> _SHIFTS & 15
    boards = (held[..., None] >> _SHIFTS[:6] & 1) > 0
    able = boards | (cards[..., :6] > 0)
    recruits, bosses, stops, wilds = cards[..., 12:].transpose(2, 0, 1)
    size, suppliers = cards.sum(axis=-1), able.sum(axis=1, keepdims=True)

    # The spaces in the order that the marker meets them, and the shares that a boss would keep on each.
    ahead = (marker + _SPACES) % len(_SPACES)
    is_open = 1 - (covered >> ahead & 1)
    within_roll = is_open * (is_open.cumsum(axis=1) <= 7) * (_SPACES > 0)
    shortfalls, shares = _shortfalls(tuple(rules.spaces)), np.array([shares for _, shares in rules.spaces])
    takings = shares[ahead][:, None] - shortfalls[(able @ _BITS)[..., None], ahead[:, None]]
    # The investors that a space would lack without this seat: a deal that fails is still there to be made.
    lacking = shortfalls[((suppliers > 0) @ _BITS)[..., None], ahead[:, None]]
    needed = shortfalls[((suppliers > able) @ _BITS)[..., None], ahead[:, None]] - lacking
    here, needed_here = takings[..., 0], needed[..., 0]
    near, anywhere, needed_near, needed_anywhere = (
        (by_space @ each[..., None])[..., 0] / each.sum(axis=1)[:, None].clip(1)
        for by_space in (takings, needed)
        for each in (within_roll, is_open)
    )
    wait = (np.arange(seats) - active) % seats
    is_next, guards = wait == 0, bosses + stops

    columns = (
        # The game
        seats - 4, seats == 3, price / 2.5, ends_on / 3, to_come / 6, np.minimum(to_come, 4) / 2, 1 / to_come,
        prices_to_come / 25, np.minimum(idle, 12) / 6, min(options.max_rounds, 4) / 2 - 2,
        1 - np.minimum(options.max_turns - turn, 40) / 40, 1 / (1 + np.maximum(options.max_turns - turn, 0)),
        1 - np.minimum(options.max_idle_turns - idle, 12) / 12,
        (6 - boards.sum(axis=(1, 2)))[:, None] / 2, shares[marker] / 3,
        lacking[..., 0],
        # The order of play
        is_next, wait == 1, wait == 2, wait / 3, is_next * here * price / 10, is_next * guards / 2,
        # Money
        (money - money.mean(axis=1, keepdims=True)) / 20, (money.max(axis=1, keepdims=True) - money) / 20,
        # Investors
        boards.sum(axis=-1) / 1.5, able.sum(axis=-1) / 2, (able & (suppliers == 1)).sum(axis=-1),
        (able / suppliers.clip(1)).sum(axis=-1), cards[..., :6].sum(axis=-1) / 2,
        here / 2, near / 2, anywhere / 2, here * price / 10, (wait == 1) * here * price / 10,
        needed_here, needed_here * price / 3, 2 * needed_near, 2 * needed_anywhere,
        # Other cards
        bosses / 1.5, bosses > 0, bosses - bosses.max(axis=1, keepdims=True), stops / 1.5, stops > 0,
        (guards - guards.mean(axis=1, keepdims=True)) / 2, recruits / 3, recruits // 3, recruits % 3 == 2,
        wilds, cards[..., 6:12].sum(axis=-1) / 2, (cards[..., 6:12] > 0).sum(axis=-1) / 2,
        size / 6, np.maximum(size - 9, 0) / 2,
    )  # fmt: skip
    found = np.empty((*money.shape, len(columns)), np.float32)
    for place, column in enumerate(columns):
        found[..., place] = column
    return found, money.astype(np.float32)
