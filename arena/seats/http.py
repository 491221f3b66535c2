"""Declaring a route once: its handler's parameters say what is read, and `/docs` is made from the same."""

import json
import re
from collections.abc import Awaitable, Callable
from inspect import cleandoc, get_annotations
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from arena.engine.datafile import MAX_DEPTH, too_deep
from arena.engine.validation import explain
from arena.seats.limits import MAX_BODY_BYTES
from arena.seats.refusal import Refusal

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[object]])


class Routes(APIRouter):
    """Routes whose handlers take their arguments from the request, in order, and return plain data.

    A parameter `Annotated[TYPE, find]` gets `find(request)`. The first one checks the token, so a stranger's
    `body` or `query`, each typed with its model, is never read. FastAPI's `Depends` would read it first.
    """

    def __init__(self, tag: str) -> None:
        super().__init__(prefix="/api", tags=[tag])

    def serve(
        self, line: str, answer: type[BaseModel], *refusals: int, query: type[BaseModel] | None = None
    ) -> Callable[[Handler], Handler]:
        """`line` is like `GET /seat`. `query` describes one that a finder reads. None answers `accepted`."""
        method, path = line.split()

        def add(handler: Handler) -> Handler:
            takes = {name: kind for name, kind in get_annotations(handler).items() if name != "return"}

            async def endpoint(request: Request) -> Response:
                data = await handler(*[await _argument(request, *each) for each in takes.items()])
                return json_response({"accepted": True} if data is None else data)

            answers: dict[int | str, Any] = {200: {"model": answer, "description": "Done."}}
            answers |= {code: {"model": Refused, "description": _REFUSALS[code]} for code in (401, *refusals)}
            self.add_api_route(
                path,
                endpoint,
                methods=[method],
                name=handler.__name__,
                description=cleandoc(handler.__doc__ or ""),
                responses=answers,
                openapi_extra=_inputs(path, takes.get("query", query), takes.get("body")),
            )
            return handler

        return add


async def _argument(request: Request, name: str, kind: Any) -> object:
    if name not in ("body", "query"):
        return request if kind is Request else kind.__metadata__[0](request)
    data = await _read_json(request) if name == "body" else dict(request.query_params)
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise Refusal(422, "malformed", f"In the {name}, {explain(error)}") from None


async def _read_json(request: Request) -> object:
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
    return data


def _inputs(path: str, query: type[BaseModel] | None, body: type[BaseModel] | None) -> dict[str, Any]:
    """What a route reads, in OpenAPI's terms."""
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": _PATH_TYPES[name]}}
        for name in re.findall(r"{(\w+)}", path)
    ] + [
        {"name": name, "in": "query", "description": schema["description"], "schema": schema}
        for name, schema in (query.model_json_schema()["properties"] if query else {}).items()
    ]
    if body is None:
        return {"parameters": parameters}
    content = {"application/json": {"schema": body.model_json_schema()}}
    return {"parameters": parameters, "requestBody": {"required": True, "content": content}}


def json_response(data: object) -> Response:
    return Response(to_json(data), media_type="application/json")


class Refused(BaseModel):
    """Why a request was refused. Nothing has changed."""

    code: str
    detail: str


_PATH_TYPES = {"table_id": "string", "seat": "integer"}
_REFUSALS = {
    401: "The token is missing or not known.",
    403: "The token is not of the kind that this needs, or the table does not allow it.",
    404: "There is no such table, seat or match.",
    409: "It is not the moment for this.",
    422: "Illegal or malformed. `detail` says how to mend it.",
}
