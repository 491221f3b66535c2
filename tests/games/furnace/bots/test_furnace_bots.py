"""What each of Furnace's bots does, at arranged tables and over whole games."""

import json
from collections import Counter
from functools import cache
from statistics import fmean

import pytest

from arena.agents.agent import Observation
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.stock import Stock
from arena.games.furnace.bots import search, works
from arena.games.furnace.bots.characters import BOTS
from tests.support.furnace_table import (
    DECK,
    PASS,
    Table,
    accept,
    announce,
    building,
    buy,
    plan,
    propose,
    reject,
    trade,
)


def answer_of(name, observation, simulations=16):
    bot = BOTS[name]
    return bot.act(observation, simulations) if bot.simulations else bot.act(observation)


def move_of(name, table, seat=0):
    return answer_of(name, table.observation(seat)).move.model_dump()


def game(names, seed, simulations=16, content=None, **options):
    """The result and every event. An illegal answer raises."""
    state = FURNACE.new_state(FURNACE.setup(len(names), options, content), seed)
    events = []
    while decision := state.decision():
        seen = {
            seat: Observation(state.view(seat), events, "", state.step * 4 + seat) for seat in decision.seats
        }
        answers = {seat: answer_of(names[seat], seen[seat], simulations) for seat in seen}
        events += [{**event.data, "step": state.step - 1} for event in state.apply(answers)]
    return state.result(), events


@cache
def events_of(*names):
    return [event for seed in range(12) for event in game(names, seed, trading=True)[1]]


def outcomes(events, seat):
    return Counter(e["outcome"] for e in events if e["type"] == "announcement_settled" and e["seat"] == seat)


@pytest.mark.parametrize(
    "options",
    [
        {"trading": True},
        {"trading": True, "talk": "none", "talk_rounds": 2},
        {"trading": True, "talk": "public", "talk_rounds": 5, "rounds": 2},
        {"talk": "none", "max_workers": 1},
        {"talk_rounds": 1, "rounds": 7, "max_workers": 12},
        {"content": {"buildings": DECK}, "trading": True},
        {"content": {"buildings": {"shed": building(copies=6), "hut": building(era=2)}}},
    ],
)
def test_every_bot_plays_legally_at_every_kind_of_table(options):
    names = list(BOTS)
    for seed, table in enumerate([names[:4], names[4:8], names[-4:], names[1:4], ["search", "bluffer"]]):
        result, _ = game(table, seed, simulations=4, **options)
        assert len(result.scores) == len(table)


@pytest.mark.parametrize("name", ["fair", "greedy"])
def test_fair_and_greedy_use_every_card_and_really_bargain(name):
    events = events_of(name, "hardball", name, name)
    assert {card for event in events for card in event.get("plans", ())} == {
        "extract",
        "trade",
        "produce",
        "buy",
    }
    assert {event["type"] for event in events} >= {"announced", "trade_done", "trade_rejected", "speech"}
    proposals = [(e["step"], e["seat"], e["partner"]) for e in events if e["type"] == "trade_proposed"]
    assert any((step - 1, partner, seat) in proposals for step, seat, partner in proposals if seat != 1)
    assert all("{" not in event["say"] for event in events if event["type"] == "speech")


def test_fair_always_keeps_its_word_and_the_bluffer_seldom():
    events = events_of("bluffer", "fair", "greedy", "fair")
    assert set(outcomes(events, 1) + outcomes(events, 3)) == {"kept"}
    assert outcomes(events, 0)["broken"] > 3 * outcomes(events, 0)["kept"]


def test_the_extractor_scores_fifteen():
    assert game(["extractor"] * 4, 1)[0].scores == [15] * 4


@pytest.mark.parametrize("name", ["fair", "search"])
def test_a_bot_gives_up_a_building_that_an_earlier_seat_names(name):
    table = Table(row=["palace", "manor"], rounds=1).step(
        {0: announce("buy", "palace"), 1: announce("buy", "palace")}
    )
    named = move_of(name, table, 1)["buildings"]
    assert "manor" in named and "palace" not in named


def test_fair_does_not_believe_a_seat_that_broke_its_word():
    def reply_to_a_claim(planned):
        table = Table(row=["shed", "palace", "manor"], stocks={0: (0, 0, 0)}, rounds=2)
        table.step(announce("trade")).round(planned).state.pay(0, Stock(dollars=5))
        return move_of("fair", table.step(announce("buy", "manor")), 1)["buildings"]

    assert "palace" in reply_to_a_claim(trade())
    assert "manor" in reply_to_a_claim(buy())


@pytest.mark.parametrize(
    ("name", "said", "taken"),
    [("grudge", "buy", "manor"), ("grudge", "extract", "palace"), ("fair", "buy", "palace")],
)
def test_the_grudge_pays_to_take_the_building_of_a_seat_that_broke_its_word(name, said, taken):
    table = Table(row=["shed", "palace", "manor"], stocks={0: (0, 0, 5)}).step({1: announce(said)}).round()
    table.step({1: announce("buy", "manor")}).planning("buy", "buy")
    assert move_of(name, table) == buy(taken)


