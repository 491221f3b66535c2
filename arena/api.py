"""The functions that `import arena` gives. docs/api.md shows them in use."""

import asyncio
import operator
import os
from collections.abc import Callable, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, SupportsIndex, TypeVar

from arena.agents.agent import Agent
from arena.agents.custom.player import ObjectPlayer
from arena.agents.player import Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, parse_player
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.match.seating import continue_match, new_match, refuse_tournament_match, stored_players
from arena.providers.gate import Gate
from arena.record.read import find_transcripts, parse_transcript, read_transcript
from arena.record.transcript import Transcript
from arena.record.write import MemorySink, TranscriptFile, encode, fresh_path
from arena.registry import find_game
from engine.errors import InputError
from engine.validation import brief, validated

if TYPE_CHECKING:
    from arena.rl.training_env import TrainingEnv

P = ParamSpec("P")
T = TypeVar("T")

PathLike = str | Path
PlayerLike = str | Mapping[str, Any] | Agent


class _Seating:
    """Turns what a program passes for players into settings, and seats the agent objects among them."""

    def __init__(self) -> None:
        self._agents: list[tuple[PlayerSettings, Agent]] = []

    def settings(self, player: PlayerLike) -> PlayerSettings:
        if isinstance(player, str):
            return parse_player(player)
        if isinstance(player, Mapping):
            return validated(PlayerSettings, player, "player")
        agent = player() if isinstance(player, type) else player
        if not callable(getattr(agent, "act", None)):
            raise InputError(f"{brief(player)} is no player; give a spec, settings, or an object with `act`")
        name = getattr(agent, "name", None) or type(agent).__name__
        table = {"spec": "remote", "name": name, "timeout": getattr(agent, "timeout", None)}
        self._agents.append((validated(PlayerSettings, table, f"agent {name!r}"), agent))
        return self._agents[-1][0]

    def seat(self, settings: PlayerSettings) -> Player:
        for known, agent in self._agents:
            if known is settings:
                return ObjectPlayer(settings, agent)
        raise InputError(f"player {settings.name!r} is not in this program; pass an agent for its seat")


