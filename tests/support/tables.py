"""A real `arena serve` process, or its application in this process, and a client that plays a seat."""

import os
import re
import subprocess
from contextlib import asynccontextmanager, contextmanager
from itertools import count
from random import Random
from urllib.parse import urlsplit

import httpx

from arena.agents.services import Services
from arena.agents.settings import parse_player
from arena.match.seating import new_match
from arena.record.read import read_transcript
from arena.record.write import MemorySink
from arena.registry import find_game
from arena.seats.access import SeatAccess
from arena.seats.remote_player import remote_player
from arena.web.app import build_lobby_app
from arena.web.study.study import Study
from arena.web.table_store import TableStore
from tests.support.matches import ARENA

HOST_TOKEN = "host-token-of-the-tests"
QUICK = {"window_seconds": 0.01}


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def any_move(view, rng=None):
    return find_game(view["game"]).sample_move(view, rng or Random(view["step"])).model_dump()


def default_move(view):
    return find_game(view["game"]).default_move(view).model_dump()


def seed_with_a_takeover_to_stop(seats):
    deals = ((seed, find_game("boss").start(seats, seed).hands) for seed in count())
    return next(seed for seed, hands in deals if "stop" in hands[0] and "boss" in hands[1])


class Server:
    """`arena serve` in a process of its own. Its standard error goes to `log`."""

    host_token = HOST_TOKEN

    def __init__(self, out, arguments=(), env=None):
        self.out, self.arguments, self.env = out, arguments, env or {}
        self.log = out.with_name(f"{out.name}.log")
        self.url = None
        self.http = httpx.Client(timeout=90, trust_env=False)

    def start(self):
        """Again after `kill`, it takes the same port."""
        port = urlsplit(self.url).port if self.url else 0
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*ARENA, "serve", "--port", str(port), "--out", str(self.out), *map(str, self.arguments)],
                env={**os.environ, "ARENA_HOST_TOKEN": HOST_TOKEN, **self.env},
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )
        found = re.search(r"http://\S+", self.process.stdout.readline())
        assert found, self.log.read_text(encoding="utf-8")
        self.url = found[0]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def call(self, method, path, token=HOST_TOKEN, body=None, **query):
        return self.http.request(method, self.url + path, headers=bearing(token), json=body, params=query)

    def create(self, game, players, **fields):
        made = self.call("POST", "/api/tables", body={"game": game, "players": players, **QUICK, **fields})
        assert made.status_code == 200, made.text
        return made.json()

    def transcript(self, table):
        return read_transcript(self.out / f"{table['id']}.jsonl")


@contextmanager
def running_server(folder, *arguments, env=None):
    server = Server(folder / "tables", arguments, env)
    server.start()
    try:
        yield server
    finally:
        server.kill()
        server.http.close()
    assert "Traceback" not in server.log.read_text(encoding="utf-8")


class Client:
    """One token's requests to an application."""

    def __init__(self, http, token):
        self.http, self.token = http, token

    async def get(self, path="/api/seat", **query):
        return await self.http.get(path, headers=bearing(self.token), params=query)

    async def post(self, path, body, **query):
        return await self.http.post(path, headers=bearing(self.token), json=body, params=query)

    async def read(self, path="/api/seat", **query):
        response = await self.get(path, **query)
        assert response.status_code == 200, response.text
        return response.json()

    async def until(self, holds):
        """The first snapshot of which `holds` is true."""
        seen = await self.read(since="")
        while not holds(seen):
            seen = await self.read(since=seen["table"]["version"], wait=30)
        return seen

    async def asked(self):
        return await self.until(lambda seen: seen["decision"] or seen["result"])

    async def move(self, move, **beside):
        seen = await self.asked()
        response = await self.post(
            "/api/seat/move", {"decision": seen["decision"]["id"], "move": move, **beside}
        )
        assert response.status_code == 200, response.text

    async def play(self, choose=any_move, until=lambda seen: False):
        while not (seen := await self.until(lambda s: s["decision"] or s["result"] or until(s)))["result"]:
            if until(seen):
                break
            await self.move(choose(seen["view"]))
        return seen


class Hall(Client):
    """The host of an application that runs in this process."""

    def __init__(self, http, tables):
        super().__init__(http, HOST_TOKEN)
        self.tables = tables

    async def create(self, game, players, **fields):
        """The table, and its clients by seat (None: a spectator)."""
        made = await self.post("/api/tables", {"game": game, "players": players, **QUICK, **fields})
        assert made.status_code == 200, made.text
        made = made.json()
        tokens = {None: made["watch_token"], **{link["seat"]: link["token"] for link in made["seats"]}}
        return self.tables.find(made["id"]), {
            seat: Client(self.http, token) for seat, token in tokens.items()
        }

    async def row(self, table):
        return next(row for row in (await self.read("/api/tables"))["tables"] if row["id"] == table.id)


def client_of(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")


@asynccontextmanager
async def open_hall(folder, config=None, design=None):
    access = SeatAccess()
    tables = TableStore(folder, access, HOST_TOKEN, config)
    study = design and Study(design, tables)
    tables.restore()
    try:
        async with client_of(build_lobby_app(tables, study)) as http:
            yield Hall(http, tables)
    finally:
        await tables.aclose()
        if study:
            study.folder.close()


async def run_at_access(access, specs):
    """A short match whose seats are served as a tournament's are."""
    setup = find_game("furnace").setup(len(specs), {"rounds": 1})
    players = [parse_player(spec) for spec in specs]
    with (
        new_match(setup, players, Services(outside=remote_player), MemorySink()) as match,
        access.serve(match),
    ):
        return await match.run()
