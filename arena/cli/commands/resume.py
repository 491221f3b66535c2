"""`arena resume`."""

from contextlib import nullcontext

from arena.cli.arguments import File, Json, NewSeats, Trust, With, new_seats, with_settings
from arena.cli.running import print_outcome, run_match
from arena.match.seating import continue_match, refuse_tournament_match, stored_players
from arena.record.write import TranscriptFile


def command(
    file: File, trust: Trust = False, seats: NewSeats = None, settings: With = None, as_json: Json = False
) -> None:

    sink, transcript = TranscriptFile.reopen(file)
    with sink:
        if transcript.result is not None:
            print_outcome(transcript, as_json)
            return
        refuse_tournament_match(transcript)
        players = with_settings(stored_players(transcript, trust, new_seats(seats)), settings)
        run_match(
            lambda services: nullcontext(continue_match(transcript, players, services, sink)),
            file,
            players,
            as_json,
            [*(f"--seat={each}" for each in seats or ()), *(f"--with={each}" for each in settings or ())],
        )
