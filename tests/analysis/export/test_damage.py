"""Reading a transcript does not look inside its events, so whatever uses them must expect anything there."""

import json
from contextlib import suppress
from dataclasses import asdict
from random import Random

import pytest

from arena.analysis.export.rows import schema, tables_of
from arena.analysis.export.writers import ParquetWriter
from arena.analysis.find.search import Search
from arena.engine.errors import InputError
from arena.record.transcript import Transcript
from tests.support.matches import play
from tests.support.scripts import findings_of

ODD = [None, "x", -1, 99, 10**30, 1.5, float("nan"), True, [], [None], {}, {"seat": 0}]


def damaged(records, rng):
    records = list(records)
    index = rng.choice([index for index, record in enumerate(records) if record["record"] == "event"])
    event = dict(records[index]["event"])
    key = rng.choice([key for key in event if key != "type"])
    event[key] = rng.choice(ODD)
    if rng.random() < 0.2:
        del event[key]
    records[index : index + 1] = [{**records[index], "event": event}] * rng.choice([0, 1, 1, 1, 2])
    return Transcript(records)


@pytest.mark.parametrize(
    ("game", "options"), [("boss", {"deals": 1}), ("furnace", {"trading": True, "rounds": 1})]
)
def test_damage_inside_an_event_is_refused_or_harmless_and_never_a_crash(game, options, tmp_path):
    records, rng = play(game, ["fair", "bluffer", "grudge"], 2, options).records, Random(1)
    writers = {name: ParquetWriter(tmp_path / name, table) for name, table in schema().items()}
    refused = 0
    for _ in range(120):
        transcript = damaged(records, rng)
        for hit in list(Search("e", ("speech",)).hits(transcript))[:3]:
            hit.as_json(50)
        with suppress(InputError):
            json.dumps(asdict(findings_of([transcript])), allow_nan=False)
        try:
            for name, rows in tables_of(transcript).items():
                writers[name].write(rows)
        except InputError:
            refused += 1
    for writer in writers.values():
        writer.close()
    assert 0 < refused < 120
