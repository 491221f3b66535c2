"""`arena report`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.analysis.pooling import Pooling
from arena.analysis.report.write import write_report
from arena.cli.arguments import Anchor, Forks, MergeNames, Paths, SplitVersions
from arena.cli.render.output import progress, results
from arena.support.text import count


def command(
    paths: Paths,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write it.")] = Path("report.html"),
    figures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the main plots as SVG and PDF.")
    ] = None,
    all_figures: Annotated[
        bool, typer.Option("--all-figures", help="With --figures, write every plot.")
    ] = False,
    forks: Forks = False,
    anchor: Anchor = None,
    split_versions: SplitVersions = False,
    merge_names: MergeNames = False,
) -> None:
    console = progress()
    with console.status("Reading transcripts and drawing the report"):
        pooling = Pooling(anchor, split_versions, merge_names)
        written = write_report(paths, out, figures, all_figures, forks, pooling)
    console.say(*written["notes"], style="yellow")
    results().say(f"Wrote {out}, with {count(written['replays'], 'replay')}.")
    if figures is not None:
        results().say(f"Wrote {count(len(written['figures']) // 2, 'figure')} to {figures}, as SVG and PDF.")
