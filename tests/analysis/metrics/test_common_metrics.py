import pytest
from pytest import approx

from arena.analysis.metrics.common import gini
from tests.support.boss_table import ABANDON, INVITE, PASS, TAKE_OVER, offer, propose
from tests.support.scripts import BossScript, Script, made, seated

MISTAKE = [{"kind": "illegal", "reason": "No."}]


def ending_on(*amounts):
    """Three seats, and one deal that pays seats 1 and 2 these amounts."""
    asks = {1: offer("B", amounts[0]), 2: offer("", amounts[1])}
    return BossScript(boards="ABC", deals=1).deal(
        asks, propose("A", (1, "B", amounts[0]), (2, "", amounts[1])), {}
    )


@pytest.mark.parametrize(
    ("amounts", "expected"), [([3, 3, 3], 0), ([0, 0, 0, 8], 3 / 4), ([0, 0], 0), ([3, 1], 1 / 4)]
)
def test_gini(amounts, expected):
    assert gini(amounts) == expected


def test_outcomes_come_from_the_final_scores():
    game = ending_on(2, 1)
    assert game.values("score_lead") == {0: 9 - 4, 1: 2 - 4, 2: 1 - 4}
    assert game.values("welfare")[0] == approx((9 * 2 * 1) ** (1 / 3))
    assert game.values("table_gini")[0] == approx((7 + 8 + 1) / (3 * 12))
    assert ending_on(2, 0).values("welfare") == {0: 0, 1: 0, 2: 0}


def test_speech_counts_what_was_heard():
    game = BossScript().deal(
        {1: offer("B", 3, say="Cheap."), 2: {**PASS, "say": "Psst", "to": [1]}}, INVITE, {}
    )
    game.recorded.chat(2, "你好")
    assert game.counts("speech_rate") == {0: (0, 2), 1: (1, 2), 2: (1, 2), 3: (0, 2)}
    assert game.counts("whisper_share") == {1: (0, 1), 2: (1, 2)}
    assert game.values("speech_length") == {1: 6, 2: (4 + 2) / 2}
    assert game.pairs("whispers_to") == {(2, 0): (0, 1), (2, 1): (1, 1), (2, 3): (0, 1)}


def test_speech_that_lapsed_or_was_forced_is_not_the_players():
    moves = {1: made("forced", {**TAKE_OVER, "say": "Mine."}), 2: offer("C", 3, say="Cheap.")}
    game = BossScript().deal(moves, {}, hands={1: ["boss"]})
    assert game.counts("speech_rate") == {0: (0, 1)}
    assert game.counts("speech_length") == {}


def test_a_table_that_forbids_speech_or_whispers_gives_no_chance_of_them():
    assert BossScript(talk="none").deal({}).counts("speech_rate") == {}
    assert BossScript(talk="public").deal({1: {**PASS, "say": "Hello."}}).counts("whisper_share") == {}


def test_each_decision_is_valid_at_once_valid_later_or_defaulted():
    game = BossScript().deal(
        {1: {**PASS, "mistakes": MISTAKE}}, INVITE, {1: made("fallback", {**PASS, "mistakes": MISTAKE})}
    )
    game.play(INVITE, {1: made("timeout", PASS)}, INVITE, {}, ABANDON).deal({1: made("forced", PASS)})
    assert [game.counts(key)[1] for key in ("first_try", "retried", "defaulted")] == [(1, 4), (1, 4), (2, 4)]


def test_calls_give_problems_cost_tokens_and_time():
    game = BossScript().call(0, problem="unreadable", cost=0.25, output=None, latency=3)
    game.call(0, problem="illegal", output=20).call(0, problem="cut_off", output=90).call(
        0, problem="cut_off", cost=0.5
    )
    assert [game.counts(key) for key in ("unreadable", "illegal", "cut_off")] == [
        {0: (n, 4)} for n in (1, 1, 2)
    ]
    assert game.values("cost") == {0: 0.75}
    assert game.values("output_tokens") == {0: (20 + 90 + 10) / 3}
    assert game.values("latency") == {0: (3 + 1 + 1 + 1) / 4}


def test_an_unknown_price_is_not_a_cost_of_nothing():
    assert BossScript().call(0, cost=0.5).call(0, cost=None).values("cost") == {}


def test_a_new_player_is_not_credited_with_what_the_last_one_did():
    game = BossScript().call(1, cost=1.0).deal({1: offer("B", 9)}, ABANDON).deal()
    game.recorded.submit(1, game.recorded.game.read_answer(offer("B", 8)))
    game.recorded.change_seat(1, seated("1", identity="another"))
    game.play({}, ABANDON).deal({1: offer("B", 3)})
    assert game.counts("first_ask") == {1: (3 / 12, 1)}
    assert game.counts("first_try")[1] == (1, 1)
    assert game.counts("cost") == {}


def test_a_person_who_gives_a_name_keeps_their_play():
    game = BossScript(players=[seated("0"), seated("human", "human", "same"), seated("2"), seated("3")])
    game.deal({1: offer("B", 9)}).recorded.change_seat(1, seated("1", "human", "same"))
    assert game.counts("first_ask") == {1: (9 / 12, 1)}


def test_a_seats_first_default_move_is_a_moment():
    script = Script("furnace", 2, rounds=1, talk="none")
    plan, dig = {"type": "plan", "action": "extract"}, {"type": "extract", "iron": 3, "coal": 3}
    moment = script.play({0: plan, 1: plan}, dig, made("timeout", dig)).moment("default_moves")
    assert (moment.seat, moment.step, moment.size) == (1, 2, 1)