def _run(work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """In a loop on a thread of its own, so that it works inside a notebook's running loop too."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work())

    def drive() -> T:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    def cancel() -> None:
        with suppress(RuntimeError):  # it has just ended by itself
            loop.call_soon_threadsafe(task.cancel)

    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(drive)
        try:
            return outcome.result()
        except KeyboardInterrupt:
            try:
                cancel()
                wait([outcome])
            finally:
                cancel()  # a second interrupt gives up the calls in flight
            raise


async def _saving_calls(work: Coroutine[Any, Any, T], wind_down: Callable[[], None]) -> T:
    """When cancelled, first lets the calls in flight be written, since they are paid for."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        wind_down()
        with suppress(Stopped):
            await task
        raise


async def _play_out(match: Match, services: Services, players: Sequence[PlayerSettings]) -> None:
    def wind_down() -> None:
        services.gate.close("interrupted", "interrupted")
        match.stop_soon("interrupted", "interrupted")

    paid = any(player.kind == "model" for player in players)
    await (_saving_calls(match.run(), wind_down) if paid else match.run())


async def play_async(
    game: str,
    players: Sequence[PlayerLike],
    *,
    seed: int | None = None,
    options: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
) -> Transcript:
    """`play`, in your own event loop."""
    if isinstance(players, str | Mapping):
        raise InputError('give the players as a list, one for each seat, such as ["fair", "b=greedy"]')
    if not isinstance(seed, SupportsIndex | None):
        raise InputError(f"a seed is a whole number, not {brief(seed)}")
    seed = None if seed is None else operator.index(seed)  # NumPy's integers are not JSON
    out = _path(out) if out else None
    seating = _Seating()
    settings = [seating.settings(player) for player in players]
    setup = find_game(game).setup(len(settings), options)
    if out is None and any(player.kind == "model" for player in settings):
        out = fresh_path(setup.game)  # a paid call is never kept in memory alone
    memory = MemorySink()
    async with Services(outside=seating.seat) as services:
        with new_match(setup, settings, services, out or memory, seed) as match:
            try:
                await _play_out(match, services, settings)
            except Stopped as stop:
                trust = ", trust=True" * any(player.needs_trust() for player in settings)
                mend = f"go on with arena.resume({str(out)!r}{trust})"
                raise Stopped(stop.reason, f"{stop.message}; {mend}") from None
    return read_transcript(out) if out else parse_transcript(encode(memory.records))


def play(
    game: str,
    players: Sequence[PlayerLike],
    *,
    seed: int | None = None,
    options: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
) -> Transcript:
    """Play one match. A player is a spec, a mapping of settings, or an object with an `act` method.

    The transcript is written to `out`. Without it, a match is stored only if it has a model, in `runs/`.
    """
    return _run(lambda: play_async(game, players, seed=seed, options=options, out=out))


async def resume_async(
    path: PathLike, *, players: Mapping[int, PlayerLike] | None = None, trust: bool = False
) -> Transcript:
    """`resume`, in your own event loop."""
    seating = _Seating()
    sink, transcript = TranscriptFile.reopen(_path(path))
    with sink:
        if transcript.result is None:
            refuse_tournament_match(transcript)
            replaced = {seat: seating.settings(player) for seat, player in (players or {}).items()}
            settings = stored_players(transcript, trust, replaced)
            async with Services(outside=seating.seat) as services:
                await _play_out(continue_match(transcript, settings, services, sink), services, settings)
    return read_transcript(_path(path))


def resume(
    path: PathLike, *, players: Mapping[int, PlayerLike] | None = None, trust: bool = False
) -> Transcript:
    """Finish a match that stopped. `players`, by seat, gives agent objects again, or other players."""
    return _run(lambda: resume_async(path, players=players, trust=trust))


async def run_tournament_async(file: PathLike | Mapping[str, Any], out: PathLike) -> dict[str, Any]:
    """`run_tournament`, in your own event loop."""
    from arena.tournament.run import Run
    from arena.tournament.run import run_tournament as run

    begun: set[Run] = set()

    def wind_down() -> None:
        for each in begun:
            each.stop("interrupted", "interrupted")

    plan = file if isinstance(file, Mapping) else _path(file)
    outcome = await _saving_calls(run(plan, _path(out), watch=begun.add), wind_down)
    if outcome.stopped:
        raise outcome.stopped
    return outcome.standings.as_json()


def run_tournament(file: PathLike | Mapping[str, Any], out: PathLike) -> dict[str, Any]:
    """Run or resume a tournament, from a file or the same keys in a mapping. Returns what `score` does."""
    return _run(lambda: run_tournament_async(file, out))


async def fork_async(
    transcript: Transcript | PathLike,
    *,
    at: int,
    out: PathLike,
    runs: int = 1,
    answers: int | None = None,
    ask: Sequence[int] = (),
    players: Mapping[int, PlayerLike] | None = None,
    settings: Mapping[int, Mapping[str, Any]] | None = None,
    moves: Mapping[int, object] | None = None,
    say: Mapping[int, str] | None = None,
    pledges: Mapping[int, object] | None = None,
    to: Sequence[int] = (),
    fresh_luck: bool = False,
    control: bool = False,
    budget: float | None = None,
    trust: bool = False,
) -> dict[str, Any]:
    """`fork`, in your own event loop."""
    from arena.match.fork import Forced
    from arena.match.fork_answers import Answers
    from arena.match.fork_runs import ForkRunner
    from arena.match.fork_study import Change, Endings, ForkStudy

    seating = _Seating()
    replaced = {seat: seating.settings(player) for seat, player in (players or {}).items()}
    forced = Forced(moves or {}, say or {}, to, pledges or {})
    change = Change(replaced, partial(_with_settings, settings or {}), forced)
    study = ForkStudy(
        transcript if isinstance(transcript, Transcript) else load(transcript),
        operator.index(at),
        change,
        _path(out),
        runs=runs,
        answers=answers,
        ask=ask,
        fresh_luck=fresh_luck,
        control=control,
        budget=budget,
        trust=trust,
    )
    async with Services(Gate(budget, study.spent().charged), outside=seating.seat) as services:
        runner = ForkRunner(services)
        await _saving_calls(runner.play(study.runs), lambda: runner.stop_soon("interrupted", "interrupted"))
    return (Answers if study.asked else Endings)(study, runner.results).as_json()


def _blocking(work: Callable[P, Coroutine[Any, Any, T]], name: str, doc: str) -> Callable[P, T]:
    @wraps(work)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        return _run(lambda: work(*arguments, **keywords))

    call.__name__ = call.__qualname__ = name
    call.__doc__ = doc
    return call


fork = _blocking(
    fork_async,
    "fork",
    """Replay a match to step `at`, change it, and play on. Returns what `arena fork --json` prints.

    `players`, `settings`, `moves`, `say` and `pledges` are by seat. The same call again resumes it.
    """,
)


def _with_settings(
    changes: Mapping[int, Mapping[str, Any]], players: list[PlayerSettings]
) -> list[PlayerSettings]:
    for seat in changes.keys() - set(range(len(players))):
        raise InputError(f"there is no seat {brief(seat)}; this match has seats 0 to {len(players) - 1}")
    return [each.changed(changes[seat]) if seat in changes else each for seat, each in enumerate(players)]


async def bench_async(
    *players: PlayerLike,
    out: PathLike,
    suite: str | None = None,
    size: str = "standard",
    budget: float | None = None,
    dry_run: bool = False,
) -> dict[str, Any]:
    """`bench`, in your own event loop."""
    from arena.bench.estimate import estimate
    from arena.bench.run import BenchRun
    from arena.bench.suite import Suite, size_named

    seating = _Seating()
    settings = [seating.settings(player) for player in players]
    run = BenchRun(settings, _path(out), Suite.named(suite), size_named(size), budget)
    if dry_run:
        return estimate(run)
    await _saving_calls(
        run.run(outside=seating.seat), lambda: run.stop(Stopped("interrupted", "interrupted"))
    )
    if run.stopped:
        raise run.stopped
    return run.ranking()


bench = _blocking(
    bench_async,
    "bench",
    """Score players on a suite, or go on with that. Returns what `arena bench --json` prints.""",
)


def leaderboard(*paths: PathLike, out: PathLike, replay_mb: float | None = None) -> dict[str, Any]:
    """Write one page from bench folders, and return what `arena leaderboard --json` prints."""
    from arena.bench.leaderboard.write import write_leaderboard

    return write_leaderboard(_paths(paths), _path(out), replay_mb)


def load(path: PathLike) -> Transcript:
    """Read a transcript."""
    return read_transcript(_path(path))


def verify(transcript: Transcript | PathLike) -> None:
    """Replay a transcript and check its calls. Raises `InputError`, naming the first line that is wrong."""
    from arena.match.verify import verify

    verify(transcript if isinstance(transcript, Transcript) else load(transcript))


def score(
    *paths: PathLike,
    metrics: bool = False,
    forks: bool = False,
    anchor: str | None = None,
    split_versions: bool = False,
    merge_names: bool = False,
) -> dict[str, Any]:
    """What `arena score --json` prints for these transcripts and folders."""
    from arena.analysis.pooling import Pooling
    from arena.analysis.study import study

    pooling = Pooling(anchor, split_versions, merge_names)
    return study(_paths(paths), metrics, forks, parallel=True, pooling=pooling).as_json()


def redact(*paths: PathLike, out: PathLike, names: Sequence[str] = ()) -> dict[str, Any]:
    """Copy transcripts to `out` without people's names, any further `names`, or addresses."""
    from arena.analysis.redaction.write import redact

    return redact(_paths(paths), _path(out), [names] if isinstance(names, str) else names).as_json()


def grade(*paths: PathLike, effort: int | None = None) -> dict[str, Any]:
    """Write grades beside these transcripts, and return what `arena grade --json` prints."""
    from arena.analysis.grades.graded import graded
    from arena.grading.run import grade_files

    outcome = grade_files(find_transcripts(_paths(paths)), effort)
    return {**graded(outcome.files).as_json(), **outcome.as_json()}


async def judge_async(
    *paths: PathLike,
    model: str | Mapping[str, Any],
    ask: PathLike | Sequence[PathLike] = (),
    check: PathLike | None = None,
    budget: float | None = None,
    dry_run: bool = False,
) -> dict[str, Any]:
    """`judge`, in your own event loop."""
    from arena.judge.run import JudgeRun

    files = [_path(each) for each in (ask if isinstance(ask, list | tuple) else [ask])]
    run = JudgeRun(_paths(paths), _Seating().settings(model), files, _path(check) if check else None, budget)
    if dry_run:
        return run.estimate()
    report = await _saving_calls(run.run(), lambda: run.gate.close("interrupted", "interrupted"))
    if run.stopped:
        raise run.stopped
    return report


judge = _blocking(
    judge_async,
    "judge",
    """Have a model read the speech of these transcripts. Returns what `arena judge --json` prints.

    `model` is a spec or a mapping of settings. The same call again goes on where it stopped.
    """,
)


def tables(*paths: PathLike, redact: bool = False, forks: bool = False) -> dict[str, list[dict[str, Any]]]:
    """The tables of `arena export`, by name. Each is a list of rows, as `pandas.DataFrame` takes it."""
    from arena.analysis.export.rows import read_tables

    return read_tables(_paths(paths), redact=redact, forks=forks)


def pettingzoo_env(game: str, seats: int, options: Mapping[str, Any] | None = None, **settings: Any) -> Any:
    """The game as a PettingZoo `AECEnv`, with text observations and JSON moves. Needs the `rl` extra.

    `settings` are those of a model player that shape its messages, such as `retries` and `persona`.
    """
    from arena.errors import require_extra

    require_extra("rl", "pettingzoo", "The PettingZoo environment")
    from arena.rl.aec_env import ArenaEnv
    from arena.rl.replies import policy_settings

    setup = find_game(game).setup(seats, options)
    return ArenaEnv(setup, policy_settings({"retries": 0, **settings}, "pettingzoo_env"))


def training_env(
    game: str,
    opponents: Sequence[str | Mapping[str, Any]] | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    suite: str | None = None,
    reward: str = "result",
    penalty: float = 1.0,
    **settings: Any,
) -> "TrainingEnv":
    """One learner in episodes of the bench's kind or, given bots as `opponents`, in whole games.

    `reward` is `result` or `grade`, in placing, less `penalty` for each reply that gives no legal move.
    `settings` are as for `pettingzoo_env`. The default suite is not the one that models are rated on.
    """
    from arena.rl.training_env import new_training_env

    return new_training_env(game, opponents, options, suite, reward, penalty, settings)


def _path(path: object) -> Path:
    """No shell has been over a program's paths, so `~` is still in them."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected a path, not a {type(path).__name__}; give each path as an argument")
    return Path(path).expanduser()


def _paths(paths: Sequence[PathLike]) -> list[Path]:
    if not paths:
        raise InputError("name at least one transcript or folder")
    return [_path(path) for path in paths]
