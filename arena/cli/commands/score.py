"""`arena score`."""

from typing import Annotated

import typer
from rich.text import Text

from arena.analysis.analyse import analyse
from arena.analysis.pooling import Pooling
from arena.cli.arguments import Anchor, Forks, Json, MergeNames, Paths, SplitVersions
from arena.cli.render.output import print_json, results
from arena.cli.render.standings import Format, print_standings
from arena.engine.errors import InputError


def command(
    paths: Paths,
    as_json: Json = False,
    shape: Annotated[
        Format | None,
        typer.Option(
            "--format", case_sensitive=False, help="How to print the standings; a table by default."
        ),
    ] = None,
    metrics: Annotated[
        bool, typer.Option("--metrics", help="Add each player's main negotiation metrics.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all-metrics", help="Add every metric, with curves, pairs and moments.")
    ] = False,
    forks: Forks = False,
    anchor: Anchor = None,
    split_versions: SplitVersions = False,
    merge_names: MergeNames = False,
) -> None:

    if as_json and shape not in (None, Format.JSON):
        raise InputError(f"--json and --format {shape} ask for different things; give one of them")
    shape = Format.JSON if as_json else shape or Format.TABLE
    metrics |= everything
    if metrics and shape not in (Format.TABLE, Format.JSON):
        raise InputError(f"--metrics prints as a table or as JSON, not as {shape}; leave out --format")
    pooling = Pooling(anchor, split_versions, merge_names)
    found = analyse(paths, metrics, forks, parallel=True, pooling=pooling)
    if shape is Format.JSON:
        print_json(found.as_json())
        return
    console = results()
    print_standings(console, found.standings, shape)
    if metrics:
        from arena.cli.render.metrics import print_differences, print_metrics

        for table in found.standings.tables:
            if table.key in found.findings:
                console.print(Text(f"\nMetrics: {table.title}", style="bold cyan"))
                print_metrics(console, found.findings[table.key], everything)
        for experiment, measures in zip(found.standings.experiments, found.differences, strict=True):
            console.print(Text(f"\nDifferences in metrics: {experiment.title}", style="bold cyan"))
            print_differences(console, measures, everything)
