"""`arena fork`."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.analysis.metrics import shift
from arena.analysis.metrics.findings import Unit, shown
from arena.analysis.ratings.jackknife import MIN_BLOCKS, Estimate
from arena.cli.arguments import File, Json, NewSeats, Trust, With, new_seats, pairs, with_settings
from arena.cli.interrupt import run_interruptible
from arena.cli.render.output import print_json, progress, results
from arena.cli.render.waits import showing_waits
from arena.errors import Stopped
from arena.match.fork import Forced, Fork, cut
from arena.match.fork_runs import ForkRunner, Run, plan_runs, spent_on
from arena.match.seating import stored_players
from arena.providers.gate import Gate
from arena.record.read import read_transcript
from arena.record.spend import Spend, dollars
from arena.record.transcript import Transcript
from arena.support.text import count, one_line
from engine.errors import InputError
from engine.state import Result
from engine.validation import brief, fold


def command(
    file: File,
    at: Annotated[int, typer.Option(metavar="STEP", help="The first step to play afresh.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the runs go. The same command resumes them.")
    ],
    runs: Annotated[int, typer.Option(metavar="K", min=1, max=10_000, help="How often to play on.")] = 1,
    seats: NewSeats = None,
    settings: With = None,
    move: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N=MOVE", help="Force seat N's answer at that step: JSON, or a word such as pass."
        ),
    ] = None,
    say: Annotated[
        list[str] | None, typer.Option(metavar="N=TEXT", help="Make seat N say this just before that step.")
    ] = None,
    to: Annotated[
        list[int] | None, typer.Option(metavar="SEAT", help="Whisper --say to this seat; repeatable.")
    ] = None,
    fresh_luck: Annotated[
        bool, typer.Option("--fresh-luck", help="Give each run its own dice, deck and bots' chances.")
    ] = False,
    control: Annotated[
        bool, typer.Option("--control", help="Also play each run unchanged, and compare with that.")
    ] = False,
    budget: Annotated[
        float | None, typer.Option(metavar="DOLLARS", min=0, help="Stop before the runs cost more.")
    ] = None,
    trust: Trust = False,
    as_json: Json = False,
) -> None:

    forced, parent = forced_by(move, say, to), read_transcript(file)
    start = cut(parent, at)
    players = with_settings(stored_players(start, trust, new_seats(seats)), settings)
    check_seatable(players, "give the seat to another player with --seat {seat}=SPEC")
    forks = [Fork(start, at, players, forced, fresh_luck)]
    if control:
        if not forks[0].changes:
            raise InputError("--control needs a change to compare with; add --seat, --with, --move or --say")
        unchanged = stored_players(start, trust)
        check_seatable(unchanged, "leave out --control")
        forks.append(Fork(start, at, unchanged, fresh_luck=fresh_luck))
    play_and_print(parent, forks, runs, out, budget, as_json)


def forced_by(moves: list[str] | None, speech: list[str] | None, to: list[int] | None) -> Forced:
    if to and not speech:
        raise InputError('--to goes with --say; to whisper with a move, put "say" and "to" in its JSON')
    answers = {seat: _answer(text) for seat, text in _by_seat(moves, "--move", "N=MOVE").items()}
    return Forced(answers, _by_seat(speech, "--say", "N=TEXT"), sorted(set(to or ())))


def _by_seat(texts: list[str] | None, flag: str, shape: str) -> dict[int, str]:
    given = pairs(texts, flag, shape)
    for seat in given:
        if not (seat.isdecimal() and len(seat) < 10):
            raise InputError(f"{flag} takes {shape} with a seat number, not {brief(seat)}")
    by_seat = {int(seat): text for seat, text in given.items()}
    if len(by_seat) < len(texts or ()):
        raise InputError(f"{flag} names a seat twice; keep one")
    return by_seat


def _answer(text: str) -> object:
    if not text.startswith("{"):
        return {"type": fold(text)}
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(
            f"""--move {brief(text)} is not JSON; quote it whole, as in --move '1={{"type": "pass"}}'"""
        ) from None


def check_seatable(players: Sequence[PlayerSettings], mend: str) -> None:
    for seat, player in enumerate(players):
        if player.kind in ("human", "remote"):
            raise InputError(
                f"seat {seat} is {player.kind}, and a fork asks nobody; {mend.format(seat=seat)}"
            )


@dataclass(frozen=True)
class _Played:
    parent: Transcript
    fork: Fork
    runs: dict[Path, Result]
    controls: dict[Path, Result]
    spent: Spend

    @property
    def baselines(self) -> list[Result]:
        if self.controls or not (ending := self.parent.result):
            return list(self.controls.values())
        return [Result(ending["scores"], ending["ranks"], ending["reason"])]

    def outcomes(self, seat: int) -> tuple[shift.Outcome, shift.Outcome]:
        runs = list(self.runs.values())
        return shift.scores(seat, runs, self.baselines), shift.wins(seat, runs, self.baselines)


def play_and_print(
    parent: Transcript, forks: Sequence[Fork], runs: int, out: Path, budget: float | None, as_json: bool
) -> None:
    """`forks` is the fork, and then its control if it has one."""
    if budget is not None and not math.isfinite(budget):
        raise InputError(f"--budget takes dollars, such as 2.50, not {budget}")
    planned = plan_runs(forks, runs, out)
    endings = _play(planned, budget)
    own = {run.path: endings[run.path] for run in planned if run.fork is forks[0]}
    controls = {run.path: endings[run.path] for run in planned if run.fork is not forks[0]}
    played = _Played(parent, forks[0], own, controls, _spent(planned))
    if as_json:
        print_json(_as_json(played))
    else:
        _print(results(), played, out)


def _spent(runs: Sequence[Run]) -> Spend:
    return spent_on([run for run in runs if any(player.kind == "model" for player in run.fork.players)])


def _play(runs: Sequence[Run], budget: float | None) -> dict[Path, Result]:
    console, services = progress(), Services(Gate(budget, _spent(runs).charged))

    def tell_progress(finished: int) -> None:
        if console.is_terminal and finished % math.ceil(len(runs) / 5) == 0 and finished < len(runs):
            console.print(f"{finished:,} of {count(len(runs), 'run')} finished", style="dim")

    def wind_down() -> None:
        console.print("\nStopping once the calls in flight are saved. Ctrl-C again stops at once.")
        runner.stop_soon("interrupted", "interrupted")

    async def main() -> None:
        async with services, showing_waits(services.gate, console):
            await runner.play(runs)

    runner = ForkRunner(services, tell_progress)
    try:
        run_interruptible(main, wind_down)
    except Stopped as stop:
        # The runs that end first are the short ones, so their mean would mislead.
        finished = f"{len(runner.results):,} of {count(len(runs), 'run')} finished"
        again = "a larger --budget" if stop.reason == "budget" else "the same command"
        raise Stopped(
            stop.reason, f"{stop.message.rstrip('.')}. {finished}; {again} goes on from there"
        ) from None
    return runner.results


def _as_json(played: _Played) -> dict[str, Any]:
    fork, endings = played.fork, list(played.runs.values())
    seats = []
    for seat, player in enumerate(fork.players):
        score, wins = played.outcomes(seat)
        each_run = {"scores": [r.scores[seat] for r in endings], "ranks": [r.ranks[seat] for r in endings]}
        seats.append(
            {"seat": seat, "name": player.name, **each_run, "score": score.as_json(), "wins": wins.as_json()}
        )
    return {
        "parent": played.parent.header["match_id"],
        "step": fork.step,
        "changes": fork.changes,
        "luck": "fresh" if fork.fresh_luck else "original",
        "identical": fork.always_the_same,
        "baseline": "control" if played.controls else "original" if played.baselines else None,
        "transcripts": [str(path) for path in played.runs],
        "controls": [str(path) for path in played.controls],
        "seats": seats,
        "cost": played.spent.cost,
    }


def _print(console: Console, played: _Played, out: Path) -> None:
    fork = played.fork
    luck = "fresh luck" if fork.fresh_luck else "the original luck"
    console.print(Text(f"{count(len(played.runs), 'run')} from step {fork.step}, with {luck}", "bold cyan"))
    for change in fork.changes or ["nothing is changed"]:
        console.print(Text(one_line(change[0].upper() + change[1:] + ".")))
    found = [played.outcomes(seat) for seat in range(len(fork.players))]
    console.print()
    console.print(_table(played, "Score", [score for score, _ in found], "number", "gap"))
    console.print()
    console.print(_table(played, "Wins", [wins for _, wins in found], "share", "share_gap"))
    console.print()
    for caveat in _caveats(played):
        console.print(Text(caveat, "yellow"))
    cost = (
        f" {count(played.spent.calls, 'call')}, cost {dollars(played.spent.cost)}."
        if played.spent.calls
        else ""
    )
    console.print(Text(one_line(f"Transcripts are in {out}.{cost}")), soft_wrap=True)


def _table(played: _Played, title: str, found: Sequence[shift.Outcome], unit: Unit, gap: Unit) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    table.add_column(title, overflow="fold", header_style="bold cyan")
    columns = {
        "Unchanged" if played.controls else "Original": [shown(each.baseline, unit) for each in found],
        "Fork": [shown(each.mean.value, unit) for each in found],
        "Shift": [shown(each.shift.value if each.shift else None, gap) for each in found],
        "95% interval": [_interval(each.shift or each.mean, gap if each.shift else unit) for each in found],
    }
    filled = {head: cells for head, cells in columns.items() if set(cells) != {"-"}}
    for head in filled:
        table.add_column(head, justify="right", no_wrap=True, style="bold" if head == "Shift" else "")
    for seat, player in enumerate(played.fork.players):
        table.add_row(Text(f"{seat}  {one_line(player.name)}"), *(cells[seat] for cells in filled.values()))
    return table


def _interval(found: Estimate, unit: Unit) -> str:
    return "-" if found.low is None else f"{shown(found.low, unit)} to {shown(found.high, unit)}"


def _caveats(played: _Played) -> Iterator[str]:
    fork, endings = played.fork, list(played.runs.values())
    if fork.always_the_same:
        yield (
            "Bots on the original luck always play alike, so all runs are one ending and there is no "
            "interval. Add --fresh-luck to see a spread."
        )
    elif len(endings) < MIN_BLOCKS:
        yield f"An interval needs at least {MIN_BLOCKS} runs; raise --runs."
    elif all(ending == endings[0] for ending in endings):
        yield "Every run ended alike, so there is no spread to take an interval from."
    if not played.baselines:
        yield "The original is unfinished, so there is no ending to compare with."
    elif fork.changes and not played.controls and not fork.always_the_same:
        yield (
            "The original is one ending among many, so this shift mixes the change with chance. "
            "Add --control to tell them apart."
        )
