import json
from copy import deepcopy

import pytest

from arena.engine.errors import InputError
from arena.match.verify import verify
from arena.record.transcript import Transcript
from tests.support.matches import play
from tests.support.model_server import ModelServer


@pytest.fixture(scope="module")
def played():
    """Two models that often err, and two bots."""
    with ModelServer(mistakes=0.45, speech=20) as server:
        models = [server.player(model=name, retries=1) for name in ("one", "two")]
        return play("boss", [*models, "hardball", "conceder"], options={"deals": 2, "max_turns": 8}).records


@pytest.fixture
def records(played):
    return deepcopy(played)


def first(records, kind, **fields):
    return next(each for each in records if each["record"] == kind and fields.items() <= each.items())


def refused(records, why):
    with pytest.raises(InputError, match=rf"line \d+: .*{why}"):
        verify(Transcript(records))


def test_a_true_transcript_verifies_wherever_it_is_cut(records):
    for end in (1, 40, 41, 42, 43, len(records)):
        verify(Transcript(records[:end]))


@pytest.mark.parametrize("mistakes_too", [False, True])
def test_a_fallback_cannot_be_relabelled_as_the_models_move(records, mistakes_too):
    move = first(records, "move", source="fallback")
    move["source"] = "agent"
    if mistakes_too:
        del move["mistakes"]
    refused(records, "marked agent")


def test_mistakes_cannot_be_struck_out(records):
    del next(each for each in records if each.get("source") == "agent" and "mistakes" in each)["mistakes"]
    refused(records, "0 mistakes, but 1 call failed")


def test_the_calls_cannot_be_removed(records):
    refused([each for each in records if each["record"] not in ("request", "call")], "call")


@pytest.mark.parametrize("stored_format", [1, 2])
@pytest.mark.parametrize("reply", ["I would rather not.", '{"move": {"type": "abandon"}}'])
def test_a_reply_must_give_its_move(records, reply, stored_format):
    records[0]["format"] = stored_format
    first(records, "call", problem=None)["reply"] = reply
    refused(records, "does not give this move")


def test_a_reply_must_give_its_speech(records):
    call = first(records, "call", problem=None)
    call["reply"] = json.dumps({**json.loads(call["reply"]), "say": "Something else."})
    refused(records, "does not give this move")


def test_a_reply_that_only_the_first_releases_reader_took_verifies_in_format_1_alone(records):
    call = first(records, "call", problem=None)
    call["reply"] = call["reply"].replace('"move"', '"my_choice"')
    refused(records, "does not give this move")
    records[0]["format"] = 1
    verify(Transcript(records))


@pytest.mark.parametrize(
    "damage", [{"like": 999}, {"keep": 10**6}, {"content": None}, {"content": "Seat 2 has a stop."}]
)
def test_a_damaged_or_altered_prompt_is_caught(records, damage):
    first(records, "request", id=5)["prompt"][0].update(damage)
    refused(records, "prompt of request 5")


@pytest.mark.parametrize(
    ("one", "other", "why"), [(0, 1, "not made by"), (1, 2, ""), (2, 3, "plays otherwise")]
)
def test_players_cannot_be_swapped(records, one, other, why):
    players = records[0]["players"]
    players[one], players[other] = players[other], players[one]
    refused(records, why)


def test_a_player_cannot_be_passed_off_as_another_model(records):
    records[0]["players"][0]["spec"] = "openai/better"
    refused(records, "identity of seat 0")
