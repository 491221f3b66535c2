import pytest

import arena
from arena.engine.errors import InputError
from tests.support.matches import FIXED_ID, play
from tests.support.model_server import ModelServer


@pytest.fixture(scope="module")
def parent():
    return play("furnace", ["random", "fair", "greedy"], 2, {"rounds": 1}, **FIXED_ID)


def seat_of(server, **settings):
    player = server.player(**settings)
    return {"spec": player.spec, **player.given()}


def test_each_answer_costs_one_call_and_is_never_paid_for_again(parent, tmp_path):
    with ModelServer() as server:
        request = {"at": 0, "players": {1: seat_of(server), 2: seat_of(server)}, "out": tmp_path}
        assert arena.fork(parent, answers=4, ask=[1], **request)["calls"] == len(server.log()) == 4
        found = arena.fork(parent, answers=6, **request)
        assert found["calls"] == len(server.log()) == 12
        assert [(seat["seat"], len(seat["answers"])) for seat in found["seats"]] == [(0, 6), (1, 6), (2, 6)]
        arena.verify(sample := arena.load(found["transcripts"][0]))
        assert sample.last_step == 0 and not sample.result
        [played_on] = arena.fork(parent, fresh_luck=True, **request)["transcripts"]
        assert len(server.log()) == 12 + len(arena.load(played_on).of("call")) - 2


def test_shares_are_of_the_players_own_answers_beside_the_controls(parent, tmp_path):
    with ModelServer(mistakes=1.0) as server:
        players = {0: seat_of(server, retries=0)}
        [seat] = arena.fork(parent, at=0, answers=8, ask=[0], players=players, control=True, out=tmp_path)[
            "seats"
        ]
    assert seat["fallbacks"] == 8 and {(move["count"], move["share"]) for move in seat["moves"]} == {
        (0, None)
    }
    assert len(seat["moves"]) > 1, "a random bot's samples differ"
    for move in seat["moves"]:
        times = sum(answer["move"] == move["move"] for answer in seat["control_answers"])
        assert move["control"]["share"] == times / 8


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"answers": 2, "runs": 2}, "give one of them"),
        ({"ask": [0]}, "goes with --answers"),
        ({"answers": 2, "ask": [5]}, "seat 5 has no move"),
        ({"answers": 2, "ask": [0], "moves": {0: "pass"}}, "has its answer for step 0 already"),
        ({"answers": 2, "moves": dict.fromkeys(range(3), "pass")}, "nobody is left to answer"),
    ],
)
def test_a_request_that_cannot_be_sampled_is_refused(parent, tmp_path, more, message):
    with pytest.raises(InputError, match=message):
        arena.fork(parent, at=0, out=tmp_path, **more)
    assert not list(tmp_path.iterdir())
