from random import Random

import pytest

from arena.agents.agent import Observation
from arena.engine.boss.game import BOSS
from arena.games.boss.bots.value.reference import BossReference
from arena.games.boss.bots.value.worlds import BossWorlds
from tests.support.boss_bots import move_of
from tests.support.boss_table import OPEN, Table, accept, offer, propose


def last_deal(money, **keywords):
    table = Table(tiles_placed=14, **keywords)  # a pot of 15
    table.state.money = money
    return table.step(OPEN)


def test_it_holds_out_for_enough_to_rise_a_place_though_it_cannot_win():
    table = last_deal([90, 20, 24, 60], max_rounds=2).steps({}, propose("A", (1, "E", 3)))
    assert move_of("expert", table, 1)["ask"] in (5, 6)


def test_it_does_not_sell_for_a_price_that_lets_the_boss_pass_it():
    table = last_deal([30, 32, 5, 5], max_rounds=2).steps({}, propose("A", (1, "E", 6)))
    assert move_of("expert", table, 1)["type"] != "accept"


def test_it_takes_over_the_last_deal_at_the_last_call():
    table = last_deal([30, 30, 30, 30], hands={2: ["boss", "clan_A", "clan_E"]})
    assert move_of("expert", table.steps({1: offer("E", 5)}, propose("A", (1, "E", 5))), 2) == {
        "type": "play_boss"
    }


@pytest.mark.parametrize(("tiles_placed", "move"), [(6, "pass"), (8, "pass"), (11, "play_boss")])
def test_it_keeps_a_boss_card_from_a_small_deal_while_the_dearest_are_to_come(tiles_placed, move):
    table = Table(tiles_placed=tiles_placed, hands={2: ["boss", "clan_A", "clan_E"]}).step(OPEN)
    assert move_of("expert", table.steps({1: offer("E", 2)}, propose("A", (1, "E", 2))), 2)["type"] == move


def test_in_a_cheap_deal_it_asks_more_than_the_references_routine_does():
    table = Table().step(OPEN)
    observation = Observation(table.state.view(1), table.seen(1), "", 0)
    routine = BossReference(table.state.setup).candidates(observation)[0]
    assert move_of("expert", table, 1)["ask"] > routine.ask


@pytest.mark.parametrize(("amount", "move"), [(4, "offer"), (5, "accept")])
def test_as_the_only_supplier_it_does_not_leave_the_boss_most_of_an_early_deal(amount, move):
    table = Table(tiles_placed=3, max_rounds=2).step(OPEN)  # a pot of 9
    assert move_of("expert", table.steps({}, propose("A", (1, "E", amount))), 1)["type"] == move


def threatened(record):
    """Seat 2, with cards in hand, threatens the deal that seat 0 could now close."""
    table = Table(tiles_placed=3, hands={2: ["stop"] * 3}).step(OPEN)
    table.steps({}, propose("A", (1, "E", 3)))
    table.step({1: accept(1), 2: offer("", 1, pledge={"type": "threat", "amount": 1})})
    settled = [{"type": "pledge_settled", "id": "0.2", "seat": 2, "outcome": record}] * 20
    return Observation(table.state.view(0), [*settled, *table.seen(0)], "", 0), BossReference(
        table.state.setup
    )


def test_a_threat_is_expected_to_be_carried_out_as_its_makers_record_says():
    def attacks_on_closing(record):
        observation, reference = threatened(record)
        worlds, attacks = BossWorlds(reference.rules, observation), 0
        for sim, policy in (worlds.invent(Random(seed)) for seed in range(100)):
            sim.step([(0, ("close",))])
            attacks += 2 in dict(policy.answers(sim))
        return attacks

    assert attacks_on_closing("carried_out") > attacks_on_closing("empty") + 10


def test_buying_peace_is_among_the_candidates_of_a_threatened_boss():
    observation, reference = threatened("carried_out")
    paid = [part for move in reference.candidates(observation) for part in getattr(move, "partners", ())]
    assert (2, [], 1) in [(part.seat, part.investors, part.amount) for part in paid]


def test_it_takes_a_last_payout_that_wins_rather_than_haggle_for_money():
    table = last_deal([5, 20, 20, 5], max_rounds=2).steps({}, propose("A", (1, "E", 1)))
    assert move_of("expert", table, 1)["type"] == "accept"


def test_it_haggles_over_a_last_payout_when_no_place_is_at_stake():
    table = last_deal([10, 90, 21, 5], max_rounds=2).steps({}, propose("A", (1, "E", 1)))
    assert move_of("expert", table, 1)["type"] == "offer"


@pytest.mark.parametrize(
    ("pledge", "speaker"),
    [
        ({"type": "limit", "amount": 8}, 1),
        ({"type": "limit", "amount": 1}, 0),
        ({"type": "exclude", "seat": 1}, 0),
    ],
)
def test_limits_and_exclusions_are_expected_to_hold_as_their_makers_record_says(pledge, speaker):
    def held(record):
        table = Table(tiles_placed=3).step(OPEN)
        table.state.make_pledge("p", speaker, BOSS.read_pledge(pledge), ())
        table.step({1: offer("E", 8)})
        past = [{"type": "pledge_settled", "id": "", "seat": speaker, "outcome": record}] * 20
        observation = Observation(table.state.view(2), [*past, *table.seen(2)], "", 0)
        worlds, times = BossWorlds(BossReference(table.state.setup).rules, observation), 0
        for sim, policy in (worlds.invent(Random(seed)) for seed in range(60)):
            policy.finish_turn(sim)
            paid = sim.money[1] if sim.money[0] else 0
            times += not paid or (paid >= 8 if speaker else paid <= pledge.get("amount", 0))
        return times

    assert held("kept") > held("broken") + 10
