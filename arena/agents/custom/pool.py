"""Worker processes for one user's agent. Each takes one decision at a time, so a crash costs only that."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pydantic_core import from_json, to_json

from arena.agents.agent import Observation
from arena.agents.custom.outcome import Outcome, of_hang

LOAD_SECONDS = 300.0


class Worker:
    def __init__(self, path: Path, class_name: str) -> None:
        command = [sys.executable, "-P", "-m", "arena.agents.custom.worker", str(path), class_name]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.alive = True

    def load(self) -> Outcome:
        return self.exchange(b"", LOAD_SECONDS)

    def exchange(self, request: bytes, seconds: float) -> Outcome:
        """Blocks until the agent answers, dies, or is killed for taking too long."""
        process = self._process
        assert process.stdin and process.stdout
        timer = threading.Timer(seconds, self.kill)
        timer.daemon = True
        timer.start()
        try:
            process.stdin.write(request)
            process.stdin.flush()
            outcome: Outcome = from_json(process.stdout.readline())
            return outcome
        except (OSError, ValueError):
            timed_out = not self.alive
            self.close()
            died = {"kind": "error", "reason": f"The agent's process ended with code {process.returncode}."}
            return of_hang(seconds) if timed_out else died
        finally:
            timer.cancel()

    def kill(self) -> None:
        self.alive = False
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass  # leaving the block closes the pipes and reaps the process


class WorkerPool:
    """Starts workers as they are needed, up to `size`. Time spent waiting for one is not the agent's."""

    def __init__(self, path: Path, class_name: str, size: int) -> None:
        self._path = path
        self._class_name = class_name
        self._threads = ThreadPoolExecutor(size, "agent")
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()

    def warm_up(self) -> Outcome:
        """Load the agent now, to learn whether it loads."""
        return self._run(None, LOAD_SECONDS)

    async def act(self, observation: Observation, seconds: float) -> Outcome:
        request = to_json(observation.as_dict()) + b"\n"
        return await asyncio.wrap_future(self._threads.submit(self._run, request, seconds))

    def _run(self, request: bytes | None, seconds: float) -> Outcome:
        try:
            worker, fresh = self._idle.pop(), False
        except IndexError:
            worker, fresh = Worker(self._path, self._class_name), True
        self._busy.add(worker)
        outcome = worker.load() if fresh else {"reply": "ready"}
        if "reply" not in outcome:
            worker.kill()
        elif request:
            outcome = worker.exchange(request, seconds)
        self._busy.discard(worker)
        if worker.alive:
            self._idle.append(worker)
        else:
            worker.close()
        return outcome

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._busy):
            worker.kill()
        while self._idle:
            self._idle.pop().close()
