"""`arena doctor`."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from arena.cli.arguments import Json, ModelSettings, read_players
from arena.cli.render.output import print_json, progress, results
from arena.cli.render.progress import run_in_view
from arena.errors import Stopped
from arena.record.spend import dollars
from arena.running.doctor import UNIT, examine
from arena.running.runner import Runner
from arena.support.text import count, one_line


def command(
    spec: Annotated[str, typer.Argument(metavar="SPEC", help="A model, as PROVIDER/MODEL.")],
    settings: ModelSettings = None,
    game: Annotated[
        list[str] | None, typer.Option("--game", metavar="GAME", help="Try only this game; repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:

    [player] = read_players([spec], settings)
    runner = Runner(unit=UNIT)
    report = run_in_view(runner, lambda: examine(runner, player, game or (), _print_position))
    (print_json if as_json else print_report)(report)
    if report["stopped"]:
        raise Stopped(**report["stopped"])
    if not report["legal"]:
        raise typer.Exit(1)


Report = Mapping[str, Any]

_ADVICE = {
    "cut_off": "Replies were cut off: raise max_tokens, or lower reasoning_effort.",
    "unreadable": "Replies could not be read: use output_mode=schema or narrowed, if the server has one.",
    "unconfirmed": "Answers stood amid prose, which costs a second call: use output_mode=schema or narrowed.",
    "illegal": "Moves broke the rules: in a game the model is told why, and asked again.",
    "refused": "The model or its provider refused: look at the persona and any prompts of your own.",
}


def _print_position(game_id: str, tried: Report) -> None:
    place = f"{game_id + ' ' + tried['decision']:<18}{tried['latency']:>7.2f} s  "
    if problem := tried["problem"]:
        outcome = (one_line(f"{problem['kind'].replace('_', ' ')}: {problem['reason']}"), "yellow")
    else:
        outcome = (tried["move"]["type"], "green")
    progress().print(Text.assemble((place, "dim"), outcome), soft_wrap=True)


def _number(tokens: int | None) -> str:
    return "unknown" if tokens is None else f"{tokens:,}"


def _games_table(report: Report) -> Table:
    table = Table("", box=box.SIMPLE_HEAD, pad_edge=False)
    rows: dict[str, Callable[[Report], str]] = {
        f"Legal at the first try ({report['mode']} mode)": "{legal} of {tried} ({legal_rate:.0%})".format_map,
        "Median latency": lambda game: f"{game['latency']:.2f} s",
        "Input tokens a call": lambda game: _number(game["tokens"]["input"]),
        "Output tokens a call": lambda game: _number(game["tokens"]["output"]),
        "Calls a game, for one seat": lambda game: f"about {game['calls_per_game']}",
        "Estimated cost a game, for one seat": lambda game: dollars(game["cost_per_game"]),
    }
    for game_id, game in report["games"].items():
        table.add_column(f"{game_id}, {game['seats']} seats", justify="right")
    for label, cell in rows.items():
        table.add_row(label, *map(cell, report["games"].values()))
    return table


def print_report(report: Report) -> None:
    if not report["tried"]:
        return
    console = results()
    console.print()
    key = f"the key in {report['key_variable']}" if report["key_variable"] else "no key"
    console.print(Text(one_line(f"{report['spec']} answers at {report['host']}, with {key}."), "bold"))
    console.print(_games_table(report))
    for kind in report["problems"]:
        console.print(_ADVICE[kind], style="yellow")
    if any(game["cost_per_game"] is None for game in report["games"].values()):
        console.print("For an estimate, the server must count tokens and the price must be known:")
        console.print("  --with 'price={input = 0.1, output = 0.4}'   (dollars a million tokens)")
    console.print(f"This check made {count(report['tried'], 'call')}; cost: {dollars(report['cost'])}.")
