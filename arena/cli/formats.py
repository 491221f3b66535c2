"""The ways to print standings. Apart from the printing, so that `arena --help` need not import it."""

from enum import StrEnum


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
