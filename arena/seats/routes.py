"""The seat API: what the browser, remote programs and the MCP server all use."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Request, Response

from arena.agents.player import Ask
from arena.engine.errors import IllegalMove
from arena.grading.hints import hinted_move
from arena.seats import schemas
from arena.seats.access import Grant, Place, SeatAccess
from arena.seats.guard import bearer
from arena.seats.http import documented, json_response, read_body, read_query
from arena.seats.limits import MAX_HELD_REQUESTS, MAX_WAIT_SECONDS, REQUESTS_EARNED_BY_A_MOVE
from arena.seats.long_poll import LongPoll
from arena.seats.markdown import markdown_tree
from arena.seats.refusal import Refusal
from arena.seats.snapshot import in_words, news_for, snapshot

router = APIRouter(prefix="/api", tags=["Seats"])

_ACCEPTED = {"accepted": True}
_of_match = partial(documented, query=schemas.MatchQuery)


def _grant(request: Request) -> Grant:
    access: SeatAccess = request.app.state.access
    grant = access.grant(bearer(request.headers))
    if grant is None:
        raise Refusal(401, "unknown_token", "Send a seat's token as `Authorization: Bearer TOKEN`.")
    return grant


def find_place(request: Request) -> Place:
    grant, match = _grant(request), request.query_params.get("match")
    place = grant.places.get(match or ("" if grant.lasting else next(iter(grant.places))))
    (place or grant).requests.take()
    if place is None:
        raise Refusal(404, "no_such_match", "Name one of your matches with `?match=`; see GET /api/seats.")
    return place


def _seat_of(place: Place) -> int:
    if place.seat is None:
        raise Refusal(403, "spectator", "A spectator can only watch.")
    return place.seat


async def _hold(request: Request, news: LongPoll, ready: Callable[[], bool], seconds: float) -> bool:
    """Hold a request until `ready` or for `seconds`, and say whether news ended a wait."""
    grant = _grant(request)
    if not seconds or request.app.state.access.closing or ready():
        return False
    if grant.held >= MAX_HELD_REQUESTS + len(grant.places):
        raise Refusal(429, "too_many_requests", "Too many requests of this token are waiting at once.")
    grant.held += 1
    try:
        await news.wait_for(ready, min(seconds, MAX_WAIT_SECONDS))
    finally:
        grant.held -= 1
    _grant(request)  # the host may have replaced the link meanwhile
    return ready()


@router.get("/seat", **documented(schemas.Seat, 404, 422, query=schemas.SeatQuery))
async def read_seat(request: Request) -> Response:
    """The view, new events, the open decision and the result. For a seat or a spectator.

    With `wait`, holds until there are new events, an open decision or a result.
    With `since` too, it holds until anything that this seat is shown changes, as a page needs.
    """
    place = find_place(request)
    live, seat = place.live, place.seat
    query = read_query(request, schemas.SeatQuery)
    live.arrive(seat, query.ready)
    if await _hold(request, live.poll, news_for(live, seat, query.after, query.since), query.wait):
        place.requests.give(1)
    return json_response(snapshot(live, seat, query.after, watching=query.since is not None))


@router.post("/seat/move", **_of_match(schemas.Accepted, 403, 409, 422, body=schemas.MoveBody))
async def make_move(request: Request) -> Response:
    """Answer the open decision. The same request twice counts once."""
    place = find_place(request)
    seat = _seat_of(place)
    body = await read_body(request, schemas.MoveBody)
    reply = {key: value for key, value in body if key != "decision" and value is not None}
    if place.live.move(seat, body.decision, reply):
        place.requests.give(REQUESTS_EARNED_BY_A_MOVE)
        _grant(request).requests.give(REQUESTS_EARNED_BY_A_MOVE)
    return json_response(_ACCEPTED)


@router.post("/seat/say", **_of_match(schemas.Accepted, 403, 422, body=schemas.SayBody))
async def talk(request: Request) -> Response:
    """Talk, whisper or pledge at any time, as the option `talk` allows. Agents hear it when next asked."""
    place = find_place(request)
    seat = _seat_of(place)
    body = await read_body(request, schemas.SayBody)
    place.talk.take()
    place.live.say(seat, body.say, body.to or (), body.pledge)
    return json_response(_ACCEPTED)


@router.post("/seat/wait", **_of_match(schemas.Accepted, 403, 409, 422, body=schemas.WaitBody))
async def set_standing_order(request: Request) -> Response:
    """Give or cancel a standing order to pass. It does not answer a decision that is already open."""
    place = find_place(request)
    seat = _seat_of(place)
    body = await read_body(request, schemas.WaitBody)
    place.talk.take()  # each order is a record in the transcript, as talk is
    place.live.set_wait(seat, body.wait)
    return json_response(_ACCEPTED)


@router.post("/seat/hold", **_of_match(schemas.Accepted, 403, 409))
async def hold_window(request: Request) -> Response:
    """Keep a reaction or a last call open for 5 seconds more, up to a minute. Nobody is told who did."""
    place = find_place(request)
    place.live.hold_window(_seat_of(place))
    return json_response(_ACCEPTED)


@router.get("/seats", **documented(schemas.Matches, 422, query=schemas.WaitQuery))
async def list_matches(request: Request) -> Response:
    """Every match of this token. With `wait`, holds until one has an open decision, or all are over."""
    grant = _grant(request)
    grant.requests.take()
    wait = read_query(request, schemas.WaitQuery).wait
    grant.heard_done = False
    if await _hold(request, grant.poll, lambda: grant.done or grant.has_decision(), wait):
        grant.requests.give(1)
    matches = [
        {
            "match": key,
            "game": place.live.recorded.game.id,
            "seat": place.seat,
            "decision": place.live.decision_of(place.seat),
            "finished": place.live.finished,
        }
        for key, place in grant.places.items()
    ]
    if grant.done:
        grant.heard_done = True
        request.app.state.access.poll.announce()
    return json_response({"matches": matches, "done": grant.done})


@router.get("/seat/rules", **_of_match(schemas.Rules))
async def read_rules(request: Request) -> Response:
    """The rules that the models read, and the schema of each move and pledge."""
    from arena.agents.model.prompt.builder import rules_text  # Jinja is slow to import, and bots need none

    recorded = find_place(request).live.recorded
    moves = {name: model.model_json_schema() for name, model in recorded.game.move_models.items()}
    offered = recorded.game.pledge_models if recorded.state.setup.pledges else {}
    pledges = {name: model.model_json_schema() for name, model in offered.items()}
    text = rules_text(recorded.state.setup)
    return json_response({"text": text, "tree": markdown_tree(text), "moves": moves, "pledges": pledges})


@router.post("/seat/name", **_of_match(schemas.Accepted, 403, 409, 422, body=schemas.NameBody))
async def give_name(request: Request) -> Response:
    """A person's name, where the host gave none."""
    place = find_place(request)
    seat = _seat_of(place)
    body = await read_body(request, schemas.NameBody)
    place.live.give_name(seat, body.name, body.key)
    return json_response(_ACCEPTED)


