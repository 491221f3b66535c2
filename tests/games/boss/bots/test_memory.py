from arena.games.boss.bots.memory import foes_of, styles_seen
from arena.games.boss.bots.style import FAIR, GREEDY
from tests.support.matches import play

OPENED = {"type": "deal_opened"}


def test_a_boss_that_paid_a_seat_nothing_is_its_foe():
    events = [OPENED, {"type": "deal_done", "seat": 0, "payouts": [4, 2, 0]}, OPENED]
    assert [foes_of(seat, events) for seat in range(3)] == [[], [], [0]]


def test_a_grudge_lasts_through_the_next_deal_and_no_longer():
    events = [OPENED, {"type": "attacked", "seat": 2, "victim": 1}]
    assert [foes_of(1, events + [OPENED] * later) for later in range(3)] == [[2], [2], []]


def test_a_seats_style_is_told_from_its_opening_asks():
    events = [event for event, _ in play("boss", ["fair", "greedy", "fair", "greedy"]).events()]
    assert styles_seen(4, events) == [FAIR, GREEDY, FAIR, GREEDY]
    assert styles_seen(4, []) == [FAIR] * 4
