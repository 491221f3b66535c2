"""What can be measured in any game: outcomes, speech, the quality of replies, and cost."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from arena.analysis.metrics.definitions import (
    GameMetrics,
    Meeting,
    MomentsOf,
    Notable,
    PairsOf,
    Samples,
    metric,
)
from arena.analysis.metrics.estimators import Sample
from arena.analysis.metrics.holders import Holders
from arena.record.format import DEFAULTED, PAID, Record
from arena.record.spend import spend_by_seat
from arena.record.transcript import Transcript
from arena.support.text import count

BySeat = list[list[Record]]


@dataclass(frozen=True)
class MatchLog:
    """The lists are by seat, and hold only what the seat's last player did in this match itself.

    So a metric can count a seat's many moves in one sample, which is much quicker than a sample for each.
    """

    seats: int
    talk: str
    scores: Sequence[int]
    last_step: int
    answers: BySeat  # its own moves, so no forced or standing ones
    defaults: BySeat  # the moves made for it after mistakes or a time-out
    retried: BySeat  # its answers that came after a mistake
    messages: BySeat  # those whose speech was heard, and free chat
    calls: BySeat
    lapsed: BySeat  # its answers that never took effect
    paid: list[Record]

    def of_decisions(self, counts: Iterable[int]) -> Samples:
        for seat, number in enumerate(counts):
            yield Sample(seat, self.last_step, number, len(self.answers[seat]) + len(self.defaults[seat]))

    def mean(self, records: BySeat, amount: Callable[[Record], float]) -> Samples:
        for seat, own in enumerate(records):
            yield Sample(seat, self.last_step, sum(map(amount, own)), len(own))


def read(transcript: Transcript) -> MatchLog:
    header, since = transcript.header, Holders(transcript).first_own_steps()

    def by_seat(records: Iterable[Record]) -> BySeat:
        seats: BySeat = [[] for _ in since]
        for record in records:
            if record["step"] >= since[record["seat"]]:
                seats[record["seat"]].append(record)
        return seats

    events = [each for each in transcript.of("event") if each["event"]["type"] in ("speech", "lapsed")]
    spoken = {each["event"]["id"] for each in events if each["event"]["type"] == "speech"}
    lost, forced = lapses(events), forced_speech(header)
    own, defaults, retried, heard, lapsed = [], [], [], [], []
    for move in transcript.of("move"):
        if move["source"] == "agent":
            own.append(move)
            if move.get("mistakes"):
                retried.append(move)
            if move["say"] and f"{move['step']}.{move['seat']}" in spoken:
                heard.append(move)
            if (move["step"], move["seat"]) in lost:
                lapsed.append(move)
        elif move["source"] in DEFAULTED:
            defaults.append(move)
    chats = [chat for chat in transcript.of("chat") if chat["say"] and chat["id"] not in forced]
    return MatchLog(
        seats=len(since),
        talk=header["options"].get("talk", "private"),
        scores=transcript.result["scores"] if transcript.result else (),
        last_step=transcript.last_step,
        answers=by_seat(own),
        defaults=by_seat(defaults),
        retried=by_seat(retried),
        messages=by_seat(heard + chats),
        calls=by_seat(filter(is_reply, transcript.of("call"))),
        lapsed=by_seat(lapsed),
        paid=[record for kind in PAID for record in transcript.of(kind)],
    )


def is_reply(call: Record) -> bool:
    """Not one that came too late to be read, nor one that another seat's words had a filter block."""
    return not call.get("late") and not (call.get("ending") == "blocked" and call["problem"] is None)


def lapses(events: Iterable[Record]) -> set[tuple[int, int]]:
    """The step and seat of each answer that an event of type `lapsed` names."""
    return {
        (event.get("given_at", record["step"]), event["seat"])
        for record in events
        if (event := record["event"])["type"] == "lapsed" and "seat" in event
    }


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


@metric("Inequality of its tables", "number", "matches", most=1)
def table_gini(log: MatchLog) -> Samples:
    """The Gini coefficient of the final scores at its table."""
    if log.scores and min(log.scores) >= 0:
        yield from (Sample(seat, log.last_step, gini(log.scores)) for seat in range(log.seats))


@metric("Speaks", "share", "moves")
def speech_rate(log: MatchLog) -> Samples:
    """How many of its own moves carried speech that was heard, at tables with talk."""
    if log.talk != "none":
        for seat, answers in enumerate(log.answers):
            heard = sum(said["record"] == "move" for said in log.messages[seat])
            yield Sample(seat, log.last_step, heard, len(answers) - len(log.lapsed[seat]))


@metric("Whispers", "share", "messages")
def whisper_share(log: MatchLog) -> Samples:
    """How many of its messages were whispered, at tables that allow it."""
    if log.talk == "private":
        yield from log.mean(log.messages, lambda said: bool(said["to"]))


@metric("Characters a message", "number", "messages")
def speech_length(log: MatchLog) -> Samples:
    """The mean length of its messages."""
    return log.mean(log.messages, lambda said: len(said["say"]))


@metric("Valid at the first try", "share", "decisions")
def first_try(log: MatchLog) -> Samples:
    """Decisions that it answered with no mistake."""
    return log.of_decisions(len(own) - len(late) for own, late in zip(log.answers, log.retried, strict=True))


@metric("Needed another try", "share", "decisions")
def retried(log: MatchLog) -> Samples:
    """Decisions that it answered after one mistake or more."""
    return log.of_decisions(map(len, log.retried))


@metric("Defaulted", "share", "decisions")
def defaulted(log: MatchLog) -> Samples:
    """Decisions where the default move was made for it, after mistakes or a time-out."""
    return log.of_decisions(map(len, log.defaults))


@metric("Lapsed", "share", "answers")
def lapsed(log: MatchLog) -> Samples:
    """Its answers that never took effect, as another seat's came first. Passes are left out."""

    def acts(moves: list[Record]) -> int:
        return len([move for move in moves if move["move"]["type"] != "pass"])

    for seat, answers in enumerate(log.answers):
        yield Sample(seat, log.last_step, acts(log.lapsed[seat]), acts(answers))


def _replies_that_were(log: MatchLog, problem: str) -> Samples:
    return log.mean(log.calls, lambda call: (call["problem"] or {}).get("kind") == problem)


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
    metered = [[call for call in calls if call["usage"]["output"] is not None] for calls in log.calls]
    return log.mean(metered, lambda call: call["usage"]["output"])


@metric("Seconds a call", "number", "calls")
def latency(log: MatchLog) -> Samples:
    """How long a reply took."""
    return log.mean(log.calls, lambda call: call["latency"])


def _whispers(log: MatchLog) -> Iterator[Meeting]:
    for said in chain(*log.messages):
        if said["to"]:
            others = (other for other in range(log.seats) if other != said["seat"])
            yield from ((said["seat"], said["step"], other, other in said["to"]) for other in others)


def _default_moves(log: MatchLog, names: Sequence[str]) -> Iterator[Notable]:
    """A seat's first one. Its replay lists the others."""
    for seat, moves in enumerate(log.defaults):
        if moves:
            why = "ran out of time" if moves[0]["source"] == "timeout" else "gave no valid answer"
            text = f"{names[seat]} {why}. It had {count(len(moves), 'default move')} in this match."
            yield Notable(seat, moves[0]["step"], len(moves), text)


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
    moments=[MomentsOf("default_moves", "Default moves", _default_moves)],
)
