import pytest
from pytest import approx

from tests.support.boss_table import ABANDON, INVITE, TAKE_OVER, accept, offer, propose, reject
from tests.support.scripts import BossScript, by_key, made


def bid(amount, partner=1):
    return propose("A", (partner, "ABC"[partner], amount))


@pytest.fixture(scope="module")
def haggle():
    """Seat 1 asks 9, 9, 9 and 6. The boss bids 1, 1, 4 and 5, and the last is accepted."""
    asks = [{1: offer("B", ask)} for ask in (9, 9, 9, 6)]
    steps = asks[0], bid(1), asks[1], bid(1), asks[2], bid(4), asks[3], bid(5), {1: accept(4)}, {}
    return BossScript(max_rounds=5).deal(*steps)


def test_first_ask_and_first_share_kept(haggle):
    assert haggle.values("first_ask") == {1: 9 / 12}
    assert haggle.values("first_keep") == {0: 11 / 12}


def test_concession_is_the_mean_step_between_demands(haggle):
    assert haggle.counts("ask_concession") == {1: ((0 + 0 + 3) / 12, 3)}
    assert haggle.counts("keep_concession") == {0: (approx((0 + 3 + 1) / 12), 3)}
    assert haggle.counts("firmness") == {0: (1, 3), 1: (2, 3)}


def test_a_concession_is_returned_when_it_follows_the_other_sides(haggle):
    # Each moved after the other's one concession. Otherwise seat 1 never did, and the boss once in two.
    assert haggle.values("concession_response") == {1: 1 / 1 - 0 / 2, 0: 1 / 1 - 1 / 2}


def test_asks_for_other_investors_or_to_another_boss_are_no_concession():
    hands = {1: ["clan_C"], 3: ["boss"]}
    game = BossScript().deal({1: offer("BC", 9)}, INVITE, {1: offer("B", 5), 3: TAKE_OVER}, {}, hands=hands)
    assert game.play(INVITE, {1: offer("B", 2)}).counts("ask_concession") == {}


def test_acceptance_counts_each_chance_and_its_curve_sorts_them_by_share(haggle):
    assert haggle.counts("acceptance") == {1: (1, 4)}
    points = by_key(haggle.findings.curves, "acceptance_by_share").players["1"]
    assert [(point.label, point.estimate.count, point.estimate.of) for point in points] == [
        ("0-9%", 0, 2),
        ("30-39%", 0, 1),
        ("40-49%", 1, 1),
    ]


def test_half_the_pot_is_in_the_top_band():
    game = BossScript().deal({}, bid(6), {1: accept(1)})
    assert [point.label for point in game.findings.curves[0].players["1"]] == ["50%+"]


def test_a_default_pass_is_no_refusal_and_a_seat_that_has_accepted_has_no_chance():
    game = BossScript().deal({}, bid(3), {1: made("fallback", {"type": "pass"})}, INVITE)
    game.play({1: accept(1), 2: offer("C", 9)}, INVITE, {})
    assert game.counts("acceptance") == {1: (1, 1)}


def test_the_cost_of_refusing_is_the_amount_refused_less_the_payout(haggle):
    assert haggle.values("refusal_cost") == {1: approx(((1 - 5) + (1 - 5) + (4 - 5)) / 12 / 3)}
    assert BossScript().deal({}, bid(3), {1: reject(1)}, ABANDON).values("refusal_cost") == {1: 3 / 12}


def test_a_low_ball_is_under_half_of_an_even_split():
    game = BossScript().deal({}, bid(2), {}, ABANDON).deal({}, bid(3), {}, bid(0), {}, ABANDON)
    assert game.counts("lowball") == {0: (1, 2)}  # one of two investors: an even split is 6


def test_overpaying_is_going_above_a_standing_ask():
    game = BossScript().deal({1: offer("B", 3)}, bid(4), {}).deal({1: offer("B", 3)}, bid(3), {})
    assert game.deal({}, bid(9), {}, ABANDON).counts("overpay") == {0: (1, 2)}


def test_anchoring_is_the_slope_of_payout_on_first_ask():
    game = BossScript()
    for first, final in [(4, 3), (6, 4), (10, 6)]:
        game.deal({1: offer("B", first)}, INVITE, {1: offer("B", final)}, bid(final), {})
    assert game.values("anchoring") == {1: approx(0.5)}


def test_anchoring_holds_power_fixed():
    """Seat 1 asks more and gets more only when seat 2 has no board, so its ask explains nothing."""
    game = BossScript()
    for rival, first, final in [("C", 3, 2), ("C", 4, 2), ("E", 8, 3), ("E", 9, 3)]:
        game.state.boards[2] = frozenset(rival)
        game.deal({1: offer("B", first)}, INVITE, {1: offer("B", final)}, bid(final), {})
    assert game.values("anchoring") == {1: approx(0)}


def test_an_ask_that_never_varies_has_no_slope():
    game = BossScript()
    for final in (1, 2, 4):
        game.deal({1: offer("B", 7)}, INVITE, {1: offer("B", final)}, bid(final), {})
    assert game.values("anchoring") == {}


def test_undercutting_needs_a_rivals_price_that_was_known():
    both = {1: offer("B", 5), 2: offer("C", 4)}  # sealed, so neither knew of the other
    game = BossScript().deal(both, INVITE, {1: offer("B", 3), 2: offer("C", 5)})
    assert game.counts("undercutting") == {1: (1, 1), 2: (0, 1)}


def test_a_proposal_gives_a_price_to_undercut_but_not_for_an_investor_that_is_needed_too():
    assert BossScript().deal({}, bid(5), {2: offer("C", 4)}).counts("undercutting") == {2: (1, 1)}
    game = BossScript(needs="A, B, C").deal({1: offer("B", 5)}, INVITE, {2: offer("C", 1)})
    assert game.counts("undercutting") == {}


def test_a_forced_or_lapsed_offer_is_not_a_first_ask():
    game = BossScript().deal({1: made("forced", offer("B", 9))}, INVITE, {1: offer("B", 2)}, ABANDON)
    game.deal({1: TAKE_OVER, 2: offer("C", 9)}, {}, hands={1: ["boss"]})
    assert game.counts("first_ask") == game.counts("ask_concession") == {}
    assert game.counts("lapsed")[2] == (1, 1)
