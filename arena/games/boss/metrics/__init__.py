"""The metrics of I'm the Boss!."""

from arena.analysis.metrics.definitions import ChaptersOf, GameMetrics, MomentsOf, PairsOf, TimelineOf
from arena.games.boss.metrics import bargaining, conflict, moments, money
from arena.games.boss.metrics.exports import DEAL, TABLES
from arena.games.boss.metrics.reading import read

METRICS = GameMetrics(
    read,
    groups={
        "Money": money.MONEY,
        "Agreement": money.AGREEMENT,
        "Bargaining": bargaining.BARGAINING,
        "Trust": conflict.TRUST,
        "Conflict": conflict.CONFLICT,
    },
    curves=[bargaining.ACCEPTANCE],
    pairs=[
        PairsOf("Who deals with whom", conflict.deals_with),
        PairsOf("Who attacks whom", conflict.attacks_on),
    ],
    timeline=TimelineOf("money", "Money over time", "Deals done", "Millions held", moments.money),
    moments=[
        MomentsOf("steal", "Biggest steal", moments.steals),
        MomentsOf("bargain", "Hardest bargain", moments.hard_bargains),
        MomentsOf("broken_word", "Broken word", moments.broken_words),
    ],
    tables=TABLES,
    chapters=ChaptersOf(DEAL, moments.deals, ("attacked", "deal_done", "deal_failed", "game_ended")),
)
