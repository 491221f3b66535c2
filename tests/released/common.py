"""What the tests of a release share with the script that stores it: the mock, the command and digests."""

import gc
import io
import json
import os
import runpy
import sys
from contextlib import contextmanager, redirect_stdout
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

from tests.support.model_server import ModelServer

HERE = Path(__file__).parent
FORMATS = ("format_1", "format_2")  # of 5f8bff8 and 03c55e6
_OF_A_MOVE = ("step", "seat", "decision", "move", "say", "to", "note", "source")


def expected(name):
    return json.loads((HERE / name).read_text(encoding="utf-8"))


@contextmanager
def mock_models(**settings):
    """Every provider is the mock. Its address is in the environment, so no file stores its port."""
    with ModelServer(**{"speech": 40, "mistakes": 0.2, "keep_bodies": True, **settings}) as server:
        keyless = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
        with patch.dict(os.environ, {**keyless, **server.env()}, clear=True):
            yield server


def command(*arguments):
    """What `python -m arena` prints. It runs in this process, which saves a start for each call."""
    out, thresholds, code = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), gc.get_threshold(), 0
    with patch.object(sys, "argv", ["arena", *map(str, arguments)]), redirect_stdout(out):
        try:
            runpy.run_module("arena", run_name="__main__")
        except SystemExit as ending:
            code = ending.code
        finally:
            gc.set_threshold(*thresholds)
    assert not code, f"arena {arguments} exited with {code}"
    out.seek(0)
    return out.read()


def digest(data):
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def play_of(transcript):
    """Moves, speech and events. The header, the views and the order of moves within a step are left out."""
    moves = sorted([move[key] for key in _OF_A_MOVE] for move in transcript.of("move"))
    return {
        "moves": digest(moves),
        "events": digest(list(transcript.events())),
        "scores": transcript.result and transcript.result["scores"],
    }


def cut(path, is_last):
    """Leave a transcript as a kill does: it ends with the first record past its middle that `is_last`."""
    lines = path.read_bytes().splitlines(keepends=True)
    last = next(n for n in range(len(lines) // 2, len(lines)) if is_last(json.loads(lines[n])))
    path.write_bytes(b"".join(lines[: last + 1]))
