import json
import shutil
from pathlib import Path

import pytest

import arena
from tests.released import stored
from tests.released.common import FORMATS, HERE, command, expected, mock_models

EXPECTED = {
    "format_1": expected("format_1/expected/stored.json"),
    "format_2": expected("format_2/expected.json"),
}
PLACES = (*stored.FINISHED, *stored.UNFINISHED)
OF_OTHER_TESTS = shutil.ignore_patterns("*bench", "study", "judged")


@pytest.fixture(autouse=True, params=FORMATS)
def release(request, tmp_path, monkeypatch):
    """What the release gave. The test runs in a copy of what it left on disk."""
    monkeypatch.chdir(
        shutil.copytree(HERE / request.param / "disk", tmp_path / "disk", ignore=OF_OTHER_TESTS)
    )
    return EXPECTED[request.param]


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


@pytest.mark.parametrize("place", ["finished", *stored.TOURNAMENTS])
def test_stored_matches_are_scored_for_the_same_players(place, release):
    assert stored.standings_of(place) == release["standings"][place]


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
def test_what_was_unfinished_goes_on_under_todays_prompts_and_pays_for_nothing_twice(place, release):
    """The table is played with its old tokens."""
    before = {path: stored.records_in(path) for path in stored.transcript_paths(place)}
    with mock_models() as server:
        stored.finish(place, release["tokens"])
        sent = len(server.log())
    calls = records_of(place, "call")
    new_calls = len(calls) - sum(each["record"] == "call" for old in before.values() for each in old)
    assert 0 < new_calls <= sent <= new_calls + (place in stored.TOURNAMENTS)  # a test call at most
    assert place in stored.TOURNAMENTS or stored.transcript_paths(place) == list(before)
    for path in stored.transcript_paths(place):
        records, old = stored.records_in(path), before.get(path, [])
        assert records[: len(old)] == old and records[-1]["record"] == "result"
        asked = [
            (each["step"], each["seat"], each["attempt"]) for each in records if each["record"] == "call"
        ]
        assert len(asked) == len(set(asked))
        transcript = arena.load(path)
        for seat in {each["seat"] for each in records[len(old) :] if each["record"] == "request"}:
            player = transcript.players[seat]
            assert player["identity"] == transcript.header["players"][seat]["identity"]
            assert player["prompts"] != player["first_prompts"]
    command("verify", place)


def test_a_resumed_match_says_that_its_prompts_changed():
    with mock_models():
        told = command("resume", "unfinished/boss.jsonl")
    assert "keeps its stored replies, and goes on under a later release's prompts" in " ".join(told.split())


def test_a_tournament_that_went_on_says_so_and_which_matches_had_which_prompts():
    assert "began under an earlier release's prompts" in command(
        "tournament", "tournament.toml", "--out", "tournament", "--dry-run"
    )
    with mock_models():
        stored.finish("tournament", None)
    boss = json.loads(command("score", "tournament", "--json"))["tables"][0]
    [row] = [row for row in boss["rows"] if row["name"].startswith("entrant")]
    assert row["matches"] == 3 and len(row["prompt_versions"]) == 2
    assert len(set().union(*row["prompt_versions"].values())) == 3
    assert any("entrant went on after an upgrade" in note for note in boss["notes"])
