"""The seat server's application: the seat API, the page of a seat, and how errors are answered."""

import mimetypes
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.engine.errors import IllegalMove, InputError
from arena.seats import routes
from arena.seats.access import SeatAccess
from arena.seats.guard import Guard
from arena.seats.http import json_response
from arena.seats.markdown import with_trees
from arena.seats.refusal import Refusal
from arena.support.text import one_line
from arena.version import VERSION
from arena.viewer.browser import entry_files, game_folders
from arena.viewer.bundle import STATIC as VIEWER_STATIC

STATIC = Path(__file__).with_name("static")
_ABOUT = (
    "Play a seat from any language. Send a token as `Authorization: Bearer TOKEN`. "
    "A refusal is `{code, detail}`, and changes nothing."
)


def build_app(access: SeatAccess, is_host: Callable[[str], bool] = lambda _: False) -> FastAPI:
    """Serves the seats that `access` opens. A server of tables adds its own routes and pages."""
    app = FastAPI(title="Boardroom Arena", version=VERSION, description=_ABOUT, openapi_url=None)
    app.state.access = access
    app.state.names = set()  # the host names to answer to
    app.include_router(routes.router)
    add_page(app, "/table", "/seats/static/table/main.js", "/seats/static/table/table.css")
    add_page(app, "/docs", "/seats/static/docs.js", "/seats/static/docs.css", "Seat API")
    app.add_route("/favicon.ico", lambda _: FileResponse(STATIC / "icon.svg"))
    app.add_route("/openapi.json", lambda _: json_response(_described(app)))
    app.add_route("/docs.json", lambda _: json_response(with_trees(app.openapi())))
    # The Windows registry often calls scripts text/plain, and browsers refuse such modules.
    mimetypes.add_type("text/javascript", ".js")
    # These mirror the folders, so that a relative import means the same on disk and on the wire.
    app.mount("/seats/static", StaticFiles(directory=STATIC))
    app.mount("/viewer/static", StaticFiles(directory=VIEWER_STATIC))
    app.add_api_route("/games/{game}/static/{path:path}", _game_file, include_in_schema=False)

    def knows(token: str) -> bool:
        return bool(token) and (access.grant(token) is not None or is_host(token))

    app.add_middleware(Guard, names=app.state.names, knows=knows)
    for kind in (Refusal, IllegalMove, InputError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    return app


def _described(app: FastAPI) -> object:
    schema = app.openapi()
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return {**schema, "security": [{"token": []}]}


def add_page(app: FastAPI, path: str, script: str, styles: str, title: str = "") -> None:
    """Serve an empty page at `path`, which the script at that address fills."""
    shell = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    page = shell.format(script=script, styles=styles, title=title and f"{title} · ")
    app.add_route(path, lambda _: HTMLResponse(page))


async def _game_file(request: Request, game: str, path: str) -> Response:
    """A file of a game's browser part. The folder itself lists the files that a page should load."""
    if not path:
        return json_response(entry_files(game))
    folder = game_folders().get(game)
    if folder is None:
        raise HTTPException(404)
    return await StaticFiles(directory=folder).get_response(path, request.scope)


async def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return error.response()
    if isinstance(error, IllegalMove):
        return Refusal(422, error.code, error.message).response()
    if isinstance(error, HTTPException):
        detail = f"{error.detail}. /docs lists the routes."
        return Refusal(error.status_code, "no_such_route", detail).response()
    return Refusal(422, "bad_input", one_line(str(error))).response()
