"""How often one player wins against a table of another, in any game.

    python benchmarks/strength.py boss search fair greedy --games 400 --processes 2

A block is one seed, played once with the player in each seat. The interval is over blocks, since
games that share a seed are not independent. A shared first place is split.
"""

import argparse
import asyncio
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import sqrt
from statistics import fmean, variance
from typing import Any, NamedTuple

from arena.agents.player import Ask, Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, parse_player
from arena.engine.errors import InputError
from arena.match.seating import new_match
from arena.record.write import MemorySink
from arena.registry import find_game

FIRST_SEED = 1_000_000  # bots are tuned on lower seeds only
MOST_TRICK_WINS = 0.30
_Z = 1.96


class Outcome(NamedTuple):
    """One game, for the player under test."""

    win: float
    gap: float  # its score less the mean of the others'
    decisions: int
    cpu_seconds: float
    fallbacks: int  # of any seat


@dataclass(frozen=True)
class Duel:
    game: str
    player: PlayerSettings
    opponent: PlayerSettings
    seats: int = 4
    options: Mapping[str, Any] | None = None
    stand_in: Callable[[], Player] | None = None  # takes the player's seat, for one that has no spec


class _Timed(Player):
    """Counts the whole process's CPU while a seat answers, so keep the other seats to quick bots."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self.retries = player.retries
        self.decisions = 0
        self.cpu_seconds = 0.0

    async def attempt(self, ask: Ask) -> None:
        started = time.process_time()
        await self._player.attempt(ask)
        self.cpu_seconds += time.process_time() - started
        self.decisions += 1

    async def aclose(self) -> None:
        await self._player.aclose()


async def _play(duel: Duel, seed: int, seat: int, services: Services) -> Outcome:
    setup = find_game(duel.game).setup(duel.seats, duel.options)
    table = [duel.player if each == seat else duel.opponent for each in range(duel.seats)]
    sink = MemorySink()
    with new_match(setup, table, services, sink, seed) as match:
        match.players[seat] = timed = _Timed(duel.stand_in() if duel.stand_in else match.players[seat])
        scores, ranks, _ = await match.run()
    return Outcome(
        win=(ranks[seat] == 1) / ranks.count(1),
        gap=scores[seat] - (sum(scores) - scores[seat]) / (duel.seats - 1),
        decisions=timed.decisions,
        cpu_seconds=timed.cpu_seconds,
        fallbacks=sum(record.get("source") == "fallback" for record in sink.records),
    )


def play_block(duel: Duel, seed: int) -> list[Outcome]:
    async def in_each_seat() -> list[Outcome]:
        async with Services() as services:
            return [await _play(duel, seed, seat, services) for seat in range(duel.seats)]

    return asyncio.run(in_each_seat())


def in_processes(work: Callable[[Any], Any], items: Iterable[Any], processes: int) -> list[Any]:
    if processes == 1:
        return list(map(work, items))
    with ProcessPoolExecutor(processes) as pool:
        return list(pool.map(work, items))


def share_interval(shares: Sequence[float], games: int) -> tuple[float, float]:
    """Wilson's 95% interval, for as many independent games as the spread between blocks is worth.

    It never counts more games than were played, so it stays open when every block ends alike.
    """
    share, spread = fmean(shares), variance(shares) / len(shares)
    worth = min(games, share * (1 - share) / spread) if spread else games
    centre = share + _Z**2 / (2 * worth)
    half = _Z * sqrt(share * (1 - share) / worth + _Z**2 / (4 * worth**2))
    return max(0, (centre - half) / (1 + _Z**2 / worth)), min(1, (centre + half) / (1 + _Z**2 / worth))


class Strength(NamedTuple):
    games: int
    win_share: float
    low: float
    high: float
    gap: float
    gap_margin: float
    cpu_ms: float
    fallbacks: int

    def __str__(self) -> str:
        return (
            f"wins {self.win_share:.1%} ({self.low:.1%} to {self.high:.1%}) of {self.games} games, "
            f"score gap {self.gap:+.1f} ± {self.gap_margin:.1f}, "
            f"{self.cpu_ms:.2f} CPU ms a decision, {self.fallbacks} fallbacks"
        )


def measure(duel: Duel, games: int, first_seed: int = FIRST_SEED, processes: int = 1) -> Strength:
    """`games` is rounded up to whole blocks, and to at least two."""
    seeds = range(first_seed, first_seed + max(2, -(-games // duel.seats)))
    blocks: list[list[Outcome]] = in_processes(partial(play_block, duel), seeds, processes)
    played = [outcome for block in blocks for outcome in block]
    wins = [fmean(outcome.win for outcome in block) for block in blocks]
    gaps = [fmean(outcome.gap for outcome in block) for block in blocks]
    decisions = sum(outcome.decisions for outcome in played)
    return Strength(
        len(played),
        fmean(wins),
        *share_interval(wins, len(played)),
        gap=fmean(gaps),
        gap_margin=_Z * sqrt(variance(gaps) / len(gaps)),
        cpu_ms=1000 * sum(outcome.cpu_seconds for outcome in played) / max(1, decisions),
        fallbacks=sum(outcome.fallbacks for outcome in played),
    )


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("should be 1 or more")
    return int(text)


def run_parser(about: str | None, games: int) -> argparse.ArgumentParser:
    """The flags that every benchmark of bots takes."""
    parser = argparse.ArgumentParser(description=about, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=count, default=games, help=f"for each line printed (default {games})")
    parser.add_argument("--processes", type=count, default=1)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    return parser


def try_tricks(about: str | None, tricks: Sequence[str], duel_of: Callable[[str, str], Duel]) -> int:
    """The command line of a game's exploits. Gives the exit code: 1 if a trick wins too often."""
    parser = run_parser(about, games=400)
    parser.add_argument("opponent")
    parser.add_argument("--only", action="append", choices=tricks, metavar="TRICK")
    given = parser.parse_args()
    best = 0.0
    for trick in given.only or tricks:
        try:
            strength = measure(duel_of(trick, given.opponent), given.games, given.first_seed, given.processes)
        except InputError as error:
            print(error, file=sys.stderr)
            return 2
        print(f"{trick} against 3 {given.opponent}: {strength}", flush=True)
        best = max(best, strength.win_share)
    return int(best > MOST_TRICK_WINS)


def main() -> None:
    parser = run_parser(__doc__, games=400)
    parser.add_argument("game")
    parser.add_argument("player")
    parser.add_argument("opponents", nargs="+", help="each fills the other seats in turn")
    parser.add_argument("--seats", type=count, default=4)
    parser.add_argument("--simulations", type=count, help="for a player that looks ahead")
    parser.add_argument("--set", action="append", default=[], metavar="OPTION=VALUE")
    given = parser.parse_args()
    options = {name: value for name, _, value in (pair.partition("=") for pair in given.set)}
    try:
        player = parse_player(given.player).changed({"simulations": given.simulations})
        for opponent in given.opponents:
            duel = Duel(given.game, player, parse_player(opponent), given.seats, options)
            strength = measure(duel, given.games, given.first_seed, given.processes)
            print(f"{given.game}: {player.name} against {given.seats - 1} {opponent}: {strength}", flush=True)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
