import asyncio
import re
import threading
from pathlib import Path

import numpy
import pandas
import pytest

import arena
from arena.record.write import encode
from tests.support.model_server import PRICE, ModelServer


class Plain:
    def act(self, observation):
        return arena.find_game(observation.view["game"]).default_move(observation.view)


class Patient(Plain):
    name = "patient"

    async def act(self, observation):
        await asyncio.sleep(0)
        return super().act(observation)


def test_every_public_name_exists_and_is_documented():
    manual = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8")
    for name in arena.__all__:
        assert getattr(arena, name) is not None
        assert re.search(rf"`{name}\b", manual), name


def test_objects_classes_specs_and_settings_all_take_seats():
    transcript = arena.play("furnace", [Plain(), Patient, "fair", {"spec": "greedy", "name": "g"}], seed=1)
    assert [player["name"] for player in transcript.players] == ["Plain", "patient", "fair", "g"]
    assert transcript.result["scores"][:2] == [15, 15]
    arena.verify(transcript)


async def test_sync_and_async_agree_inside_a_running_loop():
    arguments = ("boss", ["fair", "greedy", Patient()])
    waited = await arena.play_async(*arguments, seed=2)
    assert arena.play(*arguments, seed=2).records[1:] == waited.records[1:]


def test_an_agent_object_cannot_change_the_game_through_its_observation():
    class Vandal(Plain):
        def act(self, observation):
            move = super().act(observation)
            observation.view["content"].clear()
            observation.events[0].clear()
            return move

    arena.verify(arena.play("furnace", [Vandal(), "fair"]))


@pytest.mark.parametrize(
    ("fault", "kind"),
    [(lambda: 1 / 0, "error"), (lambda: threading.Event().wait(20), "hung"), (exit, "error")],
)
def test_an_agent_object_that_fails_gets_fallback_moves(fault, kind):
    class Faulty(Plain):
        timeout = 1.5

        def act(self, observation):
            return fault() if observation.view["step"] == 0 else super().act(observation)

    moves = arena.play("furnace", [Faulty(), "fair"], options={"rounds": 1}).of("move")
    assert [move["mistakes"][0]["kind"] for move in moves if move["source"] == "fallback"] == [kind]


def test_resume_takes_agent_objects_again(tmp_path):
    whole, path = arena.play("furnace", [Plain(), "fair"]), tmp_path / "match.jsonl"
    path.write_bytes(encode(whole.before(4).records))
    with pytest.raises(arena.InputError, match="pass an agent"):
        arena.resume(path)
    assert arena.resume(path, players={0: Plain()}).records == whole.records


def test_a_match_with_a_model_is_always_stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ModelServer() as server:
        transcript = arena.play(
            "furnace", [server.player("openai").model_dump(), "fair"], options={"rounds": 1}
        )
    assert list(Path("runs").iterdir()) == [transcript.path]


def test_a_tournament_gives_standings_and_tables_for_pandas(tmp_path):
    plan = {"games": ["furnace"], "seats": 2, "blocks": 3, "players": {"a": "fair", "b": "random"}}
    standings = arena.run_tournament(plan, tmp_path)
    assert standings["matches"] == {"finished": 6, "unfinished": 0}
    assert standings["games"] == arena.score(tmp_path)["games"]
    assert len(pandas.DataFrame(arena.tables(tmp_path)["matches"])) == 6


@pytest.mark.parametrize("what", ["match", "tournament"])
async def test_cancelling_saves_the_calls_in_flight(tmp_path, what):
    with ModelServer(hold_after=2) as server:
        model = {"spec": "openai/m", "base_url": server.base_url()}
        plan = {"games": ["furnace"], "seats": 2, "blocks": 1, "players": {"m": model, "f": "fair"}}
        task = asyncio.create_task(
            arena.play_async("furnace", [model, "fair"], out=tmp_path / "match.jsonl")
            if what == "match"
            else arena.run_tournament_async(plan, tmp_path)
        )
        assert await asyncio.to_thread(server.wait_for, 3)
        task.cancel()
        await asyncio.sleep(0.05)
        server.set(hold_after=None)
        with pytest.raises(asyncio.CancelledError):
            await task
    transcripts = [arena.load(path) for path in tmp_path.rglob("*.jsonl")]
    assert any(each.of("request") for each in transcripts)
    assert all(len(each.of("call")) == len(each.of("request")) and not each.result for each in transcripts)


def test_a_numpy_seed_and_a_path_in_the_home_folder_are_taken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    arena.play("furnace", ["fair"] * 2, seed=numpy.int64(7), options={"rounds": 1}, out="~/match.jsonl")
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    assert arena.load("~/match.jsonl").header["seed"] == 7


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: arena.play("furnace", "fair"), "as a list"),
        (lambda: arena.play("furnace", {"a": "fair", "b": "greedy"}), "as a list"),
        (lambda: arena.play("furnace", ["fair"] * 2, seed="1"), "whole number"),
        (lambda: arena.score(["a.jsonl"]), "each path as an argument"),
        (arena.tables, "at least one"),
    ],
)
def test_a_likely_slip_is_refused_with_its_mend(call, complaint):
    with pytest.raises(arena.InputError, match=complaint):
        call()


def test_the_doctor_reports_each_call_and_raises_what_stopped_it():
    with ModelServer() as server:
        model = {"spec": "openai/m", "base_url": server.base_url(), "price": PRICE, "patience": 0}
        checkup, log = arena.doctor(model, games="furnace"), server.log()
        assert (list(checkup["games"]), checkup["tried"], checkup["legal_rate"]) == (["furnace"], len(log), 1)
        assert checkup["cost"] == pytest.approx(sum(entry["billed"] for entry in log))
        server.set(down=True)
        with pytest.raises(arena.Stopped, match="gave no reply"):
            arena.doctor(model, games=["furnace"])
    with pytest.raises(arena.InputError, match="doctor tries models"):
        arena.doctor("fair")


def test_a_tournaments_dry_run_prices_it_and_neither_calls_nor_writes(tmp_path):
    with ModelServer() as server:
        model = {"spec": "openai/m", "base_url": server.base_url(), "price": PRICE}
        file = {"games": ["furnace"], "seats": 2, "blocks": 3, "players": {"m": model, "fair": "fair"}}
        estimate = arena.run_tournament(file, tmp_path / "out", dry_run=True)
        assert server.log() == [] and list(tmp_path.iterdir()) == []
    assert estimate["matches"]["to_play"] == 3 * 2
    assert 0 < estimate["dollars"]["low"] < estimate["dollars"]["central"] < estimate["dollars"]["high"]
    with pytest.raises(arena.InputError, match="name a folder"):
        arena.run_tournament(file)


def test_a_blocking_function_has_its_own_name_and_the_help_of_its_async_twin():
    for name in (each.removesuffix("_async") for each in arena.__all__ if each.endswith("_async")):
        assert getattr(arena, name).__name__ == name and getattr(arena, name).__doc__
