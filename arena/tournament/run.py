"""One run of a tournament: read the folder, check the players, and play what is left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from arena.analysis.loading import LeftOut
from arena.analysis.planned import planned_matches
from arena.analysis.standings import Standings, standings
from arena.analysis.summary import summarise
from arena.errors import Stopped
from arena.record.format import Record
from arena.record.header import new_header
from arena.record.ledger import Ledger
from arena.record.plan import MATCHES_FOLDER, PLAN_FILE, PlannedMatch
from arena.running.folder import locked, make_folder, store
from arena.running.job import Job
from arena.running.runner import Runner, Work
from arena.support.machine import cores
from arena.tournament.file import load_tournament
from arena.tournament.status import read_status


class Address(NamedTuple):
    """Where the seats of `human` and `remote` players are served, and what their links name."""

    host: str = "127.0.0.1"
    port: int = 0
    public_url: str | None = None


@dataclass(frozen=True)
class TournamentEnd:
    standings: Standings
    stopped: Stopped | None  # None: every match that can be played is finished
    spent: float | None  # dollars over all runs of the folder; None if some price is unknown


class TournamentRun:
    """Making one checks the file, and writes nothing."""

    def __init__(self, file: str | Path | Mapping[str, Any], out: str | Path) -> None:
        self._tournament, self.folder = load_tournament(file), Path(out)
        self.runner = Runner(self._tournament.keys.budget)

    async def play(self, dask: str | None = None, address: Address | None = None) -> TournamentEnd:
        """Bad input raises `InputError`. A run that stops for another reason returns, and can be resumed."""
        runner, address = self.runner, address or Address()
        if address.public_url is not None:
            from arena.seats.server import checked_public_url

            address = address._replace(public_url=checked_public_url(address.public_url))
        with locked(self.folder):
            make_folder(self.folder / MATCHES_FOLDER)
            self._found = found = read_status(self._tournament, self.folder)
            runner.charge(found.earlier)
            runner.notes += found.notes
            async with runner.opened(dask):
                await self._play_what_is_left(address, on_cluster=dask is not None)
            return TournamentEnd(self.standings(), runner.stopped, runner.spent)

    def standings(self, with_plan: bool = True) -> Standings:
        plan, summaries = self._found.plan, list(self._found.played.summaries.values())
        some_not_begun = with_plan and len(summaries) < sum(1 for _ in plan.matches())
        planned = planned_matches(plan, self.folder) if some_not_begun else ()
        lost = sum(Ledger(self.folder).lost().values()) if with_plan else 0.0
        return standings(summaries, planned, LeftOut(lost=lost))

    async def _play_what_is_left(self, address: Address, on_cluster: bool) -> None:
        runner, found, keys = self.runner, self._found, self._tournament.keys
        kinds = self._by_kind(on_cluster)
        with_outsiders = found.tournament.entrants(kinds["human"] + kinds["remote"])
        await runner.check(found.tournament.entrants(kinds["live"]))
        await runner.check(with_outsiders, here=True)
        if models := [each for each in found.tournament.entrants(found.left) if each[1].kind == "model"]:
            from arena.running.preflight import preflight

            await preflight(runner, self.folder, models)
        if runner.halted:
            raise runner.halted
        store(self.folder / PLAN_FILE, found.plan)
        if keys.budget is not None:
            from arena.tournament.pacing import BlockPacer

            runner.pacer = BlockPacer(found, runner.budget)
        if with_outsiders:
            from arena.tournament.remote_seats import serve_seats

            await serve_seats(
                runner, (who for _, who in with_outsiders), found.plan.tournament, address, keys
            )
        runner.add((), 0, done=found.played.finished)
        for kind, matches in kinds.items():
            # Bots keep every core busy, with one more match in line so that no worker waits for us.
            at_once = min(2 * cores(), keys.concurrency) if kind == "scripted" else keys.concurrency
            runner.add(map(self._work, matches), at_once)
        await runner.run()

    def _by_kind(self, on_cluster: bool) -> dict[str, list[PlannedMatch]]:
        """Each kind has a lane of its own, so that a slow kind never holds up another."""
        kinds: dict[str, list[PlannedMatch]] = {"live": [], "scripted": [], "human": [], "remote": []}
        for match in self._found.left:
            seated = {player.kind for player in self._found.tournament.seated(match)}
            scripted = seated == {"bot"} and not on_cluster
            outside = "human" if "human" in seated else "remote" if "remote" in seated else ""
            kinds[outside or ("scripted" if scripted else "live")].append(match)
        return kinds

    def _work(self, match: PlannedMatch) -> Work:
        players, begun = self._found.tournament.seated(match), match.name in self._found.played.summaries
        return Work(match.name, players, partial(self._play_match, match), begun)

    async def _play_match(self, match: PlannedMatch) -> None:
        found, terms = self._found, self._found.plan.terms(match)
        planned = [dict(terms.players[name]) for name in match.players]
        job, opening = (
            Job(found.tournament.seated(match), planned, terms.rules),
            [self._header(match, planned)],
        )

        def count_usage(records: Sequence[Record]) -> None:
            self.runner.notes += found.played.usage.add(match, records)

        path = match.path(self.folder)
        summary, stop = await self.runner.play(job, path, opening, found.ledger, summarise, count_usage)
        found.played.add(match, summary)
        if stop and not summary.finished:
            raise stop

    def _header(self, match: PlannedMatch, players: Sequence[Record]) -> Record:
        plan = self._found.plan
        place: Record = {"match_id": match.id, "tournament": match.tournament}
        place |= {"block": match.block, "rotation": match.rotation}
        if match.run:
            place["run"] = match.run
        if (block := plan.games[match.game].blocks[match.block]).fresh_seeds:
            place["block_seed"] = block.seed
        if match.condition:
            place |= {"condition": match.condition, "baseline": match.condition == plan.conditions[0]}
        setup = self._found.tournament.tables[match.game][match.condition].setup
        return new_header(setup, players, match.seed, **place)
