"""The commands, routes and names that this version offers."""

import inspect
import re

import arena
from tests.released.common import command
from tests.support.tables import open_hall

PAGES = ("/", "/table", "/replay", "/docs", "/favicon.ico", "/openapi.json")


def commands():
    return re.findall(r"^  ([a-z][\w-]*)  ", command("--help"), re.MULTILINE)


def flags_of(name):
    """`name` is `arena` for the flags that come before any command."""
    text = command("--help") if name == "arena" else command(name, "--help")
    listed = re.findall(r"^  (-[\w-]+(?:(?:,| /) -[\w-]+)*)", text, re.MULTILINE)
    return sorted(re.findall(r"-[\w-]+", " ".join(listed)))


async def routes(folder):
    async with open_hall(folder) as hall:
        paths = (await hall.read("/openapi.json"))["paths"]
        pages = [f"GET {path}" for path in PAGES if (await hall.get(path)).status_code == 200]
    listed = [f"{method.upper()} {re.sub('{.*?}', '{}', path)}" for path in paths for method in paths[path]]
    return sorted({*pages, *listed})


def parameters_of(name):
    """In order. `positional` ones may be given by place, and a call must give the `required` ones."""
    called = arena.Agent.act if name == "Agent" else getattr(arena, name)  # a protocol is never built
    try:
        every = inspect.signature(called).parameters.values()
    except (TypeError, ValueError):  # not callable, or an exception with no parameters of its own
        every = ()
    named = [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return {
        "positional": [each.name for each in every if each.kind <= each.VAR_POSITIONAL],
        "named": [each.name for each in named],
        "required": [each.name for each in named if each.default is each.empty],
    }
