"""Getting a match ready: a new one, or one that stopped. Bad input is refused before anything is written."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from arena.agents.roster import describe, is_unchanged, make_player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, stored_player
from arena.engine.errors import InputError
from arena.engine.setup import Setup
from arena.engine.validation import require_seats
from arena.match.orchestrator import Match
from arena.program import PROGRAM
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.record.write import Sink, TranscriptFile
from arena.registry import find_game


@contextmanager
def new_match(
    setup: Setup,
    players: Sequence[PlayerSettings],
    services: Services,
    out: Path | Sink,
    seed: int | None = None,
    **header_fields: Any,
) -> Iterator[Match]:
    """A match at step 0. Given a path, it holds that new file until the block ends."""
    game = find_game(setup.game)
    seated = [make_player(settings, game, services) for settings in players]
    header = new_header(setup, [describe(settings, game) for settings in players], seed, **header_fields)
    with TranscriptFile.create(out) if isinstance(out, Path) else nullcontext(out) as sink:
        yield Match(RecordedGame(header, sink), seated)


def continue_match(
    transcript: Transcript,
    players: Sequence[PlayerSettings],
    services: Services,
    sink: Sink,
    only: Sequence[int] = (),
) -> Match:
    """The match where the transcript ends. A seat whose player is not the same one gets a `seat_change`.

    If `only` names seats, no other may be asked, and so needs no key.
    """
    game, stored = find_game(transcript.header["game"]), transcript.players
    seats = only or range(len(stored))
    seated = {seat: make_player(players[seat], game, services) for seat in seats}
    described = {seat: describe(players[seat], game, stored[seat]) for seat in seats}
    recorded = replay(transcript, sink)
    for seat, now in described.items() if recorded.state.decision() else ():
        if not is_unchanged(stored[seat], now):
            recorded.change_seat(seat, now)
    return Match(recorded, [seated.get(seat, seated[seats[0]]) for seat in range(len(stored))])


def refuse_tournament_match(transcript: Transcript) -> None:
    """On its own it would escape the tournament's budget, so it goes on only with the tournament."""
    folders = transcript.path.resolve().parents[:2] if transcript.path else ()
    if "bench" in transcript.header:
        raise InputError(
            f"{transcript.path} is an episode of a bench; run its `{PROGRAM} bench` command again"
        )
    if "tournament" in transcript.header and any((folder / "plan.json").exists() for folder in folders):
        raise InputError(
            f"{transcript.path} belongs to a tournament; run its `{PROGRAM} tournament` command again"
        )


def stored_players(
    transcript: Transcript, trust: bool, replaced: Mapping[int, PlayerSettings] | None = None
) -> list[PlayerSettings]:
    """The players that a transcript names, with the user's own in the seats of `replaced`."""
    stored = transcript.players
    replaced = replaced or {}
    require_seats(replaced, len(stored))
    players = []
    for seat, seated in enumerate(stored):
        settings = replaced[seat] if seat in replaced else stored_player(seated)
        if seat not in replaced and not trust and (risks := settings.needs_trust()):
            raise InputError(
                f"seat {seat} of {transcript.path or 'the transcript'} names {' and '.join(risks)}; "
                f"add --trust if you trust this file, or give the player yourself with --seat {seat}=SPEC"
            )
        players.append(settings)
    return players
