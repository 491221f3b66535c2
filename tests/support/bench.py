"""A bench that is small enough for a test."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import arena
from arena.agents.settings import PlayerSettings, parse_player
from arena.benching import episodes, run, suite
from arena.record.prompts import all_prompts
from tests.support.model_server import PRICE, key_of

SHORT = {"boss": (suite.Stage(4, "deal_done"),), "furnace": (suite.Stage(2, "round_ended"),)}


def shrink(monkeypatch, blocks=3, drills=False, only=None):
    """`quick` gets so many blocks of each game, and `standard` one more. Each is one deal or round."""
    sizes = {"quick": blocks, "standard": blocks + 1, "large": blocks + 2}
    games = {
        game: replace(
            bench, stages=SHORT[game], order=(0,), blocks=sizes, drills=bench.drills if drills else ()
        )
        for game, bench in suite.Suite().games.items()
        if only in (None, game)
    }
    monkeypatch.setattr(suite, "_games_of", lambda version: games)
    # A worker process would see the whole suite.
    monkeypatch.setattr(run, "ProcessPool", lambda size: ThreadPoolExecutor(1))
    monkeypatch.setattr(episodes, "DRILL_PAIRS", dict.fromkeys(sizes, 1))


def run_bench(players, folder, size="quick", budget=None, secret="", **keywords):
    settings = [each if isinstance(each, PlayerSettings) else parse_player(each) for each in players]
    bench = run.BenchRun(settings, folder, suite.Suite(secret=secret), size, budget)
    asyncio.run(bench.run(**keywords))
    return bench


def bench_command(server, folder, size):
    price = f"price={{input = {PRICE['input']}, output = {PRICE['output']}}}"
    settings = ["--with", price, "--with", f"base_url={server.base_url()}"]
    return ["bench", "openai/m", "--size", size, "--out", str(folder), "--json", *settings]


def calls_in_flight(folder):
    """By the server's key, the requests that have no reply in the folder's transcripts."""
    found = Counter()
    for transcript in (arena.load(path) for path in folder.glob("matches/*/*.jsonl") if path.stat().st_size):
        settled = {record["request"] for record in transcript.of("call", "fault")}
        for request, messages in all_prompts(transcript.records):
            found[key_of("m", [each["content"] for each in messages])] += request["id"] not in settled
    return found
