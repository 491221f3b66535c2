"""How true a dry run is after one block, and how much of a tournament a cap buys.

python -m benchmarks.planning boss --models 2 --blocks 12
"""

import argparse
import math
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from arena.record.spend import spend
from arena.tournament.estimate import dry_run_of
from tests.support.model_server import ModelServer
from tests.support.tournaments import models, run, transcripts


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
        found = dry_run_of(tournament, with_one_block(folder / "whole", block, folder / "part"))
        low, central, high = (use.dollars for use in found.total)
        errors.append(abs(central / (sum(costs) - cost) - 1))
        inside += low <= sum(costs) - cost <= high
    before = dry_run_of(tournament, None)
    [rows] = outcome.standings.as_json()["games"].values()
    reaches = [(row["high"] - row["low"]) / 2 for row in rows if row["low"] is not None]
    [expected] = before.intervals.values()
    print(
        f"  after one block: off by {median(errors):.0%} at the median and {max(errors):.0%} at worst; "
        f"the range held the truth {inside} of {len(costs)} times\n"
        f"  before any: {before.total.central.dollars / sum(costs):.2f} times the truth\n"
        f"  rating intervals: ±{expected:.0f} expected, "
        f"±{median(reaches or [math.nan]):.0f} found"
    )
    return sum(costs)


def capped(tournament, folder, cap):
    outcome = run({**tournament, "budget": cap}, folder)
    print(
        f"  half the money: {outcome.standings.finished} of {4 * tournament['blocks']} matches finished, "
        f"{len(transcripts(folder)) - outcome.standings.finished} left half played, "
        f"{outcome.spent / cap:.0%} spent"
    )


def hours(tournament, folder):
    run({**tournament, "blocks": 1}, folder)
    expected, began = dry_run_of(tournament, folder).hours[1] * 3600, time.monotonic()
    run(tournament, folder)
    print(f"  time: {expected:.0f} s expected after one block, {time.monotonic() - began:.0f} s taken")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--models", type=int, default=2, help="they sit with `fair` and `greedy`")
    parser.add_argument("--blocks", type=int, default=12)
    parser.add_argument("--only", choices=["cost", "time"])
    given = parser.parse_args()
    with ModelServer(process=True, speech=60) as server, tempfile.TemporaryDirectory() as scratch:
        players = {**models(server, "abcdefgh"[: given.models]), "fair": "fair", "greedy": "greedy"}
        tournament = {"games": given.game, "blocks": given.blocks, "seed": 1, "players": players}
        if given.only != "time":
            cost = accuracy(tournament, Path(scratch))
            capped(tournament, Path(scratch, "capped"), cost / 2)
        if given.only != "cost":
            server.set(latency=2.0)
            hours({**tournament, "concurrency": 8}, Path(scratch, "timed"))


if __name__ == "__main__":
    main()
