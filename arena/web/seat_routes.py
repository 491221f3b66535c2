"""The seat API: what the browser, remote programs and the MCP server all use."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from fastapi import APIRouter, Request, Response

from arena.agents.player import Ask
from arena.agents.scripted import bots_of
from arena.web import shapes
from arena.web.desk import Desk, Place, Ticket
from arena.web.guard import bearer
from arena.web.limits import MAX_HELD_REQUESTS, MAX_WAIT_SECONDS, REQUESTS_EARNED_BY_A_MOVE
from arena.web.news import News
from arena.web.refusal import Refusal
from arena.web.snapshot import news_for, snapshot
from arena.web.wire import gives, json_response, read_body, read_query, takes
from engine.errors import IllegalMove

router = APIRouter(prefix="/api", tags=["Seats"])

_ACCEPTED = {"accepted": True}
_ADVISER = "fair"


def _ticket(request: Request) -> Ticket:
    desk: Desk = request.app.state.desk
    ticket = desk.ticket(bearer(request.headers))
    if ticket is None:
        raise Refusal(401, "unknown_token", "Send a seat's token as `Authorization: Bearer TOKEN`.")
    return ticket


def find_place(request: Request) -> Place:
    ticket, match = _ticket(request), request.query_params.get("match")
    place = ticket.places.get(match or ("" if ticket.lasting else next(iter(ticket.places))))
    (place or ticket).requests.take()
    if place is None:
        raise Refusal(404, "no_such_match", "Name one of your matches with `?match=`; see GET /api/seats.")
    return place


def _seat_of(place: Place) -> int:
    if place.seat is None:
        raise Refusal(403, "spectator", "A spectator can only watch.")
    return place.seat


async def _hold(request: Request, news: News, ready: Callable[[], bool], seconds: float) -> bool:
    """Whether the request had to wait."""
    ticket = _ticket(request)
    if not seconds or request.app.state.desk.closing or ready():
        return False
    if ticket.held >= MAX_HELD_REQUESTS + len(ticket.places):
        raise Refusal(429, "too_many_requests", "Too many requests of this token are waiting at once.")
    ticket.held += 1
    try:
        await news.wait_for(ready, min(seconds, MAX_WAIT_SECONDS))
    finally:
        ticket.held -= 1
    _ticket(request)  # the host may have replaced the link meanwhile
    return ready()


@router.get("/seat", responses=gives(shapes.Seat, 404, 422), openapi_extra=takes(query=shapes.SeatQuery))
async def read_seat(request: Request) -> Response:
    """The view, new events, the open decision and the result. For a seat or a spectator.

    With `wait`, holds until there are new events, an open decision or a result.
    With `since` too, it holds until anything that this seat is shown changes, as a page needs.
    """
    place = find_place(request)
    live, seat = place.live, place.seat
    query = read_query(request, shapes.SeatQuery)
    live.arrive(seat)
    if await _hold(request, live.news, news_for(live, seat, query.after, query.since), query.wait):
        place.requests.give(1)
    return json_response(snapshot(live, seat, query.after, watching=query.since is not None))


@router.post(
    "/seat/move",
    responses=gives(shapes.Accepted, 403, 409, 422),
    openapi_extra=takes(shapes.MoveBody, shapes.MatchQuery),
)
async def make_move(request: Request) -> Response:
    """Answer the open decision. The same request twice counts once."""
    place = find_place(request)
    seat = _seat_of(place)
    body = await read_body(request, shapes.MoveBody)
    reply = {key: value for key, value in body if key != "decision" and value is not None}
    if place.live.move(seat, body.decision, reply):
        place.requests.give(REQUESTS_EARNED_BY_A_MOVE)
        _ticket(request).requests.give(REQUESTS_EARNED_BY_A_MOVE)
    return json_response(_ACCEPTED)


@router.post(
    "/seat/say",
    responses=gives(shapes.Accepted, 403, 422),
    openapi_extra=takes(shapes.SayBody, shapes.MatchQuery),
)
async def talk(request: Request) -> Response:
    """Talk or whisper at any time, under the table's `talk` option. Agents hear it at their next decision."""
    place = find_place(request)
    seat = _seat_of(place)
    body = await read_body(request, shapes.SayBody)
    place.talk.take()
    place.live.say(seat, body.say, body.to or ())
    return json_response(_ACCEPTED)


