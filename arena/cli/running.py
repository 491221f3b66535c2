"""What `play` and `resume` share: running one match in front of the user."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from arena.agents.player import Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.cli.interrupt import run_interruptible
from arena.cli.render.output import command_line, print_json, progress, results
from arena.cli.render.waits import showing_waits
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.program import PROGRAM
from arena.record.read import read_transcript
from arena.record.spend import spend, spend_by_seat
from arena.record.transcript import Transcript
from arena.registry import find_game
from arena.story.tell import player_names
from arena.support.text import one_line
from arena.terminal.people import Terminal
from arena.terminal.scoreboard import scoreboard
from arena.terminal.story import Story, ToldSink
from arena.viewer.account import Account

OpenMatch = Callable[[Services], AbstractContextManager[Match]]


class _Run:
    def __init__(self, path: Path, as_json: bool) -> None:
        self._path = path
        self._as_json = as_json
        self._terminal = Terminal(progress() if as_json else results())
        self._services = Services(outside=self._seat_person)
        self._match: Match | None = None

    def _seat_person(self, settings: PlayerSettings) -> Player:
        if settings.kind != "human":
            raise InputError(
                f"a remote player needs the seat API; use `{PROGRAM} serve` or `{PROGRAM} tournament`"
            )
        return self._terminal

    async def play(self, open_match: OpenMatch) -> None:
        async with self._services as services:
            with open_match(services) as match:
                self._match = match
                recorded = match.recorded
                if self._terminal in match.players:
                    await self._play_with_people(match)
                    return
                if not self._as_json:
                    so_far = read_transcript(self._path)
                    story = Story(results(), recorded.game.id, Account(so_far, None).names_for)
                    story.print_records(so_far.records)
                    recorded.sink = ToldSink(recorded.sink, story)
                async with showing_waits(services.gate, results() if self._shares_screen() else progress()):
                    await match.run()

    async def _play_with_people(self, match: Match) -> None:
        """With no word of waits, spend or whose call failed, which would show who is asked in a window."""
        self._terminal.join(match)
        try:
            await match.run()
        except Stopped as stop:
            decision = match.recorded.state.decision()
            if decision and decision.hidden and stop.reason not in ("quit", "interrupted", "disk"):
                message = f"play stopped in a window ({stop.reason}); only the transcript names the seat"
                raise Stopped(stop.reason, message) from None
            raise

    def _shares_screen(self) -> bool:
        """A live line must be drawn by the console that prints above it."""
        return not self._as_json and results().is_terminal

    def wind_down(self) -> None:
        progress().print("\nStopping once the calls in flight are saved. Ctrl-C again stops at once.")
        self.stop("interrupted")

    def stop(self, message: str) -> None:
        self._services.gate.close("interrupted", message)
        self._terminal.dialog.leave()
        if self._match:
            self._match.stop_soon("interrupted", message)


def run_match(
    open_match: OpenMatch,
    path: Path,
    players: Sequence[PlayerSettings],
    as_json: bool,
    flags: Sequence[str] = (),
) -> None:
    """`flags` go into the command that resumes the match, as the transcript does not keep all they say."""
    run = _Run(path, as_json)
    results().when_unread = lambda: run.stop("nothing reads the output any more")
    try:
        run_interruptible(lambda: run.play(open_match), run.wind_down)
    except Stopped as stop:
        trust = ["--trust"] * any(each.needs_trust() for each in players)
        command = command_line("resume", path, *trust, *flags)
        raise Stopped(stop.reason, f"{stop.message.rstrip('.')}. To go on: {command}") from None
    print_outcome(read_transcript(path), as_json)
    if not as_json and any(each.kind == "human" for each in players):
        from arena.cli.render.grades import print_review  # it imports numpy

        print_review(path)
    elif not as_json:
        results().print(one_line(f"Why it ended so: {command_line('grade', path)}"), soft_wrap=True)


def print_outcome(transcript: Transcript, as_json: bool) -> None:
    result, players = transcript.result, transcript.players
    assert result is not None
    if not as_json:
        results().print(scoreboard(transcript, player_names(players)))
        title, seed = find_game(transcript.header["game"]).title, transcript.header["seed"]
        results().print(one_line(f"{title}, seed {seed}. Transcript: {transcript.path}"), soft_wrap=True)
        return
    print_json(
        {
            **{key: result[key] for key in ("scores", "ranks", "reason")},
            "transcript": str(transcript.path),
            "players": [player["name"] for player in players],
            "fallbacks": [
                sum(move["seat"] == seat and move["source"] == "fallback" for move in transcript.of("move"))
                for seat in range(len(players))
            ],
            "cost": spend(transcript.records).cost,
            "spend": [seat.as_dict() for seat in spend_by_seat(transcript.records, len(players))],
        }
    )
