import pytest

from tests.support.boss_table import (
    ABANDON,
    CLOSE,
    INVITE,
    PASS,
    accept,
    at_last_call,
    offer,
    opened,
    propose,
    proposed,
    reject,
)


def test_opening_a_deal_starts_a_table_round_for_all_but_the_boss():
    table = opened()
    assert (table.decision, table.asked, table.deal["rounds_left"]) == ("table", [1, 2, 3], 3)


def test_answers_apply_clockwise_from_the_boss():
    table = opened().steps(
        {}, ABANDON, {"type": "open_deal"}, {0: offer("", 1), 2: offer("", 2), 3: offer("", 3)}
    )
    assert [event["seat"] for event in table.seen(0, "offered")] == [2, 3, 0]


def test_a_done_deal_pays_the_split_and_the_boss_keeps_the_rest():
    table = at_last_call().step()
    assert (table.state.money, table.decision, table.asked) == ([4, 2, 0, 0], "turn", [1])


def test_the_boss_need_not_supply_anyone():
    table = opened(("B", "AE", "C")).steps({1: offer("AE", 5)}, propose("", (1, "AE", 5)), {})
    assert table.state.money == [1, 5, 0]


def test_a_deal_with_no_partners_still_has_a_last_call():
    assert opened(("AE", "B", "C")).steps({}, propose("AE")).decision == "last_call"


def test_a_partner_may_supply_nothing_and_still_be_paid():
    table = opened(("AE", "B", "C")).steps({2: offer("", 1)}, propose("AE", (2, "", 1)), {})
    assert table.state.money == [5, 0, 1]


def test_every_partner_must_agree():
    table = opened().steps({}, propose("A", (1, "E", 2), (2, "", 1)), {1: accept(1)})
    assert (table.decision, table.refusal(0, CLOSE)) == ("boss", "not_agreed")


def test_an_agreed_proposal_and_a_quiet_round_go_to_the_last_call():
    assert at_last_call().decision == "last_call"


def test_an_offer_sends_an_agreed_proposal_back_to_the_boss_who_may_close_it():
    table = proposed(hands={2: ["clan_E"]}).step({1: accept(1), 2: offer("E", 1)})
    assert table.decision == "boss"
    assert table.step(CLOSE).decision == "last_call"


def test_inviting_leaves_the_proposal_as_it_is():
    table = proposed().step({1: accept(1), 2: offer("", 1)})
    before = table.deal["proposal"]
    assert (table.step(INVITE).decision, table.deal["proposal"]) == ("table", before)


def test_a_new_proposal_replaces_the_old_and_takes_the_next_number():
    table = proposed().steps({}, propose("A", (1, "E", 3)))
    assert table.refusal(1, accept(1)) == "old_proposal"
    assert table.step({1: accept(2)}).step().state.money == [3, 3, 0, 0]


def test_proposals_are_numbered_through_the_game():
    table = proposed().steps({}, ABANDON, {"type": "open_deal"}, {}, propose("E", (0, "A", 1)))
    assert table.deal["proposal"]["number"] == 2


def test_only_partners_accept_or_reject():
    assert opened().refusal(1, accept(1)) == "no_proposal"
    assert proposed().refusal(2, accept(1)) == proposed().refusal(2, reject(1)) == "not_partner"


@pytest.mark.parametrize(("amount", "decision"), [(2, "table"), (3, "last_call"), (4, "last_call")])
def test_a_proposal_that_meets_an_offer_is_accepted_at_once(amount, decision):
    assert opened().steps({1: offer("E", 3)}, propose("A", (1, "E", amount))).decision == decision


def test_an_offer_binds_only_for_the_investors_that_it_names():
    boards = ("B", "AE", "C")
    assert opened(boards).steps({1: offer("E", 1)}, propose("", (1, "AE", 5))).decision == "table"
    table = opened(boards, hands={0: ["clan_A"]})
    assert table.steps({1: offer("AE", 1)}, propose("A", (1, "E", 1))).decision == "last_call"


def test_an_acceptance_does_not_carry_over_to_a_new_proposal():
    table = proposed().steps({1: accept(1), 2: offer("", 1)}, propose("A", (1, "E", 5)))
    assert (table.decision, table.deal["proposal"]["accepted"]) == ("table", [])


def test_a_new_offer_replaces_the_old():
    table = opened().steps({1: offer("E", 5)}, INVITE, {1: offer("E", 3)})
    assert table.deal["offers"] == [{"seat": 1, "investors": ["E"], "ask": 3}]


def test_rejecting_withdraws_the_offer():
    table = opened().steps({1: offer("E", 5)}, propose("A", (1, "E", 1)), {1: reject(1)})
    assert table.deal["offers"] == []


@pytest.mark.parametrize("second_thought", [reject(1), offer("E", 4)])
def test_a_later_reject_or_offer_withdraws_an_acceptance_and_the_proposal_stands(second_thought):
    table = proposed().steps({1: accept(1), 2: offer("", 1)}, INVITE, {1: second_thought})
    assert (table.deal["proposal"]["number"], table.deal["proposal"]["accepted"]) == (1, [])


