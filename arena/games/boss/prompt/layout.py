"""I'm the Boss! as a model sees it in the newest edition: what it adds to the first."""

from collections.abc import Sequence
from typing import cast

from arena.agents.model.prompt.layout import Render
from arena.engine.boss.content import Tile
from arena.engine.boss.view import BossView, DealView, ProposalView
from arena.engine.game import Game
from arena.engine.state import Result, View
from arena.engine.words import listed
from arena.games.boss.prompt.edition1 import FirstEdition, chance_of_ending, deal_facts, ending
from arena.story.tell import Happened

_PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
_BAD_FAITH_TOLD = 4  # in one line of the ledger


class BossLayout(FirstEdition):
    version = 3
    price_step = "on tile"

    def pledges(self, game: Game, render: Render) -> str:
        return render("boss/pledges")

    def waiting(self, render: Render) -> str:
        return render("boss/waiting")

    def can_wait(self, game: Game, view: View) -> bool:
        deal = cast(BossView, view)["deal"]
        return deal is not None and deal["boss"] != view["seat"]

    def ending(self, tiles: Sequence[Tile]) -> str:
        return ending(f"tile {len(tiles)} is placed", tiles, "tile")

    def summary(self, events: Sequence[Happened], ledger: Sequence[str]) -> str:
        outcome = super().summary(events, ledger)
        if not outcome.startswith("Deal"):
            return outcome
        more = {"Last asks": _asks(events), "Clan cards shown": _clans(events), "Pledges": _bad_faith(events)}
        return outcome + "".join(f" {name}: {'; '.join(items)}." for name, items in more.items() if items)

    def deal(self, view: BossView, deal: DealView, render: Render) -> str:
        offers = [
            f"Seat {offer['seat']} asks ${offer['ask']}M for {listed(offer['investors']) or 'peace'} "
            f"(it would then have ${view['money'][offer['seat']] + offer['ask']}M)"
            for offer in deal["offers"]
        ]
        facts = deal_facts(view, deal) | {"offers": "; ".join(offers) or "none"}
        standings = _standings(view, deal["boss"], deal["proposal"]) if deal["proposal"] else ""
        return render("boss/deal", **facts, standings=standings)


def _standings(view: BossView, boss: int, proposal: ProposalView) -> str:
    money = view["money"].copy()
    money[boss] += proposal["keeps"]
    for partner in proposal["partners"]:
        money[partner["seat"]] += partner["amount"]
    ranks = Result.highest_wins(money, "").ranks
    places = [
        f"{_PLACES[rank - 1]} Seat {seat}{' (you)' * (seat == view['seat'])} ${money[seat]}M"
        for rank, seat in sorted((rank, seat) for seat, rank in enumerate(ranks))
    ]
    chance = chance_of_ending(view)
    then = {0: "The game would go on", 6: "The game would end there"}.get(
        chance, f"The game would end there with a chance of {chance}/6"
    )
    return f"If it is paid, the standings are: {', '.join(places)}. {then}."


def _asks(events: Sequence[Happened]) -> list[str]:
    last = {event["seat"]: event for event in events if event["type"] == "offered"}
    return [
        f"Seat {seat} ${offer['ask']}M for {''.join(offer['investors']) or 'peace'}"
        for seat, offer in sorted(last.items())
    ]


def _clans(events: Sequence[Happened]) -> list[str]:
    """Those that went back to a hand are what a seat can use later."""
    kept: dict[int, set[str]] = {}
    for event in events:
        if event["type"] in ("offered", "proposed"):
            kept.setdefault(event["seat"], set()).update(event["laid"])
        elif event["type"] == "attack_landed" and event["target"] == "clan":
            kept.get(event["victim"], set()).discard(event["investor"])
    spent = next((event["clans_spent"] for event in events if event["type"] == "deal_done"), None)
    told = []
    for seat, cards in sorted(kept.items()):
        used = spent[seat] if spent else []
        fates = {"kept": sorted(cards.difference(used)), "spent": used}
        if parts := [f"{fate} {''.join(names)}" for fate, names in fates.items() if names]:
            told.append(f"Seat {seat} {' and '.join(parts)}")
    return told


def _bad_faith(events: Sequence[Happened]) -> list[str]:
    """The record of pledges counts these, but does not say who was let down."""
    told = {}
    for event in events:
        if event["type"] == "pledge_settled" and event["outcome"] in ("broken", "empty"):
            seat, pledge = event["seat"], event["pledge"]
            if event["outcome"] == "empty":
                told[f"Seat {seat}'s threat was empty"] = True
            elif pledge["type"] == "limit":
                told[f"Seat {seat} broke its limit"] = True
            else:
                told[f"Seat {seat} broke its promise to {pledge['type']} Seat {pledge['seat']}"] = True
    return list(told)[:_BAD_FAITH_TOLD]


PROMPT = BossLayout()
