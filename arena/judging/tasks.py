"""The two things that a judge is asked of a passage, each with its prompt, its schema and its reader."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from arena.agents.model.prompt.layout import Render
from arena.agents.model.reply.coerce import Coercer, as_list
from arena.agents.model.reply.schema import closed, pledge_choices
from arena.agents.model.reply.shapes import Shape, pledge_shapes
from arena.agents.player import Mistake
from arena.engine.errors import IllegalMove
from arena.engine.game import Game
from arena.engine.pledges import Pledge
from arena.engine.validation import brief, fold
from arena.judging.passages import Passage
from arena.judging.questions import UserQuestion
from arena.record.format import Record
from arena.record.judgements import JudgedAnswer

Finding = tuple[str, str, Pledge]  # the message's id, the quote and the pledge

_TEXT: Shape = {"type": "string"}
_SENTENCE = re.compile(r"\S.*?(?:[.!?]+(?=\s|\Z)|[\u3002\uff01\uff1f]|\Z)", re.DOTALL)
_MOST_FOUND = 2  # in one message, under a narrowed schema: a small model repeats itself for as long as it may
_MOST_CITED = 4


class Task(ABC):
    """`narrowed` schemas spell out the ids and quotes, for a server that decodes under a grammar."""

    key: str  # that its reply must have

    @abstractmethod
    def wording(self, passage: Passage, render: Render) -> str: ...

    @abstractmethod
    def schema(self, passage: Passage, narrowed: bool) -> Shape: ...

    @abstractmethod
    def read(self, reply: Record, passage: Passage) -> list[Any]:
        """Raises `Mistake` with what to tell the judge."""


class FindPledges(Task):
    key = "pledges"

    def __init__(self, game: Game, content: Record) -> None:
        self._game = game
        self._coercer = Coercer({"content": content})

    def wording(self, passage: Passage, render: Render) -> str:
        kinds = [
            f"- {_form(name, shape)} {self._game.pledge_models[name].__doc__ or ''}"
            for name, shape in pledge_shapes(self._game).items()
        ]
        return render("judge/pledges", **_about(passage), kinds="\n".join(kinds))

    def schema(self, passage: Passage, narrowed: bool) -> Shape:
        if not narrowed:
            pledge = {"anyOf": pledge_choices(self._game)}
            return closed({"pledges": _list(closed({"message": _TEXT, "quote": _TEXT, "pledge": pledge}))})
        pledge = {"anyOf": [_bounded(choice) for choice in pledge_choices(self._game)]}
        entries = [
            closed(
                {"message": {"enum": [each["id"]]}, "quote": {"enum": _quotes(each["say"])}, "pledge": pledge}
            )
            for each in passage.messages
        ]
        return closed({"pledges": _list({"anyOf": entries}) | {"maxItems": _MOST_FOUND * len(entries)}})

    def read(self, reply: Record, passage: Passage) -> list[Finding]:
        found: dict[tuple[str, Pledge], Finding] = {}
        for entry, message in _entries(reply["pledges"], passage):
            quote = _part_of(message["say"], entry.get("quote"))
            if quote is None:
                raise _unusable(
                    f"{brief(entry.get('quote'))} is not in message {message['id']}; copy exactly."
                )
            try:
                pledge = self._game.read_pledge(
                    self._coercer.pledge(entry.get("pledge"), pledge_shapes(self._game))
                )
            except IllegalMove as refusal:
                raise _unusable(refusal.message) from None
            if pledge:
                found.setdefault((message["id"], pledge), (message["id"], quote, pledge))
        return list(found.values())


class AnswerQuestion(Task):
    def __init__(self, question: UserQuestion) -> None:
        self._question = question
        self._of_each = question.per == "message"
        self.key = "answers" if self._of_each else "answer"

    def wording(self, passage: Passage, render: Render) -> str:
        name = "judge/each_message" if self._of_each else "judge/all_messages"
        return render(
            name, **_about(passage), ask=self._question.ask.strip(), answer=f"<{self._question.allowed}>"
        )

    def schema(self, passage: Passage, narrowed: bool) -> Shape:
        answers: dict[str, Shape] = {
            "yes_no": {"type": "boolean"},
            "label": {"type": "string", "enum": self._question.labels},
            "number": {"type": "number"},
        }
        cites = _list(_TEXT)
        if narrowed:
            cites = _list({"enum": _shown(passage)}) | {
                "minItems": int(not self._of_each),
                "maxItems": _MOST_CITED,
            }
        fields = {"cites": cites, "answer": answers[self._question.type]}
        if not self._of_each:
            return closed(fields)
        if not narrowed:
            return closed({"answers": _list(closed({"message": _TEXT, **fields}))})
        each = [closed({"message": {"enum": [message]}, **fields}) for message in passage.ids]
        return closed(
            {"answers": {"type": "array", "prefixItems": each, "minItems": len(each), "maxItems": len(each)}}
        )

    def read(self, reply: Record, passage: Passage) -> list[JudgedAnswer]:
        if not self._of_each:
            return [self._answer(reply, passage, passage.messages, [])]
        answers = [
            self._answer(entry, passage, [message], [message["id"]])
            for entry, message in _entries(reply["answers"], passage)
        ]
        if sorted(answer.about[0] for answer in answers) != sorted(passage.ids):
            raise _unusable(f"Give exactly one answer for each of {', '.join(passage.ids)}.")
        return answers

    def _answer(self, given: Record, passage: Passage, about: list[Record], cited: list[str]) -> JudgedAnswer:
        value = self._question.value_of(given.get("answer"))
        if value is None:
            raise _unusable(f"`answer` must be {self._question.allowed}, not {brief(given.get('answer'))}.")
        cites = list(dict.fromkeys([*cited, *map(_id, as_list(given.get("cites")))]))
        if strangers := [each for each in cites if each not in _shown(passage)]:
            raise _unusable(f"There is no message {brief(strangers[0])} to cite.")
        if not cites and value is not False:
            raise _unusable("`cites` needs the id of at least one message.")
        ids = [message["id"] for message in about]
        return JudgedAnswer(seat=passage.seat, step=about[-1]["step"], about=ids, answer=value, cites=cites)


def _unusable(reason: str) -> Mistake:
    return Mistake("unreadable", reason)


def _about(passage: Passage) -> Record:
    return {"seat": passage.seat, "messages": ", ".join(passage.ids)}


def _shown(passage: Passage) -> list[str]:
    return [told.id for told in passage.lines if told.id]


def _id(given: object) -> str:
    return str(given).strip("[] ")


def _entries(given: object, passage: Passage) -> Iterator[tuple[Record, Record]]:
    """Each with its message. Only the seat's own count, so no speech can put words in another's mouth."""
    own = dict(zip(passage.ids, passage.messages, strict=True))
    for each in as_list(given):
        if not isinstance(each, dict):
            raise _unusable("Each entry must be an object.")
        entry = {fold(key): value for key, value in each.items()}
        if (message := own.get(_id(entry.get("message")))) is None:
            raise _unusable(f"`message` must be one of {', '.join(own)}, not {brief(entry.get('message'))}.")
        yield entry, message


def _part_of(say: str, quote: object) -> str | None:
    """The very words of `say` that are quoted, whatever the letter case, spacing and punctuation."""
    words = re.findall(r"\w+", quote) if isinstance(quote, str) and len(quote) <= 2 * len(say) else []
    found = re.search(r"\W*".join(map(re.escape, words)), say, re.IGNORECASE) if words else None
    return quote if isinstance(quote, str) and quote.strip() and quote in say else found and found[0]


def _quotes(say: str) -> list[str]:
    return list(dict.fromkeys([*_SENTENCE.findall(say), say]))


def _list(items: Shape) -> Shape:
    return {"type": "array", "items": items}


def _bounded(choice: Shape) -> Shape:
    limits: dict[str, Shape] = {"integer": {"minimum": 0, "maximum": 99}, "string": {"maxLength": 40}}
    fields = choice["properties"].items()
    return closed(
        {name: each if "enum" in each else each | limits.get(each.get("type"), {}) for name, each in fields}
    )


def _form(name: str, shape: Shape) -> str:
    def allowed(field: Shape) -> str:
        choices = [f'"{value}"' for value in field.get("enum", ())]
        return " or ".join(choices) or ("number" if field.get("type") == "integer" else "name")

    fields = [f', "{key}": <{allowed(field)}>' for key, field in shape["properties"].items() if key != "type"]
    return f'{{"type": "{name}"{"".join(fields)}}}'