def test_the_conceder_leaves_a_later_seat_the_building_that_it_named():
    deck = {**DECK, "manor": DECK["palace"]}
    table = Table(row=["palace", "manor"], stocks={0: (0, 0, 5)}, deck=deck).step(
        {1: announce("buy", "palace")}
    )
    assert move_of("greedy", table) == announce("buy", "palace")
    assert move_of("conceder", table) == announce("buy", "manor")


def last_word_on(terms, **table):
    """Seat 0 has a forge, which makes 3 tokens from 2 iron, and no iron. Seat 1 has iron to spare."""
    stocks = {0: (0, 0, 4), 1: (12, 0, 0)}
    arranged = Table(
        stocks=stocks, built={0: ["forge", *["shed"] * 3], 1: ["shed"] * 4}, trading=True, **table
    )
    return arranged.step({1: propose(0, *terms)})


@pytest.mark.parametrize("name", ["fair", "greedy", "search", "hardball", "conceder"])
def test_a_bot_takes_a_generous_trade_and_refuses_a_lopsided_one(name):
    assert move_of(name, last_word_on(((12, 0, 0), (0, 0, 1)), rounds=1)) == accept(1)
    robbery = Table(trading=True, talk_rounds=2).step({1: propose(0, (0, 0, 1), (5, 3, 0))})
    assert move_of(name, robbery) == reject(1)


def test_fair_does_not_trade_away_the_price_of_a_building_that_it_named():
    table = Table(row=["palace"], stocks={0: (0, 0, 5), 1: (40, 0, 0)}, trading=True, talk_rounds=2)
    table.step({0: announce("buy", "palace"), 1: propose(0, (40, 0, 0), (0, 0, 1))})
    assert (move_of("greedy", table), move_of("fair", table)) == (accept(1), reject(1))


def test_of_two_crossed_proposals_only_one_is_taken():
    table = Table(trading=True).step(
        {0: propose(1, (4, 0, 0), (0, 0, 1)), 1: propose(0, (0, 1, 0), (1, 0, 0))}
    )
    assert move_of("fair", table.step({0: accept(2)}), 1) == reject(1)


def test_the_grudge_never_trades_with_a_seat_that_broke_its_word():
    table = Table(trading=True, talk_rounds=2).step({1: announce("buy")}).round()
    table.step({1: propose(0, (5, 3, 0), (0, 0, 1))})
    assert (move_of("fair", table), move_of("grudge", table)) == (accept(1), reject(1))


def test_harder_characters_ask_more_for_the_same_goods():
    stocks = {0: (0, 12, 0), 1: (12, 0, 0)}
    built = {0: ["forge"], 1: ["wharf"]}
    table = Table(stocks=stocks, built=built, trading=True, rounds=1).step()

    def asked(name):
        move = move_of(name, table)
        return move["take"]["iron"] / move["give"]["coal"]

    assert asked("conceder") < asked("fair") < asked("hardball")


def test_in_the_last_round_a_bot_trades_for_the_rounding():
    table = Table(stocks={0: (1, 1, 2)}, rounds=1).planning("trade")
    assert table.step(move_of("fair", table)).view["scores"][0] == 1


def test_search_saves_for_two_buildings_where_fair_buys_one():
    deck = {"shed": building(0, 0, copies=20), "kiln": building(points=7, cost={"iron": 3})}
    table = Table(row=["shed", "kiln", "kiln"], stocks={0: (3, 0, 0), 1: (0, 0, 0)}, built={1: ["shed"] * 4},
                  deck={**deck, "hut": building(0, 0, era=2, copies=9)}, rounds=2, talk="none")  # fmt: skip
    assert (move_of("fair", table), move_of("search", table)) == (plan("buy"), plan("extract"))


def test_search_outscores_fair_and_fair_outscores_the_extractor():
    def lead(name, rival):
        leads = []
        for seed in range(24):
            seat = seed % 4
            scores = game([name if each == seat else rival for each in range(4)], seed // 4)[0].scores
            leads.append(scores[seat] - (sum(scores) - scores[seat]) / 3)
        return fmean(leads)

    assert lead("search", "fair") > 0.5
    assert lead("fair", "extractor") > 2


@pytest.mark.parametrize("name", BOTS)
def test_an_answer_depends_on_the_observation_alone(name):
    table = Table(4, row=["forge", "wharf", "mill", "palace"], trading=True).step(PASS)
    first = answer_of(name, table.observation(2))
    works._catalogues.clear()
    table.state.reseed(99)
    assert answer_of(name, Observation(**json.loads(json.dumps(table.observation(2).as_dict())))) == first


@pytest.mark.parametrize("simulations", [1, 5, 48, 100])
def test_search_runs_no_more_simulations_than_it_is_given(simulations, monkeypatch):
    runs, play_out = [], search._play_out
    monkeypatch.setattr(search, "_play_out", lambda *arguments: runs.append(1) or play_out(*arguments))
    answer_of("search", Observation(FURNACE.start(4, 1).view(0), [], "", 1), simulations)
    assert simulations // 2 <= len(runs) <= simulations
