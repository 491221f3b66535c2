"""A key appears in no transcript, log or error, even when the server echoes it."""

import logging

import pytest

from arena.record.write import encode
from tests.support.matches import play, run_arena
from tests.support.model_server import ModelServer

CANARY = "sk-canary-5f1d0c9e7a"


@pytest.mark.parametrize("provider", ["openai", "azure", "anthropic", "gemini", "ollama"])
def test_a_key_echoed_in_replies_and_errors_is_in_no_record_or_log(provider, monkeypatch, caplog):
    monkeypatch.setenv("CANARY_KEY", CANARY)
    caplog.set_level(logging.DEBUG)
    with ModelServer(echo_key=True, faults=0.5, fault_kinds=["429", "500", "html", "broken"]) as server:
        player = server.player(provider, api_key_env="CANARY_KEY", patience=5)
        transcript = play("furnace", [player, "random"], 1, {"talk_rounds": 1})
    for kind in ("call", "fault", "move"):
        assert b"[key]" in encode(transcript.of(kind))
    assert CANARY not in encode(transcript.records).decode() + caplog.text


@pytest.mark.slow
def test_a_refused_key_stops_the_command_without_showing_it_and_the_match_resumes(tmp_path):
    path = tmp_path / "match.jsonl"
    (tmp_path / ".env").write_text(f"ANTHROPIC_API_KEY={CANARY}\r\n", encoding="utf-16")
    with ModelServer(echo_key=True, faults=1, fault_kinds=["401"]) as server:
        where = {"cwd": tmp_path, "env": server.env()}
        players = ["-p", "anthropic/m", "-p", "random", "--with", "price={input=1,output=4}"]
        stopped = run_arena("play", "furnace", *players, "--out", path, **where)
        assert len(server.log()) == 1
        server.set(faults=0)
        resumed = run_arena("resume", path, **where)
    assert (stopped.returncode, resumed.returncode) == (1, 0)
    assert "ANTHROPIC_API_KEY" in stopped.stderr and "arena resume" in stopped.stderr
    shown = (
        stopped.stdout + stopped.stderr + resumed.stdout + resumed.stderr + path.read_text(encoding="utf-8")
    )
    assert "[key]" in shown and CANARY not in shown
