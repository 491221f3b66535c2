"""Furnace in review: moves in words, and where a seat's points came from."""

from collections import Counter
from collections.abc import Iterable

from arena.engine.furnace.content import title_of
from arena.engine.words import listed
from arena.games.furnace.story import goods_in_words, intent_in_words
from arena.story.review import Events, Names, Review, Source
from arena.story.tell import Happened


def _move(move: Happened, _seat: int, events: Events, names: Names) -> str:
    match move["type"]:
        case "announce":
            return f"Announce {intent_in_words(move)}"
        case "propose_trade":
            return f"Offer {names[move['seat']]} {_swap(move)}"
        case "accept" | "reject":
            proposed = (each for each in events if each["type"] == "trade_proposed")
            (terms,) = (each for each in proposed if each["proposal"] == move["proposal"])
            return f"{move['type'].title()} {names[terms['seat']]}'s {_swap(terms)}"
        case "plan":
            return f"Plan to {move['action']}"
        case "extract":
            return f"Extract with {move['iron']} on iron and {move['coal']} on coal"
        case "trade":
            return _repeated(step.replace("_", " ") for step in move["steps"]).capitalize() or "Trade nothing"
        case "produce":
            return f"Run {_repeated(map(title_of, move['steps'])) or 'nothing'}"
        case "buy":
            return f"Buy {_repeated(map(title_of, move['buildings'])) or 'nothing'}"
    return "Pass"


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


REVIEW = Review(_move, _sources, "{} pt")
