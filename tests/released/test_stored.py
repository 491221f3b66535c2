import json
import shutil
from pathlib import Path

import pytest

import arena
from tests.released import stored
from tests.released.common import RELEASE, command, expected, mock_models

EXPECTED = expected("stored")
PLACES = (*stored.FINISHED, *stored.UNFINISHED)


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE / "disk", tmp_path / "disk"))


def records_of(place, kind):
    every = (record for path in stored.transcript_paths(place) for record in stored.records_in(path))
    return [record for record in every if record["record"] == kind]


@pytest.mark.parametrize("place", PLACES)
def test_stored_transcripts_verify_and_open_whole(place):
    command("verify", place)
    for path in stored.transcript_paths(place):
        assert len(arena.load(path).records) == len(stored.records_in(path))


@pytest.mark.parametrize("place", PLACES)
def test_a_stored_match_is_shown_with_its_speech_and_the_prompts_that_were_sent(place):
    path = stored.transcript_paths(place)[0]
    said = next(move["say"] for move in records_of(path, "move") if move["say"])
    assert "".join(said.split()) in "".join(command("show", path).split())
    request, texts = [*stored.requests_in(stored.records_in(path)).values()][-1]
    shown = command("show", path, "--prompt", request["step"], "--seat", request["seat"])
    assert all(text in shown for text in texts)


@pytest.mark.parametrize("place", EXPECTED["standings"])
def test_stored_matches_are_scored_for_the_same_players(place):
    assert stored.standings_of(place) == EXPECTED["standings"][place]


def test_every_stored_match_move_and_call_is_exported():
    done = json.loads(command("export", ".", "--forks", "--out", "csv", "--json"))
    finished, begun = len(records_of(".", "result")), len(records_of(".", "header"))
    assert (done["matches"], done["damaged"]) == ({"finished": finished, "unfinished": begun - finished}, [])
    rows = {Path(file).stem: count for file, count in done["files"].items()}
    assert rows["moves"] == len(records_of(".", "move"))
    assert rows["calls"] >= len(records_of(".", "call"))


def test_stored_matches_make_a_report_that_names_their_players():
    command("report", ".", "--out", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert all(name in page for name in ("entrant", "coached", "greedy"))


@pytest.mark.parametrize("place", stored.UNFINISHED)
def test_what_was_unfinished_ends_as_the_release_ended_it_and_pays_for_nothing_twice(place):
    """The same moves, prompts and identities. The table is played with its old tokens."""
    paid = stored.paid_for(place)
    with mock_models() as server:
        stored.finish(place, EXPECTED["tokens"])
        log = server.log()
    assert paid and log
    assert paid.isdisjoint(entry["key"] for entry in log)
    assert paid <= stored.paid_for(place)
    assert stored.outcome_of(place, log) == EXPECTED["finished"][place]
    command("verify", place)
