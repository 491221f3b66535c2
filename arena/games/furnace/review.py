"""Furnace in review: moves in the table's words, where they lead, and where points came from."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from arena.engine.furnace.content import title_of
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.stock import Stock, goods_in_words
from arena.engine.furnace.view import factory_of
from arena.engine.state import View
from arena.engine.words import listed
from arena.games.furnace.bots.planner import Planner
from arena.games.furnace.story import building_in_words, intent_in_words
from arena.story.review import Events, Names, Review, ScorePart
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
    me, own = names[seat], factory_of(view["factories"][seat])
    if view["decision"] == "execute":
        return _result(move, view, me)
    swap = "No goods change hands. " * (move["type"] != "plan")
    if move["type"] in ("accept", "propose_trade"):
        terms = next((each for each in view["proposals"] if each["proposal"] == move.get("proposal")), None)
        give, take = (terms["take"], terms["give"]) if terms else (move["give"], move["take"])
        own = own._replace(stock=own.stock.minus(Stock(**give)).plus(Stock(**take)))
        swap = f"With the trade, {me} has {goods_in_words(own.stock.as_dict())}. "
    left = view["options"]["rounds"] - view["round"]
    options = Planner.of(FURNACE.setup_of(view)).options(own, tuple(view["row"]), left)
    way = next(each for each in options if move["type"] != "plan" or each.action == move["action"]).move()
    allows = f"{swap}As things stand, that allows: {_move(way.model_dump(), seat, (), names)}."
    later = {**view, "decision": "execute", "plans": [way.type] * view["seats"]}
    return allows if swap else f"{allows} {_result(way.model_dump(), later, me)}"


def _result(execution: Happened, view: View, name: str) -> str:
    after, cards = FURNACE.preview(view, FURNACE.read_move(execution)) or {}, view["content"]["buildings"]
    bought = {title_of(each): building_in_words(cards[each]) for each in execution.get("buildings", ())}
    about = "".join(f" {title}: {words}." for title, words in bought.items())
    return f"{name} then has {goods_in_words(after['stock'])}, and a score of {after['score']}.{about}"


def _swap(terms: Happened) -> str:
    return f"{goods_in_words(terms['give'])} for {goods_in_words(terms['take'])}"


def _repeated(steps: Iterable[str]) -> str:
    return listed([step + f" {times} times" * (times > 1) for step, times in Counter(steps).items()])


def _sources(events: Events, seat: int) -> list[ScorePart]:
    (parts,) = (event["parts"][seat] for event in events if event["type"] == "game_ended")
    return [
        ScorePart("from buildings", parts["buildings"]),
        ScorePart("from score tokens", parts["tokens"]),
        ScorePart("from dollars", parts["dollars"]),
        ScorePart("from iron and coal", parts["iron"] + parts["coal"]),
    ]


REVIEW = Review(_move, _sources, "{} pt", _leads_to, luck=("row_changed",))
