"""Suites: fixed lists of positions. The public one is shipped, and a secret makes a private one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from hashlib import scrypt
from itertools import chain, count, cycle, islice
from pathlib import Path
from typing import Literal, Self, get_args

from arena.benching.positions.drawing import Source, positions_of, sources
from arena.benching.positions.position import Position
from arena.benching.positions.stored import load_positions
from arena.engine.chance import derive_seed
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import fold, unknown
from arena.grading.marks import fitted_for
from arena.grading.play_outs import reference_for
from arena.record.format import Record
from arena.registry import find_game
from arena.support.machine import cores
from arena.support.workers import ProcessPool

Size = Literal["quick", "standard", "large"]

SIZES: tuple[Size, ...] = get_args(Size)
POSITIONS: dict[Size, int] = {"quick": 140, "standard": 700, "large": 3500}
NEWEST_SUITE = "2"
SHORTEST_SECRET = 16
PUBLIC_FILE = Path(__file__).with_name("suite-2.json.gz")


def size_named(text: str) -> Size:
    for size in SIZES:
        if size == fold(text):
            return size
    raise InputError(unknown("size", text, SIZES))


@dataclass(frozen=True)
class Suite:
    """A private suite has other positions than the public one, drawn and marked in the same way."""

    version: str = NEWEST_SUITE
    key: str = field(default="", repr=False)  # made from the secret, and as private as it is

    @classmethod
    def named(cls, text: str | None) -> Self:
        """The suite that `2` or `2:SECRET` names."""
        version, colon, secret = (text or NEWEST_SUITE).strip().partition(":")
        if version == "1":
            raise InputError("suite 1 can no longer be played, though its folders still open; use suite 2")
        if version != NEWEST_SUITE:
            raise InputError(f"there is no such suite; use {NEWEST_SUITE}, or {NEWEST_SUITE}:SECRET")
        if colon and (len(secret) < SHORTEST_SECRET or len(set(secret)) < SHORTEST_SECRET // 2):
            raise InputError(
                f"that secret could be guessed from the suite's id; use {SHORTEST_SECRET} or more varied "
                "characters, such as five random words"
            )
        return cls(version, _key(version, secret) if colon else "")

    @property
    def private(self) -> bool:
        return bool(self.key)

    @property
    def id(self) -> str:
        """It can be published: each guess at the secret behind it costs a slow hash."""
        return f"{self.version}-{fingerprint(['id', self.key])[:12]}" if self.key else self.version

    def seed(self, *purpose: str | int) -> int:
        return derive_seed("bench", self.version, self.key, *purpose)

    def positions(self, size: Size) -> list[Position]:
        """In order, so each size begins with the one before."""
        known = _known(self)
        if len(known) < POSITIONS[size]:
            known[:] = self.draw(POSITIONS[size], cores())
        return known[: POSITIONS[size]]

    def draw(self, number: int, processes: int) -> list[Position]:
        """Make the suite's first positions afresh. They do not depend on the number of processes."""
        with ProcessPool(processes) as pool:

            def stream(source: Source) -> Iterator[Position]:
                each_match = pool.stream if processes > 1 else map
                return chain.from_iterable(each_match(partial(self._of_match, source), count()))

            games = [_by_turns(map(stream, own)) for own in sources().values()]
            return list(islice(_by_turns(games), number))

    def _of_match(self, source: Source, number: int) -> list[Position]:
        return positions_of(source, self.seed(source.name, number), f"{source.name}-{number:04}")

    def parts(self) -> dict[str, list[str]]:
        """By game, the parts that its score is split into."""
        return {game: list(fitted_for(game).weights) for game in sources()}

    def pins(self) -> Record:
        """By game, the versions of all that its marks rest on."""
        setups = [(game := find_game(name)).setup(game.usual_seats) for name in self.parts()]
        return {
            setup.game: {
                "rules": find_game(setup.game).rules_version,
                "content": setup.content_hash,
                "value": reference_for(setup).version,
                "marks": fingerprint(fitted_for(setup.game)),
            }
            for setup in setups
        }


def _by_turns(streams: Iterable[Iterator[Position]]) -> Iterator[Position]:
    return map(next, cycle(streams))


@cache
def _key(version: str, secret: str) -> str:
    salt = f"boardroom arena private suite {version}".encode()
    return scrypt(secret.encode(errors="replace"), salt=salt, n=2**17, r=8, p=1, maxmem=2**28).hex()


@cache
def _known(suite: Suite) -> list[Position]:
    """The positions of a suite that this process has. The list is filled in place."""
    return [] if suite.private else load_positions(PUBLIC_FILE)
