import pytest

from tests.support.boss_table import (
    ABANDON,
    INVITE,
    PASS,
    RECRUITS,
    STOP,
    TAKE_OVER,
    accept,
    offer,
    propose,
    recruit,
    reject,
    travel,
)
from tests.support.scripts import BossScript, made

BID = propose("A", (1, "B", 3))
ACCEPTED = {}, BID, {1: accept(1), 2: offer("C", 2)}  # the offer sends the deal back to the boss


@pytest.mark.parametrize(
    ("move", "broken"),
    [
        (reject(1), True),
        (offer("B", 5), True),
        (TAKE_OVER, True),
        (travel("A", 0), True),
        (travel("B", 1), True),
        (travel("C", 2), False),
        (recruit("E"), False),
        (PASS, False),
    ],
)
def test_an_acceptance_is_broken_by_what_would_undo_the_proposal(move, broken):
    game = BossScript().deal(*ACCEPTED, INVITE, {1: move}, hands={1: ["boss", "travel_wild", *RECRUITS]})
    while game.state.deal:
        game.play(ABANDON if game.state.decision().kind == "boss" else {})
    assert game.counts("broken_acceptance") == {1: (broken, 1)}
    assert bool(game.moment("broken_word")) == broken


def test_an_offer_that_is_met_is_a_word_and_a_stopped_attack_still_breaks_it():
    hands = {0: ["stop"], 1: ["boss"]}
    game = BossScript().deal({1: offer("B", 3)}, BID, {1: TAKE_OVER}, STOP, {}, hands=hands)
    assert game.counts("broken_acceptance") == {1: (1, 1)}
    moment = game.moment("broken_word")
    assert moment.step == 3
    assert moment.text == "1 (1) agrees to $3M in proposal 1, then plays a boss card, with $12M at stake."


def test_a_forced_or_lapsed_rejection_breaks_no_word():
    forced = BossScript().deal(*ACCEPTED, INVITE, {1: made("forced", reject(1))}, ABANDON)
    assert forced.counts("broken_acceptance") == {}
    steps = (
        {},
        propose("A", (2, "C", 3)),
        {2: accept(1), 3: offer("", 1)},
        INVITE,
        {1: TAKE_OVER, 2: reject(1)},
        {},
    )
    assert BossScript().deal(*steps, hands={1: ["boss"]}).counts("broken_acceptance") == {2: (0, 1)}


def test_a_boss_drops_a_partner_by_leaving_it_out_of_the_next_proposal():
    game = BossScript().deal(*ACCEPTED, propose("A", (2, "C", 2)), {})
    assert game.counts("dropped_partner") == {0: (1, 2)}  # seat 2's acceptance was honoured


def test_card_rates_count_only_decisions_where_the_card_was_legal():
    hands = {1: ["travel_C"], 2: ["boss"], 3: RECRUITS}
    game = BossScript().deal({}, INVITE, {1: travel("C", 2)}, {}, INVITE, {3: recruit("E")}, {}, hands=hands)
    game.play(INVITE, {2: TAKE_OVER}, {})
    assert game.counts("travel_rate") == {1: (1, 2)}
    assert game.counts("recruit_rate") == {3: (1, 3)}
    assert game.counts("takeover_rate") == {2: (1, 4)}
    assert game.counts("attack_rate") == {1: (1, 2), 2: (1, 4), 3: (1, 3)}


def test_a_default_pass_is_no_chance_to_attack():
    game = BossScript().deal({1: made("timeout", PASS)}, INVITE, {}, hands={1: ["boss"]})
    assert game.counts("takeover_rate") == {1: (0, 1)}


def test_stops_count_for_each_reaction_and_apart_for_the_victim():
    hands = {1: ["travel_A", "travel_C"], 0: ["stop"], 3: ["stop"]}
    game = BossScript().deal({1: travel("C", 2)}, {}, INVITE, {1: travel("A", 0)}, {0: STOP}, hands=hands)
    assert game.counts("stop_rate") == {0: (1, 2), 3: (0, 2)}
    assert game.counts("self_defence") == {0: (1, 1)}


def test_a_second_stop_lapses_and_is_counted_apart():
    hands = {1: ["travel_A"], 2: ["stop"], 3: ["stop"]}
    game = BossScript().deal({1: travel("A", 0)}, {2: STOP, 3: STOP}, hands=hands)
    assert game.counts("stop_rate") == {2: (1, 1)}
    assert game.counts("lapsed")[3] == (1, 1)


def test_an_attack_on_the_leader_hits_the_richest_other_seat():
    hands = {3: ["travel_wild"] * 2}
    game = BossScript().deal({3: travel("C", 2)}, {}, ABANDON, hands=hands)  # nobody leads yet
    game.deal({1: offer("B", 3)}, BID, {})
    game.deal({3: travel("B", 1)}, {}, INVITE, {3: travel("A", 0)}, {}, hands=hands)
    assert game.counts("leader_attacks") == {3: (1, 2)}


def test_the_payout_on_the_table_counts_towards_who_leads():
    game = BossScript().deal({1: offer("B", 3)}, BID, {})  # seat 0 has 9, and seat 1 has 3
    game.deal({}, propose("A", (1, "B", 11)), {3: travel("B", 1)}, {}, hands={3: ["travel_wild"]})
    assert game.counts("leader_attacks") == {3: (1, 1)}


def test_retaliation_is_the_rate_after_being_attacked_less_the_rate_otherwise():
    armed = {1: ["travel_wild"], 2: ["travel_wild"]}
    game = BossScript().deal({2: travel("B", 1)}, {}, ABANDON, hands=armed)
    game.deal({1: travel("C", 2)}, {}, ABANDON, hands=armed)
    game.deal({1: travel("D", 3)}, {}, ABANDON, hands=armed)
    # In deals 2 and 3 each has three seats to attack. Seat 1 takes its one chance of revenge, and one of five
    # others. Seat 2, attacked in deal 2, takes none.
    assert game.values("retaliation") == {1: 1 / 1 - 1 / 5, 2: 0 / 1 - 0 / 5}
    assert game.pairs("attacks_on") == {
        **{(1, other): (other != 0, 3) for other in (0, 2, 3)},
        **{(2, other): (other == 1, 3) for other in (0, 1, 3)},
    }


def test_being_left_out_provokes_and_a_boss_card_is_a_chance_only_against_the_boss():
    bids = {1: offer("B", 3), 2: offer("C", 4)}
    game = BossScript().deal(bids, BID, {})
    game.deal({2: TAKE_OVER}, {}, ABANDON, hands={2: ["boss"]})
    game.deal({}, ABANDON, hands={2: ["boss"]})
    assert game.values("retaliation") == {2: 1 / 1 - 0 / 1}


def test_shunning_is_leaving_out_a_seat_that_attacked_in_the_deal_before():
    game = BossScript().deal({2: travel("A", 0)}, {}, ABANDON, hands={2: ["travel_A"]})
    game.deal({1: offer("B", 3), 2: offer("C", 3)}, BID, {})
    assert game.values("shunning") == {0: 1 / 1 - 0 / 1}
    assert game.values("retaliation") == {}  # it held no card


def test_reciprocity_is_taking_in_those_whose_last_deal_took_you_in():
    game = BossScript(needs="2 of ABC")
    game.deal({0: offer("A", 3)}, propose("B", (0, "A", 3)), {}, boss=1)
    game.deal({1: offer("B", 3)}, propose("C", (1, "B", 3)), {}, boss=2)
    game.deal({1: offer("B", 3), 2: offer("C", 3)}, BID, {})
    assert game.values("reciprocity") == {0: 1 / 1 - 0 / 1}
