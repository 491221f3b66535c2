"""One request and its response. Whatever leaves here, a reply or a fault, holds no key."""

import asyncio
import json
import ssl
from functools import lru_cache
from time import monotonic
from typing import Any

import httpx

from arena.providers.model import Model
from arena.providers.transport.connections import Connections
from arena.providers.transport.faults import blocked_prompt, error_in, fault_of
from arena.providers.types import Fault, Reply, dig, usage_of
from arena.support.text import one_line
from engine.words import storable

MAX_RESPONSE_BYTES = 8_000_000
_CONNECT_SECONDS = 15.0
_LONGEST_DETAIL = 300
_NEVER_DELIVERED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)

_parsed_url = lru_cache(maxsize=256)(httpx.URL)


async def send(model: Model, body: bytes, connections: Connections) -> Reply:
    began = monotonic()
    try:
        reply = _read(model, *await _post(model, body, connections))
    except Fault as fault:
        detail = one_line(" ".join(model.scrub(fault.detail).split())[: _LONGEST_DETAIL + 1])
        fault.detail = (
            detail.rstrip(".") if len(detail) <= _LONGEST_DETAIL else detail[:_LONGEST_DETAIL] + "…"
        )
        if fault.usage:
            fault.cost = model.cost(fault.usage)
        fault.args, fault.__context__ = (), None  # both still hold the text as it came
        raise
    reply.text, reply.reasoning = _storable(model, reply.text), _storable(model, reply.reasoning)
    reply.model = _storable(model, reply.model)[:200] or model.name
    reply.cost = model.cost(reply.usage, reply.cost)
    reply.latency = monotonic() - began
    return reply


def _storable(model: Model, text: str) -> str:
    return model.scrub(storable(text))


async def _post(model: Model, body: bytes, connections: Connections) -> tuple[httpx.Response, bytearray]:
    # httpx times each read, which a trickle never trips, so the deadline is ours.
    limits = {"timeout": {"connect": min(_CONNECT_SECONDS, model.timeout * 0.9)}}
    try:
        # Given a stream, httpx takes the headers as they are, and does not search them for its own.
        url = _parsed_url(model.url)
        headers = {"host": url.netloc.decode(), "content-length": str(len(body)), **model.headers}
        request = httpx.Request(
            "POST", url, headers=headers, stream=httpx.ByteStream(body), extensions=limits
        )
        with connections.borrow(model) as transport:
            async with asyncio.timeout(model.timeout):
                response = await transport.handle_async_request(request)
                try:
                    return response, await _content(response)
                finally:
                    await response.aclose()
    except TimeoutError:
        raise Fault("outage", f"timed out after {model.timeout:g} s", refused=False) from None
    except _NEVER_DELIVERED as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Fault("request", "its certificate is not trusted", str(error), unreachable=True) from None
        raise Fault("outage", "cannot connect", str(error), unreachable=True) from None
    except (httpx.RequestError, ssl.SSLError) as error:
        raise Fault("outage", "connection lost", str(error), refused=False) from None
    except (httpx.InvalidURL, ImportError, ValueError, OSError) as error:  # a bad proxy or certificate file
        raise Fault("request", "cannot set up a connection", str(error), unreachable=True) from None


async def _content(response: httpx.Response) -> bytearray:
    content = bytearray()
    async for chunk in response.aiter_bytes():
        content += chunk
        if len(content) > MAX_RESPONSE_BYTES:
            raise Fault("outage", f"the response passed {MAX_RESPONSE_BYTES:,} bytes", refused=False)
    return content


def _read(model: Model, response: httpx.Response, content: bytearray) -> Reply:
    text = content.decode("utf-8-sig", "replace")
    data: Any
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    status = response.status_code
    metered = bool(dig(data, "usage"))  # the model had begun, so the error may be billed
    if response.is_success:
        if not isinstance(data, dict):
            what = "a web page in place of a reply" if text.lstrip().startswith("<") else "broken JSON"
            raise Fault("outage", what, refused=False)
        inner = error_in(data)
        if inner is None:
            return model.preset.wire.read(data)
        status, data = inner
    if blocked_prompt(status, data):
        return Reply("", "blocked", usage_of(0, 0))
    fault = fault_of(status, response.headers, data, text, inside=response.is_success)
    fault.refused &= not metered
    raise fault