@router.get("/seats", responses=gives(shapes.Matches, 422), openapi_extra=takes(query=shapes.WaitQuery))
async def list_matches(request: Request) -> Response:
    """Every match of this token. With `wait`, holds until one has an open decision, or all are over."""
    ticket = _ticket(request)
    ticket.requests.take()
    wait = read_query(request, shapes.WaitQuery).wait
    ticket.heard_done = False
    if await _hold(request, ticket.news, lambda: ticket.done or ticket.has_decision(), wait):
        ticket.requests.give(1)
    matches = [
        {
            "match": key,
            "game": place.live.recorded.game.id,
            "seat": place.seat,
            "decision": place.live.decision_of(place.seat),
            "finished": place.live.finished,
        }
        for key, place in ticket.places.items()
    ]
    if ticket.done:
        ticket.heard_done = True
        request.app.state.desk.news.announce()
    return json_response({"matches": matches, "done": ticket.done})


@router.get("/seat/rules", responses=gives(shapes.Rules), openapi_extra=takes(query=shapes.MatchQuery))
async def read_rules(request: Request) -> Response:
    """The rules that the models read, and the schema of each move."""
    from arena.agents.model.prompting import rules_text  # Jinja is slow to import, and bots need none

    recorded = find_place(request).live.recorded
    moves = {name: model.model_json_schema() for name, model in recorded.game.move_models.items()}
    return json_response({"text": rules_text(recorded.state.setup), "moves": moves})


@router.post(
    "/seat/name",
    responses=gives(shapes.Accepted, 403, 409, 422),
    openapi_extra=takes(shapes.NameBody, shapes.MatchQuery),
)
async def give_name(request: Request) -> Response:
    """A person's name, where the host gave none."""
    place = find_place(request)
    seat = _seat_of(place)
    place.live.give_name(seat, (await read_body(request, shapes.NameBody)).name)
    return json_response(_ACCEPTED)


@router.post(
    "/seat/preview",
    responses=gives(shapes.Preview, 403, 422),
    openapi_extra=takes(shapes.PreviewBody, shapes.MatchQuery),
)
async def preview_move(request: Request) -> Response:
    """Whether a move is legal and, where the game can tell, what it would lead to. Changes nothing."""
    place = find_place(request)
    body = await read_body(request, shapes.PreviewBody)
    ask = Ask(place.live.recorded, _seat_of(place))
    try:
        preview = ask.recorded.game.preview(ask.observation.view, ask.check({"move": body.move}).move)
    except IllegalMove as refusal:
        return json_response({"preview": None, "refusal": refusal.message})
    return json_response({"preview": preview, "refusal": None})


@router.get(
    "/seat/hint", responses=gives(shapes.Hint, 403, 409), openapi_extra=takes(query=shapes.MatchQuery)
)
async def ask_for_hint(request: Request) -> Response:
    """What a bot would do with this seat's view. Not in tournaments, and the host can turn it off."""
    place = find_place(request)
    if not place.live.rules.hints:
        raise Refusal(403, "no_hints", "This table gives no hints.")
    if not place.live.asks(_seat_of(place)):
        raise Refusal(409, "not_asked", "You have no decision to make now.")
    ask = Ask(place.live.recorded, _seat_of(place))
    game = ask.recorded.game
    seen = replace(ask.observation, seed=ask.step)  # the seat's own seed is made from the match's
    bot = bots_of(game.id).get(_ADVISER)
    if bot is None:
        return json_response({"move": game.default_move(seen.view).model_dump()})
    depth = () if bot.simulations is None else (bot.simulations,)
    answer = await asyncio.to_thread(bot.act, seen, *depth)
    return json_response({"move": answer.move.model_dump()})
