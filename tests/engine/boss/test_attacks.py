import pytest

from tests.support.boss_table import (
    ABANDON,
    INVITE,
    PASS,
    RECRUITS,
    STOP,
    TAKE_OVER,
    accept,
    at_last_call,
    offer,
    opened,
    propose,
    proposed,
    recruit,
    reject,
    travel,
)

NO_CENTRE = ("AB", "E", "CF", "D")


def test_a_travelling_board_is_out_for_this_turn_only():
    table = opened(hands={2: ["travel_E"]}).steps({2: travel("E", 1)}, {})
    assert table.refusal(0, propose("A", (1, "E", 1))) == "cannot_supply"
    assert table.steps(ABANDON, {"type": "open_deal"}).deal["supply"][1] == ["E"]


def test_travel_on_a_laid_clan_card_discards_both():
    table = opened(hands={2: ["clan_E"], 0: ["travel_E"]}).steps(
        {2: offer("E", 1)}, travel("E", 2, "clan"), {}
    )
    assert (table.deal["laid"][2], sorted(table.state.discards)) == ([], ["clan_E", "travel_E"])


def test_the_matching_travel_card_is_spent_before_a_wild():
    table = opened(hands={2: ["travel_wild", "travel_E"]}).steps({2: travel("E", 1)}, {})
    assert table.hand(2) == ["travel_wild"]


def test_a_wild_names_any_investor_and_other_travel_cards_only_their_own():
    table = opened(hands={2: ["travel_wild"], 3: ["travel_A"]})
    assert table.refusal(3, travel("E", 1)) == "no_card"
    assert table.steps({2: travel("E", 1)}, {}).deal["away"] == ["E"]


def test_ones_own_board_is_a_target_and_one_in_the_centre_or_away_is_not():
    table = opened(hands={0: ["travel_wild"] * 2}).step()
    assert table.refusal(0, travel("B", 1)) == "no_target"
    assert table.steps(travel("A", 0), {}).deal["away"] == ["A"]
    assert table.refusal(0, travel("A", 0)) == "no_target"


def test_a_clan_card_stands_in_for_a_travelling_investor():
    table = opened(hands={1: ["clan_E"], 2: ["travel_E"]}).steps({2: travel("E", 1)}, {}, INVITE)
    assert table.step({1: offer("E", 2)}).deal["supply"][1] == ["E"]


def test_recruiting_takes_three_cards():
    assert opened(hands={2: ["recruit"] * 2}).refusal(2, recruit("B")) == "no_card"


def test_recruiting_takes_from_the_centre_while_a_board_lies_there():
    table = opened(hands={2: RECRUITS})
    assert table.refusal(2, recruit("E")) == "no_target"
    assert table.steps({2: recruit("B")}, {}).state.boards[2] == {"B", "C"}


def test_with_an_empty_centre_recruiting_takes_from_another_seat_and_never_oneself():
    table = opened(NO_CENTRE, hands={2: RECRUITS})
    assert table.refusal(2, recruit("C")) == "no_target"
    assert table.steps({2: recruit("E")}, {}).state.view()["boards"][1:3] == [[], ["C", "E", "F"]]


def test_a_travelling_board_stays_out_under_its_new_owner():
    table = opened(NO_CENTRE, hands={2: ["travel_E"], 3: RECRUITS}).steps(
        {2: travel("E", 1), 3: recruit("E")}, {}, {}
    )
    assert (table.state.boards[3], table.deal["supply"][3]) == ({"D", "E"}, ["D"])


def test_a_seat_with_both_supplies_the_board_and_keeps_the_card():
    table = opened(NO_CENTRE, hands={2: ["clan_E", *RECRUITS]}).steps({2: offer("E", 1)}, INVITE)
    table.steps({2: recruit("E")}, {}, propose("A", (2, "E", 1)), {})
    assert (table.state.money, table.hand(2)) == ([5, 0, 1, 0], ["clan_E"])


def test_a_boss_card_ends_the_offers_and_the_proposal_and_leaves_played_cards_in_force():
    table = opened(hands={2: ["clan_E", "boss"], 3: ["travel_D"]})
    table.steps({2: offer("E", 4), 3: travel("D", 3)}, {}, propose("A", (2, "E", 1)), {2: TAKE_OVER}, {})
    deal = table.deal
    assert (table.decision, deal["boss"], deal["offers"], deal["proposal"]) == ("boss", 2, [], None)
    assert (deal["laid"][2], deal["away"]) == (["E"], ["D"])


