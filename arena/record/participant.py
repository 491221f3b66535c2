"""What a study keeps of one participant, in a file beside their transcript."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from arena.engine.datafile import read_table
from arena.engine.errors import InputError
from arena.engine.validation import brief, validated

KIND = "participant"
SUFFIX = f".{KIND}.json"
FORMAT = 1
GROUP = "people"  # the name of every participant's seat, so that they are rated as one player


class SurveyAnswer(BaseModel):
    question: str
    text: str  # the question as it was asked
    answer: int | float | str | None


class Participant(BaseModel):
    format: Literal[1] = 1
    id: str  # the study's own, and the only one that a transcript holds
    external_id: str | None  # from the link
    token_hash: str
    condition: str
    seat: int
    seed: int | None
    consented: str  # when
    consent: str  # a hash of the text that they agreed to
    completed: str | None = None
    code: str | None = None
    answers: list[SurveyAnswer] = []


def load_participant(path: Path) -> Participant:
    table = read_table(path)
    if (version := table.get("format")) != FORMAT:
        raise InputError(f"{path} has format {brief(version)} and this version reads {FORMAT}; upgrade arena")
    return validated(Participant, table, str(path))
