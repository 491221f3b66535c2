"""A fork with its control and their runs: what `arena.fork` and `arena fork` both ask for and get back."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.agents.player import Player
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.validation import brief
from arena.forking.fork import Change, Fork, cut
from arena.record.calls import folder_spend
from arena.record.format import Record
from arena.record.ledger import Ledger
from arena.record.read import NeverStarted, read_transcript
from arena.record.spend import Spend, spend
from arena.record.transcript import Transcript
from arena.running.folder import locked, make_folder
from arena.running.runner import Runner, Work

MAX_RUNS = 10_000
_AT_ONCE = 32


class ForkOptions(NamedTuple):
    """How a fork is run. Each is the flag of `arena fork` that has its name."""

    runs: int = 1
    answers: int | None = None
    ask: Sequence[int] = ()
    fresh_luck: bool = False
    control: bool = False
    budget: float | None = None
    trust: bool = False


@dataclass
class Run:
    """One run of a fork. It has a file of its own, so the same request again goes on where it stopped."""

    fork: Fork
    number: int
    path: Path
    outcome: Sequence[Record] = ()  # once it is finished: its result, or the answers that were asked for
    spent: Spend = field(default_factory=Spend)


class ForkStudy:
    """All the runs of a fork and of its control. Making one checks the request, and writes nothing."""

    def __init__(
        self, parent: Transcript, step: int, change: Change, out: Path, options: ForkOptions
    ) -> None:
        runs, answers, ask, fresh_luck, control, budget, trust = options
        if answers is not None:
            if runs != 1:
                raise InputError("--answers samples one decision and --runs plays on; give one of them")
            runs, fresh_luck = answers, True  # on the original luck a bot has only one answer
        elif ask:
            raise InputError("--ask goes with --answers")
        if not 1 <= runs <= MAX_RUNS:
            raise InputError(f"a fork takes 1 to {MAX_RUNS:,} runs, not {brief(runs)}")
        self.parent, self.out, self.runner = parent, out, Runner(budget, ("run", "runs"))
        start = cut(parent, step)
        self.fork = _as_begun(partial(Fork, start, step, change, fresh_luck, trust), out)
        if control and not self.fork.changes:
            raise InputError("--control needs a change to compare with; add --seat, --with, --move or --say")
        self.control = Fork(start, step, Change(), fresh_luck, trust) if control else None
        self.asked = () if answers is None else self.fork.seats_to_ask(ask)
        forks = [self.fork, self.control] if self.control else [self.fork]
        # Run by run, so that a fork and its control keep pace.
        self.runs = [Run(fork, n, fork.path(out, n)) for n in range(1, runs + 1) for fork in forks]

    def runs_of(self, fork: Fork | None) -> list[Run]:
        return [run for run in self.runs if run.fork is fork]

    @property
    def spent(self) -> Spend:
        """What these runs have cost, over all tries."""
        return sum((run.spent for run in self.runs), Spend())

    async def play(self, outside: Callable[[PlayerSettings], Player] | None = None) -> None:
        """Play the runs that are left, or raise `Stopped`. `outside` seats a program's own agents."""
        runner, capped = self.runner, self.runner.budget.cap is not None
        with locked(self.out) if capped else nullcontext():
            ledger = Ledger(self.out)
            left = [run for run in self.runs if not self._read(run, ledger)]
            runner.charge(folder_spend(self.out, ledger) if capped else self.spent)
            runner.notes += ledger.notes()
            async with runner.opened(outside=outside):
                for fork in dict.fromkeys(run.fork for run in left):
                    await runner.check((fork.game, each) for each in fork.job(self.asked).seated.values())
                if left:
                    make_folder(self.out)
                works = (self._work(run, ledger) for run in left)
                runner.add(works, _AT_ONCE, done=len(self.runs) - len(left))
                await runner.run()
        if runner.stopped:
            raise runner.stopped

    def _read(self, run: Run, ledger: Ledger) -> bool:
        """Take in what the run's file holds, and say whether that is a finished run."""
        stored = None
        with suppress(NeverStarted):
            stored = read_transcript(run.path) if run.path.exists() else None
        if stored and stored.header.get("parent") != run.fork.parent_field(run.number):
            raise InputError(f"{run.path} exists and holds another match; choose another folder")
        run.outcome, run.spent = _digest(self.fork.step, self.asked, stored) if stored else ([], Spend())
        run.spent += Spend(charged=ledger.compare(run.path, stored.records if stored else ()).lost)
        return bool(run.outcome)

    def _work(self, run: Run, ledger: Ledger) -> Work:
        job, digest = run.fork.job(self.asked), partial(_digest, self.fork.step, self.asked)

        async def play() -> None:
            found, stop = await self.runner.play(job, run.path, run.fork.opening(run.number), ledger, digest)
            run.outcome, run.spent = found[0], found[1] + Spend(charged=ledger.entry(run.path).lost)
            if stop:
                raise stop

        return Work(run.path.stem, list(job.seated.values()), play, run.path.exists())


def _digest(step: int, asked: Sequence[int], transcript: Transcript) -> tuple[list[Record], Spend]:
    """A run's outcome, which is empty until all of it is there, and what the run has cost."""
    moves = [move for move in transcript.of("move") if move["step"] == step and move["seat"] in asked]
    outcome = transcript.of("result") if not asked else moves if len(moves) == len(asked) else []
    return outcome, spend(transcript.records)


def _as_begun(make: Callable[..., Fork], out: Path) -> Fork:
    """The fork, with the identities of its runs in `out` if they began under earlier prompts."""
    fork = make()
    for path in () if fork.path(out, 1).exists() else out.glob(f"fork-at-{fork.step}-*-001.jsonl"):
        with suppress(InputError, ValueError):  # it is damaged, or has other seats
            if (begun := make(begun=read_transcript(path).players)).path(out, 1) == path:
                return begun
    return fork
