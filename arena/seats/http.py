"""Reading requests and writing answers. A query or a body is read only after its token is checked."""

import json
from typing import Any, TypeVar

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from arena.engine.datafile import MAX_DEPTH, too_deep
from arena.engine.validation import explain
from arena.seats.limits import MAX_BODY_BYTES
from arena.seats.refusal import Refusal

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
    return _checked(model, data, "body")


def read_query(request: Request, model: type[Body]) -> Body:
    return _checked(model, dict(request.query_params), "query")


def _checked(model: type[Body], data: object, part: str) -> Body:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise Refusal(422, "malformed", f"In the {part}, {explain(error)}") from None


def documented(
    answer: type[BaseModel],
    *refusals: int,
    body: type[BaseModel] | None = None,
    query: type[BaseModel] | None = None,
) -> dict[str, Any]:
    """A route's arguments that describe its answers, and what it reads with `read_body` and `read_query`."""
    listed = {status: {"model": Refused, "description": _REFUSALS[status]} for status in (401, *refusals)}
    reads: dict[str, Any] = {}
    if body:
        content = {"application/json": {"schema": body.model_json_schema()}}
        reads["requestBody"] = {"required": True, "content": content}
    if query:
        reads["parameters"] = [
            {"name": name, "in": "query", "description": schema["description"], "schema": schema}
            for name, schema in query.model_json_schema()["properties"].items()
        ]
    return {"responses": {200: {"model": answer, "description": "Done."}, **listed}, "openapi_extra": reads}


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
