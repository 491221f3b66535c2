"""The folder of a run: its lock, and its small files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import lock_descriptor
from pydantic_core import to_json

from arena.engine.errors import InputError
from arena.record.room import cannot_write
from arena.support.files import replacing

LOCK_FILE = ".lock"


def make_folder(folder: Path) -> None:
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (NotADirectoryError, FileExistsError, FileNotFoundError, PermissionError) as error:
        raise InputError(f"cannot use {folder} as a folder: {error.strerror}; choose another --out") from None
    except OSError as error:
        raise cannot_write(folder, error) from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it."""
    make_folder(folder)
    with _explained(folder):
        lock = (folder / LOCK_FILE).open("ab")
    with lock:
        if not lock_descriptor(lock.fileno(), blocking=False):
            raise InputError(f"{folder} is in use by another run; wait for it, or stop it")
        yield


def store(path: Path, data: object) -> None:
    """Replace a JSON file whole, or raise `Stopped`."""
    try:
        with replacing(path) as file:
            file.write(to_json(data, indent=1) + b"\n")
    except OSError as error:
        raise cannot_write(path, error) from None
