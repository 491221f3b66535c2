"""What every request passes first: the Host header, limits on strangers, and the headers of a safe page."""

import logging
from collections.abc import Callable, Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.seats.limits import PAGE_RATE, STRANGER_RATE, RateLimit
from arena.seats.refusal import Refusal
from arena.support.text import one_line

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_SAFE_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_ADDRESSES_KEPT = 10_000

log = logging.getLogger("arena.web")


def bearer(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class Guard:
    """Checks every request. `names` are the server's host names, and `knows` tells a valid token."""

    def __init__(self, app: ASGIApp, names: Collection[str], knows: Callable[[str], bool]) -> None:
        self._app = app
        self._names = {"localhost", *(name.lower() for name in names)}
        self._knows = knows
        self._allowances: dict[tuple[str, bool], RateLimit] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        api = scope["path"].startswith("/api/")
        added = [*_SAFE_HEADERS, (b"cache-control", b"no-store" if api else b"no-cache")]
        started = False

        async def send_safely(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        try:
            self._check(scope, api)
            await self._app(scope, receive, send_safely)
        except ClientDisconnect:
            pass
        except Exception as error:
            if not isinstance(error, Refusal):
                log.error("%s failed: %s", one_line(scope["path"][:100]), one_line(repr(error)))
                error = Refusal(500, "server_error", "The server failed. Its own output says why.")
            if not started:
                await error.response()(scope, receive, send_safely)

    def _check(self, scope: Scope, api: bool) -> None:
        headers = Headers(scope=scope)
        if not self._goes_by(headers.get("host", "")):
            mend = "Use its address, or start it with --public-url."
            raise Refusal(400, "unknown_host", f"This server does not go by that name. {mend}")
        if api and self._knows(bearer(headers)):
            return  # a token has an allowance of its own, which a stranger at its address cannot use up
        key = (scope["client"][0] if scope.get("client") else "", api)
        if key not in self._allowances:
            if len(self._allowances) >= _ADDRESSES_KEPT:
                del self._allowances[next(iter(self._allowances))]
            self._allowances[key] = RateLimit(STRANGER_RATE if api else PAGE_RATE)
        self._allowances[key].take()

    def _goes_by(self, header: str) -> bool:
        """Another site can point its own name at this machine, but it cannot pose as a bare address."""
        try:
            parts = urlsplit(f"//{header}")
            if parts.netloc != header or "@" in header:
                return False
            if parts.hostname not in self._names:
                ip_address(parts.hostname or "")
        except ValueError:
            return False
        return True
