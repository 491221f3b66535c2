from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.tournament.schedule import TableMaker, groups


def tables_of(players, seats, blocks, seed=0):
    seating = TableMaker([f"p{number}" for number in range(players)], seats)
    return [seating.next_table(Random(f"{seed} {block}")) for block in range(blocks)]


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 12), st.integers(2, 7), st.integers(1, 30), st.integers(0, 99))
def test_players_sit_equally_often_and_twice_at_a_table_only_if_they_must(players, seats, blocks, seed):
    tables = tables_of(players, seats, blocks, seed)
    assert {len(table) for table in tables} == {seats}
    assert {len(set(table)) for table in tables} == {min(players, seats)}
    assert spread(Counter(name for table in tables for name in table), [f"p{n}" for n in range(players)]) <= 1


@pytest.mark.parametrize(
    ("players", "seats", "blocks"), [(5, 4, 25), (6, 4, 30), (8, 4, 28), (12, 4, 100), (7, 3, 21)]
)
def test_every_two_players_meet_about_equally_often(players, seats, blocks):
    met = Counter(
        pair for table in tables_of(players, seats, blocks) for pair in combinations(sorted(table), 2)
    )
    assert spread(met, list(combinations(sorted(f"p{n}" for n in range(players)), 2))) <= 2


def test_one_line_up_goes_through_every_seating_circle_before_any_comes_again():
    tables = tables_of(4, 4, 6)
    assert len({frozenset(pairwise((*table, table[0]))) for table in tables}) == 6


def test_a_schedule_goes_on_from_its_tables_as_if_it_had_never_stopped():
    whole = tables_of(6, 4, 10)
    resumed = TableMaker([f"p{number}" for number in reversed(range(6))], 4, whole[:9])
    assert resumed.next_table(Random("0 9")) == whole[9]


def test_groups_are_the_players_that_tables_link():
    found = groups("abcdef", [("a", "b"), ("c", "d"), ("b", "e")])
    assert sorted(map(sorted, found)) == [["a", "b", "e"], ["c", "d"], ["f"]]
