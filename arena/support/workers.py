"""Worker processes that die with their parent and never import its `__main__`.

The standard pool does neither: after SIGKILL its workers live on with their transcripts locked, and a
user's script without a main guard would start the tournament again in each of them.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, TypeVar

from arena.errors import Stopped

T = TypeVar("T")

stop_wanted = threading.Event()  # set in a worker once its parent asks it to wind up

_START = "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); from {} import serve; serve()"
_WIND_UP = None


class _Worker:
    def __init__(self) -> None:
        # In a group of its own, so that Ctrl-C reaches only the parent, which decides how to stop.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START.format(__name__)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._sending = threading.Lock()
        self.send(sys.path)

    def send(self, message: object) -> None:
        assert self._process.stdin
        data = pickle.dumps(message)
        with self._sending, suppress(OSError, ValueError):  # if it has died, `receive` says so
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def receive(self) -> Any:
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()


class ProcessPool(ThreadPoolExecutor):
    """Each thread hands its work to a process of its own, which starts when it is first needed."""

    def __init__(self, size: int) -> None:
        super().__init__(size, "arena-pool")
        self._workers: dict[int, _Worker] = {}
        self._guard = threading.Lock()
        self._winding_up = self._closed = False

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        return super().submit(self._call, (function, arguments, keywords))

    def wind_up(self) -> None:
        """Set `stop_wanted` in every worker."""
        with self._guard:
            self._winding_up = True
            for worker in self._workers.values():
                worker.send(_WIND_UP)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the workers now, whatever they are doing."""
        with self._guard:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        super().shutdown(cancel_futures=True)
        while self._workers:
            self._workers.popitem()[1].close()

    def _call(self, work: object) -> Any:
        thread = threading.get_ident()
        try:
            worker = self._own_worker(thread)
            worker.send(work)
            result, error = worker.receive()
        except (EOFError, OSError, pickle.UnpicklingError) as failure:
            with self._guard:
                if dead := self._workers.pop(thread, None):
                    dead.close()
            cause = f"could not start ({failure.strerror})" if isinstance(failure, OSError) else "died"
            raise Stopped("worker", f"a worker process {cause}; is the machine short of memory?") from None
        if error:
            raise error
        return result

    def _own_worker(self, thread: int) -> _Worker:
        with self._guard:
            if self._closed:
                raise EOFError
            if thread not in self._workers:
                self._workers[thread] = _Worker()
                if self._winding_up:
                    self._workers[thread].send(_WIND_UP)
            return self._workers[thread]


def serve() -> None:
    """A worker's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a bot that prints must not garble the answers
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, jobs), daemon=True).start()
    while True:
        function, arguments, keywords = jobs.get()
        try:
            answer = pickle.dumps((function(*arguments, **keywords), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = pickle.dumps((None, error))
        try:
            answers.write(answer)
            answers.flush()
        except OSError:
            os._exit(0)


def _listen(parent: IO[bytes], jobs: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes when the parent dies, however it dies."""
    try:
        while True:
            if (message := pickle.load(parent)) is _WIND_UP:
                stop_wanted.set()
            else:
                jobs.put(message)
    except (EOFError, pickle.UnpicklingError):
        pass
    except Exception:
        traceback.print_exc()
    os._exit(0)
