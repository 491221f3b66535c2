"""Errors that front ends turn into one line and an exit code."""

from importlib.util import find_spec

from arena.engine.errors import InputError
from arena.program import LAUNCHER


class Stopped(Exception):
    """Play cannot go on now, through no fault of a player. Nothing is lost, and it can be resumed.

    `reason` is a stable word, such as `outage`, `budget`, `disk` or `interrupted`. `player` names the one
    whose call could not be made, if that was the cause.
    """

    def __init__(self, reason: str, message: str, player: str = "") -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message
        self.player = player

    def __str__(self) -> str:
        return self.message


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        # run.py has an environment of its own, which pip would not reach. Its tests need the extras.
        mend = f"{LAUNCHER} test --version" if LAUNCHER else f'pip install ".[{extra}]"'
        raise InputError(f"{purpose} needs the {extra!r} extra; in the project's folder, run: {mend}")
