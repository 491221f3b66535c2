"""A client of the seat API that remembers what its caller has been told."""

from typing import Any
from urllib.parse import urlsplit

import httpx

from arena.engine.errors import InputError
from arena.providers.address import is_private

LONGEST_WAIT = 50.0  # MCP clients commonly give up on a tool after a minute


class SeatError(Exception):
    """The table refused, or cannot be reached. The message says what to do."""


class Seat:
    """A client of the seat that one token holds. Of a tournament's matches it attends to one at a time."""

    def __init__(self, link: str) -> None:
        try:
            parts = urlsplit(link.strip())
            usable = parts.scheme in ("http", "https") and parts.fragment.isascii() and parts.port != 0
        except ValueError:
            usable = False
        if not (usable and parts.hostname and parts.fragment):
            raise InputError(
                "a seat's link looks like http://HOST:PORT/table#TOKEN; copy it whole from the host"
            )
        self._http = httpx.AsyncClient(
            base_url=f"{parts.scheme}://{parts.netloc}/api",
            headers={"Authorization": f"Bearer {parts.fragment}"},
            timeout=LONGEST_WAIT + 30,
            # Given a transport, httpx ignores HTTP_PROXY, which must not see a local table's token.
            transport=httpx.AsyncHTTPTransport() if is_private(parts.hostname) else None,
        )
        self._match: str | None = None
        self._decision: str | None = None
        self._told: dict[str | None, int] = {}

    async def aclose(self) -> None:
        await self._http.aclose()

    async def matches(self, wait: float = 0) -> dict[str, Any]:
        return await self._call("GET", "/seats", {"wait": wait})

    async def rules(self) -> str:
        return str((await self._call("GET", "/seat/rules", await self._which()))["text"])

    async def wait_for_turn(self, seconds: float) -> dict[str, Any]:
        listing = await self.matches(min(seconds, LONGEST_WAIT))
        asking = [match["match"] for match in listing["matches"] if match["decision"]]
        if asking and self._match not in asking:
            self._match = asking[0]
        if not listing["matches"]:
            return {"status": "done" if listing["done"] else "waiting"}
        seen = await self.look()
        return {**seen, "status": "done"} if listing["done"] else seen

    async def look(self, whole_log: bool = False) -> dict[str, Any]:
        which = await self._which()
        after = 0 if whole_log else self._told.get(self._match, 0)
        seen = await self._call("GET", "/seat", {**which, "after": after})
        self._told[self._match] = after + len(seen["events"])
        self._decision = seen["decision"] and seen["decision"]["id"]
        # The components are long and never change, so they are sent only when asked for.
        view = {key: value for key, value in seen["view"].items() if whole_log or key != "content"}
        return {
            "status": "your_turn" if self._decision else "waiting",
            "match": self._match,
            "log": [line["text"] for line in seen["lines"] if line],
            "note": seen["table"]["note"],
            "wait": seen["table"].get("wait"),
            "view": view,
            "result": seen["result"],
        }

    async def move(self, answer: dict[str, Any]) -> None:
        """Answers the decision last shown, so a move can never land on one that the caller has not seen."""
        if self._decision is None:
            raise SeatError("You have not been shown an open decision. Call wait_for_turn first.")
        await self.post("move", {"decision": self._decision, **answer})
        self._decision = None

    async def post(self, route: str, body: dict[str, Any]) -> None:
        await self._call("POST", f"/seat/{route}", await self._which(), body)

    async def _which(self) -> dict[str, Any]:
        if self._match is None:
            matches = (await self.matches())["matches"]
            if not matches:
                raise SeatError("No match has begun. Call wait_for_turn.")
            self._match = matches[0]["match"]
        return {"match": self._match}

    async def _call(
        self, method: str, path: str, query: dict[str, Any], body: object = None
    ) -> dict[str, Any]:
        if self._http.is_closed:  # a tool can still be running as the server stops
            raise SeatError("The server is stopping.")
        try:
            response = await self._http.request(method, path, params=query, json=body)
            data: dict[str, Any] = response.json()
        except (httpx.HTTPError, ValueError):
            raise SeatError(f"No table answers at {self._http.base_url}. Check that it is running.") from None
        if response.is_error:
            raise SeatError(str(data.get("detail", response.reason_phrase)))
        return data
