"""The little that standings need to know of a match. It comes from stored records, never from the rules."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import Literal, NamedTuple

from arena.engine.errors import InputError
from arena.record.format import DEFAULTED, PAID, Record, StoredMove
from arena.record.holders import same_player
from arena.record.seated import kind_of
from arena.record.spend import spend
from arena.record.transcript import Transcript
from arena.support.text import one_line

Kind = Literal["blocks", "loose", "forks"]

NO_REASON = "not ended"  # still running, or killed
_MAX_SCORE = 2**53
_ASKED = ("agent", *DEFAULTED)  # so not forced by a fork, nor a standing pass
_OF_A_SEAT = ("move", "seat_change", "hint", *PAID)
_SHAPE_PLAY = (
    *("temperature", "reasoning_effort", "max_tokens", "memory", "retries"),
    *("simulations", "extra_body", "persona"),
)
_THEN = " → "
_NOBODYS_FAULT = ("budget", "interrupted", "disk")


class TableKey(NamedTuple):
    """Matches are rated together only if all of this is the same."""

    game: str
    kind: Kind
    seats: int
    options: str  # as JSON, with sorted keys
    content: str
    rules: int
    copies: bool  # some player holds several seats, and copies can favour each other
    condition: str


class Who(NamedTuple):
    """A player as it is rated. A seat that several players shared is a `mixed` one, which gets no rating."""

    name: str
    identity: str
    spec: str
    mixed: bool = False
    variant: str = ""  # what else tells it from a namesake: which person it is, or which version of a model


class BlockKey(NamedTuple):
    tournament: str
    number: int
    seed: int


class SeatSummary(NamedTuple):
    decisions: int = 0  # moves that the seat was asked for, so not forced ones or standing passes
    first_try: int = 0  # of those, legal at the first attempt
    fallbacks: int = 0
    timeouts: int = 0
    modes: tuple[str, ...] = ()  # how a model's replies were constrained
    cost: float | None = 0.0
    served: tuple[tuple[str, int], ...] = ()  # each model version that answered, with its calls
    prompts: tuple[str, ...] = ()  # each version of the prompts that it answered
    settings: str = ""  # in words: its version, and the settings that shape its play
    hints: int = 0
    forfeited: bool = False  # it ran out of time too often in a contest, and so comes last


@dataclass(frozen=True, slots=True)
class Summary:
    match_id: str
    path: Path | None
    table: TableKey
    seed: int  # its own, or its block's: intervals leave out all the matches of one seed together
    block: BlockKey | None
    rotation: int | None
    players: tuple[Who, ...]
    seats: tuple[SeatSummary, ...]
    scores: tuple[int, ...] = ()
    ranks: tuple[int, ...] = ()
    stopped: str | None = None  # why it is unfinished
    failing: tuple[int, ...] = ()  # the seats that an unfinished match could get no answer from
    baseline: bool = False  # its condition is the one that the others are compared with
    replayed: bool = False  # its earlier transcript was deleted
    package: str = ""  # the version of the arena that began it

    @property
    def finished(self) -> bool:
        return bool(self.ranks)


def summarise(transcript: Transcript) -> Summary:
    header, result = transcript.header, transcript.result
    if result and max(map(abs, result["scores"])) > _MAX_SCORE:
        raise InputError(
            f"{transcript.place(-1)}: a score is too large to be real; restore the file from a copy"
        )
    # What a fork took over from its parent was played, and paid for, there.
    start = header["parent"]["step"] if "parent" in header else 0
    first = header["players"]
    moves: list[list[StoredMove]] = [[] for _ in first]
    for move in transcript.play.moves:
        if move.step >= start:
            moves[move.seat].append(move)
    if transcript.of("seat_change"):
        players = tuple(map(_holder, first, _by_seat(transcript, _OF_A_SEAT, start)))
    else:
        players = tuple(map(who_of, first))
    seats = tuple(map(_seat_summary, first, players, moves, _by_seat(transcript, _OF_A_SEAT[1:], start)))
    table = _table_key(header, players)
    in_block = table.kind == "blocks"
    seed = header["block_seed"] if type(header.get("block_seed")) is int else header["seed"]
    stopped, failing = (None, ()) if result else _why_unfinished(transcript, start)
    return Summary(
        match_id=header["match_id"],
        path=transcript.path,
        table=table,
        seed=seed,
        block=BlockKey(header.get("tournament", ""), header["block"], seed) if in_block else None,
        rotation=header.get("rotation") if in_block else None,
        players=players,
        seats=seats,
        scores=tuple(result["scores"]) if result else (),
        ranks=_ranks(result["ranks"], seats) if result else (),
        stopped=stopped,
        failing=failing,
        baseline=header.get("baseline") is True,
        replayed="replayed" in header,
        package=intern(one_line(header["versions"]["package"])),
    )


def _by_seat(transcript: Transcript, kinds: Sequence[str], start: int) -> list[list[Record]]:
    by_seat: list[list[Record]] = [[] for _ in transcript.header["players"]]
    for record in transcript.of(*kinds):
        if record["step"] >= start or record["record"] == "seat_change":
            by_seat[record["seat"]].append(record)
    return by_seat


def _ranks(by_score: Sequence[int], seats: Sequence[SeatSummary]) -> tuple[int, ...]:
    if not any(seat.forfeited for seat in seats):
        return tuple(by_score)
    order = [len(seats) + 1 if seat.forfeited else rank for rank, seat in zip(by_score, seats, strict=True)]
    return tuple(1 + sum(other < own for other in order) for own in order)


def rated_labels(players: Iterable[Who]) -> dict[Who, str]:
    """A label for each player of one table. Players who share a name get part of their identity too."""
    distinct = sorted(set(players))
    namesakes = Counter(who.name for who in distinct)
    labels: dict[Who, str] = {}
    for who in distinct:
        label = who.name
        if namesakes[label] > 1:
            twins = sum((other.name, other.identity) == (who.name, who.identity) for other in distinct)
            mark = (who.variant or "no calls") if twins > 1 else one_line(who.identity[:6])
            label = f"{who.name} ({mark})"
            while label in namesakes or label in labels.values():
                label += "'"
        labels[who] = label
    return labels


def _table_key(header: Record, players: Sequence[Who]) -> TableKey:
    return TableKey(
        game=intern(one_line(header["game"])),
        kind="forks" if "parent" in header else "blocks" if "block" in header else "loose",
        seats=len(players),
        options=intern(json.dumps(header["options"], sort_keys=True)),
        content=intern(header["content_hash"]),
        rules=header["versions"]["rules"],
        copies=len(set(players)) < len(players),
        condition=one_line(header.get("condition", "")),
    )


def who_of(seated: Record) -> Who:
    name, identity, spec = (intern(one_line(seated[key])) for key in ("name", "identity", "spec"))
    return Who(name, identity, spec, variant=one_line(str(seated.get("person", "")))[:6])


def _holder(first: Record, records: Sequence[Record]) -> Who:
    """Work out who played a seat. One who was replaced before acting, or came after the last act, did not."""
    seated, now = first, who_of(first)
    acted: dict[Who, None] = {}
    for record in records:
        if record["record"] == "seat_change":
            was, now = now, who_of(record["player"])
            if same_player(seated, record["player"]):  # it only gave a name
                acted = {now if who == was else who: None for who in acted}
            seated = record["player"]
        elif (record["record"] == "call" and not record.get("late")) or record.get("source") in _ASKED:
            acted[now] = None
    if len(acted) < 2:
        return next(iter(acted), now)
    names, identities, specs, *_ = zip(*acted, strict=True)
    return Who(_THEN.join(names), "".join(reversed(identities)), _THEN.join(specs), mixed=True)


def _prompts_answered(seated: Record, records: Sequence[Record]) -> Iterator[str]:
    for record in records:
        if record["record"] == "seat_change":
            seated = record["player"]
        elif record["record"] == "call" and "prompts" in seated:
            yield intern(one_line(str(seated["prompts"])))


def _settings_in_words(seated: Record) -> str:
    given = seated["settings"]
    words = [f"version {seated['version']}"] if "version" in seated else []
    words += [
        f"{name} {json.dumps(given[name], ensure_ascii=False)}" for name in _SHAPE_PLAY if name in given
    ]
    return intern(one_line(", ".join(words)))


def _seat_summary(
    first: Record, who: Who, moves: Sequence[StoredMove], others: Sequence[Record]
) -> SeatSummary:
    seated = [record["player"] for record in others if record["record"] == "seat_change"]
    sources = [move.source for move in moves]
    own, fallbacks, timeouts = sources.count("agent"), sources.count("fallback"), sources.count("timeout")
    mistaken = [move for move in moves if move.mistakes]
    corrected = sum(move.source == "agent" for move in mistaken)
    calls = [record for record in others if record["record"] == "call"]
    served = Counter(call["model"] for call in calls if call["model"])
    # A program may call any model without our knowing.
    kinds = set(map(kind_of, who.spec.split(_THEN)))
    unseen = bool(kinds & {"file", "remote"}) or ("model" in kinds and not who.mixed and not calls)
    return SeatSummary(
        decisions=own + fallbacks + timeouts,
        first_try=own - corrected,
        fallbacks=fallbacks,
        timeouts=timeouts,
        modes=tuple(sorted({one_line(call["mode"]) for call in calls})),
        cost=None if unseen and own else spend(others).cost,
        served=tuple(sorted((intern(one_line(model)), number) for model, number in served.items())),
        prompts=tuple(dict.fromkeys(_prompts_answered(first, others))),
        settings=_settings_in_words(next((each for each in seated if who_of(each) == who), first)),
        hints=sum(record["record"] == "hint" for record in others),
        forfeited=any(mistake["kind"] == "forfeit" for move in mistaken for mistake in move.mistakes),
    )


def _why_unfinished(transcript: Transcript, start: int) -> tuple[str, tuple[int, ...]]:
    last = transcript.records[-1]
    reason = one_line(last["reason"]) if last["record"] == "stopped" else NO_REASON
    if reason in _NOBODYS_FAULT or reason == NO_REASON:
        return reason, ()
    unanswered = (
        seat
        for seat, records in enumerate(_by_seat(transcript, _OF_A_SEAT, start))
        if records and records[-1]["record"] in ("request", "fault") and records[-1]["step"] == last["step"]
    )
    return reason, tuple(unanswered)
