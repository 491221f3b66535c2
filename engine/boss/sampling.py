"""Moves made from a view alone: the rules' default, and a random legal one."""

from random import Random
from typing import Any

from arena.engine.boss.bargaining import cheapest_agreed
from arena.engine.boss.content import HAND_LIMIT, lineups
from arena.engine.boss.position import StandingOffer
from arena.engine.boss.view import BossView, DealView
from arena.engine.chance import below, pick, shuffled
from arena.engine.menu import listed_values, move_types


def default_move(view: BossView) -> dict[str, Any]:
    match view["decision"]:
        case "turn":
            return {"type": "roll"}
        case "landed":
            return {"type": "draw"}
        case "hand_limit":
            return {"type": "discard", "cards": (view["hand"] or [])[HAND_LIMIT:]}
        case "boss":
            return {"type": "close" if "close" in move_types(view["menu"]) else "abandon"}
    return {"type": "pass"}


def sample_move(view: BossView, rng: Random) -> dict[str, Any]:
    """Draw a legal move at random, with each legal type of move as likely as any other."""
    kind = pick(rng, move_types(view["menu"]))
    chosen = pick(rng, [item for item in view["menu"] if item["type"] == kind])
    deal = view["deal"]
    if kind == "discard":
        return {"type": kind, "cards": shuffled(rng, view["hand"] or [])[HAND_LIMIT:]}
    if kind == "offer" and deal:
        investors = [
            investor for investor in listed_values(chosen["fields"]["investors"]) if rng.random() < 0.5
        ]
        return {"type": kind, "investors": investors, "ask": below(rng, deal["pot"] + 1)}
    if kind == "propose" and deal:
        return _sample_proposal(deal, frozenset(listed_values(chosen["fields"]["own"])), rng)
    return {"type": kind, **{name: pick(rng, allowed["enum"]) for name, allowed in chosen["fields"].items()}}


def live_offers(deal: DealView) -> dict[int, StandingOffer]:
    """The standing offers, without the investors that have left the table since."""
    return {
        word["seat"]: StandingOffer(
            frozenset(word["investors"]).intersection(deal["supply"][word["seat"]]), word["ask"]
        )
        for word in deal["offers"]
    }


def _sample_proposal(deal: DealView, own: frozenset[str], rng: Random) -> dict[str, Any]:
    if not deal["rounds_left"]:
        agreed = cheapest_agreed(deal["needs"], deal["pot"], own, live_offers(deal))
        assert agreed is not None
        return agreed.model_dump()
    able = [own if seat == deal["boss"] else frozenset(supply) for seat, supply in enumerate(deal["supply"])]
    everyone = own.union(*able)
    shares: dict[int, list[str]] = {deal["boss"]: []}
    for investor in sorted(pick(rng, [lineup for lineup in lineups(deal["needs"]) if lineup <= everyone])):
        supplier = pick(rng, [seat for seat, investors in enumerate(able) if investor in investors])
        shares.setdefault(supplier, []).append(investor)
    if rng.random() < 0.1:
        shares.setdefault(below(rng, len(able)), [])  # a partner that is paid for nothing
    mine, left, partners = shares.pop(deal["boss"]), deal["pot"], []
    for seat, investors in shares.items():
        amount = below(rng, left + 1)
        left -= amount
        partners.append({"seat": seat, "investors": investors, "amount": amount})
    return {"type": "propose", "own": mine, "partners": partners}
