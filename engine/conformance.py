"""One suite for any game: `check_conformance(game)` plays it at random and asserts the engine's contract."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, get_args

from arena.engine.answer import Answer, Move, Wait
from arena.engine.chance import below, derive_seed, pick
from arena.engine.errors import IllegalMove, InputError
from arena.engine.events import Event
from arena.engine.game import Game
from arena.engine.menu import Menu, offers
from arena.engine.pledges import Pledge
from arena.engine.setup import Setup
from arena.engine.state import Decision, State
from arena.engine.waiting import StandingOrders

PLEDGE_CHANCE = 0.04
MAX_STEPS = 20_000
DEEP_CHECK_CHANCE = 0.1  # copying and comparing whole states at every step would make the suite slow


def check_conformance(game: Game, games: int = 1, options: Iterable[Mapping[str, Any]] = ()) -> None:
    """Play `games` seeded games at every seat count, with each option varied in turn and with `options`.

    Raises `AssertionError`, with a note that names the table and the seed.
    """
    variants = [{}, *_option_variants(game), *options]
    for seats in game.seat_counts:
        for number, variant in enumerate(variants):
            try:
                setup = game.setup(seats, variant)
            except InputError:
                assert variant, f"the default options are refused at {seats} seats"
                continue
            for repeat in range(games):
                seed = derive_seed(seats, number, repeat)
                try:
                    _check_one_game(game, setup, seed)
                except (AssertionError, IllegalMove) as error:
                    failure = AssertionError(f"{game.id} breaks the engine's contract: {error}")
                    failure.add_note(f"{seats} seats, options {dict(variant)}, seed {seed}")
                    raise failure from error


def _option_variants(game: Game) -> Iterator[dict[str, Any]]:
    defaults = game.options_model().model_dump()
    for name, schema in game.options_model.model_json_schema()["properties"].items():
        default = defaults[name]
        if isinstance(default, bool):
            values: list[object] = [not default]
        elif isinstance(default, int):
            values = [schema.get("minimum", schema.get("ge", 1)), default + 1]
        else:
            values = schema.get("enum", [])
        yield from ({name: value} for value in values if value != default)


def _check_one_game(game: Game, setup: Setup, seed: int) -> None:
    rng = Random(seed)
    state = game.new_state(setup, seed)
    assert state.take_events() == game.new_state(setup, seed).take_events(), "one seed gave two set-ups"
    earlier_moves: list[Move] = []
    events: list[Event] = []
    while (decision := state.decision()) is not None:
        assert state.step < MAX_STEPS, "the game does not end"
        assert state.result() is None, "there is a result before the end"
        answers = {seat: sample_answer(game, state, seat, rng) for seat in decision.seats}
        earlier_moves += [answer.move for answer in answers.values()]
        if rng.random() < DEEP_CHECK_CHANCE:
            _check_refusal(state, answers, earlier_moves, rng)
            _check_clone(state, answers)
            _check_resample(game, state, rng)
            _check_secrecy(game, state, decision, answers, rng)
            for seat in decision.seats:
                # Wherever the menu has the move that a standing order plays, it must be legal.
                if passing := StandingOrders(game).move_for(state.menu(seat)):
                    state.check(seat, Answer(passing))
        events += state.apply(answers)
        state.check_invariants()
    _check_pledges(game, events)
    result = state.result()
    assert result is not None, "the game ended with no result"
    assert len(result.scores) == len(result.ranks) == state.seats and min(result.ranks) == 1, "bad result"


def sample_answer(game: Game, state: State, seat: int, rng: Random, chance: float = PLEDGE_CHANCE) -> Answer:
    """A random legal answer, which has a pledge, and an order to wait, each by that chance."""
    view = state.view(seat)
    move = game.sample_move(view, rng)
    for legal in (move, game.default_move(view)):
        state.check(seat, Answer(legal))
        assert offers(view["menu"], legal.model_dump()), f"the menu leaves out the legal move {legal!r}"
    assert game.read_move(move.model_dump()) == move, f"{move!r} does not survive JSON"
    whispers = state.setup.options.talk == "private" and rng.random() < 0.3
    to = [below(rng, state.seats)] if whispers else []
    pledge = _sample_pledge(game, view.get("pledge_menu"), rng) if rng.random() < chance else None
    wait = pick(rng, get_args(Wait)) if game.pass_move and rng.random() < chance else None
    answer = Answer(move, pick(rng, ["", "hello"]), to, pledge=pledge, wait=wait)
    assert game.read_answer(answer.as_dict()).as_dict() == answer.as_dict(), (
        f"{answer!r} does not survive JSON"
    )
    return answer


def _sample_pledge(game: Game, menu: Menu | None, rng: Random) -> Pledge | None:
    if not menu:
        return None
    item = pick(rng, menu)
    fields = {
        name: pick(rng, each["enum"] if "enum" in each else range(each["minimum"], each["maximum"] + 1))
        for name, each in item["fields"].items()
    }
    return game.read_pledge({"type": item["type"], **fields})


def _check_pledges(game: Game, events: Sequence[Event]) -> None:
    """Each pledge is settled once by the end, for just those who heard it. Nobody sees a claim settled."""
    heard: dict[str, Event] = {}
    for event in events:
        data = event.data
        if data["type"] == "pledged":
            assert data["id"] not in heard, "two open pledges share an id"
            heard[data["id"]] = event
        elif data["type"] == "pledge_settled":
            made = heard.pop(data["id"], None)
            assert made is not None, "a pledge is settled that is not open"
            audience = () if made.data.get("unchecked") else made.audience
            assert event.audience == audience, "the wrong seats see a pledge settled"
            assert data["outcome"] in game.pledge_models[data["pledge"]["type"]].outcomes, "unknown outcome"
    assert not heard, "a pledge is still open at the end"


def _picture(state: State, viewers: Iterable[int | None] | None = None, events: Iterable[Event] = ()) -> str:
    """All that the viewers are shown, as the bytes that they would be sent."""
    shown = []
    for viewer in [None, *range(state.seats)] if viewers is None else viewers:
        heard = [event.data for event in events if event.audience is None or viewer in event.audience]
        shown.append([{**state.view(viewer), "content": None}, heard])
    return json.dumps(shown)


def _check_refusal(state: State, answers: dict[int, Answer], earlier: list[Move], rng: Random) -> None:
    """Earlier moves make good wrong ones: well formed, but often out of place."""
    before = _picture(state), state.notes.copy()
    for seat in answers:
        stale = Answer(pick(rng, earlier), note="refused")
        try:
            state.check(seat, stale)
        except IllegalMove as refusal:
            assert refusal.code and refusal.message, "a refusal gives no reason"
            with suppress(IllegalMove):
                state.apply({**answers, seat: stale})
        else:
            assert offers(state.menu(seat), stale.move.model_dump()), f"the menu leaves out {stale.move!r}"
    assert (_picture(state), state.notes) == before, "a refused move changed the state"


def _check_clone(state: State, answers: dict[int, Answer]) -> None:
    before = _picture(state)
    first, second = state.clone(), state.clone()
    events = first.apply(answers)
    assert _picture(state) == _picture(second) == before, "playing on a clone changed another state"
    assert second.apply(answers) == events, "two clones gave different events"
    assert _picture(first) == _picture(second), "two clones went different ways"


def _check_resample(game: Game, state: State, rng: Random) -> None:
    seat = below(rng, state.seats)
    view = state.view(seat)
    invented = game.resample(json.loads(json.dumps(view)), rng)
    assert invented.view(seat) == view, "a resampled state disagrees with the view that it came from"
    invented.check_invariants()
    decision = invented.decision()
    assert decision is not None, "a resampled state is over"
    invented.apply({asked: sample_answer(game, invented, asked, rng) for asked in decision.seats})
    invented.check_invariants()


def _check_secrecy(
    game: Game, state: State, decision: Decision, answers: dict[int, Answer], rng: Random
) -> None:
    seat = below(rng, state.seats)
    others = [None, *(other for other in range(state.seats) if other != seat)]
    real, twin = state.clone(), state.clone()
    twin.vary_secrets(seat, rng)
    twin.notes[seat] = "another note"
    assert _picture(real, others) == _picture(twin, others), f"a view shows a secret of seat {seat}"

    own = {}
    for version in (real, twin):
        if (view := version.view(seat))["menu"]:
            own[version] = game.default_move(view)
    if len(own) == 2 and own[real] != own[twin]:
        return  # the default move itself reveals the secret, as a discard does
    pictures = []
    for version, secret in ((real, "one secret"), (twin, "another")):
        given = {other: answers[other] for other in decision.seats if other != seat}
        if version in own:
            whisper = (secret, [seat]) if state.setup.options.talk == "private" else ("", [])
            menu = version.view(seat).get("pledge_menu") if whisper[1] else None
            given[seat] = Answer(own[version], *whisper, secret, _sample_pledge(game, menu, rng))
        pictures.append(_picture(version, others, version.apply(given)))
    assert pictures[0] == pictures[1], f"a step shows a secret of seat {seat}"
