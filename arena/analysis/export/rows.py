"""The tidy tables of a match, and of many."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from arena.analysis import table_schema
from arena.analysis.export import common, participants, words
from arena.analysis.loading import Matches
from arena.analysis.metrics.catalogue import chapters_in, events_of, own_metrics
from arena.analysis.metrics.definitions import Chapter
from arena.analysis.metrics.pledges import pledges_of
from arena.analysis.redaction.redactor import Redactor
from arena.analysis.table_schema import INHERITED, Column, Row, Table
from arena.record.grades import find_grades, grades_path
from arena.record.holders import Holders
from arena.record.judgements import find_judgements
from arena.record.read import read_transcript
from arena.record.transcript import Transcript
from arena.registry import game_ids

Batches = Iterable[tuple[Table, list[Row]]]  # a table may come many times, each with some of its rows

_EVERY_GAMES = (*common.TABLES, participants.participants, participants.answers)
_BY_CHAPTER = ("messages", words.pledges.name)  # each game adds a column to these, for its deal or round
_TYPES = {"text": (str,), "json": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}


@table_schema.table(
    Column("table", "text", "The table."),
    Column("column", "text", "The column. Empty in the table's own row."),
    Column("type", "text", "`text`, `json` (as text), `integer`, `number` or `boolean`."),
    Column("about", "text", "What it holds."),
)
def dictionary(tables: Iterable[Table]) -> Iterator[Row]:
    """One row for each column of each table, after a row for the table itself."""
    for each in tables:
        for name, kind, about, *_ in [(None, None, each.about), *each.columns]:
            yield {"table": each.name, "column": name, "type": kind, "about": about}


@cache
def schema() -> dict[str, Table]:
    """Every table of every installed game, so that columns never depend on which matches are exported."""
    tables = {table.name: table for table in (*_EVERY_GAMES, words.pledges, words.judged_answers)}
    for own in filter(None, map(own_metrics, game_ids())):
        for table in own.tables:
            first = tables.setdefault(table.name, table)
            columns = {column.name: column for column in first.columns}
            for column in table.columns:
                columns.setdefault(column.name, column)
            in_order = sorted(columns.values(), key=lambda column: column == INHERITED)
            tables[table.name] = replace(first, columns=in_order)
        for name in _BY_CHAPTER:
            if own.chapters and own.chapters.column not in (held := tables[name].columns):
                tables[name] = replace(tables[name], columns=[*held, own.chapters.column])
    return tables


def tables_of(transcript: Transcript, redactor: Redactor | None = None) -> dict[str, list[Row]]:
    """Return one match's rows, by table. Raises `InputError` if the stored events make no sense."""
    game, judgements = transcript.header["game"], find_judgements(transcript).judgements
    own = own_metrics(game)
    with events_of(transcript):
        log = own.read(transcript) if own else None
        chapters = chapters_in(game, log)
        rows = {table.name: table.rows(transcript) for table in _EVERY_GAMES}
        rows |= {table.name: table.rows(log) for table in (own.tables if own else ())}
        rows[words.pledges.name] = words.pledges.rows(pledges_of(transcript, chapters, judgements))
        if judgements and judgements.questions:
            rows[words.judged_answers.name] = words.judged_answers.rows(judgements)
        if own and own.chapters:
            rows |= {name: _in_chapters(rows[name], own.chapters.column, chapters) for name in _BY_CHAPTER}
        return {name: list(filled(rows[name], schema()[name], transcript, redactor)) for name in rows}


def _in_chapters(rows: Iterable[Row], column: Column, chapters: Sequence[Chapter]) -> Iterator[Row]:
    """Add its deal or round to each row. What was said between two deals belongs to neither."""
    starts = [chapter.start for chapter in chapters]
    for row in rows:
        if place := bisect_right(starts, row["step"]):
            number, _, end, _ = chapters[place - 1]
            row[column.name] = number if end is None or row["step"] <= end else None
        yield row


def filled(
    rows: Iterable[Row], table: Table, transcript: Transcript, redactor: Redactor | None
) -> Iterator[Row]:
    """The rows with their keys added, and with just the table's columns, in its order."""
    holders = Holders(transcript)
    names = [column.name for column in table.columns]
    kinds = [_TYPES[column.kind] for column in table.columns]
    as_json = [column.name for column in table.columns if column.kind == "json"]
    for row in rows:
        row["match_id"] = transcript.header["match_id"]
        if "step" in row:
            row["inherited"] = row["step"] < holders.forked_at
            if "seat" in row:
                row["player"] = holders.at(row["seat"], row["step"])["name"]
        whole = {name: row.get(name) for name in names}
        if redactor:
            redactor.clean_row(whole, table)
        for name in as_json:
            whole[name] = json.dumps(whole[name], ensure_ascii=False)
        if not all(map(_fits, whole.values(), kinds)):
            raise TypeError(f"a row of {table.name} holds a value of the wrong type")
        yield whole


def _fits(value: object, kinds: tuple[type, ...]) -> bool:
    """Check a value's type, since one odd value in one match must not spoil a typed file of thousands."""
    return value is None or (type(value) in kinds and not (type(value) is int and abs(value) > 2**53))


def all_rows(matches: Matches, redactor: Redactor | None, more: Batches = ()) -> Batches:
    """The rows of each match in turn, then `more`, and last the dictionary of all the tables among them."""
    seen: dict[str, Table] = {}
    for table, rows in chain(_rows_of(matches, redactor), more):
        yield seen.setdefault(table.name, table), rows
    yield dictionary, list(dictionary.rows(seen.values()))


def _rows_of(matches: Matches, redactor: Redactor | None) -> Batches:
    for summary, tables in matches.read(partial(tables_of, redactor=redactor)):
        if not tables["grades"] and summary.path and grades_path(summary.path).exists():
            matches.left_out.grades += filter(None, [find_grades(read_transcript(summary.path)).problem])
        yield from ((schema()[name], rows) for name, rows in tables.items())
