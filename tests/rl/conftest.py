import pytest

from tests.support import model_server


@pytest.fixture
def no_refusals(monkeypatch):
    """A provider marks a refusal, and a policy in training has no provider."""
    usual = model_server.reply_to

    def reply_to(*arguments, **keywords):
        text, ending, *rest = usual(*arguments, **keywords)
        return text, "finished" if ending in ("refused", "blocked") else ending, *rest

    monkeypatch.setattr(model_server, "reply_to", reply_to)
