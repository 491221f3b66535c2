"""Tournaments at full size: concurrency, kills, a cap, faults, a full disk, and a lost Dask worker.

    python -m benchmarks.resilience [concurrency] [kills] [cap] [faults] [disk] [dask]

Models are played by a loopback server. It exits with 1 if a result is wrong.
"""

import argparse
import os
import signal
import sys
import tempfile
from functools import cached_property, partial
from pathlib import Path

from arena.record.spend import dollars
from tests.support.model_server import ModelServer
from tests.support.tournaments import (
    games_played,
    kill_repeatedly,
    local_cluster,
    models,
    open_requests,
    replies_stored,
    run,
    running,
    saved,
    sent,
    transcripts,
    without_costs,
)

BOTS = {
    "games": ["boss", "furnace"],
    "seed": 1,
    "players": ["fair", "greedy", "hardball", "grudge", "random"],
}
KILLS = 10
FULL_AT = 400_000  # bytes


class Trials:
    """Each public method prints its figures, and says whether they are as they should be."""

    def __init__(self, scratch, server):
        self._scratch = scratch
        self._server = server
        self._tournament = {
            "games": ["boss", "furnace"],
            "blocks": 25,
            "seed": 1,
            "concurrency": 64,
            "options": {"boss": {"deals": 2}},
            "players": {
                **models(server, "ab", max_in_flight=256),
                "fair": "fair",
                "greedy": "greedy",
                "random": "random",
            },
        }

    def _logged(self, action):
        before = len(self._server.log())
        return action(), sent(self._server.log()[before:])

    @cached_property
    def _unbroken(self):
        folder = self._scratch / "unbroken"
        outcome, requests = self._logged(lambda: run(self._tournament, folder))
        print(f"unbroken: {outcome.standings.finished} matches, {requests.total():,} requests")
        return outcome, requests, games_played(folder), replies_stored(folder)

    def _like_unbroken(self, label, folder, outcome, requests):
        clean, clean_requests, clean_games, clean_replies = self._unbroken
        same = without_costs(outcome.standings.as_json()) == without_costs(clean.standings.as_json())
        same &= games_played(folder) == clean_games and replies_stored(folder) == clean_replies
        twice, in_flight = requests - clean_requests, open_requests(folder)
        print(
            f"{label}: same standings and games, all verified: {same}; {twice.total()} requests sent twice, "
            f"{(twice - in_flight).total()} of them not among the {in_flight.total()} in flight"
        )
        return same and twice <= in_flight

    def concurrency(self):
        one, many = (
            run({**BOTS, "blocks": 25, "concurrency": n}, self._scratch / f"at-{n}") for n in (1, 64)
        )
        same = one.standings.as_json() == many.standings.as_json()
        same &= games_played(self._scratch / "at-1") == games_played(self._scratch / "at-64")
        print(f"concurrency 1 and 64: {one.standings.finished} matches, same standings and games: {same}")
        return same

    def kills(self):
        file, folder = saved(self._tournament, self._scratch / "killed.json"), self._scratch / "killed"
        between = self._unbroken[1].total() // (KILLS + 3)

        def killed_and_finished():
            kill_repeatedly(file, folder, self._server, KILLS, between)
            return run(file, folder)

        return self._like_unbroken(f"killed {KILLS} times", folder, *self._logged(killed_and_finished))

    def cap(self):
        cap, folder = self._unbroken[0].spent / 3, self._scratch / "capped"
        capped, first = self._logged(lambda: run({**self._tournament, "budget": cap}, folder))
        print(
            f"cap {dollars(cap)}: stopped for {capped.stopped.reason}, {dollars(cap - capped.spent)} under, "
            f"with {capped.standings.finished} of the {len(transcripts(folder))} matches begun finished"
        )
        raised, second = self._logged(lambda: run({**self._tournament, "budget": cap * 4}, folder))
        return self._like_unbroken("cap raised", folder, raised, first + second) and capped.spent <= cap

    def faults(self):
        folder = self._scratch / "faults"
        self._server.set(faults=0.3, fault_kinds=["500", "529", "drop"])
        before, outcome = len(self._server.log()), run(self._tournament, folder)
        self._server.set(faults=0)
        log = self._server.log()[before:]
        answered = sent(entry for entry in log if not entry["fault"])
        return self._like_unbroken(
            f"{len(log) - answered.total():,} requests failing", folder, outcome, answered
        )

    def disk(self):
        """The system refuses to let any file grow past a size, as a full disk would."""
        import resource

        file, folder = saved(self._tournament, self._scratch / "full.json"), self._scratch / "full"
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (FULL_AT, FULL_AT))

        def filled_and_finished():
            with running(file, "--out", folder, preexec_fn=limit) as process:
                print(process.communicate()[1].splitlines()[-1])
                assert process.returncode == 1
            return run(file, folder)

        return self._like_unbroken("disk full", folder, *self._logged(filled_and_finished))

    def dask(self):
        half = self._unbroken[1].total() // 2
        with local_cluster() as cluster:
            victims = [next(iter(cluster.workers.values())).pid]

            def watch(run):
                if victims and run.counts["calls"] > half:
                    os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

            folder, address = self._scratch / "dask", cluster.scheduler_address
            played = self._logged(lambda: run(self._tournament, folder, dask=address, watch=watch))
        return self._like_unbroken("two Dask workers, one killed", folder, *played) and not victims


def main():
    known = ["concurrency", "kills", "cap", "faults", "disk", "dask"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trials", nargs="*", help=f"some of {', '.join(known)}; all by default")
    wanted = parser.parse_args().trials or known
    if not set(wanted) <= set(known):
        parser.error(f"choose from {', '.join(known)}")
    with tempfile.TemporaryDirectory() as scratch, ModelServer(process=True, latency=0.02) as server:
        trials = Trials(Path(scratch), server)
        passed = [getattr(trials, name)() for name in known if name in wanted]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
