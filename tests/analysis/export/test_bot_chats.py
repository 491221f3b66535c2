import csv
import json

import pytest
from typer.testing import CliRunner

import arena
from arena.cli.main import app
from arena.engine.errors import InputError
from tests.support.model_server import ModelServer


def export(folder, *flags):
    command = ["export", str(folder), "--format", "chat", "--out", str(folder / "out"), *flags]
    CliRunner().invoke(app, command, catch_exceptions=False)


def exported(folder, *flags):
    """The chats of a folder's matches, each with its row of the index."""
    export(folder, *flags)
    lines = (folder / "out" / "chats.jsonl").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader((folder / "out" / "chat_index.csv").read_text(encoding="utf-8-sig").splitlines())
    return [(json.loads(line)["messages"], row) for line, row in zip(lines, rows, strict=True)]


@pytest.mark.parametrize(("game", "options"), [("boss", {"deals": 3}), ("furnace", {"rounds": 2})])
def test_a_learner_who_repeats_a_bots_chats_gets_their_prompts_and_plays_its_game(game, options, tmp_path):
    table = ["diplomat", "liar"]
    played = arena.play(game, ["teacher=diplomat", *table], seed=3, options=options, out=tmp_path / "m.jsonl")
    env = arena.training_env(game, table, options)
    messages, _ = env.reset(seed=3)
    for (*prompt, reply), _ in exported(tmp_path, "--player", "Teacher"):
        assert prompt == messages
        messages, *_, info = env.step(reply["content"])
        assert "mistake" not in info
    assert env.transcript.of("event", "result") == played.of("event", "result")


def test_with_no_model_every_move_that_a_bot_chose_is_a_chat(tmp_path):
    played = arena.play("boss", ["diplomat"] * 3, seed=1, options={"deals": 2}, out=tmp_path / "m.jsonl")
    chosen = [(move["step"], move["seat"]) for move in played.of("move") if move["source"] == "agent"]
    assert [(int(row["step"]), int(row["seat"])) for _, row in exported(tmp_path)] == chosen
    assert len(chosen) < len(played.of("move"))


def test_beside_a_model_a_bot_is_exported_only_by_name(tmp_path):
    with ModelServer() as server:
        players = [server.player(name="m").model_dump(), "fair"]
        arena.play("furnace", players, seed=1, options={"rounds": 1}, out=tmp_path / "a.jsonl")
    arena.play("furnace", ["fair", "greedy"], seed=1, options={"rounds": 1}, out=tmp_path / "b.jsonl")

    def names(*flags):
        return {row["player"] for _, row in exported(tmp_path, *flags)}

    assert names() == {"m"}
    assert names("--player", "fair") == {"fair"}
    assert names("--player", "greedy", "--player", "m") == {"greedy", "m"}


def test_a_misspelt_player_is_named_and_nothing_is_written(tmp_path):
    arena.play("furnace", ["fair", "greedy"], seed=1, options={"rounds": 1}, out=tmp_path / "m.jsonl")
    with pytest.raises(InputError, match="'gredy'"):
        export(tmp_path, "--player", "fair", "--player", "gredy")
    assert not list((tmp_path / "out").iterdir())


def test_the_index_ranks_a_seat_that_forfeited_last_as_the_standings_do(tmp_path):
    path = tmp_path / "m.jsonl"
    played = arena.play("furnace", ["fair", "extractor", "random"], seed=3, out=path)
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    winner = records[-1]["ranks"].index(1)
    last = [each for each in records if each["record"] == "move" and each["seat"] == winner][-1]
    last["mistakes"] = [{"kind": "forfeit", "reason": "It was too slow."}]
    path.write_text("".join(json.dumps(each) + "\n" for each in records), encoding="utf-8")
    rows = [row for _, row in exported(tmp_path) if row["player"] == played.players[winner]["name"]]
    assert {row["rank"] for row in rows} == {"3"}
