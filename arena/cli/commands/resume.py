"""`arena resume`."""

from contextlib import nullcontext

from arena.cli.arguments import File, Json, MatchBudget, NewSeats, Trust, With, new_seats, with_settings
from arena.cli.running import print_outcome, run_match
from arena.match.seating import continue_match, refuse_tournament_match, stored_players
from arena.record.spend import spend
from arena.record.write import TranscriptFile
from arena.running.runner import Runner


def command(
    file: File,
    trust: Trust = False,
    seats: NewSeats = None,
    settings: With = None,
    budget: MatchBudget = None,
    as_json: Json = False,
) -> None:

    sink, transcript = TranscriptFile.reopen(file)
    with sink:
        if transcript.result is not None:
            print_outcome(transcript, as_json)
            return
        refuse_tournament_match(transcript)
        players = with_settings(stored_players(transcript, trust, new_seats(seats)), settings)
        runner = Runner(budget)
        runner.charge(spend(transcript.records))
        run_match(
            runner,
            lambda services: nullcontext(continue_match(transcript, players, services, sink)),
            file,
            players,
            as_json,
            [*(f"--seat={each}" for each in seats or ()), *(f"--with={each}" for each in settings or ())],
        )
