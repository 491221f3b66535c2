"""How true a dry run is after one block, and how much of a tournament a cap buys.

python -m benchmarks.planning --blocks 12
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from arena.record.spend import spend
from arena.tournament.estimate import estimate
from arena.tournament.file import load_tournament
from arena.tournament.status import read_status
from tests.support.model_server import ModelServer
from tests.support.tournaments import models, run, transcripts


def dry_run(tournament, folder):
    return estimate(read_status(load_tournament(tournament), folder))


def with_one_block(whole, block, folder):
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "matches").mkdir(parents=True)
    shutil.copy(whole / "plan.json", folder)
    for path in whole.glob(f"matches/*-{block:04}-*"):
        shutil.copy(path, folder / "matches")
    return folder


def accuracy(tournament, folder):
    """Each block in turn stands as the only finished one, and the truth is what the others cost."""
    outcome, costs = run(tournament, folder / "whole"), [0.0] * tournament["blocks"]
    for each in transcripts(folder / "whole"):
        costs[each.header["block"]] += spend(each.records).cost
    errors, inside = [], 0
    for block, cost in enumerate(costs):
        found = dry_run(tournament, with_one_block(folder / "whole", block, folder / "part"))
        low, central, high = (use.dollars for use in found.total)
        errors.append(abs(central / (sum(costs) - cost) - 1))
        inside += low <= sum(costs) - cost <= high
    before = dry_run(tournament, None)
    [rows] = outcome.standings.as_json()["games"].values()
    [expected] = before.intervals.values()
    print(
        f"  after one block: off by {median(errors):.0%} at the median and {max(errors):.0%} at worst; "
        f"the range held the truth {inside} of {len(costs)} times\n"
        f"  before any: {before.total.central.dollars / sum(costs):.2f} times the truth\n"
        f"  rating intervals: ±{expected:.0f} expected, "
        f"±{median((row['high'] - row['low']) / 2 for row in rows):.0f} found"
    )
    return sum(costs)


def capped(tournament, folder, cap):
    outcome = run({**tournament, "budget": cap}, folder)
    print(
        f"  half the money: {outcome.standings.finished} of {4 * tournament['blocks']} matches finished, "
        f"{len(transcripts(folder)) - outcome.standings.finished} left half played, "
        f"{outcome.spent / cap:.0%} spent"
    )


def hours(server, folder, seed):
    tournament = {"games": "boss", "blocks": 1, "seed": seed, "concurrency": 8, "options": {"deals": 3}}
    tournament["players"] = {**models(server, "ab"), "fair": "fair", "greedy": "greedy"}
    server.set(latency=0.5)
    run(tournament, folder)
    expected, began = dry_run({**tournament, "blocks": 7}, folder).hours[1] * 3600, time.monotonic()
    run({**tournament, "blocks": 7}, folder)
    print(f"time: {expected:.0f} s expected after one block, {time.monotonic() - began:.0f} s taken")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--blocks", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    with ModelServer(process=True, speech=60) as server, tempfile.TemporaryDirectory() as scratch:
        for game in ("boss", "furnace"):
            for names, bots in (("ab", ["fair", "greedy"]), ("abcde", ["fair"])):
                print(f"{game}, {len(names)} models, {len(bots)} bots")
                players = {**models(server, names), **{bot: bot for bot in bots}}
                tournament = {"games": game, "blocks": given.blocks, "seed": given.seed, "players": players}
                folder = Path(scratch, game + names)
                cost = accuracy(tournament, folder)
                capped(tournament, folder / "capped", cost / 2)
        hours(server, Path(scratch, "hours"), given.seed)


if __name__ == "__main__":
    main()
