"""What `play` and `resume` share: running one match in front of the user."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.cli.render.output import command_line, print_json, progress, results
from arena.cli.render.progress import run_in_view
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.program import PROGRAM
from arena.record.read import read_transcript
from arena.record.spend import spend, spend_by_seat
from arena.record.transcript import Transcript
from arena.registry import find_game
from arena.running.runner import Runner
from arena.story.tell import player_names
from arena.terminal.people import Terminal
from arena.terminal.scoreboard import scoreboard
from arena.terminal.story import Story, ToldSink
from arena.viewer.account import Account

OpenMatch = Callable[[Services], AbstractContextManager[Match]]


def run_match(
    runner: Runner,
    open_match: OpenMatch,
    path: Path,
    players: Sequence[PlayerSettings],
    as_json: bool,
    flags: Sequence[str] = (),
) -> None:
    """`flags` go into the command that resumes the match, as the transcript does not keep all they say."""
    terminal = Terminal(progress() if as_json else results())
    if any(player.kind == "remote" for player in players):
        raise InputError(
            f"a remote player needs the seat API; use `{PROGRAM} serve` or `{PROGRAM} tournament`"
        )
    runner.people_watch = any(player.kind == "human" for player in players)
    runner.on_stop.append(lambda _: terminal.dialog.leave())
    results().when_unread = lambda: runner.stop(Stopped("interrupted", "nothing reads the output any more"))

    async def play() -> Stopped | None:
        async with runner.opened(outside=lambda _: terminal):
            with open_match(runner.services) as match, runner.here.while_open(match):
                if runner.people_watch:
                    terminal.join(match)
                elif not as_json:
                    so_far = read_transcript(path)
                    story = Story(results(), match.recorded.game.id, Account(so_far, None).names_for)
                    story.print_records(so_far.records)
                    match.recorded.sink = ToldSink(match.recorded.sink, story)
                try:
                    await match.run()
                except Stopped as stop:
                    return _without_secrets(stop, match) if runner.people_watch else stop
                return None
        return runner.stopped

    # A live line must be drawn by the console that prints above it.
    console = results() if results().is_terminal and not as_json else progress()
    try:
        stop = run_in_view(runner, play, on=console)
    except Stopped as given_up:
        stop = given_up
    if stop:
        trust = ["--trust"] * any(each.needs_trust() for each in players)
        budget = [] if runner.budget.cap is None else [f"--budget={runner.budget.cap:g}"]
        command = command_line("resume", path, *trust, *flags, *budget)
        raise Stopped(stop.reason, f"{stop.message.rstrip('.')}. To go on: {command}")
    print_outcome(read_transcript(path), as_json)
    if not as_json and runner.people_watch:
        from arena.cli.render.grades import print_review  # it imports numpy

        print_review(path)
    elif not as_json:
        results().say(f"Why it ended so: {command_line('grade', path)}")


def _without_secrets(stop: Stopped, match: Match) -> Stopped:
    """Whose call failed would show a person who is asked in a window."""
    decision = match.recorded.state.decision()
    if decision and decision.hidden and stop.reason not in ("quit", "interrupted", "disk"):
        return Stopped(
            stop.reason, f"play stopped in a window ({stop.reason}); only the transcript names the seat"
        )
    return stop


def print_outcome(transcript: Transcript, as_json: bool) -> None:
    result, players = transcript.result, transcript.players
    assert result is not None
    if not as_json:
        results().print(scoreboard(transcript, player_names(players)))
        title, seed = find_game(transcript.header["game"]).title, transcript.header["seed"]
        results().say(f"{title}, seed {seed}. Transcript: {transcript.path}")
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
