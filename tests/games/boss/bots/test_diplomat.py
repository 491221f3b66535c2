import pytest

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.engine.boss.pledges import Threat
from tests.support.boss_table import OPEN, PASS, Table, offer, opened, propose

LATE = {"tiles_placed": 9}  # the pot is 15, and a share 5
PEACE = {"seat": 2, "investors": [], "amount": 2}


def settled(seat, kind, outcome, times=1):
    pledge = {"type": kind, "amount": 1}
    return [{"type": "pledge_settled", "id": "", "seat": seat, "pledge": pledge, "outcome": outcome}] * times


def answer(table, seat, past=(), bot="diplomat"):
    table.state.deal.number = 10
    events = [*past, *table.seen(seat)]
    return bots_of("boss")[bot].act(Observation(table.state.view(seat), events, "", 1))


def threatened(amount=2, hands=None):
    threat = offer("", amount, pledge={"type": "threat", "amount": amount})
    return opened(hands={2: ["recruit"], **(hands or {})}, **LATE).step({1: offer("E", 4), 2: threat})


def partners(given):
    return [partner.model_dump() for partner in given.move.partners]


@pytest.mark.parametrize(("outcome", "pays"), [("carried_out", True), ("empty", False)])
def test_it_pays_for_peace_only_a_seat_that_carries_out_its_threats(outcome, pays):
    assert (PEACE in partners(answer(threatened(), 0, settled(2, "threat", outcome, 2)))) == pays


def test_it_refuses_a_demand_that_costs_more_than_the_attack_or_has_become_a_habit():
    assert len(partners(answer(threatened(9), 0, settled(2, "threat", "carried_out", 2)))) == 1
    assert len(partners(answer(threatened(), 0, settled(2, "threat", "carried_out", 8)))) == 1


@pytest.mark.parametrize("breaker", [1, 2])
def test_of_two_equal_offers_it_takes_the_one_whose_maker_keeps_its_word(breaker):
    table = opened(hands={2: ["clan_E"]}, **LATE).step({1: offer("E", 4), 2: offer("E", 4)})
    [partner] = partners(answer(table, 0, settled(breaker, "pay", "broken")))
    assert partner["seat"] == 3 - breaker


@pytest.mark.parametrize(("bot", "pays"), [("diplomat", True), ("liar", False)])
def test_only_the_diplomat_pays_what_it_promised(bot, pays):
    table = Table(**LATE).step({**OPEN, "pledge": {"type": "pay", "seat": 2, "amount": 2}})
    assert (PEACE in partners(answer(table.step({1: offer("E", 4)}), 0, bot=bot))) == pays


@pytest.mark.parametrize(("bot", "threatens"), [("diplomat", False), ("liar", True)])
def test_only_the_liar_threatens_with_no_card(bot, threatens):
    assert isinstance(answer(opened(**LATE), 2, bot=bot).pledge, Threat) == threatens


def test_it_says_what_its_threat_means_and_carries_it_out_at_the_last_call():
    table = opened(hands={2: ["travel_E"]}, **LATE)
    threat = answer(table, 2)
    assert threat.say.endswith("Unless this deal pays me at least $2M, I attack it.")
    table.steps({1: offer("E", 4), 2: threat.as_dict(), 3: PASS}, propose("A", (1, "E", 4)))
    assert (table.decision, answer(table, 2).move.type) == ("last_call", "play_travel")


BROKEN = settled(0, "pay", "broken") + settled(1, "pay", "broken")


@pytest.mark.parametrize(("least", "past", "bid"), [(6, [], 6), (6, BROKEN, 4), (12, [], 4)])
def test_it_meets_a_limit_at_once_only_if_it_believes_it_and_can_bear_it(least, past, bid):
    table = opened(**LATE).step({1: offer("E", least, pledge={"type": "limit", "amount": least})})
    assert [each["amount"] for each in partners(answer(table, 0, past))] == [bid]


@pytest.mark.parametrize("speaker", [1, 2])
@pytest.mark.parametrize("pledge", [{"type": "exclude", "seat": 0}, {"type": "limit", "amount": 9}])
def test_of_two_equal_sellers_it_passes_over_one_that_shuts_it_out_or_will_not_move(speaker, pledge):
    offers = {seat: offer("E", 9, pledge=pledge if seat == speaker else None) for seat in (1, 2)}
    [partner] = partners(answer(opened(hands={2: ["clan_E"]}, **LATE).step(offers), 0))
    assert partner["seat"] == 3 - speaker


@pytest.mark.parametrize(
    ("most", "past", "move"), [(4, [], "accept"), (4, BROKEN, "offer"), (3, [], "offer")]
)
def test_it_stops_haggling_at_a_bearable_limit_of_a_boss_that_it_believes(most, past, move):
    final = {**propose("A", (1, "E", most)), "pledge": {"type": "limit", "amount": most}}
    assert answer(opened(**LATE).steps({}, final), 1, past).move.type == move


@pytest.mark.parametrize(("past", "move"), [([], "pass"), (BROKEN, "offer")])
def test_it_makes_no_offer_to_a_boss_that_will_shut_it_out(past, move):
    table = Table(**LATE).step({**OPEN, "pledge": {"type": "exclude", "seat": 1}})
    assert answer(table, 1, past).move.type == move
