"""`arena rules`."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from arena.agents.model.prompt.builder import rules_text
from arena.agents.model.prompt.menu_text import about_move
from arena.agents.model.reply.shapes import Shape, move_shapes
from arena.agents.scripted import bots_of
from arena.cli.arguments import GameId, GameOptions, game_options
from arena.cli.render.output import results
from arena.engine.datafile import read_text
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.setup import Setup
from arena.registry import find_game


def command(
    game: GameId,
    options: GameOptions = None,
    seats: Annotated[
        int | None, typer.Option(metavar="N", help="The number of seats; by default 4, or the nearest.")
    ] = None,
    components: Annotated[
        bool,
        typer.Option(
            "--components", help="Print the built-in components file, to change for --set content=FILE."
        ),
    ] = False,
) -> None:

    rules = find_game(game)
    setup = rules.setup(rules.usual_seats if seats is None else seats, game_options(options))
    console = results()
    if components and rules.content_file is None:
        raise InputError(f"{rules.id} has no components file; leave out --components")
    if components and rules.content_file:
        print(read_text(rules.content_file), end="")
    elif console.is_terminal:
        from rich.markdown import Markdown
        from rich.theme import Theme

        with console.use_theme(Theme({"markdown.code": "cyan"})):  # the usual one has a black background
            console.print(Markdown(_rulebook(rules, setup), hyperlinks=False), width=min(console.width, 110))
    else:
        print(_rulebook(rules, setup))


_TYPES = {"integer": "number", "string": "name", "boolean": "true or false"}
_MOST_LISTED = 6


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join([f"## {title}\n", *(f"| {' | '.join(line)} |" for line in lines)])


def _value(shape: Shape) -> str:
    if "anyOf" in shape:
        return " or ".join(map(_value, shape["anyOf"]))
    if choices := [str(choice) for choice in shape.get("enum", ())]:
        return "/".join(choices if len(choices) <= _MOST_LISTED else [*choices[:2], "…", choices[-1]])
    if "properties" in shape:
        return "{" + _fields(shape) + "}"
    if "items" in shape:
        return f"list of {_value(shape['items'])}"
    kind: str = shape.get("type", "anything")
    return _TYPES.get(kind, kind)


def _fields(shape: Shape) -> str:
    return ", ".join(
        f"`{name}`: {_value(each)}" for name, each in shape["properties"].items() if name != "type"
    )


def _rulebook(game: Game, setup: Setup) -> str:
    moves = [
        (f"`{name}`", _fields(shape), about_move(game, name)) for name, shape in move_shapes(game).items()
    ]
    pledges = [
        (f"`{name}`", _fields(model.model_json_schema()), model.__doc__ or "")
        for name, model in game.pledge_models.items()
    ]
    in_force = setup.options.model_dump(mode="json")
    options = [
        (f"`{name}`", json.dumps(in_force[name]).strip('"'), field.description or "")
        for name, field in game.options_model.model_fields.items()
    ]
    if game.content_file:
        own = setup.content_hash != game.setup(setup.seats).content_hash
        about = "The path of a components file; `--components` prints the built-in one."
        options.append(("`content`", "your own" if own else "built in", about))
    bots = [(f"`{name}`", bot.about) for name, bot in bots_of(game.id).items()]
    return "\n\n".join(
        [
            rules_text(setup),
            _table("Moves", ("Type", "Fields", "Meaning"), moves),
            *([_table("Pledges", ("Type", "Fields", "Meaning"), pledges)] if setup.pledges else []),
            _table("Options (`--set OPTION=VALUE`)", ("Option", "In force", "Meaning"), options),
            _table("Bots (`-p NAME`)", ("Name", "Plays"), bots),
        ]
    )
