"""What a user's agent did, as JSON data or a `Mistake`, whether it ran in a worker process or in this one."""

import os
import traceback
from pathlib import Path

from pydantic_core import from_json, to_json

from arena import engine
from arena.agents.player import Mistake
from arena.engine.words import storable

MAX_REPLY_BYTES = 100_000
_OURS = (Path(__file__).parents[2], Path(engine.__file__).parent)
_NOT_THEIRS = ("<frozen", *(f"{folder}{os.sep}" for folder in _OURS))


def as_data(reply: object) -> object:
    """Passing through JSON checks even an `Answer` whose fields hold the wrong things."""
    try:
        encoded = to_json(reply)
        if len(encoded) <= MAX_REPLY_BYTES:
            return from_json(encoded)
        problem = f"is over {MAX_REPLY_BYTES:,} bytes long"
    except ValueError:
        problem = "is not JSON data"
    raise Mistake("unreadable", f'The answer {problem}. Return {{"move": {{"type": …}}}}.')


def mistake_of(error: BaseException) -> Mistake:
    # The place to look is in the user's code, not in ours or in Python's importer.
    frames = [
        each
        for each in traceback.extract_tb(error.__traceback__)
        if not each.filename.startswith(_NOT_THEIRS)
    ]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    message = storable(str(error)[:300])
    return Mistake("error", f"{type(error).__name__}: {message}{place}")