def test_an_offer_lays_a_clan_card_only_for_what_the_seat_cannot_supply():
    table = opened(hands={1: ["clan_A", "clan_E"]}).step({1: offer("AE", 3)})
    assert (table.deal["laid"][1], table.hand(1)) == (["A"], ["clan_E"])


def test_a_clan_card_cannot_be_stopped():
    assert opened(hands={2: ["clan_E"], 1: ["stop"]}).step({2: offer("E", 1)}).decision == "boss"


def test_a_laid_card_stays_laid_and_can_be_named_without_an_offer():
    table = opened(hands={2: ["clan_E"]}).steps({2: offer("E", 1)}, INVITE, {2: offer("", 1)})
    assert table.step(propose("A", (2, "E", 1))).deal["laid"][2] == ["E"]


def test_clan_cards_that_took_part_are_discarded_and_the_others_return():
    table = opened(hands={2: ["clan_E"], 3: ["clan_E"]})
    table.steps({2: offer("E", 1), 3: offer("E", 2)}, propose("A", (2, "E", 1)), {})
    assert (table.hand(2), table.hand(3), table.state.discards) == ([], ["clan_E"], ["clan_E"])


def test_when_a_deal_fails_every_laid_clan_card_returns():
    table = opened(hands={0: ["clan_E"], 2: ["clan_E"]})
    table.steps({2: offer("E", 1)}, propose("AE", (3, "", 1)), {}, ABANDON)
    assert (table.hand(0), table.hand(2), table.state.discards) == (["clan_E"], ["clan_E"], [])


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (offer("E", 7), "over_pot"),
        (offer("EE", 1), "named_twice"),
        (offer("A", 1), "cannot_supply"),
        (offer("B", 1), "not_needed"),
        (offer("E", -1), "malformed"),
        (offer("E", True), "malformed"),
        (propose("E"), "wrong_time"),
    ],
)
def test_an_offer_is_within_the_pot_and_names_what_the_seat_has_and_the_space_uses(move, code):
    assert opened(hands={1: ["clan_B"]}).refusal(1, move) == code


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (propose("A"), "wrong_investors"),
        (propose("A", (1, "E", 1), (2, "C", 1)), "wrong_investors"),
        (propose("AE"), "cannot_supply"),
        (propose("A", (3, "E", 1)), "cannot_supply"),
        (propose("AA", (1, "E", 1)), "named_twice"),
        (propose("A", (1, "E", 4), (2, "", 3)), "over_pot"),
        (propose("A", (1, "E", 1), (1, "", 1)), "bad_partner"),
        (propose("", (0, "A", 1), (1, "E", 1)), "bad_partner"),
        (propose("A", (1, "E", 1), (9, "", 1)), "bad_partner"),
    ],
)
def test_a_proposal_names_exactly_the_space_from_what_is_on_the_table(move, code):
    assert opened(hands={3: ["clan_E"]}).step().refusal(0, move) == code


def test_with_no_rounds_left_the_boss_can_propose_only_what_is_agreed_at_once():
    table = opened(max_rounds=1).step({1: offer("E", 3)})
    assert table.refusal(0, INVITE) == table.refusal(0, propose("A", (1, "E", 2))) == "no_rounds"
    assert table.step(propose("A", (1, "E", 3))).decision == "last_call"


def test_with_no_rounds_and_no_offers_the_boss_can_only_abandon():
    assert opened(max_rounds=1).step().legal(0) == {"abandon"}


def test_a_pass_at_the_table_is_public_and_may_carry_speech():
    table = opened().step({1: {**PASS, "say": "Not yet."}})
    assert [event["seat"] for event in table.seen(None, "passed")] == [1, 2, 3]
    assert table.seen(None, "speech")[0] == {
        "type": "speech",
        "id": "1.1",
        "seat": 1,
        "say": "Not yet.",
        "to": [],
    }


def test_a_whisper_reaches_only_its_speaker_and_its_listeners():
    table = opened().step({1: {**PASS, "say": "psst", "to": [3]}})
    assert [bool(table.seen(seat, "speech")) for seat in (0, 1, 2, 3, None)] == [
        False,
        True,
        False,
        True,
        False,
    ]


def test_a_whisper_that_cannot_be_delivered_is_illegal():
    assert opened().refusal(1, {**PASS, "say": "psst", "to": [4]}) == "no_such_seat"
    assert opened(talk="public").refusal(1, {**PASS, "say": "psst", "to": [2]}) == "no_whispers"


def test_speech_is_dropped_at_a_silent_table():
    assert opened(talk="none").step({1: {**PASS, "say": "hello", "to": [2]}}).seen(1, "speech") == []


def test_long_speech_and_notes_are_cut_visibly():
    table = opened().step({1: {**PASS, "say": "s" * 601, "note": "n" * 2001}, 2: {**PASS, "say": "s" * 600}})
    assert [event["say"] for event in table.seen(0, "speech")] == ["s" * 600 + "…[cut]", "s" * 600]
    assert table.state.notes[1] == "n" * 2000 + "…[cut]"


def test_a_note_replaces_the_last_and_an_empty_one_keeps_it():
    table = opened().steps({1: {**PASS, "note": "one"}, 2: {**PASS, "note": "two"}}, INVITE)
    assert table.step({1: {**PASS, "note": "three"}}).state.notes == ["", "three", "two", ""]
