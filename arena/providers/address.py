"""Where a provider's requests go, and whether that is on the user's own network."""

from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from arena.engine.errors import InputError
from arena.providers.environment import variable
from arena.providers.presets import Preset

_PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def base_address(preset: Preset, base_url: str | None) -> SplitResult:
    """Take the address from the player's setting, else the provider's variable, else the preset."""
    source = "base_url" if base_url else preset.url_variable
    url = base_url or variable(preset.url_variable) or preset.base_url
    if not url:
        raise InputError(f"{preset.name} has no usual address; set {preset.url_variable}, or give base_url")
    try:
        address = _as_ollama_reads(url) if source == "OLLAMA_HOST" else urlsplit(url)
        usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        usable = False
    if not usable:  # not quoted, as a key may have been pasted in its place
        raise InputError(f"{source} is not a URL; write it like http://127.0.0.1:8000/v1")
    if address.username or address.password:
        raise InputError(f"{source} holds a user name or password; give a key with api_key_env instead")
    return address._replace(path=address.path.rstrip("/") or preset.root, fragment="")


def _as_ollama_reads(text: str) -> SplitResult:
    """OLLAMA_HOST also tells the server where to listen, so it may be `0.0.0.0` or `:11434`."""
    bare = "://" not in text
    address = urlsplit(f"http://{text}" if bare else text)
    host = "127.0.0.1" if address.hostname in (None, "0.0.0.0") else address.hostname or ""
    port = address.port or (11434 if bare else None)
    return address._replace(netloc=(f"[{host}]" if ":" in host else host) + (f":{port}" if port else ""))


def is_private(hostname: str) -> bool:
    """Whether a host is on the user's own network, judged by its name alone, with no look-up."""
    try:
        return not ip_address(hostname).is_global
    except ValueError:
        return "." not in hostname or hostname.endswith(_PRIVATE_ENDINGS)
