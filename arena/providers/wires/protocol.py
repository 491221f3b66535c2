"""What a wire format must give. Each module that speaks one has the members of `Wire`."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, Protocol

from arena.providers.settings import RequestSettings
from arena.providers.types import Ending, Fault, Json, Question, Reply, parse_json

# The provider's names for how a reply ended. `spoiled` means that the provider failed, and not the model.
Endings = Mapping[str, Ending | Literal["spoiled"]]


def ended(reply: Reply, name: str, endings: Endings) -> Reply:
    """Give the reply the ending that its provider named, or raise `Fault` if the provider failed.

    Under a name that we do not know, an answer is used, and the lack of one is never the model's doing.
    """
    ending = endings.get(name)
    if ending == "spoiled":
        raise reply.fault("outage", f"the reply broke off ({name})")
    if ending is None and not reply.answer().strip():
        raise reply.fault("outage", "a response with no reply in it", name[:50])
    reply.ending = "refused" if reply.ending == "refused" else ending or "finished"
    return reply


class Stream(ABC):
    """Puts the events of one streamed response together."""

    def __init__(self) -> None:
        self.done = False  # the server has said that the reply is whole, though counts of tokens may follow
        self._marks_end = True  # False once text has followed such a mark: some relays put one on every event
        self.response: Json = {}  # what has come so far, apart from the text
        self.size = 0  # characters kept
        self._pieces: defaultdict[object, list[str]] = defaultdict(list)

    @abstractmethod
    def add(self, event: Json) -> None: ...

    @abstractmethod
    def whole(self) -> Json:
        """The response as it would have come unstreamed."""

    def end(self) -> None:
        """Take note of the `[DONE]` that closes some streams."""
        self._marks_end = True

    @property
    def surely_done(self) -> bool:
        return self.done and self._marks_end

    def broken_off(self) -> Json:
        """The response of a stream that ended before it was `done`. Only a whole answer makes it usable."""
        if self._pieces and isinstance(parse_json(self.text([*self._pieces][-1])), dict):
            return self.whole()
        mend = "try again later, and if it always does so, set `stream` to false"
        raise Fault("outage", "the stream broke off", refused=False, mend=mend)

    def keep(self, name: object, piece: object) -> None:
        if piece and isinstance(piece, str):
            self._pieces[name].append(piece)
            self.size += len(piece)
            self._marks_end &= not self.done

    def text(self, name: object) -> str:
        return "".join(self._pieces.get(name, ()))


class Wire(Protocol):
    def path(self, base: str, settings: RequestSettings) -> str:
        """The path to post to, with any query, from the base URL's path, which has no slash at its end."""

    def headers(self, settings: RequestSettings) -> dict[str, str]: ...

    def body(self, settings: RequestSettings, question: Question) -> Json: ...

    @property
    def Events(self) -> type[Stream]: ...

    def read(self, data: Json) -> Reply:
        """The reply in a successful response. Raises `Fault` if there is none."""
