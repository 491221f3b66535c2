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
from arena.tournament.executors import InLoop
from arena.web.desk import Desk
from arena.web.outside import outside_player
from arena.web.server import serving


class Invitation(NamedTuple):
    name: str
    kind: str  # human or remote
    url: str  # of the seat API
    token: str

    @property
    def link(self) -> str:
        return f"{self.url}/table#{self.token}"


class Guests(InLoop):
    def __init__(self, services: Services) -> None:
        super().__init__(replace(services, outside=outside_player))
        self.desk = Desk()
        self.invitations: list[Invitation] = []

    @contextmanager
    def while_open(self, match: Match) -> Iterator[None]:
        with super().while_open(match), self.desk.serve(match):
            yield

    def stop(self, stop: Stopped) -> None:
        super().stop(stop)
        self.desk.halt(stop.reason, stop.message)


@asynccontextmanager
async def hosting(
    players: Iterable[PlayerSettings], tournament: str, services: Services, host: str, port: int
) -> AsyncIterator[Guests]:
    guests = Guests(services)
    async with serving(guests.desk, host=host, port=port) as url:
        for name, kind in {player.name: player.kind for player in players}.items():
            token = guests.desk.invite(name, token=_lasting_token(tournament, name))
            guests.invitations.append(Invitation(name, kind, url, token))
        yield guests
        await guests.desk.finish()


def _lasting_token(tournament: str, name: str) -> str | None:
    """Tokens are never stored, as folders get published. With a host's token they are the same each run."""
    if secret := os.environ.get("ARENA_HOST_TOKEN"):
        return hmac.new(secret.encode(), f"{tournament}/{name}".encode(), "sha256").hexdigest()[:32]
    return None