def test_the_last_boss_card_counts():
    table = opened(hands={2: ["boss"], 0: ["boss"]}).steps({2: TAKE_OVER}, {}, INVITE, {0: TAKE_OVER}, {})
    assert table.deal["boss"] == 0


@pytest.mark.parametrize(
    "ending", [[ABANDON], [propose("", (0, "A", 1), (1, "E", 1)), {0: accept(1), 1: accept(1)}, {}]]
)
def test_after_a_takeover_the_next_turn_goes_to_the_new_boss_left(ending):
    table = opened(hands={2: ["boss"]}).steps({2: TAKE_OVER}, {}, *ending)
    assert (table.decision, table.asked) == ("turn", [3])


def test_a_stopped_recruit_set_loses_all_three_cards():
    table = opened(hands={2: RECRUITS, 1: ["stop"]}).steps({2: recruit("B")}, {1: STOP})
    assert (table.hand(2), table.state.boards[2]) == ([], {"C"})
    assert table.state.discards == [*RECRUITS, "stop"]


def test_stop_cannot_be_stopped():
    table = opened(hands={2: ["boss", "stop"], 1: ["stop"]}).steps({2: TAKE_OVER}, {1: STOP})
    assert (table.decision, table.deal["boss"], table.hand(2)) == ("boss", 0, ["stop"])


def test_only_other_seats_with_a_stop_are_asked_to_react():
    table = opened(hands={2: ["boss", "stop"], 0: ["stop"]}).step({2: TAKE_OVER})
    assert (table.decision, table.asked, table.state.view(1)["asked"]) == ("reaction", [0], None)


def test_of_several_stops_only_the_first_clockwise_is_spent_and_heard():
    table = opened(hands={2: ["boss"], 1: ["stop"], 3: ["stop"]}).step({2: TAKE_OVER, 3: PASS})
    table.step({1: {**STOP, "say": "mine"}, 3: {**STOP, "say": "no"}})
    assert (table.hand(1), table.hand(3)) == (["stop"], [])
    assert [event["say"] for event in table.seen(0, "speech")] == ["no"]
    assert (len(table.seen(1, "lapsed")), table.seen(0, "lapsed")) == (1, [])


def test_nothing_shows_who_was_asked_in_a_window():
    def seen_by_seat_1(hand_of_seat_3):
        table = at_last_call(hands={2: ["travel_D"], 3: hand_of_seat_3})
        chatty = {**PASS, "say": "I pass"}
        table.step({2: travel("D", 3), **({3: chatty} if 3 in table.asked else {})})
        table.step({3: chatty} if 3 in table.asked else {}).step()
        return table.seen(1), table.state.view(1)

    assert seen_by_seat_1(["stop", "boss"]) == seen_by_seat_1(["clan_B", "recruit"])


def test_only_seats_that_could_attack_are_asked_at_the_last_call():
    hands = {0: ["boss"], 1: ["travel_B", "recruit", "stop"], 2: ["travel_A"], 3: RECRUITS}
    assert at_last_call(hands=hands).asked == [2, 3]


def test_a_stopped_attack_in_a_table_round_still_sends_the_deal_back_to_the_boss():
    table = proposed(hands={2: ["boss"], 0: ["stop"]}).steps({1: accept(1), 2: TAKE_OVER}, {0: STOP})
    assert (table.decision, "close" in table.legal(0)) == ("boss", True)


def test_an_attack_that_leaves_the_proposal_standing_repeats_the_last_call():
    table = at_last_call(hands={2: ["boss"], 0: ["stop"]}).steps({2: TAKE_OVER}, {0: STOP})
    assert table.decision == "last_call"
    assert table.step().state.money == [4, 2, 0, 0]


def test_a_proposal_falls_when_an_investor_leaves_and_a_card_in_hand_does_not_save_it():
    table = at_last_call(hands={1: ["clan_E"], 2: ["travel_E"]}).steps({2: travel("E", 1)}, {})
    assert (table.decision, table.deal["proposal"]) == ("boss", None)


