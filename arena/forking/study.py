"""A fork with its control and their runs: what `arena.fork` and `arena fork` both ask for and get back."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.agents.player import Player
from arena.agents.settings import PlayerSettings
from arena.analysis.metrics import shift
from arena.engine.errors import InputError
from arena.engine.state import Result
from arena.engine.validation import brief
from arena.forking.fork import Forced, Fork, cut
from arena.forking.results import ForkResult, PlayedForks, PlayedSeat
from arena.match.seating import stored_players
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

Players = list[PlayerSettings]


@dataclass(frozen=True)
class ForkChange:
    """How a fork differs from its parent."""

    players: Mapping[int, PlayerSettings]  # by seat
    with_settings: Callable[[Players], Players]  # applied once those are seated
    forced: Forced


class Run(NamedTuple):
    """One run of a fork. It has a file of its own, so the same request again goes on where it stopped."""

    fork: Fork
    number: int
    path: Path


class ForkStudy:
    """All the runs of a fork and of its control. Making one checks the request, and writes nothing."""

    def __init__(
        self,
        parent: Transcript,
        step: int,
        change: ForkChange,
        out: Path,
        *,
        runs: int = 1,
        answers: int | None = None,
        ask: Sequence[int] = (),
        fresh_luck: bool = False,
        control: bool = False,
        budget: float | None = None,
        trust: bool = False,
    ) -> None:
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
        players = change.with_settings(stored_players(start, trust, change.players))
        self.fork = _as_begun(partial(Fork, start, step, players, change.forced, fresh_luck), out)
        if control and not self.fork.changes:
            raise InputError("--control needs a change to compare with; add --seat, --with, --move or --say")
        self.control = Fork(start, step, stored_players(start, trust), None, fresh_luck) if control else None
        self.asked = () if answers is None else self.fork.seats_to_ask(ask)
        forks = [self.fork, self.control] if self.control else [self.fork]
        # Run by run, so that a fork and its control keep pace.
        self.runs = [Run(fork, n, fork.path(out, n)) for n in range(1, runs + 1) for fork in forks]
        self.outcomes: dict[Path, list[Record]] = {}  # of finished runs: the result, or the asked answers
        self._spent: dict[Path, Spend] = {}

    def runs_of(self, fork: Fork | None) -> list[Run]:
        return [run for run in self.runs if run.fork is fork]

    @property
    def spent(self) -> Spend:
        """What these runs have cost, over all tries."""
        return sum(self._spent.values(), Spend())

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
        lost = ledger.compare(run.path, stored.records if stored else ()).lost
        self._take_in(run, _digest(self.fork.step, self.asked, stored) if stored else ([], Spend()), lost)
        return run.path in self.outcomes

    def _take_in(self, run: Run, digest: tuple[list[Record], Spend], lost: float) -> None:
        self._spent[run.path] = digest[1] + Spend(charged=lost)
        if digest[0]:
            self.outcomes[run.path] = digest[0]

    def _work(self, run: Run, ledger: Ledger) -> Work:
        job, digest = run.fork.job(self.asked), partial(_digest, self.fork.step, self.asked)

        async def play() -> None:
            found, stop = await self.runner.play(job, run.path, run.fork.opening(run.number), ledger, digest)
            self._take_in(run, found, ledger.entry(run.path).lost)
            if stop:
                raise stop

        return Work(run.path.stem, list(job.seated.values()), play, run.path.exists())

    def as_json(self) -> ForkResult:
        return {
            "parent": self.parent.header["match_id"],
            "step": self.fork.step,
            "changes": self.fork.changes,
            "luck": "fresh" if self.fork.fresh_luck else "original",
            "transcripts": [str(run.path) for run in self.runs_of(self.fork)],
            "controls": [str(run.path) for run in self.runs_of(self.control)],
            "cost": self.spent.cost,
        }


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


class Endings:
    """How the runs ended, against the control's runs or else the parent."""

    def __init__(self, study: ForkStudy) -> None:
        self.study, outcomes = study, study.outcomes
        self.results = [_result(outcomes[run.path][0]) for run in study.runs_of(study.fork)]
        self.baselines = [_result(outcomes[run.path][0]) for run in study.runs_of(study.control)]
        if not study.control and study.parent.result:
            self.baselines = [_result(study.parent.result)]

    def score(self, seat: int) -> shift.Comparison:
        return shift.scores(seat, self.results, self.baselines)

    def wins(self, seat: int) -> shift.Comparison:
        return shift.wins(seat, self.results, self.baselines)

    def as_json(self) -> PlayedForks:
        study = self.study
        seats: list[PlayedSeat] = [
            {
                "seat": seat,
                "name": player.name,
                "scores": [result.scores[seat] for result in self.results],
                "ranks": [result.ranks[seat] for result in self.results],
                "score": self.score(seat).as_json(),
                "wins": self.wins(seat).as_json(),
            }
            for seat, player in enumerate(study.fork.players)
        ]
        return {
            **study.as_json(),
            "identical": study.fork.always_the_same,
            "baseline": "control" if study.control else "original" if self.baselines else None,
            "seats": seats,
        }


def _result(record: Record) -> Result:
    return Result(record["scores"], record["ranks"], record["reason"])
