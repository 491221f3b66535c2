"""What this machine offers."""

import os


def cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def give_way() -> None:
    """Let other processes have the cores first, where the system allows that."""
    if hasattr(os, "nice"):
        os.nice(10)
