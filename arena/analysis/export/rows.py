"""The tidy tables of a match, and of many."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from warnings import warn

from arena.analysis.export import common
from arena.analysis.export.participants import ANSWERS, PARTICIPANTS
from arena.analysis.export.words import JUDGED_ANSWERS, PLEDGES
from arena.analysis.grades.table import GRADES
from arena.analysis.loading import Matches
from arena.analysis.metrics.catalogue import chapters_in, events_of, own_metrics
from arena.analysis.metrics.definitions import Chapter
from arena.analysis.metrics.pledges import pledges_of
from arena.analysis.redaction.redactor import Redactor
from arena.analysis.summary import Summary
from arena.analysis.table_schema import INHERITED, Column, Row, Table
from arena.record.grades import find_grades, grades_path
from arena.record.holders import Holders
from arena.record.judgements import find_judgements
from arena.record.read import read_transcript
from arena.record.transcript import Transcript
from arena.registry import game_ids

TableStore = dict[str, list[Row]]
MoreRows = Iterable[tuple[Table, list[Row]]]  # of tables that come from no transcript

_EVERY_GAMES = (*common.TABLES, GRADES, PARTICIPANTS, ANSWERS)
_BY_CHAPTER = ("messages", PLEDGES.name)  # each game adds a column to these, for its deal or round
_TYPES = {"text": (str,), "json": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}

DICTIONARY = Table(
    "dictionary",
    "One row for each column of each table, after a row for the table itself.",
    (
        Column("table", "text", "The table."),
        Column("column", "text", "The column. Empty in the table's own row."),
        Column("type", "text", "`text`, `json` (as text), `integer`, `number` or `boolean`."),
        Column("about", "text", "What it holds."),
    ),
    lambda tables: (
        {"table": table.name, "column": name, "type": kind, "about": about}
        for table in tables
        for name, kind, about, *_ in [(None, None, table.about), *table.columns]
    ),
)


@cache
def schema() -> dict[str, Table]:
    """Every table of every installed game, so that columns never depend on which matches are exported."""
    tables = {table.name: table for table in (*_EVERY_GAMES, PLEDGES, JUDGED_ANSWERS)}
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


def tables_of(transcript: Transcript, redactor: Redactor | None = None) -> TableStore:
    """Raises `InputError` if the stored events make no sense."""
    game, judgements = transcript.header["game"], find_judgements(transcript).judgements
    own = own_metrics(game)
    with events_of(transcript):
        log = own.read(transcript) if own else None
        chapters = chapters_in(game, log)
        rows = {table.name: table.rows(transcript) for table in _EVERY_GAMES}
        rows |= {table.name: table.rows(log) for table in (own.tables if own else ())}
        rows[PLEDGES.name] = PLEDGES.rows(pledges_of(transcript, chapters, judgements))
        if judgements and judgements.questions:
            rows[JUDGED_ANSWERS.name] = JUDGED_ANSWERS.rows(judgements)
        if own and own.chapters:
            rows |= {name: _in_chapters(rows[name], own.chapters.column, chapters) for name in _BY_CHAPTER}
        return {name: list(filled(rows[name], schema()[name], transcript, redactor)) for name in rows}


def _in_chapters(rows: Iterable[Row], column: Column, chapters: Sequence[Chapter]) -> Iterator[Row]:
    """What was said between two deals belongs to neither."""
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
    """One odd value in one match must not spoil a typed file of thousands."""
    return value is None or (type(value) in kinds and not (type(value) is int and abs(value) > 2**53))


def redactor_for(
    matches: Matches, redact: bool, names: Sequence[str], benched: Iterable[Any] = ()
) -> Redactor | None:
    """Naming someone to take out asks for redaction too."""
    return Redactor.for_files(matches.files, names, benched) if redact or names else None


def each_match(matches: Matches, redactor: Redactor | None) -> Iterator[tuple[Summary, TableStore]]:
    """Only a few matches are in memory at a time."""
    work = partial(tables_of, redactor=redactor)
    for summary, tables in matches.read(work):
        if not tables[GRADES.name] and summary.path and grades_path(summary.path).exists():
            matches.left_out.grades += filter(None, [find_grades(read_transcript(summary.path)).problem])
        yield summary, tables


def read_tables(
    paths: Path | str | Iterable[Path | str],
    benched: Iterable[Any] = (),
    more: Callable[[Redactor | None], MoreRows] = lambda _: (),
    *,
    redact: bool = False,
    names: Sequence[str] = (),
    forks: bool = False,
) -> dict[str, list[dict[str, Any]]]:
    """The tables of `arena export`, each a list of rows: `pandas.DataFrame(tables["deals"])`.

    A damaged transcript is left out with a warning that names it.
    `more` gives the tables of benches, whose players are `benched`.
    """
    matches = Matches([paths] if isinstance(paths, str | Path) else paths, forks=forks)
    found: TableStore = {}
    redactor, known = redactor_for(matches, redact, names, benched), dict(schema())
    for _, tables in each_match(matches, redactor):
        for name, rows in tables.items():
            found.setdefault(name, []).extend(rows)
    for table, rows in more(redactor):
        known[table.name] = table
        found.setdefault(table.name, []).extend(rows)
    for damaged in matches.left_out.damaged:
        warn(f"left out: {damaged.problem}", stacklevel=2)
    for problem in matches.left_out.grades:
        warn(f"left out: {problem}", stacklevel=2)
    if matches.left_out.forks and not found:
        warn("these transcripts are all forks; pass forks=True to read them", stacklevel=2)
    return {**found, DICTIONARY.name: list(DICTIONARY.rows([known[name] for name in found]))}
