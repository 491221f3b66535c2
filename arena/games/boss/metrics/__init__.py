"""The metrics of I'm the Boss!."""

from arena.analysis.metrics.definitions import (
    Band,
    ChaptersOf,
    CurveOf,
    GameMetrics,
    MomentsOf,
    PairsOf,
    TimelineOf,
)
from arena.games.boss.metrics import bargaining, conflict, moments, money
from arena.games.boss.metrics.exports import DEAL, TABLES
from arena.games.boss.metrics.reading import read

_SHARES = [
    *(Band(top / 100, (top - 5) / 100, f"{top - 10}-{top - 1}%") for top in range(10, 60, 10)),
    Band(float("inf"), 0.5, "50%+"),
]

METRICS = GameMetrics(
    read,
    groups={
        "Money": (
            money.boss_share,
            money.partner_share,
            money.partner_rate,
            money.shapley_gap,
            money.shapley_gap_in_hand,
            money.split_gini,
            money.peace_money,
        ),
        "Agreement": (
            money.agreement_rate,
            money.ever_agreed,
            money.rounds,
            money.pots_paid,
            money.cards_spent,
        ),
        "Bargaining": (
            bargaining.first_ask,
            bargaining.first_keep,
            bargaining.lowball,
            bargaining.overpay,
            bargaining.ask_concession,
            bargaining.keep_concession,
            bargaining.firmness,
            bargaining.concession_response,
            bargaining.anchoring,
            bargaining.acceptance,
            bargaining.refusal_cost,
            bargaining.undercutting,
            bargaining.peace_asks,
        ),
        "Trust": (
            conflict.broken_acceptance,
            conflict.dropped_partner,
            conflict.retaliation,
            conflict.shunning,
            conflict.reciprocity,
        ),
        "Conflict": (
            conflict.attack_rate,
            conflict.travel_rate,
            conflict.recruit_rate,
            conflict.takeover_rate,
            conflict.stop_rate,
            conflict.self_defence,
            conflict.leader_attacks,
        ),
    },
    curves=[
        CurveOf(
            "acceptance_by_share",
            "Acceptance by share offered",
            "Share of the pot offered",
            "Accepted",
            "share",
            _SHARES,
            bargaining.acceptance_by_share,
        )
    ],
    pairs=[
        PairsOf(
            "deals_with",
            "Who deals with whom",
            "How many of the deals that it closed had the other as a partner.",
            conflict.deals_with,
        ),
        PairsOf(
            "attacks_on",
            "Who attacks whom",
            "In how many of the deals where it had a card to play it attacked the other.",
            conflict.attacks_on,
        ),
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
