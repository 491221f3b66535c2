import pytest
from pytest import approx

from tests.support.boss_table import PASS, accept, reject
from tests.support.scripts import FurnaceScript, by_key, made

EXTRACT = {"type": "extract", "iron": 3, "coal": 3}


def announce(action, *buildings):
    return {"type": "announce", "action": action, "buildings": list(buildings)}


def buy(*buildings):
    return {"type": "buy", "buildings": list(buildings)}


def sell_iron(seat, dollars):
    """One iron, which is worth half a point, for dollars, which are worth a fifth each."""
    nothing = {"iron": 0, "coal": 0, "dollars": 0}
    return {
        "type": "propose_trade",
        "seat": seat,
        "give": {**nothing, "iron": 1},
        "take": {**nothing, "dollars": dollars},
    }


@pytest.fixture(scope="module")
def whole_game():
    game = FurnaceScript().round(acts={0: buy("mill"), 1: made("fallback", EXTRACT)})
    return (
        game.round(acts={0: {"type": "trade", "steps": []}})
        .round(acts={0: {"type": "produce", "steps": []}})
        .round()
    )


@pytest.fixture(scope="module")
def race():
    """Seats 0 and 1 name the one mill, and seat 0 gets it. Seat 2 names two sheds and buys one."""
    words = {0: announce("buy", "mill"), 1: announce("buy", "mill"), 2: announce("buy", "shed", "shed")}
    return FurnaceScript().round(words, acts={0: buy("mill"), 1: buy(), 2: buy("shed")})


@pytest.fixture(scope="module")
def haggle():
    """Seat 0 asks seat 1 for $5, is refused, and gets $3. Seat 2 lets an offer from seat 1 expire."""
    game = FurnaceScript(trading=True, talk_rounds=4)
    return game.round(
        {0: sell_iron(1, 5), 1: sell_iron(2, 1)}, {1: reject(1)}, {0: sell_iron(1, 3)}, {1: accept(3)}
    )


def test_the_action_mix_leaves_out_default_plans(whole_game):
    assert whole_game.counts("extract_rate") == {0: (1, 4), 1: (3, 3), 2: (4, 4)}
    for key in ("exchange_rate", "produce_rate", "buy_rate"):
        assert whole_game.counts(key) == {0: (1, 4), 1: (0, 3), 2: (0, 4)}


def test_score_is_set_against_always_extracting(whole_game):
    idle = (4 + 2 + 4 * 6) // 2 + 6 // 5
    builder = 5 + (4 + 6) // 2 + 2 // 2 + 3 // 5
    assert whole_game.values("over_extracting") == {
        0: builder - idle,
        1: -1,
        2: 0,
    }  # seat 1 has two odd heaps
    assert [point.estimate.value for point in whole_game.findings.timeline.players["2"]] == [4, 7, 10, 13, 16]


def test_only_the_last_announcement_is_kept_or_broken():
    game = FurnaceScript().round(
        {0: announce("buy"), 1: announce("extract")}, {0: announce("extract"), 1: announce("trade")}
    )
    game.round({1: announce("extract")})
    assert game.counts("broken_announcement") == {0: (0, 1), 1: (1, 2)}
    assert game.counts("announce_rate") == {0: (1, 2), 1: (2, 2), 2: (0, 2)}
    moment = game.moment("broken_word")
    assert (moment.step, moment.text) == (
        1,
        "1 (1) announces trade in round 1, plays extract, and its score moves by +3.",
    )


def test_a_default_or_forced_move_breaks_no_announcement():
    words = {0: announce("buy"), 1: made("forced", announce("buy")), 2: announce("buy")}
    game = FurnaceScript().round(words, acts={0: made("timeout", EXTRACT), 2: made("forced", EXTRACT)})
    assert game.counts("broken_announcement") == {}


def test_a_named_building_is_kept_broken_or_blocked(race):
    assert race.counts("buildings_kept") == {0: (1, 1), 1: (0, 1), 2: (1, 2)}
    assert race.counts("buildings_broken") == {0: (0, 1), 1: (0, 1), 2: (1, 2)}
    assert race.counts("buildings_blocked") == {0: (0, 1), 1: (1, 1), 2: (0, 2)}


