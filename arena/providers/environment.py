"""Keys and addresses from the environment, or else from `.env` in the current folder."""

import os
from functools import lru_cache
from io import StringIO
from pathlib import Path

from arena.engine.datafile import read_text


def variable(name: str) -> str:
    """Return a variable from the environment or `.env`, or "" if it is not set."""
    if value := os.environ.get(name, "").strip():
        return value
    path = Path(".env")  # a virtual environment is often a folder of this name
    return _parsed(read_text(path)).get(name.upper(), "") if os.path.isfile(path) else ""  # noqa: PTH113


@lru_cache(maxsize=1)
def _parsed(text: str) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=StringIO(text))
    return {name.strip().upper(): (value or "").strip() for name, value in values.items()}
