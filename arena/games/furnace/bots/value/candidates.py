"""The moves that are worth trying at a decision."""

from arena.engine.answer import Move
from arena.engine.furnace import moves
from arena.games.furnace.bots import bargaining
from arena.games.furnace.bots.planner import Option
from arena.games.furnace.bots.value.choosing import Intent, choices, merit
from arena.games.furnace.bots.value.worlds import FurnaceWorlds

_HOPELESS = 45  # tenths of a point behind the best outlook
_MOST_WAYS = {"buy": 6, "extract": 4, "produce": 3, "trade": 3}
_MOST_PROPOSALS = 4


def ways_to_play(worlds: FurnaceWorlds, action: moves.Action) -> list[tuple[int, moves.Execution]]:
    """The best few ways to carry out a card with the row as it is, each with its outlook. Best first."""
    sim, table = worlds.start, worlds.table
    holding = sim.holdings[table.seat]
    found = choices(holding, sim.row, sim.left, Intent(action))
    if action == "extract":
        found = [holding[0].extract(iron, *holding[1:], sim.left) for iron in range(holding[0].workers + 1)]
    ways = [(play[0], play[2]) for play in found]
    if sim.left and action in ("buy", "extract"):
        # The outlook leaves out later purchases, which is what sets these ways apart.
        merits = {play[2]: merit(play, sim.row, sim.left) for play in found}
        ways.sort(key=lambda way: -merits[way[1]])
    elif action == "extract":
        ways.sort(key=lambda way: -way[0])
    elif action != "buy" and ways[0][1]:
        every = table.planner.every_way(table.factory, action, sim.left)
        ways = sorted(
            {*ways, *[(each.value, each.names) for each in every[:2]]}, key=lambda way: (-way[0], way[1])
        )
    # In the last round only a purchase touches the others, so otherwise the best score is best.
    most = _MOST_WAYS[action] if sim.left or action == "buy" else 1
    return [(value, Option(value, action, names, table.factory).move()) for value, names in ways[:most]]


def sensible_ways(worlds: FurnaceWorlds) -> list[moves.Execution]:
    """Of all four cards, best outlook first."""
    ways = sorted(
        [way for card in moves.ACTIONS for way in ways_to_play(worlds, card)], key=lambda way: -way[0]
    )
    # Earlier seats may take the buildings, so no purchase makes the other cards hopeless.
    sure = next(value for value, move in ways if move.type != "buy")
    return [move for value, move in ways if value >= (ways[0][0] if move.type == "buy" else sure) - _HOPELESS]


def trades(worlds: FurnaceWorlds) -> list[Move]:
    """Each proposal that it could accept, and swaps that would gain both seats, at several prices."""
    table = worlds.table
    found: list[Move] = [
        moves.Accept(proposal=terms["proposal"]) for terms, swap in bargaining.received(table) if swap
    ]
    if bargaining.may_propose(table) and not bargaining.awaited(table):
        swaps = [
            swap
            for swap in bargaining.price_list(table, table.others)
            if not bargaining.proposed_before(table, swap)
        ]
        swaps = sorted(
            [swap for swap in dict.fromkeys(swaps) if swap.share < 0.85], key=lambda swap: -swap.gain
        )
        found += [swap.move() for swap in swaps[:_MOST_PROPOSALS]]
    return found
