"""People and remote programs in a tournament: each gets one token for all its matches."""

import hmac
import os
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from typing import NamedTuple

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.seats.access import SeatAccess
from arena.seats.remote_player import remote_player
from arena.seats.server import serving
from arena.tournament.executors import InLoop


class Invitation(NamedTuple):
    name: str
    kind: str  # human or remote
    url: str  # of the seat API
    token: str

    @property
    def link(self) -> str:
        return f"{self.url}/table#{self.token}"


class RemoteSeats(InLoop):
    def __init__(self, services: Services) -> None:
        super().__init__(replace(services, outside=remote_player))
        self.access = SeatAccess()
        self.invitations: list[Invitation] = []

    @contextmanager
    def while_open(self, match: Match) -> Iterator[None]:
        with super().while_open(match), self.access.serve(match):
            yield

    def stop(self, stop: Stopped) -> None:
        super().stop(stop)
        self.access.halt(stop.reason, stop.message)


@asynccontextmanager
async def hosting(
    players: Iterable[PlayerSettings], tournament: str, services: Services, host: str, port: int
) -> AsyncIterator[RemoteSeats]:
    remote_seats = RemoteSeats(services)
    async with serving(remote_seats.access, host=host, port=port) as url:
        for name, kind in {player.name: player.kind for player in players}.items():
            token = remote_seats.access.invite(name, token=_lasting_token(tournament, name))
            remote_seats.invitations.append(Invitation(name, kind, url, token))
        yield remote_seats
        await remote_seats.access.finish()


def _lasting_token(tournament: str, name: str) -> str | None:
    """Tokens are never stored, as folders get published. With a host's token they are the same each run."""
    if secret := os.environ.get("ARENA_HOST_TOKEN"):
        return hmac.new(secret.encode(), f"{tournament}/{name}".encode(), "sha256").hexdigest()[:32]
    return None
