"""What a model is assumed to use in one game before it has played any.

Prompts are measured in a few games that bots play. Replies are guessed from the reasoning settings.
"""

from collections.abc import Sequence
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

# Each game's bot, and the characters of speech, and of note, that go with each move.
_SAMPLES = [("fair", 0), ("fair", 60), ("fair", 60), ("fair", 120), ("random", 0), ("random", 250)]


class Assumed(NamedTuple):
    low: Calls
    central: Calls
    high: Calls
    one_by_one: float  # 1 if seats are always asked in turn, 0 if all are always asked at once


class Sample(NamedTuple):
    """What one seat is sent in one game."""

    decisions: float
    characters: float  # a prompt
    repeated: float  # the share of them with which the seat's last prompt began too
    one_by_one: float


def assumed(player: PlayerSettings, samples: Sequence[Sample]) -> Assumed:
    least, most = (Sample(*map(end, zip(*samples, strict=True))) for end in (min, max))
    usual = [sample for sample, (bot, _) in zip(samples, _SAMPLES, strict=True) if bot == "fair"]
    typical = Sample(*map(mean, zip(*usual, strict=True)))

    def calls(end: int, sample: Sample, tries: float, hits: float) -> Calls:
        number, characters = sample.decisions * (tries if player.retries else 1), sample.characters
        return assumed_calls(player, end, number, characters + len(player.persona), sample.repeated * hits)

    return Assumed(
        low=calls(0, least._replace(repeated=most.repeated), 1.0, 1.0),
        central=calls(1, typical, 1.05, 0.5),
        high=calls(2, most, 1.3, 0.0),
        one_by_one=typical.one_by_one,
    )


def sample_games(setup: Setup, player: PlayerSettings) -> list[Sample]:
    """These are the same for all players that have this one's templates and memory."""
    prompter = Prompter(find_game(setup.game), player.model_copy(update={"persona": ""}))
    return [_sample(setup, prompter, seed, *how) for seed, how in enumerate(_SAMPLES)]


def _sample(setup: Setup, prompter: Prompter, seed: int, name: str, words: int) -> Sample:
    bot = bots_of(setup.game).get(name, RANDOM)
    act = (RANDOM if bot.simulations else bot).act
    speech = ("word " * words)[:words]
    last_ledger, steps, lengths, repeated = [""] * setup.seats, set(), [], 0
    for ask in sample_asks(setup, seed, lambda seen: replace(act(seen), say=speech, to=(), note=speech)):
        system, ledger, now = prompter.build(ask.observation)
        steps.add(ask.step)
        lengths.append(len(system) + len(ledger) + len(now))
        repeated += len(system) + shared_length(ledger, last_ledger[ask.seat])
        last_ledger[ask.seat] = ledger
    if not lengths:
        return Sample(0, 1, 0, 1)
    each = len(lengths) / setup.seats
    one_by_one = (len(steps) - each) / ((len(lengths) - each) or 1)
    return Sample(each, mean(lengths), repeated / sum(lengths), one_by_one)
