"""Many games of bots, each written to a file, read back and replayed.

    python benchmarks/bot_games.py --games 2000 --processes 2

Tables are drawn from all of a game's bots, at each seat count in turn. Then tables of four `fair` play
I'm the Boss!, for the share of deals that fail and the cards that are played. Exits 1 on any fault.
"""

import asyncio
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from strength import count, in_processes, run_parser

from arena.agents.scripted import bots_of
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, parse_player
from arena.engine.chance import pick
from arena.match.seating import new_match
from arena.record.read import read_transcript
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.registry import find_game, game_ids

MOST_FAILED_DEALS = 0.25
CARD_KINDS = ("clan", "travel", "recruit", "boss", "stop")
_SEARCH_EVERY = 101  # games; a bot that looks ahead costs as much as dozens of games without it


def mixed_table(game_id: str, seed: int) -> list[PlayerSettings]:
    rng, bots = Random(seed), bots_of(game_id)
    quick = [name for name, bot in bots.items() if bot.simulations is None]
    slow = [name for name in bots if name not in quick]
    seat_counts = find_game(game_id).seat_counts
    names = [pick(rng, quick) for _ in range(seat_counts[seed % len(seat_counts)])]
    if slow and seed % _SEARCH_EVERY == 0:
        names[0] = pick(rng, slow)
    return [parse_player(name) for name in names]


def played(game_id: str, table: list[PlayerSettings], seed: int) -> Transcript:
    async def play(path: Path) -> None:
        async with Services() as services:
            with new_match(find_game(game_id).setup(len(table)), table, services, path, seed) as match:
                await match.run()

    with TemporaryDirectory() as folder:
        path = Path(folder, "match.jsonl")
        asyncio.run(play(path))
        return read_transcript(path)


def check_game(game_id: str, seed: int) -> Counter[str]:
    table = mixed_table(game_id, seed)
    try:
        transcript = played(game_id, table, seed)
        ended = replay(transcript).state.result() is not None
    except Exception as error:
        print(f"{game_id}, seed {seed}, {[each.spec for each in table]}: {error!r}", file=sys.stderr)
        return Counter(errors=1)
    sources = [move["source"] for move in transcript.of("move")]
    return Counter(verified=int(ended), moves=len(sources), fallbacks=sources.count("fallback"))


def deals_and_cards(seed: int) -> Counter[str]:
    tally: Counter[str] = Counter()
    for event, _ in played("boss", [parse_player("fair")] * 4, seed).events():
        tally[event["type"]] += 1
        if event["type"] == "attacked":
            tally[event["card"]] += 1
        elif event["type"] == "attack_stopped":
            tally["stop"] += 1
        elif event["type"] == "deal_done":
            tally["clan"] += sum(map(len, event["clans_spent"]))
    return tally


def report_games(game_id: str, seeds: range, processes: int) -> bool:
    tally: Counter[str] = sum(in_processes(partial(check_game, game_id), seeds, processes), Counter())
    print(
        f"{game_id}: {tally['verified']} of {len(seeds)} games ended and verified; {tally['errors']} errors, "
        f"{tally['fallbacks']} fallbacks in {tally['moves']} moves",
        flush=True,
    )
    return tally["verified"] == len(seeds) and not tally["fallbacks"]


def report_deals(seeds: range, processes: int) -> bool:
    tally: Counter[str] = sum(in_processes(deals_and_cards, seeds, processes), Counter())
    failed = tally["deal_failed"] / tally["deal_opened"]
    cards = ", ".join(f"{kind} {tally[kind] / len(seeds):.1f}" for kind in CARD_KINDS)
    print(
        f"boss, {len(seeds)} games of four fair: {failed:.1%} of {tally['deal_opened']} deals failed; "
        f"plays a game: {cards}",
        flush=True,
    )
    return failed <= MOST_FAILED_DEALS and all(tally[kind] for kind in CARD_KINDS)


def main() -> int:
    parser = run_parser(__doc__, games=2000)
    parser.add_argument("--fair-games", type=count, default=400, help="of four fair (default 400)")
    given = parser.parse_args()
    first = given.first_seed
    passed = [report_games(game, range(first, first + given.games), given.processes) for game in game_ids()]
    passed.append(report_deals(range(first, first + given.fair_games), given.processes))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
