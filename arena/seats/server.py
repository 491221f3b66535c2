"""Running the application on the caller's event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from ipaddress import ip_address
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI

from arena.engine.errors import InputError
from arena.engine.validation import brief
from arena.seats.access import SeatAccess
from arena.seats.app import build_app


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # Ctrl-C is the caller's, who has paid calls to see through


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def checked_public_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        plain = parts.hostname and parts.port != 0 and not (parts.path.strip("/") or parts.query)
    except ValueError:
        plain = False
    if not plain or parts.scheme not in ("http", "https") or parts.username or parts.fragment:
        raise InputError(f"the public URL should be like https://arena.example.org, not {brief(url)}")
    return f"{parts.scheme}://{parts.netloc}"


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError, TypeError) as error:
        why = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise InputError(f"cannot listen on {host}:{port}: {why}; choose another port or host") from None
    # asyncio does this only for sockets that it made. Without it, every answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@asynccontextmanager
async def serving(
    access: SeatAccess,
    host: str = "127.0.0.1",
    port: int = 0,
    public_url: str | None = None,
    app: FastAPI | None = None,
) -> AsyncIterator[str]:
    """Answer requests while the block runs. Gives the server's own URL; port 0 takes a free one."""
    machine = socket.gethostname()
    names = [host] if is_loopback(host) else [host, machine, f"{machine}.local"]
    if public_url:
        names.append(urlsplit(public_url).hostname or "")
    app = app or build_app(access)
    app.state.names.update(names)
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        log_level="error",
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_keep_alive=120,  # a player may think for long between two requests
        timeout_graceful_shutdown=2,
    )
    server = _Server(config)
    with _listen(host, port) as listener:
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield url
        finally:
            access.close()
            server.should_exit = True
            await running
