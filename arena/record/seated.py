"""What a stored player's spec says about it."""

import re
from functools import lru_cache
from typing import Literal

Kind = Literal["bot", "model", "file", "human", "remote"]

ALIAS = "person-"  # with a number, it stands for a name in a redacted transcript
_PYTHON_FILE = re.compile(r".+\.py(:[^:/\\]*)?", re.IGNORECASE)


@lru_cache(maxsize=1024)
def kind_of(spec: str) -> Kind:
    if _PYTHON_FILE.fullmatch(spec):
        return "file"
    if spec == "human":
        return "human"
    if spec == "remote":
        return "remote"
    return "model" if "/" in spec else "bot"
