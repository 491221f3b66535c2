"""Furnace as a model sees it in edition 1. These words never change: later editions build on them."""

from collections.abc import Sequence
from typing import cast

from arena.agents.model.prompt.layout import Layout, Render
from arena.agents.model.prompt.menu_text import menu_in_words
from arena.engine.furnace.content import COLUMNS, STARTING_STOCK, FurnaceContent, FurnaceOptions
from arena.engine.furnace.factory import SUPPLY_RATES
from arena.engine.furnace.view import FactoryView, FurnaceView
from arena.engine.game import Game
from arena.engine.menu import Menu
from arena.engine.setup import Setup
from arena.engine.state import View
from arena.games.furnace.prompt.menu import plainer, tightened
from arena.games.furnace.story import (
    abilities_in_words,
    building_in_words,
    goods_in_words,
    intent_in_words,
    lapse_of,
)
from arena.story.tell import Happened, seat_names, tell
from arena.support.text import count

_CARRIED_OUT = ("extracted", "exchanged", "produced", "bought")
_IN_THE_LEDGER = ("trade_done", "trade_failed", *_CARRIED_OUT)
_IF_NOT_KEPT = ("announcement_settled", "building_settled")


class FirstEdition(Layout):
    folder = "furnace"
    chapter_starts_with = "round_started"
    tellers = {"lapsed": lambda event, names: lapse_of(event["move"], event, names)}  # noqa: RUF012
    chapter = "This round"
    move_events = frozenset({"announced", *_CARRIED_OUT})

    def rules(self, game: Game, setup: Setup, render: Render) -> str:
        options = cast(FurnaceOptions, setup.options)
        talks = options.talk_rounds
        parts = {"talks": talks, "announcing": talks and options.talk != "none", "trading": options.trading}
        before = [render(f"furnace/{name}", talks=count(talks, "talk")) for name, on in parts.items() if on]
        return render(
            "furnace/rules",
            seats=setup.seats,
            last_seat=setup.seats - 1,
            rounds=count(options.rounds, "round"),
            workers=count(options.max_workers, "worker"),
            stock=goods_in_words(STARTING_STOCK[setup.seats].as_dict()),
            row_length=setup.seats + 1,
            decks=_decks(cast(FurnaceContent, setup.content)),
            negotiation="\n".join(before),
            **SUPPLY_RATES,
        )

    def summary(self, events: Sequence[Happened], ledger: Sequence[str]) -> str:
        end = next((event for event in events if event["type"] == "round_ended"), None)
        if end is None:
            return ""
        names = seat_names(len(end["scores"]))
        worth_telling = [
            event
            for event in events
            if event["type"] in _IN_THE_LEDGER
            or (event["type"] in _IF_NOT_KEPT and event["outcome"] == "broken")
        ]
        lines = [line.text for event in [*worth_telling, end] if (line := tell("furnace", event, names))]
        return f"Round {end['round']}: {' '.join(lines)}"

    def label(self, events: Sequence[Happened]) -> str:
        return next((f"round {event['round']}" for event in events if event["type"] == "round_ended"), "")

    def position(self, view: View, render: Render) -> str:
        return render("furnace/position", **self.position_facts(cast(FurnaceView, view)))

    def position_facts(self, seen: FurnaceView) -> dict[str, object]:
        buildings = seen["content"]["buildings"]
        own = seen["factories"][cast(int, seen["seat"])]
        announced = [
            f"Seat {seat} {intent_in_words(word)}" for seat, word in enumerate(seen["announcements"]) if word
        ]
        proposals = [
            f"number {each['proposal']}: Seat {each['seat']} gives {goods_in_words(each['give'])} "
            f"to Seat {each['partner']} for {goods_in_words(each['take'])}"
            for each in seen["proposals"]
        ]
        plans = [f"Seat {seat} {plan}" for seat, plan in enumerate(seen["plans"] or ())]
        open_now = {
            "Revealed cards": plans,
            "Last announcements": announced,
            "Open trade proposals": proposals,
        }
        return {
            "round": seen["round"],
            "rounds": seen["options"]["rounds"],
            "incomes_left": count(seen["options"]["rounds"] - seen["round"] + 1, "more time"),
            "factories": "\n".join(
                factory_in_words(seen, seat, factory) for seat, factory in enumerate(seen["factories"])
            ),
            "rates": ", ".join(f"{step} ${dollars}" for step, dollars in own["rates"].items()),
            "row": "\n".join(f"- {name}: {building_in_words(buildings[name])}" for name in seen["row"])
            or "Nothing.",
            "pending": "\n".join(
                f"{label}: {'; '.join(items)}." for label, items in open_now.items() if items
            ),
        }

    def task(self, view: View, render: Render) -> str:
        seen = cast(FurnaceView, view)
        return render(
            f"furnace/decisions/{seen['decision']}",
            talk=seen["talk"],
            talks=seen["options"]["talk_rounds"],
            workers=count(seen["options"]["max_workers"], "worker"),
            card=seen["plans"] and seen["plans"][cast(int, seen["seat"])],
        )

    def moves(self, game: Game, view: View) -> str:
        return menu_in_words(game, plainer(cast(FurnaceView, view)))

    def tightened(self, game: Game, view: View) -> Menu:
        return tightened(cast(FurnaceContent, game.setup_of(view).content).cards, cast(FurnaceView, view))


def _decks(content: FurnaceContent) -> str:
    told = []
    for era, deck in zip(("I", "II"), content.decks, strict=True):
        if cards := [content.cards[name] for name in deck]:
            points = [card.points for card in cards]
            in_goods = sum(bool(card.cost.iron or card.cost.coal) for card in cards)
            told.append(
                f"Era {era} has {count(len(cards), 'card')}, worth {min(points)} to {max(points)} points; "
                f"{in_goods or 'none'} of them cost iron or coal."
            )
    return " ".join(told)


def factory_in_words(view: FurnaceView, seat: int, factory: FactoryView, about_score: str = "") -> str:
    room = count(COLUMNS - len(factory["buildings"]), "empty column")
    lines = [
        f"Seat {seat}{' (you)' * (seat == view['seat'])}: score {factory['score']}{about_score}; "
        f"holds {goods_in_words(factory['stock'])}; {room}"
    ]
    for name in factory["buildings"]:
        building = view["content"]["buildings"][name]
        lines.append(
            f"- {name}: {'; '.join([count(building['points'], 'point'), *abilities_in_words(building)])}"
        )
    return "\n".join(lines)
