"""People and remote programs in a tournament: each gets one token for all its matches."""

import asyncio
import hmac
import os
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import NamedTuple

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.record.transcript import Transcript
from arena.record.write import Sink
from arena.seats.access import SeatAccess
from arena.seats.server import serving
from arena.tournament.executors import InLoop
from arena.tournament.file import OUTSIDE, Keys
from arena.tournament.forfeits import ContestPlayer, Forfeits, TimeOuts
from arena.tournament.job import Ending, Job, play

_CLOCKS_TO_JOIN = 5  # a player's time to join, unless the file sets it
_POLL_SECONDS = 0.1


class Invitation(NamedTuple):
    name: str
    kind: str  # human or remote
    url: str  # of the seat API
    token: str

    @property
    def link(self) -> str:
        return f"{self.url}/table#{self.token}"


class RemoteSeats(InLoop):
    def __init__(self, services: Services, keys: Keys, note: Callable[[str], None]) -> None:
        super().__init__(services)
        self.access = SeatAccess()
        self.invitations: list[Invitation] = []
        self._keys = keys
        self._note = note
        self._forfeits = Forfeits(keys.forfeit_after, note)
        self._opened = monotonic()
        self._late: set[str] = set()

    @asynccontextmanager
    async def serving(
        self, players: Sequence[PlayerSettings], tournament: str, host: str, port: int, public_url: str | None
    ) -> AsyncIterator[None]:
        async with serving(self.access, host, port, public_url) as url:
            for name, kind in {player.name: player.kind for player in players}.items():
                token = self.access.invite(name, token=_lasting_token(tournament, name))
                self.invitations.append(Invitation(name, kind, public_url or url, token))
            yield
            await self.access.finish()

    def not_joined(self) -> list[str]:
        return [each.name for each in self.invitations if not self.access.has_joined(each.name)]

    async def play(self, job: Job, earlier: Transcript | None, sink: Sink) -> Ending:
        clocks = {
            seat: clock
            for seat, player in enumerate(job.players)
            if player.kind in OUTSIDE and (clock := player.timeout or self._keys.clock_seconds)
        }
        for seat, clock in clocks.items():
            await self._wait_to_join(job.match.players[seat], clock)
        time_outs = TimeOuts(self._forfeits, job.match.players, earlier.records if earlier else (), sink)
        services = replace(self.services, outside=lambda _: ContestPlayer(time_outs))
        return await play(job, earlier, time_outs, services, partial(self._served, clocks))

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
