"""The one gate that every model call passes through."""


class Gate:
    def close(self, reason: str, message: str) -> None:
        """Let calls in flight finish, and raise `Stopped` for every call that has not been sent."""

    async def aclose(self) -> None:
        """Close the connections."""
