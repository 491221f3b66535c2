"""A dry run: what the matches that are left will cost, how long they will take, and what they will show."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from statistics import median
from typing import Any, TypedDict

from arena.agents.model.access import model_of
from arena.analysis.ratings.jackknife import MIN_BLOCKS
from arena.analysis.ratings.rated_table import RatedTable
from arena.analysis.ratings.student import critical_t
from arena.analysis.standings import standings
from arena.record.plan import GamePlan
from arena.running.estimate import Ends, Range, ends
from arena.tournament.file import load_tournament
from arena.tournament.forecast import Basis, Forecast
from arena.tournament.status import Status, read_status
from arena.tournament.usage import Entrant, entrants_of

_BLOCKS_TO_TRUST = 8  # with fewer, the width of an interval is itself too uncertain
_LEAST_LEFT = 0.1  # of a game, in a match that has already outlasted the usual one
_POINTS_A_PLACING = 4 * 400 / math.log(10)  # the slope of a rating against placing, among equals


class UseEstimate(TypedDict):
    calls: Ends
    input_tokens: Ends
    output_tokens: Ends
    dollars: Ends | None  # None if a price is unknown


class PlayerEstimate(UseEstimate):
    basis: Basis


class MatchesToPlay(TypedDict):
    planned: int
    finished: int
    to_play: int


class TournamentEstimate(UseEstimate):
    """What `arena tournament --dry-run --json` prints."""

    matches: MatchesToPlay
    hours: Ends | None  # None if no model plays
    interval: dict[str, float | None]  # by game: the half-width of a typical rating's, in points
    players: dict[str, PlayerEstimate]
    budget: float | None
    spent: float | None


@dataclass(frozen=True)
class DryRun:
    status: Status
    players: dict[str, Range]  # the models, by name
    bases: dict[str, Basis]  # for each, the weakest that any of its figures has
    hours: tuple[float, ...]  # low, central and high
    intervals: dict[str, float | None]  # by game: the half-width of a typical rating's, in points

    @property
    def total(self) -> Range:
        return reduce(Range.plus, self.players.values(), Range())

    def as_json(self) -> TournamentEstimate:
        found = self.status
        planned = sum(1 for _ in found.plan.matches())
        return {
            "matches": {"planned": planned, "finished": found.played.finished, "to_play": len(found.left)},
            **_as_json(self.total),
            "hours": ends(*self.hours) if self.players else None,
            "interval": self.intervals,
            "players": {
                name: {**_as_json(use), "basis": self.bases[name]} for name, use in self.players.items()
            },
            "budget": found.tournament.keys.budget,
            "spent": found.earlier.cost,
        }


def _as_json(use: Range) -> UseEstimate:
    return {
        "calls": ends(*(round(end.calls) for end in use)),
        "input_tokens": ends(*(round(end.input_tokens) for end in use)),
        "output_tokens": ends(*(round(end.output_tokens) for end in use)),
        "dollars": None if use.central.dollars is None else ends(*(end.dollars or 0.0 for end in use)),
    }


def dry_run_of(file: Path | Mapping[str, Any], folder: Path | None) -> DryRun:
    """Estimate what the folder has left to play. Makes no call, needs no key and writes nothing."""
    found = read_status(load_tournament(file), folder)
    forecast, usage = Forecast(found.tournament, found.played.usage), found.played.usage
    blocks: defaultdict[Entrant, set[int]] = defaultdict(set)
    for match in found.left:
        for entrant in entrants_of(match):
            if forecast.player(entrant).kind == "model":
                blocks[entrant].add(match.block)
    a_game = {entrant: forecast.a_game(entrant, len(left)) for entrant, left in blocks.items()}
    games: defaultdict[Entrant, float] = defaultdict(float)
    for match in found.left:
        for seat, entrant in enumerate(entrants_of(match)):
            if entrant in a_game:
                done = usage.so_far(match, seat).spend.calls / (a_game[entrant].central.calls or 1)
                games[entrant] += max(1 - done, _LEAST_LEFT)
    players: dict[str, Range] = {}
    bases: dict[str, Basis] = {}
    for entrant in sorted(games, key=lambda each: (each.name, forecast.basis(each) != "measured")):
        players[entrant.name] = players.get(entrant.name, Range()).plus(a_game[entrant], games[entrant])
        bases[entrant.name] = forecast.basis(entrant)
    hours = tuple(_seconds(found, forecast, a_game, games, end) / 3600 for end in range(3))
    so_far = {table.key.game: table for table in reversed(standings(found.played.summaries.values()).tables)}
    intervals = {
        name: _narrowed(so_far.get(name), game) or _among_equals(game, found.plan.dropped)
        for name, game in found.plan.games.items()
    }
    return DryRun(found, players, bases, hours, intervals)


def _seconds(
    found: Status, forecast: Forecast, a_game: dict[Entrant, Range], games: dict[Entrant, float], end: int
) -> float:
    """Whichever takes longest: the matches, so many at once, or one provider's calls within its limits."""
    one_by_one = {entrant: forecast.assumed(entrant).one_by_one for entrant in a_game}
    lengths = []
    for match in found.left:
        if models := [entrant for entrant in entrants_of(match) if entrant in a_game]:
            waits = [a_game[entrant][end].seconds for entrant in models]
            lengths.append(max(waits) + (sum(waits) - max(waits)) * one_by_one[models[0]])
    if not lengths:
        return 0.0
    # The last matches end one after another, with places standing empty.
    bounds = [max(max(lengths), sum(lengths) / found.tournament.keys.concurrency + median(lengths) / 2)]
    busy: defaultdict[str, float] = defaultdict(float)
    paced: defaultdict[str, float] = defaultdict(float)
    for entrant, number in games.items():
        model, use = model_of(forecast.player(entrant), need_key=False), a_game[entrant][end]
        busy[model.provider] += number * use.seconds / (model.max_in_flight or model.preset.in_flight)
        paced[model.provider] += number * use.calls * 60 / (model.calls_per_minute or math.inf)
    return max(*bounds, *busy.values(), *paced.values())


def _narrowed(table: RatedTable | None, game: GamePlan) -> float | None:
    """The folder's own intervals, as they will be once all blocks are played."""
    if table is None or table.blocks < _BLOCKS_TO_TRUST:
        return None
    ends = [(row.rating.low, row.rating.high) for row in table.rows]
    if not (reaches := [(high - low) / 2 for low, high in ends if low is not None and high is not None]):
        return None
    more = len(game.blocks) * game.seats / table.finished
    return (
        median(reaches)
        * critical_t(round(table.blocks * more) - 1)
        / critical_t(table.blocks - 1)
        / math.sqrt(more)
    )


def _among_equals(game: GamePlan, dropped: list[str]) -> float | None:
    """For players of like strength, whose placings are spread evenly. None with too few blocks for one."""
    blocks = Counter(name for block in game.blocks for name in set(block.table))
    sat = round(median([number for name, number in blocks.items() if name not in dropped] or [0]))
    if sat < MIN_BLOCKS or len(blocks) < 2:
        return None
    spread = math.sqrt((game.seats + 1) / (12 * (game.seats - 1)))  # of the placing in one match
    seats_held = sat * game.seats * max(1, game.seats / len(blocks))
    error = _POINTS_A_PLACING * spread * (1 - 1 / len(blocks)) / math.sqrt(seats_held)
    return critical_t(len(game.blocks) - 1) * error
