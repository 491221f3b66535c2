"""Arguments that several commands share, and how their text is read."""

import json
import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.engine.errors import InputError
from arena.engine.validation import brief

if TYPE_CHECKING:
    from arena.agents.settings import PlayerSettings

GameId = Annotated[str, typer.Argument(metavar="GAME", help="boss, furnace, or a game that you installed.")]
File = Annotated[Path, typer.Argument(metavar="FILE", help="A transcript.")]
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Transcripts, or folders of them.")]
Names = Annotated[
    list[str] | None,
    typer.Option("--name", metavar="NAME", help="Also redact this name, such as a nickname; repeatable."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
GameOptions = Annotated[
    list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="A game option; repeatable.")
]
With = Annotated[
    list[str] | None,
    typer.Option(
        "--with",
        metavar="WHO.SETTING=VALUE",
        help="A player's setting, such as 0.temperature=0.7. WHO is a name or a seat; repeatable.",
    ),
]
NewSeats = Annotated[
    list[str] | None,
    typer.Option("--seat", metavar="N=SPEC", help="Put another player in seat N; repeatable."),
]
Trust = Annotated[
    bool,
    typer.Option("--trust", help="Use the Python files, URLs and key variables that the transcript names."),
]
MatchBudget = Annotated[
    float | None,
    typer.Option("--budget", metavar="DOLLARS", help="The most that the match may cost, over all its runs."),
]
TranscriptOut = Annotated[
    str | None,
    typer.Option("--out", metavar="FILE", help="The transcript, or a folder for it; by default runs/."),
]
FolderBudget = Annotated[
    float | None, typer.Option("--budget", metavar="DOLLARS", help="The most that all runs in DIR may cost.")
]
ModelSettings = Annotated[
    list[str] | None,
    typer.Option("--with", metavar="SETTING=VALUE", help="A setting, such as temperature=0; repeatable."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Estimate the calls and their cost; call nothing.")]
Dask = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]
Host = Annotated[str, typer.Option(help="Where to serve human and remote players.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to serve on; 0 takes a free one.")]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="The address in players' links, behind a proxy or tunnel.")
]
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

_TEXT_SETTINGS = ("name", "persona", "prompts", "reasoning_effort", "base_url", "api_key_env")


def pairs(texts: Sequence[str] | None, flag: str, shape: str) -> dict[str, str]:
    found = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not (key.strip() and equals):
            raise InputError(f"{flag} takes {shape}, not {text!r}")
        found[key.strip()] = value.strip()
    return found


def game_options(texts: Sequence[str] | None) -> dict[str, str]:
    return pairs(texts, "--set", "OPTION=VALUE")


def transcript_path(out: str | None, game_id: str) -> Path:
    """It takes text, since a `Path` forgets the last slash, which says that a folder is meant."""
    from arena.record.write import fresh_path

    if out is None:
        return fresh_path(game_id)
    path = Path(out).expanduser()
    return path / fresh_path(game_id).name if out.endswith(("/", os.sep)) or path.is_dir() else path


def by_seat(texts: Sequence[str] | None, flag: str, shape: str) -> dict[int, str]:
    given = pairs(texts, flag, shape)
    for seat in given:
        if not (seat.isdecimal() and len(seat) < 10):
            raise InputError(f"{flag} takes {shape} with a seat number, not {brief(seat)}")
    found = {int(seat): text for seat, text in given.items()}
    if len(found) < len(texts or ()):
        raise InputError(f"{flag} names a seat twice; keep one")
    return found


def new_seats(texts: Sequence[str] | None) -> dict[int, "PlayerSettings"]:
    from arena.agents.settings import parse_player

    return {seat: parse_player(spec) for seat, spec in by_seat(texts, "--seat", "N=SPEC").items()}


def read_players(specs: Sequence[str] | None, settings: Sequence[str] | None) -> list["PlayerSettings"]:
    """The players with these specs, and with what `--with` gives them."""
    from arena.agents.settings import parse_player

    return with_settings([parse_player(spec) for spec in specs or ()], settings)


def setting_value(key: str, text: str) -> Any:
    """A table as JSON or inline TOML; anything else stays text, which the setting's own type converts."""
    if key in _TEXT_SETTINGS or not text.startswith("{"):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        try:
            return tomllib.loads(f"value = {text}")["value"]
        except (ValueError, RecursionError):
            raise InputError(f'{key} should be a table, such as {{"input": 1, "output": 4}}') from None


def with_settings(players: Sequence["PlayerSettings"], texts: Sequence[str] | None) -> list["PlayerSettings"]:
    """The players with each `WHO.SETTING=VALUE` applied. With no `WHO.`, it goes to every model."""
    changed = list(players)
    for target, text in pairs(texts, "--with", "WHO.SETTING=VALUE").items():
        who, _, key = target.rpartition(".")  # a model's name may hold dots; a setting's never does
        seats = [
            seat
            for seat, player in enumerate(players)
            if (who in (str(seat), player.name) if who else player.kind == "model")
        ]
        if not seats and (table := who.rpartition(".")[2]) in ("price", "extra_body"):
            raise InputError(f"give {table} as a whole table, as in --with '{who}={{{key} = {text}, ...}}'")
        if not seats:
            names = ", ".join(dict.fromkeys(player.name for player in players))
            raise InputError(
                f"--with {target} names no player; begin it with a seat number or one of {names}"
            )
        for seat in seats:
            changed[seat] = changed[seat].changed({key: setting_value(key, text)})
    return changed
