"""How the API says no."""

import json

from starlette.responses import Response


class Refusal(Exception):
    """A refused request. `code` is stable; `detail` is one line with the cause and the mend."""

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self.detail = detail

    def response(self) -> Response:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(self.status)
        body = json.dumps({"code": self.code, "detail": self.detail})
        return Response(body, self.status, headers, "application/json")
