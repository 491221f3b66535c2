"""Furnace in review: moves in the table's words, where they lead, and where points came from."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from arena.engine.furnace.content import title_of
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.view import factory_of
from arena.engine.state import View
from arena.engine.words import listed
from arena.games.furnace.bots.planner import planner_for
from arena.games.furnace.story import building_in_words, goods_in_words, intent_in_words
from arena.story.review import Events, Names, Review, Source
from arena.story.tell import Happened


def _move(move: Happened, seat: int, events: Events, names: Names) -> str:
    match move["type"]:
        case "announce":
            return f"Announce: I will {intent_in_words(move)}"
        case "propose_trade":
            return f"Offer {names[move['seat']]} {_swap(move)}"
        case "accept" | "reject":
            proposed = (each for each in events if each["type"] == "trade_proposed")
            (terms,) = (each for each in proposed if each["proposal"] == move["proposal"])
            return f"{move['type'].title()} {names[terms['seat']]}'s {_swap(terms)}"
        case "plan":
            return f"Play {move['action'].title()} face down"
        case "extract":
            return f"Extract with {move['iron']} on iron and {move['coal']} on coal"
        case "trade":
            return _repeated(step.replace("_", " ") for step in move["steps"]).capitalize() or "Trade nothing"
        case "produce":
            return f"Run {_repeated(map(title_of, move['steps'])) or 'nothing'}"
        case "buy":
            return f"Buy {_repeated(map(title_of, move['buildings'])) or 'nothing'}"
    this_round = takewhile(lambda event: event["type"] != "round_started", reversed(events))
    announced = any(event["type"] == "announced" and event["seat"] == seat for event in this_round)
    return "Keep my word" if announced else "Say nothing"


def _leads_to(move: Happened, view: View, names: Names) -> str:
    seat = view["seat"]
    me = names[seat]
    match move["type"]:
        case "announce" | "pass" | "reject":
            return f"No goods change hands, and {me} may still play any card."
        case "propose_trade":
            give, take = goods_in_words(move["give"]), goods_in_words(move["take"])
            return f"If {names[move['seat']]} accepts, {me} gives {give} and gets {take}."
        case "accept":
            (terms,) = (each for each in view["proposals"] if each["proposal"] == move["proposal"])
            return f"{me} gives {goods_in_words(terms['take'])} and gets {goods_in_words(terms['give'])}."
        case "plan":
            own, left = factory_of(view["factories"][seat]), view["options"]["rounds"] - view["round"]
            options = planner_for(FURNACE.setup_of(view)).options(own, tuple(view["row"]), left)
            way = next(each for each in options if each.action == move["action"]).move().model_dump()
            later = {**view, "decision": "execute", "plans": [move["action"]] * view["seats"]}
            return f"As things stand, that allows: {_move(way, seat, (), names)}. {_result(way, later, me)}"
    bought = {title_of(each): view["content"]["buildings"][each] for each in move.get("buildings", ())}
    return _result(move, view, me) + "".join(f" {a}: {building_in_words(b)}." for a, b in bought.items())


def _result(execution: Happened, view: View, name: str) -> str:
    after = FURNACE.preview(view, FURNACE.read_move(execution)) or {}
    return f"{name} then has {goods_in_words(after['stock'])}, and a score of {after['score']}."


def _swap(terms: Happened) -> str:
    return f"{goods_in_words(terms['give'])} for {goods_in_words(terms['take'])}"


def _repeated(steps: Iterable[str]) -> str:
    return listed([step + f" {times} times" * (times > 1) for step, times in Counter(steps).items()])


def _sources(events: Events, seat: int) -> list[Source]:
    (parts,) = (event["parts"][seat] for event in events if event["type"] == "game_ended")
    return [
        Source("from buildings", parts["buildings"]),
        Source("from score tokens", parts["tokens"]),
        Source("from dollars", parts["dollars"]),
        Source("from iron and coal", parts["iron"] + parts["coal"]),
    ]


REVIEW = Review(_move, _sources, "{} pt", _leads_to, luck=("row_changed",))