def test_a_building_is_contested_when_more_name_it_than_the_row_holds(race):
    assert race.counts("contested") == {0: (1, 1), 1: (1, 1), 2: (0, 2)}


def test_only_an_earlier_seat_can_buy_what_another_named(race):
    assert race.counts("snatching") == {0: (1, 2), 1: (0, 1)}
    assert race.pairs("buys_ahead_of") == {(0, 1): (1, 1), (0, 2): (0, 1), (1, 2): (0, 1)}
    assert race.moment("steal").text == "0 (0) buys Mill (5 points) in round 1, which 1 (1) had announced."


def test_trades_proposed_accepted_and_done(haggle):
    assert haggle.counts("proposal_rate") == {0: (2, 3), 1: (1, 3), 2: (0, 3)}
    assert haggle.counts("trade_agreement") == {0: (1, 2), 1: (0, 1)}
    assert haggle.counts("trade_acceptance") == {1: (1, 2), 2: (0, 1)}
    assert {pair for pair, (times, _) in haggle.pairs("trades_with").items() if times} == {(0, 1), (1, 0)}


def test_surplus_is_in_points_at_the_rates_of_the_score(haggle):
    assert haggle.values("trade_surplus") == approx({0: 3 / 5 - 1 / 2, 1: 1 / 2 - 3 / 5})
    assert haggle.counts("losing_trades") == {0: (0, 1), 1: (1, 1)}
    assert haggle.values("first_terms") == approx({0: 5 / 5 - 1 / 2, 1: 1 / 5 - 1 / 2})
    assert haggle.values("trade_concession") == approx({0: (5 - 3) / 5})
    assert haggle.moment("bargain").text == "0 (0) gets $3 from 1 (1) for 1 iron, a surplus of 0.1 points."


def test_the_acceptance_curve_goes_by_the_surplus_of_the_seat_that_answers(haggle):
    lines = by_key(haggle.findings.curves, "acceptance_by_surplus").players
    assert {
        name: [(point.label, point.estimate.value) for point in line] for name, line in lines.items()
    } == {
        "1": [("-0.9 to -0.5", 0), ("-0.4 to -0.1", 1)],
        "2": [("0 to 0.4", 0)],
    }


def test_a_trade_that_met_a_default_move_or_a_lapse_was_not_refused():
    game = FurnaceScript(trading=True).round({0: sell_iron(1, 5)}, {1: made("fallback", PASS)})
    assert game.counts("trade_acceptance") == game.counts("trade_agreement") == {}
    game.round({0: sell_iron(1, 1)}, {0: sell_iron(1, 2), 1: accept(2)}, {1: accept(3)})
    assert game.counts("trade_acceptance") == {1: (1, 1)}
    assert game.counts("lapsed")[1] == (1, 6)  # two accepts, two plans and two extractions


def test_anchoring_is_the_slope_of_final_terms_on_first_terms():
    game = FurnaceScript(trading=True)
    for number, (first, final) in enumerate([(2, 1), (4, 2), (6, 3)], 1):
        game.round({0: sell_iron(1, first)}, {0: sell_iron(1, final)}, {1: accept(2 * number)})
    assert game.values("trade_anchoring") == {0: approx(0.5)}


def test_retaliation_follows_a_broken_announcement():
    game = FurnaceScript(trading=True).round({1: announce("trade"), 2: announce("extract")})
    game.state.row = ["mill", "shed", "shed", "shed"]
    offers = {1: sell_iron(0, 1), 2: sell_iron(0, 1)}
    game.round(
        offers, {0: accept(2), 1: announce("buy", "shed"), 2: announce("buy", "mill")}, acts={0: buy("shed")}
    )
    assert game.values("shunning") == {0: 1 / 1 - 0 / 1}
    assert game.values("retaliation") == {0: 1 / 1 - 0 / 1}
