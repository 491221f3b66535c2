"""Reading request bodies and writing answers. A body is read only after its token has been checked."""

import json
from typing import Any, TypeVar

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from arena.web.limits import MAX_BODY_BYTES
from arena.web.refusal import Refusal
from engine.datafile import MAX_DEPTH, too_deep
from engine.validation import explain

Body = TypeVar("Body", bound=BaseModel)


async def read_body(request: Request, model: type[Body]) -> Body:
    too_large = Refusal(413, "too_large", f"A body may have {MAX_BODY_BYTES:,} bytes at most.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    raw = b""
    async for chunk in request.stream():
        raw += chunk
        if len(raw) > MAX_BODY_BYTES:
            raise too_large
    too_nested = Refusal(422, "malformed", f"The body nests deeper than {MAX_DEPTH} levels.")
    try:
        data = json.loads(raw) if raw.strip() else {}
    except RecursionError:
        raise too_nested from None
    except ValueError as error:
        raise Refusal(422, "malformed", f"The body is not JSON: {error}.") from None
    if too_deep(data):
        raise too_nested
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise Refusal(422, "malformed", f"In the body, {explain(error)}") from None


def takes(model: type[BaseModel]) -> dict[str, Any]:
    """For a route's `openapi_extra`: the body that it reads with `read_body`."""
    schema = model.model_json_schema()
    schema.pop("$defs", None)
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def gives(model: type[BaseModel], *refusals: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    listed = {status: {"model": Refused, "description": _REFUSALS[status]} for status in (401, *refusals)}
    return {200: {"model": model, "description": "Done."}, **listed}  # type: ignore[dict-item]


def json_response(data: object) -> Response:
    return Response(to_json(data), media_type="application/json")


class Refused(BaseModel):
    """Why a request was refused. Nothing has changed."""

    code: str
    detail: str


_REFUSALS = {
    401: "The token is missing or not known.",
    403: "The token is not of the kind that this needs, or the table does not allow it.",
    404: "There is no such table, seat or match.",
    409: "It is not the moment for this.",
    422: "Illegal or malformed. `detail` says how to mend it.",
}
