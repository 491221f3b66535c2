"""Every request of a match, with its reply or its fault, as data for the replay viewer."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from arena.engine.errors import InputError
from arena.record.format import PAID, Record
from arena.record.prompts import all_prompts
from arena.record.spend import Spend, dollars, spend
from arena.record.transcript import Transcript
from arena.viewer.account import Data


def requests_data(transcript: Transcript) -> Data:
    """A prompt is a list of numbers in `paragraphs`, since prompts repeat most of each other."""
    paragraphs: dict[str, int] = {}

    def numbered(text: str) -> list[int]:
        return [paragraphs.setdefault(part, len(paragraphs)) for part in text.split("\n\n")]

    sent: dict[int, list[Any]] = {}
    with suppress(InputError):  # a damaged prompt must not hide the replies
        for request, messages in all_prompts(transcript.records):
            sent[request["id"]] = [[message["role"], numbered(message["content"])] for message in messages]
    by_request, by_answer = defaultdict(list), defaultdict(list)
    for record in transcript.of(*PAID):
        by_request[record["id" if record["record"] == "request" else "request"]].append(record)
        by_answer[f"{record['step']}.{record['seat']}"].append(record)
    return {
        "requests": [{**_request(records), "prompt": sent.get(id_)} for id_, records in by_request.items()],
        "costs": {answer: _cost(spend(records)) for answer, records in by_answer.items()},
        "paragraphs": list(paragraphs),
    }


def _request(records: list[Record]) -> Data:
    """From the request, and the call or fault that settled it if there is one."""
    last, spent = records[-1], spend(records)
    call = last if last["record"] == "call" else {}
    facts = [call["model"], f"{call['latency']:.1f} s"] if call else []
    return {
        "step": last["step"],
        "seat": last["seat"],
        "facts": " · ".join(filter(None, [*facts, _tokens(spent), _cost(spent)])),
        "problem": _problem(last),
        "reply": call.get("reply"),
        "reasoning": call.get("reasoning"),
    }


def _problem(last: Record) -> Data | None:
    if last["record"] == "request":
        return {"title": "No reply", "text": "Play stopped or went on before a reply came."}
    if last["record"] == "fault":
        kind = f" ({last['kind']})" if last.get("kind") else ""
        return {"title": ("Turned down" if last["refused"] else "Failed") + kind, "text": last["reason"]}
    if last.get("late"):
        return {"title": "Too late", "text": "The move had been made without this reply."}
    problem = last["problem"]
    return problem and {"title": f"Refused as {problem['kind'].replace('_', ' ')}", "text": problem["reason"]}


def _tokens(spent: Spend) -> str:
    def counted(tokens: int | None, way: str, part: int | None, kind: str) -> str:
        return f"{'?' if tokens is None else f'{tokens:,}'} {way}" + (f" ({part:,} {kind})" if part else "")

    if spent.input is None and spent.output is None:
        return "tokens not reported" * bool(spent.calls)
    read = counted(spent.input, "tokens in", spent.cached, "cached")
    return f"{read}, {counted(spent.output, 'out', spent.reasoning, 'reasoning')}"


def _cost(spent: Spend) -> str:
    """As the report counts it: a request with no reply may be billed, up to what was reserved for it."""
    if spent.cost is None:
        return "cost unknown"
    if spent.assumed == spent.cost > 0:
        return f"{dollars(spent.cost)} assumed"
    return dollars(spent.cost) + f", of which {dollars(spent.assumed)} assumed" * bool(spent.assumed)
