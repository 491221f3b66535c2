"""Two ordeals for a match of models. Tests run them small, and benchmarks/ordeals.py at full size."""

import os
import subprocess
from collections import Counter
from random import Random
from time import sleep

from arena.record.prompts import all_prompts
from arena.record.read import read_transcript
from arena.record.replay import replay
from arena.record.spend import spend
from tests.support.matches import ARENA, play, run_arena
from tests.support.model_calls import moves_of
from tests.support.model_server import BREAKS, FAULTS, ModelServer, key_of
from tests.support.model_wires import PLAYERS

WIRES = ("openai", "anthropic", "gemini", "ollama")
SILENT = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
_ERRING = {"mistakes": 0.2, "speech": 30}


def play_through_faults(wire, game, options=None):
    """Check that a game in which 30% of requests fail is the game without faults. Returns counts."""
    provider, settings = PLAYERS[wire]
    with ModelServer(fault_kinds=FAULTS + BREAKS) as server:
        players = [server.player(provider, idle_timeout=0.25, patience=20, **settings)] * 4
        calm = play(game, players, 1, options)
        before, met = len(server.log()), Counter()
        while met.keys() != {None, *FAULTS, *BREAKS}:  # a short game may miss a kind of fault
            server.set(faults=0.3, seed=met.total())
            sent = len(server.log())
            stormy = play(game, players, 1, options)
            assert moves_of(stormy) == moves_of(calm)
            asked = [move for move in stormy.of("move") if move["source"] != "automatic"]
            assert {move["source"] for move in asked} == {"agent"}
            assert len(stormy.of("call")) == len(asked)
            assert len(stormy.of("request")) == len(stormy.of("call", "fault"))
            assert spend(stormy.records).charged >= sum(entry["billed"] for entry in server.log()[sent:])
            assert replay(stormy).state.result() is not None
            met = Counter(entry["fault"] for entry in server.log()[before:])
    return {
        "moves": len(calm.of("move")),
        "requests": met.total(),
        "failed": met.total() - met[None],
        "of them midway": sum(met[fault] for fault in BREAKS),
    }


def play_through_kills(folder, game, kills):
    """Check that a match killed at random moments has the same moves, and repeats only what was in flight."""
    path, rng = folder / f"{game}.jsonl", Random(1)
    with ModelServer(**_ERRING) as server:
        unbroken = play(game, [server.player(provider) for provider in WIRES], 3)
        needed = Counter(entry["key"] for entry in server.log())
    seats = [f"-p{provider}/m" for provider in WIRES]
    command = ["play", game, *seats, "--seed=3", f"--out={path}", "--with=price={input=1,output=4}"]
    with ModelServer(**_ERRING, latency=0.002) as server:
        stride = needed.total() // kills
        for moment in range(kills):
            target = max(moment * stride + rng.randint(1, max(1, stride - 5)), len(server.log()) + 1)
            _kill_at(target, command, server, folder, rng)
            command = ["resume", str(path)]
        server.set(hold_after=None, latency=0)
        assert run_arena(*command, env=server.env(), cwd=folder).returncode == 0
        received = Counter(entry["key"] for entry in server.log())
    transcript = read_transcript(path)
    settled = {record["request"] for record in transcript.of("call", "fault")}
    in_flight = Counter(
        key_of("m", [message["content"] for message in messages])
        for request, messages in all_prompts(transcript.records)
        if request["id"] not in settled
    )
    repeated = received - needed
    assert moves_of(transcript) == moves_of(unbroken)
    assert len(transcript.of("call")) == needed.total()
    assert replay(transcript).state.result() is not None
    assert repeated <= in_flight and in_flight.total() <= kills * len(WIRES)
    return {"calls": needed.total(), "in flight at a kill": in_flight.total(), "sent twice": repeated.total()}


def _kill_at(requests, command, server, folder, rng):
    server.set(hold_after=requests + 3)  # so that, however slow we are, the match cannot run far past it
    with subprocess.Popen([*ARENA, *command], env=os.environ | server.env(), cwd=folder, **SILENT) as process:
        try:
            assert server.wait_for(requests)
            sleep(rng.random() * 0.01)
            assert process.poll() is None
        finally:
            process.kill()
