import pytest

from arena.agents.model.access import model_of
from arena.agents.roster import describe
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.registry import find_game

KEY = "sk-0123456789"


@pytest.fixture(autouse=True)
def _away_from_any_dotenv(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def settings(spec, **more):
    return PlayerSettings.model_validate({"spec": spec, **more})


@pytest.mark.parametrize(
    "raw",
    [
        f"OPENAI_API_KEY={KEY}".encode(),
        f"OPENAI_API_KEY={KEY}\r\nOTHER=1\r\n".encode("utf-8-sig"),
        f"OPENAI_API_KEY={KEY}\r\n".encode("utf-16"),
        f"# Keys\r\rOTHER=1\rOPENAI_API_KEY={KEY}\r".encode(),
        f'\n\nexport OPENAI_API_KEY = "{KEY}"  # mine\n'.encode(),
        f"openai_api_key='{KEY}' \n".encode(),
    ],
)
def test_a_key_is_read_from_dotenv_however_it_was_saved(tmp_path, raw):
    (tmp_path / ".env").write_bytes(raw)
    assert model_of(settings("openai/m")).key == KEY


def test_the_environment_comes_before_dotenv(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("OPENAI_API_KEY=from-the-file", encoding="utf-8")
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\r")
    assert model_of(settings("openai/m")).key == KEY


def test_a_missing_key_is_refused_but_a_player_can_be_described_and_priced_without(tmp_path):
    (tmp_path / ".env").mkdir()
    keyless = settings("anthropic/m", price={"input": 1, "output": 2})
    with pytest.raises(InputError, match="player 'anthropic/m': ANTHROPIC_API_KEY is not set"):
        model_of(keyless)
    assert model_of(keyless, need_key=False).estimate(1_000_000, 1_000_000) == 3
    assert describe(keyless, find_game("boss"))["prompts"]


@pytest.mark.parametrize("key", ["sk-two words-123", "sk-curly”-123", "sk-two\nlines-123"])
def test_a_key_that_cannot_be_a_header_is_refused_unquoted(monkeypatch, key):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(InputError, match="paste it again") as refusal:
        model_of(settings("openai/m"))
    assert "sk-" not in str(refusal.value)


@pytest.mark.parametrize(
    "host", ["127.0.0.1:1", "[::1]:1", "192.168.1.9", "localhost", "gpu-box:8000", "a.local"]
)
def test_a_local_server_needs_no_key_and_gets_the_narrowed_schema(host):
    model = model_of(settings("openai/m", base_url=f"http://{host}/v1"))
    assert (model.key, model.mode) == ("", "narrowed")


@pytest.mark.parametrize(
    ("spec", "url", "mode"),
    [
        ("openai/m", "https://api.openai.com/v1/chat/completions", "schema"),
        ("openrouter/a/b", "https://openrouter.ai/api/v1/chat/completions", "schema"),
        ("deepseek/m", "https://api.deepseek.com/chat/completions", "json"),
        ("anthropic/m", "https://api.anthropic.com/v1/messages", "schema"),
        (
            "gemini/m",
            "https://generativelanguage.googleapis.com/v1beta/models/m:streamGenerateContent?alt=sse",
            "schema",
        ),
        ("Ollama/m", "http://localhost:11434/api/chat", "narrowed"),
        ("vllm/m", "http://localhost:8000/v1/chat/completions", "narrowed"),
        ("llamacpp/m", "http://localhost:9931/v1/chat/completions", "narrowed"),
    ],
)
def test_the_usual_address_and_mode_of_each_provider(spec, url, mode):
    model = model_of(settings(spec), need_key=False)
    assert (model.url, model.mode) == (url, mode)


@pytest.mark.parametrize(
    ("host", "base"),
    [
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":99", "http://127.0.0.1:99"),
        ("box:99", "http://box:99"),
        ("[::1]", "http://[::1]:11434"),
        ("https://models.invalid/", "https://models.invalid"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, host, base):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert model_of(settings("ollama/m")).url == f"{base}/api/chat"


@pytest.mark.parametrize("url", ["sk-secret", "http://me:sk-secret@box/v1", "http://box:port", "ftp://box"])
def test_a_bad_address_in_a_variable_is_refused_unquoted(monkeypatch, url):
    monkeypatch.setenv("VLLM_BASE_URL", url)
    with pytest.raises(InputError, match="VLLM_BASE_URL") as refusal:
        model_of(settings("vllm/m"))
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("spec", "more", "said"),
    [
        ("antropic/m", {}, "did you mean 'anthropic'"),
        ("openai/", {}, "name a model"),
        ("azure/m", {}, "set AZURE_OPENAI_ENDPOINT"),
        ("vllm/m", {"api_key_env": "NO_SUCH_KEY"}, "NO_SUCH_KEY is not set"),
        ("vllm/m", {"simulations": 5}, "does not use simulations"),
        ("vllm/m", {"extra_body": {"stream": True}}, "may not set stream"),
        ("ollama/m", {"extra_body": {"options": {"num_predict": -1}}}, "use max_tokens"),
        ("deepseek/m", {"output_mode": "schema", "base_url": "http://box"}, "use json or prompt"),
    ],
)
def test_what_is_wrong_is_said_before_any_call(spec, more, said):
    with pytest.raises(InputError, match=said):
        model_of(settings(spec, **more))
