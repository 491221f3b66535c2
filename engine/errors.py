"""The two ways in which the engine says no."""


class InputError(Exception):
    """Something that a user gave is wrong. The message is one line: the cause, then the mend."""


class IllegalMove(Exception):
    """An answer that the rules refuse. `code` is stable; `message` says how to mend the answer."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
