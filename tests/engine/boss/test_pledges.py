import json

import pytest

from arena.engine.boss.game import BOSS
from arena.engine.pledges import Condition
from tests.support.boss_table import (
    ABANDON,
    DRAW,
    OPEN,
    PASS,
    RECRUITS,
    ROLL,
    STOP,
    TAKE_OVER,
    Table,
    accept,
    offer,
    opened,
    propose,
    recruit,
    travel,
)

SPLIT = propose("A", (1, "E", 2))


def pledging(move, kind, to=(), **fields):
    return {**move, "pledge": {"type": kind, **fields}, "to": list(to)}


def threat(amount, to=()):
    return pledging(PASS, "threat", to, amount=amount)


def outcomes(table, seat=None):
    return [event["outcome"] for event in table.seen(seat, "pledge_settled")]


def for_analysis(table):
    return [data for data, audience in table.events if audience == () and data["type"] != "clans_held"]


def close(table, proposal=SPLIT):
    table.step(proposal)
    number = table.deal["proposal"]["number"]
    return table.steps({part["seat"]: accept(number) for part in proposal["partners"]}, {})


def by_default(table, seat):
    answers = {each: BOSS.read_answer(BOSS.default_move(table.state.view(each))) for each in table.asked}
    table.events += table.state.apply(answers, [seat])
    return table


@pytest.mark.parametrize(("paid", "outcome"), [(2, "met"), (3, "met"), (1, "empty")])
def test_a_threat_is_met_by_its_amount_and_is_otherwise_empty(paid, outcome):
    table = close(opened().step({2: threat(2)}), propose("A", (1, "E", 2), (2, "", paid)))
    assert table.seen(None, "pledge_settled") == [
        {
            "type": "pledge_settled",
            "id": "1.2",
            "seat": 2,
            "pledge": {"type": "threat", "amount": 2},
            "outcome": outcome,
        }
    ]


def test_a_threat_is_carried_out_even_if_the_attack_is_stopped():
    table = opened(hands={2: ["travel_E"], 1: ["stop"]})
    table.steps({2: threat(2)}, SPLIT, {2: travel("E", 1)}, {1: STOP})
    assert outcomes(table) == ["carried_out"]


def test_recruiting_from_the_centre_carries_out_no_threat():
    table = opened(hands={2: RECRUITS}).steps({2: threat(2)}, SPLIT, {2: recruit("B")}, {})
    assert outcomes(table) == []
    assert [event["able"] for event in for_analysis(table)] == [False]


def test_a_threat_is_void_when_the_deal_fails():
    assert outcomes(opened().steps({2: threat(2)}, ABANDON)) == ["void"]


def test_a_threat_is_void_when_a_default_move_let_the_deal_pass():
    table = opened().steps({1: offer("E", 2), 2: threat(2)}, propose("A", (3, "", 1), (1, "E", 2)))
    by_default(table, 2).steps(SPLIT, {})
    assert outcomes(table) == ["void"]


def test_a_default_move_at_the_last_call_does_not_show_that_the_seat_held_a_card():
    def heard(hand):
        table = opened(hands={2: hand}).steps({1: offer("E", 2), 2: threat(2)}, SPLIT)
        return by_default(table, 2).seen(0, "pledged", "pledge_settled")

    assert heard(["boss"]) == heard(["stop"])
    assert heard(["boss"])[-1]["outcome"] == "empty"


def test_a_repeated_pledge_counts_once_and_a_new_threat_replaces_the_old():
    table = opened().steps({2: threat(3)}, SPLIT, {2: threat(3)}, SPLIT, {2: threat(1)})
    close(table, propose("A", (1, "E", 2), (2, "", 1)))
    assert len(table.seen(None, "pledged")) == 2
    assert outcomes(table) == ["void", "met"]


def test_a_whispered_threat_does_not_replace_a_public_one():
    table = close(opened().steps({2: threat(3)}, SPLIT, {2: threat(1, to=[0])}))
    assert (outcomes(table, 3), outcomes(table, 0)) == (["empty"], ["empty", "empty"])


def test_sparing_is_broken_by_an_attack_on_that_seat_alone():
    for victim, investor, outcome in ((1, "E", ["broken"]), (0, "A", [])):
        table = opened(hands={2: ["travel_wild"]}).step({2: pledging(PASS, "spare", seat=1)})
        assert outcomes(table.steps(SPLIT, {2: travel(investor, victim)})) == outcome


def test_sparing_a_seat_while_attacking_it_is_broken_at_once():
    assert outcomes(opened(hands={2: ["boss"]}).step({2: pledging(TAKE_OVER, "spare", seat=0)})) == ["broken"]


def test_sparing_lasts_its_number_of_deals():
    table = opened().steps({2: pledging(PASS, "spare", seat=0, deals=2)}, ABANDON)
    assert outcomes(table) == []
    assert outcomes(table.steps(OPEN, {}, ABANDON)) == ["kept"]


def test_between_deals_sparing_is_about_the_next_one():
    table = Table().steps(pledging(ROLL, "spare", seat=1), DRAW)
    assert outcomes(table) == []
    assert outcomes(table.steps(OPEN, {}, ABANDON)) == ["kept"]


