"""The routes of a study. A visitor's token is the key in the study's link."""

import re
import secrets
from typing import Annotated, Any

from fastapi import Request
from pydantic import Field, StrictBool

from arena.seats.guard import bearer
from arena.seats.http import Routes
from arena.seats.refusal import Refusal
from arena.seats.schemas import Data, Exact
from arena.seats.tokens import digest
from arena.web.requests import BaseUrl, Host
from arena.web.study.pages import progress, visitor_page
from arena.web.study.study import Study

router = Routes("Study")

_EXTERNAL_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
_MOST_IDS, _LONGEST_ID = 20, 200  # of the link's other parameters


class Visit(Exact):
    """Who is visiting. The first of these that is known counts."""

    link: dict[str, str] = Field({}, description="The parameters of the link, which may hold their id.")
    token: str | None = Field(None, max_length=100, description="Their seat's token, after the game.")
    browser: str | None = Field(None, min_length=20, max_length=100, description="A secret of their own.")


class Reply(Visit):
    """A visitor's reply to a page."""

    version: str | None = Field(None, description="The page's own. If its text has changed, read it again.")


class Answers(Reply):
    """A visitor's survey."""

    answers: Data = Field(description="By the id of the question.")


class Page(Exact):
    """What a visitor is to see now."""

    title: str
    stage: str = Field(description="consent, game, survey or done; or for a newcomer, full or paused.")
    has_survey: bool
    visitor: str = Field(description="Differs for each, so that a shared browser can forget the last one.")
    version: str | None = Field(None, description="Of the consent text or the questions. Send it back.")
    may_reopen: bool | None = Field(None, description="The study is full, but a place may come free.")
    known_by_browser: bool | None = None
    idle_minutes: float | None = None
    outcome: str | None = Field(None, description="After the game: finished, cut_short or abandoned.")
    text: list[Any] | None = Field(None, description="The consent, instructions or debrief, as a tree.")
    token: str | None = Field(None, description="Opens their seat.")
    begun: bool | None = None
    cut_short: bool | None = None
    questions: list[Data] | None = None
    code: str | None = None
    completion_url: str | None = None


class Admitting(Exact):
    """Whether newcomers are admitted. Those who have begun can always go on."""

    admitting: StrictBool


class Progress(Exact):
    """How far the study is."""

    title: str
    url: str
    id_parameter: str
    require_id: bool
    participants: int = Field(description="How many are to finish.")
    conditions: list[Data] = Field(description="Each with counts: `admitted`, `completed` and so on.")
    spent: str = Field(description="What counts against the budget, in words.")
    charged: float
    budget: float | None
    closed: str | None = Field(description="Why nobody is admitted: full, budget, host or failure.")
    failure: str | None


def _as_visitor(request: Request) -> Study:
    study: Study = request.app.state.study
    if not secrets.compare_digest(digest(bearer(request.headers)), digest(study.folder.state.key)):
        raise Refusal(401, "unknown_token", "This link does not open a study. It may be cut short.")
    return study


Visited = Annotated[Study, _as_visitor]


def _identify(study: Study, visit: Visit) -> tuple[str, str | None]:
    """The visitor's seat token, which is the same at every visit, and the id in their link."""
    keys = study.design.keys
    given = {name.casefold(): value.strip() for name, value in visit.link.items()}
    external_id = given.get(keys.id_parameter.casefold()) or None
    if not external_id and visit.token and study.table_of(visit.token):
        return visit.token, None
    if external_id and not _EXTERNAL_ID.fullmatch(external_id):
        raise Refusal(422, "bad_id", "The participant id in this link is not valid. Ask for a new link.")
    if not external_id and (keys.require_id or not visit.browser):
        raise Refusal(422, "no_id", "This link lacks your participant id. Use the link that you were sent.")
    who = f"id {external_id.casefold()}" if external_id else f"browser {visit.browser}"
    return digest(f"{study.folder.state.key} {who}")[:40], external_id


@router.serve("POST /visit", Page, 422)
async def visit(study: Visited, body: Visit) -> Data:
    """Where this visitor is in the study. A newcomer is not recorded."""
    token, _ = _identify(study, body)
    return visitor_page(study, token)


@router.serve("POST /visit/consent", Page, 409, 422)
async def consent(study: Visited, body: Reply) -> Data:
    """Agree to the consent text, and get a table. The same visitor twice counts once."""
    token, external_id = _identify(study, body)
    others = [
        pair for pair in body.link.items() if pair[0].casefold() != study.design.keys.id_parameter.casefold()
    ]
    link_ids = {name[:_LONGEST_ID]: value[:_LONGEST_ID] for name, value in others[:_MOST_IDS]}
    study.admit(token, external_id, link_ids, body.version)
    return visitor_page(study, token)


@router.serve("POST /visit/survey", Page, 409, 422)
async def answer_survey(study: Visited, body: Answers) -> Data:
    """Answer the survey after the game, and get the completion code."""
    token, _ = _identify(study, body)
    table_id = study.table_of(token)
    if table_id is None or study.stage(table_id) == "game":
        raise Refusal(409, "not_finished", "The survey comes after the game.")
    study.complete(table_id, body.answers, body.version)
    return visitor_page(study, token)


@router.serve("GET /study", Progress, 403)
async def read_progress(_: Host, request: Request, base_url: BaseUrl) -> Data:
    """For the host: the link, the counts and the spend."""
    return progress(request.app.state.study, base_url)


@router.serve("POST /study", Progress, 403, 422)
async def set_admitting(_: Host, request: Request, base_url: BaseUrl, body: Admitting) -> Data:
    """For the host: stop admitting newcomers, or admit them again."""
    request.app.state.study.set_admitting(body.admitting)
    return progress(request.app.state.study, base_url)
