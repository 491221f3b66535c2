"""One match before the judge: the calls that it takes, and the judgements that their replies make."""

import asyncio
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from arena.agents.model.conversation import echo
from arena.agents.model.prompt.layout import layout_of
from arena.agents.model.prompt.templates import built_in
from arena.agents.model.reply.extract import values_in
from arena.agents.player import Mistake
from arena.engine.setup import fingerprint
from arena.engine.validation import fold_keys
from arena.errors import Stopped
from arena.judging.passages import Passage, Passages
from arena.judging.questions import UserQuestion
from arena.judging.tasks import AnswerQuestion, Finding, FindPledges, Task
from arena.providers.types import Mode, Question, Reply
from arena.record.beside import transcript_hash
from arena.record.format import Record
from arena.record.heard_pledges import settle_heard
from arena.record.judgements import PLEDGES, Judge, JudgedPledge, JudgedQuestion, Judgements, Unread
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.running.caller import Caller
from arena.support.text import one_line

_CODE_VERSION = 1  # raise it whenever the code of this package words a prompt or reads a reply differently


@cache
def version() -> str:
    texts = built_in("judge", None).texts
    return fingerprint([_CODE_VERSION, {name: texts[name] for name in texts if name.startswith("judge/")}])


class Job(NamedTuple):
    name: str  # of a question, or PLEDGES
    task: Task
    passage: Passage


class Reading:
    """Raises `InputError` for a transcript that does not replay, before anything is paid for."""

    def __init__(self, transcript: Transcript, questions: Mapping[str, UserQuestion]) -> None:
        setup = replay(transcript).state.setup
        self._transcript = transcript
        self._questions = questions
        self._passages = Passages(transcript)
        game = self._passages.game
        layout = layout_of(game)
        rules = layout.rules(game, setup, built_in(layout.folder, layout.templates).render)
        self._render = built_in("judge", None).render
        self._system = self._render("judge/system", rules=rules)
        self.jobs = list(self._jobs())

    def _jobs(self) -> Iterator[Job]:
        passages, game = self._passages, self._passages.game
        if game.pledges:
            search = FindPledges(game, self._transcript.header["content"])
            yield from (Job(PLEDGES, search, passage) for passage in passages.of("message"))
        for name, question in self._questions.items():
            yield from (Job(name, AnswerQuestion(question), passage) for passage in passages.of(question.per))

    def question(self, job: Job, mode: Mode, turns: tuple[dict[str, str], ...] = ()) -> Question:
        """The passage comes before the task, so that a provider's cache serves every question about it."""
        _, task, passage = job
        lines = "\n".join(told.text for told in passage.lines)
        seen = self._render("judge/passage", seat=passage.seat, label=passage.label, lines=lines)
        schema = task.schema(passage, mode == "narrowed") if mode in ("schema", "narrowed") else None
        return Question(self._system, f"{seen}\n\n", task.wording(passage, self._render), turns, schema)

    async def judged(self, caller: Caller, judge: Judge, retries: int) -> Judgements:
        """Raises `Stopped`, but only once every call in flight has been written."""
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
            transcript=transcript_hash(self._transcript),
            version=version(),
            judge=judge,
            messages=len(self._passages.said),
            pledges=pledges,
            uncounted=uncounted,
            unread=unread[PLEDGES],
            questions=questions,
        )

    async def _do(self, job: Job, caller: Caller, retries: int) -> list[Any]:
        """Raises `Mistake` if no reply could be used."""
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
                return job.task.read(_object_in(reply, job.task.key), job.passage)
            except Mistake as mistake:
                if len(turns) >= 2 * retries:
                    raise
                correction = self._render("judge/correction", reason=one_line(mistake.reason))
                turns += (
                    {"role": "assistant", "content": echo(reply.text)},
                    {"role": "user", "content": correction},
                )

    def _settled(self, findings: list[Finding]) -> tuple[list[JudgedPledge], list[JudgedPledge]]:
        """Those that the engine counts, with their outcomes, and the others. Both in the order spoken."""
        said = self._passages.said
        by_message: dict[str, list[Finding]] = {message: [] for message in said}
        for finding in findings:
            by_message[finding[0]].append(finding)
        stated = {message: [pledge for _, _, pledge in own] for message, own in by_message.items()}
        replayed = settle_heard(self._transcript, stated) if findings else []
        heard = {(each.speech_id, each.number): each for each in replayed}
        counted: list[JudgedPledge] = []
        others: list[JudgedPledge] = []
        for message, own in by_message.items():
            speech = said[message]
            for number, (_, quote, pledge) in enumerate(own):
                judged = JudgedPledge(
                    message=message,
                    **{key: speech[key] for key in ("step", "seat", "to")},
                    pledge=pledge.model_dump(),
                    quote=quote if quote in speech["say"] else speech["say"],  # a name in it was hidden
                )
                if fate := heard.get((message, number)):
                    judged.outcome, judged.settled_at, judged.events = (
                        fate.outcome,
                        fate.settled_at,
                        fate.events,
                    )
                (counted if fate else others).append(judged)
        return counted, others


def _object_in(reply: Reply, key: str) -> Record:
    """As with a move, it must open or end the reply: amid prose it could be a quote from a player."""
    if reply.ending != "finished":
        raise Mistake(reply.ending, f"The reply was {reply.ending.replace('_', ' ')}.")
    try:
        tables = [
            (fold_keys(value), at_edge) for value, at_edge in values_in(reply.text) if isinstance(value, dict)
        ]
    except ValueError as error:
        raise Mistake("unreadable", f"The JSON is unclear: {error}.") from None
    meant = [table for table, at_edge in tables if at_edge and key in table]
    if not meant or any(table != meant[0] for table in meant):
        raise Mistake("unreadable", f"It must be one JSON object with `{key}`.")
    return meant[0]
