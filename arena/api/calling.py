"""What the functions of the API share: reading their arguments, and running them from any thread."""

import asyncio
import os
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from copy import deepcopy
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast

from arena.agents.agent import Agent
from arena.agents.custom.player import ObjectPlayer
from arena.agents.player import Player
from arena.agents.settings import PlayerSettings, parse_player
from arena.engine.errors import InputError
from arena.engine.validation import brief, validated
from arena.errors import Stopped

if TYPE_CHECKING:
    from arena.running.runner import Runner

P = ParamSpec("P")
T = TypeVar("T")

PathLike = str | Path
PlayerLike = str | Mapping[str, Any] | Agent | Callable[[], Agent]


class Seating:
    """Turns what a program passes for players into settings, and gives each seat an agent of its own."""

    def __init__(self) -> None:
        self._makers: list[tuple[PlayerSettings, Callable[[], Agent]]] = []
        self._seated_uncopied: list[Agent] = []

    def settings(self, player: PlayerLike) -> PlayerSettings:
        if isinstance(player, str):
            return parse_player(player)
        if isinstance(player, Mapping):
            return validated(PlayerSettings, player, "player")
        is_maker = isinstance(player, type) or (callable(player) and not hasattr(player, "act"))
        make = cast(Callable[[], Agent], player)
        try:
            agent = make() if is_maker else cast(Agent, player)
        except TypeError as error:
            raise InputError(
                f"cannot make an agent ({error}); give a class that takes no arguments"
            ) from error
        if not callable(getattr(agent, "act", None)):
            raise InputError(f"{brief(player)} is no player; give a spec, settings, or a class with `act`")
        name = getattr(agent, "name", None) or type(agent).__name__
        table = {"spec": "remote", "name": name, "timeout": getattr(agent, "timeout", None)}
        settings = validated(PlayerSettings, table, f"agent {name!r}")
        self._makers.append((settings, make if is_maker else partial(self._copy, agent)))
        return settings

    def seat(self, settings: PlayerSettings) -> Player:
        for known, make in self._makers:
            if known is settings:
                return ObjectPlayer(settings, make())
        raise InputError(f"player {settings.name!r} is not in this program; pass an agent for its seat")

    def _copy(self, agent: Agent) -> Agent:
        """An object that cannot be copied, such as one with an open connection, may hold a single seat."""
        try:
            return deepcopy(agent)
        except TypeError as error:
            if any(agent is seated for seated in self._seated_uncopied):
                raise InputError(
                    f"this {type(agent).__name__} cannot be copied ({error}), and each seat of each match "
                    "needs one of its own; pass its class, or a function that makes one"
                ) from None
        self._seated_uncopied.append(agent)
        return agent


def _run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine in a loop on its own thread, so that this works inside a notebook's loop too."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    def drive() -> T:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    def cancel() -> None:
        with suppress(RuntimeError):  # it has just ended by itself
            loop.call_soon_threadsafe(task.cancel)

    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(drive)
        try:
            return outcome.result()
        except KeyboardInterrupt:
            try:
                cancel()
                wait([outcome])
            finally:
                cancel()  # a second interrupt gives up the calls in flight
            raise


async def saving_calls(work: Coroutine[Any, Any, T], wind_down: Callable[[], None]) -> T:
    """When cancelled, first lets the calls in flight be written, since they are paid for."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        wind_down()
        with suppress(Stopped):
            await task
        raise


async def finished(runner: "Runner", work: Coroutine[Any, Any, T]) -> T:
    """What the runner's work returns. Raises `Stopped` if any of it is left to do."""
    result = await saving_calls(work, runner.interrupt)
    if runner.stopped:
        raise runner.stopped
    return result


def blocking(work: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """The twin of an `_async` function that needs no event loop, with the same arguments and docstring."""

    @wraps(work)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        return _run_blocking(work(*arguments, **keywords))

    call.__name__ = call.__qualname__ = work.__name__.removesuffix("_async")
    return call


def as_path(path: object) -> Path:
    """Check a path and expand its `~`, since no shell has been over a program's paths."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path, not a {type(path).__name__}; give each path as an argument")
    return Path(path).expanduser()


def as_list(given: Any) -> list[Any]:
    """Put a lone name, path or player in a list. A name would otherwise be read letter by letter."""
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if several else [given]


def as_paths(paths: Sequence[PathLike]) -> list[Path]:
    if not paths:
        raise InputError("name at least one transcript or folder")
    return [as_path(path) for path in paths]
