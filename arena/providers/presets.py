"""The providers that a spec can name. A new one that speaks a known wire format is one entry here."""

import re
from dataclasses import dataclass, field, replace

from arena.providers import rejections
from arena.providers.rejections import Rejection
from arena.providers.settings import NO_MODEL, CacheMarks, Quirks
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
    rejections: tuple[Rejection, ...] = ()
    responses_only: str = NO_MODEL  # what Chat Completions does not serve, as "MODEL EFFORT"
    own_contexts: bool = False  # a local server that is known to give each call a context of its own
    context_setting: str = ""  # how its context is made larger
    has_tiers: bool = False  # it takes the setting `service_tier`
    regional: str = NO_MODEL  # what costs a tenth more for being served in one region, as "HOST MODEL"
    elsewhere: tuple[str, Quirks] | None = None  # a pattern for the URLs that have other quirks, and those

    def at(self, url: str) -> "Preset":
        """Return the preset as it holds at this URL, since another host may take other settings."""
        if self.elsewhere and re.match(self.elsewhere[0], url, re.IGNORECASE):
            return replace(self, quirks=self.elsewhere[1], rejections=())
        return self


_FROM_GPT_5_6 = r"gpt-(5\.([6-9]|\d\d)|[6-9]|1\d)"
_RESPONSES_ONLY = r"(gpt-|o\d|codex).*\b(pro|codex|cyber|research|rosalind|daybreak|law|healthcare|max)\b"
# Without the explicit mode, the changing end of each prompt is billed as a cache write.
_EXPLICIT_MODE = {"prompt_cache_options": {"mode": "explicit"}}
_CACHE_CONTROL = {"cache_control": {"type": "ephemeral"}}

_OPENAI = Quirks(
    newer_limit="",
    cache_key="prompt_cache_key",
    cache_marks=(
        CacheMarks(_FROM_GPT_5_6, {"prompt_cache_breakpoint": {"mode": "explicit"}}, _EXPLICIT_MODE),
    ),
)
# OpenAI's reasoning models refuse the older name of the limit, and some imitators ignore the newer.
_LIKE_OPENAI = Quirks(newer_limit=r"gpt-(?!oss)|o\d")
_AZURE = replace(_OPENAI, key_header="api-key")
_OPENROUTER = Quirks(
    nested_effort=True,
    cache_key="session_id",
    cache_marks=(
        CacheMarks("anthropic/", _CACHE_CONTROL, {}),
        CacheMarks(f"openai/{_FROM_GPT_5_6}", _CACHE_CONTROL, _EXPLICIT_MODE),
    ),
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
        has_tiers=True,
        quirks=_OPENAI,
        rejections=rejections.OPENAI,
        regional=r"\w+\.api\.openai\.com gpt-(5\.([4-9]|\d\d)|[6-9]|1\d)",
        responses_only=_RESPONSES_ONLY,
        elsewhere=(r"(?!https://([\w-]+\.)?api\.openai\.com(/|:|$))", _LIKE_OPENAI),
    ),
    Preset(
        "azure",
        chat,
        None,
        "AZURE_OPENAI_ENDPOINT",
        ("AZURE_OPENAI_API_KEY",),
        "azure",
        root="/openai/v1",
        has_tiers=True,
        quirks=_AZURE,
        responses_only=_RESPONSES_ONLY,
        elsewhere=(r".*api-version=\d", replace(_AZURE, cache_marks=())),
    ),
    Preset(
        "openrouter",
        chat,
        "https://openrouter.ai/api/v1",
        "OPENROUTER_BASE_URL",
        ("OPENROUTER_API_KEY",),
        "openrouter",
        has_tiers=True,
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
        rejections=rejections.ANTHROPIC,
    ),
    Preset(
        "gemini",
        gemini,
        "https://generativelanguage.googleapis.com",
        "GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "google",
        has_tiers=True,
        rejections=rejections.GEMINI,
    ),
    Preset(
        "ollama",
        ollama,
        "http://localhost:11434",
        "OLLAMA_HOST",
        ("OLLAMA_API_KEY",),
        local=True,
        own_contexts=True,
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
        own_contexts=True,
        context_setting="with --max-model-len",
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
        context_setting="with --ctx-size",
        in_flight=8,
        max_tokens=4096,
    ),
)
PRESETS = {preset.name: preset for preset in _ALL}
