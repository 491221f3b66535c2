"""The samples are the fixtures of each format version. Add to them; never record one again."""

from pathlib import Path

import pytest

import arena

SAMPLES = Path(__file__).parents[2] / "transcripts"
SCORES = {"boss": [28, 6, 0, 6], "furnace": [22, 20, 20], "furnace-model": [7, 11]}


@pytest.mark.parametrize("name", SCORES)
def test_a_transcript_of_format_1_opens_whole(name):
    path = SAMPLES / f"{name}.jsonl"
    transcript = arena.load(path)
    arena.verify(transcript)
    assert (transcript.header["format"], transcript.result["scores"]) == (1, SCORES[name])
    assert len(arena.tables(path)["moves"]) == len(transcript.of("move"))
    assert arena.score(path, metrics=True)["matches"] == {"finished": 1, "unfinished": 0}
