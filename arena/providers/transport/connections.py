"""A pool of httpx transports with one connection each.

One shared client looks through all its connections for every request, which costs ten times the CPU
with hundreds in flight. What a client adds to its transport (cookies, redirects) is of no use here.
"""

import socket
import ssl
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from urllib.request import getproxies, proxy_bypass

import httpx

from arena.providers.model import Model

_ONE_CONNECTION = httpx.Limits(max_connections=1, max_keepalive_connections=1, keepalive_expiry=30)
# A router drops a connection that is silent for some minutes, as one is while a model reasons.
_PROBES = {"TCP_KEEPIDLE": 60, "TCP_KEEPALIVE": 60, "TCP_KEEPINTVL": 30, "TCP_KEEPCNT": 5}
_KEEP_ALIVE = [
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    *((socket.IPPROTO_TCP, getattr(socket, name), n) for name, n in _PROBES.items() if hasattr(socket, name)),
]


@cache
def ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # reading the certificates takes as long as 40 connections do


def proxy_for(model: Model) -> str | None:
    """Return the environment's proxy for a model, if any. None could reach a private server."""
    proxies = {} if model.private else getproxies()
    proxy = proxies.get(model.address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(model.host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


class Connections:
    def __init__(self) -> None:
        self._idle: defaultdict[str, list[httpx.AsyncHTTPTransport]] = defaultdict(list)
        self._all: list[httpx.AsyncHTTPTransport] = []

    @contextmanager
    def borrow(self, model: Model) -> Iterator[httpx.AsyncHTTPTransport]:
        """Lend the host's transport that was used last, which is the likeliest to be open."""
        idle = self._idle[model.host]
        if idle:
            transport = idle.pop()
        else:
            transport = httpx.AsyncHTTPTransport(
                ssl_context(), limits=_ONE_CONNECTION, proxy=proxy_for(model), socket_options=_KEEP_ALIVE
            )
            self._all.append(transport)
        try:
            yield transport
        finally:
            idle.append(transport)

    async def aclose(self) -> None:
        for transport in self._all:
            await transport.aclose()
