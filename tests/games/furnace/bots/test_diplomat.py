import pytest

from arena.agents.scripted import bots_of
from tests.support.furnace_table import PASS, Table, announce, plan

BOTS = bots_of("furnace")
RICH = {0: (0, 0, 5, 0), 1: (0, 0, 5, 0)}
LEAVES_THE_PALACE = {**PASS, "pledge": {"type": "leave", "building": "palace"}}
BROKEN = {"type": "pledge_settled", "id": "", "seat": 0, "outcome": "broken"}


def last_round():
    return Table(row=["palace"], stocks=RICH, rounds=1)


@pytest.mark.parametrize(("past", "buys"), [([], True), ([BROKEN], False)])
def test_it_counts_on_a_building_only_if_the_seat_that_promised_it_keeps_its_word(past, buys):
    observation = last_round().step({0: LEAVES_THE_PALACE}).until("plan").observation(1)
    observation.events = [*past, *observation.events]
    assert (BOTS["diplomat"].act(observation).move.action == "buy") == buys


@pytest.mark.parametrize(("bot", "buys"), [("diplomat", False), ("liar", True)])
def test_only_the_diplomat_leaves_what_it_promised(bot, buys):
    table = last_round().step({0: LEAVES_THE_PALACE}).planning("buy")
    assert ("palace" in BOTS[bot].act(table.observation(0)).move.buildings) == buys


@pytest.mark.parametrize("bot", ["fair", "diplomat", "search"])
def test_a_bot_can_take_over_a_seat_that_broke_its_announcement(bot):
    table = last_round().step({0: announce("buy", "palace")}).until("plan").step({0: plan("extract")})
    effort = [BOTS[bot].simulations] * bool(BOTS[bot].simulations)
    assert BOTS[bot].act(table.observation(0), *effort).move.type == "extract"
