"""An event loop whose clock jumps ahead whenever it is idle, so that timing is exact and costs nothing."""

import asyncio
import functools
import selectors


class _Impatient(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        ready = super().select(None if timeout is None else 0)
        if not ready and timeout:
            self.now += timeout
        return ready


def _new_loop():
    selector = _Impatient()
    loop = asyncio.SelectorEventLoop(selector)
    loop.time = lambda: selector.now
    return loop


def run_in_virtual_time(coroutine):
    """Only for work that uses no socket and no thread."""
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        return runner.run(coroutine)


def in_virtual_time(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        return run_in_virtual_time(test(*arguments, **keywords))

    return run


def now():
    return round(asyncio.get_running_loop().time(), 6)
