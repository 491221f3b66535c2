"""A small tournament of real matches in which names and speech are as awkward as they can be."""

import asyncio

from arena.agents.services import Services
from arena.agents.settings import parse_player
from arena.match.seating import new_match
from arena.registry import find_game
from tests.support.results import paid_call

NAMES = ["<script>alert(1)</script>", "_pay $x$ \\frac", "بازرگان", "董事长"]
SPEECH = "</script><img src=x onerror=alert(1)> $x$ سلام دوست من 你好，朋友"  # noqa: RUF001
_BOTS = ["fair", "greedy", "bluffer", "grudge"]
_COSTS = [0.002, 0.3, 0.0, None]


async def _play(folder, blocks, names):
    setup = find_game("boss").setup(4, {"deals": 3})
    async with Services() as services:
        for block in range(blocks):
            for turn in range(4):
                order = [(seat + turn) % 4 for seat in range(4)]
                players = [parse_player(f"{names[each]}={_BOTS[each]}") for each in order]
                path = folder / f"{block}-{turn}.jsonl"
                with new_match(setup, players, services, path, block, block=block, rotation=turn) as match:
                    match.recorded.chat(0, SPEECH)
                    for seat, each in enumerate(order):
                        for record in paid_call(seat, seat, _COSTS[each]):
                            match.recorded.add_paid(record)
                    await match.run()


def awkward_tournament(folder, blocks=4, names=NAMES):
    asyncio.run(_play(folder, blocks, names))
    return folder
