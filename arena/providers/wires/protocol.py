"""What a wire format must give. Each module that speaks one has these four functions."""

from typing import Protocol

from arena.providers.settings import RequestSettings
from arena.providers.types import Json, Question, Reply


class Wire(Protocol):
    def path(self, base: str, model_name: str) -> str:
        """The path to post to, from the path of the base URL, which has no slash at its end."""

    def headers(self, settings: RequestSettings) -> dict[str, str]: ...

    def body(self, settings: RequestSettings, question: Question) -> Json: ...

    def read(self, data: Json) -> Reply:
        """The reply in a successful response. Raises `Fault` if there is none."""
