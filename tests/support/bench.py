"""Benches for tests, and a suite that is small enough for one."""

import asyncio
import json

from arena.agents.settings import PlayerSettings, parse_player
from arena.benching.positions import suite
from arena.benching.run import BenchRun
from arena.benching.words.pairs import BATCHES
from arena.record.calls import read_calls, sealed
from arena.record.write import encode
from tests.support.model_server import PRICE


def shrink(monkeypatch, quick=36):
    """`quick` gets so many positions, and each larger size four more. No size has any words."""
    for more, size in enumerate(suite.SIZES):
        monkeypatch.setitem(suite.POSITIONS, size, quick + 4 * more)
        monkeypatch.setitem(BATCHES, size, 0)


def bench_run(players, folder, size="quick", budget=None, secret="", listeners=(), judge=None):
    """Players are specs or settings."""
    named = {"player": players, "listener": listeners, "judge": [judge] if judge else []}
    entrants = [
        (role, each if isinstance(each, PlayerSettings) else parse_player(each))
        for role in named
        for each in named[role]
    ]
    return BenchRun(entrants, folder, suite.Suite.named(f"2:{secret}" if secret else "2"), size, budget)


def run_bench(players, folder, **keywords):
    """The ranking, with `stopped` as `arena bench --json` gives its reason."""
    run = bench_run(players, folder, **keywords)
    ranking = asyncio.run(run.run())
    return {**ranking, "stopped": run.runner.stopped and run.runner.stopped.reason}


def rows(ranking):
    return {row["name"]: row for row in ranking["players"]}


def bench_command(server, folder, *players, size="quick"):
    price = f"price={{input = {PRICE['input']}, output = {PRICE['output']}}}"
    settings = ["--with", price, "--with", f"base_url={server.base_url()}"]
    return ["bench", *(players or ["openai/m"]), "--size", size, "--out", str(folder), "--json", *settings]


def sheet_of(folder, name):
    """The file of the player with this name."""
    files = sorted(folder.glob("calls/*.calls"))
    return next(file for file in files if read_calls(file).records[0]["player"]["name"] == name)


def forge(file, change):
    """Change a sheet's list of records, and seal them again, as a careful forger would."""
    records = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
    for record in records:
        del record["seal"]
    change(records)
    file.write_bytes(encode(sealed(records)))
