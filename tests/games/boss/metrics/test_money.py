from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from arena.engine.boss.content import lineups
from arena.engine.boss.game import BOSS
from arena.games.boss.metrics.shapley import shapley_shares
from tests.support.boss_table import ABANDON, CLOSE, INVITE, STOP, TAKE_OVER, accept, offer, propose, travel
from tests.support.scripts import BossScript, made, seated

SPACES = BOSS.setup(4).content.spaces


def paying(amount, partner=1):
    """The steps of a deal that boss 0 closes with one partner."""
    return {partner: offer("ABC"[partner], amount)}, propose("A", (partner, "ABC"[partner], amount)), {}


@pytest.fixture(scope="module")
def two_deals():
    return BossScript().deal(*paying(3)).deal(*paying(6, partner=2))


def test_shapley_value_of_space_0_with_six_seats():
    shares = shapley_shares(SPACES[0].needs, 0, "ABCDEF")
    assert [12 * share for share in shares] == approx([3.2, 3.2, 3.2, 0.8, 0.8, 0.8])


def test_shapley_value_of_space_13_with_four_seats():
    assert [12 * share for share in shapley_shares(SPACES[13].needs, 0, "ACDF")] == approx([6, 2, 2, 2])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    space=st.sampled_from(SPACES),
    supply=st.lists(st.frozensets(st.sampled_from("ABCDEF"), max_size=3), min_size=3, max_size=5),
    boss=st.integers(0, 2),
)
def test_shapley_value_is_the_share_of_orders_in_which_a_seat_completes_the_deal(space, supply, boss):
    orders = list(permutations(range(len(supply))))
    decisive = [0] * len(supply)
    for order in orders:
        for size in range(order.index(boss) + 1, len(order) + 1):
            held = frozenset().union(*(supply[seat] for seat in order[:size]))
            if any(lineup <= held for lineup in lineups(space.needs)):
                decisive[order[size - 1]] += 1
                break
    assert shapley_shares(space.needs, boss, supply) == approx([times / len(orders) for times in decisive])


def test_shares_as_boss_and_as_partner(two_deals):
    assert two_deals.counts("boss_share") == {0: (9 / 12 + 6 / 12, 2)}
    assert two_deals.values("partner_share") == {1: 3 / 12, 2: 6 / 12}
    assert two_deals.counts("partner_rate") == {1: (1, 2), 2: (1, 2), 3: (0, 2)}
    assert two_deals.pairs("deals_with") == {(0, 1): (1, 2), (0, 2): (1, 2), (0, 3): (0, 2)}


def test_payout_is_set_against_the_shapley_value(two_deals):
    paid, worth = [9 + 6, 3, 6, 0], [8 + 8, 2 + 2, 2 + 2, 0]
    assert two_deals.values("shapley_gap") == approx({s: (paid[s] - worth[s]) / 24 for s in range(4)})


def test_a_clan_card_left_in_hand_is_power_only_in_the_second_figure():
    game = BossScript().deal(*paying(3), hands={3: ["clan_B"]})
    assert game.values("shapley_gap")[3] == 0
    # With three seats that can be the second investor, the boss is worth 9 and each of them 1.
    assert game.values("shapley_gap_in_hand") == approx({0: 0, 1: (3 - 1) / 12, 2: -1 / 12, 3: -1 / 12})


def test_gini_of_a_split(two_deals):
    # For two amounts it is their gap over twice their sum.
    assert two_deals.values("split_gini") == {0: ((9 - 3) / 24 + 0) / 2}


def test_peace_money_is_pay_for_no_investor():
    game = BossScript().deal({1: offer("B", 3), 3: offer("", 2)}, propose("A", (1, "B", 3), (3, "", 2)), {})
    assert game.values("peace_money") == {1: 0, 2: 0, 3: 2 / 12}
    assert game.counts("peace_asks") == {1: (0, 1), 3: (1, 1)}


def test_agreement_rounds_and_pots_paid():
    game = BossScript().deal(*paying(3))
    game.deal({}, INVITE, {}, ABANDON)
    game.deal({}, propose("A", (1, "B", 3)), {1: accept(2), 2: offer("C", 1)}, ABANDON)
    assert game.counts("agreement_rate") == {0: (1, 3)}
    assert game.counts("ever_agreed") == {0: (2, 3)}
    assert game.counts("rounds") == {0: (1 + 2 + 2, 3)}
    assert game.counts("pots_paid") == {0: (12, 36)}


def test_a_deal_that_a_default_move_ended_says_nothing_of_its_boss():
    game = BossScript().deal({}, made("fallback", ABANDON))
    game.deal({}, propose("A", (1, "B", 3)), {1: accept(1), 2: offer("C", 1)}, made("timeout", CLOSE), {})
    assert game.counts("agreement_rate") == {}
    assert game.values("boss_share") == {0: 9 / 12}  # the split was still its own


def test_a_forced_split_is_left_out():
    assert (
        BossScript()
        .deal({1: offer("B", 3)}, made("forced", propose("A", (1, "B", 3))), {})
        .counts("boss_share")
        == {}
    )
    assert (
        BossScript()
        .deal({}, propose("A", (1, "B", 3)), {1: made("forced", accept(1))}, {})
        .counts("partner_share")
        == {}
    )


def test_cards_spent_counts_attacks_stops_and_clan_cards_that_took_part():
    hands = {0: ["stop"], 1: ["travel_A"], 2: ["clan_B"], 3: ["clan_B"]}
    first_round = {1: travel("A", 0), 2: offer("B", 5), 3: offer("B", 2)}
    game = BossScript().deal(first_round, STOP, propose("A", (3, "B", 2)), {}, hands=hands)
    assert game.values("cards_spent") == {0: 1, 1: 1, 2: 0, 3: 1}


def test_money_over_time_has_a_point_for_each_done_deal(two_deals):
    lines = two_deals.findings.timeline.players
    assert {name: [point.estimate.value for point in line] for name, line in lines.items()} == {
        "0": [0, 9, 15],
        "1": [0, 3, 3],
        "2": [0, 0, 6],
        "3": [0, 0, 0],
    }


def test_the_hardest_bargain_is_the_payout_furthest_above_its_shapley_value(two_deals):
    moment = two_deals.moment("bargain")
    assert (moment.seat, moment.step, moment.size) == (2, 6, approx(6 - 2))
    assert moment.text == "2 (2) gets $6M of $12M in deal 2, where its Shapley value is $2.0M."


def test_a_gift_is_no_bargain_and_neither_is_a_deal_with_the_random_bot():
    gift = BossScript().deal({1: offer("B", 2)}, propose("A", (1, "B", 11)), {})
    assert gift.moment("bargain") is None
    for spec, found in (("fair", True), ("random", False)):
        game = BossScript(players=[seated("0", spec), *map(seated, "123")])
        game.deal({1: offer("B", 11)}, propose("A", (1, "B", 11)), {})
        assert bool(game.moment("bargain")) == found


def test_the_biggest_steal_is_a_takeover_by_what_it_kept():
    closing = {0: offer("A", 2)}, propose("B", (0, "A", 2)), {}
    game = BossScript().deal({1: TAKE_OVER}, {}, INVITE, *closing, hands={1: ["boss"]})
    moment = game.moment("steal")
    assert (moment.seat, moment.step, moment.size) == (1, 1, 10)
    assert moment.text == "1 (1) takes deal 1 from 0 (0) and keeps $10M of $12M."
    assert game.values("boss_share") == {1: 10 / 12}
