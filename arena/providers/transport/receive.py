"""Reading the body of a response, whole or as a stream of events, within a limit of size."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

import httpx
from httpx_sse import EventSource

from arena.providers.transport.faults import error_in
from arena.providers.types import Fault, Json, parse_json
from arena.providers.wires.protocol import Stream

MAX_RESPONSE_BYTES = 8_000_000  # of a plain response, of one event, and of the text in all events


class Receiver(httpx.AsyncByteStream):
    """Takes the place of a response's bytes, to count them.

    `when_done` is told True when all that matters seems to have come, and False if more comes after all.
    """

    def __init__(self, response: httpx.Response, stream: Stream, when_done: Callable[[bool], None]) -> None:
        assert isinstance(response.stream, httpx.AsyncByteStream)
        self.response, self.stream, self._when_done = response, stream, when_done
        self._source, response.stream = response.stream, self
        kind = response.headers.get("content-type", "") if response.is_success else ""
        self._lines = "ndjson" in kind
        self.streamed = self._lines or "text/event-stream" in kind
        self.text = ""  # of a plain response
        self.events = 0
        self.error: Json | None = None  # an event that reported one
        self._settled = False  # the reply is done, and the last event added nothing to it
        self._pending = 0  # bytes since the last event

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._source:
            self._pending += len(chunk)
            if max(self._pending, self.stream.size) > MAX_RESPONSE_BYTES:
                raise Fault("outage", f"the response passed {MAX_RESPONSE_BYTES:,} bytes", refused=False)
            yield chunk

    async def aclose(self) -> None:
        await self._source.aclose()

    async def receive(self) -> None:
        """Read to the very end, even past the last event, so that the connection can be used again."""
        if not self.streamed:
            self.text = (await self.response.aread()).decode("utf-8-sig", "replace")
        elif self._lines:
            await self._receive_lines()
        else:
            async with aclosing(EventSource(self.response).aiter_sse()) as events:
                async for event in events:
                    self._add(event.data)

    async def _receive_lines(self) -> None:
        line: list[str] = []
        async for text in self.response.aiter_text():  # `aiter_lines` also breaks at U+0085 and U+2028
            *ends, rest = text.split("\n")
            for end in ends:
                self._add("".join([*line, end]))
                line.clear()
            line.append(rest)
        self._add("".join(line))

    def _add(self, data: str) -> None:
        stream, size, event = self.stream, self.stream.size, parse_json(data)
        if self.error:
            return
        if data == "[DONE]":
            stream.end()
        elif not isinstance(event, dict):
            if data.startswith("{") and not self._settled:  # a piece of the reply is lost
                raise Fault("outage", "broken JSON in the stream", refused=False)
            return
        elif not self._settled and '"error"' in data and error_in(event):
            self.error = event
        else:
            self.events += 1
            stream.add(event)
        self._pending = 0
        settled = bool(self.error) or (stream.surely_done and stream.size == size > 0)
        if settled != self._settled:
            self._settled = settled
            self._when_done(settled)

    def data(self) -> Any:
        """The response as JSON data, or None if it is not JSON."""
        if not self.streamed:
            return parse_json(self.text)
        return self.error or (self.stream.whole() if self.stream.done else self.stream.broken_off())
