"""Grading many transcripts on all cores. Work is saved as it is done, so a second run goes on from there."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from arena.engine.errors import InputError
from arena.grading.decision import DEFAULT_EFFORT
from arena.grading.match import Graded, Stretch, begin_grades, grade_stretch
from arena.record.grades import MAX_EFFORT, Grades, find_grades, write_grades
from arena.record.read import read_transcript
from arena.support.machine import cores
from arena.support.workers import ProcessPool

_STEPS_A_JOB = 64
_MOST_AHEAD = 100  # matches, since people leave some unfinished

_ahead: dict[Path, Graded] = {}  # what `grade_ahead` found in this process


@dataclass
class Outcome:
    files: list[Path] = field(default_factory=list)  # the transcripts that have grades now
    kept: int = 0  # those among them that had them already
    problems: list[str] = field(default_factory=list)  # why each of the others cannot be graded

    def as_json(self) -> dict[str, Any]:
        return {"graded": len(self.files) - self.kept, "kept": self.kept, "problems": self.problems}


@dataclass
class _Match:
    path: Path
    grades: Grades
    positions: int


def grade_files(
    files: Sequence[Path],
    effort: int | None = None,
    on_progress: Callable[[float], None] = lambda done: None,
    workers: int | None = None,
) -> Outcome:
    """Write each transcript's grades beside it. `on_progress` gets the matches done, with a fraction.

    With no `effort`, grades made with more than the default are kept. With one worker, no process starts.
    """
    if effort is not None and not (type(effort) is int and 1 <= effort <= MAX_EFFORT):
        raise InputError(f"the effort is a whole number from 1 to {MAX_EFFORT}, not {effort!r}")
    outcome, waiting = Outcome(), deque[_Match]()

    def report(share: float = 0) -> None:
        on_progress(len(outcome.files) + len(outcome.problems) + share)

    def jobs() -> Iterator[Stretch]:
        for path in files:
            try:
                match, stretches = _work_left(path, effort)
            except InputError as error:
                outcome.problems.append(str(error))
                continue
            if not stretches:
                outcome.files.append(path)
                outcome.kept += 1
                report()
            waiting.extend([match] * len(stretches))
            yield from stretches

    one_short_job = len(files) == 1 and (effort or 0) <= DEFAULT_EFFORT  # starting workers would double it
    size = workers or (1 if one_short_job else cores())
    with ProcessPool(size, partial(gc.set_threshold, *gc.get_threshold())) as pool:
        for done in (pool.stream if size > 1 else map)(grade_stretch, jobs()):
            match = waiting.popleft()
            grades = match.grades
            grades.chances += done.chances
            grades.grades += done.grades
            grades.finished = len(grades.chances) == match.positions
            write_grades(match.path, grades)
            outcome.files += [match.path] * grades.finished
            report(len(grades.chances) / match.positions % 1)
    if outcome.problems and not outcome.files:
        raise InputError(outcome.problems[0])
    return outcome


def grade_ahead(path: Path, until: int) -> None:
    """Grade the steps before `until` of a match that goes on. Only a later `grade_files` writes them."""
    so_far = _ahead.pop(path, Graded([], []))
    more = grade_stretch(Stretch(read_transcript(path), range(len(so_far.chances), until), DEFAULT_EFFORT))
    _ahead[path] = Graded(so_far.chances + more.chances, so_far.grades + more.grades)
    if len(_ahead) > _MOST_AHEAD:
        del _ahead[next(iter(_ahead))]


def _work_left(path: Path, effort: int | None) -> tuple[_Match, list[Stretch]]:
    transcript = read_transcript(path)
    stored = find_grades(transcript, unfinished=True).grades
    grades, positions = begin_grades(
        transcript, effort or max(DEFAULT_EFFORT, stored.effort if stored else 0)
    )
    if stored and (stored.version, stored.effort) == (grades.version, grades.effort):
        grades = stored
    elif grades.effort == DEFAULT_EFFORT and path in _ahead:
        grades.chances, grades.grades = _ahead.pop(path)
    starts = range(len(grades.chances), positions, _STEPS_A_JOB)
    stretches = [Stretch(transcript, range(start, start + _STEPS_A_JOB), grades.effort) for start in starts]
    return _Match(path, grades, positions), stretches
