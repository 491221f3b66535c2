"""A suite at one size: what a player is asked. A private one is kept in the bench's folder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Self

from arena.benching.positions.position import Position
from arena.benching.positions.stored import dump_positions, load_positions
from arena.benching.positions.suite import Size, Suite
from arena.engine.datafile import read_bytes
from arena.engine.errors import InputError
from arena.record.room import cannot_write
from arena.support.files import replacing

SUITE_FOLDER = "suite"

_MAX_BYTES = 50_000_000


@dataclass(eq=False)
class Paper:
    """`suite` is None for a private suite that was read from a folder, which never holds the secret."""

    id: str
    size: Size
    suite: Suite | None
    files: dict[str, bytes] = field(default_factory=dict)  # all that was drawn from the secret, by name

    @classmethod
    def stored(cls, folder: Path, suite_id: str, size: Size, digests: Mapping[str, str]) -> Self:
        """The paper of an earlier run, whose files had these digests. Raises `InputError` if one changed."""
        paper = cls(suite_id, size, None if is_private(suite_id) else Suite.named(suite_id))
        for name, digest in digests.items():
            paper.files[name] = read_bytes(path := paper._path(folder, name), _MAX_BYTES)
            if paper.digests()[name] != digest:
                raise InputError(f"{path} was edited after it was answered; restore it from a copy")
        return paper

    @property
    def private(self) -> bool:
        return is_private(self.id)

    @cached_property
    def positions(self) -> list[Position]:
        if self.suite and not self.private:
            return self.suite.positions(self.size)
        data = self.drawn("positions", lambda suite: dump_positions(suite.positions(self.size)))
        return load_positions(BytesIO(data))

    def drawn(self, name: str, draw: Callable[[Suite], bytes]) -> bytes:
        """One file of a private suite. Unless the folder had it, it is drawn from the secret now."""
        if name not in self.files:
            if self.suite is None:
                raise InputError(f"the {name} of suite {self.id} are not in its folder; restore them")
            self.files[name] = draw(self.suite)
        return self.files[name]

    def digests(self) -> dict[str, str]:
        return {name: sha256(data).hexdigest() for name, data in self.files.items()}

    def save(self, folder: Path) -> None:
        for name, data in self.files.items():
            path = self._path(folder, name)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as file:
                    file.write(data)
            except OSError as error:
                raise cannot_write(path, error) from None

    def _path(self, folder: Path, name: str) -> Path:
        return folder / SUITE_FOLDER / f"{self.size}.{name}"


def is_private(suite_id: str) -> bool:
    """A private suite's id ends in a hash of its secret."""
    return "-" in suite_id
