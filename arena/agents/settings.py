"""How a player is described: on the command line, in a tournament file and in a transcript."""

import re
from collections.abc import Mapping
from itertools import dropwhile
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from arena.engine.validation import AnyCase, UserModel, Whole, fold_keys, validated
from arena.providers.prices import Price
from arena.record.seated import Kind, kind_of
from arena.support.text import one_line

_REACH_OUTSIDE = ("base_url", "api_key_env", "prompts")


class PlayerSettings(UserModel):
    """docs/players.md explains each setting. None leaves the choice to the provider or the bot."""

    spec: str = Field(min_length=1, max_length=500)
    name: str = Field("", max_length=500)

    persona: str = Field("", max_length=4000)
    prompts: str | None = None
    memory: Annotated[Literal["ledger", "full"], AnyCase] = "ledger"
    output_mode: Annotated[Literal["schema", "narrowed", "json", "prompt"] | None, AnyCase] = None
    max_tokens: Whole | None = Field(None, ge=1)
    reasoning_effort: str | None = None
    temperature: float | None = Field(None, ge=0)
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    retries: Whole = Field(2, ge=0, le=10)
    simulations: Whole | None = Field(None, ge=1, le=1_000_000)

    # From here on, the settings may change between runs. Those above make it the player that is rated.
    base_url: str | None = None
    api_key_env: str | None = None
    api: Annotated[Literal["chat", "responses"] | None, AnyCase] = None
    stream: bool | None = None
    service_tier: Annotated[Literal["standard", "flex", "priority"] | None, AnyCase] = None
    timeout: float | None = Field(None, gt=0)
    idle_timeout: float | None = Field(None, gt=0)
    patience: float | None = Field(None, ge=0)
    max_in_flight: Whole | None = Field(None, ge=1)
    calls_per_minute: float | None = Field(None, gt=0)
    price: Price | None = None
    context: Whole | None = Field(None, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _name_defaults_to_spec(cls, data: Any) -> Any:
        table = fold_keys(data) if isinstance(data, Mapping) else {"spec": data}
        table.pop("edition", None)  # stored files name it, but there is one set of prompts
        if isinstance(spec := table.get("spec"), str):
            table["spec"] = spec = _canonical(spec.strip())
            table["name"] = table.get("name") or spec
        return table

    @field_validator("name")
    @classmethod
    def _plain_name(cls, name: str) -> str:
        return one_line(name).strip()

    @field_validator("api_key_env")
    @classmethod
    def _variable_not_key(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,63}|[a-z_][a-z0-9_]{0,23}", name):
            raise ValueError("give the name of an environment variable, such as MY_KEY, never the key itself")
        return name

    @field_validator("base_url")
    @classmethod
    def _url_without_secrets(cls, url: str | None) -> str | None:
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise ValueError("should begin with http:// or https:// and name a host")
            if parts.username or parts.password or set(parse_qs(parts.query)) - {"api-version"}:
                raise ValueError("is written to transcripts, so it may hold no secret; use api_key_env")
        return url

    @property
    def kind(self) -> Kind:
        return kind_of(self.spec)

    def given(self) -> dict[str, Any]:
        """The settings that differ from the defaults, as JSON data."""
        return self.model_dump(mode="json", exclude={"name", "spec"}, exclude_defaults=True)

    def needs_trust(self) -> list[str]:
        """What would run code, read a folder or send a key, if these settings came from a stranger."""
        named = [f"{key} {value!r}" for key in _REACH_OUTSIDE if (value := getattr(self, key))]
        return [f"the Python file {self.spec!r}", *named] if self.kind == "file" else named

    def changed(self, changes: Mapping[str, Any]) -> "PlayerSettings":
        table = {"name": self.name, "spec": self.spec, **self.given(), **fold_keys(changes)}
        return validated(PlayerSettings, table, f"player {self.name!r}")


OPERATION = frozenset(dropwhile(lambda name: name != "base_url", PlayerSettings.model_fields))


def _canonical(spec: str) -> str:
    """Bots and providers in any letter case. Paths and model names keep theirs."""
    if kind_of(spec) == "file":
        return spec
    head, slash, model = spec.partition("/")
    return head.lower() + slash + model


def parse_player(text: str) -> PlayerSettings:
    """From `SPEC` or `NAME=SPEC`."""
    name, equals, spec = text.partition("=")
    table = {"name": name, "spec": spec} if equals else {"spec": text}
    return validated(PlayerSettings, table, f"player {text!r}")


def stored_player(seated: Mapping[str, Any]) -> PlayerSettings:
    """From a transcript. Check `needs_trust` before seating it."""
    table = {**seated["settings"], "name": seated["name"], "spec": seated["spec"]}
    return validated(PlayerSettings, table, f"player {seated['name']!r}")
