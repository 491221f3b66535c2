"""One run of a tournament: read the folder, check the players, and play what is left."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from arena.agents.services import Services
from arena.analysis.planned import planned_matches
from arena.analysis.standings import Standings, standings
from arena.errors import Stopped, require_extra
from arena.providers.gate import Gate
from arena.providers.limits.admission import LocalAdmission
from arena.providers.limits.budget import Budget
from arena.providers.limits.waiting import Wait
from arena.record.plan import PLAN_FILE, PlannedMatch
from arena.support.machine import cores
from arena.support.text import count
from arena.support.workers import ProcessPool
from arena.tournament.dispatch import Dispatcher, Play
from arena.tournament.executors import InLoop, MatchRunner, play_scripted
from arena.tournament.file import OUTSIDE, load_tournament
from arena.tournament.folder import locked, store
from arena.tournament.match_queue import MatchQueue
from arena.tournament.open_files import matches_that_fit
from arena.tournament.status import Status, read_status

if TYPE_CHECKING:
    from arena.tournament.remote_seats import Invitation, RemoteSeats

_WATCH_SECONDS = 0.25


class Address(NamedTuple):
    host: str
    port: int
    public_url: str | None


@dataclass(frozen=True)
class Outcome:
    standings: Standings
    stopped: Stopped | None  # None: every match that can be played is finished
    folder: Path
    spent: float | None  # dollars over all runs of the folder; None if some price is unknown


async def run_tournament(
    file: str | Path | Mapping[str, Any],
    out: str | Path,
    *,
    dask: str | None = None,
    host: str = "127.0.0.1",
    port: int = 0,
    public_url: str | None = None,
    watch: Callable[["Run"], None] | None = None,
) -> Outcome:
    """Play a tournament, or the rest of it. Prints nothing; `watch` sees the run a few times a second.

    Bad input raises `InputError`. A run that stops for any other reason returns, and can be run again.
    The seats of `human` and `remote` players are served at `host` and `port`; their links name `public_url`.
    """
    if dask is not None:
        require_extra("dask", "distributed", "--dask")
    if public_url is not None:
        from arena.seats.server import checked_public_url

        public_url = checked_public_url(public_url)
    tournament, folder = load_tournament(file), Path(out)
    with locked(folder):
        run = Run(read_status(tournament, folder), folder)
        watching = asyncio.create_task(_keep_showing(run, watch)) if watch else None
        try:
            if watch:
                watch(run)
            await run.play(dask, Address(host, port, public_url))
        except Stopped as stop:
            run.stop(stop.reason, stop.message)
        finally:
            if watching and not watching.cancel():
                watching.result()
        if watch:
            watch(run)
        stopped = run.dispatcher.why_unfinished() if run.finished < run.total else None
        return Outcome(run.standings(), stopped, folder, run.spent)


async def _keep_showing(run: "Run", watch: Callable[["Run"], None]) -> None:
    while True:
        await asyncio.sleep(_WATCH_SECONDS)
        watch(run)


class Run:
    """What a dashboard can read, and `stop`."""

    def __init__(self, found: Status, folder: Path) -> None:
        self.status = found
        self.folder = folder
        self.total = found.played.finished + len(found.left)  # a dropped player's open matches do not count
        self.playing = False  # not while the players are checked
        self.notes = list(found.notes)  # only ever added to
        self.remote_seats: RemoteSeats | None = None
        self.budget = Budget(found.tournament.keys.budget, found.charged)
        self.dispatcher = Dispatcher(found.tournament, found.plan, folder, found.played, self.notes.append)
        self._runners: list[MatchRunner] = []

    @property
    def finished(self) -> int:
        return self.status.played.finished

    @property
    def invitations(self) -> list["Invitation"]:
        return self.remote_seats.invitations if self.remote_seats else []

    @property
    def running(self) -> int:
        return sum(len(queue.running) for queue in self.dispatcher.queues)

    @property
    def spent(self) -> float | None:
        return None if self.status.unpriced or self.dispatcher.counts["unpriced"] else self.budget.spent

    def waits(self) -> list[Wait]:
        return [wait for runner in self._runners for wait in runner.waits()]

    def standings(self, with_plan: bool = True) -> Standings:
        plan, summaries = self.status.plan, list(self.status.played.summaries.values())
        some_not_begun = with_plan and len(summaries) < sum(1 for _ in plan.matches())
        return standings(summaries, planned_matches(plan, self.folder) if some_not_begun else ())

    def stop(self, reason: str, message: str) -> None:
        """Let the calls in flight finish and be written, and then end the run."""
        self.dispatcher.stop(Stopped(reason, message))

    async def play(self, dask: str | None, address: Address) -> None:
        found, dispatcher = self.status, self.dispatcher
        kinds = _by_kind(found, on_cluster=dask is not None)
        async with AsyncExitStack() as stack:
            admission = LocalAdmission(self.budget)
            gate = Gate(self.budget.cap, admission=admission)
            bot_workers = stack.enter_context(ProcessPool(cores()))
            services = await stack.enter_async_context(Services(gate, bot_workers))
            runner: MatchRunner = self._opened(here := InLoop(services))
            if dask is not None and kinds["live"]:
                from arena.tournament.cluster.coordinator import cluster_at

                joined = cluster_at(dask, admission, self.notes.append)
                runner = self._opened(await stack.enter_async_context(joined))
            await self._check(kinds["live"], runner)
            await self._check(kinds["human"] + kinds["remote"], here)
            await self._call_models(runner)
            if dispatcher.halted:
                return
            store(self.folder / PLAN_FILE, found.plan)
            if self.budget.cap is not None:
                from arena.tournament.pacing import Pacer

                dispatcher.pacer = Pacer(found, self.budget)
            at_once = self._matches_at_once(kinds)
            self._add_queue(MatchQueue(at_once), kinds["live"], dispatcher.at(runner))
            self._add_scripted(kinds["scripted"], stack)
            if kinds["human"] or kinds["remote"]:
                await self._add_remote_seats(kinds, at_once, stack, services, address)
            self.playing = True
            await dispatcher.run()

    def _opened(self, runner: MatchRunner) -> MatchRunner:
        self._runners.append(runner)
        self.dispatcher.on_stop.append(runner.stop)
        if self.dispatcher.halted:
            runner.stop(self.dispatcher.halted)
        return runner

    async def _check(self, matches: Sequence[PlannedMatch], runner: MatchRunner) -> None:
        for game, player in self.status.tournament.entrants(matches):
            if player.kind in ("model", "file"):
                await runner.check(player, game)

    async def _call_models(self, runner: MatchRunner) -> None:
        found = self.status
        if unchecked := found.preflight.unchecked(found.tournament.entrants(found.left)):
            self.notes.append(f"Checking {count(len(unchecked), 'model')}, with one small call each.")
            await found.preflight.call_each(unchecked, runner)

    def _matches_at_once(self, kinds: Mapping[str, list[PlannedMatch]]) -> int:
        wanted = self.status.tournament.keys.concurrency
        queues = [len(kinds["live"]), len(kinds["remote"])]
        seats = max(game.seats for game in self.status.plan.games.values())
        # A socket for each seat, and two files, since a match that waits out an outage gives up its place.
        fit = matches_that_fit(min(wanted, max(*queues, 1)), (seats + 2) * max(1, sum(map(bool, queues))))
        if fit < min(wanted, max(queues)):
            allowed = count(fit, "match", "matches")
            self.notes.append(f"The limit of open files allows {allowed} at once; `ulimit -n` raises it.")
        return fit

    def _add_queue(self, queue: MatchQueue, matches: Sequence[PlannedMatch], play: Play) -> None:
        queue.pending.extend(matches)
        self.dispatcher.queues[queue] = play

    def _add_scripted(self, matches: Sequence[PlannedMatch], stack: AsyncExitStack) -> None:
        concurrency = self.status.tournament.keys.concurrency
        pool = stack.enter_context(ProcessPool(min(cores(), concurrency)))
        self.dispatcher.on_stop.append(lambda _: pool.request_stop())
        queue = MatchQueue(min(2 * cores(), concurrency))  # one more in line, so that no worker waits for us
        self._add_queue(queue, matches, lambda job: play_scripted(pool, job, job.match.path(self.folder)))

    async def _add_remote_seats(
        self,
        kinds: Mapping[str, list[PlannedMatch]],
        at_once: int,
        stack: AsyncExitStack,
        services: Services,
        address: Address,
    ) -> None:
        from arena.tournament.remote_seats import RemoteSeats

        entrants = self.status.tournament.entrants(kinds["human"] + kinds["remote"])
        invited = [player for _, player in entrants if player.kind in OUTSIDE]
        remote_seats = self.remote_seats = RemoteSeats(
            services, self.status.tournament.keys, self.notes.append
        )
        await stack.enter_async_context(remote_seats.serving(invited, self.status.plan.tournament, *address))
        self.dispatcher.on_stop.append(remote_seats.stop)
        people = [player.name for player in invited if player.kind == "human"]
        self._add_queue(MatchQueue(at_once, people), kinds["human"], self.dispatcher.at(remote_seats))
        self._add_queue(MatchQueue(at_once), kinds["remote"], self.dispatcher.at(remote_seats))


def _by_kind(found: Status, on_cluster: bool) -> dict[str, list[PlannedMatch]]:
    """Each kind has a queue of its own, so that a slow kind never holds up another."""
    kinds: dict[str, list[PlannedMatch]] = {"human": [], "remote": [], "live": [], "scripted": []}
    for match in found.left:
        seated = {player.kind for player in found.tournament.seated(match)}
        scripted = seated == {"bot"} and not on_cluster
        outside = "human" if "human" in seated else "remote" if "remote" in seated else ""
        kinds[outside or ("scripted" if scripted else "live")].append(match)
    return kinds
