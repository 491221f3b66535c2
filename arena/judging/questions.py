"""The files of questions that a user asks the judge."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from arena.agents.model.reply.spelling import spelled, squash
from arena.engine.datafile import read_table
from arena.engine.errors import InputError
from arena.engine.validation import AnyCase, UserModel, brief, fold, validated
from arena.record.judgements import PLEDGES, AnswerType, Per

SHIPPED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
MAX_QUESTIONS = 50
CONDITIONS = "pledge_condition"  # the column of labels for what the pledges hang on
_RESERVED = (PLEDGES, CONDITIONS, "match_id", "message_id")  # columns of a file of labels
_YES_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_LARGEST = 1e15

Value = bool | float | str


class UserQuestion(UserModel):
    ask: str = Field(min_length=1, max_length=4000)
    per: Annotated[Per, AnyCase] = "message"
    type: Annotated[AnswerType, AnyCase] = "yes_no"
    labels: list[Annotated[str, Field(min_length=1, max_length=60)]] = Field([], max_length=30)
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if self.type == "label" and not len({squash(label) for label in self.labels}) == len(self.labels) > 1:
            raise ValueError('needs two or more different labels, as in labels = ["calm", "angry"]')
        if self.type != "label" and self.labels:
            raise ValueError('has labels, so it needs type = "label"')
        if self.type != "number" and (self.min, self.max) != (None, None):
            raise ValueError('has a min or max, so it needs type = "number"')
        if self.low > self.high:
            raise ValueError("has a min above its max; swap them")
        return self

    @property
    def low(self) -> float:
        return -_LARGEST if self.min is None else self.min

    @property
    def high(self) -> float:
        return _LARGEST if self.max is None else self.max

    @property
    def allowed(self) -> str:
        """The answers that the question allows, in words."""
        if self.type == "number":
            limits = {"from": self.min, "up to": self.max}
            return "a number" + "".join(f" {word} {at:g}" for word, at in limits.items() if at is not None)
        return " or ".join(f'"{label}"' for label in self.labels) or "true or false"

    def value_of(self, given: Any) -> Value | None:
        """A judge's answer or a user's label as a value of this question, or None if it is not one."""
        if not isinstance(given, str | int | float):
            return None
        text = str(given).strip()
        if self.type == "yes_no":
            return _YES_NO.get(text.lower())
        if self.type == "label":
            return label if (label := spelled(text, self.labels)) in self.labels else None
        with suppress(ValueError):
            return number if self.low <= (number := float(text)) <= self.high else None
        return None


class _File(UserModel):
    questions: dict[str, UserQuestion] = Field(min_length=1, max_length=MAX_QUESTIONS)


def read_questions(files: Iterable[str | Path]) -> dict[str, UserQuestion]:
    """Read the questions in these files, by name. A file may be one that comes with the arena."""
    questions: dict[str, UserQuestion] = {}
    for given in files:
        path = Path(given).expanduser()
        if not path.is_file():
            path = SHIPPED.get(fold(str(given)).removesuffix(".toml"), path)
        if not path.exists():
            raise InputError(
                f"{path} does not exist; give a .toml file of questions, or {' or '.join(SHIPPED)}"
            )
        for written, question in validated(_File, read_table(path), str(path)).questions.items():
            name = fold(written)
            if not re.fullmatch(r"\w{1,40}", name) or name in _RESERVED:
                raise InputError(
                    f"{path}: {brief(written)} cannot name a question; use up to 40 letters, digits and _, "
                    f"and none of {', '.join(_RESERVED)}"
                )
            if questions.setdefault(name, question) != question:
                raise InputError(f"{path}: another question is called {name!r} too; rename one")
    return questions
