import pytest

import arena
from tests.support.scripted_model import read_sentences, scripted


@pytest.fixture
def server():
    with scripted(read_sentences, keep_bodies=True) as running:
        yield running


@pytest.fixture
def judge(server):
    def run(*paths, settings=None, **keywords):
        model = server.player(**settings or {}).model_dump(exclude_none=True)
        return arena.judge(*paths, model=model, **keywords)

    return run
