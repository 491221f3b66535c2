import re
from pathlib import Path

import pytest
from genai_prices import Usage, calc_price

from arena.providers.presets import PRESETS
from arena.providers.types import usage_of
from tests.support.model_calls import CHAT_REPLY, QUESTION, call, model

USAGE = usage_of(10_000, 500, cached=6000, cache_write=1000)


def test_the_users_price_comes_first_then_the_reported_cost_then_the_list():
    assert model("openai/gpt-5-mini").cost(USAGE, reported=7.0) == pytest.approx(0.012)
    listed = model("openai/gpt-5-mini", price=None)
    assert listed.cost(USAGE, reported=7.0) == 7.0
    assert 0 < listed.cost(USAGE) < 0.012


@pytest.mark.parametrize(
    ("spec", "provider"),
    [
        ("openai/gpt-5-mini", "openai"),
        ("azure/gpt-5-mini", "azure"),
        ("anthropic/claude-sonnet-4-5", "anthropic"),
        ("gemini/gemini-2.5-pro", "google"),
        ("deepseek/deepseek-chat", "deepseek"),
        ("openrouter/openai/gpt-5-mini", "openrouter"),
    ],
)
def test_a_listed_price_is_the_librarys_and_a_reservation_covers_the_worst_case(spec, provider):
    priced = model(spec, price=None)
    tokens = Usage(input_tokens=10_000, output_tokens=500, cache_read_tokens=6000, cache_write_tokens=1000)
    expected = calc_price(tokens, priced.name, provider_id=provider).total_price
    assert priced.cost(USAGE) == pytest.approx(float(expected))
    body = priced.body(QUESTION)
    for written in (0, len(body)):
        worst = usage_of(len(body), priced.max_tokens, cache_write=written)
        assert priced.cost(worst) <= priced.greatest_cost(body)


@pytest.mark.parametrize("spec", ["openai/my-own-model", "ollama/gpt-5-mini", "vllm/gpt-5-mini"])
def test_an_unknown_price_is_never_zero(spec):
    unknown = model(spec, price=None)
    assert (unknown.price, unknown.cost(USAGE), unknown.estimate(10, 10)) == (None, None, None)


def test_a_model_is_free_only_if_the_user_says_so():
    free = model("ollama/m", price={"input": 0, "output": 0})
    assert free.cost(USAGE) == free.cost(usage_of()) == 0


def test_tokens_that_were_not_reported_have_no_cost():
    assert model().cost(usage_of(100, None)) is None


async def test_openrouter_reports_the_cost_of_a_model_that_is_not_listed(respx_mock):
    respx_mock.post().respond(json={**CHAT_REPLY, "usage": {"cost": 0.25}})
    assert (await call(model("openrouter/some/new-model", price=None))).cost == 0.25


def test_every_hosted_model_that_the_project_names_is_listed_and_current():
    root = Path(__file__).parents[2]
    patterns = ("README.md", "docs/*.md", "examples/*.toml", "arena/cli/**/*.py")
    text = "\n".join(path.read_text("utf-8") for pattern in patterns for path in root.glob(pattern))
    hosted = "|".join(name for name, preset in PRESETS.items() if preset.price_list)
    named = set(re.findall(rf"(?<![\w/.])(?:{hosted})/[a-z/]+-\w*[\w.-]*\d[\w.-]*\w", text))
    assert len(named) >= 3
    assert [spec for spec in named if model(spec, price=None).price is None] == []
    # The list keeps the prices of models that have been shut down or rerouted.
    assert [spec for spec in named if re.search(r"gpt-5-|gpt-4|sonnet-4-5|gemini-2", spec)] == []
