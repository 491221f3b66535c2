"""What a run learns about one model's server, and how that changes the requests that follow."""

import logging
from typing import NamedTuple

from arena.providers.limits.admission import CallClaim
from arena.providers.model import Model
from arena.providers.types import Question, Reply
from arena.record.spend import dollars

log = logging.getLogger("arena.providers")

_LEEWAY = 1.05  # servers count a few tokens of their own, and round their prices
_MOST_CHARACTERS_A_TOKEN = 6
_BYTES_A_TOKEN = 16  # four times what prose takes
_BYTES_A_RECORD = 4000


class Request(NamedTuple):
    model: Model
    body: bytes
    claim: CallClaim
    room: int  # the most bytes that the record of its reply should take
    lessons: int  # how much had been learned when it was made


class ServerHabits:
    def __init__(self) -> None:
        self.lessons = 0
        self._streams = True
        self._has_counted = False
        self._width: int | None = None  # the most calls that the server has room for
        self._longest = 0  # output tokens, of the replies that passed their limit
        self._markup = 1.0  # the most that a call has cost, as a multiple of its listed price
        self._overrun = ""
        self._told: set[str] = set()

    def request(self, model: Model, question: Question) -> Request:
        model = model if self._streams else model.unstreamed
        body, tokens = model.body(question), max(model.max_tokens, 2 * self._longest)
        greatest = model.greatest_cost(body, tokens)
        claim: CallClaim = {
            "provider": model.provider,
            "model": model.spec,
            "dollars": greatest and greatest * self._markup,
            "runaway": model.runaway_cost * self._markup,
            "overrun": self._overrun,
            "max_in_flight": min(filter(None, (model.max_in_flight, self._width)), default=None),
            "usual_in_flight": model.preset.in_flight,
            "calls_per_minute": model.calls_per_minute,
        }
        return Request(model, body, claim, _BYTES_A_RECORD + tokens * _BYTES_A_TOKEN, self.lessons)

    def learn_from(self, model: Model, reply: Reply) -> None:
        read, written = reply.usage["input"], reply.usage["output"]
        at_least = written or (len(reply.text) + len(reply.reasoning)) // _MOST_CHARACTERS_A_TOKEN
        if at_least > max(model.max_tokens * _LEEWAY + 16, self._longest):
            self._longest = at_least
            self._overran(
                "limit",
                f"{model.spec} ignores max_tokens: it wrote {at_least:,} tokens where {model.max_tokens:,} "
                "were allowed",
            )
        if reply.cost and read and written and not model.rates:
            listed = model.cost({**reply.usage, "cached": 0}, terms=reply.terms._replace(tier=""))
            # A dearer tier than was asked for passes the reservation, so it counts as a mark-up too.
            if listed and reply.cost > listed * self._markup * _LEEWAY:
                self._markup = reply.cost / listed
                self._overran(
                    "price",
                    f"{model.spec} charged {dollars(reply.cost)} for a call that is listed at "
                    f"{dollars(listed)}",
                )
        self._has_counted |= bool(read or written or reply.cost)
        if reply.streamed and reply.ending == "finished" and not self._has_counted:
            self.stop_streaming(model, "a stream came with no counts of tokens")
        if reply.from_reasoning:
            self._tell(
                "reasoning",
                f"{model.spec} gives its answers as reasoning, so they are read from there; check the "
                "server's reasoning parser",
            )

    def stop_streaming(self, model: Model, why: str) -> None:
        self.lessons += self._streams
        self._streams = False
        self._tell("stream", f"{model.spec} is now asked for whole replies, not streams ({why})")

    def narrow(self, model: Model, in_flight: int) -> None:
        """Halve the calls sent at once, since `in_flight` of them did not fit their shared context."""
        width = max(1, in_flight // 2)
        if self._width is None or width < self._width:
            self._width = width
            self.lessons += 1
            self._tell("context", f"{model.spec} shares one context among its calls, so fewer go at once")

    def _overran(self, topic: str, what: str) -> None:
        self._overrun = what
        self.lessons += 1
        self._tell(topic, f"{what}; more is reserved for its calls from now on")

    def _tell(self, topic: str, message: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            log.warning("note: %s", message)
