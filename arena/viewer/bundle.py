"""The viewer as one classic script, for a page opened from a file, where modules cannot import each other."""

import json
import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from arena.engine.errors import InputError
from arena.viewer.browser import entry_files, game_folders

STATIC = Path(__file__).with_name("static")

_MOUNT = "/viewer/static/replay/mount.js"

# The only two forms that these modules use. A test holds them to that.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([./][^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function|const|class) (\w+)", re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)


def viewer_script(games: Iterable[str]) -> str:
    """Defines `ArenaViewer.mount(element, packed, options)`. Safe to put as it is in a `<script>`."""
    modules: dict[str, str] = {}
    _gather(_MOUNT, modules)
    parts = ", ".join(_game_parts(game_id, modules) for game_id in sorted(set(games)))
    script = (
        '(() => {\n"use strict";\nconst modules = {};\n'
        + "".join(modules.values())
        + f"const css = {json.dumps(_styles('/viewer/static/replay/replay.css'))};\n"
        + "window.ArenaViewer = { mount: (element, packed, options) =>\n"
        + f'  modules["{_MOUNT}"].mountApart(element, packed, css, {{ {parts} }}, options) }};\n}})();\n'
    )
    return re.sub(r"<(?=/script|!--)", r"<\\", script, flags=re.IGNORECASE)


def _game_parts(game_id: str, modules: dict[str, str]) -> str:
    files, folder = entry_files(game_id), f"/games/{game_id}/static"
    if "drawing.js" in files:
        _gather(f"{folder}/drawing.js", modules)
    css = _styles(f"{folder}/drawing.css") if "drawing.css" in files else ""
    drawing = f"modules[{json.dumps(f'{folder}/drawing.js')}]?.DRAWING"
    return f"{json.dumps(game_id)}: {{ drawing: {drawing}, css: {json.dumps(css)} }}"


def _read(address: str) -> str:
    """The file that the server has at this address."""
    owner, _, name = address.partition("/static/")
    folder = STATIC if owner == "/viewer" else game_folders().get(owner.removeprefix("/games/"))
    if folder is None or not (folder / name).is_file():
        raise InputError(f"a game's drawing imports {address}, which is not in its folder or /viewer/static")
    return (folder / name).read_text(encoding="utf-8")


def _beside(name: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))


def _gather(name: str, modules: dict[str, str]) -> None:
    """Add a module after those that it imports, each in a scope of its own."""

    def linked(found: re.Match[str]) -> str:
        other = _beside(name, found[2])
        _gather(other, modules)
        return f"const {found[1]} = modules[{json.dumps(other)}];"

    if name not in modules:
        source = _IMPORT.sub(linked, _read(name))
        exported = ", ".join(found[2] for found in _EXPORT.finditer(source))
        body = _EXPORT.sub(r"\1 \2", source)
        modules[name] = f"modules[{json.dumps(name)}] = (() => {{\n{body}return {{ {exported} }};\n}})();\n"


def _styles(name: str) -> str:
    return _STYLE_IMPORT.sub(lambda found: _styles(_beside(name, found[1])), _read(name))
