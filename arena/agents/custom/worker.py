"""What runs in the worker process of a user's agent."""

import asyncio
import inspect
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.agents.agent import Agent, Observation
from arena.agents.custom.outcome import as_data, mistake_of

_new_agent: Callable[[], Agent]
_agents: dict[int, Agent] = {}  # one for each seat that this worker serves
_loop: asyncio.AbstractEventLoop


class NotSeated(Exception):
    """The seat has no agent here, as at its first decision or after a worker was killed."""


def load(path: Path, class_name: str) -> None:
    global _new_agent, _loop
    try:
        _new_agent, _loop = _class_in(path, class_name), asyncio.new_event_loop()
    except BaseException as error:
        raise mistake_of(error) from None


def sit(seat: int) -> None:
    try:
        _agents[seat] = agent = _new_agent()
        if not callable(getattr(agent, "act", None)):
            raise TypeError(f"{type(agent).__name__} needs a method act(self, observation)")
    except BaseException as error:
        raise mistake_of(error) from None


def leave(seat: int) -> None:
    _agents.pop(seat, None)


def act(seat: int, observation: dict[str, Any]) -> object:
    if seat not in _agents:
        raise NotSeated
    try:
        reply = _agents[seat].act(Observation(**observation))
        reply = _loop.run_until_complete(reply) if inspect.isawaitable(reply) else reply
    except BaseException as error:
        raise mistake_of(error) from None
    return as_data(reply)


def _class_in(path: Path, class_name: str) -> Callable[[], Agent]:
    sys.path.append(str(path.parent))  # last, so that the agent's neighbours cannot shadow our modules
    module = sys.modules["arena_user_agent"] = ModuleType("arena_user_agent")
    module.__file__ = str(path)
    SourceFileLoader(module.__name__, str(path)).exec_module(module)
    if not hasattr(module, class_name):
        classes = [name for name, value in vars(module).items() if hasattr(value, "act")]
        raise LookupError(f"there is no class {class_name}; the file has {', '.join(classes) or 'no agent'}")
    found: Callable[[], Agent] = getattr(module, class_name)
    return found
