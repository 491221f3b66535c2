"""A real small model as the judge, which `.ci/model.sh` starts. It tests the plumbing alone."""

import pytest

import arena
from benchmarks.judge import labelled_messages, write_games
from tests.support.real_model import real_model

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(3600)]


def test_a_real_model_reads_messages_answers_questions_and_is_checked(tmp_path):
    server, name = real_model()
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
