"""What a model is assumed to use in one game before it has played any.

Prompts are measured in a few games that bots play. Replies are guessed from the reasoning settings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mean
from typing import NamedTuple

from arena.agents.model.prompt.builder import Prompter
from arena.agents.scripted import RANDOM, bots_of
from arena.agents.settings import PlayerSettings
from arena.engine.setup import Setup
from arena.record.prompts import shared_length
from arena.registry import find_game
from arena.running.estimate import Calls, assumed_calls, sample_asks
from arena.tournament.file import Tournament
from arena.tournament.usage import Entrant

# Each game's bot, and the characters of speech, and of note, that go with each move.
_SAMPLES = [("fair", 0), ("fair", 60), ("fair", 60), ("fair", 120), ("random", 0), ("random", 250)]


class Assumed(NamedTuple):
    low: Calls
    central: Calls
    high: Calls
    one_by_one: float  # 1 if seats are always asked in turn, 0 if all are always asked at once


class _Sample(NamedTuple):
    """What one seat is sent in one game."""

    decisions: float
    characters: float  # a prompt
    repeated: float  # the share of them with which the seat's last prompt began too
    one_by_one: float


class Assumptions:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._samples: dict[object, list[_Sample]] = {}

    def of(self, entrant: Entrant) -> Assumed:
        table = self._tournament.tables[entrant.game][entrant.condition]
        player = table.players[entrant.name]
        alike = (entrant.game, entrant.condition, table.described[entrant.name]["prompts"], player.memory)
        if alike not in self._samples:
            prompter = Prompter(find_game(entrant.game), player.model_copy(update={"persona": ""}))
            games = enumerate(_SAMPLES)
            self._samples[alike] = [_sample(table.setup, prompter, seed, *how) for seed, how in games]
        return _assumed(player, self._samples[alike])


def _assumed(player: PlayerSettings, samples: Sequence[_Sample]) -> Assumed:
    least, most = (_Sample(*map(end, zip(*samples, strict=True))) for end in (min, max))
    usual = [sample for sample, (bot, _) in zip(samples, _SAMPLES, strict=True) if bot == "fair"]
    typical = _Sample(*map(mean, zip(*usual, strict=True)))

    def calls(end: int, sample: _Sample, tries: float, hits: float) -> Calls:
        number, characters = sample.decisions * (tries if player.retries else 1), sample.characters
        return assumed_calls(player, end, number, characters + len(player.persona), sample.repeated * hits)

    return Assumed(
        low=calls(0, least._replace(repeated=most.repeated), 1.0, 1.0),
        central=calls(1, typical, 1.05, 0.5),
        high=calls(2, most, 1.3, 0.0),
        one_by_one=typical.one_by_one,
    )


def _sample(setup: Setup, prompter: Prompter, seed: int, bot: str, words: int) -> _Sample:
    prompts = list(_prompts(setup, prompter, seed, bot, words))
    steps, characters, repeated = zip(*prompts or [(0, 1, 0)], strict=True)
    each = len(prompts) / setup.seats
    one_by_one = (len(set(steps)) - each) / ((len(prompts) - each) or 1)
    return _Sample(each, mean(characters), sum(repeated) / sum(characters), one_by_one)


def _prompts(
    setup: Setup, prompter: Prompter, seed: int, name: str, words: int
) -> Iterator[tuple[int, int, int]]:
    """For each prompt of one game: its step, its length, and the length that a cache could hold."""
    bot = bots_of(setup.game).get(name, RANDOM)
    act = (RANDOM if bot.simulations else bot).act
    speech = ("word " * words)[:words]
    last_ledger = [""] * setup.seats
    for ask in sample_asks(setup, seed, lambda seen: replace(act(seen), say=speech, to=(), note=speech)):
        system, ledger, now = prompter.build(ask.observation)
        again = len(system) + shared_length(ledger, last_ledger[ask.seat])
        yield ask.step, len(system) + len(ledger) + len(now), again
        last_ledger[ask.seat] = ledger
