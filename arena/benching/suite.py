"""Suites: what each game puts on the bench, and all that must stay the same for scores to be compared."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, get_args

from arena.agents.model.prompt.builder import Prompter
from arena.agents.scripted import bots_of
from arena.agents.settings import PlayerSettings
from arena.engine.chance import derive_seed
from arena.engine.errors import InputError
from arena.engine.setup import Setup, fingerprint
from arena.engine.validation import fold, unknown
from arena.grading.play_outs import reference_for
from arena.record.format import Record
from arena.registry import find_game, game_ids, game_part, is_built_in

Size = Literal["quick", "standard", "large"]

SIZES: tuple[Size, ...] = get_args(Size)
NEWEST_SUITE = "1"
DRILL_PAIRS: Mapping[Size, int] = {"quick": 1, "standard": 3, "large": 10}  # of each kind


def size_named(text: str) -> Size:
    for size in SIZES:
        if size == fold(text):
            return size
    raise InputError(unknown("size", text, SIZES))


class Case(NamedTuple):
    """One side of a drill's pair: a match up to one decision, and which answers to it are right."""

    records: Sequence[Record]  # header first; its last step is the one to answer
    seat: int
    step: int
    is_right: Callable[[Record], bool]  # gets the seat's `move` record
    right: str  # the right answer, in words


class Drill(NamedTuple):
    kind: str
    about: str
    pair: Callable[
        [int], tuple[Case, Case]
    ]  # from a seed; the two differ in one fact, which flips the answer


class Stage(NamedTuple):
    """A part of a game, long enough for a habit to have its effects: it lasts until an event has come."""

    worlds: int  # in which each answer is compared with the baseline's
    ends_with: str = "game_ended"
    times: int = 1


@dataclass(frozen=True)
class GameBench:
    """One game's share of a suite. A game's `bench` part maps each suite's id to one of these."""

    baseline: str  # the bot that scores 0
    company: tuple[str, ...]  # the other seats are drawn from these bots
    stages: tuple[Stage, ...]  # together a whole game
    order: tuple[int, ...]  # the stages that blocks take by turns; one whose gains vary more comes more often
    valued_at: str  # an answer is played out to the next event of this type, which begins a turn or round
    blocks: Mapping[Size, int]  # a block is one seeded game, and has one episode
    drills: Sequence[Drill] = ()

    def stage_of(self, block: int) -> int:
        return self.order[block % len(self.order)]


@dataclass(frozen=True)
class Suite:
    """`secret` makes a private suite: other positions, drawn in the same way."""

    version: str = NEWEST_SUITE
    secret: str = ""

    @classmethod
    def named(cls, text: str | None) -> "Suite":
        """From `1`, or `1:SECRET`."""
        version, colon, secret = (text or NEWEST_SUITE).strip().partition(":")
        if version != NEWEST_SUITE:
            raise InputError(unknown("suite", version, [NEWEST_SUITE]))
        if colon and not secret:
            raise InputError(f"put a private seed after the colon, as in {version}:some-secret-words")
        return cls(version, secret)

    @property
    def id(self) -> str:
        """It can be published: the secret cannot be read from it."""
        return f"{self.version}-{fingerprint(['suite', self.secret])[:8]}" if self.secret else self.version

    @property
    def games(self) -> dict[str, GameBench]:
        return _games_of(self.version)

    def setup(self, game_id: str) -> Setup:
        game = find_game(game_id)
        return game.setup(game.usual_seats)

    def seed(self, *purpose: str | int) -> int:
        return derive_seed("bench", self.version, self.secret, *purpose)

    def parts(self) -> dict[str, list[str]]:
        """Those that each game's score is split into."""
        return {game: list(reference_for(self.setup(game)).parts) for game in self.games}

    def pins(self) -> Record:
        """The versions of all that a score rests on."""
        return {game: self._pins_of(game, bench) for game, bench in self.games.items()}

    def _pins_of(self, game_id: str, bench: GameBench) -> Record:
        game, setup, bots = find_game(game_id), self.setup(game_id), bots_of(game_id)
        drills = [drill.kind for drill in bench.drills]
        return {
            "rules": game.rules_version,
            "options": setup.plain_options,
            "content": setup.content_hash,
            "prompts": Prompter(game, PlayerSettings(spec="any/model")).version,
            "bots": {name: bots[name].version for name in sorted({bench.baseline, *bench.company})},
            "value": reference_for(setup).version,
            "design": fingerprint([bench.company, bench.stages, bench.order, drills]),
        }


@cache
def _games_of(version: str) -> dict[str, GameBench]:
    parts = {game: game_part(game, "bench") or {} for game in game_ids() if is_built_in(game)}
    return {game: part[version] for game, part in parts.items() if version in part}
