"""A table as a file, written a few rows at a time. Closing a writer leaves its file open."""

import csv
import re
from collections.abc import Sequence
from io import TextIOWrapper
from typing import IO

from arena.analysis.table_schema import Row, Table

# Also after white space, and in their full-width forms, which some spreadsheets obey too.
_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\ufeff]*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_PARQUET_ROWS = 20_000
_PARQUET_CHARACTERS = 8_000_000


def as_text_cell(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


class CsvWriter:
    """Excel needs the byte-order mark to see UTF-8. All text is quoted, as some locales split at `;`."""

    def __init__(self, file: IO[bytes], table: Table) -> None:
        self._file = TextIOWrapper(file, encoding="utf-8-sig", newline="")
        csv.writer(self._file).writerow([column.name for column in table.columns])
        self._writer = csv.writer(self._file, quoting=csv.QUOTE_NONNUMERIC)

    def write(self, rows: Sequence[Row]) -> None:
        self._writer.writerows([as_text_cell(value) for value in row.values()] for row in rows)

    def close(self) -> None:
        self._file.detach()


class ParquetWriter:
    def __init__(self, file: IO[bytes], table: Table) -> None:
        import pyarrow as arrow
        from pyarrow import parquet

        kinds = {"integer": arrow.int64(), "number": arrow.float64(), "boolean": arrow.bool_()}
        fields = [
            arrow.field(name, kinds.get(kind, arrow.string()), metadata={"about": about})
            for name, kind, about, *_ in table.columns
        ]
        self._schema = arrow.schema(fields, metadata={"about": table.about})
        self._from_rows = arrow.Table.from_pylist
        self._writer = parquet.ParquetWriter(file, self._schema)
        self._free_text = [column.name for column in table.columns if column.personal]
        self._held: list[Row] = []
        self._characters = 0

    def write(self, rows: Sequence[Row]) -> None:
        self._held += rows
        self._characters += sum(len(row[name] or "") for row in rows for name in self._free_text)
        if len(self._held) >= _PARQUET_ROWS or self._characters >= _PARQUET_CHARACTERS:
            self._flush()

    def _flush(self) -> None:
        held, self._held, self._characters = self._held, [], 0
        if held:
            self._writer.write_table(self._from_rows(held, self._schema))

    def close(self) -> None:
        try:
            self._flush()
        finally:
            self._writer.close()
