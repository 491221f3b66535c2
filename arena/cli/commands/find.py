from enum import StrEnum
from typing import Annotated

import typer

from arena.cli.arguments import Json, Paths


class Place(StrEnum):
    SPEECH = "speech"
    NOTES = "notes"
    MOVES = "moves"


def command(
    text: Annotated[str, typer.Argument(metavar="TEXT", help='Words in any script; "" matches everything.')],
    paths: Paths,
    places: Annotated[
        list[Place] | None, typer.Option("--in", case_sensitive=False, help="Search only there; repeatable.")
    ] = None,
    player: Annotated[str | None, typer.Option(metavar="WHO", help="A name, a spec or a seat.")] = None,
    move: Annotated[str | None, typer.Option(metavar="TYPE", help="Only answers with this move.")] = None,
    game: Annotated[str | None, typer.Option(metavar="ID", help="Only matches of this game.")] = None,
    context: Annotated[
        int, typer.Option(metavar="N", min=0, max=100, help="Lines of the story on each side.")
    ] = 2,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Show the first N: 20 unless given, all with --json."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Search speech, notes and moves, and get the step to open."""
    from arena.analysis.find.search import Query
    from arena.cli.finding import find_and_print

    query = Query(
        text, tuple(place.value for place in Place if not places or place in places), player, move, game
    )
    find_and_print(query, paths, context, 20 if limit is None and not as_json else limit, as_json)