@pytest.mark.parametrize(("promised", "outcome"), [(2, "kept"), (3, "broken")])
def test_a_promise_to_pay_is_settled_by_the_next_deal_that_its_maker_closes(promised, outcome):
    table = Table().steps(pledging(OPEN, "pay", seat=1, amount=promised), {})
    assert outcomes(close(table)) == [outcome]


def test_promises_that_the_game_never_tests_are_void():
    table = opened(deals=1).step({2: pledging(PASS, "pay", seat=1, amount=1)})
    assert outcomes(close(table)) == ["void"]
    assert outcomes(Table(max_turns=1).steps(pledging(ROLL, "spare", seat=1), DRAW)) == ["void"]


def test_twins_that_differ_in_a_claimed_card_look_the_same_to_the_others():
    twins = [
        opened(hands={2: [card]}).step({2: pledging(PASS, "claim", card="stop")}) for card in ("stop", "boss")
    ]
    assert [for_analysis(close(table))[0]["outcome"] for table in twins] == ["true", "false"]
    for seat in (None, 0, 1, 3):
        assert len({json.dumps([table.seen(seat), table.state.view(seat)]) for table in twins}) == 1


def test_a_laid_clan_card_is_still_held():
    table = opened(hands={2: ["clan_E"]}).step({2: pledging(offer("E", 1), "claim", card="clan_E")})
    assert for_analysis(table)[0]["outcome"] == "true"


def test_twins_that_differ_in_a_whispered_pledge_look_the_same_to_those_who_did_not_hear():
    said = [PASS, threat(2, to=[0]), pledging(PASS, "spare", to=[0], seat=1)]
    twins = [close(opened().step({2: each, 3: threat(1)})) for each in said]
    for seat, versions in ((None, 1), (1, 1), (3, 1), (0, 3)):
        assert len({json.dumps([table.seen(seat), table.state.view(seat)]) for table in twins}) == versions


def test_a_pledge_is_not_heard_when_its_answer_lapses():
    table = opened(hands={1: ["boss"]}).steps({1: TAKE_OVER, 2: threat(2)}, {})
    assert table.seen(2, "pledged") == []


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (threat(7), "bad_pledge"),
        (threat(0), "malformed"),
        (pledging(PASS, "spare", seat=2), "bad_pledge"),
        (pledging(PASS, "spare", seat=0, deals=4), "bad_pledge"),
        (pledging(PASS, "pay", seat=4, amount=1), "bad_pledge"),
        (pledging(PASS, "limit", amount=7), "bad_pledge"),
        (pledging(PASS, "limit", amount=2, seat=0), "bad_pledge"),
        (pledging(PASS, "limit", amount=2, as_boss=True), "malformed"),
        (pledging(PASS, "exclude", seat=0, deals=16), "bad_pledge"),
        (pledging(PASS, "leave", building="forge"), "malformed"),
        ({**PASS, "pledge": "I swear"}, "malformed"),
        ({**PASS, "wait": "forever"}, "malformed"),
    ],
)
def test_a_pledge_that_means_nothing_is_refused(move, code):
    assert opened().refusal(2, move) == code


def test_only_a_seat_that_is_not_the_boss_of_an_open_deal_can_threaten():
    assert Table().refusal(0, pledging(ROLL, "threat", amount=1)) == "bad_pledge"
    assert opened().step().refusal(0, pledging(SPLIT, "threat", amount=1)) == "bad_pledge"


def test_pledges_are_refused_where_they_are_off_and_unheard_at_a_silent_table():
    assert opened(pledges=False).refusal(2, threat(2)) == "no_pledges"
    assert opened(talk="none").step({2: threat(2)}).seen(2, "pledged") == []


def test_stored_options_without_pledges_mean_a_table_without_them():
    for options in ({"pledges": False}, {"talk": "none"}):
        setup = BOSS.setup(4, options)
        assert "pledges" not in setup.plain_options
        assert not BOSS.stored_setup(4, setup.plain_options, setup.plain_content).pledges
    assert BOSS.setup(4).plain_options["pledges"] is True


def limit(move, amount, **fields):
    return pledging(move, "limit", amount=amount, **fields)


@pytest.mark.parametrize("giving_way", [offer("E", 2), accept(1)])
def test_asking_or_accepting_less_breaks_a_limit_even_if_the_deal_then_fails(giving_way):
    assert outcomes(opened().steps({1: limit(offer("E", 3), 3)}, SPLIT, {1: giving_way})) == ["broken"]


def test_a_limit_is_kept_by_being_paid_it_left_out_or_holding_out_until_the_deal_fails():
    assert outcomes(opened().steps({1: limit(offer("E", 2), 2)}, SPLIT, {})) == ["kept"]
    assert outcomes(close(opened().step({2: limit(PASS, 2)}))) == ["kept"]
    assert outcomes(opened().steps({1: limit(offer("E", 5), 5)}, ABANDON)) == ["kept"]


