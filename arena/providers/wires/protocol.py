"""What a wire format must give. Each module that speaks one has these four functions."""

from typing import TYPE_CHECKING, Protocol

from arena.providers.types import Json, Question, Reply

if TYPE_CHECKING:
    from arena.providers.model import Model


class Wire(Protocol):
    def path(self, base: str, model_name: str) -> str:
        """The path to post to, from the path of the base URL, which has no slash at its end."""

    def headers(self, model: "Model") -> dict[str, str]: ...

    def body(self, model: "Model", question: Question) -> Json: ...

    def read(self, data: Json) -> Reply:
        """The reply in a successful response. Raises `Fault` if there is none."""
