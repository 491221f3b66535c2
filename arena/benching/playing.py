"""Playing one episode as a tournament plays a match: the same job, runners and transcript."""

import asyncio
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from arena.agents.player import Ask, Player
from arena.agents.roster import describe
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, stored_player
from arena.benching.episodes import Episode, Span
from arena.benching.results import Played, played
from arena.benching.suite import Suite
from arena.engine.menu import only_move
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.record.format import Record
from arena.record.plan import PlannedMatch
from arena.record.read import read_transcript
from arena.record.recorded import RecordedGame
from arena.record.transcript import Transcript
from arena.registry import find_game
from arena.support.workers import InlineExecutor
from arena.tournament.job import Ending, Job, MatchFile, play

EPISODE_OVER = "episode_over"  # the reason with which a finished episode's transcript stops


@dataclass(frozen=True)
class _EpisodeRules:
    span: Span
    seat: int
    spares_calls: bool

    def __call__(self, match: Match) -> None:
        match.check_stop = self._stop_when_over
        if self.spares_calls:
            match.players[self.seat] = _AskedOnlyToChoose(match.players[self.seat])

    def _stop_when_over(self, recorded: RecordedGame) -> None:
        if self.span.is_over(recorded):
            raise Stopped(EPISODE_OVER, "the episode is over")


class _AskedOnlyToChoose(Player):
    def __init__(self, player: Player) -> None:
        self.retries = player.retries
        self._player = player

    async def attempt(self, ask: Ask) -> None:
        if move := only_move(ask.observation.view["menu"]):
            ask.accept(move, "forced")
        else:
            await self._player.attempt(ask)

    async def aclose(self) -> None:
        await self._player.aclose()


def job_of(episode: Episode, player: PlayerSettings) -> Job:
    header, game = episode.history[0], find_game(episode.game)
    players = [stored_player(seated) for seated in header["players"]]
    players[episode.seat] = player
    names = tuple(each.name for each in players)
    return Job(
        PlannedMatch("bench", episode.game, "", episode.block, 0, header["seed"], names),
        game.stored_setup(len(players), header["options"], header["content"]),
        players,
        [describe(each, game)["identity"] for each in players],
        header["versions"]["rules"],
        {},
        _EpisodeRules(episode.span, episode.seat, player.kind == "model"),
    )


def is_finished(records: Sequence[Record]) -> bool:
    return any(each["record"] == "result" or each.get("reason") == EPISODE_OVER for each in reversed(records))


def begin(file: MatchFile, opening: Sequence[Record]) -> Transcript:
    """The episode so far. A kill may have cut even its opening short."""
    if missing := opening[len(file.records) :]:
        file.write(missing)
    return Transcript(file.records.copy(), file.path)


def play_with_bot(episode: Episode, player: PlayerSettings, opening: Sequence[Record], path: Path) -> Ending:
    """In a worker process, since a table of bots only computes."""
    with MatchFile(path) as file:
        job, services = job_of(episode, player), Services(executor=InlineExecutor())
        return asyncio.run(play(job, begin(file, opening), file, services, nullcontext))


def score_file(suite: Suite, episode: Episode, path: Path) -> Played:
    return played(suite, episode, read_transcript(path))
