import json

import pytest

from arena.agents.scripted import play_bots
from arena.agents.settings import parse_player
from arena.engine.boss.game import BOSS
from arena.games.boss.bots.characters import BOTS
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from tests.support.matches import play

QUICK = [name for name, bot in BOTS.items() if bot.simulations is None]
SEARCH = parse_player("search").changed({"simulations": 12})
NO_CARDS = dict.fromkeys(("clan", "travel", "wild_travel", "recruit", "boss", "stop"), 0)


def assert_all_legal(transcript):
    assert transcript.result is not None
    assert {move["source"] for move in transcript.of("move")} <= {"agent", "standing"}


@pytest.mark.parametrize("seats", BOSS.seat_counts)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_rounds": 1, "talk": "public"},
        {"max_rounds": 50, "deals": 4, "talk": "none"},
        {"max_turns": 9},
        {"max_idle_turns": 1},
    ],
    ids=str,
)
def test_bots_make_only_legal_moves_at_any_table(seats, options):
    table = (["random", *QUICK] * 2)[seats : 2 * seats]
    assert_all_legal(play("boss", table, seats, options))


def test_bots_play_with_two_boards_each():
    assert_all_legal(play("boss", [SEARCH, "fair", "grudge"], 1, {"boards_each": 2, "deals": 4}))


@pytest.mark.parametrize(
    ("needs", "shares", "prices", "cards"),
    [
        ("A", 1, [1], NO_CARDS),
        ("6 of ABCDEF", 1, [1, 1], {**NO_CARDS, "clan": 100}),
        ("3 of ABCDEF", 100, [100, 1, 50], {**NO_CARDS, "boss": 30, "stop": 5}),
        ("A and 1 of EF", 7, [3, 2, 1], {**NO_CARDS, "recruit": 40, "wild_travel": 20}),
    ],
)
def test_bots_make_only_legal_moves_with_a_users_own_content(needs, shares, prices, cards, tmp_path):
    content = {
        "spaces": [{"needs": needs, "shares": shares}] * 4,
        "tiles": [{"price": price, "ends_on": 1} for price in prices],
        "cards": cards,
    }
    path = tmp_path / "content.json"
    path.write_text(json.dumps(content), encoding="utf-8")
    for table in ([SEARCH, "fair", "random"], QUICK[:4], QUICK[4:]):
        assert_all_legal(play("boss", table, 1, {"content": path, "max_turns": 20}))


@pytest.mark.parametrize("name", QUICK)
def test_a_table_of_one_kind_gets_deals_done(name):
    assert max(play("boss", [name] * 4, 1, {"deals": 6}).result["scores"]) > 0


def test_fair_beats_a_table_of_random():
    for seat in range(4):
        table = ["fair" if each == seat else "random" for each in range(4)]
        assert play("boss", table, seat).result["ranks"][seat] == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_move_that_a_talking_bot_finds_alone_is_that_of_its_whole_answer(seed):
    bots = [BOTS[name] for name in ("diplomat", "liar", "hasty", "diplomat")]
    header = play("boss", ["fair"] * len(bots), seed, {"max_turns": 1, "pledges": True}).header
    header = {**header, "options": {**header["options"], "max_turns": 40}}
    for ask in play_bots(RecordedGame(header, MemorySink()), [bot.act for bot in bots]):
        assert bots[ask.seat].move(ask.observation) == bots[ask.seat].act(ask.observation).move
