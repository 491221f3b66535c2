"""Furnace's events and buildings in words."""

import pytest

from arena.games.furnace.story import TELLERS, building_in_words
from arena.story.tell import seat_names
from tests.support.furnace_table import Table, accept, announce, buy, extract, produce, propose, reject, trade


@pytest.fixture(scope="module")
def events():
    table = Table(4, row=["hall", "pit"], built={2: ["furnace", "mill"]}, trading=True, rounds=2)
    swap = ((1, 0, 0), (0, 0, 2))
    table.step(
        {
            0: propose(1, *swap),
            1: propose(2, *swap),
            2: propose(3, (1, 0, 0), (0, 9, 0)),
            3: propose(0, *swap),
        }
    )
    table.step({0: propose(1, (2, 0, 0), (0, 0, 2)), 1: accept(1), 2: accept(2), 3: accept(3)})
    table.step({0: reject(4), 1: announce("buy", "hall", "pit"), 3: announce("extract")})
    table.round(
        buy("hall"), buy(), produce("furnace", "furnace"), trade("sell_coal", "sell_coal", "buy_iron")
    )
    return [event.data for _, event in table.round(extract(4, 2)).events]


def test_every_kind_of_event_has_a_teller_and_every_teller_an_event(events):
    assert {event["type"] for event in events} == set(TELLERS) - {"pledge:leave"}


@pytest.mark.parametrize(
    "sentence",
    [
        "Seat 0 offers Seat 1 2 iron for $2 (proposal 5, replacing 1).",
        "Seat 1's acceptance lapses: that proposal was replaced first.",
        "Seat 2 accepts proposal 2 and gets 1 iron, and Seat 1 gets $2.",
        "Seat 3 accepts proposal 3, but Seat 3 cannot pay.",
        "Seat 0 rejects proposal 4.",
        "Seat 1 announces buy (Hall and Pit).",
        "Seat 3 announced extract but planned trade.",
        "Seat 0 buys Hall for $1, and gains 2 score tokens.",
        "Seat 1 had named Hall, but Seat 0 bought it first.",
        "Seat 1 had named Pit, but did not buy it.",
        "Seat 2 runs Furnace 2 times: gains $4 for 2 iron.",
        "Seat 3 sells 2 coal and buys 1 iron: gains 1 iron and $1 for 2 coal.",
        "Seat 2 gets $2 and 1 score token as income.",
        "Seat 0 extracts 4 iron and 2 coal.",
    ],
)
def test_events_read_as_sentences(events, sentence):
    lines = [TELLERS[event["type"]](event, seat_names(4)) for event in events]
    assert sentence in [line.text for line in lines if line]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("furnace", "costs $3; 4 points; produce: 1 iron -> $2"),
        ("bridge", "costs 2 iron, 1 coal and $1; 2 points"),
        ("mill", "income: $2 and 1 score token a round"),
        ("pit", "extract: the first 2 workers each take 2 iron, not 1"),
        ("colliery", "extract: the first worker takes 2 coal, not 1"),
        ("wharf", "trade: coal sells for $6 more"),
        ("scrap_yard", "trade: iron costs $2 less (at least $1)"),
        ("sawmill", "buy: later buildings cost $2 less"),
        ("hall", "gives 2 score tokens when bought"),
        ("village", "+2 points for each other building"),
        ("school", "+3 points for each other building with a production line"),
    ],
)
def test_a_building_reads_as_what_it_costs_and_does(name, words):
    assert building_in_words(Table().view["content"]["buildings"][name]).endswith(words)
