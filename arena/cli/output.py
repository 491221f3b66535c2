"""Results go to standard output, progress to standard error."""

import json
from functools import cache

from rich.console import Console


def _console(stderr: bool) -> Console:
    # Markup and emoji codes are off because most of what is printed holds players' text.
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@cache
def results() -> Console:
    return _console(stderr=False)


@cache
def progress() -> Console:
    return _console(stderr=True)


def print_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False))
