"""The application of `arena serve`: the seat server, with the lobby and the host's routes added."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from arena.seats.app import add_page, build_app
from arena.web import guest_routes, replay_routes, routes
from arena.web.study import routes as study_routes
from arena.web.study.study import Study
from arena.web.table_store import TableStore

STATIC = Path(__file__).with_name("static")


def build_lobby_app(tables: TableStore, study: Study | None = None) -> FastAPI:
    app = build_app(tables.access, tables.is_host)
    app.state.tables = tables
    app.include_router(routes.router)
    app.include_router(guest_routes.router)
    app.include_router(replay_routes.router)
    add_page(app, "/", "/web/static/lobby/main.js", "/web/static/lobby/lobby.css", "Lobby")
    add_page(app, "/join", "/web/static/join.js", "/web/static/guest.css")
    add_page(app, "/replay", "/web/static/replay.js", "/web/static/replay.css", "Replay")
    app.state.study = study
    if study:
        app.include_router(study_routes.router)
        add_page(app, "/study/{key}", "/web/static/study/main.js", "/web/static/guest.css")
    app.mount("/web/static", StaticFiles(directory=STATIC))
    return app
