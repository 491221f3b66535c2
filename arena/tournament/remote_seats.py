"""People and remote programs in a tournament: each gets one token for all its matches."""

import asyncio
import hmac
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from time import monotonic

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.record.transcript import Transcript
from arena.record.write import Sink
from arena.running.executors import InLoop
from arena.running.job import Job, play
from arena.running.runner import OUTSIDE, Runner
from arena.seats.access import SeatAccess
from arena.seats.server import serving
from arena.tournament.file import TournamentKeys
from arena.tournament.forfeits import ContestPlayer, Forfeits, TimeOuts

_CLOCKS_TO_JOIN = 5  # a player's time to join, unless the file sets it
_POLL_SECONDS = 0.1


async def serve_seats(
    runner: Runner,
    players: Iterable[PlayerSettings],
    run_id: str,
    address: tuple[str, int, str | None],
    keys: TournamentKeys | None = None,
) -> None:
    """Invite the people and remote programs among these players, for as long as the runner is opened.

    `address` is the host, the port and the public URL. `keys` has the clocks of a contest.
    """
    keys = keys or TournamentKeys.model_construct(games=[], players={})
    seats = _RemoteSeats(runner.services, keys, runner.note)
    url = await runner.stack.enter_async_context(serving(seats.access, *address))
    runner.stack.push_async_callback(seats.access.finish)
    invited, url = {each.name: each.kind for each in players if each.kind in OUTSIDE}, address[2] or url
    for name, kind in invited.items():
        token = seats.access.invite(name, token=_lasting_token(run_id, name))
        seat_api = f" or at {url}/api/seats with the token {token}" * (kind == "remote")
        runner.note(f"{name} plays at {url}/table#{token}{seat_api}")
    runner.not_joined = lambda: [name for name in invited if not seats.access.has_joined(name)]
    runner.people_watch = "human" in invited.values()
    runner.seat_outsiders_at(seats)


class _RemoteSeats(InLoop):
    def __init__(self, services: Services, keys: TournamentKeys, note: Callable[[str], None]) -> None:
        super().__init__(services)
        self.access = SeatAccess()
        self._keys = keys
        self._note = note
        self._forfeits = Forfeits(keys.forfeit_after, note)
        self._opened = monotonic()
        self._late: set[str] = set()

    async def play(self, sink: Sink, job: Job, so_far: Transcript) -> None:
        clocks = {
            seat: clock
            for seat, player in job.seated.items()
            if player.kind in OUTSIDE and (clock := player.timeout or self._keys.clock_seconds)
        }
        for seat, clock in clocks.items():
            await self._wait_to_join(job.players[seat].name, clock)
        time_outs = TimeOuts(self._forfeits, [player.name for player in job.players], so_far.records, sink)
        services = replace(self.services, outside=lambda _: ContestPlayer(time_outs))
        await play(job, so_far, time_outs, services, partial(self._served, clocks))

    async def _wait_to_join(self, name: str, clock: float) -> None:
        """The host needs a moment to hand out the links."""
        seconds = _CLOCKS_TO_JOIN * clock if self._keys.join_seconds is None else self._keys.join_seconds
        while not (self.access.has_joined(name) or self._stop or name in self._late):
            if monotonic() >= self._opened + seconds:
                self._late.add(name)
                self._note(f"{name} has not joined in {seconds:g} s, so its matches start without it.")
            await asyncio.sleep(_POLL_SECONDS)

    @contextmanager
    def _served(self, clocks: dict[int, float], match: Match) -> Iterator[None]:
        with self.while_open(match), self.access.serve(match, clocks):
            yield

    def stop(self, stop: Stopped) -> None:
        super().stop(stop)
        self.access.halt(stop.reason, stop.message)


def _lasting_token(tournament: str, name: str) -> str | None:
    """Tokens are never stored, as folders get published. With a host's token they are the same each run."""
    if secret := os.environ.get("ARENA_HOST_TOKEN"):
        return hmac.new(secret.encode(), f"{tournament}/{name}".encode(), "sha256").hexdigest()[:32]
    return None
