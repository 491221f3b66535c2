import codecs
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.engine.errors import InputError
from arena.record.read import NeverStarted, find_transcripts, parse_transcript
from arena.record.replay import replay
from arena.record.write import encode
from tests.support.matches import play
from tests.support.results import paid_call

RECORDS = play("boss", ["Zoë=fair", "greedy", "random"], options={"deals": 1}).records
CLEAN = encode(RECORDS)
LINES = CLEAN.splitlines(keepends=True)

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 10**20) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN,
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        b"\n" + CLEAN.replace(b"\n", b"\n \n"),
        CLEAN.rstrip(),
        CLEAN.decode().encode("utf-16"),
        b"".join(json.dumps(record, sort_keys=True).encode() + b"\n" for record in RECORDS),
    ],
    ids=["bom", "crlf", "cr", "blank lines", "no last line end", "utf-16", "rewritten"],
)
def test_a_transcript_reads_the_same_however_it_was_saved(saved):
    assert parse_transcript(saved).records == RECORDS


def test_a_torn_last_line_is_dropped_wherever_it_tore():
    for length in range(1, len(LINES[8]) - 1):
        transcript = parse_transcript(b"".join(LINES[:8]) + LINES[8][:length])
        assert (transcript.records, transcript.torn) == (RECORDS[:8], True)


@pytest.mark.parametrize("raw", [b"", b"\n", CLEAN[:5], CLEAN[:200]])
def test_a_file_with_no_whole_header_never_started(raw):
    with pytest.raises(NeverStarted):
        parse_transcript(raw)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (LINES[8][:20] + b"\n", "line 9: this is not one whole JSON record"),
        (b"[1]\n", "line 9: this is not one whole JSON record"),
        (b'{"record": "mvoe"}\n', "line 9: 'mvoe' is not a kind of record"),
        (b'{"record": "event", "step": 0, "audience": null}\n', "line 9: event.event is missing"),
        (b'{"record":"chat","step":0,"seat":7,"id":"c","say":"x","to":[]}\n', "line 9: there is no seat 7"),
        (LINES[0], "line 9: a second header"),
        (LINES[-1], "line 10: a record follows the result"),
        (b"[" * 100_000 + b"\n", "line 9"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_damage_names_its_line(line, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_transcript(b"".join([*LINES[:8], line, *LINES[9:]]))


@pytest.mark.parametrize("whole", [0, 8])
def test_records_that_lost_their_line_ends_are_never_dropped_as_a_torn_line(whole):
    joined = b" ".join(line.strip() for line in LINES[whole:])
    with pytest.raises(InputError, match=f"line {whole + 1}: this is not"):
        parse_transcript(b"".join(LINES[:whole]) + joined)


@pytest.mark.parametrize("kept", [0, 20, len(LINES[8]) - 1])
def test_the_zeros_that_a_power_cut_leaves_are_a_torn_line(kept):
    transcript = parse_transcript(b"".join(LINES[:8]) + LINES[8][:kept] + bytes(100))
    assert (transcript.records, transcript.torn) == (RECORDS[:8], True)


def test_half_a_line_after_the_result_is_damage_and_no_torn_write():
    with pytest.raises(InputError, match=f"line {len(LINES) + 1}: this is not one whole JSON record"):
        parse_transcript(CLEAN + LINES[8][:20])


@pytest.mark.parametrize("ranks", [[2, 2, 3], [0, 1, 2], [1, 2, 4]])
def test_ranks_that_no_match_can_have_are_never_scored(ranks):
    with pytest.raises(InputError, match=f"line {len(LINES)}: ranks begin at 1"):
        parse_transcript(encode([*RECORDS[:-1], {**RECORDS[-1], "ranks": ranks}]))


@pytest.mark.parametrize("field", ["cost", "latency"])
@pytest.mark.parametrize("value", [1e308, float("nan"), -1.0])
def test_a_figure_that_would_spoil_a_total_is_damage(field, value):
    request, call = paid_call(0, 0, 0.5)
    with pytest.raises(InputError, match=f"line 3: call.{field}"):
        parse_transcript(encode([RECORDS[0], request, {**call, field: value}]))


def test_another_kind_of_file_is_named_as_no_transcript():
    with pytest.raises(InputError, match="not a transcript"):
        parse_transcript(b"name,score")


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(InputError, match=r"format 3.*upgrade"):
        parse_transcript(b'{"record": "header", "format": 3}\n')


def test_fields_that_the_reader_does_not_know_are_ignored():
    extended = [{**record, "later": 1} for record in RECORDS]
    extended[1]["event"] = {**extended[1]["event"], "later": 2}
    assert replay(parse_transcript(encode(extended))).state.result().scores == RECORDS[-1]["scores"]


@pytest.mark.parametrize("step", ["end", None, 0])
def test_a_step_on_the_header_or_the_result_is_an_unknown_field_like_any_other(step):
    records = [{**RECORDS[0], "step": step}, *RECORDS[1:-1], {**RECORDS[-1], "step": step}]
    transcript = parse_transcript(encode(records))
    assert transcript.last_step == RECORDS[-2]["step"]
    assert transcript.before(1).result is None


def test_a_folder_gives_its_transcripts_once_with_damaged_ones_and_without_other_files(tmp_path):
    (tmp_path / "deep").mkdir()
    files = {"a.jsonl": CLEAN, "deep/B.JSONL": CLEAN, "damaged.jsonl": b"garbage\n"}
    for name, raw in {**files, "chats.jsonl": b'{"messages": []}\n', "notes.txt": CLEAN}.items():
        (tmp_path / name).write_bytes(raw)
    assert sorted(find_transcripts([tmp_path, tmp_path / "a.jsonl"])) == sorted(
        tmp_path / name for name in files
    )


def _changed(value, draw):
    if isinstance(value, dict) and value and draw(st.integers(0, 5)):
        key = draw(st.sampled_from(sorted(value)))
        return {**value, key: _changed(value[key], draw)}
    if isinstance(value, list) and value and draw(st.booleans()):
        return [_changed(value[0], draw), *value[1:]]
    return draw(JSON_VALUES)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.data())
def test_a_transcript_with_any_value_changed_is_refused_or_gives_the_true_result(data):
    index = data.draw(st.sampled_from([0] * 10 + list(range(len(RECORDS)))))
    records = [*RECORDS[:index], _changed(RECORDS[index], data.draw), *RECORDS[index + 1 :]]
    with suppress(InputError):
        transcript = parse_transcript(encode(records))
        replay(transcript)
        assert transcript.result["scores"] == RECORDS[-1]["scores"]
