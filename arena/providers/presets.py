"""The providers that a spec can name. A new one that speaks a known wire format is one entry here."""

from dataclasses import dataclass, field

from arena.providers.settings import Quirks
from arena.providers.types import Mode
from arena.providers.wires import anthropic, chat, gemini, ollama
from arena.providers.wires.protocol import Wire


@dataclass(frozen=True)
class Preset:
    name: str
    wire: Wire
    base_url: str | None
    url_variable: str
    key_variables: tuple[str, ...]  # the first that is set is used
    price_list: str | None = None  # its id in genai-prices
    local: bool = False
    root: str = ""  # the path of the API, for a base URL that has none
    in_flight: int = 256
    max_tokens: int = 8192
    lacks: tuple[Mode, ...] = ()
    quirks: Quirks = field(default_factory=Quirks)
    own_hosts: str | None = None  # if given, only hosts that end so have `quirks`
    quirks_elsewhere: Quirks = field(default_factory=Quirks)
    context_setting: str = ""  # how its context is made larger

    def quirks_at(self, host: str) -> Quirks:
        return self.quirks if host.endswith(self.own_hosts or "") else self.quirks_elsewhere


_OPENAI = Quirks(
    newer_limit="",
    cache_key="prompt_cache_key",
    marked=r"gpt-(5\.([6-9]|\d\d)|[6-9]|1\d)",
    mark={"prompt_cache_breakpoint": {"mode": "explicit"}},
)
_OPENROUTER = Quirks(
    nested_effort=True,
    cache_key="session_id",
    marked="anthropic/",
    mark={"cache_control": {"type": "ephemeral"}},
    always={"plugins": [{"id": "context-compression", "enabled": False}]},
    with_format={"provider": {"require_parameters": True}},
)

_ALL = (
    Preset(
        "openai",
        chat,
        "https://api.openai.com/v1",
        "OPENAI_BASE_URL",
        ("OPENAI_API_KEY",),
        "openai",
        quirks=_OPENAI,
        own_hosts="api.openai.com",
        # OpenAI's reasoning models refuse the older name of the limit, and some imitators ignore the newer.
        quirks_elsewhere=Quirks(newer_limit=r"gpt-(?!oss)|o\d"),
    ),
    Preset(
        "azure",
        chat,
        None,
        "AZURE_OPENAI_ENDPOINT",
        ("AZURE_OPENAI_API_KEY",),
        "azure",
        root="/openai/v1",
        quirks=Quirks(key_header="api-key", newer_limit=""),
    ),
    Preset(
        "openrouter",
        chat,
        "https://openrouter.ai/api/v1",
        "OPENROUTER_BASE_URL",
        ("OPENROUTER_API_KEY",),
        "openrouter",
        quirks=_OPENROUTER,
    ),
    Preset(
        "deepseek",
        chat,
        "https://api.deepseek.com",
        "DEEPSEEK_BASE_URL",
        ("DEEPSEEK_API_KEY",),
        "deepseek",
        lacks=("schema", "narrowed"),
        quirks=Quirks(no_thinking={"thinking": {"type": "disabled"}}),
    ),
    Preset(
        "anthropic",
        anthropic,
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY",),
        "anthropic",
        lacks=("json",),
    ),
    Preset(
        "gemini",
        gemini,
        "https://generativelanguage.googleapis.com",
        "GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "google",
    ),
    Preset(
        "ollama",
        ollama,
        "http://localhost:11434",
        "OLLAMA_HOST",
        ("OLLAMA_API_KEY",),
        local=True,
        context_setting="with `context`",
        in_flight=8,
        max_tokens=4096,
    ),
    Preset(
        "vllm",
        chat,
        "http://localhost:8000",
        "VLLM_BASE_URL",
        ("VLLM_API_KEY",),
        local=True,
        root="/v1",
        max_tokens=4096,
    ),
    Preset(
        "llamacpp",
        chat,
        "http://localhost:9931",
        "LLAMACPP_BASE_URL",
        ("LLAMA_API_KEY",),
        local=True,
        root="/v1",
        in_flight=8,
        max_tokens=4096,
    ),
)
PRESETS = {preset.name: preset for preset in _ALL}
