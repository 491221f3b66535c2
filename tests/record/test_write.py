import errno

import pytest

from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.record import read
from arena.record.write import TranscriptFile, encode
from tests.support.matches import play
from tests.support.results import paid_call

RECORDS = play("furnace", ["random"] * 2).records


def test_an_existing_transcript_is_never_overwritten(tmp_path):
    path = tmp_path / "match.jsonl"
    path.write_bytes(b"precious")
    with pytest.raises(InputError, match="never overwritten"):
        TranscriptFile.create(path)
    assert path.read_bytes() == b"precious"


def test_a_transcript_has_one_writer_at_a_time(tmp_path):
    path = tmp_path / "match.jsonl"
    with TranscriptFile.create(path) as file:
        file.write(RECORDS[:3])
        with pytest.raises(InputError, match="another process"):
            TranscriptFile.reopen(path)
    file, transcript = TranscriptFile.reopen(path)
    file.close()
    assert transcript.records == RECORDS[:3]


@pytest.mark.parametrize("cut", [0, 1, 15])
def test_writing_goes_on_after_the_last_whole_record(tmp_path, cut):
    path, raw = tmp_path / "match.jsonl", encode(RECORDS[:6])
    path.write_bytes(raw[: len(raw) - cut])
    file, transcript = TranscriptFile.reopen(path)
    with file:
        file.write(RECORDS[len(transcript.records) :])
    assert path.read_bytes() == encode(RECORDS)


def test_a_full_disk_is_a_stop_and_what_it_refused_is_written_first_later(tmp_path):
    class SmallDisk:
        def __init__(self, file):
            self.file, self.room = file, 100

        def write(self, raw):
            if not self.room:
                raise OSError(errno.ENOSPC, "No space left on device")
            written = self.file.write(raw[: self.room])
            self.room -= written
            return written

    with TranscriptFile.create(tmp_path / "match.jsonl") as file:
        file._file = disk = SmallDisk(file._file)
        with pytest.raises(Stopped, match="No space left"):
            file.write(RECORDS[:2])
        file._file = disk.file
        file.write(RECORDS[2:])
    assert file.path.read_bytes() == encode(RECORDS)


def test_only_a_lines_length_is_limited_so_any_file_that_was_written_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(read, "MAX_LINE_BYTES", max(map(len, encode(RECORDS).splitlines())) + 2)
    monkeypatch.setattr(read, "_CHUNK", 7)
    path = tmp_path / "match.jsonl"
    path.write_bytes(encode(RECORDS[:-1]).replace(b"\n", b"\r\n"))
    assert path.stat().st_size > 2 * read.MAX_LINE_BYTES
    file, transcript = TranscriptFile.reopen(path)
    file.close()
    assert transcript.records == RECORDS[:-1]
    path.write_bytes(b"x" * 2 * read.MAX_LINE_BYTES)
    with pytest.raises(InputError, match="has a line of over"):
        read.read_transcript(path)


def test_a_reply_is_in_the_file_before_it_is_read_and_its_problem_ends_its_line(tmp_path):
    request, call = paid_call(0, 0, 0.5)
    call = {key: value for key, value in call.items() if key != "problem"} | {"problem": None}
    problem, path = {"kind": "illegal", "reason": "No."}, tmp_path / "a.jsonl"
    with TranscriptFile.create(path) as file:
        file.write([RECORDS[0], request])
        file.write([call])
        killed_here = path.read_bytes()
        file.write([{"record": "problem", "problem": problem}])
    assert path.read_bytes() == encode([RECORDS[0], request, call | {"problem": problem}])
    for left in (killed_here, path.read_bytes()[:-5]):
        path.write_bytes(left)
        file, transcript = TranscriptFile.reopen(path)
        with file:
            file.write([request | {"id": 99}])
        assert transcript.records[-1] == read.read_transcript(path).records[-2] == call | {"unread": True}
