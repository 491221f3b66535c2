"""The metrics of Furnace."""

from arena.analysis.metrics.definitions import ChaptersOf, GameMetrics, MomentsOf, PairsOf, TimelineOf
from arena.games.furnace.metrics import moments, play, trading
from arena.games.furnace.metrics.exports import ROUND, TABLES
from arena.games.furnace.metrics.log import read

METRICS = GameMetrics(
    read,
    groups={
        "Actions": play.ACTIONS,
        "Announcements": play.ANNOUNCEMENTS,
        "Conflict": play.CONFLICT,
        "Trading": trading.TRADING,
    },
    curves=[trading.ACCEPTANCE],
    pairs=[
        PairsOf("Who trades with whom", trading.trades_with),
        PairsOf("Who buys ahead of whom", play.buys_ahead_of),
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
