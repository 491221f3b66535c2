"""Judging many matches under one budget. The same run again goes on where it stopped."""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from arena.agents.model.access import model_of
from arena.agents.model.caller import Caller, key_of
from arena.agents.settings import OPERATION, PlayerSettings
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import brief
from arena.errors import Stopped
from arena.judging.call_log import CallLog, read_log
from arena.judging.check import compare
from arena.judging.findings import Findings
from arena.judging.labels import Labels
from arena.judging.questions import read_questions
from arena.judging.reading import Reading
from arena.providers.gate import Gate
from arena.record.format import Record
from arena.record.judgements import Judge, Judgements, find_judgements, write_judgements
from arena.record.read import find_transcripts, read_transcript
from arena.record.spend import Spend, spend
from arena.record.transcript import Transcript

_MATCHES_AT_ONCE = 4  # few, so that a budget buys whole matches
_FOR_PLAYERS_ONLY = ("persona", "prompts", "memory")
_CHARACTERS_A_TOKEN = 3.5
_REPLY_TOKENS = (20, 1500)  # with nothing found and no reasoning; with much of both


class JudgeRun:
    """Making one checks all that can be checked without a call, and writes nothing."""

    def __init__(
        self,
        paths: Sequence[Path],
        settings: PlayerSettings,
        ask: Sequence[str | Path] = (),
        check: Path | None = None,
        budget: float | None = None,
    ) -> None:
        if budget is not None and not 0 <= budget < math.inf:
            raise InputError(f"--budget takes dollars, such as 2.50, not {budget}")
        self.judge = _described(settings)
        self.files = find_transcripts(paths)
        self.skipped: list[str] = []
        self.stopped: Stopped | None = None
        self.spent = Spend()  # by this run
        self._settings = settings
        self._questions = read_questions(ask)
        self._labels = Labels(check, self._questions, self.files) if check else None
        self.findings = Findings(self._questions)
        self._labelled: dict[Path, Judgements] = {}
        logs = (read_log(file) for file in self.files)
        self.earlier = spend(each for log in logs for each in log if each.get("judge") == self.judge.identity)
        self.gate = Gate(budget, self.earlier.charged)

    def estimate(self) -> Record:
        """The calls still to be made, if every reply can be used at the first try."""
        model = model_of(self._settings, need_key=False)
        self.gate.check(model)
        calls, stored, tokens, costs = 0, 0, 0, [0.0, 0.0]
        for file, _, reading in self._readings():
            answered = {record.get("key") for record in read_log(file) if record["record"] == "call"}
            for job in reading.jobs:
                question = reading.question(job, model.mode)
                if key_of(model, question) in answered:
                    stored += 1
                    continue
                size = round(sum(len(each["content"]) for each in question.messages()) / _CHARACTERS_A_TOKEN)
                calls, tokens = calls + 1, tokens + size
                for end, reply in enumerate(_REPLY_TOKENS):
                    costs[end] += model.estimate(size, min(reply, model.max_tokens)) or 0.0
        low, high = costs if model.price or not calls else (None, None)
        return {
            "judge": self.judge.model_dump(),
            "matches": len(self.files) - len(self.skipped),
            "calls": calls,
            "stored_calls": stored,
            "input_tokens": tokens,
            "cost": {"low": low, "high": high},
            "spent": self.earlier.cost,
            "skipped": self.skipped,
        }

    async def run(self, on_match: Callable[[], None] = lambda: None) -> Record:
        """What `arena judge --json` prints. If it could not finish, `stopped` says why."""
        self.gate.check(model_of(self._settings))
        readings = self._readings()

        async def work() -> None:
            try:
                while not self.gate.closed and (each := next(readings, None)):
                    await self._judge(*each)
                    on_match()
            except Stopped as stop:
                self.stopped = self.stopped or stop
            except BaseException:
                self.gate.close("error", "another match met an error")
                raise
            if (
                self.stopped and self.stopped.reason != "budget"
            ):  # what is left may still finish another match
                self.gate.close(self.stopped.reason, self.stopped.message)

        try:
            outcomes = await asyncio.gather(
                *(work() for _ in range(_MATCHES_AT_ONCE)), return_exceptions=True
            )
        finally:
            await self.gate.aclose()
        for error in filter(None, outcomes):
            raise error
        if self.findings.matches + len(self.skipped) < len(self.files):
            self.stopped = self.stopped or self.gate.closed
        return self._report()

    def _readings(self) -> Iterator[tuple[Path, Transcript, Reading]]:
        for file in self.files:
            try:
                transcript = read_transcript(file)
                reading = Reading(transcript, self._questions)
            except InputError as error:
                self.skipped.append(str(error))
                if len(self.skipped) == len(self.files):
                    raise
            else:
                yield file, transcript, reading

    async def _judge(self, file: Path, transcript: Transcript, reading: Reading) -> None:
        with CallLog(file, self.judge.identity) as log:
            try:
                caller = Caller(self._settings, self.gate, log.write, log.earlier)
                judgements = await reading.judged(caller, self.judge, self._settings.retries)
            finally:
                self.spent += spend(log.written)
            before = find_judgements(transcript).judgements
            if before and (before.judge.identity, before.version) == (
                self.judge.identity,
                judgements.version,
            ):
                judgements.questions = before.questions | judgements.questions
            write_judgements(file, judgements)
        self.findings.add(judgements)
        if self._labels and file in self._labels.files:
            self._labelled[file] = judgements

    def _report(self) -> Record:
        stopped = self.stopped and {"reason": self.stopped.reason, "message": self.stopped.message}
        return {
            "judge": self.judge.model_dump(),
            **self.findings.as_json(),
            "check": compare(self._labels, self._labelled) if self._labels and not stopped else None,
            "calls": self.spent.calls,
            "cost": self.spent.cost,
            "total_cost": (self.spent + self.earlier).cost,
            "skipped": self.skipped,
            "stopped": stopped,
        }


def _described(settings: PlayerSettings) -> Judge:
    if settings.kind != "model":
        raise InputError(f"a judge is a model, as PROVIDER/MODEL, and {brief(settings.spec)} is not")
    given = settings.given()
    for name in given.keys() & _FOR_PLAYERS_ONLY:
        raise InputError(f"a judge does not use {name}; remove it")
    shaping = {name: value for name, value in given.items() if name not in (*OPERATION, "retries")}
    return Judge(name=settings.name, spec=settings.spec, identity=fingerprint([settings.spec, shaping]))
