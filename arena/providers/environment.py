"""Keys and addresses from the environment, or else from `.env` in the current folder."""

import os
from functools import lru_cache
from io import StringIO
from pathlib import Path
from stat import S_ISREG

from arena.engine.datafile import read_text


def variable(name: str) -> str:
    """Return a variable from the environment or `.env`, or "" if it is not set."""
    return os.environ.get(name, "").strip() or _dotenv().get(name.upper(), "")


def _dotenv() -> dict[str, str]:
    try:
        path = Path(".env").absolute()
        stat = path.stat()
    except OSError:
        return {}
    # A virtual environment is often a folder of this name.
    return _read(path, stat.st_mtime_ns, stat.st_size) if S_ISREG(stat.st_mode) else {}


@lru_cache(maxsize=1)
def _read(path: Path, modified: int, size: int) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=StringIO(read_text(path)))
    return {name.strip().upper(): (value or "").strip() for name, value in values.items()}
