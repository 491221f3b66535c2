"""The seat API: what the browser, remote programs and the MCP server all use."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, cast

from fastapi import Request

from arena.agents.player import Ask
from arena.engine.errors import IllegalMove
from arena.grading.hints import hinted_move
from arena.seats import schemas
from arena.seats.access import Grant, Place, SeatAccess
from arena.seats.guard import bearer
from arena.seats.http import Routes
from arena.seats.limits import MAX_HELD_REQUESTS, MAX_WAIT_SECONDS, REQUESTS_EARNED_BY_A_MOVE
from arena.seats.long_poll import LongPoll
from arena.seats.markdown import markdown_tree
from arena.seats.refusal import Refusal
from arena.seats.schemas import Accepted, Data
from arena.seats.snapshot import in_words, news_for, snapshot

router = Routes("Seats")
_of_match = partial(router.serve, query=schemas.MatchQuery)


def _grant(request: Request) -> Grant:
    access: SeatAccess = request.app.state.access
    grant = access.grant(bearer(request.headers))
    if grant is None:
        raise Refusal(401, "unknown_token", "Send a seat's token as `Authorization: Bearer TOKEN`.")
    return grant


def _find_grant(request: Request) -> Grant:
    (grant := _grant(request)).requests.take()
    return grant


def find_place(request: Request) -> Place[int | None]:
    grant, match = _grant(request), request.query_params.get("match")
    place = grant.places.get(match or ("" if grant.lasting else next(iter(grant.places))))
    (place or grant).requests.take()
    if place is None:
        raise Refusal(404, "no_such_match", "Name one of your matches with `?match=`; see GET /api/seats.")
    return place


def _find_seat(request: Request) -> Place[int]:
    if (place := find_place(request)).seat is None:
        raise Refusal(403, "spectator", "A spectator can only watch.")
    return cast(Place[int], place)


AnyGrant = Annotated[Grant, _find_grant]
AnyPlace = Annotated[Place[int | None], find_place]
OwnSeat = Annotated[Place[int], _find_seat]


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


@router.serve("GET /seat", schemas.Seat, 404, 422)
async def read_seat(place: AnyPlace, request: Request, query: schemas.SeatQuery) -> Data:
    """The view, new events, the open decision and the result. For a seat or a spectator.

    With `wait`, holds until there are new events, an open decision or a result.
    With `since` too, it holds until anything that this seat is shown changes, as a page needs.
    """
    live, seat = place.live, place.seat
    live.arrive(seat, query.ready)
    if await _hold(request, live.poll, news_for(live, seat, query.after, query.since), query.wait):
        place.requests.give(1)
    return snapshot(live, seat, query.after, watching=query.since is not None)


@_of_match("POST /seat/move", Accepted, 403, 409, 422)
async def make_move(place: OwnSeat, request: Request, body: schemas.MoveBody) -> None:
    """Answer the open decision. The same request twice counts once."""
    reply = {key: value for key, value in body if key != "decision" and value is not None}
    if place.live.move(place.seat, body.decision, reply):
        place.requests.give(REQUESTS_EARNED_BY_A_MOVE)
        _grant(request).requests.give(REQUESTS_EARNED_BY_A_MOVE)


@_of_match("POST /seat/say", Accepted, 403, 422)
async def talk(place: OwnSeat, body: schemas.SayBody) -> None:
    """Talk, whisper or pledge at any time, as the option `talk` allows. Agents hear it when next asked."""
    place.talk.take()
    place.live.say(place.seat, body.say, body.to or (), body.pledge)


@_of_match("POST /seat/wait", Accepted, 403, 409, 422)
async def set_standing_order(place: OwnSeat, body: schemas.WaitBody) -> None:
    """Give or cancel a standing order to pass. It does not answer a decision that is already open."""
    place.talk.take()  # each order is a record in the transcript, as talk is
    place.live.set_wait(place.seat, body.wait)


@_of_match("POST /seat/hold", Accepted, 403, 409)
async def hold_window(place: OwnSeat) -> None:
    """Keep a reaction or a last call open for 5 seconds more, up to a minute. Nobody is told who did."""
    place.live.hold_window(place.seat)


@router.serve("GET /seats", schemas.Matches, 422)
async def list_matches(grant: AnyGrant, request: Request, query: schemas.WaitQuery) -> Data:
    """Every match of this token. With `wait`, holds until one has an open decision, or all are over."""
    grant.heard_done = False
    if await _hold(request, grant.poll, lambda: grant.done or grant.has_decision(), query.wait):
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
    return {"matches": matches, "done": grant.done}


@_of_match("GET /seat/rules", schemas.Rules)
async def read_rules(place: AnyPlace) -> Data:
    """The rules that the models read, and the schema of each move and pledge."""
    from arena.agents.model.prompt.builder import rules_text  # Jinja is slow to import, and bots need none

    recorded = place.live.recorded
    moves = {name: model.model_json_schema() for name, model in recorded.game.move_models.items()}
    offered = recorded.game.pledge_models if recorded.state.setup.pledges else {}
    pledges = {name: model.model_json_schema() for name, model in offered.items()}
    text = rules_text(recorded.state.setup)
    return {"text": text, "tree": markdown_tree(text), "moves": moves, "pledges": pledges}


@_of_match("POST /seat/name", Accepted, 403, 409, 422)
async def give_name(place: OwnSeat, body: schemas.NameBody) -> None:
    """A person's name, where the host gave none."""
    place.live.give_name(place.seat, body.name, body.key)


@_of_match("POST /seat/preview", schemas.Preview, 403, 422)
async def preview_move(place: OwnSeat, body: schemas.PreviewBody) -> Data:
    """Whether a move is legal and, where the game can tell, what it would lead to. Changes nothing."""
    ask = Ask(place.live.recorded, place.seat)
    try:
        preview = ask.recorded.game.preview(ask.observation.view, ask.check({"move": body.move}).move)
    except IllegalMove as refusal:
        return {"preview": None, "refusal": refusal.message, "code": refusal.code}
    return {"preview": preview, "refusal": None}


@_of_match("GET /seat/hint", schemas.Hint, 403, 409)
async def ask_for_hint(place: OwnSeat) -> Data:
    """The best move found from this seat's view. Not in tournaments, and the host can turn it off."""
    if not place.live.settings.hints:
        raise Refusal(403, "no_hints", "This table gives no hints.")
    if not place.live.asks(place.seat):
        raise Refusal(409, "not_asked", "You have no decision to make now.")
    ask = Ask(place.live.recorded, place.seat)
    move = (await hinted_move(ask.observation)).model_dump(mode="json")
    place.live.note_hint(ask.seat, ask.step, move)
    return {"move": move, "words": in_words(place.live, ask.seat, move)}
