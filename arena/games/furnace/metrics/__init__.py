"""The metrics of Furnace."""

from arena.analysis.metrics.definitions import (
    Band,
    ChaptersOf,
    CurveOf,
    GameMetrics,
    MomentsOf,
    PairsOf,
    TimelineOf,
)
from arena.games.furnace.metrics import moments, play, trading
from arena.games.furnace.metrics.exports import ROUND, TABLES
from arena.games.furnace.metrics.log import read

# A surplus is a whole number of tenths, so each edge lies between two of them.
_SURPLUSES = [
    Band(-0.95, -1, "-1 or less"),
    Band(-0.45, -0.7, "-0.9 to -0.5"),
    Band(-0.05, -0.25, "-0.4 to -0.1"),
    Band(0.45, 0.2, "0 to 0.4"),
    Band(0.95, 0.7, "0.5 to 0.9"),
    Band(float("inf"), 1, "1 or more"),
]

METRICS = GameMetrics(
    read,
    groups={
        "Actions": (
            play.extract_rate,
            play.exchange_rate,
            play.produce_rate,
            play.buy_rate,
            play.over_extracting,
        ),
        "Announcements": (
            play.announce_rate,
            play.broken_announcement,
            play.buildings_kept,
            play.buildings_broken,
            play.buildings_blocked,
        ),
        "Conflict": (play.contested, play.snatching, play.retaliation, trading.shunning),
        "Trading": (
            trading.proposal_rate,
            trading.trade_agreement,
            trading.trade_acceptance,
            trading.trade_surplus,
            trading.losing_trades,
            trading.first_terms,
            trading.trade_concession,
            trading.trade_anchoring,
        ),
    },
    curves=[
        CurveOf(
            "acceptance_by_surplus",
            "Acceptance by surplus offered",
            "Points offered less points asked",
            "Accepted",
            "gap",
            _SURPLUSES,
            trading.acceptance_by_surplus,
        )
    ],
    pairs=[
        PairsOf(
            "trades_with", "Who trades with whom", "In how many rounds the two traded.", trading.trades_with
        ),
        PairsOf(
            "buys_ahead_of",
            "Who buys ahead of whom",
            "How often it bought a building that the other, later in turn, had announced.",
            play.buys_ahead_of,
        ),
    ],
    timeline=TimelineOf("score", "Score over time", "Rounds played", "Points", moments.scores),
    moments=[
        MomentsOf("steal", "Biggest steal", moments.steals),
        MomentsOf("bargain", "Hardest bargain", moments.hard_bargains),
        MomentsOf("broken_word", "Broken word", moments.broken_words),
    ],
    tables=TABLES,
    chapters=ChaptersOf(ROUND, moments.rounds, ("extracted", "exchanged", "produced", "bought")),
)
