import pytest

from tests.support.bench import shrink
from tests.support.model_server import ModelServer


@pytest.fixture
def small(monkeypatch):
    shrink(monkeypatch)


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server
