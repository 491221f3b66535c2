"""What a wire format must give. Each module that speaks one has these five functions."""

from abc import ABC, abstractmethod
from collections import defaultdict
from typing import Protocol

from arena.providers.settings import RequestSettings
from arena.providers.types import Fault, Json, Question, Reply


class Stream(ABC):
    """Puts the events of one streamed response together."""

    def __init__(self) -> None:
        self.done = False  # the reply is whole, though its counts of tokens may still follow
        self.size = 0  # characters kept
        self._pieces: defaultdict[object, list[str]] = defaultdict(list)

    @abstractmethod
    def add(self, event: Json) -> None: ...

    @abstractmethod
    def whole(self) -> Json:
        """The response as it would have come unstreamed. Called only once `done`."""

    def broken_off(self) -> Json:
        """The server ended the stream before it was `done`."""
        mend = "try again later, and if it always does so, set `stream` to false"
        raise Fault("outage", "the stream broke off", refused=False, mend=mend)

    def keep(self, name: object, piece: object) -> None:
        if piece and isinstance(piece, str):
            self._pieces[name].append(piece)
            self.size += len(piece)

    def text(self, name: object) -> str:
        return "".join(self._pieces[name])


class Wire(Protocol):
    def path(self, base: str, settings: RequestSettings) -> str:
        """The path to post to, with any query, from the base URL's path, which has no slash at its end."""

    def headers(self, settings: RequestSettings) -> dict[str, str]: ...

    def body(self, settings: RequestSettings, question: Question) -> Json: ...

    def stream(self) -> Stream: ...

    def read(self, data: Json) -> Reply:
        """The reply in a successful response. Raises `Fault` if there is none."""
