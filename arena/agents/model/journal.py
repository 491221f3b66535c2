"""Writing a call down as it happens, and finding it there again after a stop."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from arena.providers.types import Fault, Question, Reply
from arena.record.format import Record
from arena.record.prompts import Message, PromptPacker
from arena.record.recorded import RecordedGame
from arena.record.write import Sink


@dataclass(slots=True)
class RecordJournal:
    """Each try is a `request` of its own, settled by a `call` or a `fault`."""

    write: Callable[[Record], None]
    number_request: Callable[[], tuple[int, list[Record]]]  # a new id, and the prompt as it is stored
    place: Record  # added to each record: in a match `step` and `seat`, and for a question `key` and `player`
    attempt: int
    mode: str
    player: str = ""  # its identity
    call: Record = field(default_factory=dict)  # the record of the reply, once it has come
    _request: int = 0

    def sending(self, reserved: float | None, room: int) -> None:
        self._request, prompt = self.number_request()
        about = {"id": self._request, "attempt": self.attempt, "player": self.player, "reserved": reserved}
        self.write({"record": "request", **self.place, **about, "room": room, "prompt": prompt})

    def failed(self, fault: Fault) -> None:
        about = {"request": self._request, "kind": fault.kind, "reason": str(fault), "refused": fault.refused}
        billed = {"usage": fault.usage, "cost": fault.cost} if fault.cost is not None else {}
        self.write({"record": "fault", **self.place, **about, **billed})

    def answered(self, reply: Reply) -> None:
        self.call = {
            "record": "call",
            **self.place,
            "request": self._request,
            "attempt": self.attempt,
            "reply": reply.text,
            "reasoning": reply.reasoning,
            "ending": reply.ending,
            "model": reply.model,
            "mode": self.mode,
            "usage": reply.usage,
            "cost": reply.cost,
            "latency": round(reply.latency, 3),
            **({"problem": None} if "step" in self.place else {}),  # in a match, until the reply is read
        }
        self.write(self.call)


def question_journal(sink: Sink, question: Question, place: Record, mode: str) -> RecordJournal:
    """The journal of a call outside a match. Its ids are random, since many processes write to one file."""

    def number_request() -> tuple[int, list[Record]]:
        return secrets.randbits(48), list(question.messages())

    return RecordJournal(lambda record: sink.write([record]), number_request, place, 0, mode, place["player"])


def stored_reply(call: Record) -> Reply:
    """The reply that a `call` record holds."""
    rest = (call[name] for name in ("usage", "reasoning", "model", "cost", "latency"))
    return Reply(call["reply"], call.get("ending", "finished"), *rest)


class MatchCalls:
    """What the model players of one match share: the next request's id, and the last prompts."""

    def __init__(self, paid: Sequence[Record], step: int) -> None:
        requests = {record["id"]: record for record in paid if record["record"] == "request"}
        self._next_id = max(requests, default=-1) + 1
        self._packer = PromptPacker(paid)
        self._unused: defaultdict[tuple[int, int, str | None], list[Record]] = defaultdict(list)
        for record in paid:
            if record["record"] == "call" and record["step"] == step:
                player = requests.get(record["request"], {}).get("player")
                self._unused[step, record["seat"], player].append(record)

    def number_request(self, seat: int, messages: Sequence[Message]) -> tuple[int, list[Record]]:
        request_id, self._next_id = self._next_id, self._next_id + 1
        return request_id, self._packer.pack(request_id, seat, messages)

    def take_stored(self, step: int, seat: int, player: str) -> Record | None:
        """The next reply that had arrived before the match stopped. Another player's is never used."""
        stored = self._unused.get((step, seat, player))
        return stored.pop(0) if stored else None


_OF_MATCH: WeakKeyDictionary[RecordedGame, MatchCalls] = WeakKeyDictionary()


def calls_of(recorded: RecordedGame) -> MatchCalls:
    if recorded not in _OF_MATCH:
        _OF_MATCH[recorded] = MatchCalls(recorded.paid, recorded.state.step)
    return _OF_MATCH[recorded]
