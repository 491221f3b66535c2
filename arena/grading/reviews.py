"""Grading people's games while they are played, so that the review is ready when one ends.

One other process does the work, at a low priority, and writes nothing before a game's end.
"""

import asyncio
import logging
from concurrent.futures import Future
from pathlib import Path

from arena.engine.state import State
from arena.support.machine import give_way
from arena.support.text import one_line
from arena.support.workers import ProcessPool

_STEPS_AT_ONCE = 8  # each job reads the whole transcript again
_WAIT_SECONDS = 20

_pool = ProcessPool(1, give_way)  # its process starts with the first job
_followed: dict[Path, int] = {}  # the step of each match's last job


def follow(transcript: Path, state: State) -> None:
    """Call this as a match goes on. A failure here shows only once its grades are asked for."""
    if state.decision() is None:
        if _followed.pop(transcript, None):
            finish(transcript)
    elif state.step >= _followed.get(transcript, 0) + _STEPS_AT_ONCE:
        _followed[transcript] = state.step
        _pool.submit(_grade, transcript.absolute(), state.step)


def finish(transcript: Path) -> Future[None]:
    """Grade what is left of a match that has ended, and write its grades."""
    return _pool.submit(_grade, transcript.absolute(), None)


async def status(transcript: Path) -> str:
    """Finish a match's grades, and wait a while. Then it is `grading`, `graded` or `failed`."""
    try:
        await asyncio.wait_for(asyncio.wrap_future(finish(transcript)), _WAIT_SECONDS)
    except TimeoutError:
        return "grading"
    except Exception as error:
        logging.getLogger("arena.web").warning(one_line(f"{transcript.name} is not graded: {error}"))
        return "failed"
    return "graded"


def _grade(transcript: Path, until: int | None) -> None:
    from arena.grading.run import grade_ahead, grade_files  # only the worker needs numpy

    if until is None:
        grade_files([transcript], workers=1)
    else:
        grade_ahead(transcript, until)
