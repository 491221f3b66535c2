"""The two things that a judge is asked of a passage, each with its prompt, its schema and its reader.

A `narrowed` schema spells out the ids and quotes, for a server that decodes under a grammar. A reader raises
`Mistake` with what to tell the judge.
"""

import re
from collections.abc import Iterator, Sequence

from arena.agents.model.prompt.layout import Render
from arena.agents.model.reply.coerce import Coercer, as_list, whole_number
from arena.agents.model.reply.extract import values_in
from arena.agents.model.reply.schema import closed, pledge_choices
from arena.agents.model.reply.shapes import Shape, pledge_shapes
from arena.agents.player import Mistake
from arena.engine.errors import IllegalMove
from arena.engine.game import Game
from arena.engine.pledges import Condition, Pledge
from arena.engine.validation import brief, fold, fold_keys
from arena.judging.passages import Passage
from arena.judging.questions import UserQuestion
from arena.providers.types import Reply
from arena.record.format import Record
from arena.record.heard_pledges import Spoken
from arena.record.judgements import JudgedAnswer

_TEXT: Shape = {"type": "string"}
_SENTENCE = re.compile(r"\S.*?(?:[.!?]+(?=\s|\Z)|[\u3002\uff01\uff1f]|\Z)", re.DOTALL)
_MOST_FOUND = 2  # in one message, under a narrowed schema: a small model repeats itself for as long as it may
_MORE_FOUND = 6  # in a passage, since words to the whole table are a pledge to each seat
_MOST_CITED = 4
_OTHER = {"other": "any other condition, or several at once"}


class FindPledges:
    key = "pledges"  # that its reply must have

    def __init__(self, game: Game, content: Record) -> None:
        self._game = game
        self._conditions = {**game.conditions, **_OTHER}
        self._coercer = Coercer({"content": content})

    def wording(self, passage: Passage, render: Render) -> str:
        kinds = [
            f"- {_form(name, shape)} {self._game.pledge_models[name].__doc__ or ''}"
            for name, shape in pledge_shapes(self._game).items()
        ]
        conditions = [f'- "{name}": {meaning}' for name, meaning in self._conditions.items()]
        return render(
            "judge/pledges", **_about(passage), kinds="\n".join(kinds), conditions="\n".join(conditions)
        )

    def schema(self, passage: Passage, narrowed: bool) -> Shape:
        condition = closed(
            {"type": {"type": "string", "enum": list(self._conditions)}, "amount": {"type": "integer"}}
        )
        bound = _bounded if narrowed else dict
        meaning = {
            "pledge": {"anyOf": [bound(choice) for choice in pledge_choices(self._game)]},
            "condition": {"anyOf": [{"type": "null"}, bound(condition)]},
        }
        if not narrowed:
            return closed({"pledges": _list(closed({"message": _TEXT, "quote": _TEXT, **meaning}))})
        entries = [
            closed({"message": {"enum": [each["id"]]}, "quote": {"enum": _quotes(each["say"])}, **meaning})
            for each in passage.messages
        ]
        most = _MOST_FOUND * len(entries) + _MORE_FOUND
        return closed({"pledges": _list({"anyOf": entries}) | {"maxItems": most}})

    def read(self, reply: Record, passage: Passage) -> list[Spoken]:
        found: dict[object, Spoken] = {}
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
                condition = self._condition(entry.get("condition"), pledge)
                spoken = Spoken(message["id"], quote, pledge, condition)
                found.setdefault(spoken._replace(quote=""), spoken)
        return list(found.values())

    def _condition(self, given: object, pledge: Pledge) -> Condition | None:
        fields = given if isinstance(given, dict) else {"type": given or "none"}
        kind = fold(str(fields.get("type")))
        amount = whole_number(fields.get("amount") or 1, "amount", in_millions=True)
        if kind in ("none", "null", *pledge.own_conditions) and (
            not isinstance(given, dict) or "type" in given
        ):
            return None
        if kind not in self._conditions or type(amount) is not int or amount < 1:
            raise _unusable(
                f"`condition` must be null, or have an amount and a type of {list(self._conditions)}."
            )
        return Condition(kind if "kept" in pledge.outcomes else "other", amount)  # only a promise can be void


class AnswerQuestion:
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


def object_in(reply: Reply, key: str, speech: Sequence[str]) -> Record:
    """The reply's one JSON object with `key`. It must open or end the reply, and not quote `speech`."""
    if reply.ending != "finished":
        raise Mistake(reply.ending, f"The reply was {reply.ending.replace('_', ' ')}.")
    try:
        tables = [each for each in values_in(reply.text, lambda: speech) if isinstance(each.value, dict)]
        meant = [each._replace(value=table) for each in tables if key in (table := fold_keys(each.value))]
    except ValueError as error:
        raise _unusable(f"The JSON is unclear: {error}.") from None
    if any(each.quoted or each.value != meant[0].value for each in meant):
        raise _unusable("It holds more than one answer, or quotes JSON that a player said.")
    if not any(each.at_edge for each in meant):
        raise _unusable(f"It must be one JSON object with `{key}`.")
    return dict(meant[0].value)


def _unusable(reason: str) -> Mistake:
    return Mistake("unreadable", reason)


def _about(passage: Passage) -> Record:
    return {"seat": passage.seat, "messages": ", ".join(passage.ids)}


def _shown(passage: Passage) -> list[str]:
    return [told.id for told in passage.lines if told.id]


def _id(given: object) -> str:
    return str(given).strip("[] ")


def _entries(given: object, passage: Passage) -> Iterator[tuple[Record, Record]]:
    """Pair each entry with its message, which must be the seat's own, so no speech can frame another."""
    own = dict(zip(passage.ids, passage.messages, strict=True))
    for each in as_list(given):
        if not isinstance(each, dict):
            raise _unusable("Each entry must be an object.")
        entry = {fold(key): value for key, value in each.items()}
        if len(entry) < len(each):
            raise _unusable("An entry has a key twice.")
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
        if "anyOf" in field:
            return " or ".join(map(allowed, field["anyOf"]))
        choices = [f'"{value}"' for value in field.get("enum", ())]
        return " or ".join(choices) or {"integer": "number", "null": "null"}.get(
            field.get("type", ""), "name"
        )

    fields = [f', "{key}": <{allowed(field)}>' for key, field in shape["properties"].items() if key != "type"]
    return f'{{"type": "{name}"{"".join(fields)}}}'
