"""What can be measured in any game: outcomes, speech, the quality of replies, and cost."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.analysis.metrics.definitions import GameMetrics, Meeting, PairsOf, metric
from arena.analysis.metrics.estimators import Sample
from arena.record.format import DEFAULTED, PAID, Record
from arena.record.spend import spend_by_seat
from arena.record.transcript import Transcript

Samples = Iterator[Sample]


@dataclass(frozen=True)
class MatchLog:
    seats: int
    talk: str
    scores: Sequence[int]
    last_step: int
    asked: list[Record]  # the moves that a player was asked for, so not the forced ones
    heard: list[Record]  # those of them whose speech was heard
    messages: list[Record]  # those again, and free chat
    lapsed: set[tuple[int, int]]  # step and seat
    paid: list[Record]
    calls: list[Record]


def read(transcript: Transcript) -> MatchLog:
    header = transcript.header
    asked, paid, chats, spoken, lapsed = [], [], [], set(), set()
    for record in transcript.records:
        kind = record["record"]
        if kind == "event":
            event = record["event"]
            if event["type"] == "speech":
                spoken.add(event["id"])
            elif event["type"] == "lapsed" and "seat" in event:
                lapsed.add((event.get("given_at", record["step"]), event["seat"]))
        elif kind == "move" and record["source"] != "forced":
            asked.append(record)
        elif kind == "chat":
            chats.append(record)
        elif kind in PAID:
            paid.append(record)
    heard = [move for move in asked if move["say"] and f"{move['step']}.{move['seat']}" in spoken]
    return MatchLog(
        seats=len(header["players"]),
        talk=header["options"].get("talk", "private"),
        scores=transcript.result["scores"] if transcript.result else (),
        last_step=transcript.last_step,
        asked=asked,
        heard=heard,
        messages=heard + [chat for chat in chats if chat["id"] not in forced_speech(header)],
        lapsed=lapsed,
        paid=paid,
        calls=[record for record in paid if record["record"] == "call"],
    )


def forced_speech(header: Record) -> Sequence[str]:
    """The ids of the chat that a fork put in a seat's mouth."""
    ids: Sequence[str] = header.get("parent", {}).get("forced_speech", ())
    return ids


def gini(amounts: Sequence[float]) -> float:
    """0 when all are equal, and (n - 1) / n when one of n has everything."""
    total, n = sum(amounts), len(amounts)
    spread = sum((2 * place - n + 1) * amount for place, amount in enumerate(sorted(amounts)))
    return spread / (n * total) if total else 0.0


@metric("Score over the table's mean", "gap", "matches")
def score_lead(log: MatchLog) -> Samples:
    """Its final score less the mean score of its table."""
    for seat, score in enumerate(log.scores):
        yield Sample(seat, log.last_step, score - sum(log.scores) / log.seats)


@metric("Welfare of its tables", "number", "matches")
def welfare(log: MatchLog) -> Samples:
    """The geometric mean of all the final scores at its table, which is 0 if any seat has 0."""
    if log.scores and min(log.scores) >= 0:
        mean = math.exp(sum(map(math.log, log.scores)) / log.seats) if all(log.scores) else 0
        yield from (Sample(seat, log.last_step, mean) for seat in range(log.seats))


@metric("Inequality of its tables", "number", "matches")
def table_gini(log: MatchLog) -> Samples:
    """The Gini coefficient of the final scores at its table."""
    if log.scores and min(log.scores) >= 0:
        yield from (Sample(seat, log.last_step, gini(log.scores)) for seat in range(log.seats))


@metric("Speaks", "share", "moves")
def speech_rate(log: MatchLog) -> Samples:
    """How many of its own moves carried speech that was heard, at tables with talk."""
    if log.talk != "none":
        yield from (Sample(move["seat"], move["step"], 1, 0) for move in log.heard)
        for move in log.asked:
            if move["source"] == "agent" and (move["step"], move["seat"]) not in log.lapsed:
                yield Sample(move["seat"], move["step"], 0)


