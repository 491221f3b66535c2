"""Worker processes that die with their parent and never import its `__main__`.

The standard pool does neither: after SIGKILL its workers live on with their transcripts locked, and a
user's script without a main guard would start the tournament again in each of them.
"""

import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import IO, Any, TypeVar

from arena.errors import Stopped

T = TypeVar("T")

stop_wanted = threading.Event()  # set in a worker once its parent calls `request_stop`

_START = f"import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; from {__name__} import serve; serve()"
_STOP = None
SETUP_SECONDS = 300.0


class WorkerDied(Stopped):
    exit_code: int | None = None


class _Worker:
    def __init__(self) -> None:
        # In a group of its own, so that Ctrl-C reaches only the parent, which decides how to stop.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.killed = False
        self._sending = threading.Lock()

    def send(self, message: object) -> None:
        assert self.process.stdin
        data = pickle.dumps(message)
        with self._sending, suppress(OSError, ValueError):  # if it has died, `run` says so
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def run(self, work: Callable[[], T], seconds: float | None) -> T:
        assert self.process.stdout
        self.send(work)
        timer = threading.Timer(seconds or 0, self.kill)
        if seconds:
            timer.start()
        try:
            outcome: tuple[T, Exception | None] = pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            timed_out = seconds and self.killed
            self.close()
            if timed_out:
                raise TimeoutError(f"no answer came in {seconds:g} s") from None
            died = WorkerDied("worker", "a worker process died; is the machine short of memory?")
            died.exit_code = self.process.returncode
            raise died from None
        finally:
            timer.cancel()
        if outcome[1]:
            raise outcome[1]
        return outcome[0]

    def kill(self) -> None:
        self.killed = True
        self.process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self.process:
            pass  # leaving the block closes the pipes and reaps the process


class ProcessPool(ThreadPoolExecutor):
    """Up to `size` processes, started as they are needed. Each does one job at a time and runs `setup` first.

    Jobs and results must pickle. A job whose process dies raises `WorkerDied`, and harms no other job.
    """

    def __init__(self, size: int, setup: Callable[[], object] | None = None) -> None:
        super().__init__(size, "arena-pool")
        self._size = size
        self._setup = setup
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._guard = threading.Lock()
        self._stop_requested = self._closed = False

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        return self.submit_timed(partial(function, *arguments, **keywords), None)

    def submit_timed(self, work: Callable[[], T], seconds: float | None) -> Future[T]:
        """Past `seconds`, not counting the wait for a worker, it is killed and raises `TimeoutError`."""
        return super().submit(self._run, work, seconds)

    def stream(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        """Like `map`, but only a few items ahead of the reader, so memory stays flat."""
        pending: deque[Future[T]] = deque()
        for item in items:
            pending.append(self.submit(function, item))
            if len(pending) > 2 * self._size:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def request_stop(self) -> None:
        """Set `stop_wanted` in every worker."""
        with self._guard:
            self._stop_requested = True
            for worker in self._workers:
                worker.send(_STOP)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the workers now, whatever they are doing."""
        with self._guard:
            self._closed = True
            for worker in self._workers:
                worker.kill()
        super().shutdown(cancel_futures=True)
        while self._workers:
            self._workers.pop().close()

    def _run(self, work: Callable[[], T], seconds: float | None) -> T:
        with self._guard:
            ready = bool(self._idle)
            worker = self._idle.pop() if ready else self._new_worker()
        try:
            if not ready and self._setup:
                worker.run(self._setup, SETUP_SECONDS)
            ready = True
            return worker.run(work, seconds)
        finally:
            with self._guard:
                if ready and not worker.killed:
                    self._idle.append(worker)
                else:
                    self._workers.remove(worker)
                    worker.close()

    def _new_worker(self) -> _Worker:
        if self._closed:
            raise WorkerDied("worker", "the worker processes were shut down")
        try:
            worker = _Worker()
        except OSError as error:
            raise Stopped("worker", f"a worker process could not start: {error.strerror}") from None
        self._workers.add(worker)
        if self._stop_requested:
            worker.send(_STOP)
        return worker


def spread(function: Callable[[Any], T], items: Iterable[Any], processes: int) -> Iterator[T]:
    """Like `map`, on that many processes. With fewer than two, it all happens in this one."""
    if processes < 2:
        yield from map(function, items)
        return
    with ProcessPool(processes, partial(gc.set_threshold, *gc.get_threshold())) as pool:
        yield from pool.stream(function, items)


class InlineExecutor(Executor):
    """A worker has nothing else to do while a bot thinks."""

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        done: Future[T] = Future()
        done.set_result(function(*arguments, **keywords))
        return done


def serve() -> None:
    """A worker's main loop."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # a scheduler may send these to every process of a job
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    # A job's own print() and input() must not touch the pipes.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        try:
            answer = pickle.dumps((jobs.get()(), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = pickle.dumps((None, error))
        try:
            sys.stdout.flush()
            answers.write(answer)
            answers.flush()
        except OSError:
            os._exit(0)


def _listen(parent: IO[bytes], jobs: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes when the parent dies, however it dies."""
    try:
        while True:
            if (message := pickle.load(parent)) is _STOP:
                stop_wanted.set()
            else:
                jobs.put(message)
    except (EOFError, pickle.UnpicklingError):
        pass
    except Exception:
        traceback.print_exc()
    os._exit(0)
