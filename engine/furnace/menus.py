"""A seat's legal moves, as tightly as a menu can put them: small models decode against it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from arena.engine.furnace.actions import lines_for, purchases
from arena.engine.furnace.content import COLUMNS, MOST_ASKED, Line
from arena.engine.furnace.moves import ACTIONS
from arena.engine.furnace.position import Position
from arena.engine.furnace.stock import Stock
from arena.engine.menu import Allowed, Menu, MenuEntry, between, either, entry, list_of, object_of, one_of

_PASS = entry("pass")
_PLAN = [entry("plan", action=one_of(ACTIONS))]
_NO_ITEMS = list_of({}, 0, 0)
_ANNOUNCE_OTHER = entry("announce", action=one_of(["extract", "trade", "produce"]), buildings=_NO_ITEMS)


def menu_for(state: Position, seat: int) -> Menu:
    if state.talk:
        return _talk(state, seat)
    if not state.plans:
        return _PLAN
    action, workers = state.plans[seat], state.options.max_workers
    if action == "extract":
        return _extract(workers)
    if action == "buy":
        return _buy(state, seat)
    stock, buildings = state.factories[seat]
    return [_steps(action, tuple(lines_for(state.cards, buildings, action).items()), stock, workers)]


def _talk(state: Position, seat: int) -> Menu:
    menu = []
    if state.options.talk != "none":
        named = _cards_of(state.row, state.row, 0, min(COLUMNS, len(state.row)))
        menu += [_ANNOUNCE_OTHER, entry("announce", action=one_of(["buy"]), buildings=named)]
    held = state.factories[seat].stock[:3]
    if state.can_propose() and any(held):
        others = one_of(other for other in range(state.seats) if other != seat)
        menu.append(entry("propose_trade", seat=others, give=_goods(*held), take=_goods(*[MOST_ASKED] * 3)))
    if standing := state.proposals_to(seat):
        menu += [entry("accept", proposal=one_of(standing)), entry("reject", proposal=one_of(standing))]
    return [*menu, _PASS]


@lru_cache(maxsize=512)
def _goods(iron: int, coal: int, dollars: int) -> Allowed:
    """Allow any goods up to these amounts, with at least 1 of something."""
    most = {"iron": iron, "coal": coal, "dollars": dollars}
    return either(
        object_of(**{good: between(int(good == needed), limit) for good, limit in most.items()})
        for needed in most
        if most[needed]
    )


def _cards_of(row: Sequence[str], names: Iterable[str], fewest: int, most: int) -> Allowed:
    chosen = [name for name in dict.fromkeys(row) if name in names]
    allowed = list_of(one_of(chosen), fewest, most)
    return {**allowed, "uniqueItems": True} if most > 1 and len(set(row)) == len(row) else allowed


@lru_cache(maxsize=16)
def _extract(workers: int) -> Menu:
    return [
        entry("extract", iron=one_of([iron]), coal=between(0, workers - iron)) for iron in range(workers + 1)
    ]


@lru_cache(maxsize=512)
def _steps(action: str, lines: tuple[tuple[str, Line], ...], stock: Stock, workers: int) -> MenuEntry:
    """The steps that some legal move holds, and the length of the longest one."""
    usable: set[str] = set()
    reached, longest = {stock}, 0
    while longest < workers:
        possible = [(name, line, held) for held in reached for name, line in lines if held.covers(line.input)]
        if not possible:
            break
        usable.update(name for name, _, _ in possible)
        reached = {held.minus(line.input).plus(line.output) for _, line, held in possible}
        longest += 1
    return entry(action, steps=list_of(one_of(name for name, _ in lines if name in usable), 0, longest))


def _buy(state: Position, seat: int) -> Menu:
    """One entry for each number of buildings, with those that can be among so many."""
    by_count: dict[int, set[str]] = {}
    for bought in purchases(state.cards, state.factories[seat], state.row, state.options.max_workers):
        by_count.setdefault(len(bought), set()).update(bought)
    return [
        entry("buy", buildings=_cards_of(state.row, names, 0 if number == 1 else number, number))
        for number, names in sorted(by_count.items())
    ] or [entry("buy", buildings=_NO_ITEMS)]
