"""How the API says no."""

import json
from dataclasses import dataclass

from starlette.responses import Response


@dataclass(eq=False)
class Refusal(Exception):
    """A refused request. `code` is stable; `detail` is one line with the cause and the mend."""

    status: int
    code: str
    detail: str

    def response(self) -> Response:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}.get(self.status)
        body = json.dumps({"code": self.code, "detail": self.detail})
        return Response(body, self.status, headers, "application/json")
