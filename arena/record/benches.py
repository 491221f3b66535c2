"""Finding the folders of benches among the paths that a user gives."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.record.calls import CALLS_FOLDER

CACHE_FILE = "bench.json"

_OPENING = b'{"record":"bench"'


def find_benches(paths: Iterable[Path]) -> list[Path]:
    """The bench folders among these paths or anywhere inside them, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        folders = [path.parent] if path.name == CACHE_FILE and path.is_file() else []
        folders += [file.parent for file in path.rglob(CACHE_FILE)]
        folders += [file.parents[1] for file in path.rglob(f"{CALLS_FOLDER}/*.calls") if _is_sheet(file)]
        found |= {folder.resolve(): folder for folder in folders}
    return [found[key] for key in sorted(found)]


def beside_benches(paths: Sequence[Path]) -> list[Path]:
    """The paths in which to look for transcripts: all but those that hold only benches."""
    return [path for path in paths if any(path.rglob("*.jsonl")) or not find_benches([path])]


def _is_sheet(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return opened.read(len(_OPENING)) == _OPENING
