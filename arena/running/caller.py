"""Putting questions to one player. Each answer is stored before it is read, and never asked for twice."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property

from arena.agents.model.access import model_of
from arena.agents.model.journal import stored_reply
from arena.agents.roster import describe
from arena.agents.settings import PlayerSettings
from arena.engine.setup import fingerprint
from arena.errors import Stopped
from arena.providers.model import Model
from arena.providers.types import Question, Reply
from arena.record.calls import StoredCalls
from arena.record.format import Record
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.registry import find_game
from arena.running.job import Job
from arena.running.runner import Runner, WatchedSink

_OTHERS_AT_ONCE = 16
_TIMED_OUT = {"kind": "timeout", "reason": "No move came in time."}
_ANSWER_FIELDS = ("move", "say", "to", "note", "pledge", "wait")


def key_of(model: Model, question: Question) -> str:
    """The key of a question that has no name of its own: a hash of all that shapes its reply."""
    sampling = [model.mode, model.max_tokens, model.reasoning_effort, model.temperature, model.extra_body]
    return fingerprint([model.spec, sampling, question.messages(), question.schema, ""])


class Caller:
    """Asks one model questions outside a match, and stores the answers under the identity in `seated`."""

    def __init__(self, runner: Runner, player: PlayerSettings, calls: StoredCalls, seated: Record) -> None:
        self.player = player
        self._runner, self._calls, self._seated = runner, calls, seated
        self._identity: str = seated["identity"]
        self._sink = WatchedSink(runner, calls, [player])
        self._asking: dict[str, asyncio.Event] = {}  # by key

    @cached_property
    def model(self) -> Model:
        return model_of(self.player, need_key=False)

    @property
    def at_once(self) -> int:
        """How many questions it is worth having open."""
        usual = self.model.preset.in_flight if self.player.kind == "model" else _OTHERS_AT_ONCE
        return self.player.max_in_flight or usual

    async def ask(self, question: Question, key: str | None = None) -> Reply:
        """A model's reply, from the store if it is there. Raises `Stopped` if there can be none now."""
        if key is None:  # such a key says all, so the identity under which it was stored does not matter
            key = key_of(self.model, question)
            for identity in self._calls.players:
                if stored := self._calls.replies.get((identity, key)):
                    return stored_reply(stored)
        place, executor = {"key": key, "player": self._identity}, self._runner.executor_for(())
        return stored_reply(
            await self._once(key, lambda: executor.ask(self._sink, self.player, question, place))
        )

    async def answer(self, position: Transcript, seat: int, key: str) -> Record:
        """The `answer` record of a player that is no model, when it is seated where `position` ends."""

        async def seat_and_ask() -> None:
            game, seats, played = find_game(position.header["game"]), len(position.players), MemorySink()
            planned = [describe(self.player, game)] * seats
            job = Job([self.player] * seats, planned, game.rules_version, [seat], first_try_only=True)
            await self._runner.executor_for([self.player]).play(played, job, position)
            move = next(each for each in reversed(played.records) if each["record"] == "move")
            if move["source"] == "agent":
                self.keep(key, {field: move[field] for field in _ANSWER_FIELDS if field in move})
            else:
                self.keep(key, None, move.get("mistakes", [_TIMED_OUT])[0])

        return await self._once(key, seat_and_ask)

    def keep(self, key: str, answer: Record | None, problem: Record | None = None) -> None:
        """Store what a player that is no model answered, or why it gave no legal move."""
        self._introduce()
        record = {"record": "answer", "key": key, "player": self._identity}
        self._sink.write([{**record, "answer": answer, "problem": problem}])

    def _introduce(self) -> None:
        if "name" not in self._calls.players.get(self._identity, ()):
            self._sink.write([{"record": "player", "player": self._seated}])

    async def _once(self, key: str, get: Callable[[], Awaitable[None]]) -> Record:
        while other := self._asking.get(key):
            await other.wait()
        if (self._identity, key) not in self._calls.replies:
            self._introduce()
            self._asking[key] = asyncio.Event()
            try:
                await get()
            except Stopped as stop:
                raise Stopped(stop.reason, stop.message, self.player.name) from None
            finally:
                self._asking.pop(key).set()
        if self._sink.refused and (self._identity, key) not in self._calls.replies:
            raise self._sink.refused
        return self._calls.replies[self._identity, key]
