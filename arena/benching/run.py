"""One run of a bench: play the episodes that are left, score each as it ends, and store the results."""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, nullcontext
from pathlib import Path
from typing import Any, get_args

from arena.agents.player import Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.benching.episodes import Batch, Episode, batches
from arena.benching.folder import Entrant, enter, now, open_results
from arena.benching.playing import EPISODE_OVER, begin, job_of, play_with_bot, score_file
from arena.benching.results import RESULTS_FILE
from arena.benching.scores import ranking
from arena.benching.suite import Size, Suite
from arena.engine.errors import InputError
from arena.errors import Stopped, require_extra
from arena.providers.gate import Gate
from arena.providers.limits.admission import LocalAdmission
from arena.providers.limits.budget import Budget
from arena.providers.limits.waiting import Wait
from arena.record.seated import Kind
from arena.support.machine import cores
from arena.support.workers import ProcessPool
from arena.tournament.executors import InLoop, MatchRunner, WatchedFile
from arena.tournament.file import OUTSIDE, Keys
from arena.tournament.folder import locked, store
from arena.tournament.job import Ending
from arena.tournament.open_files import matches_that_fit
from arena.tournament.preflight import Preflight
from arena.tournament.run import Address

Outside = Callable[[PlayerSettings], Player]

HERE = Address("127.0.0.1", 0, None)
_AT_ONCE = 512  # episodes; the providers' own limits say how many calls are in flight
_FIRST_UNDER_A_CAP = 4  # episodes at once, until some have shown what a call costs
_CALLS_ALLOWED = 50  # to an open episode under a cap, each at the mean cost so far
_RESTARTS = 3
_ENDS_THE_RUN = ("budget", "disk", "changed", "cluster", "interrupted")


