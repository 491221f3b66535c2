"""The options that `score` and `report` share."""

from typing import Annotated

import typer

Forks = Annotated[bool, typer.Option("--forks", help="Include forks, in tables of their own.")]
Anchor = Annotated[
    str | None, typer.Option("--anchor", metavar="NAME", help="Pin this player's rating at 1000.")
]
SplitVersions = Annotated[
    bool, typer.Option("--split-versions", help="Rate each model version that answered as its own player.")
]
MergeNames = Annotated[
    bool, typer.Option("--merge-names", help="Rate the same model or bot as one player, whatever its names.")
]
