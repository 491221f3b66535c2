"""Telling from an error response whether to try again, and if not, what is wrong."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import isfinite
from time import time
from typing import Any

from arena.providers.types import Fault, FaultKind, Json, dig, list_at, text_at

_BILLING_CODES = {
    "insufficient_quota",
    "credit_balance_exhausted",
    "billing_hard_limit_reached",
    "billing_error",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "enforced_spend_limit_reached",
    "token_limit_exceeded",
}
_BILLING_WORDS = re.compile("credit balance is too low|reached your specified")
_DAILY_WORDS = re.compile(r"per[- ]day|daily (limit|quota)")
_KEY_CODES = {"api_key_invalid", "invalid_api_key", "authentication_error"}
_CONTEXT_CODES = {
    "context_length_exceeded",
    "exceed_context_size_error",
    "request_too_large",
    "string_too_long",
}
_CONTEXT_WORDS = re.compile(
    r"prompt is too long|number of tokens allowed|maximum context length"
    r"|(exceeds?|longer than) [\w' ]{0,30}context (length|size|window)"
)
_SHARED_CONTEXT_WORDS = "context size has been exceeded"  # llama-server's slots share one
_CUT_OFF_WORDS = re.compile("max_tokens or model output limit was reached|token repeat limit reached")
_OVER_THE_RATE = re.compile(r"limit:? (\d[\d,]{0,12}),.{0,40}?requested:? ~?(\d[\d,]{0,12})")
_GATEWAY_TIMEOUTS = (504, 524)  # the model behind the gateway may have gone on, and been billed
OVERLOADED = (503, 529)
_SLOW_DOWN = {"slow_down", "flex_unavailable"}  # rate limits, whatever status they come with
# For errors inside an HTTP 200. The first row that fits holds, and with none the server has failed.
_CODES_OF_STATUS = {
    429: "rate_limit_error rate_limit_exceeded resource_exhausted slow_down flex_unavailable",
    503: "overloaded_error server_is_overloaded provider_overloaded provider_unavailable unavailable",
    504: "timeout timeout_error deadline_exceeded vector_store_timeout",
    409: "conflict_error",
    402: "payment_required",
    403: "authentication unauthenticated permission_error permission_denied",
    413: "payload_too_large",
    400: "invalid_request_error invalid_request invalid_argument not_found not_found_error unprocessable "
    "failed_precondition precondition_failed data_residency_mismatch",
}
_ABOUT_WHAT_WE_NEVER_SEND = re.compile("image|^memory_")


def error_in(data: Json) -> tuple[int, Json] | None:
    """The status and body of an error that came inside an HTTP 200."""
    error = data.get("error") or dig(data, "choices", 0, "error")
    error = error or (data if data.get("type") == "error" else None)  # an event of the Responses API
    if not error:
        return None
    body = {"error": error}
    codes = _codes(body)
    stated = [int(code) for code in codes if re.fullmatch("[45][0-9][0-9]", code)]
    implied = [status for status, names in _CODES_OF_STATUS.items() if not codes.isdisjoint(names.split())]
    our_doing = _filtered(codes) or any(map(_ABOUT_WHAT_WE_NEVER_SEND.search, codes))
    return (*stated, *implied, 400 if our_doing else 500)[0], body


def blocked_prompt(status: int, data: Any) -> bool:
    """Whether a content filter turned the prompt down, so that the model never saw it."""
    moderated = status == 403 and dig(data, "error", "metadata", "reasons") is not None  # by OpenRouter
    return moderated or (status in (400, 403) and _filtered(_codes(data)))


def _filtered(codes: set[str]) -> bool:
    return any(
        code in ("content_filter", "invalid_prompt", "refusal")
        or code.endswith(("_policy", "_policy_violation"))
        for code in codes
    )


def cut_off(data: Any) -> bool:
    """Whether the error only says that the model did not finish."""
    return "max_tokens_exceeded" in _codes(data) or bool(_CUT_OFF_WORDS.search(_message(data, "")))


def fault_of(status: int, headers: Mapping[str, str], data: Any, text: str, inside: bool = False) -> Fault:
    message = _message(data, text)
    retry_after = _retry_after(headers, data)
    summary = f"error {status} inside HTTP 200" if inside else f"HTTP {status}"
    status = 429 if _codes(data) & _SLOW_DOWN else status
    if status in (413, 429) and _above_the_whole_rate(message.lower()):
        mend = "no wait can help, so lower max_tokens, or have the provider raise your rate limit"
        return Fault("request", summary, message, mend=mend)
    kind = _lasting_kind(status, data, message.lower(), retry_after)
    if kind is None:
        usually = status in (402, 408, 409, 429) or (status >= 500 and status != 501)
        again = {"true": True, "false": False}.get(headers.get("x-should-retry", ""), usually)
        kind = "request" if not again else "rate_limit" if status in (402, 429) else "outage"
    return Fault(kind, summary, message, status not in _GATEWAY_TIMEOUTS, retry_after)


def _above_the_whole_rate(message: str) -> bool:
    """Whether the error says that one request asks for more tokens than a whole minute allows."""
    if found := _OVER_THE_RATE.search(message):
        limit, requested = (int(number.replace(",", "")) for number in found.groups())
        return requested > limit
    return message.startswith("request too large for")


def _lasting_kind(status: int, data: Any, message: str, retry_after: float | None) -> FaultKind | None:
    codes = _codes(data)
    in_flight_only = dig(data, "error", "metadata", "limit_source") == "openrouter_in_flight_budget"
    if (
        (status == 402 and not (in_flight_only and retry_after is not None))
        or codes & _BILLING_CODES
        or (status == 400 and _BILLING_WORDS.search(message))
        or ("failed_precondition" in codes and "billing" in message)
        or (status == 429 and _DAILY_WORDS.search(message))
        or _lasting_quota(data)
    ):
        return "billing"
    if status in (401, 403) or codes & _KEY_CODES:
        return "key"
    if _SHARED_CONTEXT_WORDS in message:
        return "crowded"
    if status == 413 or codes & _CONTEXT_CODES or (status != 429 and _CONTEXT_WORDS.search(message)):
        return "context"
    return None


def _codes(data: Any) -> set[str]:
    error = dig(data, "error")
    found = [
        dig(error, "type"),
        dig(error, "code"),
        dig(error, "status"),
        dig(error, "details", "error_code"),
        dig(error, "metadata", "error_type"),
    ]
    found += [dig(detail, "reason") for detail in list_at(error, "details")]
    return {str(code).lower() for code in found if isinstance(code, str | int)}


def _lasting_quota(data: Any) -> bool:
    return any(
        "PerDay" in text_at(violation, "quotaId") or dig(violation, "quotaValue") == "0"
        for detail in list_at(data, "error", "details")
        for violation in list_at(detail, "violations")
    )


def _message(data: Any, text: str) -> str:
    for path in (("error", "message"), ("error",), ("message",), ("detail",)):
        if message := text_at(data, *path):
            return f"{message} {text_at(data, 'error', 'metadata', 'raw')}"
    if text.lstrip().startswith("<"):
        title = re.search("<title>([^<]{1,200})</title>", text[:10_000], re.IGNORECASE)
        return title[1] if title else "a web page"
    return text if data is None else ""


def _retry_after(headers: Mapping[str, str], data: Any) -> float | None:
    delays = [text_at(detail, "retryDelay").removesuffix("s") for detail in list_at(data, "error", "details")]
    given = [(headers.get("retry-after-ms"), 0.001), (headers.get("retry-after"), 1.0)]
    for text, unit in [*given, *((delay, 1.0) for delay in delays)]:
        if text:
            with suppress(ValueError):
                if isfinite(seconds := float(text) * unit):
                    return max(0.0, seconds)
            with suppress(ValueError, OverflowError):
                return max(0.0, parsedate_to_datetime(text).timestamp() - time())
    return None
