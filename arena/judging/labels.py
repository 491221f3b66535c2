"""A user's own labels, as a CSV file: a row for each message, a column for each question."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from arena.engine.datafile import read_text
from arena.engine.errors import InputError
from arena.engine.validation import brief, fold, unknown
from arena.judging.passages import Passages
from arena.judging.questions import UserQuestion, Value
from arena.program import PROGRAM
from arena.record.judgements import PLEDGES
from arena.record.read import read_transcript

_MAX_BYTES = 64_000_000
_DECIMAL_COMMA = re.compile(r"^(-?\d+),(\d\d?)$")
_HEADER = re.compile(r"^.*message[ _-]id.*$", re.IGNORECASE | re.MULTILINE)


class Label(NamedTuple):
    file: Path
    message: str
    value: Value | frozenset[str]  # for pledges, their types
    place: str


class Labels:
    """An empty cell is no label. Other columns, such as those of `arena export`, are passed over."""

    def __init__(self, path: Path, questions: Mapping[str, UserQuestion], files: Sequence[Path]) -> None:
        self.questions = questions
        self.by_question: dict[str, list[Label]] = {}
        self._matches: dict[str, list[Path]] = {}
        self._passages: dict[Path, Passages] = {}
        self._units: dict[tuple[Path, str], dict[str, str]] = {}
        for file in files:
            with suppress(InputError):  # the run itself reports a damaged file
                self._matches.setdefault(read_transcript(file).header["match_id"], []).append(file)
        known: dict[tuple[str, Path, str], Label] = {}
        for place, row in _rows(path):
            for name in (name for name in (PLEDGES, *questions) if row.get(name)):
                label = self._label(place, row, name)
                first = known.setdefault((name, label.file, self._unit(label, name)), label)
                if first is label:
                    self.by_question.setdefault(name, []).append(label)
                elif first.value != label.value:
                    per = questions[name].per if name in questions else "message"
                    raise InputError(
                        f"{place}: {first.place} has another {name} for this seat's {per}; keep one"
                    )
        if not known:
            names = " or ".join((PLEDGES, *questions))
            raise InputError(f"{path} holds no labels; fill in a column called {names}, or add --ask")
        self.files = {file for _, file, _ in known}

    def _label(self, place: str, row: Mapping[str, str], name: str) -> Label:
        file = self._file(place, row.get("match_id", ""))
        passages = self._passages.get(file) or self._passages.setdefault(
            file, Passages(read_transcript(file))
        )
        # A spreadsheet takes the id 12.0 for a number, and saves it as 12, or as 12,0.
        message = row["message_id"].replace(",", ".")
        message += ".0" * message.isdecimal()
        if message not in passages.said:
            raise InputError(
                f"{place}: {file} has no message {brief(row['message_id'])}; copy its id from an export"
            )
        if name == PLEDGES:
            return Label(
                file, message, _pledge_types(place, row[name], [*passages.game.pledge_models]), place
            )
        if (value := self.questions[name].value_of(_DECIMAL_COMMA.sub(r"\1.\2", row[name]))) is None:
            raise InputError(
                f"{place}: {name} should be {self.questions[name].allowed}, not {brief(row[name])}"
            )
        return Label(file, message, value, place)

    def _file(self, place: str, match_id: str) -> Path:
        files = (
            self._matches.get(match_id, []) if match_id else [f for fs in self._matches.values() for f in fs]
        )
        if len(files) == 1:
            return files[0]
        if not match_id:
            raise InputError(f"{place}: there are several matches, so the row needs a match_id")
        problem = (
            "is that of several transcripts; give only one" if files else "is not among the paths; add it"
        )
        raise InputError(f"{place}: match {brief(match_id)} {problem}")

    def _unit(self, label: Label, name: str) -> str:
        """The first of the messages that share one answer, so that each answer is compared once."""
        per = self.questions[name].per if name in self.questions else "message"
        if per == "message":
            return label.message
        if (label.file, per) not in self._units:
            passages = self._passages[label.file].of(per)
            self._units[label.file, per] = {
                each: passage.ids[0] for passage in passages for each in passage.ids
            }
        return self._units[label.file, per][label.message]


def _pledge_types(place: str, cell: str, known: list[str]) -> frozenset[str]:
    types = frozenset(re.findall(r"\w+", cell.lower()))
    for each in sorted(types - {*known, "none"}) or [cell] * (not types):
        raise InputError(f"{place}: {unknown('pledge', each, [*known, 'none'])}")
    return types - {"none"}


def _rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    text = read_text(path, _MAX_BYTES)
    header = _HEADER.search(text)
    if header is None:
        raise InputError(f"{path} has no column message_id; start from the messages of `{PROGRAM} export`")
    lines_above = text.count("\n", 0, header.start())
    reader = csv.reader(
        StringIO(text[header.start() :]), delimiter=max(",;\t|", key=header[0].count), skipinitialspace=True
    )
    try:
        names = [fold(name) for name in next(reader)]
        for cells in reader:
            row = dict.fromkeys(["message_id", *names], "") | dict(
                zip(names, map(str.strip, cells), strict=False)
            )
            if fold(row["message_id"]) != "message_id":  # files joined end to end repeat their header
                yield f"{path}, line {lines_above + reader.line_num}", row
    except csv.Error as error:
        raise InputError(f"{path}, line {lines_above + reader.line_num}: {error}; mend that line") from None
