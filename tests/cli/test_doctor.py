import json

import pytest

from arena.engine.boss.moves import MOVES_AT
from arena.record.spend import spend_by_seat
from tests.support.matches import play, run_arena
from tests.support.model_server import PRICE, ModelServer

PRICED = ("--with", f"price={json.dumps(PRICE)}")


def doctor(server, *arguments, **env):
    return run_arena("doctor", "openai/m", *arguments, env={**server.env(), **env})


def test_each_kind_of_decision_is_tried_once_and_the_estimate_is_near_a_real_game():
    with ModelServer() as server:
        done = doctor(server, *PRICED, "--json", OPENAI_API_KEY="canary-key")
        calls = len(server.log())
        real = spend_by_seat(play("furnace", [server.player(), "fair", "fair", "fair"]).records, 4)[0]
    report = json.loads(done.stdout)
    assert (done.returncode, report["tried"], report["legal"], calls) == (0, 10, 10, 10)
    assert (report["mode"], report["key_variable"]) == ("narrowed", "OPENAI_API_KEY")
    assert "canary-key" not in done.stdout + done.stderr
    assert {each["decision"] for each in report["games"]["boss"]["positions"]} == MOVES_AT.keys()
    assert report["games"]["furnace"]["calls_per_game"] == 14  # two talks need no call
    assert report["games"]["furnace"]["cost_per_game"] == pytest.approx(real.cost, rel=0.15)


def test_an_unknown_price_is_never_shown_as_zero_and_the_rate_names_its_mode():
    with ModelServer() as server:
        printed = doctor(server, "--game", "furnace", "--with", "output_mode=json").stdout
    assert "Legal at the first try (json mode)" in printed and "3 of 3 (100%)" in printed
    assert "cost: unknown" in printed and "$0" not in printed


def test_mistakes_are_counted_by_kind_and_a_model_with_no_legal_move_fails():
    with ModelServer(mistakes=1.0) as server:
        done = doctor(server, "--game", "furnace", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["legal_rate"], sum(report["problems"].values())) == (1, 0, 3)
    assert report["games"]["furnace"]["calls_per_game"] == 3 * 14


def test_a_refused_key_stops_the_check_after_one_call():
    with ModelServer(faults=1.0, fault_kinds=["401"]) as server:
        done = doctor(server, "--game", "furnace", "--json")
        assert len(server.log()) == 1
    report = json.loads(done.stdout)
    assert (done.returncode, report["stopped"]["reason"], report["legal_rate"]) == (1, "key", None)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["fair"], "PROVIDER/MODEL"),
        (["openai/m", "--with", "api_key_env=NO_SUCH_KEY"], "NO_SUCH_KEY is not set"),
    ],
)
def test_bad_input_gets_one_line_and_no_call(arguments, said):
    with ModelServer() as server:
        done = run_arena("doctor", *arguments, env=server.env())
        assert server.log() == []
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert said in done.stderr
