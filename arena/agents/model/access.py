"""From a player's settings to a model that can be called. All that is wrong here is found before paying."""

import re

from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.validation import unknown
from arena.providers.address import base_address, is_private
from arena.providers.environment import variable
from arena.providers.model import Model
from arena.providers.presets import PRESETS, Preset
from arena.providers.types import Mode, Question, dig
from arena.providers.wires import chat, responses
from arena.providers.wires.protocol import Wire

_FLEX_SECONDS = 3600.0  # a flex request waits in a queue, and its server is silent meanwhile
# Setting these behind our back would make the stored prompt, or the reserved cost, untrue.
_NOT_EXTRA = {
    "remove it": "model messages contents system systemInstruction n generationConfig.candidateCount "
    "input instructions previous_response_id conversation background",
    "use max_tokens": "max_tokens max_completion_tokens max_output_tokens generationConfig.maxOutputTokens "
    "options.num_predict",
    "use the setting stream": "stream",
}


def model_of(settings: PlayerSettings, need_key: bool = True) -> Model:
    """Without `need_key`, a missing key is let pass: for estimates, which make no call."""
    try:
        return _model(settings, need_key)
    except InputError as error:
        raise InputError(f"player {settings.name!r}: {error}") from None


def _model(settings: PlayerSettings, need_key: bool) -> Model:
    provider, _, name = settings.spec.partition("/")
    if provider not in PRESETS:
        raise InputError(unknown("provider", provider, PRESETS))
    if not name.strip() or not name.isprintable():
        raise InputError(f"name a model after the slash, as in {provider}/MODEL")
    _check_settings(settings)
    address = base_address(PRESETS[provider], settings.base_url)
    preset = PRESETS[provider].at(address.geturl())
    local = preset.local or is_private(address.hostname or "")
    key_variable, key = _key(settings, preset, need_key and bool(settings.api_key_env or not local))
    if settings.service_tier and not preset.has_tiers:
        raise InputError(f"{provider} has no service_tier; remove it")
    queued = _FLEX_SECONDS if settings.service_tier == "flex" else 0
    effort = (settings.reasoning_effort or "").strip().lower()
    model = Model(
        preset=preset,
        wire=_wire(settings, preset, f"{name.strip()} {effort}", address.path),
        quirks=preset.quirks,
        name=name.strip(),
        address=address,
        mode=_mode(settings, preset, local),
        max_tokens=settings.max_tokens or preset.max_tokens,
        key=key,
        key_variable=key_variable,
        reasoning_effort=effort or None,
        temperature=settings.temperature,
        extra_body=settings.extra_body,
        context=settings.context,
        stream=settings.stream is not False,
        service_tier=settings.service_tier,
        timeout=settings.timeout or max(Model.timeout, queued, settings.idle_timeout or 0),
        idle_timeout=settings.idle_timeout or max(Model.idle_timeout, queued, settings.timeout or 0),
        patience=settings.patience,
        max_in_flight=settings.max_in_flight,
        calls_per_minute=settings.calls_per_minute,
        rates=settings.price,
    )
    _check_rejections(model)
    return model


def _wire(settings: PlayerSettings, preset: Preset, name_and_effort: str, path: str) -> Wire:
    if preset.wire is not chat:
        if settings.api:
            raise InputError(f"{preset.name} has only one API; remove api")
        return preset.wire
    if settings.api:
        return responses if settings.api == "responses" else chat
    needed = re.match(preset.responses_only, name_and_effort)
    return responses if needed or path.endswith("/responses") else chat


def _check_rejections(model: Model) -> None:
    for rejection in model.preset.rejections:
        if re.match(rejection.models, model.name) and rejection.applies(model.request(Question("", "", ""))):
            raise InputError(f"{model.name} {rejection.reason}")


def _check_settings(settings: PlayerSettings) -> None:
    if settings.simulations is not None:
        raise InputError("a model does not use simulations; remove it")
    for mend, fields in _NOT_EXTRA.items() if settings.extra_body else ():
        for field in fields.split():
            *tables, last = field.split(".")
            if isinstance(table := dig(settings.extra_body, *tables), dict) and last in table:
                raise InputError(f"extra_body may not set {field}; {mend}")


def _key(settings: PlayerSettings, preset: Preset, needed: bool) -> tuple[str | None, str]:
    names = (settings.api_key_env,) if settings.api_key_env else preset.key_variables
    for name in names:
        if key := variable(name):
            if not re.fullmatch("[!-~]+", key):
                raise InputError(f"{name} holds a space or another character that no key has; paste it again")
            return name, key
    if needed:
        raise InputError(f"{names[0]} is not set; put the key in the environment, or in a .env file here")
    return None, ""


def _mode(settings: PlayerSettings, preset: Preset, local: bool) -> Mode:
    if settings.output_mode in preset.lacks:
        others = " or ".join(mode for mode in ("schema", "json", "prompt") if mode not in preset.lacks)
        raise InputError(f"{preset.name} has no output_mode {settings.output_mode}; use {others}")
    usual: Mode = "narrowed" if local else "schema"
    return settings.output_mode or ("json" if usual in preset.lacks else usual)
