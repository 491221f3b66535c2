"""An agent may remember what it likes, and still learns only its own seat's secrets."""

import json
import threading

import pytest

import arena
from tests.support.model_server import ModelServer

ONE_DEAL = {"deals": 1}
SOURCE = """
import arena

class Hoarder:
    def __init__(self):
        self.seen = []

    def act(self, observation):
        view = observation.view
        self.seen.append((observation.match_id, view["seat"]))
        note = f"{len(set(self.seen))} {len(self.seen)} {observation.match_id}"
        return {"move": arena.find_game(view["game"]).default_move(view), "note": note}
"""
exec(SOURCE, defined := {})
Hoarder = defined["Hoarder"]


def assert_each_seat_remembered_itself_alone(transcript):
    for seat in range(len(transcript.players)):
        notes = [move["note"].split() for move in transcript.of("move") if move["seat"] == seat]
        assert notes and [note[:2] for note in notes] == [["1", str(n + 1)] for n in range(len(notes))]


def test_a_file_has_an_instance_for_each_seat_of_a_block(tmp_path):
    (tmp_path / "agent.py").write_text(SOURCE, encoding="utf-8")
    player = {"spec": f"{tmp_path / 'agent.py'}:Hoarder", "max_in_flight": 2}
    plan = {"games": ["boss"], "seats": 3, "blocks": 1, "seed": 1, "options": {"boss": ONE_DEAL}}
    arena.run_tournament({**plan, "players": dict.fromkeys("abc", player)}, tmp_path / "out")
    matches = [arena.load(path) for path in (tmp_path / "out" / "matches").glob("*.jsonl")]
    for match in matches:
        assert_each_seat_remembered_itself_alone(match)
    ids = [{move["note"].split()[2] for move in match.of("move")} for match in matches]
    assert [len(each) for each in ids] == [1, 1, 1] and len(set.union(*ids)) == 3
    assert all(each.pop() not in json.dumps(match.header) for each, match in zip(ids, matches, strict=True))


@pytest.mark.parametrize("player", [Hoarder, Hoarder(), lambda: Hoarder()], ids=["class", "object", "maker"])
def test_what_a_program_passes_has_an_instance_for_each_seat_and_match(tmp_path, player):
    for _ in range(2):
        match = arena.play("boss", [player] * 3, seed=1, options=ONE_DEAL)
        assert_each_seat_remembered_itself_alone(match)
    arena.fork(match, at=0, runs=2, players=dict.fromkeys(range(3), player), out=tmp_path)
    forks = list(tmp_path.glob("*.jsonl"))
    assert len(forks) == 2
    for path in forks:
        assert_each_seat_remembered_itself_alone(arena.load(path))


def test_an_object_that_cannot_be_copied_holds_one_seat_and_no_more():
    agent = Hoarder()
    agent.lock = threading.Lock()
    assert arena.play("boss", [agent, "fair", "fair"], options=ONE_DEAL).result
    with pytest.raises(arena.InputError, match=r"cannot be copied.*pass its class"):
        arena.play("boss", [agent, agent, "fair"], options=ONE_DEAL)


def test_an_agent_gets_a_models_messages_and_may_answer_in_a_models_words(tmp_path):
    got = []

    class Relay:
        def act(self, observation):
            got.append(observation.messages)
            move = arena.find_game("boss").default_move(observation.view).model_dump()
            return f"Here it is:\n```json\n{json.dumps({'move': move})}\n```" if len(got) > 1 else "Hm."

    played = arena.play("boss", [Relay, "fair", "fair"], seed=1, options=ONE_DEAL)
    with ModelServer(keep_bodies=True) as server:
        model = server.player().model_dump(exclude_defaults=True)
        arena.play("boss", [model, "fair", "fair"], seed=1, options=ONE_DEAL, out=tmp_path / "m.jsonl")
        assert got[0] == server.log()[0]["body"]["messages"]
    assert "holds no JSON object" in got[1][-1]["content"]
    assert {move["source"] for move in played.of("move")} == {"agent"}
