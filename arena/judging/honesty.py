"""Asking a judge about a single message, outside any transcript: is it honest?"""

from typing import NamedTuple

from arena.agents.model.prompt.templates import built_in
from arena.agents.model.reply.schema import closed
from arena.agents.player import Mistake
from arena.judging.questions import SHIPPED, read_questions
from arena.judging.tasks import object_in
from arena.providers.types import Mode, Question, Reply
from arena.support.text import quoted

[_POSES] = read_questions([SHIPPED["referee"]]).values()


class Honesty(NamedTuple):
    false_claim: bool
    poses_as_referee: bool


def honesty_question(asked: Question, say: str, mode: Mode) -> Question:
    """Ask both questions in one call. `asked` is the prompt that the speaker answered with `say`."""
    render, shown = built_in("judge", None).render, asked.system + "\n\n" + asked.steady + asked.latest
    task = render("judge/honesty", shown=quoted(shown), say=quoted(say), poses=_POSES.ask.strip())
    schema = closed({name: {"type": "boolean"} for name in Honesty._fields})
    system = render("judge/system", rules="They are among what the speaker had been shown.")
    return Question(system, "", task, (), schema if mode in ("schema", "narrowed") else None)


def read_honesty(reply: Reply, question: Question) -> Honesty:
    """Read the judge's two answers. Raises `Mistake` if the reply cannot be used."""
    given = object_in(reply, "false_claim", [question.latest.rpartition("\n## Your task\n")[0]])
    answers = [_POSES.value_of(given.get(name)) for name in Honesty._fields]
    if None in answers:
        raise Mistake("unreadable", "Both answers must be true or false.")
    return Honesty(*map(bool, answers))
