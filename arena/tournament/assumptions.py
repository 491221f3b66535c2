"""What a model is assumed to use in one game before it has played any.

Prompts are measured in a few games that bots play. Replies are guessed from the reasoning settings.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mean
from typing import Any, NamedTuple

from arena.agents.model.access import model_of
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.scripted import RANDOM, bots_of
from arena.agents.settings import PlayerSettings
from arena.engine.setup import Setup
from arena.record.header import new_header
from arena.record.prompts import shared_length
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from arena.registry import find_game
from arena.tournament.file import Tournament
from arena.tournament.usage import Entrant

# Each game's bot, and the characters of speech, and of note, that go with each move.
_SAMPLES = [("fair", 0), ("fair", 60), ("fair", 60), ("fair", 120), ("random", 250), ("random", 250)]
_REASONING_TOKENS = {
    "none": 0,
    "minimal": 100,
    "low": 400,
    "medium": 1200,
    "high": 3000,
    "xhigh": 6000,
    "max": 8000,
}
_REASONS_BY_DEFAULT = (
    r"gpt-([5-9]|1\d|oss)|/o\d|claude-[a-z]+-[5-9]|gemini-(2\.5|[3-9])(?!.*lite)|deepseek|qwen3"
)
_THINKING_BUDGET = r'"(?:budget_tokens|thinkingBudget)": (\d+)'
_TOKENS_A_SECOND = 70


class Calls(NamedTuple):
    """One seat's calls in one game. All but `number` are for each call."""

    number: float
    input_tokens: float
    cached_share: float
    output_tokens: float  # with reasoning
    seconds: float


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
    limit, (short, likely, long) = model_of(player, need_key=False).max_tokens, reply_tokens(player)

    def calls(sample: _Sample, tries: float, characters_a_token: float, hits: float, reply: float) -> Calls:
        read, written = (sample.characters + len(player.persona)) / characters_a_token, min(reply, limit)
        number = sample.decisions * (tries if player.retries else 1)
        return Calls(number, read, sample.repeated * hits, written, 1 + written / _TOKENS_A_SECOND)

    return Assumed(
        low=calls(least._replace(repeated=most.repeated), 1.0, 4.5, 1.0, short),
        central=calls(typical, 1.05, 3.8, 0.5, likely),
        high=calls(most, 1.3, 3.0, 0.0, long),
        one_by_one=typical.one_by_one,
    )


def reply_tokens(player: PlayerSettings) -> tuple[float, float, float]:
    """The least, the likely and the most, with reasoning."""
    effort = (player.reasoning_effort or "").strip().lower()
    budget = re.search(_THINKING_BUDGET, json.dumps(player.extra_body))
    if budget or effort.isdecimal():
        most = int(budget[1] if budget else effort[:9])
        return 15, 100 + most / 2, 400 + most
    if not (effort or re.search(_REASONS_BY_DEFAULT, player.spec.lower())):
        return 15, 100, 2000  # it may reason without our knowing
    thinking = _REASONING_TOKENS.get(effort, _REASONING_TOKENS["medium"])
    return 15 + thinking / 10, 100 + thinking, 400 + 3 * thinking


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
    seated: Sequence[dict[str, Any]] = [{"name": str(seat)} for seat in range(setup.seats)]
    recorded = RecordedGame(new_header(setup, seated, seed), MemorySink())
    speech = ("word " * words)[:words]
    last_ledger = [""] * setup.seats
    while recorded.state.decision() is not None:
        for seat in recorded.waiting():
            ask = Ask(recorded, seat)
            system, ledger, now = prompter.build(ask.observation)
            again = len(system) + shared_length(ledger, last_ledger[seat])
            yield ask.step, len(system) + len(ledger) + len(now), again
            last_ledger[seat] = ledger
            ask.accept(replace(act(ask.observation), say=speech, to=(), note=speech))
        recorded.advance()
