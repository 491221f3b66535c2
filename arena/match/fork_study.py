"""A fork with its control and their runs: what `arena.fork` and `arena fork` both ask for and get back."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from arena.agents.settings import PlayerSettings
from arena.analysis.metrics import shift
from arena.engine.errors import InputError
from arena.engine.state import Result
from arena.engine.validation import brief
from arena.match.fork import Forced, Fork, cut
from arena.match.fork_runs import Run, plan_runs, spent_on
from arena.match.seating import stored_players
from arena.record.format import Record
from arena.record.read import read_transcript
from arena.record.spend import Spend
from arena.record.transcript import Transcript

MAX_RUNS = 10_000

Players = list[PlayerSettings]


@dataclass(frozen=True)
class Change:
    """How a fork differs from its parent."""

    players: Mapping[int, PlayerSettings]  # by seat
    with_settings: Callable[[Players], Players]  # applied once those are seated
    forced: Forced


class ForkStudy:
    """Making one checks the whole request, and writes nothing."""

    def __init__(
        self,
        parent: Transcript,
        step: int,
        change: Change,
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
        if budget is not None and not 0 <= budget < math.inf:
            raise InputError(f"--budget takes dollars, such as 2.50, not {budget}")
        self.parent, self.out, self.budget = parent, out, budget
        start = cut(parent, step)
        players = change.with_settings(stored_players(start, trust, change.players))
        self.fork = _as_begun(partial(Fork, start, step, players, change.forced, fresh_luck), out)
        if control and not self.fork.changes:
            raise InputError("--control needs a change to compare with; add --seat, --with, --move or --say")
        self.control = Fork(start, step, stored_players(start, trust), None, fresh_luck) if control else None
        self.asked = None if answers is None else self.fork.seats_to_ask(ask)
        self.runs = plan_runs(
            [self.fork, self.control] if self.control else [self.fork], runs, out, self.asked
        )

    def runs_of(self, fork: Fork | None) -> list[Run]:
        return [run for run in self.runs if run.fork is fork]

    def spent(self) -> Spend:
        """Over all tries so far."""
        return spent_on([run for run in self.runs if any(each.kind == "model" for each in run.fork.players)])

    def as_json(self) -> dict[str, Any]:
        return {
            "parent": self.parent.header["match_id"],
            "step": self.fork.step,
            "changes": self.fork.changes,
            "luck": "fresh" if self.fork.fresh_luck else "original",
            "transcripts": [str(run.path) for run in self.runs_of(self.fork)],
            "controls": [str(run.path) for run in self.runs_of(self.control)],
        }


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

    def __init__(self, study: ForkStudy, outcomes: Mapping[Path, list[Record]]) -> None:
        self.study = study
        self.spent = study.spent()
        self.results = [_result(outcomes[run.path][0]) for run in study.runs_of(study.fork)]
        self.baselines = [_result(outcomes[run.path][0]) for run in study.runs_of(study.control)]
        if not study.control and study.parent.result:
            self.baselines = [_result(study.parent.result)]

    def score(self, seat: int) -> shift.Outcome:
        return shift.scores(seat, self.results, self.baselines)

    def wins(self, seat: int) -> shift.Outcome:
        return shift.wins(seat, self.results, self.baselines)

    def as_json(self) -> dict[str, Any]:
        study = self.study
        seats = [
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
            "cost": self.spent.cost,
        }


def _result(record: Record) -> Result:
    return Result(record["scores"], record["ranks"], record["reason"])
