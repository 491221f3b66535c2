import pytest

from tests.support.model_calls import KEY


@pytest.fixture(autouse=True)
def key_set(monkeypatch, tmp_path):
    monkeypatch.setenv("TEST_KEY", KEY)
    monkeypatch.chdir(tmp_path)  # away from any .env
