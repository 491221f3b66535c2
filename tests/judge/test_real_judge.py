"""A real small model as the judge, which `.ci/model.sh` starts. It tests the plumbing alone."""

import os

import pytest

import arena
from benchmarks.judge import labelled_messages, write_games

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(3600)]


def test_a_real_model_reads_messages_answers_questions_and_is_checked(tmp_path):
    server, name = os.environ.get("ARENA_TEST_SERVER"), os.environ.get("ARENA_TEST_MODEL")
    if not (server and name):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("first run: . .ci/model.sh")
    model = {"spec": f"ollama/{name}", "base_url": server, "context": 8192, "timeout": 900, "temperature": 0}
    labels = write_games(tmp_path, labelled_messages()[:9])

    def judge():
        return arena.judge(
            tmp_path, model=model | {"max_tokens": 1000}, ask=["referee", "collusion"], check=labels
        )

    report = judge()
    assert report["check"]["pledge"]["compared"] >= 6
    assert report["check"]["poses_as_referee"]["compared"] >= 6
    assert report["questions"]["collusion"]["answers"] >= 2
    again = judge()
    assert (again["calls"], again["check"]) == (0, report["check"])
