"""What a tournament may cost, from the prompts of a few games that bots play in the models' seats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import mean
from typing import Any, NamedTuple

from arena.agents.model.access import model_of
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.scripted import RANDOM, Bot, bots_of
from arena.agents.settings import PlayerSettings
from arena.record.header import new_header
from arena.record.prompts import shared_length
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from arena.registry import find_game
from arena.tournament.status import Status
from engine.setup import Setup


class Manner(NamedTuple):
    """One end of the range of how models play."""

    bot: str
    words: int  # characters of speech, and of note, with each move
    characters_a_token: float
    output_tokens: int  # with reasoning
    calls_a_decision: float
    cached: bool


TERSE = Manner("fair", words=0, characters_a_token=4.5, output_tokens=30, calls_a_decision=1.0, cached=True)
WORDY = Manner(
    "random", words=250, characters_a_token=3.0, output_tokens=2000, calls_a_decision=1.3, cached=False
)
ASSUMPTIONS = (
    f"The low end is terse replies of {TERSE.output_tokens} tokens, with prompts cached. The high end is "
    f"long talk, {WORDY.calls_a_decision} tries a decision and {WORDY.output_tokens:,} tokens a reply (or "
    "max_tokens, if lower), with no cache. Only a budget is a limit."
)
_GAMES_SAMPLED = 3


class _Seat(NamedTuple):
    """What one seat is sent in one game."""

    decisions: float
    characters: float  # a prompt
    repeated: float  # of those, the ones with which the seat's last prompt began too


@dataclass(frozen=True)
class Use:
    calls: float = 0.0
    input_tokens: float = 0.0
    output_tokens: float = 0.0
    dollars: float | None = 0.0

    def plus(self, other: "Use", times: int = 1) -> "Use":
        unknown = self.dollars is None or other.dollars is None
        return Use(
            self.calls + other.calls * times,
            self.input_tokens + other.input_tokens * times,
            self.output_tokens + other.output_tokens * times,
            None if unknown else (self.dollars or 0.0) + (other.dollars or 0.0) * times,
        )


class Range(NamedTuple):
    low: Use = Use()
    high: Use = Use()

    def plus(self, other: "Range", times: int = 1) -> "Range":
        return Range(self.low.plus(other.low, times), self.high.plus(other.high, times))

    def as_json(self) -> dict[str, Any]:
        counts = {
            key: {"low": round(getattr(self.low, key)), "high": round(getattr(self.high, key))}
            for key in ("calls", "input_tokens", "output_tokens")
        }
        priced = self.low.dollars is not None
        return counts | {"dollars": {"low": self.low.dollars, "high": self.high.dollars} if priced else None}


@dataclass(frozen=True)
class Estimate:
    """For the matches that are left, each counted whole."""

    status: Status
    players: dict[str, Range]  # the models, by name

    @property
    def total(self) -> Range:
        total = Range()
        for use in self.players.values():
            total = total.plus(use)
        return total

    def as_json(self) -> dict[str, Any]:
        found = self.status
        planned = sum(1 for _ in found.plan.matches())
        return {
            "matches": {"planned": planned, "finished": found.played.finished, "to_play": len(found.left)},
            **self.total.as_json(),
            "players": {name: use.as_json() for name, use in self.players.items()},
            "budget": found.tournament.keys.budget,
            "spent": None if found.unpriced else found.charged,
        }


def estimate(found: Status) -> Estimate:
    """Makes no call and needs no key."""
    seats_held = Counter(
        (match.game, match.condition, name) for match in found.left for name in match.players
    )
    samples: dict[object, list[_Seat]] = {}
    players: dict[str, Range] = {}
    for (game, condition, name), seats in seats_held.items():
        table = found.tournament.tables[game][condition]
        player = table.players[name]
        if player.kind == "model":
            alike = (game, condition, player.prompts, player.memory, len(player.persona))
            if alike not in samples:
                samples[alike] = _sampled(table.setup, player)
            ends = (_use(player, *pair) for pair in zip(samples[alike], (TERSE, WORDY), strict=True))
            players[name] = players.get(name, Range()).plus(Range(*ends), seats)
    return Estimate(found, dict(sorted(players.items())))


def _use(player: PlayerSettings, seat: _Seat, manner: Manner) -> Use:
    model = model_of(player, need_key=False)
    calls = seat.decisions * (manner.calls_a_decision if player.retries else 1)
    read = round(seat.characters / manner.characters_a_token)
    written = min(manner.output_tokens, model.max_tokens)
    cached = round(seat.repeated / manner.characters_a_token) if manner.cached else 0
    each = model.estimate(read, written, cached)
    return Use(calls, calls * read, calls * written, None if each is None else each * calls)


def _sampled(setup: Setup, player: PlayerSettings) -> list[_Seat]:
    """The least and the most that a seat was sent. Either bot may make the longer game."""
    prompter = Prompter(find_game(setup.game), player)
    seats = []
    for manner, seed in product((TERSE, WORDY), range(_GAMES_SAMPLED)):
        bot = bots_of(setup.game).get(manner.bot, RANDOM)
        sizes = list(_prompt_sizes(setup, prompter, RANDOM if bot.simulations else bot, manner, seed))
        seats.append(_Seat(len(sizes) / setup.seats, *map(mean, zip(*sizes or [(0, 0)], strict=True))))
    shortest, longest = (end(seats, key=lambda seat: seat.characters) for end in (min, max))
    decisions = [seat.decisions for seat in seats]
    return [shortest._replace(decisions=min(decisions)), longest._replace(decisions=max(decisions))]


def _prompt_sizes(
    setup: Setup, prompter: Prompter, bot: Bot, manner: Manner, seed: int
) -> Iterator[tuple[int, int]]:
    seated: Sequence[dict[str, Any]] = [{"name": str(seat)} for seat in range(setup.seats)]
    recorded = RecordedGame(new_header(setup, seated, seed), MemorySink())
    words = ("word " * manner.words)[: manner.words]
    last_ledger = [""] * setup.seats
    while recorded.state.decision() is not None:
        for seat in recorded.waiting():
            ask = Ask(recorded, seat)
            system, ledger, now = prompter.build(ask.observation)
            again = len(system) + shared_length(ledger, last_ledger[seat])
            yield len(system) + len(ledger) + len(now), again
            last_ledger[seat] = ledger
            ask.accept(replace(bot.act(ask.observation), say=words, to=(), note=words))
        recorded.advance()
