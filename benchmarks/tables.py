"""How soon a move reaches the other seats, with many tables in play at one `arena serve`.

    python -m benchmarks.tables [--tables 100] [--seconds 60] [--think 2]

Each table is a game of boss with three seats. Each seat holds a request open as the page does, and thinks
for a random time before each move. A sample runs from just before a move is sent until another seat of
that table has read the news of it. Moves in a hidden window are left out: they reach nobody, by design.
One table is measured first, so that the ratio shows what the load costs on this machine.
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from statistics import median, quantiles
from time import perf_counter
from typing import Any

from arena.registry import find_game
from arena.seats.tokens import new_token

SEATS = 3
TARGET_MILLISECONDS = 100


class Connection:
    """Bare HTTP, since a full client would take more of the machine than the server does."""

    def __init__(self, port: int, token: str) -> None:
        self.port, self.token = port, token
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def call(self, method: str, path: str, body: object = None) -> Any:
        reader, writer = self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        content = b"" if body is None else json.dumps(body).encode()
        headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {self.token}\r\nContent-Length: {len(content)}"
        writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode() + content)
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        answer = await reader.readexactly(int(head.partition("content-length:")[2].split()[0]))
        if not head.startswith("http/1.1 200"):
            raise RuntimeError(f"{method} {path}: {answer.decode()}")
        return json.loads(answer)

    def close(self) -> None:
        if self.streams:
            self.streams[1].close()


@dataclass
class Run:
    port: int
    think: float
    rng: Random = field(default_factory=lambda: Random(1))
    delays: list[float] = field(default_factory=list)
    moves: int = 0
    connected: int = 0


async def sit(run: Run, group: asyncio.TaskGroup, link: Any, unheard: list[dict[Any, float]]) -> None:
    """`unheard[seat]` holds when each move was sent, by step and mover, until that seat has news of it."""
    seat = link["seat"]
    listening, moving = Connection(run.port, link["token"]), Connection(run.port, link["token"])

    async def answer(seen: Any) -> None:
        await asyncio.sleep(run.rng.uniform(0, 2 * run.think))
        move = find_game("boss").sample_move(seen["view"], run.rng).model_dump()
        if seen["table"]["waiting"] is not None:
            for other in set(range(SEATS)) - {seat}:
                unheard[other][seen["view"]["step"], seat] = perf_counter()
        run.moves += 1
        async with one_at_a_time:
            await moving.call("POST", "/api/seat/move", {"decision": seen["decision"]["id"], "move": move})

    one_at_a_time = asyncio.Lock()
    after, version, answered = 0, "", None
    run.connected += 1
    try:
        while True:
            seen = await listening.call("GET", f"/api/seat?after={after}&since={version}&wait=25")
            now, after, version = perf_counter(), after + len(seen["events"]), seen["table"]["version"]
            for step, mover in list(unheard[seat]):
                if seen["view"]["step"] > step or mover not in seen["table"]["waiting"]:
                    run.delays.append(1000 * (now - unheard[seat].pop((step, mover))))
            if seen["result"]:
                run.connected -= 1
                return
            if seen["decision"] and seen["decision"]["id"] != answered:
                answered = seen["decision"]["id"]
                group.create_task(answer(seen))
    finally:
        listening.close()
        moving.close()


async def measure(
    port: int, host_token: str, tables: int, seconds: float, think: float, turns: int = 150
) -> Run:
    run, host = Run(port, think), Connection(port, host_token)
    wanted = {"game": "boss", "players": ["human"] * SEATS, "window_seconds": max(0.01, think / 2)}
    wanted["options"] = {"max_turns": turns}
    made = [await host.call("POST", "/api/tables", {**wanted, "seed": seed}) for seed in range(tables)]
    host.close()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for table in made:
                unheard: list[dict[Any, float]] = [{} for _ in range(SEATS)]
                for link in table["seats"]:
                    group.create_task(sit(run, group, link, unheard))
    return run


def report(label: str, run: Run, seconds: float) -> float:
    slow = quantiles(run.delays, n=100)
    print(
        f"{label}: {run.connected} seats connected at the end, {run.moves / seconds:.0f} moves a second, "
        f"{len(run.delays):,} samples; median {median(run.delays):.1f} ms, "
        f"95th percentile {slow[94]:.1f} ms, 99th {slow[98]:.1f} ms"
    )
    return slow[94]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--think", type=float, default=2, help="mean seconds before a move")
    given = parser.parse_args()
    token = new_token()
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "arena", "serve", "--port", "0", "--out", folder]
        environment = {**os.environ, "ARENA_HOST_TOKEN": token}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                assert server.stdout
                port = int(re.findall(r"\d+", server.stdout.readline())[-1])
                short = given.seconds / 4
                alone = report("1 table", asyncio.run(measure(port, token, 1, short, 0.15)), short)
                run = asyncio.run(measure(port, token, given.tables, given.seconds, given.think))
                loaded = report(f"{given.tables} tables", run, given.seconds)
            finally:
                server.kill()
    print(f"95th percentile over one table's: {loaded / alone:.1f}")
    print(f"95th percentile over {TARGET_MILLISECONDS} ms: {loaded / TARGET_MILLISECONDS:.2f}")


if __name__ == "__main__":
    main()
