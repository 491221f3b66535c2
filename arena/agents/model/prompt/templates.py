"""The templates in use: the built-in ones, each of which a file in the user's own folder can replace."""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import DictLoader, StrictUndefined, TemplateSyntaxError, meta
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from arena.engine.datafile import read_text
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import fold, unknown

BUILT_IN = Path(str(files("arena.prompts")))
MAX_TEMPLATE_BYTES = 100_000
MAX_RENDERED = 2_000_000  # characters

_FOR_EVERY_GAME = ("", "talk", "corrections")  # folders; each of the others belongs to one game
_NOT_FOR_PLAYERS = {"judge", "edition1"}  # folders that a whole copy of any release's prompts/ may hold
_WHOLE_MESSAGES = ("system.j2", "now.j2", "corrections/")
_MORE_VARIABLES = {  # those that a user's template gets beyond what the built-in one uses
    "now.j2": {"view"},
    "system.j2": {"title", "seats", "options"},
    "rules.j2": {"seats", "spaces"},
    "position.j2": {"rates", "pending"},
}


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" or not (isinstance(left, int | float) and isinstance(right, int | float)):
            raise SecurityError(f"{operator} can fill the memory, so a template may not use it like this")
        return left * right


class Templates:
    """`own` names, for each template that is the user's, the file that it came from."""

    def __init__(self, texts: Mapping[str, str], own: Mapping[str, Path]) -> None:
        self.texts = texts
        self.own = own
        self.version = fingerprint(texts)
        self._jinja = _Sandbox(loader=DictLoader(texts), undefined=StrictUndefined, auto_reload=False)
        self._jinja.globals.clear()
        self._compiled = cache(self._jinja.get_template)

    def render(self, name: str, /, **variables: object) -> str:
        """`name` has no `.j2`. The result has no blank lines at either end."""
        name += ".j2"
        if name not in self.own:
            return self._compiled(name).render(variables).strip()
        parts, size = [], 0
        try:
            for part in self._compiled(name).generate(variables):
                parts.append(part)
                if (size := size + len(part)) > MAX_RENDERED:
                    raise SecurityError(f"it gives more than {MAX_RENDERED:,} characters")
        except Exception as error:  # an expression can raise anything
            raise InputError(f"{self.own[name]} cannot be filled in: {error}; mend that template") from None
        return "".join(parts).strip()

    def variables_in(self, text: str) -> set[str]:
        return meta.find_undeclared_variables(self._jinja.parse(text))


def _files(folder: Path) -> dict[str, Path]:
    """By name, whatever its letter case. No template lies deeper than three levels."""
    found: dict[str, Path] = {}
    for path in sorted(path for depth in range(3) for path in folder.glob("*/" * depth + "*.[jJ]2")):
        parts = path.relative_to(folder).parts
        if not any(part.startswith(".") for part in parts):
            if (name := fold("/".join(parts))) in found:
                raise InputError(f"{path} and {found[name]} are the same template; keep one")
            found[name] = path
    return found


def _text(path: Path) -> str:
    """Without the space that nobody sees, so that it never makes two players of one."""
    return "\n".join(line.rstrip() for line in read_text(path, MAX_TEMPLATE_BYTES).strip().split("\n"))


@cache
def built_in(game_folder: str, more: Path | None) -> Templates:
    """The shared templates and one game's. `more` is a folder that comes with a third party's game."""
    files = _files(BUILT_IN) | (_files(more) if more else {})
    wanted = (*_FOR_EVERY_GAME, game_folder)
    return Templates({name: _text(path) for name, path in files.items() if _top(name) in wanted}, {})


def _top(name: str) -> str:
    return name.partition("/")[0] if "/" in name else ""


def overridden(base: Templates, folder: Path) -> Templates:
    """Read afresh each time, so that a long-running server sees an edit.

    Files for another game are passed over.
    """
    if not folder.is_dir():
        raise InputError(f"prompts: {folder} is not a folder; give the path of a folder of .j2 files")
    files = {
        name: path for name, path in _files(folder).items() if _NOT_FOR_PLAYERS.isdisjoint(name.split("/"))
    }
    if not files:
        raise InputError(f"prompts: {folder} holds no .j2 file; copy the ones to change from {BUILT_IN}")
    for name in files:
        if name not in base.texts and name not in _files(BUILT_IN):
            raise InputError(f"prompts: {folder} holds an {unknown('template', name, base.texts)}")
    changed = [(name, path, _text(path)) for name, path in files.items() if name in base.texts]
    return _checked(base, tuple(changed))


@lru_cache(maxsize=64)
def _checked(base: Templates, changed: tuple[tuple[str, Path, str], ...]) -> Templates:
    for name, path, text in changed:
        if not text and name.startswith(_WHOLE_MESSAGES):
            raise InputError(f"{path} is empty, and a model cannot be sent an empty message; fill it in")
        try:
            used = base.variables_in(text)
        except TemplateSyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.message}; mend that line") from None
        except RecursionError:
            raise InputError(f"{path} nests too deeply; make it simpler") from None
        known = sorted(base.variables_in(base.texts[name]) | _MORE_VARIABLES.get(fold(path.name), set()))
        for variable in sorted(used.difference(known)):
            if not known:
                raise InputError(f"{path}: this template has no variables; remove {variable!r}")
            raise InputError(f"{path}: {unknown('variable', variable, known)}")
    texts = {**base.texts, **{name: text for name, _, text in changed}}
    return Templates(texts, {name: path for name, path, _ in changed})
