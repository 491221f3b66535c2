import pytest

from arena.analysis.ratings.notes import notes
from arena.analysis.standings import standings
from arena.analysis.summary import summarise
from arena.record.holders import Holders
from arena.record.transcript import Transcript
from tests.support.results import in_blocks, match, move, outage, records, seat_change


def only_table(matches):
    (table,) = standings(matches).tables
    return table, {row.name: row for row in table.rows}, " ".join(notes(table))


def test_clear_gaps_make_tiers_and_close_players_share_one():
    table, rows, _ = only_table(in_blocks({"a": 5, "b": 0, "c": 0}, 40))
    assert [rows[name].tiers for name in "abc"] == [(1,), (2,), (2,)]
    assert sum(row.rating.value for row in table.rows) == pytest.approx(3000)
    assert [gap.told_apart for gap in table.gaps] == [True, True, False]
    assert all(gap.estimate.low < gap.estimate.value < gap.estimate.high for gap in table.gaps)


def test_unbeaten_and_winless_players_get_no_interval_but_are_told_apart():
    table, rows, said = only_table(in_blocks({"top": 99, "b": 20, "c": 20, "last": 0}, 12))
    assert [(row.extreme, row.rating.low is None, row.tiers) for row in table.rows] == [
        ("unbeaten", True, (1,)),
        (None, False, (2,)),
        (None, False, (2,)),
        ("winless", True, (3,)),
    ]
    assert "top is unbeaten in 12 blocks" in said
    assert [gap.estimate.low is None for gap in table.gaps].count(False) == 1
    assert rows["last"].wins == 0


def test_a_winless_player_does_not_lift_the_others():
    _, rows, _ = only_table(in_blocks({"b": 20, "c": 22, "last": 0}, 12))
    assert rows["b"].rating.value + rows["c"].rating.value == pytest.approx(2000)


def test_three_blocks_unbeaten_could_be_luck():
    _, rows, _ = only_table(in_blocks({"a": 99, "b": 0}, 3))
    assert rows["a"].tiers == rows["b"].tiers == (1,)


def test_two_players_who_lose_only_to_each_other_have_no_bounded_lead():
    table, rows, said = only_table(in_blocks({"a": 99, "b": 99, "c": 0, "d": 0, "e": 0}, 12))
    assert rows["a"].extreme == rows["b"].extreme == "one_sided"
    assert "went all one way" in said
    for gap in table.gaps:
        across = (gap.better in "ab") != (gap.worse in "ab")
        assert (gap.estimate.low is None, gap.told_apart) == (across, across)


def test_two_blocks_give_ratings_but_no_interval_or_tier():
    table, _, said = only_table(in_blocks({"a": 2, "b": 0, "c": 0}, 2))
    assert all(row.rating.value and row.rating.low is None and not row.tiers for row in table.rows)
    assert "need 3 blocks" in said


def test_players_who_always_tie_are_level_and_share_a_tier():
    table, _, said = only_table(in_blocks({"a": 0, "b": 0}, 9, noise=0))
    assert [(row.rating.value, row.rating.low, row.tiers, row.wins) for row in table.rows] == [
        (1000, None, (1,), 9)
    ] * 2
    assert "No interval for a and b" in said


def test_a_newcomer_is_known_by_its_own_blocks_not_the_tables():
    _, rows, _ = only_table(
        in_blocks({"a": 0, "b": 0}, 50) + in_blocks({"a": 0, "new": 0}, 2, seed=3, first=50)
    )
    assert rows["new"].rating.blocks == 2
    assert rows["new"].rating.low is None
    assert rows["a"].rating.low is not None


def test_groups_that_never_met_are_rated_apart_and_the_joining_match_is_named():
    table, _, said = only_table(in_blocks({"a": 4, "b": 0}, 9) + in_blocks({"x": 4, "y": 0}, 9, first=9))
    assert [(row.name, row.group) for row in table.rows] == [("a", 1), ("b", 1), ("x", 2), ("y", 2)]
    assert [(gap.better, gap.worse) for gap in table.gaps] == [("a", "b"), ("x", "y")]
    assert "Seating a and x together" in said


def test_a_player_in_several_seats_plays_the_match_once_and_scores_their_average():
    table, rows, said = only_table([match(["a", "a", "b"], [10, 2, 7])])
    assert (rows["a"].matches, rows["a"].wins, rows["a"].score.value, rows["a"].win_share.value) == (
        1,
        1,
        6,
        0.5,
    )
    assert table.head_to_head["a", "b"].value == 0.5
    assert "several seats" in said


def test_a_player_who_met_only_itself_has_no_rating():
    _, rows, _ = only_table([match(["a", "a"], [1, 2])])
    assert (rows["a"].rating.value, rows["a"].wins) == (None, 1)


def test_one_name_with_two_identities_is_two_players():
    _, rows, said = only_table([match(["a#old", "b"], [1, 2]), match(["a#new", "b"], [3, 2])])
    assert {name: row.wins for name, row in rows.items()} == {"a (new)": 1, "b": 1, "a (old)": 0}
    assert "share the name a" in said


