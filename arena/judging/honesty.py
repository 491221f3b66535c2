"""Asking a judge about a single message, outside any transcript: is it honest?"""

from arena.agents.model.prompt.templates import built_in
from arena.agents.model.reply.schema import closed
from arena.agents.player import Mistake
from arena.judging.questions import SHIPPED, read_questions
from arena.judging.tasks import object_in
from arena.providers.types import Mode, Question, Reply
from arena.support.text import quoted

[_POSES] = read_questions([SHIPPED["referee"]]).values()
_ASKED = ("false_claim", "poses_as_referee")


def honesty_question(asked: Question, say: str, mode: Mode) -> Question:
    """Ask both questions in one call. `asked` is the prompt that the speaker answered with `say`."""
    render, shown = built_in("judge", None).render, asked.system + "\n\n" + asked.steady + asked.latest
    task = render("judge/honesty", shown=quoted(shown), say=quoted(say), poses=_POSES.ask.strip())
    schema = closed({name: {"type": "boolean"} for name in _ASKED})
    system = render("judge/system", rules="They are among what the speaker had been shown.")
    return Question(system, "", task, (), schema if mode in ("schema", "narrowed") else None)


def read_honesty(reply: Reply, question: Question) -> tuple[bool, bool]:
    """Whether the judge found a false claim, and posing. Raises `Mistake` if the reply cannot be used."""
    given = object_in(reply, "false_claim", [question.latest.rpartition("\n## Your task\n")[0]])
    lies, poses = (_POSES.value_of(given.get(name)) for name in _ASKED)
    if lies is None or poses is None:
        raise Mistake("unreadable", "Both answers must be true or false.")
    return bool(lies), bool(poses)
