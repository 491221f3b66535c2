"""The file of what a judge found in a match's speech. docs/judge.md says what each field means."""

from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, FailFast, FiniteFloat, StrictBool, field_validator

from arena.engine.datafile import read_json
from arena.engine.errors import InputError
from arena.program import PROGRAM
from arena.record.beside import beside, transcript_hash
from arena.record.transcript import Transcript
from arena.support.files import replacing

PLEDGES = "pledge"  # stands where a question's name would, for the search for pledges
UNCHECKED = "unchecked"  # the outcome of a pledge whose condition the engine cannot check

Per = Literal["message", "deal", "match"]
AnswerType = Literal["yes_no", "label", "number"]

_MAX_BYTES = 64_000_000
_MAX_QUESTIONS = 1000

_Item = TypeVar("_Item")
_List = Annotated[list[_Item], FailFast()]  # or each of a million bad items gets an error of its own


class Judge(BaseModel):
    name: str
    spec: str
    identity: str  # a hash of its spec and of the settings that shape its replies


class JudgedPledge(BaseModel):
    message: str  # the id of the speech
    step: int  # where it was heard
    seat: int
    to: _List[int]
    pledge: dict[str, Any]
    condition: dict[str, Any] | None = None  # its `type` and `amount`
    quote: str  # a part of that speech
    outcome: str | None = None  # by the engine's rules; None while it is open
    settled_at: int | None = None
    events: _List[dict[str, Any]] = []  # `pledged`, and all that the engine told of it, as for a stated one


class JudgedAnswer(BaseModel):
    """About one seat's words: in one message, one deal or round, or the match."""

    seat: int
    step: int  # of the last message in `about`
    about: _List[str]  # ids of the seat's messages that the question was asked of
    answer: StrictBool | FiniteFloat | str
    cites: _List[str]  # ids of the messages that the judge rests it on, which may be other seats'


class Unread(BaseModel):
    """Messages that the judge gave no usable reply about. They are unknown, and never count as a no."""

    messages: _List[str]
    reason: str


class JudgedQuestion(BaseModel):
    ask: str
    per: Per
    type: AnswerType
    labels: _List[str] = []
    answers: _List[JudgedAnswer] = []
    unread: _List[Unread] = []


class Judgements(BaseModel):
    format: Literal[1] = 1
    transcript: str  # its hash
    version: str  # of the judge's prompts
    judge: Judge
    messages: int  # how many the match holds
    known: _List[str] = []  # the ids of bots' stock lines, whose pledges are the stated ones and took no call
    pledges: _List[JudgedPledge] = []
    uncounted: _List[JudgedPledge] = []  # found, but a repeat of an open pledge or not possible just then
    unread: _List[Unread] = []
    questions: dict[str, JudgedQuestion] = {}

    @field_validator("questions", mode="before")
    @classmethod
    def _few_enough(cls, questions: object) -> object:
        if isinstance(questions, dict) and len(questions) > _MAX_QUESTIONS:
            raise ValueError("too many questions")
        return questions


class FoundJudgements(NamedTuple):
    judgements: Judgements | None
    problem: str | None = None  # why a file that is there cannot be used


def judgements_path(transcript: Path) -> Path:
    return beside(transcript, "judgements")


def write_judgements(transcript: Path, judgements: Judgements) -> None:
    with replacing(judgements_path(transcript)) as file:
        file.write(judgements.model_dump_json().encode() + b"\n")


def find_judgements(transcript: Transcript) -> FoundJudgements:
    """The judgements beside a transcript, if they are of that very transcript."""
    if transcript.path is None or not (path := judgements_path(transcript.path)).exists():
        return FoundJudgements(None)
    try:
        judgements = Judgements.model_validate(read_json(path, _MAX_BYTES))
    except InputError as error:
        return FoundJudgements(None, str(error))
    except ValueError:
        return _unusable(path, "is damaged, or from a later version")
    if judgements.transcript != transcript_hash(transcript):
        return _unusable(path, "is stale, as the transcript has changed")
    return FoundJudgements(judgements) if _fits(judgements, transcript) else _unusable(path, "is damaged")


def _fits(judgements: Judgements, transcript: Transcript) -> bool:
    speakers = {event["id"]: event["seat"] for event, _ in transcript.events() if event["type"] == "speech"}
    answers = [answer for question in judgements.questions.values() for answer in question.answers]
    return all(
        speakers.get(each.message) == each.seat and "type" in each.pledge for each in judgements.pledges
    ) and all(
        {speakers.get(message) for message in each.about} == {each.seat}
        and speakers.keys() >= set(each.cites)
        for each in answers
    )


def _unusable(path: Path, why: str) -> FoundJudgements:
    return FoundJudgements(None, f"{path} {why}; run `{PROGRAM} judge` on its transcript")
