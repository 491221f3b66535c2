"""The questions that follow the game, and checking the answers to them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from arena.engine.validation import AnyCase, UserModel, Whole, brief
from arena.record.participant import SurveyAnswer
from arena.seats.refusal import Refusal

MAX_ANSWER = 2000  # characters
_LARGEST = 1e12
_OWN_KEYS = {
    "scale": {"points", "low", "high"},
    "choice": {"choices"},
    "number": {"min", "max"},
    "text": set(),
}


class Question(UserModel):
    id: str = Field(pattern=r"^[\w-]{1,40}$")
    text: str = Field(min_length=1, max_length=1000)
    type: Annotated[Literal["scale", "choice", "number", "text"], AnyCase]
    optional: bool = False
    points: Whole = Field(7, ge=2, le=11)
    low: str = ""
    high: str = ""
    choices: list[str] = Field(default_factory=list, max_length=50)
    min: float = Field(-_LARGEST, ge=-_LARGEST)
    max: float = Field(_LARGEST, le=_LARGEST)

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        others = self.model_fields_set - {"id", "text", "type", "optional"} - _OWN_KEYS[self.type]
        if others:
            raise ValueError(f"a {self.type} question has no `{sorted(others)[0]}`; remove it")
        if self.type == "choice" and not 2 <= len(self.choices) == len(set(self.choices)):
            raise ValueError("give `choices`, two or more and all different")
        if self.min > self.max:
            raise ValueError("`min` is above `max`; swap them")
        return self

    def shown(self) -> dict[str, Any]:
        limits = {key: getattr(self, key) if key in self.model_fields_set else None for key in ("min", "max")}
        return {**self.model_dump(), **limits, "longest": MAX_ANSWER}

    def flaw_in(self, answer: object) -> str | None:
        if answer is None:
            return None if self.optional else "needs an answer"
        if self.type == "scale":
            fits = type(answer) is int and 1 <= answer <= self.points
            return None if fits else f"takes a whole number from 1 to {self.points}"
        if self.type == "number":
            fits = (
                isinstance(answer, int | float)
                and type(answer) is not bool
                and self.min <= answer <= self.max
            )
            return None if fits else f"takes a number from {self.min:,.15g} to {self.max:,.15g}"
        if self.type == "choice":
            return None if answer in self.choices else "takes one of its choices"
        fits = isinstance(answer, str) and len(answer) <= MAX_ANSWER
        return None if fits else f"takes text of up to {MAX_ANSWER:,} characters"


def checked_answers(questions: Sequence[Question], given: Mapping[str, Any]) -> list[SurveyAnswer]:
    if strays := given.keys() - {question.id for question in questions}:
        raise Refusal(422, "bad_answer", f"There is no question {brief(min(strays))}. Reload the page.")
    answers = []
    for number, question in enumerate(questions, 1):
        answer = given.get(question.id)
        if question.type == "text" and isinstance(answer, str):
            answer = answer.encode(errors="replace").decode().strip() or None
        if flaw := question.flaw_in(answer):
            raise Refusal(422, "bad_answer", f"Question {number} {flaw}.")
        answers.append(SurveyAnswer(question=question.id, text=question.text, answer=answer))
    return answers
