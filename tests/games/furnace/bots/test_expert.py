from random import Random

from arena.engine.answer import Answer
from arena.engine.furnace.moves import Announce, Pass, Plan
from arena.games.furnace.bots.characters import BOTS
from arena.games.furnace.bots.value.reference import FurnaceReference
from tests.support.furnace_table import PASS, Table, announce, buy, propose


def move_of(table, seat):
    return BOTS["expert"].act(table.observation(seat), 100).move.model_dump()


def test_it_buys_what_a_later_seat_would_win_with():
    stocks = {0: (0, 0, 5, 0), 1: (0, 0, 5, 0)}
    table = Table(row=["palace", "furnace"], stocks=stocks, rounds=1).planning("buy", "buy")
    assert "palace" in move_of(table, 0)["buildings"]
    assert move_of(table.step(buy("palace")), 1)["buildings"][0] != "palace"


def test_a_pledge_to_leave_a_building_makes_buying_it_more_promising():
    def placing(word):
        table = Table(row=["palace"], stocks={0: (0, 0, 5, 0), 1: (0, 0, 5, 0)}, rounds=1, talk_rounds=1)
        table.step({0: word})
        reference = FurnaceReference(table.state.setup)
        return (
            reference.play_out(table.observation(1), [Plan(action="buy")], range(40)).placing[..., 1].mean()
        )

    assert placing({**PASS, "pledge": {"type": "leave", "building": "palace"}}) > placing(PASS) + 30


def test_announcements_are_believed_but_not_always():
    table = Table(talk_rounds=1).step({0: announce("trade")})
    worlds = FurnaceReference(table.state.setup).worlds(table.observation(1))
    kept = [worlds.invent(Random(seed)).intents[0].action == "trade" for seed in range(100)]
    assert 75 < sum(kept) < 100


def test_it_accepts_a_gift_and_refuses_a_robbery():
    def answer(give, take):
        table = Table(stocks={0: (6, 6, 0, 0), 1: (6, 6, 0, 0)}, trading=True, rounds=1)
        return move_of(table.step({0: propose(1, give, take)}), 1)["type"]

    assert answer((6, 0, 0), (0, 1, 0)) == "accept"
    assert answer((1, 0, 0), (0, 6, 0)) != "accept"


def test_it_does_not_count_on_a_building_that_an_earlier_seat_will_buy():
    table = Table(row=["palace"], stocks={0: (0, 0, 5, 0), 1: (0, 0, 5, 0)}, rounds=1, talk_rounds=1)
    table.state.row[1:] = []
    answers = {0: Answer(Announce(action="buy", buildings=["palace"])), 1: Answer(Pass())}
    table.state.apply(answers)
    assert move_of(table, 1) == {"type": "plan", "action": "extract"}
