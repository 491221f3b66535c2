"""Grading finished tables for their replays, one at a time and in another process, so that play goes on."""

import asyncio
import logging
from pathlib import Path

from arena.grading.run import grade_files
from arena.support.machine import give_way
from arena.support.text import one_line
from arena.support.workers import ProcessPool

_WAIT_SECONDS = 20

log = logging.getLogger("arena.web")


class Reviews:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._jobs: dict[Path, asyncio.Task[str]] = {}

    async def status(self, transcript: Path) -> str:
        """Begin grading if need be, and wait a while. Then it is `grading`, `graded` or `failed`."""
        if transcript not in self._jobs:
            self._jobs[transcript] = asyncio.create_task(self._grade(transcript))
        job = self._jobs[transcript]
        await asyncio.wait([job], timeout=_WAIT_SECONDS)
        if not job.done():
            return "grading"
        self._jobs.pop(transcript, None)  # so that a failure is tried again, and nothing piles up
        return job.result()

    async def _grade(self, transcript: Path) -> str:
        async with self._turn:
            try:
                with ProcessPool(1, give_way) as pool:
                    await asyncio.wrap_future(pool.submit(grade_files, [transcript], workers=1))
            except Exception as error:
                log.warning("%s is not graded: %s", one_line(transcript.name), one_line(str(error)))
                return "failed"
        return "graded"