def test_a_proposal_falls_when_its_board_is_recruited():
    table = at_last_call(NO_CENTRE, hands={3: RECRUITS}).steps({3: recruit("A")}, {})
    assert table.deal["proposal"] is None


def test_after_its_own_attack_the_boss_decides_again():
    assert opened(hands={0: RECRUITS}).steps({}, recruit("B"), {}).asked == [0]


def test_an_attack_adds_a_round_only_if_it_takes_effect():
    hands = {2: RECRUITS, 1: ["stop"]}
    assert opened(hands=hands).steps({2: recruit("B")}, {}).deal["rounds_left"] == 4
    assert opened(hands=hands).steps({2: recruit("B")}, {1: STOP}).deal["rounds_left"] == 3


@pytest.mark.parametrize(("max_rounds", "left"), [(1, 2), (2, 2), (4, 4)])
def test_a_new_boss_has_at_least_two_rounds(max_rounds, left):
    table = opened(hands={2: ["boss"]}, max_rounds=max_rounds).steps({2: TAKE_OVER}, {})
    assert table.deal["rounds_left"] == left


def test_later_answers_stay_sealed_during_a_reaction():
    def seen_by_the_boss(sealed):
        table = opened(hands={1: ["travel_A"], 2: ["clan_E"]}).step({1: travel("A", 0), 2: sealed})
        return table.seen(0), table.state.view(0)

    assert seen_by_the_boss(offer("E", 1, say="cheap")) == seen_by_the_boss(PASS)


def test_a_boss_card_lapses_all_later_answers_which_keep_their_cards_and_notes():
    table = opened(hands={1: ["boss"], 2: ["clan_E"], 3: ["boss"]})
    table.steps({1: TAKE_OVER, 2: offer("E", 1, say="cheap", note="remember"), 3: TAKE_OVER}, {})
    assert (table.deal["boss"], table.hand(2), table.hand(3)) == (1, ["clan_E"], ["boss"])
    assert (table.state.notes[2], table.seen(2, "lapsed")[0]["reason"]) == ("remember", "new_boss")
    assert [event["seat"] for event in table.seen(0, "passed", "speech", "lapsed")] == [2, 3]


def test_an_offer_lapses_rather_than_lay_a_card_that_it_did_not_need():
    table = opened(("A", "C", "E"), hands={1: ["travel_E"], 2: ["clan_E"]})
    table.steps({1: travel("E", 2), 2: offer("E", 2)}, {})
    assert (table.hand(2), table.deal["offers"]) == (["clan_E"], [])


def test_a_recruit_lapses_when_its_board_has_changed_hands():
    table = opened(NO_CENTRE, hands={2: RECRUITS, 3: RECRUITS}).steps({2: recruit("E"), 3: recruit("E")}, {})
    assert (table.decision, table.hand(3), table.state.owner("E")) == ("boss", RECRUITS, 2)


def test_a_second_travel_card_on_the_same_board_lapses():
    table = opened(hands={2: ["travel_E"], 3: ["travel_E"]}).steps({2: travel("E", 1), 3: travel("E", 1)}, {})
    assert (table.hand(3), table.seen(3, "lapsed")[0]["reason"]) == (["travel_E"], "no_longer_legal")


@pytest.mark.parametrize("lapsing", [reject(1), offer("E", 5)])
def test_a_lapsed_offer_or_reject_still_withdraws_in_public(lapsing):
    table = opened(("A", "C", "E"), hands={1: ["travel_E"]}).steps(
        {2: offer("E", 4)}, propose("A", (2, "E", 1))
    )
    table.steps({1: travel("E", 2), 2: lapsing}, {})
    assert (table.deal["offers"], table.seen(0, "withdrew")[0]["seat"]) == ([], 2)


def test_an_answer_that_lapses_at_the_last_call_leaves_no_public_trace():
    table = at_last_call(hands={2: ["boss"], 3: ["boss"]})
    table.events.clear()
    table.steps({2: TAKE_OVER, 3: TAKE_OVER}, {})
    assert [event["type"] for event in table.seen(1)] == ["attacked", "attack_landed", "proposal_fell"]
