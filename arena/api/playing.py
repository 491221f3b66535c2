"""The functions that play: matches, tournaments and forks."""

import operator
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.api.calling import PathLike, PlayerLike, Seating, as_path, blocking, finished, saving_calls
from arena.engine.errors import InputError
from arena.engine.validation import brief, require_seats
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.match.seating import continue_match, new_match, refuse_tournament_match, stored_players
from arena.providers.gate import Gate
from arena.record.read import parse_transcript, read_transcript
from arena.record.spend import spend
from arena.record.transcript import Transcript
from arena.record.write import MemorySink, TranscriptFile, encode, fresh_path
from arena.registry import find_game

if TYPE_CHECKING:
    from arena.analysis.standings import Scores
    from arena.forking.results import PlayedForks, SampledAnswers
    from arena.running.doctor import Checkup
    from arena.tournament.estimate import TournamentEstimate


async def _play_out(match: Match, services: Services, players: Sequence[PlayerSettings]) -> None:
    def wind_down() -> None:
        services.gate.close("interrupted", "interrupted")
        match.stop_soon("interrupted", "interrupted")

    paid = any(player.kind == "model" for player in players)
    await (saving_calls(match.run(), wind_down) if paid else match.run())


async def play_async(
    game: str,
    players: Sequence[PlayerLike],
    *,
    seed: int | None = None,
    options: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
    budget: float | None = None,
) -> Transcript:
    """Play one match. A player is a spec, a mapping of settings, or an object with an `act` method.

    The transcript is written to `out`. Without it, a match is stored only if it has a model, in `runs/`.
    `budget` is the most dollars that its calls may cost.
    """
    if isinstance(players, str | Mapping):
        raise InputError('give the players as a list, one for each seat, such as ["fair", "b=greedy"]')
    if not isinstance(seed, SupportsIndex | None):
        raise InputError(f"a seed is a whole number, not {brief(seed)}")
    seed = None if seed is None else operator.index(seed)  # NumPy's integers are not JSON
    out = as_path(out) if out else None
    seating = Seating()
    settings = [seating.settings(player) for player in players]
    setup = find_game(game).setup(len(settings), options)
    if out is None and any(player.kind == "model" for player in settings):
        out = fresh_path(setup.game)  # a paid call is never kept in memory alone
    memory = MemorySink()
    async with Services(Gate(budget), outside=seating.seat) as services:
        with new_match(setup, settings, services, out or memory, seed) as match:
            try:
                await _play_out(match, services, settings)
            except Stopped as stop:
                trust = ", trust=True" * any(player.needs_trust() for player in settings)
                cap = f", budget={budget}" * (budget is not None)
                mend = f"go on with arena.resume({str(out)!r}{trust}{cap})"
                raise Stopped(stop.reason, f"{stop.message}; {mend}") from None
    return read_transcript(out) if out else parse_transcript(encode(memory.records))


play = blocking(play_async)


async def resume_async(
    path: PathLike,
    *,
    players: Mapping[int, PlayerLike] | None = None,
    trust: bool = False,
    budget: float | None = None,
) -> Transcript:
    """Finish a match that stopped. `players`, by seat, gives agent objects again, or other players.

    `budget` covers the whole match, its earlier calls included.
    """
    seating = Seating()
    sink, transcript = TranscriptFile.reopen(as_path(path))
    with sink:
        if transcript.result is None:
            refuse_tournament_match(transcript)
            replaced = {seat: seating.settings(player) for seat, player in (players or {}).items()}
            settings = stored_players(transcript, trust, replaced)
            gate = Gate(budget, spend(transcript.records).charged)
            async with Services(gate, outside=seating.seat) as services:
                await _play_out(continue_match(transcript, settings, services, sink), services, settings)
    return read_transcript(as_path(path))


resume = blocking(resume_async)

TournamentFile = PathLike | Mapping[str, Any]


async def run_tournament_async(file: TournamentFile, out: PathLike) -> "Scores":
    """`run_tournament`, in your own event loop."""
    from arena.tournament.run import TournamentRun

    run = TournamentRun(file if isinstance(file, Mapping) else as_path(file), as_path(out))
    return (await finished(run.runner, run.play())).standings.as_json()


@overload
def run_tournament(file: TournamentFile, out: PathLike, *, dry_run: Literal[False] = False) -> "Scores": ...
@overload
def run_tournament(
    file: TournamentFile, out: PathLike | None = None, *, dry_run: Literal[True]
) -> "TournamentEstimate": ...
def run_tournament(file: TournamentFile, out: PathLike | None = None, *, dry_run: bool = False) -> object:
    """Run or resume a tournament, from a file or the same keys in a mapping. Returns what `score` does.

    A `dry_run` calls nothing, and returns the estimate of what is left to play.
    """
    if not dry_run:
        if out is None:
            raise InputError('name a folder for the transcripts, as in out="runs/mine"')
        return blocking(run_tournament_async)(file, out)
    from arena.tournament.estimate import dry_run_of

    source = file if isinstance(file, Mapping) else as_path(file)
    return dry_run_of(source, as_path(out) if out else None).as_json()


async def doctor_async(model: str | Mapping[str, Any], *, games: str | Sequence[str] = ()) -> "Checkup":
    """Try a model on one position of each kind. Returns what `arena doctor --json` prints."""
    from arena.running.doctor import UNIT, examine
    from arena.running.runner import Runner

    runner, names = Runner(unit=UNIT), [games] if isinstance(games, str) else games
    return await finished(runner, examine(runner, Seating().settings(model), names))


doctor = blocking(doctor_async)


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
) -> "PlayedForks | SampledAnswers":
    """Replay a match to step `at`, change it, and play on. Returns what `arena fork --json` prints.

    `players`, `settings`, `moves`, `say` and `pledges` are by seat. The same call again resumes it.
    """
    from arena.forking.fork import Change
    from arena.forking.results import results_of
    from arena.forking.study import ForkOptions, ForkStudy

    seating = Seating()
    replaced = {seat: seating.settings(player) for seat, player in (players or {}).items()}
    adjusted = partial(_with_settings, settings or {})
    change = Change(moves or {}, say or {}, to, pledges or {}, replaced, adjusted)
    options = ForkOptions(runs, answers, ask, fresh_luck, control, budget, trust)
    parent = transcript if isinstance(transcript, Transcript) else read_transcript(as_path(transcript))
    study = ForkStudy(parent, operator.index(at), change, as_path(out), options)
    await finished(study.runner, study.play(seating.seat))
    return results_of(study)


fork = blocking(fork_async)


def _with_settings(
    changes: Mapping[int, Mapping[str, Any]], players: list[PlayerSettings]
) -> list[PlayerSettings]:
    require_seats(changes, len(players))
    return [each.changed(changes[seat]) if seat in changes else each for seat, each in enumerate(players)]
