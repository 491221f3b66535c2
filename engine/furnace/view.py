"""What a seat may know. A plan is sealed until all are in, so the only secret left is the decks' order."""

from typing import Any, TypedDict

from arena.engine.furnace.content import Cards
from arena.engine.furnace.factory import Factory, bonus, rates, score_parts
from arena.engine.furnace.position import Announcement, Position, Sale
from arena.engine.furnace.stock import Stock
from arena.engine.state import CommonView


class FactoryView(TypedDict):
    stock: dict[str, int]  # iron, coal, dollars and tokens
    buildings: list[str]  # by column, from the left
    score: int  # if the game ended now
    parts: dict[str, int]  # of the score: buildings, tokens, dollars, iron and coal
    rates: dict[str, int]  # dollars, for each step of the trade card
    discount: int  # dollars off each building


class ProposalView(TypedDict):
    proposal: int
    seat: int
    partner: int
    give: dict[str, int]  # iron, coal and dollars, from `seat` to `partner`
    take: dict[str, int]


class FurnaceView(CommonView):
    round: int
    talk: int  # which of the round's talks is open, from 1; otherwise 0
    factories: list[FactoryView]
    scores: list[int]
    row: list[str]  # oldest first
    decks: list[int]  # cards left in Era I and Era II
    discards: list[str]
    announcements: list[Announcement | None]  # each seat's last of this round
    proposals: list[ProposalView]
    proposals_made: int
    plans: list[str] | None  # once revealed
    sold: list[Sale]  # in this round


def factory_view(cards: Cards, factory: Factory) -> FactoryView:
    parts = score_parts(cards, factory)
    return {
        "stock": factory.stock.as_dict(),
        "buildings": list(factory.buildings),
        "score": sum(parts.values()),
        "parts": parts,
        "rates": rates(cards, factory.buildings),
        "discount": bonus(cards, factory.buildings, "discount"),
    }


def factory_of(seen: FactoryView) -> Factory:
    return Factory(Stock(**seen["stock"]), tuple(seen["buildings"]))


def visible(state: Position, seat: int | None) -> dict[str, Any]:
    factories = [factory_view(state.cards, factory) for factory in state.factories]
    return {
        "round": state.round,
        "talk": state.talk,
        "factories": factories,
        "scores": [factory["score"] for factory in factories],
        "row": state.row.copy(),
        "decks": list(map(len, state.decks)),
        "discards": state.discards.copy(),
        "announcements": [
            word and {**word, "buildings": [*word["buildings"]]} for word in state.announcements
        ],
        "proposals": [proposal.terms() for proposal in state.proposals.values()],
        "proposals_made": state.proposals_made,
        "plans": list(state.plans) or None,
        "sold": [sale.copy() for sale in state.sold],
    }
