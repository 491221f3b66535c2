"""What can be measured in any game: outcomes, speech, the quality of replies, and cost."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from arena.analysis.metrics.definitions import (
    GameMetrics,
    Group,
    Meeting,
    MomentsOf,
    Notable,
    PairsOf,
    Samples,
)
from arena.record.format import DEFAULTED, PAID, Record, StoredMove
from arena.record.holders import Holders, is_chosen
from arena.record.spend import spend_by_seat
from arena.record.transcript import Transcript
from arena.support.text import count

_OUTCOME, _SPEECH, _REPLIES, _COST = Group(), Group(), Group(), Group()
Moves = list[list[StoredMove]]


class FreeSpeech(NamedTuple):
    seat: int
    step: int
    say: str
    to: Sequence[int]


class MatchLog:
    """The lists are by seat, and hold only what the seat's last player did in this match itself.

    So a metric can count a seat's many moves in one sample, which is much quicker than a sample for each.
    """

    def __init__(self, transcript: Transcript) -> None:
        header, since = transcript.header, Holders(transcript).first_own_steps()
        self.seats, self.last_step = len(since), transcript.last_step
        self.talk = header["options"].get("talk", "private")
        self.scores = transcript.result["scores"] if transcript.result else ()
        self.paid = [record for kind in PAID for record in transcript.of(kind)]
        self.answers: Moves = [[] for _ in since]  # the moves that it gave when it was asked
        self.defaults: Moves = [[] for _ in since]  # those made for it after mistakes or a time-out
        self.unasked = [0] * self.seats  # how many others were its own, such as standing passes
        for move in transcript.play.moves:
            if move.step >= since[move.seat]:
                if move.source == "agent":
                    self.answers[move.seat].append(move)
                elif move.source in DEFAULTED:
                    self.defaults[move.seat].append(move)
                else:
                    self.unasked[move.seat] += is_chosen(move.source)
        spoken, lost = {each.event["id"] for each in transcript.play.events["speech"]}, lapses(transcript)
        self.retried = [[move for move in own if move.mistakes] for own in self.answers]
        self.lapsed = [[move for move in own if (move.step, move.seat) in lost] for own in self.answers]
        self.heard = [
            [move for move in own if move.say and f"{move.step}.{move.seat}" in spoken]
            for own in self.answers
        ]
        self.messages: list[list[StoredMove | FreeSpeech]] = [[*own] for own in self.heard]
        for chat in transcript.of("chat"):
            seat, step = chat["seat"], chat["step"]
            if chat["say"] and chat["id"] not in forced_speech(header) and step >= since[seat]:
                self.messages[seat].append(FreeSpeech(seat, step, chat["say"], chat["to"]))
        self.calls: list[list[Record]] = [[] for _ in since]
        for call in transcript.of("call"):
            if is_reply(call) and call["step"] >= since[call["seat"]]:
                self.calls[call["seat"]].append(call)

    def by_seat(self, amounts: Iterable[float], chances: Iterable[int]) -> Samples:
        return zip(range(self.seats), repeat(self.last_step), amounts, chances)

    def of_decisions(self, counts: Iterable[int]) -> Samples:
        asked = zip(self.answers, self.defaults, strict=True)
        return self.by_seat(counts, [len(own) + len(defaults) for own, defaults in asked])

    def mean(self, calls: list[list[Record]], amount: Callable[[Record], float]) -> Samples:
        return self.by_seat([sum(map(amount, own)) for own in calls], map(len, calls))


def lapses(transcript: Transcript) -> set[tuple[int, int]]:
    """The step and seat of each answer that an event of type `lapsed` names."""
    told = [each for each in transcript.play.events["lapsed"] if "seat" in each.event]
    return {(each.event.get("given_at", each.step), each.event["seat"]) for each in told}


def is_reply(call: Record) -> bool:
    """Whether a call counts as its model's reply: it was not late, nor blocked for another seat's words."""
    return not call.get("late") and not (call.get("ending") == "blocked" and call["problem"] is None)


def forced_speech(header: Record) -> Sequence[str]:
    """The ids of the chat that a fork put in a seat's mouth."""
    ids: Sequence[str] = header.get("parent", {}).get("forced_speech", ())
    return ids


def gini(amounts: Sequence[float]) -> float:
    """0 when all are equal, and (n - 1) / n when one of n has everything."""
    total, n = sum(amounts), len(amounts)
    spread = sum((2 * place - n + 1) * amount for place, amount in enumerate(sorted(amounts)))
    return spread / (n * total) if total else 0.0


@_OUTCOME.metric("Score over the table's mean", "gap", "matches")
def score_lead(log: MatchLog) -> Samples:
    """Its final score less the mean score of its table."""
    return log.by_seat([score - sum(log.scores) / log.seats for score in log.scores], repeat(1))


@_OUTCOME.metric("Welfare of its tables", "number", "matches")
def welfare(log: MatchLog) -> Samples:
    """The geometric mean of all the final scores at its table, which is 0 if any seat has 0."""
    if log.scores and min(log.scores) >= 0:
        mean = math.exp(sum(map(math.log, log.scores)) / log.seats) if all(log.scores) else 0
        yield from log.by_seat(repeat(mean), repeat(1))


