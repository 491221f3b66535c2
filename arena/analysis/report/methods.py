"""A paragraph that says how one table's figures were made, to paste into a paper."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from arena.analysis.analyse import Analysis
from arena.analysis.ratings.notes import extent
from arena.analysis.ratings.rated_table import RatedTable
from arena.analysis.ratings.rows import Standing
from arena.analysis.ratings.titles import game_title
from arena.analysis.summary import SeatSummary, Summary
from arena.engine.words import listed
from arena.support.text import count
from arena.version import VERSION

_SEEDS_LISTED = 10


def methods_of(table: RatedTable, analysis: Analysis) -> str:
    key = table.key
    matches = [match for match in analysis.summaries if match.table == key and match.finished]
    seats: dict[str, list[SeatSummary]] = defaultdict(list)
    for match in matches:
        for who, seat in zip(match.players, match.seats, strict=True):
            seats[table.labels[who]].append(seat)
    packages = sorted({match.package for match in matches}) or [VERSION]
    condition = f", condition {key.condition}" if key.condition else ""
    sentences = [
        f"Matches of {game_title(key.game)} at {key.seats} seats were played with "
        f"Boardroom Arena {listed(packages)}, and scored with {VERSION} (rules version {key.rules}, "
        f"components {key.content}, options {key.options}{condition})",
        f"The figures rest on {extent(table)}",
        "Each block is one seed and one line-up, played in every rotation of the seats"
        if key.kind == "blocks"
        else "Seats were not rotated",
        _seeds(matches, analysis.seeds),
        f"The players were {'; '.join(_player(row, seats[row.name]) for row in table.rows)}",
        "Ratings are one Bradley-Terry fit to who finished above whom, on the Elo scale, "
        + (f"with {table.pinned} pinned" if table.pinned else "with a mean of 1000"),
        f"The 95% intervals are jackknife intervals over {table.unit}s, with Student's t, and tiers come "
        "from tests of every pair with Holm's correction",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _seeds(matches: Sequence[Summary], plan_seeds: Mapping[str, int]) -> str:
    tournaments = {match.block.tournament if match.block else "" for match in matches}
    planned = tournaments <= plan_seeds.keys()
    seeds = sorted({plan_seeds[each] for each in tournaments} if planned else {each.seed for each in matches})
    if len(seeds) > _SEEDS_LISTED:
        return f"The {len(seeds):,} seeds are in the transcripts"
    what = "The tournament's seed" if planned else "The seed"
    return f"{what}{'s were' if seeds[1:] else ' was'} {listed(list(map(str, seeds)))}" if seeds else ""


def _player(row: Standing, seats: Sequence[SeatSummary]) -> str:
    prompts = sorted({version for seat in seats for version in seat.prompts})
    facts = [
        row.spec * (row.spec != row.name),
        *(f"served as {version} in {count(calls, 'call')}" for version, calls in row.model_versions.items()),
        *(f"output mode {mode}" for mode in row.output_modes),
        *(f"prompts {version}" for version in prompts),
        *sorted({seat.settings for seat in seats}),
        count(row.fallbacks + row.timeouts, "default move") * bool(row.fallbacks + row.timeouts),
    ]
    return f"{row.name} ({', '.join(filter(None, facts))})" if any(facts) else row.name
