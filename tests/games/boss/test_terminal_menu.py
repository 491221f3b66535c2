"""The moves that a person at a terminal chooses from."""

from arena.games.boss.terminal.menu import choices
from tests.support.boss_table import opened


def test_each_target_of_an_attack_is_a_legal_move_in_the_words_of_a_hint():
    table = opened(hands={2: ["travel_C", "travel_E", "recruit", "recruit", "recruit"]})
    menu = choices(table.state.view(2), ["Ann", "Bob", "Cy", "Di"])
    assert [choice.label for choice in menu[1:-1]] == [
        "Send away own board C",
        "Send away Bob's board E",
        "Recruit board B",
        "Recruit board F",
    ]
    table.step({2: menu[2].move})
    assert table.state.view(2)["attack"]["victim"] == 1
