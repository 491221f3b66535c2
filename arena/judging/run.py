"""Judging many matches under one budget. The same run again goes on where it stopped."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from arena.agents.model.access import model_of
from arena.agents.settings import OPERATION, PlayerSettings
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import brief
from arena.judging.check import compare
from arena.judging.findings import JudgeCounts, JudgeReport
from arena.judging.labels import Labels
from arena.judging.questions import read_questions
from arena.judging.reading import JudgedMatch
from arena.providers.gate import Gate
from arena.record.calls import CallFile, StoredCalls, read_calls
from arena.record.judgements import Judge, Judgements, find_judgements, judgements_path, write_judgements
from arena.record.ledger import Ledger
from arena.record.read import find_transcripts, read_transcript
from arena.record.replay import replay
from arena.record.spend import Spend, spend
from arena.running.caller import Caller, key_of
from arena.running.estimate import estimate_calls
from arena.running.runner import Runner, Work

_MATCHES_AT_ONCE = 32
_MATCHES_AT_ONCE_UNDER_A_BUDGET = 4  # few, so that it buys whole matches
_LEDGER = ".judgements.ledger"
_FOR_PLAYERS_ONLY = ("persona", "prompts", "memory")


def log_path(transcript: Path) -> Path:
    """The file beside a transcript that holds every judge's calls about it."""
    return judgements_path(transcript).with_suffix(".calls")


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
        self.runner = Runner(budget)
        self.judge = _described(settings)
        self.files = find_transcripts(paths)
        self.skipped: list[str] = []
        self.spent = Spend()  # by this run
        self._settings = settings
        self._questions = read_questions(ask)
        self._labels = Labels(check, self._questions, self.files) if check else None
        self.findings = JudgeCounts(self._questions)
        self._labelled: dict[Path, Judgements] = {}
        self._ledger = cache(partial(Ledger, name=_LEDGER))  # of a folder
        # The calls about a transcript that has since been deleted were paid for too.
        orphans = (log for path in paths if path.is_dir() for log in path.rglob("*.judgements.calls"))
        for log in {each.resolve(): each for each in (*orphans, *map(log_path, self.files))}.values():
            self.runner.charge(self._stored(log).spend(self.judge.identity))

    def _stored(self, log: Path) -> StoredCalls:
        return read_calls(log, self._ledger(log.parent))

    def estimate(self) -> JudgeReport:
        """The calls still to be made, if every reply can be used at the first try."""
        model = model_of(self._settings, need_key=False)
        Gate(self.runner.budget.cap).check(model)
        calls, stored, characters = 0, 0, 0
        for file in self.files:
            answered = {key for _, key in self._stored(log_path(file)).replies}
            if (match := self._read(file, to_pay=False)) is None:
                continue
            for question in (match.question(job, model.mode) for job in match.jobs):
                if answered and key_of(model, question) in answered:
                    stored += 1
                else:
                    calls += 1
                    characters += len(question.system) + len(question.steady) + len(question.latest)
        estimated = estimate_calls(self._settings, calls, characters, self.runner.earlier)
        return {
            "judge": self.judge.model_dump(),
            "matches": len(self.files) - len(self.skipped),
            "calls": calls,
            "input_tokens": estimated["input_tokens"],
            "basis": estimated["basis"],
            "stored_calls": stored,
            "cost": estimated["cost"] or dict.fromkeys(("low", "central", "high")),
            "spent": self.runner.earlier.cost,
            "skipped": self.skipped,
        }

    async def run(self) -> JudgeReport:
        """What `arena judge --json` prints. If it could not finish, `runner.stopped` says why."""
        runner = self.runner
        async with runner.opened():
            runner.services.gate.check(model_of(self._settings))
            works = (Work(str(file), [self._settings], partial(self._judge, file)) for file in self.files)
            capped = runner.budget.cap is not None
            runner.add(works, _MATCHES_AT_ONCE_UNDER_A_BUDGET if capped else _MATCHES_AT_ONCE)
            await runner.run()
        stop = runner.stopped
        stopped = {"reason": stop.reason, "message": stop.message} if stop else None
        return self.findings.as_json() | {
            "judge": self.judge.model_dump(),
            "check": compare(self._labels, self._labelled) if self._labels and not stopped else None,
            "calls": self.spent.calls,
            "cost": self.spent.cost,
            "total_cost": (self.spent + runner.earlier).cost,
            "skipped": self.skipped,
            "stopped": stopped,
        }

    def _read(self, file: Path, to_pay: bool) -> JudgedMatch | None:
        """Read a match, or return None if it cannot be judged, which is an error only if none can."""
        try:
            transcript = read_transcript(file)
            if not to_pay:  # a replay would be most of a dry run's work, so it is kept for naming the damage
                with suppress(InputError, LookupError, TypeError, ValueError, AttributeError):
                    return JudgedMatch(transcript, self._questions)
            replay(transcript)
            return JudgedMatch(transcript, self._questions)
        except InputError as error:
            self.skipped.append(str(error))
            if len(self.skipped) == len(self.files):
                raise
            return None

    async def _judge(self, file: Path) -> None:
        if (match := self._read(file, to_pay=True)) is None:
            return
        with CallFile(log_path(file), self._ledger(file.parent)) as log:
            caller, held = Caller(self.runner, self._settings, log, self.judge.model_dump()), len(log.records)
            try:
                judgements = await match.judged(caller, self.judge, self._settings.retries)
            finally:
                self.spent += spend(log.records[held:])
            before = find_judgements(match.transcript).judgements
            if before and before.judge.identity == self.judge.identity:
                judgements.questions = before.questions | judgements.questions
            write_judgements(file, judgements)
        self.findings.add(judgements)
        if self._labels and file in self._labels.files:
            self._labelled[file] = judgements


def _described(settings: PlayerSettings) -> Judge:
    if settings.kind != "model":
        raise InputError(f"a judge is a model, as PROVIDER/MODEL, and {brief(settings.spec)} is not")
    given = settings.given()
    for name in given.keys() & _FOR_PLAYERS_ONLY:
        raise InputError(f"a judge does not use {name}; remove it")
    shaping = {name: value for name, value in given.items() if name not in (*OPERATION, "retries")}
    return Judge(name=settings.name, spec=settings.spec, identity=fingerprint([settings.spec, shaping]))
