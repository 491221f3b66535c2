"""Transcripts that hold only a header, a few records and a result, for tests of scoring."""

import itertools
import random

from arena.analysis.summary import summarise
from arena.engine.state import Result
from arena.record.read import parse_transcript
from arena.record.write import encode

_ids = itertools.count()


def seated(player):
    """`name`, or `name#identity`."""
    name, _, identity = player.partition("#")
    return {"name": name, "spec": name, "identity": identity or name, "settings": {}}


def records(players, scores=None, between=(), **header):
    """With no scores the match is unfinished. Its game, `ledger`, is not installed."""
    number = next(_ids)
    first = {
        "record": "header",
        "format": 1,
        "match_id": f"m{number}",
        "game": "ledger",
        "seed": number,
        "options": {},
        "players": [seated(player) for player in players],
        "content": {},
        "content_hash": "c0",
        "versions": {"package": "0", "rules": 1},
        **header,
    }
    ending = [{"record": "result", **Result.highest_wins(scores, "over")._asdict()}] if scores else []
    return [first, *between, *ending]


def match(*arguments, **keywords):
    return summarise(parse_transcript(encode(records(*arguments, **keywords))))


def save(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode(lines))
    return path


def block_records(skills, blocks, noise=10, seed=0, first=0, **header):
    """Blocks of everyone in `skills`, who each score their skill and some noise."""
    rng, names = random.Random(seed), list(skills)
    for number in range(first, first + blocks):
        for rotation in range(len(names)):
            players = names[rotation:] + names[:rotation]
            scores = [skills[name] + rng.randint(0, noise) for name in players]
            yield records(players, scores, seed=number, block=number, rotation=rotation, **header)


def in_blocks(*arguments, **keywords):
    return [summarise(parse_transcript(encode(each))) for each in block_records(*arguments, **keywords)]


def move(seat, step=0, source="agent", **more):
    said = {"say": "", "to": [], "note": "", "legal": ["pass"], "decision": "turn", "move": {"type": "pass"}}
    return {"record": "move", "step": step, "seat": seat, **said, "source": source, **more}


def request(seat, number, step=0, reserved=1.0):
    return {
        "record": "request",
        "step": step,
        "seat": seat,
        "id": number,
        "attempt": 0,
        "prompt": [],
        "reserved": reserved,
    }


def paid_call(seat, number, cost, step=0, mode="schema", model="m"):
    usage = {"input": 10, "cached": 0, "cache_write": 0, "output": 5, "reasoning": 0}
    reply = {"reply": "", "reasoning": "", "model": model, "mode": mode, "latency": 0.1, "problem": None}
    call = {"record": "call", "step": step, "seat": seat, "request": number, "attempt": 0, **reply}
    return [request(seat, number, step), {**call, "usage": usage, "cost": cost}]


def outage(seat, step=0, reason="outage"):
    fault = {"record": "fault", "step": step, "seat": seat, "request": 99, "reason": "503", "refused": True}
    return [
        request(seat, 99, step),
        fault,
        {"record": "stopped", "step": step, "reason": reason, "message": ""},
    ]


def seat_change(seat, player, step=0):
    return {"record": "seat_change", "step": step, "seat": seat, "player": seated(player)}
