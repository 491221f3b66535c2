"""A lock on an open file that the system gives back when its process dies, however it dies."""

import os
import sys

if sys.platform == "win32":
    import msvcrt

    # Windows locks keep readers out too, so lock a byte past the end of any transcript.
    _FAR_BYTE = 2**30

    def _lock(descriptor: int) -> None:
        position = os.lseek(descriptor, 0, os.SEEK_CUR)
        os.lseek(descriptor, _FAR_BYTE, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        finally:
            os.lseek(descriptor, position, os.SEEK_SET)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def try_lock(descriptor: int) -> bool:
    """Take the lock until the file is closed. False if someone else holds it."""
    try:
        _lock(descriptor)
    except (BlockingIOError, PermissionError):
        return False
    return True
