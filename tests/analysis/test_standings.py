import json
import random
from dataclasses import replace

import pytest

from arena.analysis.standings import standings
from tests.support.results import in_blocks, match, move, outage, paid_call


def rows_of(matches, game="ledger"):
    return {row["name"]: row for row in standings(matches).as_json()["games"][game]}


def test_a_shared_first_place_is_split_and_the_mean_score_is_plain():
    rows = rows_of([match("abc", [5, 5, 1]), match("abc", [90, 2, 8])])
    assert [(name, row["matches"], row["wins"], row["mean_score"]) for name, row in rows.items()] == [
        ("a", 2, 1.5, 47.5),
        ("b", 2, 0.5, 3.5),
        ("c", 2, 0, 4.5),
    ]


def test_share_of_money_weighs_short_and_long_matches_alike_and_only_where_the_game_says():
    scores = ([3, 1, 0], [100, 100, 200], [0, 0, 0])
    assert rows_of([match("abc", each, game="boss") for each in scores], "boss")["a"][
        "score_share"
    ] == pytest.approx((3 / 4 + 1 / 4) / 2)
    assert rows_of([match("abc", [0, 0, 0], game="boss")], "boss")["a"]["score_share"] is None
    assert rows_of([match("abc", each) for each in scores])["a"]["score_share"] is None


def test_shuffling_the_matches_changes_nothing():
    skills = {"a": 2, "b": 1, "c": 0}
    matches = [
        *in_blocks(skills, 12, condition="one"),
        *in_blocks(skills, 12, seed=1, condition="two"),
        *(match("ab", [n % 3, 1], paid_call(0, 0, 0.1 * n)) for n in range(9)),
        *(match("ab", None, outage(n % 2)) for n in range(3)),
    ]
    expected = json.dumps(standings(matches).as_json())
    for seed in range(5):
        random.Random(seed).shuffle(matches)
        assert json.dumps(standings(matches).as_json()) == expected


@pytest.mark.parametrize(
    ("players", "header", "titled"),
    [
        ("abc", {}, "3 seats"),
        ("aa", {}, "with copies"),
        ("ab", {"game": "other"}, "other"),
        ("ab", {"options": {"deals": 3}}, "deals=3"),
        ("ab", {"content_hash": "beef"}, "content beef"),
        ("ab", {"versions": {"package": "0", "rules": 2}}, "rules version 2"),
        ("ab", {"condition": "silent"}, "silent"),
        ("ab", {"parent": {"match_id": "p", "step": 0}}, "forks"),
    ],
)
def test_matches_on_other_terms_get_a_table_of_their_own(players, header, titled):
    tables = standings([match("ab", [1, 2]), match(players, [1] * len(players), **header)]).tables
    assert sorted(titled in table.title for table in tables) == [False, True]


def test_loose_matches_are_apart_and_labelled_and_the_games_totals_have_no_rating():
    found = standings([match("ab", [1, 2]), *in_blocks({"a": 3, "b": 0}, 5)]).as_json()
    assert ["not seat-balanced" in table["title"] for table in found["tables"]] == [False, True]
    assert [(row["matches"], row["rating"]) for row in found["games"]["ledger"]] == [(11, None)] * 2


def test_loose_matches_on_one_seed_are_one_block():
    assert standings([match("ab", [n % 2, 1], seed=7) for n in range(9)]).tables[0].blocks == 1


def test_an_unknown_cost_is_never_zero_and_unfinished_matches_were_paid_for():
    calls = [*paid_call(0, 0, 0.25), *paid_call(1, 1, None)]
    rows = rows_of([match("abc", [1, 2, 3], calls), match("abc", None, paid_call(0, 0, 0.5))])
    assert {name: row["cost"] for name, row in rows.items()} == {"a": 0.75, "b": None, "c": 0}
    assert rows["a"]["cost_per_match"] == 0.25


@pytest.mark.parametrize(
    ("spec", "cost"),
    [("my/agent.py:Class", None), ("remote", None), ("openai/x", None), ("fair", 0), ("human", 0)],
)
def test_a_seat_that_may_have_paid_for_calls_that_we_never_saw_has_no_known_cost(spec, cost):
    assert rows_of([match([spec, "b"], [1, 2], [move(0)])])[spec]["cost"] == cost


def test_standing_passes_are_no_decisions():
    row = rows_of([match("ab", [1, 2], [move(0), move(0, 1, "standing"), move(0, 2, "fallback")])])["a"]
    assert (row["decisions"], row["legal_rate"]) == (2, 0.5)


def test_no_interval_holds_an_impossible_value():
    for seed in range(20):
        before, after = (
            in_blocks({"a": lift, "b": 0}, 3, seed=seed + lift, condition=str(lift), game="boss")
            for lift in (0, 6)
        )
        found = standings(before + after).as_json()
        for row in found["experiments"][0]["rows"]:
            assert row["measure"] == "mean_score" or row["low"] is None or -1 <= row["low"] < row["high"] <= 1
        for row in (row for table in found["tables"] for row in table["rows"]):
            assert row["mean_score_low"] >= 0 and 0 <= row["win_share_low"] < row["win_share_high"] <= 1


def test_rates_of_legal_moves_and_fallbacks_leave_out_forced_moves():
    wrong = [{"kind": "illegal", "reason": ""}]
    moves = [
        move(0),
        move(0, 1, mistakes=wrong),
        move(0, 2, "fallback"),
        move(0, 3, "timeout"),
        move(0, 4, "forced"),
    ]
    row = rows_of([match("ab", [1, 2], [*paid_call(0, 0, 0.1, mode="json"), *moves])])["a"]
    assert (row["legal_rate"], row["fallback_rate"], row["fallbacks"], row["timeouts"]) == (0.25, 0.25, 1, 1)
    assert row["output_modes"] == ["json"]


def test_planned_matches_without_a_transcript_are_counted_and_listed():
    played = in_blocks({"a": 0, "b": 0}, 2)
    plan = [replace(each, scores=(), ranks=(), stopped="not begun") for each in played]
    found = standings(played[:3], plan + plan).as_json()
    assert found["matches"] == {"finished": 3, "unfinished": 1}
    assert [(each["block"], each["rotation"], each["reason"]) for each in found["unfinished"]] == [
        (1, 1, "not begun")
    ]


def test_no_matches_give_empty_standings():
    assert standings([]).as_json()["games"] == {}
