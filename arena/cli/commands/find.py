"""`arena find`."""

import json
from enum import StrEnum
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from arena.analysis.find.search import Hit, Search
from arena.analysis.loading import Matches
from arena.analysis.ratings.wording import left_out_lines
from arena.cli.arguments import Json, Paths
from arena.cli.render.output import command_line, progress, results
from arena.engine.words import listed
from arena.support.text import count, one_line

_OPENING = '{"hits": ['


class Where(StrEnum):
    SPEECH = "speech"
    NOTES = "notes"
    MOVES = "moves"


def command(
    text: Annotated[str, typer.Argument(metavar="TEXT", help='Words in any script; "" matches everything.')],
    paths: Paths,
    places: Annotated[
        list[Where] | None, typer.Option("--in", case_sensitive=False, help="Search only there; repeatable.")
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
    chosen = tuple(place.value for place in Where if not places or place in places)
    limit = 20 if limit is None and not as_json else limit
    matches, search, console = Matches(paths, forks=True), Search(text, chosen, player, move, game), results()
    found, with_hits = 0, 0
    for _, transcript in matches.read(lambda transcript: transcript):
        before = found
        for hit in search.hits(transcript):
            found += 1
            if limit is not None and found > limit:
                continue
            if as_json:
                # Printed as they come, since all the hits of a large study would not fit in memory.
                print(_OPENING if found == 1 else ", ", json.dumps(hit.as_json(context)), sep="", end="")
            else:
                _print_hit(console, hit, context)
        with_hits += found > before
    progress().say(*left_out_lines(matches.left_out), style="yellow")
    search.check_filters()
    unfinished = len(matches.unfinished)
    if as_json:
        counted = {"finished": matches.finished, "unfinished": unfinished}
        damaged = [str(each.path) for each in matches.left_out.damaged]
        rest = json.dumps({"found": found, "matches": counted, "damaged": damaged})
        print("" if found and limit != 0 else _OPENING, "], ", rest[1:], sep="")
        return
    among = count(matches.finished + unfinished, "match", "matches")
    among += f" ({unfinished:,} unfinished)" if unfinished else ""
    more = f" Showing {limit:,}; --limit shows more." if limit is not None and found > limit else ""
    console.print(
        f"{count(found, 'hit')} in {with_hits:,} of {among}.{more}" if found else f"Nothing found in {among}."
    )


def _print_hit(console: Console, hit: Hit, context: int) -> None:
    opening = command_line("show", hit.transcript.path, "--from", hit.record["step"])
    console.print(Text(one_line(opening), "cyan"), soft_wrap=True)
    before, after = hit.context(context)
    for line in before:
        _print_wrapped(console, " ", Text(one_line(line), "dim"))
    _print_wrapped(console, ">", Text.assemble((_lead(hit), "bold"), _marked(hit)))
    for line in after:
        _print_wrapped(console, " ", Text(one_line(line), "dim"))
    console.print()


def _print_wrapped(console: Console, mark: str, text: Text) -> None:
    """Every further line is indented, so that speech cannot pose as a hit of its own."""
    for number, line in enumerate(text.wrap(console, max(console.width - 4, 10), overflow="fold")):
        line.rstrip()
        console.print(Text.assemble(("    " if number else f"{mark} ", "bold yellow"), line), soft_wrap=True)


def _lead(hit: Hit) -> str:
    record = hit.record
    verb = {"notes": "notes", "moves": "plays", "speech": "says"}[hit.place]
    if hit.place == "speech" and record["to"]:
        verb = f"whispers to {listed([f'seat {seat}' for seat in record['to']])}"
    source = record.get("source", "agent")
    remarks = [source] * (source != "agent") + ["unheard"] * hit.unheard
    return one_line(
        f"{hit.player} ({record['seat']}) {verb}" + "".join(f" [{each}]" for each in remarks) + ": "
    )


def _marked(hit: Hit) -> Text:
    marked, done = Text(), 0
    for start, end in hit.spans:
        marked.append(one_line(hit.text[done:start]))
        marked.append(one_line(hit.text[start:end]), "bold black on yellow")
        done = end
    return marked.append(one_line(hit.text[done:]))