class BenchRun:
    """Making one checks the input, and neither writes nor calls anything."""

    def __init__(
        self, players: Sequence[PlayerSettings], folder: Path, suite: Suite, size: Size, budget: float | None
    ) -> None:
        if budget is not None and not 0 <= budget < math.inf:
            raise InputError(f"a budget is a number of dollars, such as 2.50, not {budget}")
        self.folder, self.suite, self.size = folder, suite, size
        self.stopped: Stopped | None = None
        self.on_note: Callable[[str], None] = lambda _: None
        self.on_progress: Callable[[float], None] = lambda _: None  # gets the share that is done
        self._players = players
        self._cap = budget
        self._read()
        self._runners: dict[str, MatchRunner] = {}  # by the kind of player
        self._people: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # one episode at a time
        self._halted = False
        self._failed: dict[str, Stopped] = {}  # the players that cannot go on, by name
        self._open = 0
        self._changed = asyncio.Event()
        self._expected: dict[Batch, list[str]] = {}  # the names of the episodes

    def _read(self) -> None:
        self.results = open_results(self.folder, self.suite)
        self.entrants = enter(self.results, self.folder, self.suite, self.size, self._players)
        self._preflight = Preflight(self.folder)
        own = {entrant.entry.folder for entrant in self.entrants}
        others = sum(entry.charged for entry in self.results.players if entry.folder not in own)
        spent = sum(entrant.total.charged for entrant in self.entrants) + self._preflight.spend.charged
        self.budget = Budget(self._cap, spent + others)

    def waits(self) -> list[Wait]:
        return self._runners["model"].waits() if self._runners else []

    def stop(self, stop: Stopped) -> None:
        """Start nothing more, and stop each episode once its calls in flight are written."""
        self.stopped, self._halted = stop if not self._halted else self.stopped, True
        for runner in set(self._runners.values()):
            runner.stop(stop)
        self._changed.set()

    def ranking(self) -> dict[str, Any]:
        """Of everyone in the folder, also those of earlier runs."""
        return ranking(self.suite.id, self.results.players, self.results.parts)

    async def run(
        self, dask: str | None = None, outside: Outside | None = None, address: Address = HERE
    ) -> None:
        """Afterwards `stopped` says why anything is unfinished.

        `outside` seats a program's own agents. Without it, people and remote programs get a server.
        """
        if dask is not None:
            require_extra("dask", "distributed", "--dask")
        with locked(self.folder):
            self._read()  # again, now that no other run can be adding to it
            async with AsyncExitStack() as stack:
                self._workers = stack.enter_context(ProcessPool(cores()))
                try:
                    await self._open_runners(stack, dask, outside, address)
                    store(self.folder / RESULTS_FILE, self.results)
                    await self._play_all()
                except Stopped as stop:
                    self.stop(stop)
                finally:
                    if (self.folder / RESULTS_FILE).exists():
                        self._store()

    async def _open_runners(
        self, stack: AsyncExitStack, dask: str | None, outside: Outside | None, address: Address
    ) -> None:
        admission = LocalAdmission(self.budget)
        services = Services(Gate(self.budget.cap, admission=admission), self._workers, outside)
        self._runners = dict.fromkeys(get_args(Kind), InLoop(await stack.enter_async_context(services)))
        if dask is not None:
            from arena.tournament.cluster.coordinator import cluster_at

            cluster = await stack.enter_async_context(cluster_at(dask, admission, self.on_note))
            self._runners |= {"model": cluster, "file": cluster}
        seats = [(game, entrant.settings) for entrant in self.entrants for game in self.suite.games]
        for game, player in seats:
            if player.kind in ("model", "file"):
                await self._runners[player.kind].check(player, game)
        await self._preflight.call_each(self._preflight.unchecked(seats), self._runners["model"])
        if outside is None and (invited := [each for each in self._players if each.kind in OUTSIDE]):
            from arena.tournament.remote_seats import RemoteSeats

            keys = Keys(games=list(self.suite.games), players={each.name: each.spec for each in invited})
            served = RemoteSeats(services, keys, self.on_note)
            await stack.enter_async_context(served.serving(invited, self.results.run, *address))
            self._runners |= dict.fromkeys(OUTSIDE, served)
            for invitation in served.invitations:
                self.on_note(f"{invitation.name} plays at {invitation.link}")

    async def _play_all(self) -> None:
        # More episodes than calls in flight would only push each other out of a server's prompt cache.
        in_flight = sum(each.settings.max_in_flight or _AT_ONCE for each in self.entrants)
        most, wanted = matches_that_fit(min(_AT_ONCE, in_flight), 3), batches(self.suite, self.size)
        scored = {each.entry.folder: {done.name for done in each.entry.episodes} for each in self.entrants}
        tasks: set[asyncio.Task[None]] = set()
        try:
            async for batch, episodes in self._made(wanted):
                self._expected[batch] = [episode.name for episode in episodes]
                for episode, entrant in ((one, other) for one in episodes for other in self.entrants):
                    if episode.name not in scored[entrant.entry.folder]:
                        await self._room(most)
                        self._open += 1
                        tasks.add(asyncio.create_task(self._see_through(entrant, episode, len(wanted))))
                if self._halted:
                    break
        finally:
            if tasks:  # their calls are paid for, whatever went wrong here
                await asyncio.wait(tasks)
        for task in tasks:
            task.result()

    async def _made(self, wanted: Sequence[Batch]) -> AsyncIterator[tuple[Batch, list[Episode]]]:
        ahead = [self._workers.submit(batch.episodes, self.suite) for batch in wanted[: cores()]]
        for number, batch in enumerate(wanted):
            ahead += [
                self._workers.submit(each.episodes, self.suite) for each in wanted[number + cores() :][:1]
            ]
            yield batch, await asyncio.wrap_future(ahead.pop(0))

    async def _room(self, most: int) -> None:
        """Under a cap, only as many episodes are open as the money left is likely to finish."""
        while not self._halted and self._open >= min(most, self._affordable() or most):
            self._changed.clear()
            await self._changed.wait()

    def _affordable(self) -> int | None:
        if self.budget.cap is None:
            return None
        paid = [spent for each in self.entrants for spent in each.spent.values() if spent.charged]
        if (calls := sum(each.calls for each in paid)) < _FIRST_UNDER_A_CAP:
            return _FIRST_UNDER_A_CAP
        allowed = _CALLS_ALLOWED * sum(each.charged for each in paid) / calls
        return max(1, int((self.budget.cap - self.budget.spent) / allowed))

    async def _see_through(self, entrant: Entrant, episode: Episode, batches_in_all: int) -> None:
        try:
            try:
                for _ in range(_RESTARTS):
                    if (
                        episode.name in entrant.finished
                        or self._halted
                        or entrant.settings.name in self._failed
                    ):
                        break
                    stop = (await self._play(entrant, episode)).stop
                    if stop and stop.reason not in (EPISODE_OVER, "worker"):
                        raise stop
            finally:
                self._open -= 1
                self._changed.set()
            if episode.name in entrant.finished and not (self._halted and self._interrupted()):
                scoring = self._workers.submit(score_file, self.suite, episode, entrant.path(episode.name))
                entrant.entry.episodes.append(await asyncio.wrap_future(scoring))
                self.on_progress(self._share_done(batches_in_all))
        except Stopped as stop:
            self._note_stop(entrant, episode, stop)

    def _interrupted(self) -> bool:
        return self.stopped is not None and self.stopped.reason == "interrupted"

    async def _play(self, entrant: Entrant, episode: Episode) -> Ending:
        path, player = entrant.path(episode.name), entrant.settings
        opening = episode.opening(self.suite, entrant.entry.folder, self.results.run)
        path.parent.mkdir(exist_ok=True)
        entrant.entry.ended = now()
        if player.kind == "bot":
            ending = await asyncio.wrap_future(
                self._workers.submit(play_with_bot, episode, player, opening, path)
            )
            if ending.stop is None or ending.stop.reason == EPISODE_OVER:
                entrant.finished.add(episode.name)
            return ending
        async with self._people[player.name] if player.kind == "human" else nullcontext():
            with WatchedFile(path, lambda _: None, self.stop) as file:
                try:
                    return await self._runners[player.kind].play(
                        job_of(episode, player), begin(file, opening), file
                    )
                finally:
                    entrant.note(episode.name, file.records)

    def _note_stop(self, entrant: Entrant, episode: Episode, stop: Stopped) -> None:
        """A refused request may be one episode's trouble. An outage or a bad key is that of the player."""
        name = entrant.settings.name
        if stop.reason == "budget":  # open episodes go on while a call still fits
            self.stopped, self._halted = self.stopped if self._halted else stop, True
        elif stop.reason in _ENDS_THE_RUN:
            self.stop(stop)
        elif name not in self._failed:
            self.stopped = self.stopped or Stopped(stop.reason, f"{name}: {stop}")
            self.on_note(f"{name} stopped in {episode.name}: {stop}")
            self._failed[name] = stop

    def _share_done(self, batches_in_all: int) -> float:
        known = sum(map(len, self._expected.values()))
        in_all = known * batches_in_all / len(self._expected) * len(self.entrants)
        return min(1.0, sum(len(entrant.entry.episodes) for entrant in self.entrants) / in_all)

    def _store(self) -> None:
        for entrant in self.entrants:
            entrant.update_entry(self.suite, self._expected)
        store(self.folder / RESULTS_FILE, self.results)