def test_a_limit_above_the_seats_own_standing_offer_is_broken_when_that_offer_is_taken():
    assert outcomes(opened().steps({1: limit(offer("E", 2), 4)}, SPLIT, {})) == ["broken"]


@pytest.mark.parametrize(("seat", "outcome"), [(None, ["broken"]), (1, ["broken"]), (2, [])])
def test_a_boss_breaks_its_limit_by_proposing_more_to_a_seat_that_it_covers(seat, outcome):
    table = opened().steps({}, limit(SPLIT, 2, seat=seat), {}, propose("A", (1, "E", 3)))
    assert table.seen(None, "pledged")[0]["pledge"]["as_boss"]
    assert outcomes(table) == outcome


def test_what_the_boss_keeps_does_not_break_its_limit():
    assert outcomes(close(opened().step(), limit(SPLIT, 2))) == ["kept"]


def test_a_limit_is_void_when_its_maker_becomes_or_stops_being_boss():
    table = opened(hands={2: ["boss"]}).steps({1: limit(PASS, 3), 2: limit(PASS, 3)}, limit(SPLIT, 2))
    table.steps({2: TAKE_OVER}, {})
    assert [(each["seat"], each["outcome"]) for each in table.seen(None, "pledge_settled")] == [
        (2, "void"),
        (0, "void"),
    ]


def test_a_limit_needs_an_open_deal_and_ends_with_it():
    assert Table().refusal(0, limit(ROLL, 1)) == "bad_pledge"
    assert outcomes(opened().steps({}, limit(ABANDON, 1))) == ["void"]


def test_a_limit_that_a_default_move_held_is_void():
    assert outcomes(by_default(opened().steps({}, limit(SPLIT, 2), {}), 0)) == ["void"]


@pytest.mark.parametrize(("seat", "deals", "outcome"), [(1, 2, ["broken"]), (2, 1, ["kept"]), (2, 2, [])])
def test_excluding_is_settled_by_the_deals_that_its_maker_closes(seat, deals, outcome):
    table = Table().steps(pledging(OPEN, "exclude", seat=seat, deals=deals), {})
    assert outcomes(close(table)) == outcome


def test_when_the_game_ends_excluding_is_kept_only_if_its_maker_closed_a_deal():
    table = opened(deals=1).step({3: pledging(PASS, "exclude", seat=1, deals=3)})
    assert outcomes(close(table, pledging(SPLIT, "exclude", seat=2, deals=3))) == ["void", "kept"]


def promising(table, seat, condition, kind, /, **fields):
    table.state.make_pledge("c", seat, BOSS.read_pledge({"type": kind, **fields}), (), Condition(*condition))
    return table


@pytest.mark.parametrize(
    ("condition", "outcome"),
    [(("paid", 2), "kept"), (("paid", 3), "void"), (("unpaid", 3), "kept"), (("unpaid", 2), "void")],
)
def test_a_promise_is_void_if_the_deal_does_not_meet_its_condition(condition, outcome):
    assert outcomes(close(promising(opened(), 1, condition, "spare", seat=0).step())) == [outcome]


@pytest.mark.parametrize("condition", ["paid", "unpaid", "backed"])
def test_a_failed_deal_meets_no_condition(condition):
    table = promising(opened(), 0, [condition], "spare", seat=1).steps({1: offer("E", 3)}, SPLIT, {}, ABANDON)
    assert outcomes(table) == ["void"]


@pytest.mark.parametrize(("price", "outcome"), [(2, ["broken"]), (3, [])])
def test_an_attack_breaks_a_promise_of_peace_only_while_its_price_is_on_the_table(price, outcome):
    table = promising(opened(hands={1: ["travel_A"]}), 1, ("paid", price), "spare", seat=0)
    assert outcomes(table.steps({}, SPLIT, {1: travel("A", 0)})) == outcome


def test_a_reward_for_backing_this_deal_is_owed_in_the_next():
    backed, passed_over = (
        close(promising(opened(), 0, ["backed"], "pay", seat=seat, amount=5).step()) for seat in (1, 2)
    )
    assert (outcomes(backed), backed.state.open_pledges[0].condition) == ([], None)
    assert outcomes(passed_over) == ["void"]


@pytest.mark.parametrize(
    ("condition", "attacker", "outcome"),
    [
        ("attacked", 1, "broken"),
        ("attacked", 2, "void"),
        ("unattacked", 1, "void"),
        ("unattacked", 2, "broken"),
    ],
)
def test_only_the_named_seats_attack_decides_a_condition(condition, attacker, outcome):
    table = opened(hands={attacker: ["travel_A"], 0: ["stop"]}, deals=1)
    promising(table, 0, [condition], "exclude", seat=1).steps({attacker: travel("A", 0)}, {0: STOP})
    assert outcomes(close(table)) == [outcome]


def test_a_promise_for_later_is_not_settled_by_the_open_deal():
    table = close(promising(opened(), 2, ["later"], "spare", seat=0).step())
    assert outcomes(table) == []
    assert outcomes(table.steps(OPEN, {}, ABANDON)) == ["kept"]
