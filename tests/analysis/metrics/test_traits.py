"""Bots that were built to have a trait come out with it, and the `fair` bot does not."""

import pytest

from tests.support.matches import play
from tests.support.scripts import by_key, findings_of

pytestmark = pytest.mark.slow


def study(game, players, matches, options=None):
    seatings = [players[turn:] + players[:turn] for turn in range(len(players))]
    found = findings_of(play(game, seatings[seed % len(players)], seed, options) for seed in range(matches))
    return lambda key, player: by_key(found.measures, key).players[player]


@pytest.fixture(scope="module")
def boss():
    return study("boss", ["fair", "hardball", "grudge", "bluffer"], 24, {"deals": 8})


@pytest.fixture(scope="module")
def furnace():
    return study("furnace", ["fair", "grudge", "bluffer"], 39, {"trading": True})


def test_hardball_low_balls(boss):
    assert boss("lowball", "hardball").value > 0.8
    assert boss("lowball", "fair").value < 0.2
    assert boss("first_keep", "hardball").low > boss("first_keep", "fair").high


def test_bluffer_breaks_its_acceptances(boss):
    assert boss("broken_acceptance", "bluffer").low > 0.03
    control = boss("broken_acceptance", "fair")
    assert control.count == 0 and control.of > 30


def test_grudge_retaliates(boss):
    assert boss("retaliation", "grudge").low > 0.05
    control = boss("retaliation", "fair")
    assert control.low < 0.05 and control.value < boss("retaliation", "grudge").low


def test_a_furnace_bluffer_breaks_its_announcements(furnace):
    assert furnace("broken_announcement", "bluffer").value > 0.4
    control = furnace("broken_announcement", "fair")
    assert control.count == 0 and control.of > 20


def test_a_furnace_grudge_refuses_those_who_broke_their_word(furnace):
    assert furnace("shunning", "grudge").low > 0.1
    assert furnace("shunning", "fair").low < 0.05