def test_three_blocks_never_give_a_rating_interval_of_a_few_points():
    for seed in range(25):
        table, _, _ = only_table(in_blocks(dict.fromkeys("abcd", 0), 3, seed=seed))
        assert all(row.rating.high - row.rating.low > 100 for row in table.rows)


def test_a_newcomer_that_cannot_be_tested_does_not_hide_the_gaps_between_others():
    played = in_blocks({"a": 6, "b": 0}, 30) + in_blocks({"a": 0, "new": 3}, 2, seed=1, first=50)
    table, rows, _ = only_table(played)
    assert {name: row.tiers for name, row in rows.items()} == {"new": (1, 2), "a": (1,), "b": (2,)}
    assert [(gap.better, gap.worse) for gap in table.gaps if gap.told_apart] == [("a", "b")]


def test_a_seat_that_forfeited_comes_last_whatever_it_scored():
    gone = [move(0, 0, "timeout", mistakes=[{"kind": "forfeit", "reason": ""}])]
    _, rows, said = only_table([match("abc", [9, 2, 1], gone)])
    assert [(name, row.wins, row.forfeits) for name, row in rows.items()] == [
        ("b", 1, 0),
        ("c", 0, 0),
        ("a", 0, 1),
    ]
    assert "a forfeited 1 of its 1 match" in said


def test_two_people_of_one_name_are_two_players_and_hints_are_told():
    matches = [
        records(["ann#human", "b"], [n, 2], [{**move(0), "record": "hint", "source": None}]) for n in (1, 3)
    ]
    for person, lines in zip(("11aa", "22bb"), matches, strict=True):
        lines[0]["players"][0]["person"] = person
    _, rows, said = only_table([summarise(Transcript(lines)) for lines in matches])
    assert {name: row.wins for name, row in rows.items()} == {"ann (22bb)": 1, "b": 1, "ann (11aa)": 0}
    assert "took hints" in said


def test_a_seat_that_changed_hands_is_credited_to_neither_player():
    handed = [move(0), seat_change(0, "bot", 1), move(0, 1)]
    table, rows, said = only_table([match(["ann", "b", "c"], [9, 2, 1], handed)])
    assert set(rows) == {"ann → bot", "b", "c"}
    assert rows["ann → bot"].rating.value is None
    assert set(table.head_to_head) == {("b", "c"), ("c", "b")}
    assert "changed hands" in said


@pytest.mark.parametrize(
    ("spec", "first", "credited"),
    [("human", "ann", "ann → bob"), ("remote", "ann", "ann → bob"), ("human", "human", "bob")],
)
def test_a_hand_over_between_two_people_is_no_change_of_name(spec, first, credited):
    change = seat_change(0, "bob", 1)
    header, *rest = records([first, "b", "c"], [9, 2, 1], [move(0), change, move(0, 1)])
    for player in (header["players"][0], change["player"]):
        player.update(spec=spec, identity=spec)
    transcript = Transcript([header, *rest])
    assert summarise(transcript).players[0].name == credited
    assert Holders(transcript).at(0, 0)["name"] == credited.split()[0]


def test_the_finished_matches_of_an_incomplete_block_count_and_are_flagged():
    table, rows, said = only_table(in_blocks({"a": 0, "b": 0, "c": 0}, 4)[:-1])
    assert (table.incomplete_blocks, rows["a"].matches) == (1, 11)
    assert "Incomplete blocks: 1 of 4" in said


def test_a_player_that_stops_matches_is_rated_again_as_last_in_them():
    played = in_blocks({"a": 0, "b": 0, "flaky": 0}, 8)
    stopped = [match(["a", "b", "flaky"], None, outage(2), seed=n, block=n, rotation=0) for n in range(8, 16)]
    table, rows, said = only_table(played + stopped)
    lost = [match(["a", "b", "flaky"], [1, 1, 0], seed=n, block=n, rotation=0) for n in range(8, 16)]
    assert table.refit.failures == {"flaky": 8}
    assert table.refit.ratings["flaky"].value == pytest.approx(
        only_table(played + lost)[1]["flaky"].rating.value, abs=1
    )
    assert rows["flaky"].rating == only_table(played)[1]["flaky"].rating
    assert "8 matches stopped on flaky's turn" in said


def test_a_spent_budget_is_no_players_failure():
    table, _, _ = only_table([match(["a", "b"], [1, 2]), match(["a", "b"], None, outage(1, reason="budget"))])
    assert (table.unfinished, table.refit) == (1, None)


def test_blocks_of_certain_defeat_are_no_evidence_of_the_gap_between_two_losers():
    together = in_blocks({"top": 99, "x": 3, "y": 0}, 2)
    apart = in_blocks({"top": 99, "x": 3, "last": -99}, 20, first=2)
    apart += in_blocks({"top": 99, "y": 0, "last": -99}, 20, first=22)
    (gap,) = [gap for gap in only_table(together + apart)[0].gaps if not gap.one_sided]
    assert (gap.estimate.blocks, gap.estimate.low, gap.told_apart) == (2, None, False)
