"""The process in which a user's agent runs: one observation a line in, one outcome a line out."""

import asyncio
import inspect
import os
import signal
import sys
import threading
from importlib.machinery import SourceFileLoader
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import BinaryIO

from pydantic_core import from_json, to_json

from arena.agents.agent import Agent, Observation
from arena.agents.custom.outcome import Outcome, of_error, of_reply


def _load(path: Path, class_name: str) -> Agent:
    sys.path.append(str(path.parent))  # last, so that the agent's neighbours cannot shadow our modules
    module = sys.modules["arena_user_agent"] = ModuleType("arena_user_agent")
    module.__file__ = str(path)
    SourceFileLoader(module.__name__, str(path)).exec_module(module)
    if not hasattr(module, class_name):
        classes = [name for name, value in vars(module).items() if hasattr(value, "act")]
        raise LookupError(f"there is no class {class_name}; the file has {', '.join(classes) or 'no agent'}")
    agent: Agent = getattr(module, class_name)()
    if not callable(getattr(agent, "act", None)):
        raise TypeError(f"{class_name} needs a method act(self, observation)")
    return agent


def _listen(requests: BinaryIO, inbox: SimpleQueue[bytes]) -> None:
    """Ends the process when its parent goes, even while the agent hangs."""
    for line in requests:
        inbox.put(line)
    os._exit(0)


def main() -> None:
    # These reach a whole process group. They are the parent's to handle, and no mistake of the agent's.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    requests, outcomes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The agent's own print() and input() must not touch the conversation.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    def send(outcome: Outcome) -> None:
        sys.stdout.flush()
        outcomes.write(to_json(outcome) + b"\n")
        outcomes.flush()

    try:
        agent = _load(Path(sys.argv[1]), sys.argv[2])
    except BaseException as error:
        send(of_error(error))
        os._exit(1)
    send({"reply": "ready"})
    loop = asyncio.new_event_loop()
    while True:
        observation = Observation(**from_json(inbox.get()))
        try:
            reply = agent.act(observation)
            send(of_reply(loop.run_until_complete(reply) if inspect.isawaitable(reply) else reply))
        except BaseException as error:
            send(of_error(error))


if __name__ == "__main__":
    main()
