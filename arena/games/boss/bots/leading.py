"""Bargaining as the boss: pick the cheapest partners, and raise the bid as the rounds run out."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from arena.engine.boss import moves
from arena.engine.boss.view import PartnerView
from arena.games.boss.bots.cards import recruit
from arena.games.boss.bots.lineups import best_lineups
from arena.games.boss.bots.open_deal import LONGEST_HAGGLE, Choice, SeenDeal

CLOSE, INVITE, ABANDON = moves.Close(), moves.Invite(), moves.Abandon()


class Plan(NamedTuple):
    burden: float  # what the partners will probably cost in the end, and how little the boss likes them
    own: tuple[str, ...]
    partners: list[PartnerView]
    settled: bool  # standing offers accept it at once

    def cost(self) -> int:
        return sum([partner["amount"] for partner in self.partners])

    def move(self) -> moves.Propose:
        return moves.Propose.model_validate({"own": self.own, "partners": self.partners})


def lead(table: SeenDeal) -> Choice:
    proposal, rounds_left = table.proposal, table.deal["rounds_left"]
    agreed = proposal is not None and len(proposal["accepted"]) == len(proposal["partners"])
    if agreed and table.style.loyal:
        return CLOSE, "close"
    if choice := recruit(table.view, table.foes):
        return choice
    plan = min(plans(table, table.bid_rate()), key=lambda plan: plan.burden, default=None)
    if proposal and agreed and not (plan and plan.settled and table.pot - plan.cost() > proposal["keeps"]):
        return CLOSE, "close"
    if plan is not None:
        return plan.move(), topic_of(table, plan)
    # Somebody may yet lay a clan card, above all when a new boss has heard no offer.
    if rounds_left > bool(table.deal["offers"]) and table.deal["round"] <= 2 * LONGEST_HAGGLE:
        return INVITE, "invite"
    return ABANDON, "abandon"


def topic_of(table: SeenDeal, plan: Plan) -> str:
    if not plan.partners:
        return "alone"
    if plan.settled:
        return "settle"
    raised = table.proposal is not None and table.pot - plan.cost() < table.proposal["keeps"]
    return "raise" if raised else "propose"


def plans(table: SeenDeal, rate: float) -> Iterator[Plan]:
    """Every legal way to fill the space that the boss can afford, bidding `rate` shares an investor."""
    deal = table.deal
    boards = frozenset(table.view["boards"][table.seat]).difference(deal["away"])
    sellers: dict[str, list[int]] = {}
    for seat, investors in enumerate(deal["supply"]):
        for investor in investors:
            sellers.setdefault(investor, []).append(seat)
    for own, missing in best_lineups(deal["needs"], table.able, boards):
        for seats in product(*[sellers.get(investor, ()) for investor in missing]):
            team: dict[int, list[str]] = {}
            for seat, investor in zip(seats, missing, strict=True):
                team.setdefault(seat, []).append(investor)
            if plan := _priced(table, own, team, rate):
                yield plan


def _priced(table: SeenDeal, own: tuple[str, ...], team: dict[int, list[str]], rate: float) -> Plan | None:
    style, rounds_left = table.style, table.deal["rounds_left"]
    # With one round left a refusal could not be mended, so any ask that it can bear is met now.
    out_of_time = rounds_left <= 1 or table.deal["round"] > 2 * LONGEST_HAGGLE
    partners: list[PartnerView] = []
    burden, cost, settled = 0.0, 0, True
    for seat, investors in team.items():
        even = table.share * len(investors)
        envy = table.envy_of(seat)
        burden += even * (envy - 1)
        amount = max(1, int(rate * even + 0.5))
        most = max(amount, style.ceiling / envy * even + 0.5) if out_of_time else amount
        offer = table.offer_of(seat)
        ask = offer["ask"] if offer and set(offer["investors"]).issuperset(investors) else None
        if ask is not None and ask <= most:
            amount = ask
            burden += ask
        elif not rounds_left or table.deal["round"] > 3 * LONGEST_HAGGLE:
            return None
        else:
            settled = False
            amount, doubt = _unbound(table, seat, investors, amount, ask)
            burden += amount + doubt
        burden += table.pot * (seat in table.foes)
        cost += amount
        partners.append({"seat": seat, "investors": investors, "amount": amount})
    return Plan(burden, own, partners, settled) if cost < table.pot else None


def _unbound(
    table: SeenDeal, seat: int, investors: list[str], bid: int, ask: int | None
) -> tuple[int, float]:
    """The amount for a seat that has yet to agree, and a markup for the doubt that it will."""
    proposal = table.proposal
    for earlier in proposal["partners"] if proposal else ():
        if proposal and earlier["seat"] == seat and earlier["investors"] == investors:
            if seat in proposal["accepted"]:
                return earlier["amount"], 0
            if ask is None:
                return bid, 2 * table.share  # it was asked, and refused or kept silent
    return bid, table.share / 2 if ask is None else (ask - bid) / 2
