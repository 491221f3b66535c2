import os

import pytest

_PROVIDERS = ("OPENAI_", "AZURE_OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_API_", "OPENROUTER_", "DEEPSEEK_")
_LOCAL_SERVERS = ("OLLAMA_", "VLLM_", "LLAMA_", "LLAMACPP_")


@pytest.fixture(autouse=True, scope="session")
def _no_real_keys_or_colour_settings():
    """No test may spend the money of whoever runs it, or depend on how their terminal is set."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith((*_PROVIDERS, *_LOCAL_SERVERS, "FORCE_COLOR", "NO_COLOR", "GITHUB_ACTIONS")):
                patch.delenv(name)
        patch.setenv("TERM", "xterm-256color")
        yield
