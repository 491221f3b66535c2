"""Furnace as a model sees it."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import cast

from arena.agents.model.prompt.layout import Layout, Render, any_of, how_a_seat_is_roused
from arena.agents.model.prompt.menu_text import menu_in_words
from arena.engine.answer import Answer, Move
from arena.engine.furnace.content import STARTING_STOCK, FurnaceContent, FurnaceOptions
from arena.engine.furnace.factory import SUPPLY_RATES
from arena.engine.furnace.moves import Pass
from arena.engine.furnace.stock import goods_in_words
from arena.engine.furnace.view import FurnaceView
from arena.engine.game import Game
from arena.engine.menu import Menu, move_types
from arena.engine.setup import Setup
from arena.engine.state import View
from arena.games.furnace.bots.talk import STOCK_PHRASES
from arena.games.furnace.prompt.menu import plainer, tightened
from arena.games.furnace.prompt.outcomes import Outcomes
from arena.games.furnace.prompt.position import position
from arena.games.furnace.story import TELLERS, lapse_of
from arena.story.tell import Happened, Line, Teller, seat_names, tell
from arena.support.text import count

_CARRIED_OUT = ("extracted", "exchanged", "produced", "bought")
_CAUSE_TO_THINK = ("trade_proposed", "trade_done", "trade_failed", "trade_rejected", "lapsed")
_GOODS = r"(?:(?:\$\d+|\d+ (?:iron|coal))(?:, | and )?)+"
_TITLES = r"[A-Z][a-z]+(?:(?:,| and)? [A-Z][a-z]+)*"
# Moves go by their ids, and what the position says is not told twice.
_TELLERS: Mapping[str, Teller] = {
    "lapsed": lambda e, n: lapse_of(e["move"], e, n),
    "game_started": lambda e, n: None,
    "round_started": lambda e, n: Line(f"Round {e['round']}"),
    "talk_started": lambda e, n: Line(f"Talk {e['talk']}:"),
    "row_shown": lambda e, n: None,
    "announcement_settled": lambda e, n: None if e["outcome"] == "kept" else TELLERS[e["type"]](e, n),
}


class FurnaceLayout(Layout):
    folder = "furnace"
    version = 4
    chapter_starts_with = "round_started"
    chapter = "This round"
    move_events = frozenset({"announced", *_CARRIED_OUT})
    tellers = _TELLERS
    stock_phrases = any_of(STOCK_PHRASES, what=_TITLES, give=_GOODS, take=_GOODS)
    rules_give_pledge_forms = True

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

    def pledges(self, game: Game, setup: Setup, render: Render) -> str:
        return render("furnace/pledges")

    def waiting(self, setup: Setup, render: Render) -> str:
        trading = cast(FurnaceOptions, setup.options).trading
        return render(
            f"furnace/{'waiting_with_trades' if trading else 'waiting'}", **how_a_seat_is_roused(setup)
        )

    def switched_off(self, setup: Setup) -> frozenset[str]:
        options = cast(FurnaceOptions, setup.options)
        in_force = {
            **dict.fromkeys(("propose_trade", "accept", "reject"), options.trading),
            "announce": options.talk_rounds > 0 and options.talk != "none",
            "pass": options.talk_rounds > 0,
            "wait": options.talk_rounds > 1,
        }
        return frozenset(name for name, is_on in in_force.items() if not is_on)

    def can_wait(self, game: Game, view: View) -> bool:
        return bool(0 < view["talk"] < view["options"]["talk_rounds"])

    def words_can_matter(self, view: View) -> bool:
        """Later seats have their cards, so only a purchase is left to sway before the next round's talks."""
        return (
            not (view["plans"] and view["options"]["talk_rounds"])
            or "buy" in view["plans"][view["seat"] + 1 :]
        )

    def settled_move(self, view: View, last: Answer, seen: Sequence[Happened], new: int) -> Move | None:
        """A later talk is passed unless there is a trade to make, or a rival's purchase to contest."""
        if view["talk"] < 2 or not set(move_types(view["menu"])) <= {"announce", "pass"}:
            return None
        own, wanted = view["announcements"][view["seat"]], set(chain(*Outcomes.seen_in(view).purchases()))
        wanted.update(own["buildings"] if own else ())
        for event in seen[new:]:
            if event["type"] == "announced" and event["seat"] != view["seat"] and event["action"] == "buy":
                if wanted.intersection(event["buildings"] or view["row"]):
                    return None
            elif event["type"] in _CAUSE_TO_THINK:
                return None
        return Pass()

    def summary(self, events: Sequence[Happened], earlier: Sequence[Happened] = ()) -> str:
        end = next((event for event in events if event["type"] == "round_ended"), None)
        if end is None:
            return ""
        plans = next(event["plans"] for event in events if event["type"] == "plans_revealed")
        of_note = [
            event
            for event in events
            if event["type"] in ("trade_done", "trade_failed")
            or event.get("outcome") in ("broken", "blocked")
        ]
        lines = [line.text for event in of_note if (line := tell("furnace", event, seat_names(len(plans))))]
        by_seat = f"by seat, cards {'/'.join(plans)} and scores {'/'.join(map(str, end['scores']))}"
        return " ".join([f"Round {end['round']}: {by_seat}.", *lines])

    def label(self, events: Sequence[Happened]) -> str:
        return next((f"round {event['round']}" for event in events if event["type"] == "round_started"), "")

    def position(self, view: View, render: Render) -> str:
        return position(cast(FurnaceView, view), render)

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
        return menu_in_words(plainer(cast(FurnaceView, view)))

    def tightened(self, game: Game, view: View) -> Menu:
        return tightened(cast(FurnaceContent, game.setup_of(view).content).cards, cast(FurnaceView, view))


def _decks(content: FurnaceContent) -> str:
    told = []
    for era, deck in zip(("I", "II"), content.decks, strict=True):
        if cards := [content.cards[name] for name in deck]:
            points = [card.points for card in cards]
            in_goods = sum(bool(card.cost.iron or card.cost.coal) for card in cards)
            told.append(
                f"Era {era}: {count(len(cards), 'card')} of {min(points)}-{max(points)} points"
                + f", {in_goods} costing iron or coal" * bool(in_goods)
                + "."
            )
    return " ".join(told)


PROMPT = FurnaceLayout()
