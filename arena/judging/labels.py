"""A user's own labels, as a CSV file: a row for each message, a column for each question."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from arena.engine.datafile import read_text
from arena.engine.errors import InputError
from arena.engine.validation import brief, fold, unknown
from arena.judging.passages import Passages
from arena.judging.questions import CONDITIONS, UserQuestion, Value
from arena.program import PROGRAM
from arena.record.judgements import PLEDGES, Per
from arena.record.read import read_transcript

_MAX_BYTES = 64_000_000
_MAX_LINES, _MAX_COLUMNS, _MAX_CELLS = 500_000, 200, 16_000_000
_DECIMAL_COMMA = re.compile(r"[-+]?(\d*|\d{1,3}(\.\d{3})+),\d+([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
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
        self._passages = cache(lambda file: Passages(read_transcript(file)))
        self._units = cache(self._first_messages)
        for file in files:
            with suppress(InputError):  # the run itself reports a damaged file
                self._matches.setdefault(read_transcript(file).header["match_id"], []).append(file)
        known: dict[tuple[str, Path, str], Label] = {}
        columns = (PLEDGES, CONDITIONS, *questions)
        text, delimiter, lines_above = _table_in(path)
        self._commas_are_decimal = delimiter == ";"  # which is why a spreadsheet parts its cells so
        for place, row in _rows(path, text, delimiter, lines_above):
            for name in filter(row.get, columns):
                label = self._label(place, row, name)
                per = questions[name].per if name in questions else "message"
                unit = label.message if per == "message" else self._units(label.file, per)[label.message]
                first = known.setdefault((name, label.file, unit), label)
                if first is label:
                    self.by_question.setdefault(name, []).append(label)
                elif first.value != label.value:
                    raise InputError(
                        f"{place}: {first.place} has another {name} for this seat's {per}; keep one"
                    )
        if not known:
            names = " or ".join((PLEDGES, *questions))
            raise InputError(f"{path} holds no labels; fill in a column called {names}, or add --ask")
        self.files = {file for _, file, _ in known}

    def _label(self, place: str, row: Mapping[str, str], name: str) -> Label:
        file = self._file(place, row.get("match_id", ""))
        passages = self._passages(file)
        # A spreadsheet takes the id 12.0 for a number, and saves it as 12, or as 12,0.
        message = row.get("message_id", "").replace(",", ".")
        message += ".0" * message.isdecimal()
        if message not in passages.said:
            raise InputError(f"{place}: {file} has no message {brief(message)}; copy its id from an export")
        game, cell = passages.game, normalize("NFKC", row[name]).replace("\u2212", "-")
        if name not in self.questions:
            noun, known = (
                (name, game.pledge_models) if name == PLEDGES else ("condition", [*game.conditions, "other"])
            )
            return Label(file, message, _types(place, cell, noun, [*known, "none"]), place)
        question = self.questions[name]
        if question.type == "number" and _DECIMAL_COMMA.fullmatch(cell):
            if _THOUSANDS.fullmatch(cell) and not self._commas_are_decimal:
                raise InputError(
                    f"{place}: {cell} could mean decimals or thousands; use a point, or no comma"
                )
            cell = cell.replace(".", "").replace(",", ".")
        if (value := question.value_of(row[name] if question.labels else cell)) is None:
            raise InputError(f"{place}: {name} should be {question.allowed}, not {brief(row[name])}")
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

    def _first_messages(self, file: Path, per: Per) -> dict[str, str]:
        """For each message, the first of those that share one answer, so that each is compared once."""
        return {each: passage.ids[0] for passage in self._passages(file).of(per) for each in passage.ids}


def _types(place: str, cell: str, noun: str, known: list[str]) -> frozenset[str]:
    types = frozenset(re.findall(r"\w+", cell.lower()))
    for each in sorted(types - {*known}) or [cell] * (not types):
        raise InputError(f"{place}: {unknown(noun, each, known)}")
    return types - {"none"}


def _table_in(path: Path) -> tuple[str, str, int]:
    """The file's text from its header on, its delimiter, and the number of lines above the header."""
    text = read_text(path, _MAX_BYTES)
    if text.count("\n") > _MAX_LINES:
        raise InputError(f"{path} has more than the limit of {_MAX_LINES:,} lines; keep the labelled ones")
    header = _HEADER.search(text)
    if header is None:
        raise InputError(f"{path} has no column message_id; start from the messages of `{PROGRAM} export`")
    delimiter = max(",;\t|", key=header[0].count)
    if header[0].count(delimiter) >= _MAX_COLUMNS or text.count(delimiter) > _MAX_CELLS:
        limits = f"{_MAX_COLUMNS} columns or {_MAX_CELLS:,} cells"
        raise InputError(f"{path} has more than the limit of {limits}; keep the ids and the labels")
    return text[header.start() :], delimiter, text.count("\n", 0, header.start())


def _rows(path: Path, text: str, delimiter: str, lines_above: int) -> Iterator[tuple[str, dict[str, str]]]:
    reader = csv.reader(
        (f"{line}\n" for line in text.split("\n")), delimiter=delimiter, skipinitialspace=True
    )
    try:
        names = [fold(name) for name in next(reader)]
        for cells in reader:
            row = dict(zip(names, map(str.strip, cells), strict=False))
            if fold(row.get("message_id", "")) != "message_id":  # files joined end to end repeat their header
                yield f"{path}, line {lines_above + reader.line_num}", row
    except csv.Error as error:
        raise InputError(f"{path}, line {lines_above + reader.line_num}: {error}; mend that line") from None
