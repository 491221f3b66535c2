"""Seating a user's agent. One that raises, hangs or talks nonsense makes a mistake, and harms nobody else."""

import asyncio
import inspect
from abc import abstractmethod
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from arena.agents.agent import Agent, Observation
from arena.agents.custom import worker
from arena.agents.custom.chat import answer_in
from arena.agents.custom.outcome import as_data, mistake_of
from arena.agents.player import Ask, Mistake, Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.engine.datafile import read_bytes
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.setup import fingerprint
from arena.support.threads import in_daemon_thread
from arena.support.workers import SETUP_SECONDS, ProcessPool, WorkerDied

DEFAULT_TIMEOUT = 60.0
DEFAULT_WORKERS = 4
_SETTINGS = ("retries", "timeout", "max_in_flight")
_seat_numbers = count()


class _CustomPlayer(Player):
    def __init__(self, settings: PlayerSettings) -> None:
        self.retries = settings.retries
        self._seconds = settings.timeout or DEFAULT_TIMEOUT

    @abstractmethod
    async def _act(self, observation: Observation) -> object:
        """The agent's reply as JSON data. Raises `Mistake`, or `TimeoutError` if none came in time."""

    async def attempt(self, ask: Ask) -> None:
        header = ask.recorded.header
        match_id = fingerprint([header["match_id"], header.get("started")])
        try:
            reply = await self._act(replace(ask.observation, match_id=match_id))
        except TimeoutError:
            reason = f"No answer came in {self._seconds:g} s, which is this player's `timeout`."
            ask.note_mistake(Mistake("hung", reason))
            ask.accept_default("fallback")  # asking again would only hold up the table as long again
        else:
            ask.accept(answer_in(reply, ask.observation) if isinstance(reply, str) else reply)


class _FilePlayer(_CustomPlayer):
    """Its agent stays in one worker process: the one that serves the fewest seats at its first decision."""

    def __init__(self, settings: PlayerSettings, workers: dict[ProcessPool, int]) -> None:
        super().__init__(settings)
        self._workers, self._seat = workers, next(_seat_numbers)
        self._worker: ProcessPool | None = None

    async def _act(self, observation: Observation) -> object:
        if self._worker is None:
            self._worker = min(self._workers, key=self._workers.__getitem__)
            self._workers[self._worker] += 1
        submit, act = self._worker.submit_timed, partial(worker.act, self._seat, _as_json(observation))
        try:
            while True:
                with suppress(worker.NotSeated):
                    return await asyncio.wrap_future(submit(act, self._seconds))
                await asyncio.wrap_future(submit(partial(worker.sit, self._seat), SETUP_SECONDS))
        except WorkerDied as error:
            raise Mistake("error", _reason(error)) from None

    async def aclose(self) -> None:
        if self._worker:
            self._workers[self._worker] -= 1
            self._worker.submit(worker.leave, self._seat)
            self._worker = None


class ObjectPlayer(_CustomPlayer):
    """An agent that a Python program passed in. It runs in this process, on a copy of the observation."""

    def __init__(self, settings: PlayerSettings, agent: Agent) -> None:
        super().__init__(settings)
        self._agent = agent

    async def _act(self, observation: Observation) -> object:
        own_copy = Observation(**_as_json(observation))
        clock = asyncio.timeout(self._seconds)
        try:
            async with clock:
                reply = await in_daemon_thread(lambda: self._agent.act(own_copy))
                reply = await reply if inspect.isawaitable(reply) else reply
        except (Exception, SystemExit) as error:
            raise (TimeoutError() if clock.expired() else mistake_of(error)) from None
        return as_data(reply)


def _as_json(observation: Observation) -> Any:
    return from_json(to_json(observation.as_dict()))


def _reason(error: Exception) -> str:
    if isinstance(error, WorkerDied):
        return f"The agent's process ended with code {error.exit_code}."
    return error.reason if isinstance(error, Mistake) else str(error)


def _locate(settings: PlayerSettings) -> tuple[Path, str]:
    file, _, class_name = settings.spec.rpartition(":")
    if not (file.lower().endswith(".py") and class_name.isidentifier()):
        raise InputError(f"player {settings.name!r}: name the class too, as FILE.py:Class")
    return Path(file).expanduser(), class_name


def make_player(settings: PlayerSettings, game: Game, services: Services) -> Player:
    for key in settings.given():
        if key not in _SETTINGS:
            raise InputError(f"player {settings.name!r}: a Python agent does not use {key}; remove it")
    if settings.spec not in services.workers:
        path, class_name = _locate(settings)
        read_bytes(path)  # says plainly what is wrong with a path
        load = partial(worker.load, path.resolve(), class_name)
        first, *others = (ProcessPool(1, load) for _ in range(settings.max_in_flight or DEFAULT_WORKERS))
        try:
            seat = next(_seat_numbers)
            first.submit_timed(partial(worker.sit, seat), SETUP_SECONDS).result()  # shows that it loads
            first.submit(worker.leave, seat)
        except (WorkerDied, Mistake, TimeoutError) as error:
            first.shutdown()
            raise InputError(f"cannot load {settings.spec}: {_reason(error)}") from None
        services.workers[settings.spec] = dict.fromkeys([first, *others], 0)
    return _FilePlayer(settings, services.workers[settings.spec])


def versions(settings: PlayerSettings, game: Game) -> dict[str, Any]:
    """An edited agent is another player. Line ends do not count, as they vary between checkouts."""
    source = read_bytes(_locate(settings)[0]).replace(b"\r\n", b"\n")
    return {"version": sha256(source).hexdigest()[:16]}