@router.post("/seat/preview", **_of_match(schemas.Preview, 403, 422, body=schemas.PreviewBody))
async def preview_move(request: Request) -> Response:
    """Whether a move is legal and, where the game can tell, what it would lead to. Changes nothing."""
    place = find_place(request)
    body = await read_body(request, schemas.PreviewBody)
    ask = Ask(place.live.recorded, _seat_of(place))
    try:
        preview = ask.recorded.game.preview(ask.observation.view, ask.check({"move": body.move}).move)
    except IllegalMove as refusal:
        return json_response({"preview": None, "refusal": refusal.message, "code": refusal.code})
    return json_response({"preview": preview, "refusal": None})


@router.get("/seat/hint", **_of_match(schemas.Hint, 403, 409))
async def ask_for_hint(request: Request) -> Response:
    """The best move found from this seat's view. Not in tournaments, and the host can turn it off."""
    place = find_place(request)
    if not place.live.rules.hints:
        raise Refusal(403, "no_hints", "This table gives no hints.")
    if not place.live.asks(_seat_of(place)):
        raise Refusal(409, "not_asked", "You have no decision to make now.")
    ask = Ask(place.live.recorded, _seat_of(place))
    move = (await hinted_move(ask.observation)).model_dump(mode="json")
    place.live.note_hint(ask.seat, ask.step, move)
    return json_response({"move": move, "words": in_words(place.live, ask.seat, move)})
