"""I'm the Boss! for a person at a terminal."""

from arena.games.boss.terminal.board import draw
from arena.games.boss.terminal.menu import choices
from arena.terminal.screen import Screen

_GOAL = (
    "**Most money wins.** Money comes from deals. A deal needs certain investors, which players supply with "
    "their boards or with clan cards. The boss picks partners and splits the pot; every partner must agree."
)
_DECISIONS = {
    "turn": "Open the deal under the marker, as its boss, or roll. After rolling you may draw cards.",
    "landed": "Open this deal as its boss, or draw 3 cards. A bigger hand makes later deals cheaper.",
    "hand_limit": "You may keep 12 cards. Discard the rest, or spend three recruit cards on a board.",
    "table": (
        "Everyone but the boss answers at once. An **offer** names your price, and binds you if the boss "
        "meets it. Attacks: a **travel** card sends an investor away, three **recruit** cards take a board "
        "for good, and a **boss** card makes the deal yours."
    ),
    "boss": (
        "Propose who supplies each investor and what they get; you keep the rest. Meeting a seat's offer "
        "counts as its yes. Asking the table again costs a round. With none left, meet offers or give up."
    ),
    "last_call": "The deal is about to close. This is the last chance to attack it.",
    "reaction": "Someone has attacked. A **stop** card cancels the attack, and cannot itself be stopped.",
}

SCREEN = Screen(draw, choices, lambda view: f"{_GOAL}\n\n{_DECISIONS[view['decision'] or 'turn']}")
