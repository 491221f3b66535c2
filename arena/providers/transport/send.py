"""One request and its response. Whatever leaves here, a reply or a fault, holds no key."""

import asyncio
import re
import ssl
from functools import lru_cache
from time import monotonic
from typing import Any

import httpx

from arena.engine.words import storable
from arena.providers.model import Model
from arena.providers.transport.blame import vet
from arena.providers.transport.connections import Connections
from arena.providers.transport.faults import OVERLOADED, blocked_prompt, cut_off, error_in, fault_of
from arena.providers.transport.receive import Receiver
from arena.providers.types import Fault, Reply, Terms, dig, usage_of
from arena.record.format import Usage
from arena.support.text import one_line

_CONNECT_SECONDS = 15.0
_SECONDS_AFTER_THE_REPLY = 5.0  # for a stream to give its counts of tokens, and end
_LONGEST_DETAIL = 300
_NEVER_DELIVERED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)

_parsed_url = lru_cache(maxsize=256)(httpx.URL)


async def send(model: Model, body: bytes, connections: Connections) -> Reply:
    began = monotonic()
    try:
        reply = _read(model, await _post(model, body, connections))
        vet(model, reply)
    except Fault as fault:
        detail = one_line(" ".join(model.scrub(fault.detail).split())[: _LONGEST_DETAIL + 1])
        fault.detail = (
            detail.rstrip(".") if len(detail) <= _LONGEST_DETAIL else detail[:_LONGEST_DETAIL] + "…"
        )
        if fault.usage:
            fault.usage, fault.cost = _bill(model, fault.usage, fault.cost, False, fault.terms)
        fault.args, fault.__context__ = (), None  # both still hold the text as it came
        raise
    reply.text, reply.reasoning = _storable(model, reply.text), _storable(model, reply.reasoning)
    reply.model = _storable(model, reply.model)[:200] or model.name
    if reply.cost != 0 or reply.ending != "blocked":  # else it was turned down, for nothing
        wrote = bool(reply.text or reply.reasoning)
        reply.usage, reply.cost = _bill(model, reply.usage, reply.cost, wrote, reply.terms)
    reply.latency = monotonic() - began
    return reply


def _bill(
    model: Model, usage: Usage, reported: float | None, wrote: bool, terms: Terms
) -> tuple[Usage, float | None]:
    """Return the usage and the cost. A count of zero tokens for real text means that none was made."""
    if usage["input"] == 0:
        usage = usage_of(None, usage["output"] or None)
    elif usage["output"] == 0 and wrote:
        usage = {**usage, "output": None}
    counted = usage["input"] is not None and usage["output"] is not None
    return usage, model.cost(usage, reported if counted else reported or None, terms)


def _storable(model: Model, text: str) -> str:
    return model.scrub(storable(text))


async def _post(model: Model, body: bytes, connections: Connections) -> Receiver:
    limits = {"timeout": {"connect": min(_CONNECT_SECONDS, model.timeout * 0.9), "read": model.idle_timeout}}
    try:
        # Given a stream, httpx takes the headers as they are, and does not search them for its own.
        url = _parsed_url(model.url)
        headers = {"host": url.netloc.decode(), "content-length": str(len(body)), **model.headers}
        request = httpx.Request(
            "POST", url, headers=headers, stream=httpx.ByteStream(body), extensions=limits
        )
        with connections.borrow(model) as transport:
            return await _exchange(model, transport, request)
    except TimeoutError:
        summary = f"timed out after {model.timeout:g} s"
        raise Fault("outage", summary, refused=False, mend="if the model is slow, raise `timeout`") from None
    except httpx.ReadTimeout:
        summary, mend = f"silent for {model.idle_timeout:g} s", "if the model is slow, raise `idle_timeout`"
        raise Fault("outage", summary, refused=False, mend=mend) from None
    except _NEVER_DELIVERED as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Fault("request", "its certificate is not trusted", str(error), unreachable=True) from None
        raise Fault("outage", "cannot connect", str(error), unreachable=True) from None
    except (httpx.RequestError, ssl.SSLError) as error:
        raise Fault("outage", "connection lost", str(error), refused=False) from None
    except (httpx.InvalidURL, ImportError, ValueError, OSError) as error:  # a bad proxy or certificate file
        raise Fault("request", "cannot set up a connection", str(error), unreachable=True) from None


async def _exchange(model: Model, transport: httpx.AsyncHTTPTransport, request: httpx.Request) -> Receiver:
    receiver, clock = None, asyncio.get_running_loop().time
    try:
        # httpx times each read, which a trickle never trips, so the deadline for the whole is ours.
        async with asyncio.timeout(model.timeout) as deadline:
            last_moment = clock() + model.timeout
            response = await transport.handle_async_request(request)
            try:
                receiver = Receiver(
                    response,
                    model.wire.Events(),
                    lambda done: deadline.reschedule(
                        clock() + _SECONDS_AFTER_THE_REPLY if done else last_moment
                    ),
                )
                await receiver.receive()
            finally:
                await response.aclose()
    except (TimeoutError, httpx.RequestError, ssl.SSLError, Fault):
        if not (receiver and (receiver.stream.surely_done or receiver.error)):  # else the reply is whole
            raise
    assert receiver is not None
    return receiver


def _read(model: Model, received: Receiver) -> Reply:
    response, data = received.response, received.data()
    if not response.is_success:
        return _read_error(model, received, response.status_code, data, _counted(data))
    if not isinstance(data, dict):
        start = received.text.lstrip()
        if model.stream and re.match(r"data:|event:|\{.*\}\r?\n\{", start):
            raise Fault("stream", "a stream that is not labelled as one", refused=False)
        what = "a web page in place of a reply" if start.startswith("<") else "broken JSON"
        raise Fault("outage", what, refused=False)
    if inner := error_in(data):
        # Once the model has begun, the error may be billed. A lack of capacity means that it has not.
        crashed = received.events and inner[0] >= 500 and inner[0] not in OVERLOADED
        begun = _counted(data) or received.stream.size or crashed
        return _read_error(model, received, *inner, bool(begun))
    reply = model.wire.read(data)
    reply.streamed = received.streamed
    return reply


def _counted(data: Any) -> bool:
    """Whether an error came with tokens or a cost. Some servers send counts of zero with every error."""
    usage = dig(data, "usage")
    return isinstance(usage, dict) and any(type(each) in (int, float) and each > 0 for each in usage.values())


def _read_error(model: Model, received: Receiver, status: int, data: Any, begun: bool) -> Reply:
    if blocked_prompt(status, data):
        return Reply("", "refused", usage_of()) if begun else Reply("", "blocked", usage_of(0, 0), cost=0.0)
    if cut_off(data):
        return Reply("", "cut_off", usage_of())
    response = received.response
    fault = fault_of(status, response.headers, data, received.text, inside=response.is_success)
    fault.refused &= not begun
    if model.service_tier == "flex" and status in OVERLOADED and fault.kind == "outage":
        fault.kind = "rate_limit"  # as Gemini says that there is no spare capacity
    if model.stream and fault.kind == "request" and re.search(r"\bstream", received.text, re.IGNORECASE):
        fault.kind = "stream"
    raise fault
