"""The file of a match's grades. docs/grading.md says what each field means."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import BaseModel, FailFast, Field, ValidationError

from arena.engine.datafile import read_text
from arena.engine.errors import InputError
from arena.program import PROGRAM
from arena.record.beside import beside, transcript_hash
from arena.record.transcript import Transcript
from arena.support.files import replacing

Label = Literal["fine", "inaccuracy", "mistake", "blunder"]
FAULTS: tuple[Label, ...] = get_args(Label)[1:]

ASSUMPTION = "A grade assumes that the others reply as the reference does, so it cannot credit persuasion."

MAX_EFFORT = 1000
_BYTES_AT_LEAST, _BYTES_A_MOVE = 1_000_000, 2_000  # the limit of a file, which is several times its need

Placing = Annotated[float, Field(ge=0, le=100)]
Loss = Annotated[float, Field(ge=-100, le=100)]
Score = Annotated[float, Field(allow_inf_nan=False)]


class Outlook(BaseModel):
    """What can be expected at the game's end after a move, from what the mover knew."""

    placing: Placing  # the mover's
    scores: list[Score]  # by seat


class Grade(BaseModel):
    """One decision. Noise, or a move better than the best found, can make a loss negative."""

    step: int
    seat: int
    part: str
    move: dict[str, Any]
    best: dict[str, Any]
    loss: Loss = 0
    error: Placing = 0  # half the width of the loss's 95% interval
    score_loss: Score = 0
    net_loss: Loss | None = None  # against the reference's routine move
    label: Label = "fine"
    outlooks: tuple[Outlook, Outlook] | None = None  # after `move` and after `best`, unless it is fine


class Grades(BaseModel):
    format: Literal[1] = 1
    transcript: str  # its hash
    version: str  # of the grader and the game's reference
    effort: Annotated[int, Field(ge=1, le=MAX_EFFORT)]
    method: str
    parts: list[str]  # in the order to show them
    finished: bool = False
    chances: Annotated[list[list[Placing]], FailFast()] = []  # by seat, before each step and at the end
    grades: Annotated[list[Grade], FailFast()] = []
    net_losses: dict[int, Loss] = {}  # by seat, on the bench's scale; if empty, the sums stand for them

    def summed_net_losses(self) -> dict[int, float]:
        """Add up the net losses of each seat that has some."""
        sums: dict[int, float] = {}
        for grade in self.grades:
            if grade.net_loss is not None:
                sums[grade.seat] = sums.get(grade.seat, 0) + grade.net_loss
        return sums

    def dearest(self, seat: int | None = None, since: int = 0) -> list[Grade]:
        """The moves that are not fine, dearest first."""
        own = (each for each in self.grades if seat in (None, each.seat) and each.step >= since)
        return sorted((each for each in own if each.label != "fine"), key=lambda each: -each.loss)


class FoundGrades(NamedTuple):
    grades: Grades | None
    problem: str | None = None  # why a file that is there cannot be used


def grades_path(transcript: Path) -> Path:
    return beside(transcript, "grades")


def write_grades(transcript: Path, grades: Grades) -> None:
    with replacing(grades_path(transcript)) as file:
        file.write(grades.model_dump_json().encode() + b"\n")


def find_grades(transcript: Transcript) -> FoundGrades:
    """The grades beside a transcript, if they are of that very transcript."""
    if transcript.path is None or not (path := grades_path(transcript.path)).exists():
        return FoundGrades(None)
    try:
        text = read_text(path, _BYTES_AT_LEAST + _BYTES_A_MOVE * len(transcript.of("move")))
        grades = Grades.model_validate_json(text)
    except InputError as error:
        return FoundGrades(None, f"{error}; run `{PROGRAM} grade` on its transcript")
    except ValidationError:
        return _unusable(path, "is damaged, or from a later version")
    if grades.transcript != transcript_hash(transcript):
        return _unusable(path, "is stale, as the transcript has changed")
    if not _fits(grades, transcript):
        return _unusable(path, "is damaged")
    return FoundGrades(grades) if grades.finished else _unusable(path, "is only begun")


def _fits(grades: Grades, transcript: Transcript) -> bool:
    made = {(move["step"], move["seat"]): move["move"] for move in transcript.of("move")}
    rows = grades.chances + [outlook.scores for each in grades.grades for outlook in each.outlooks or ()]
    return (
        len(grades.chances) > max((each.step for each in grades.grades), default=0)
        and all(len(row) == len(transcript.header["players"]) for row in rows)
        and all(
            made.get((each.step, each.seat)) == each.move and "type" in each.best for each in grades.grades
        )
    )


def _unusable(path: Path, why: str) -> FoundGrades:
    return FoundGrades(None, f"{path} {why}; run `{PROGRAM} grade` on its transcript")
