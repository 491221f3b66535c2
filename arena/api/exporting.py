"""The functions that turn matches into files for others: tidy tables, chats and the report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, get_args
from warnings import warn

from arena.analysis.loading import Matches
from arena.api.calling import PathLike, as_list, as_path, as_paths
from arena.engine.errors import InputError
from arena.engine.validation import unknown
from arena.record.benches import beside_benches

if TYPE_CHECKING:
    from arena.analysis.redaction.redactor import Redactor
    from arena.analysis.report.write import Report

ExportFormat = Literal["csv", "parquet", "chat"]


class Export(TypedDict):
    matches: dict[str, int]  # `finished` and `unfinished`
    damaged: list[str]  # the files that were left out
    files: dict[str, int]  # each file that was written, with its rows
    notes: list[str]


def export(
    *paths: PathLike,
    out: PathLike,
    format: ExportFormat = "csv",
    players: Sequence[str] = (),
    redact: bool = False,
    names: Sequence[str] = (),
    forks: bool = False,
) -> Export:
    """Write tidy tables or chats into the folder `out`, and return what `arena export --json` prints."""
    from arena.agents.custom.chat import unsent_prompt
    from arena.analysis.export.write import export_chats, export_tables
    from arena.analysis.ratings.wording import left_out_lines
    from arena.benching.tables import bench_tables

    if format not in get_args(ExportFormat):
        raise InputError(unknown("format", format, get_args(ExportFormat)))
    if players and format != "chat":
        raise InputError("--player chooses among chats; add --format chat, or filter the tables by `player`")
    given, folder = as_paths(paths), as_path(out)
    matches = Matches(given if format == "chat" else beside_benches(given), forks, parallel=True)
    redactor = _redactor(matches, given, redact, names)
    if format == "chat":
        done = export_chats(matches, folder, redactor, as_list(players), unsent_prompt)
    else:
        done = export_tables(matches, folder, format, redactor, bench_tables(given, redactor))
    notes = list(left_out_lines(matches.left_out))
    notes += (f"Unfinished, and exported as far as it got: {path}" for path in matches.unfinished)
    if redactor and (others := sorted(file.name for file in folder.iterdir() if file.name not in done)):
        notes.append(f"{folder} holds more that this run did not write or redact, such as {others[0]}.")
    return {
        "matches": {"finished": matches.finished, "unfinished": len(matches.unfinished)},
        "damaged": [str(damaged.path) for damaged in matches.left_out.damaged],
        "files": {str(folder / name): rows for name, rows in done.items()},
        "notes": notes,
    }


def tables(
    *paths: PathLike, redact: bool = False, names: Sequence[str] = (), forks: bool = False
) -> dict[str, list[dict[str, Any]]]:
    """The tables of `arena export`, by name. Each is a list of rows, as `pandas.DataFrame` takes it.

    A damaged transcript is left out with a warning that names it.
    """
    from arena.analysis.export.rows import all_rows
    from arena.benching.tables import bench_tables

    given = as_paths(paths)
    matches, found = Matches(beside_benches(given), forks), dict[str, list[dict[str, Any]]]()
    redactor = _redactor(matches, given, redact, names)
    for table, rows in all_rows(matches, redactor, bench_tables(given, redactor)):
        found.setdefault(table.name, []).extend(rows)
    for problem in (*(damaged.problem for damaged in matches.left_out.damaged), *matches.left_out.grades):
        warn(f"left out: {problem}", stacklevel=2)
    if matches.left_out.forks and not found["dictionary"]:
        warn("these transcripts are all forks; pass forks=True to read them", stacklevel=2)
    return found


def _redactor(matches: Matches, given: list[Path], redact: bool, names: Sequence[str]) -> "Redactor | None":
    """Naming someone to take out asks for redaction too."""
    from arena.analysis.redaction.redactor import Redactor
    from arena.benching.redacting import players_in

    return Redactor.for_files(matches.files, as_list(names), players_in(given)) if redact or names else None


def report(
    *paths: PathLike,
    out: PathLike = "report.html",
    figures: PathLike | None = None,
    all_figures: bool = False,
    forks: bool = False,
    anchor: str | None = None,
    split_versions: bool = False,
    merge_names: bool = False,
) -> "Report":
    """Write the report as one HTML file, and its main plots as SVG and PDF into the folder `figures`."""
    from arena.analysis.pooling import Pooling
    from arena.analysis.report.write import write_report

    pooling, folder = Pooling(anchor, split_versions, merge_names), as_path(figures) if figures else None
    return write_report(as_paths(paths), as_path(out), folder, all_figures, forks, pooling)
