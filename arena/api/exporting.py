"""The functions that turn matches into files for others: tidy tables, chats and the report."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypedDict, get_args

from arena.api.calling import PathLike, as_names, as_path, as_paths
from arena.engine.errors import InputError
from arena.engine.validation import unknown
from arena.record.benches import beside_benches

if TYPE_CHECKING:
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
    from arena.agents.model.prompt.unsent import unsent_prompt
    from arena.analysis.export.rows import redactor_for
    from arena.analysis.export.write import export_chats, export_tables
    from arena.analysis.loading import Matches
    from arena.analysis.ratings.wording import left_out_lines
    from arena.benching.redacting import players_in
    from arena.benching.tables import bench_tables

    if format not in get_args(ExportFormat):
        raise InputError(unknown("format", format, get_args(ExportFormat)))
    if players and format != "chat":
        raise InputError("--player chooses among chats; add --format chat, or filter the tables by `player`")
    given, folder = as_paths(paths), as_path(out)
    matches = Matches(given if format == "chat" else beside_benches(given), forks, parallel=True)
    redactor = redactor_for(matches, redact, as_names(names), players_in(given))
    if format == "chat":
        done = export_chats(matches, folder, redactor, as_names(players), unsent_prompt)
    else:
        done = export_tables(matches, folder, format, redactor, bench_tables(given, redactor))
    notes = list(left_out_lines(matches.left_out))
    notes += (f"Unfinished, and exported as far as it got: {path}" for path in done.unfinished)
    if redactor and (others := sorted(file.name for file in folder.iterdir() if file.name not in done.rows)):
        notes.append(f"{folder} holds more that this run did not write or redact, such as {others[0]}.")
    return {
        "matches": {"finished": done.finished, "unfinished": len(done.unfinished)},
        "damaged": [str(damaged.path) for damaged in matches.left_out.damaged],
        "files": {str(folder / name): rows for name, rows in done.rows.items()},
        "notes": notes,
    }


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
