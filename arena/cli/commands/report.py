"""`arena report`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.api.exporting import report
from arena.cli.arguments import Paths
from arena.cli.rating_options import Anchor, Forks, MergeNames, SplitVersions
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
        written = report(
            *paths,
            out=out,
            figures=figures,
            all_figures=all_figures,
            forks=forks,
            anchor=anchor,
            split_versions=split_versions,
            merge_names=merge_names,
        )
    console.say(*written["notes"], style="yellow")
    results().say(f"Wrote {out}, with {count(written['replays'], 'replay')}.")
    if figures is not None:
        results().say(f"Wrote {count(len(written['figures']) // 2, 'figure')} to {figures}, as SVG and PDF.")
