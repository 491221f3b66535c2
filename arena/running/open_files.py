"""Staying under the system's limit of open files, which is only 256 on some desktops."""

import sys
from contextlib import suppress

from arena.support.machine import cores

_SPARE = 40 + 4 * cores()  # for the interpreter, and two pipes to each worker of two pools


def files_allowed(wanted: int) -> int:
    """Raise the limit as far as is needed and allowed, and say how many of the wanted files it holds."""
    if sys.platform == "win32":
        return min(wanted, 8192 - _SPARE)
    import resource

    needed = wanted + _SPARE
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or needed <= soft:
        return wanted
    allowed = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    for limit in (allowed, min(allowed, 10_240)):  # macOS may refuse more, whatever its hard limit says
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, limit), hard))
            soft = max(soft, limit)
            break
    return min(wanted, soft - _SPARE)
