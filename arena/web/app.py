"""The web application: the seat API, the pages, and how errors are answered."""

import mimetypes
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.text import one_line
from arena.version import VERSION
from arena.viewer.bundle import STATIC as VIEWER_STATIC
from arena.web import host_routes, seat_routes
from arena.web.desk import Desk
from arena.web.guard import Guard
from arena.web.refusal import Refusal
from arena.web.tables import Tables
from engine.errors import IllegalMove, InputError

STATIC = Path(__file__).with_name("static")
_ABOUT = (
    "Play a seat from any language. Send a token as `Authorization: Bearer TOKEN`. "
    "A refusal is `{code, detail}`, and changes nothing."
)


def build_app(desk: Desk, tables: Tables | None = None, names: Collection[str] = ()) -> FastAPI:
    """Without `tables` it serves only the desk's seats. `names`: host names to answer to."""
    app = FastAPI(title="Boardroom Arena", version=VERSION, description=_ABOUT, docs_url=None, redoc_url=None)
    app.state.desk, app.state.tables = desk, tables
    app.include_router(seat_routes.router)
    pages = {"/table": "table.html", "/docs": "docs.html", "/favicon.ico": "icon.svg"}
    if tables:
        app.include_router(host_routes.router)
        pages |= {"/": "lobby.html", "/replay": "replay.html"}
    for path, file in pages.items():
        app.add_api_route(path, _page(STATIC / file), include_in_schema=False)
    # The Windows registry often calls scripts text/plain, and browsers refuse such modules.
    mimetypes.add_type("text/javascript", ".js")
    # These mirror the folders, so that a relative import means the same on disk and on the wire.
    app.mount("/web/static", StaticFiles(directory=STATIC))
    app.mount("/viewer/static", StaticFiles(directory=VIEWER_STATIC))

    def knows(token: str) -> bool:
        return bool(token) and (desk.ticket(token) is not None or bool(tables and tables.is_host(token)))

    app.add_middleware(Guard, names=names, knows=knows)
    for kind in (Refusal, IllegalMove, InputError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    _declare_bearer(app)
    return app


def _page(file: Path) -> Callable[[], Any]:
    async def page() -> Response:
        return FileResponse(file)

    return page


async def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return error.response()
    if isinstance(error, IllegalMove):
        return Refusal(422, error.code, error.message).response()
    if isinstance(error, HTTPException):
        return Refusal(
            error.status_code, "no_such_route", f"{error.detail}. /docs lists the routes."
        ).response()
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return Refusal(422, "malformed", f"`{first['loc'][-1]}`: {first['msg']}.").response()
    return Refusal(422, "bad_input", one_line(str(error))).response()


def _declare_bearer(app: FastAPI) -> None:
    plain = app.openapi

    def openapi() -> dict[str, Any]:
        schema = plain()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
        return schema

    app.openapi = openapi  # type: ignore[method-assign]
