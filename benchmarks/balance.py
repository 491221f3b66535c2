"""Whether a Furnace deck is balanced, judged by four `search` players. Exits 1 if a target is missed.

    python benchmarks/balance.py --games 400 --processes 2
    python benchmarks/balance.py --content my-deck.toml --buildings

A shared first place is split.
"""

import asyncio
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from strength import Duel, count, in_processes, measure, run_parser, share_interval

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, parse_player
from arena.engine.errors import InputError
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.moves import ACTIONS
from arena.match.seating import new_match
from arena.record.write import MemorySink

SEATS = 4


class Played(NamedTuple):
    plans: list[tuple[str, ...]]  # by seat, then by round
    scores: list[int]
    shown: set[str]
    buildings: list[list[str]]  # by seat

    def win(self, seat: int) -> float:
        return (self.scores[seat] == max(self.scores)) / self.scores.count(max(self.scores))


class Figure(NamedTuple):
    label: str
    value: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        verdict = ("ok" if self.met else "MISSED") if self.target else ""
        return f"{self.label:<58}{self.value:<26}{self.target:<14}{verdict}".rstrip()


def play(player: PlayerSettings, options: Mapping[str, Any], seed: int) -> Played:
    sink = MemorySink()

    async def run() -> list[int]:
        async with Services() as services:
            with new_match(FURNACE.setup(SEATS, options), [player] * SEATS, services, sink, seed) as match:
                return (await match.run()).scores

    scores = asyncio.run(run())
    events: dict[str, list[Any]] = {}
    for event in (record["event"] for record in sink.records if record["record"] == "event"):
        events.setdefault(event["type"], []).append(event)
    return Played(
        list(zip(*(event["plans"] for event in events["plans_revealed"]), strict=True)),
        scores,
        {name for event in events["row_shown"] for name in event["row"]},
        events["round_ended"][-1]["buildings"],
    )


def share(label: str, by_game: Sequence[float], each: int = 1, least: float = 0, most: float = 1) -> Figure:
    """`by_game` holds one share for each game, of `each` chances."""
    value, (low, high) = fmean(by_game), share_interval(by_game, each * len(by_game))
    target = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
    return Figure(label, f"{value:.1%} ({low:.1%} to {high:.1%})", target, least <= value <= most)


def figures(games: Sequence[Played]) -> list[Figure]:
    cards = [[card for plans in game.plans for card in plans] for game in games]
    found = []
    for action in ACTIONS:
        least, most = (0, 0.6) if action == "extract" else (0.08, 1)
        by_game = [played.count(action) / len(played) for played in cards]
        found.append(share(f"Plans that are {action}", by_game, len(cards[0]), least, most))
    [(commonest, _)] = Counter(plans for game in games for plans in game.plans).most_common(1)
    by_game = [game.plans.count(commonest) / SEATS for game in games]
    found.append(share(f"Commonest sequence ({', '.join(commonest)})", by_game, SEATS, most=0.15))
    ties = [float(game.scores.count(max(game.scores)) > 1) for game in games]
    found.append(share("Games with a tie for first", ties, most=0.2))
    for seat in range(SEATS):
        wins = [game.win(seat) for game in games]
        least, most = 0.08 if seat == SEATS - 1 else 0, 0.55 if seat == 0 else 1
        found.append(share(f"Wins of seat {seat}", wins, least=least, most=most))
    return [*found, Figure("Mean score", f"{fmean(score for game in games for score in game.scores):.1f}")]


def print_buildings(games: Sequence[Played]) -> None:
    print(f"\n{'Building':<28}{'Games shown':>12}{'Bought':>9}{'Owner less table mean':>24}")
    for name, shown in sorted(Counter(name for game in games for name in game.shown).items()):
        gaps = [
            [game.scores[seat] - fmean(game.scores) for seat in range(SEATS) if name in game.buildings[seat]]
            for game in games
        ]
        bought = [fmean(owners) for owners in gaps if owners]
        gap = f"{fmean(bought):+.1f}" if bought else "-"
        print(f"{name:<28}{shown:>12}{len(bought) / shown:>9.0%}{gap:>24}")


def main() -> None:
    parser = run_parser(__doc__, games=400)
    parser.add_argument("--content", metavar="FILE", help="a buildings file (default: the built-in deck)")
    parser.add_argument("--simulations", type=count, help="for each decision of search")
    parser.add_argument("--buildings", action="store_true", help="also list how each building fared")
    given = parser.parse_args()
    options = {"content": given.content} if given.content else {}
    try:
        FURNACE.setup(SEATS, options)
        search = parse_player("search").changed({"simulations": given.simulations})
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    seeds = range(given.first_seed, given.first_seed + max(2, given.games))
    games = in_processes(partial(play, search, options), seeds, given.processes)
    duel = Duel(FURNACE.id, search, parse_player("extractor"), SEATS, options)
    lead = measure(duel, given.games, given.first_seed, given.processes)
    points = f"{lead.gap:+.1f} ± {lead.gap_margin:.1f} points"
    found = [
        *figures(games),
        Figure("Lead of search over three extractors", points, "at least 4", lead.gap >= 4),
    ]
    print(f"{len(games)} games of four search players, with 95% intervals", *found, sep="\n")
    if given.buildings:
        print_buildings(games)
    sys.exit(0 if all(figure.met for figure in found) else 1)


if __name__ == "__main__":
    main()
