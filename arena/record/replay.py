"""Playing a transcript's moves through the engine again, and checking every record on the way."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from arena.engine.errors import IllegalMove, InputError
from arena.engine.menu import Menu
from arena.engine.setup import fingerprint
from arena.engine.validation import brief
from arena.record.format import DEFAULTED, PAID, Record
from arena.record.recorded import RecordedGame
from arena.record.transcript import Transcript
from arena.record.write import Sink
from arena.registry import find_game


class Mismatch(InputError):
    """A transcript does not replay. The message names the first line that differs."""


class _Differs(Exception):
    pass


class _Expected(deque[Record]):
    """A sink for what the engine writes during a replay, until it is matched with a stored record."""

    def write(self, records: Sequence[Record]) -> None:
        self.extend(records)


class _Requests:
    """The engine knows nothing of calls, yet costs are summed from them: each settles one request, once."""

    def __init__(self) -> None:
        self._made: set[int] = set()
        self._open: set[tuple[int, int, int]] = set()

    def check(self, record: Record) -> None:
        kind = record["record"]
        number = record["id" if kind == "request" else "request"]
        key = number, record["step"], record["seat"]
        if kind == "request":
            if number in self._made:
                raise _Differs(f"there is a request {number} already")
            self._made.add(number)
            self._open.add(key)
        elif key in self._open:
            self._open.remove(key)
        else:
            raise _Differs(f"seat {record['seat']} has no open request {number} for this {kind} to settle")


def replay(
    transcript: Transcript,
    sink: Sink | None = None,
    on_step: Callable[[RecordedGame], None] | None = None,
    check: Callable[[RecordedGame, Record], Menu | None] | None = None,
) -> RecordedGame:
    """The game where the transcript ends. `on_step` sees it at the start and after every step.

    With a `sink`, play can go on: records that a crash left unwritten go there first.
    `check` sees each record that a step did not make, just before it applies, and may raise `InputError`.
    If it has built the menu of a move's seat on the way, it returns that, which saves building it again.
    """
    header = transcript.header
    try:
        game = find_game(header["game"])
    except InputError as error:
        raise InputError(f"{transcript.place(0)}: {error}") from None
    expected, requests = _Expected(), _Requests()
    index = 0
    try:
        if fingerprint(header["content"]) != header["content_hash"]:
            raise _Differs("the content does not match its hash")
        recorded = RecordedGame(header, expected)
        expected.popleft()
        if check:
            check(recorded, header)
        if on_step:
            on_step(recorded)
        for index, record in enumerate(transcript.records[1:], 1):  # noqa: B007
            by_a_step = record["record"] in ("event", "result") or record.get("source") == "standing"
            _catch_up(recorded, inf if by_a_step else record["step"], expected, on_step)
            if not by_a_step:
                menu = check(recorded, record) if check and not expected else None
                _check_its_turn(recorded, record, expected)
                _repeat(recorded, record, menu)
            _match(recorded, record, expected)
            if record["record"] in PAID:
                requests.check(record)
    except (_Differs, IllegalMove, InputError) as error:
        what = f"the engine refuses this: {error}" if isinstance(error, IllegalMove) else str(error)
        if (played := header["versions"]["rules"]) != game.rules_version:
            raise Mismatch(
                f"{transcript.place(index)}: played under version {played} of the rules, and this is version "
                f"{game.rules_version}; it can still be shown and scored. To replay it, use arena "
                f"{brief(header['versions']['package'])}"
            ) from None
        raise Mismatch(f"{transcript.place(index)}: {what}") from None
    if sink is not None:
        recorded.sink = sink
        if expected:
            sink.write(list(expected))
    return recorded


def _catch_up(
    recorded: RecordedGame, step: float, expected: _Expected, on_step: Callable[[RecordedGame], None] | None
) -> None:
    """Take steps up to `step`, until one writes or waits. Some, such as empty windows, leave no line."""
    state = recorded.state
    while not expected and state.step < step and state.decision() is not None and not recorded.waiting():
        recorded.advance()
        if on_step:
            on_step(recorded)


def _check_its_turn(recorded: RecordedGame, record: Record, expected: _Expected) -> None:
    if expected:
        raise _Differs(f"the replay has {_name(expected[0])} here, not {_name(record)}")
    if record["step"] != recorded.state.step:
        raise _Differs(f"this is for step {record['step']}, but the replay is at {recorded.state.step}")


def _match(recorded: RecordedGame, record: Record, expected: _Expected) -> None:
    if not expected:
        waits = f"waits for seats {recorded.waiting()}" if recorded.waiting() else "has ended"
        raise _Differs(f"the replay {waits} here, so there is no {_name(record)}")
    made = expected.popleft()
    if made != record:
        if _name(made) != _name(record):
            raise _Differs(f"the replay has {_name(made)} here, not {_name(record)}")
        _compare(made, record, "")


def _repeat(recorded: RecordedGame, record: Record, menu: Menu | None) -> None:
    """Do again what the record says that someone did."""
    in_fork = "parent" in recorded.header
    match record["record"]:
        case "move" if record["source"] == "forced" and not in_fork:
            raise _Differs("a move is marked forced, but this match is no fork")
        case "reseed" if not in_fork:
            raise _Differs("the luck is changed here, but this match is no fork")
        case "move":
            seat, game = record["seat"], recorded.game
            answer = game.read_answer(record)
            recorded.submit(seat, answer, record["source"], menu=menu)
            if record["source"] in DEFAULTED and answer.move != game.default_move(recorded.state.view(seat)):
                raise _Differs(f"a move marked {record['source']} is not the default move")
        case "chat":
            recorded.chat(record["seat"], record["say"], record["to"], record["id"], record.get("pledge"))
        case "hint":
            recorded.note_hint(record["seat"], record["move"])
        case "wait":
            recorded.set_wait(record["seat"], record["wait"])
        case "seat_change":
            recorded.change_seat(record["seat"], record["player"])
        case "reseed":
            recorded.reseed(record["seed"])
        case "stopped":
            recorded.mark_stopped(record["reason"], record["message"])
        case kind if kind in PAID:
            recorded.add_paid(record)


def _compare(made: Any, stored: Any, path: str) -> None:
    """Fields that only the stored record has are ignored: a later version may have added them."""
    if isinstance(made, dict) and isinstance(stored, dict):
        for key, value in made.items():
            if key not in stored:
                raise _Differs(f"{path}{key} is missing")
            _compare(value, stored[key], f"{path}{key}.")
    elif made != stored:
        raise _Differs(f"{path[:-1]} is {_shown(stored)}, but the replay gives {_shown(made)}")


def _shown(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 120 else text[:119] + "…"


def _name(record: Record) -> str:
    return f"event {brief(record['event']['type'])}" if record["record"] == "event" else str(record["record"])
