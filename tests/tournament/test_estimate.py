from statistics import median

import pytest
from pytest import approx

from arena.tournament.estimate import dry_run_of
from tests.support.model_server import ModelServer
from tests.support.tournaments import BOTS, models, run, short_tournament, transcripts

FURNACE = {"games": "furnace", "options": {"rounds": 2}}


def dry_run(tournament, folder=None):
    return dry_run_of(tournament, folder)


@pytest.fixture(scope="module")
def server():
    with ModelServer() as server:
        yield server


@pytest.mark.slow
def test_an_estimate_makes_no_call_and_after_one_block_it_is_close(tmp_path, server):
    tournament, out = short_tournament(models(server, "abcd"), blocks=4, **FURNACE), tmp_path / "out"
    calls = len(server.log())
    low, _, high = dry_run(tournament, out).total
    assert len(server.log()) == calls and not out.exists()
    first = run({**tournament, "blocks": 1}, out).spent
    after = dry_run(tournament, out)
    assert sorted(after.bases.values()) == ["borrowed", "measured", "measured", "measured"]
    whole = run(tournament, out).spent
    assert low.calls < len(server.log()) - calls < high.calls and low.dollars < whole < high.dollars
    assert after.total.central.dollars == approx(whole - first, rel=0.15)
    assert dry_run(tournament, out).players == {}


def test_replies_grow_with_reasoning_up_to_the_limit():
    efforts = {effort: {"reasoning_effort": effort} for effort in ("none", "low", "high")}
    efforts |= {"unset": {}, "capped": {"reasoning_effort": "high", "max_tokens": 700}}
    efforts |= {"budget": {"extra_body": {"thinking": {"budget_tokens": 4000}}}}
    players = {name: {"spec": "openai/gpt-6-luna", **settings} for name, settings in efforts.items()}
    found = dry_run(short_tournament(players, **FURNACE)).players
    replies = {name: round(use.central.output_tokens / use.central.calls) for name, use in found.items()}
    assert replies == {"none": 100, "low": 500, "capped": 700, "unset": 1300, "budget": 2100, "high": 3100}


def test_time_follows_whichever_limit_is_tightest():
    def hours(concurrency=300, **limits):
        players = {**BOTS, "random": {"spec": "openai/m", **limits}}
        found = dry_run(short_tournament(players, blocks=100, concurrency=concurrency, **FURNACE))
        return found.hours[1], found.total.central

    quickest, use = hours()
    assert quickest < use.seconds / 3600 / 100
    assert hours(concurrency=1)[0] == approx(use.seconds / 3600, rel=0.01)
    assert hours(max_in_flight=2)[0] == approx(use.seconds / 3600 / 2)
    assert hours(calls_per_minute=1)[0] == approx(use.calls / 60)


def test_four_times_the_blocks_about_halve_the_interval():
    few, many, none = (dry_run(short_tournament(blocks=blocks)).intervals["boss"] for blocks in (50, 200, 2))
    assert many == approx(few / 2, rel=0.03) and none is None


def test_a_cap_buys_whole_blocks_and_says_why_it_left_money(tmp_path, server):
    tournament = short_tournament(models(server), blocks=8, **FURNACE)
    a_block = run({**tournament, "blocks": 1}, tmp_path / "one").spent
    outcome = run({**tournament, "budget": 3.7 * a_block}, tmp_path / "capped")
    assert outcome.standings.finished == len(transcripts(tmp_path / "capped")) == 9
    assert (
        outcome.stopped.reason == "budget" and "unlikely to finish another block" in outcome.stopped.message
    )


@pytest.mark.slow
def test_with_enough_blocks_the_interval_comes_from_the_folders_own(tmp_path):
    tournament = short_tournament(dict.fromkeys("abc", "random"), blocks=8)
    [rows] = run(tournament, tmp_path).standings.as_json()["games"].values()
    found = median((row["high"] - row["low"]) / 2 for row in rows)
    assert dry_run(tournament, tmp_path).intervals["boss"] == approx(found)
    assert dry_run({**tournament, "blocks": 32}, tmp_path).intervals["boss"] == approx(
        found / 2 * 2.040 / 2.365, rel=0.01
    )
