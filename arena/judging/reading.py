"""One match before the judge: the calls that it takes, and the judgements that their replies make."""

import asyncio
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from arena.agents.model.conversation import echo
from arena.agents.model.prompt.layout import layout_of
from arena.agents.model.prompt.templates import built_in
from arena.agents.player import Mistake
from arena.engine.setup import fingerprint
from arena.errors import Stopped
from arena.judging.passages import Passage, Passages, stock_lines
from arena.judging.questions import UserQuestion
from arena.judging.tasks import AnswerQuestion, FindPledges, object_in
from arena.providers.types import Mode, Question
from arena.record.beside import transcript_hash
from arena.record.heard_pledges import Spoken, settle_heard
from arena.record.judgements import (
    PLEDGES,
    UNCHECKED,
    Judge,
    JudgedPledge,
    JudgedQuestion,
    Judgements,
    Unread,
)
from arena.record.transcript import Transcript
from arena.running.caller import Caller
from arena.support.text import one_line

_CODE_VERSION = 2  # raise it whenever the code of this package words a prompt or reads a reply differently


@cache
def version() -> str:
    texts = built_in("judge", None).texts
    return fingerprint([_CODE_VERSION, {name: texts[name] for name in texts if name.startswith("judge/")}])


class JudgeJob(NamedTuple):
    name: str  # of a question, or PLEDGES
    task: FindPledges | AnswerQuestion
    passage: Passage


class JudgedMatch:
    """The jobs that one match gives the judge. Its transcript must replay before any is paid for."""

    def __init__(self, transcript: Transcript, questions: Mapping[str, UserQuestion]) -> None:
        self.transcript = transcript
        self._questions = questions
        self._passages = Passages(transcript)
        self._known = {
            each: meant for each, meant in stock_lines(transcript).items() if each in self._passages.said
        }
        game, header = self._passages.game, transcript.header
        setup = game.stored_setup(len(header["players"]), header["options"], header["content"])
        layout = layout_of(game)
        rules = layout.rules(game, setup, built_in(layout.folder, layout.templates).render)
        self._render = built_in("judge", None).render
        self._system = self._render("judge/system", rules=rules)
        self.jobs = list(self._jobs())

    def _jobs(self) -> Iterator[JudgeJob]:
        passages, game = self._passages, self._passages.game
        if game.pledges:
            search = FindPledges(game, self.transcript.header["content"])
            yield from (JudgeJob(PLEDGES, search, passage) for passage in passages.of("message", self._known))
        for name, question in self._questions.items():
            yield from (
                JudgeJob(name, AnswerQuestion(question), passage) for passage in passages.of(question.per)
            )

    def question(self, job: JudgeJob, mode: Mode, turns: tuple[dict[str, str], ...] = ()) -> Question:
        """Word a job's prompt. The passage comes first, so that a cache serves every question on it."""
        _, task, passage = job
        lines = "\n".join(told.text for told in passage.lines)
        seen = self._render("judge/passage", seat=passage.seat, label=passage.label, lines=lines)
        schema = task.schema(passage, mode == "narrowed") if mode in ("schema", "narrowed") else None
        return Question(self._system, f"{seen}\n\n", task.wording(passage, self._render), turns, schema)

    async def judged(self, caller: Caller, judge: Judge, retries: int) -> Judgements:
        """Do all the jobs. It may raise `Stopped`, but only once every call in flight is written."""
        work = (self._do(job, caller, retries) for job in self.jobs)
        found: dict[str, list[Any]] = {name: [] for name in (PLEDGES, *self._questions)}
        unread: dict[str, list[Unread]] = {name: [] for name in found}
        for job, outcome in zip(self.jobs, await asyncio.gather(*work, return_exceptions=True), strict=True):
            if isinstance(outcome, Mistake):
                unread[job.name].append(Unread(messages=job.passage.ids, reason=outcome.reason))
            elif isinstance(outcome, BaseException):
                raise outcome
            else:
                found[job.name] += outcome
        pledges, uncounted = self._settled(found[PLEDGES])
        questions = {
            name: JudgedQuestion(
                **question.model_dump(include={"ask", "per", "type", "labels"}),
                answers=sorted(found[name], key=lambda answer: answer.step),
                unread=unread[name],
            )
            for name, question in self._questions.items()
        }
        return Judgements(
            transcript=transcript_hash(self.transcript),
            version=version(),
            judge=judge,
            messages=len(self._passages.said),
            known=list(self._known),
            pledges=pledges,
            uncounted=uncounted,
            unread=unread[PLEDGES],
            questions=questions,
        )

    async def _do(self, job: JudgeJob, caller: Caller, retries: int) -> list[Any]:
        """Ask until a reply can be used, and return its findings. Raises `Mistake` if none can."""
        turns: tuple[dict[str, str], ...] = ()
        while True:
            try:
                reply = await caller.ask(self.question(job, caller.model.mode, turns))
            except Stopped as stop:
                if stop.reason != "context":
                    raise
                reply, why = None, one_line(stop.message)
            else:
                why = "The provider's filter blocked the prompt."
            if reply is None or reply.ending == "blocked":
                # Another seat's speech may be the cause, and must not keep this one from being read.
                if (alone := job.passage.without_others()) == job.passage:
                    raise Mistake("unsent", why)
                job = job._replace(passage=alone)
                continue
            try:
                speech = [told.text for told in job.passage.lines if told.id]
                return job.task.read(object_in(reply, job.task.key, speech), job.passage)
            except Mistake as mistake:
                if len(turns) >= 2 * retries:
                    raise
                correction = self._render("judge/correction", reason=one_line(mistake.reason))
                turns += (
                    {"role": "assistant", "content": echo(reply.text)},
                    {"role": "user", "content": correction},
                )

    def _settled(self, found: list[Spoken]) -> tuple[list[JudgedPledge], list[JudgedPledge]]:
        """Split pledges, in the order spoken, into those that count or are unchecked, and the rest."""
        said, game = self._passages.said, self._passages.game
        stated = {message: game.read_pledge(meant) for message, meant in self._known.items()}
        found = found + [Spoken(each, said[each]["say"], pledge) for each, pledge in stated.items() if pledge]
        order = {message: place for place, message in enumerate(said)}
        checkable = [
            each for each in found if each.condition is None or each.condition.type in game.conditions
        ]
        replayed = settle_heard(self.transcript, checkable) if checkable else {}
        fates = {each: replayed.get(place, []) for place, each in enumerate(checkable)}
        listed: list[JudgedPledge] = []
        others: list[JudgedPledge] = []
        for each in sorted(found, key=lambda each: order[each.message]):
            speech, events = said[each.message], fates.get(each, [])
            settled = next((event for event in events if event["type"] == "pledge_settled"), {})
            judged = JudgedPledge(
                message=each.message,
                **{key: speech[key] for key in ("step", "seat", "to")},
                pledge=events[0]["pledge"] if events else each.pledge.model_dump(),
                condition=each.condition._asdict() if each.condition else None,
                quote=each.quote if each.quote in speech["say"] else speech["say"],  # a name in it was hidden
                outcome=settled.get("outcome") if each in fates else UNCHECKED,
                settled_at=settled.get("step"),
                events=events,
            )
            (listed if events or each not in fates else others).append(judged)
        return listed, others
