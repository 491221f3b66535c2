"""The viewer as one classic script, for a page opened from a file, where modules cannot import each other."""

import json
import posixpath
import re
from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")

# The only two forms that these modules use. A test holds them to that.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function|const|class) (\w+)", re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([^"]+)";$', re.MULTILINE)


@cache
def viewer_script() -> str:
    """Defines `ArenaViewer.mount(element, packed, options)`. Safe to put as it is in a `<script>`."""
    modules: dict[str, str] = {}
    _gather("replay/mount.js", modules)
    script = (
        '(() => {\n"use strict";\nconst modules = {};\n'
        + "".join(modules.values())
        + f"const css = {json.dumps(_styles('replay/replay.css'))};\n"
        + "window.ArenaViewer = { mount: (element, packed, options) =>\n"
        + '  modules["replay/mount.js"].mountApart(element, packed, css, options) };\n})();\n'
    )
    return re.sub(r"<(?=/script|!--)", r"<\\", script, flags=re.IGNORECASE)


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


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