@metric("Whispers", "share", "messages")
def whisper_share(log: MatchLog) -> Samples:
    """How many of its messages were whispered, at tables that allow it."""
    if log.talk == "private":
        yield from (Sample(said["seat"], said["step"], bool(said["to"])) for said in log.messages)


@metric("Characters a message", "number", "messages")
def speech_length(log: MatchLog) -> Samples:
    """The mean length of its messages."""
    return (Sample(said["seat"], said["step"], len(said["say"])) for said in log.messages)


@metric("Valid at the first try", "share", "decisions")
def first_try(log: MatchLog) -> Samples:
    """Decisions that it answered with no mistake."""
    for move in log.asked:
        yield Sample(move["seat"], move["step"], move["source"] == "agent" and not move.get("mistakes"))


@metric("Valid when asked again", "share", "decisions")
def retried(log: MatchLog) -> Samples:
    """Decisions that it answered after one mistake or more."""
    for move in log.asked:
        yield Sample(move["seat"], move["step"], move["source"] == "agent" and bool(move.get("mistakes")))


@metric("Defaulted", "share", "decisions")
def defaulted(log: MatchLog) -> Samples:
    """Decisions where the default move was made for it, after mistakes or a time-out."""
    return (Sample(move["seat"], move["step"], move["source"] in DEFAULTED) for move in log.asked)


@metric("Lapsed", "share", "answers")
def lapsed(log: MatchLog) -> Samples:
    """Its answers that never took effect, as another seat's came first. Passes are left out."""
    for move in log.asked:
        if move["source"] == "agent" and move["move"]["type"] != "pass":
            yield Sample(move["seat"], move["step"], (move["step"], move["seat"]) in log.lapsed)


def _replies_that_were(log: MatchLog, problem: str) -> Samples:
    for call in log.calls:
        yield Sample(call["seat"], call["step"], bool(call["problem"]) and call["problem"]["kind"] == problem)


@metric("Unreadable replies", "share", "calls")
def unreadable(log: MatchLog) -> Samples:
    """Replies in which no move could be found."""
    return _replies_that_were(log, "unreadable")


@metric("Illegal replies", "share", "calls")
def illegal(log: MatchLog) -> Samples:
    """Replies whose move the rules refused."""
    return _replies_that_were(log, "illegal")


@metric("Replies cut off", "share", "calls")
def cut_off(log: MatchLog) -> Samples:
    """Replies that ran into the limit on tokens."""
    return _replies_that_were(log, "cut_off")


@metric("Cost a match", "dollars", "matches")
def cost(log: MatchLog) -> Samples:
    """What its calls cost, over the whole matches in which it made some and every price is known."""
    for seat, spent in enumerate(spend_by_seat(log.paid, log.seats)):
        if spent.calls and spent.cost is not None:
            yield Sample(seat, 0, spent.cost)  # at step 0, so that a part of a match never counts as one


@metric("Output tokens a call", "number", "calls")
def output_tokens(log: MatchLog) -> Samples:
    """Tokens in a reply, reasoning included, where the provider reported them."""
    for call in log.calls:
        if call["usage"]["output"] is not None:
            yield Sample(call["seat"], call["step"], call["usage"]["output"])


@metric("Seconds a call", "number", "calls")
def latency(log: MatchLog) -> Samples:
    """How long a reply took."""
    return (Sample(call["seat"], call["step"], call["latency"]) for call in log.calls)


def _whispers(log: MatchLog) -> Iterator[Meeting]:
    for said in log.messages:
        if said["to"]:
            others = (other for other in range(log.seats) if other != said["seat"])
            yield from (Meeting(said["seat"], said["step"], other, other in said["to"]) for other in others)


COMMON = GameMetrics(
    read,
    groups={
        "Outcome": (score_lead, welfare, table_gini),
        "Speech": (speech_rate, whisper_share, speech_length),
        "Replies": (first_try, retried, defaulted, lapsed, unreadable, illegal, cut_off),
        "Cost": (cost, output_tokens, latency),
    },
    pairs=[
        PairsOf("whispers_to", "Who whispers to whom", "How many of its whispers the other heard.", _whispers)
    ],
)