@_OUTCOME.metric("Inequality of its tables", "number", "matches", most=1)
def table_gini(log: MatchLog) -> Samples:
    """The Gini coefficient of the final scores at its table."""
    if log.scores and min(log.scores) >= 0:
        yield from log.by_seat(repeat(gini(log.scores)), repeat(1))


@_SPEECH.metric("Speaks", "share", "moves")
def speech_rate(log: MatchLog) -> Samples:
    """How many of its own moves carried speech that was heard, at tables with talk."""
    if log.talk != "none":
        seats = zip(log.answers, log.unasked, log.lapsed, strict=True)
        took_effect = [len(own) + unasked - len(lost) for own, unasked, lost in seats]
        yield from log.by_seat(map(len, log.heard), took_effect)


@_SPEECH.metric("Whispers", "share", "messages")
def whisper_share(log: MatchLog) -> Samples:
    """How many of its messages were whispered, at tables that allow it."""
    if log.talk == "private":
        whispers = [len([said for said in own if said.to]) for own in log.messages]
        yield from log.by_seat(whispers, map(len, log.messages))


@_SPEECH.metric("Characters a message", "number", "messages")
def speech_length(log: MatchLog) -> Samples:
    """The mean length of its messages."""
    characters = [sum([len(said.say) for said in own]) for own in log.messages]
    return log.by_seat(characters, map(len, log.messages))


@_REPLIES.metric("Valid at the first try", "share", "decisions")
def first_try(log: MatchLog) -> Samples:
    """Decisions that it answered with no mistake."""
    return log.of_decisions(len(own) - len(late) for own, late in zip(log.answers, log.retried, strict=True))


@_REPLIES.metric("Needed another try", "share", "decisions")
def retried(log: MatchLog) -> Samples:
    """Decisions that it answered after one mistake or more."""
    return log.of_decisions(map(len, log.retried))


@_REPLIES.metric("Defaulted", "share", "decisions")
def defaulted(log: MatchLog) -> Samples:
    """Decisions where the default move was made for it, after mistakes or a time-out."""
    return log.of_decisions(map(len, log.defaults))


@_REPLIES.metric("Lapsed", "share", "answers")
def lapsed(log: MatchLog) -> Samples:
    """Its answers that never took effect, as another seat's came first. Passes are left out."""

    def acts(moves: list[StoredMove]) -> int:
        return len([move for move in moves if move.move.type != "pass"])

    return log.by_seat(map(acts, log.lapsed), map(acts, log.answers))


def _replies_that_were(log: MatchLog, problem: str) -> Samples:
    return log.mean(log.calls, lambda call: (call["problem"] or {}).get("kind") == problem)


@_REPLIES.metric("Unreadable replies", "share", "calls")
def unreadable(log: MatchLog) -> Samples:
    """Replies in which no move could be found."""
    return _replies_that_were(log, "unreadable")


@_REPLIES.metric("Illegal replies", "share", "calls")
def illegal(log: MatchLog) -> Samples:
    """Replies whose move the rules refused."""
    return _replies_that_were(log, "illegal")


@_REPLIES.metric("Replies cut off", "share", "calls")
def cut_off(log: MatchLog) -> Samples:
    """Replies that ran into the limit on tokens."""
    return _replies_that_were(log, "cut_off")


@_COST.metric("Cost a match", "dollars", "matches")
def cost(log: MatchLog) -> Samples:
    """What its calls cost, over the whole matches in which it made some and every price is known."""
    for seat, spent in enumerate(spend_by_seat(log.paid, log.seats) if log.paid else ()):
        if spent.calls and spent.cost is not None:
            yield seat, 0, spent.cost, 1  # at step 0, so that a part of a match never counts as one


@_COST.metric("Output tokens a call", "number", "calls")
def output_tokens(log: MatchLog) -> Samples:
    """Tokens in a reply, reasoning included, where the provider reported them."""
    metered = [[call for call in calls if call["usage"]["output"] is not None] for calls in log.calls]
    return log.mean(metered, lambda call: call["usage"]["output"])


@_COST.metric("Seconds a call", "number", "calls")
def latency(log: MatchLog) -> Samples:
    """How long a reply took."""
    return log.mean(log.calls, lambda call: call["latency"])


def whispers_to(log: MatchLog) -> Iterator[Meeting]:
    """How many of its whispers the other heard."""
    for said in chain(*log.messages):
        if said.to:
            for other in range(log.seats):
                if other != said.seat:
                    yield said.seat, said.step, other, other in said.to


def _default_moves(log: MatchLog, names: Sequence[str]) -> Iterator[Notable]:
    """A seat's first one. Its replay lists the others."""
    for seat, moves in enumerate(log.defaults):
        if moves:
            why = "ran out of time" if moves[0].source == "timeout" else "gave no valid answer"
            text = f"{names[seat]} {why}. It had {count(len(moves), 'default move')} in this match."
            yield Notable(seat, moves[0].step, len(moves), text)


COMMON = GameMetrics(
    MatchLog,
    groups={"Outcome": _OUTCOME, "Speech": _SPEECH, "Replies": _REPLIES, "Cost": _COST},
    pairs=[PairsOf("Who whispers to whom", whispers_to)],
    moments=[MomentsOf("default_moves", "Default moves", _default_moves)],
)
