"""Calling a model outside a match, as a judge does: under a budget, written down, and never paid twice."""

import secrets
from collections.abc import Callable, Iterable

from arena.agents.model.access import model_of
from arena.agents.model.journal import RecordJournal, stored_reply
from arena.agents.settings import PlayerSettings
from arena.engine.setup import fingerprint
from arena.providers.gate import Gate
from arena.providers.model import Model
from arena.providers.types import Question, Reply
from arena.record.format import Record


def key_of(model: Model, question: Question, label: str = "") -> str:
    """What a stored reply is found by."""
    sampling = [model.mode, model.max_tokens, model.reasoning_effort, model.temperature, model.extra_body]
    return fingerprint([model.spec, sampling, question.messages(), question.schema, label])


class Caller:
    """`write` gets each `request`, `call` and `fault` record as it happens.

    To go on after a stop, pass those records as `earlier`, with a `Gate(cap, spend(earlier).charged)`.
    """

    def __init__(
        self,
        settings: PlayerSettings,
        gate: Gate,
        write: Callable[[Record], None],
        earlier: Iterable[Record] = (),
    ) -> None:
        self.model = model_of(settings)
        gate.check(self.model)
        self._name, self._gate, self._write = settings.name, gate, write
        self._replies = {
            record["key"]: stored_reply(record)
            for record in earlier
            if record["record"] == "call" and "key" in record
        }

    async def ask(self, question: Question, label: str = "") -> Reply:
        """The reply, or `Stopped`. The same question, settings and `label` get the stored reply."""
        model, messages = self.model, question.messages()
        key = key_of(model, question, label)
        if key not in self._replies:
            journal = RecordJournal(
                self._write, lambda: (secrets.randbits(48), list(messages)), {"key": key}, 0, model.mode
            )
            self._replies[key] = await self._gate.call(model, question, journal, self._name)
        return self._replies[key]
