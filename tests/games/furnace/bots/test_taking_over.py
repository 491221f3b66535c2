import pytest

from arena.agents.player import Ask
from arena.agents.scripted import bots_of
from tests.support.scripts import Script


@pytest.mark.parametrize("action", ["buy", "produce"])
def test_a_bot_carries_out_a_plan_that_broke_its_seats_word(action):
    script = Script("furnace", 2, talk_rounds=1)
    named = script.state.row[:1] if action == "buy" else []
    extract = {"type": "plan", "action": "extract"}
    script.play({"type": "announce", "action": action, "buildings": named}, {0: extract, 1: extract})
    ask = Ask(script.recorded, 0)
    assert ask.check(bots_of("furnace")["fair"].act(ask.observation)).move.type == "extract"
