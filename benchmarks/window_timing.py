"""Whether the length of a reaction or a last call tells that a slow seat held a card.

    python -m benchmarks.window_timing [--windows 200] [--only NAME] [--strangers]

Seat 0 is slow, and three bots sit with it, at a fresh table for each game. A spectator times each window
through the seat API. Windows that seat 0 opened, or in which it played a card, are left out: they hide
nothing. The figure is the chance that a window in which it held a card outlasts one of the same kind and
game in which it held none, so 0.5 means that the time tells nothing. People are scripted, in virtual time.
The model is called over loopback, in real time, so its seconds are scaled down.
"""

import argparse
import asyncio
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from random import Random
from statistics import fmean, quantiles
from typing import Any, NamedTuple

from arena.record.read import read_transcript
from arena.web.host_config import HostConfig
from tests.support.model_server import ModelServer
from tests.support.tables import any_move, open_hall
from tests.support.virtual_time import now, run_in_virtual_time

# The seconds that a person takes, given luck and whether the decision is a hidden window.
PEOPLE: dict[str, Callable[[Random, bool], float]] = {
    "steady person": lambda rng, hidden: rng.uniform(4, 8),
    "erratic person": lambda rng, hidden: rng.lognormvariate(1.5 if hidden else 2.5, 0.6),
    "quick person": lambda rng, hidden: rng.lognormvariate(0.7 if hidden else 2, 0.4),
}
KEEPS_CARDS = 0.6
MODEL_SECONDS, MODEL_WINDOW = (0.1, 0.3), 0.03


class Window(NamedTuple):
    game: int
    kind: str
    held: bool
    seconds: float


def chance_held_is_longer(games: Sequence[Sequence[Window]]) -> float:
    """The area under the ROC curve, over pairs of one kind and game. Ties count half."""
    gaps = [
        one.seconds / other.seconds
        for game in games
        for one in game
        for other in game
        if one.held and not other.held and one.kind == other.kind
    ]
    return fmean(0.5 if abs(gap - 1) < 0.01 else gap > 1 for gap in gaps)


async def watch(spectator: Any, on_step: Callable[[], None]) -> dict[int, tuple[str, float]]:
    """The kind and the seconds of each window that seat 0 did not open, by step."""
    windows, seen = {}, await spectator.read(since="")
    while not seen["result"]:
        began, step, kind = now(), seen["view"]["step"], seen["view"]["decision"]
        hidden, attack, deal = seen["table"]["waiting"] is None, seen["view"]["attack"], seen["view"]["deal"]
        while seen["view"]["step"] == step:
            seen = await spectator.read(since=seen["table"]["version"], after=10**6, wait=60)
        on_step()
        if hidden and seen["view"]["step"] == step + 1 and (attack["seat"] if attack else deal["boss"]):
            windows[step] = kind, now() - began
    return windows


async def play_slowly(seat: Any, seconds: Callable[[Random, bool], float], rng: Random) -> None:
    while not (seen := await seat.read(after=10**6, wait=60))["result"]:
        if seen["decision"]:
            hidden = seen["view"]["asked"] is None
            await asyncio.sleep(seconds(rng, hidden))
            keeps_cards = (hidden or seen["view"]["decision"] == "table") and rng.random() < KEEPS_CARDS
            move = {"type": "pass"} if keeps_cards else any_move(seen["view"], rng)
            await seat.post("/api/seat/move", {"decision": seen["decision"]["id"], "move": move})


async def measure(name: str, wanted: int, strangers: bool, models: ModelServer | None = None) -> list[Window]:
    found: list[Window] = []
    rng = Random(name)

    def vary_latency() -> None:
        if models:
            models.set(latency=rng.uniform(*MODEL_SECONDS))

    config = models and HostConfig({"slow": models.player("openai", name="slow")})
    with tempfile.TemporaryDirectory() as folder:
        async with open_hall(Path(folder), config) as hall:
            for game in count():
                least, person = MODEL_WINDOW if models else 3, f"P{game * strangers}=human"
                players = ["slow" if models else person, "fair", "greedy", "random"]
                table, clients = await hall.create(
                    "boss", players, seed=game, window_seconds=least, reveal=False
                )
                people = [] if models else [play_slowly(clients[0], PEOPLE[name], rng)]
                timed, *_ = await asyncio.gather(watch(clients[None], vary_latency), *people)
                moves = read_transcript(table.transcript_path).of("move")
                own = {move["step"]: move["move"]["type"] for move in moves if move["seat"] == 0}
                found += [
                    Window(game, kind, step in own, seconds)
                    for step, (kind, seconds) in timed.items()
                    if own.get(step, "pass") == "pass"
                ]
                if len(found) >= wanted:
                    break
    return found


def report(name: str, windows: list[Window]) -> None:
    by_game = defaultdict(list)
    for window in windows:
        by_game[window.game].append(window)
    mixed = [game for game in by_game.values() if len({w[1:3] for w in game}) > len({w.kind for w in game})]
    rng = Random(0)
    cuts = quantiles([chance_held_is_longer(rng.choices(mixed, k=len(mixed))) for _ in range(1000)], n=40)
    held, empty = ([w.seconds for w in windows if w.held == flag] for flag in (True, False))
    print(
        f"{name}: {chance_held_is_longer(mixed):.2f} ({cuts[0]:.2f} to {cuts[-1]:.2f}) in {len(by_game)} "
        f"games; {len(held)} windows with a card took {fmean(held):.2f} s, "
        f"and {len(empty)} without {fmean(empty):.2f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--windows", type=int, default=200)
    parser.add_argument("--only", choices=[*PEOPLE, "model"])
    parser.add_argument("--strangers", action="store_true", help="a person plays only one game")
    given = parser.parse_args()
    for name in [given.only] if given.only else [*PEOPLE, "model"]:
        if name in PEOPLE:
            report(name, run_in_virtual_time(measure(name, given.windows, given.strangers)))
        else:
            with ModelServer(latency=MODEL_SECONDS[0]) as models:
                report(name, asyncio.run(measure(name, given.windows, False, models)))


if __name__ == "__main__":
    main()
