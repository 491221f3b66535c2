"""Grading many transcripts on all cores. Each match is saved when it is done, so a second run goes on."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.engine.errors import InputError
from arena.grading.decision import DEFAULT_EFFORT
from arena.grading.match import add_grades, begin_grades
from arena.record.beside import transcript_hash
from arena.record.grades import MAX_EFFORT, Grades, find_grades, write_grades
from arena.record.read import read_transcript
from arena.support.machine import cores
from arena.support.workers import spread

_MOST_AHEAD = 100  # matches, since people leave some unfinished

_ahead: dict[Path, Grades] = {}  # what `grade_ahead` found in this process


class GradedFiles(NamedTuple):
    files: list[Path]  # the transcripts that have grades now
    kept: int  # those among them that had them already
    problems: list[str]  # why each of the others cannot be graded


def grade_files(
    files: Sequence[Path],
    effort: int | None = None,
    on_progress: Callable[[float], None] = lambda done: None,
    workers: int | None = None,
) -> GradedFiles:
    """Write each transcript's grades beside it. `on_progress` gets the matches done, with a fraction.

    With no `effort`, grades made with more than the default are kept. With one worker, no process starts.
    """
    if effort is not None and not (type(effort) is int and 1 <= effort <= MAX_EFFORT):
        raise InputError(f"the effort is a whole number from 1 to {MAX_EFFORT}, not {effort!r}")
    results: list[bool | str] = []
    size = min(workers or cores(), len(files))
    job = partial(_grade_file, effort, None if size > 1 else lambda share: on_progress(len(results) + share))
    for result in spread(job, files, size):
        results.append(result)
        on_progress(len(results))
    problems = [result for result in results if isinstance(result, str)]
    done = [path for path, result in zip(files, results, strict=True) if not isinstance(result, str)]
    if problems and not done:
        raise InputError(problems[0])
    return GradedFiles(done, results.count(True), problems)


def grade_ahead(path: Path, until: int) -> None:
    """Grade the steps before `until` of a match that goes on. Only a later `grade_files` writes them."""
    transcript = read_transcript(path)
    grades = _ahead.pop(path, None) or begin_grades(transcript, DEFAULT_EFFORT)
    add_grades(transcript, grades, until)
    _ahead[path] = grades
    if len(_ahead) > _MOST_AHEAD:
        del _ahead[next(iter(_ahead))]


def _grade_file(effort: int | None, on_progress: Callable[[float], None] | None, path: Path) -> bool | str:
    """Say whether its grades could be kept, or why it cannot have any."""
    try:
        transcript = read_transcript(path)
        stored, steps = find_grades(transcript).grades, transcript.last_step + 2
        grades = begin_grades(transcript, effort or max(DEFAULT_EFFORT, stored.effort if stored else 0))
        if stored and (stored.version, stored.effort) == (grades.version, grades.effort):
            return True
        grades = _ahead.pop(path, grades) if grades.effort == DEFAULT_EFFORT else grades
        add_grades(transcript, grades, math.inf, lambda step: on_progress and on_progress(step / steps))
    except InputError as error:
        return str(error)
    grades.transcript, grades.finished = transcript_hash(transcript), True
    write_grades(path, grades)
    return False
