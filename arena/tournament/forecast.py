"""What one model will use in one game: from its finished matches, else from others', else as assumed."""

import math
from collections.abc import Sequence
from statistics import mean
from typing import Literal

from arena.agents.settings import PlayerSettings
from arena.running.estimate import Calls, Range, Use, priced, reply_tokens
from arena.tournament.assumptions import Assumed, Sample, assumed, sample_games
from arena.tournament.file import Tournament
from arena.tournament.usage import Entrant, UsageSoFar, Used

Basis = Literal["measured", "borrowed", "assumed"]

_BLOCK_SPREAD = 0.2  # the standard deviation of the logarithm of a block's cost, at most, among bots


class Forecast:
    def __init__(self, tournament: Tournament, usage: UsageSoFar) -> None:
        self._tournament = tournament
        self._usage = usage
        self._samples: dict[object, list[Sample]] = {}

    @property
    def _measured(self) -> dict[Entrant, Used]:
        """Dropped players are left out, since their settings are no longer known."""
        tables = self._tournament.tables
        return {
            entrant: used
            for entrant, used in self._usage.finished.items()
            if used.spend.calls and entrant.name in tables[entrant.game][entrant.condition].players
        }

    def player(self, entrant: Entrant) -> PlayerSettings:
        return self._tournament.tables[entrant.game][entrant.condition].players[entrant.name]

    def assumed(self, entrant: Entrant) -> Assumed:
        table, player = self._tournament.tables[entrant.game][entrant.condition], self.player(entrant)
        alike = (entrant.game, entrant.condition, table.described[entrant.name]["prompts"], player.memory)
        if alike not in self._samples:
            self._samples[alike] = sample_games(table.setup, player)
        return assumed(player, self._samples[alike])

    def basis(self, entrant: Entrant) -> Basis:
        return "measured" if entrant in self._measured else "borrowed" if self._measured else "assumed"

    def a_game(self, entrant: Entrant, blocks_left: int) -> Range:
        player = self.player(entrant)
        if used := self._measured.get(entrant):
            central = priced(player, self._calls(entrant, used))
            if used.spend.cost is not None:
                central = central._replace(dollars=used.spend.cost / used.games)
            factor = math.exp(2 * _BLOCK_SPREAD * math.sqrt(1 / len(used.blocks) + 1 / blocks_left))
            return Range(Use().plus(central, 1 / factor), central, Use().plus(central, factor))
        low, _, high, _ = self.assumed(entrant)
        central = priced(player, self._borrowed(entrant))
        return Range(
            priced(player, low).combined(central, min), central, priced(player, high).combined(central, max)
        )

    def _calls(self, entrant: Entrant, used: Used) -> Calls:
        spend, number, seconds = used.spend, used.spend.calls / used.games, used.seconds / used.spend.calls
        metered = spend.calls - spend.unmetered
        if metered <= 0 or not spend.input:
            return self.assumed(entrant).central._replace(number=number, seconds=seconds)
        cached = (spend.cached or 0) / spend.input
        return Calls(number, spend.input / metered, cached, (spend.output or 0) / metered, seconds)

    def _borrowed(self, entrant: Entrant) -> Calls:
        """The assumptions, each corrected by as much as it was wrong for the most similar measured models."""
        player, guess = self.player(entrant), self.assumed(entrant).central
        same_game = [other for other in self._measured if other.game == entrant.game]
        same_table = [other for other in same_game if other.condition == entrant.condition]
        alike = [
            other for other in self._measured if reply_tokens(self.player(other)) == reply_tokens(player)
        ]
        same_model = [other for other in alike if self.player(other).spec == player.spec]

        def corrected(field: str, peers: Sequence[Entrant]) -> float:
            ratios = [
                getattr(self._calls(peer, self._usage.finished[peer]), field) / expected
                for peer in peers
                if (expected := getattr(self.assumed(peer).central, field))
            ]
            return float(getattr(guess, field) * mean(ratios or [1]))

        return Calls(
            corrected("number", same_table or same_game),
            corrected("input_tokens", same_table or same_game or same_model),
            min(1.0, corrected("cached_share", same_model or list(self._measured))),
            corrected("output_tokens", same_model or alike),
            corrected("seconds", same_model or alike),
        )
