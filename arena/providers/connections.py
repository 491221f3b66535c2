"""A pool of clients with one connection each.

One shared client looks through all its connections for every request, which costs ten times the CPU
with hundreds in flight.
"""

import ssl
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import httpx

_ONE_CONNECTION = httpx.Limits(max_connections=1, max_keepalive_connections=1, keepalive_expiry=30)


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()  # reading the certificates takes as long as 40 clients do


class Connections:
    def __init__(self) -> None:
        self._idle: defaultdict[str, list[httpx.AsyncClient]] = defaultdict(list)
        self._all: list[httpx.AsyncClient] = []

    @contextmanager
    def borrow(self, host: str, local: bool) -> Iterator[httpx.AsyncClient]:
        """The client that was used last, whose connection is the likeliest to be open."""
        idle = self._idle[host]
        if idle:
            client = idle.pop()
        else:
            # A proxy named in the environment is for the internet, and cannot reach a local server.
            client = httpx.AsyncClient(verify=_ssl_context(), limits=_ONE_CONNECTION, trust_env=not local)
            self._all.append(client)
        try:
            yield client
        finally:
            idle.append(client)

    async def aclose(self) -> None:
        for client in self._all:
            await client.aclose()
