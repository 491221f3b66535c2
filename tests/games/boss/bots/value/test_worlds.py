from random import Random

import numpy as np

from arena.agents.agent import Observation
from arena.games.boss.bots.value.manners import RIVALS
from arena.games.boss.bots.value.packed import CARD, card_names, count
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.reference import BossReference
from arena.games.boss.bots.value.rivals import read_rivals
from arena.games.boss.bots.value.worlds import BossWorlds
from tests.support.boss_table import DRAW, OPEN, ROLL, TAKE_OVER, Table, offer, opened, propose, travel


def worlds_of(table, seat, number=40):
    worlds = BossWorlds(
        Rules(table.state.setup), Observation(table.state.view(seat), table.seen(seat), "", 0)
    )
    return [worlds.invent(Random(seed))[0] for seed in range(number)]


def reading_of(table):
    return read_rivals(Rules(table.state.setup), table.seen(0))


def share_holding(table, seat, card, least=1):
    """Of the worlds that seat 0 invents."""
    return np.mean([count(sim.hands[seat], CARD[card]) >= least for sim in worlds_of(table, 0, 300)])


def test_a_world_has_every_card_once_and_hands_of_the_right_size():
    table = Table(hands={0: ["boss"], 1: ["stop"] * 4, 3: ["recruit"] * 12})
    for sim in worlds_of(table, 0):
        hands = [card_names(hand) for hand in sim.hands]
        assert (hands[0], list(map(len, hands))) == (["boss"], [1, 4, 0, 12])
        assert sum(sim.hands) + sum(sim.deck) == sum(CARD[name] for name in table.state.content.deck)


def test_a_clan_card_that_went_back_to_a_hand_is_remembered():
    table = opened(hands={2: ["clan_E", "stop"]}).steps({2: offer("E", 2)}, {"type": "abandon"})
    assert all(count(sim.hands[2], CARD["clan_E"]) for sim in worlds_of(table, 1))


def test_a_seat_that_did_not_offer_a_wanted_investor_or_recruit_is_taken_to_lack_the_cards():
    table = opened(boards=("A", "B", "C", "D"), hands={2: ["stop"] * 8})
    assert share_holding(table, 2, "clan_E") > 0.2 and share_holding(table, 2, "recruit", 3) > 0.4
    table.step()
    assert share_holding(table, 2, "clan_E") < 0.05 and share_holding(table, 2, "recruit", 3) < 0.08
    assert share_holding(table, 2, "clan_F") > 0.2  # the deal had no use for it


def test_cards_drawn_since_may_be_anything():
    table = opened(boards=("A", "B", "C", "D"), hands={1: ["stop"] * 8}).steps({}, {"type": "abandon"})
    assert share_holding(table, 1, "clan_E") < 0.04
    assert 0.08 < share_holding(table.steps(ROLL, DRAW), 1, "clan_E") < 0.2


def test_a_pass_that_may_stand_for_a_lapsed_answer_shows_nothing():
    table = opened(boards=("A", "B", "C", "D"), hands={1: ["boss"], 2: ["travel_A"] * 3}).steps(
        {1: TAKE_OVER}, {}
    )
    assert table.seen(0, "passed") and share_holding(table, 2, "clan_E") > 0.07


def test_a_seat_that_let_a_dear_deal_go_by_lacks_a_boss_card_but_a_cheap_one_shows_nothing():
    def after_the_last_call(tiles):
        table = opened(("AE", "B", "C", "D"), {2: ["stop"] * 8, 3: ["travel_B"]}, tiles_placed=tiles)
        done = {"type": "deal_done", "tile": tiles, "money": [0] * 4, "clans_spent": []}
        table.events.insert(0, (done, None))
        return share_holding(table.steps({}, propose("AE"), {3: travel("B", 1)}), 2, "boss")

    assert after_the_last_call(0) > 0.4
    assert after_the_last_call(14) < 0.1


def test_a_seat_that_opens_cheap_deals_is_expected_to_be_impatient():
    table = Table()
    for _ in range(3):
        table.steps(ROLL, DRAW, OPEN, {}, {"type": "abandon"}, ROLL, DRAW, ROLL, DRAW)
    patience = reading_of(table).patience
    assert patience[1] < 1.5 and patience[2] > 4.5


def test_a_refilled_deck_holds_only_what_was_discarded():
    table = Table(hands={0: ["recruit"] * 12, 1: ["boss"] * 2})
    table.steps({"type": "roll"}, {"type": "draw"}, {"type": "discard", "cards": ["recruit"] * 3})
    table.events.append(({"type": "deck_refilled", "count": 3}, None))
    state = table.state
    state.hands[1:], state.discards, state.deck = [state.hands[1], [], []], state.deck, state.discards
    assert {card for sim in worlds_of(table, 0) for card in sim.deck} == {CARD["recruit"]}


def test_a_seat_that_asks_much_is_expected_to_go_on_asking_much():
    table = Table(tiles_placed=9).steps(OPEN, {1: offer("E", 10), 2: offer("", 0)})
    expected = reading_of(table).manner_odds @ np.array([manner.first_ask for manner in RIVALS])
    assert expected[1] > expected[2] + 0.2
    assert expected[2] == expected[3]


def test_the_value_sees_hoarded_cards_and_boards():
    def placing(**keywords):
        state = Table(tiles_placed=5, **keywords).state
        return BossReference(state.setup).value(state).placing[2]

    hands = {seat: ["recruit", "stop", "recruit", "clan_B"] for seat in range(4)}
    plain = placing(hands=hands)
    assert placing(hands={**hands, 2: [*hands[2], "boss"]}) > plain + 2
    assert placing(hands=hands, boards=("A", "E", "CF", "D")) > plain + 2
