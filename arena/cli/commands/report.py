"""`arena report`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.analysis.pooling import Pooling
from arena.analysis.report.write import write_report
from arena.cli.arguments import Paths
from arena.cli.rating_options import Anchor, Forks, MergeNames, SplitVersions
from arena.cli.render.output import progress, results
from arena.cli.render.standings import print_remarks
from arena.support.text import count, one_line


def command(
    paths: Paths,
    out: Annotated[Path, typer.Option("--out", metavar="FILE.html", help="Where to write it.")] = Path(
        "report.html"
    ),
    figures: Annotated[
        Path | None, typer.Option("--figures", metavar="DIR", help="Also write each plot as SVG and PDF.")
    ] = None,
    forks: Forks = False,
    anchor: Anchor = None,
    split_versions: SplitVersions = False,
    merge_names: MergeNames = False,
) -> None:

    console = progress()
    with console.status("Reading transcripts and drawing the report"):
        written = write_report(
            paths, out, figures, forks, parallel=True, pooling=Pooling(anchor, split_versions, merge_names)
        )
    print_remarks(console, written.standings)
    for warning in written.warnings:
        console.print(warning, style="yellow")
    said = [f"Wrote {out}, with {count(written.replays, 'replay')}."]
    if figures is not None:
        said.append(f"Wrote {count(len(written.figures) // 2, 'figure')} to {figures}, as SVG and PDF.")
    results().print("\n".join(map(one_line, said)), soft_wrap=True)
