"""Offers, proposals, and answers to them."""

from collections.abc import Iterable, Mapping
from itertools import combinations

from arena.engine.boss.content import CLAN, lineups
from arena.engine.boss.moves import Offer, Partner, Propose
from arena.engine.boss.position import NONE, Deal, Position, Proposal, StandingOffer


def clans_needed(state: Position, deal: Deal, seat: int, investors: Iterable[str]) -> frozenset[str]:
    """The clan cards that a seat must lay to supply these investors."""
    return frozenset(investors) - state.supply(deal, seat)


def _lay_clans(state: Position, deal: Deal, seat: int, investors: Iterable[str]) -> list[str]:
    needed = sorted(clans_needed(state, deal, seat, investors))
    for investor in needed:
        state.hands[seat].remove(CLAN[investor])
    deal.laid[seat] = deal.laid[seat].union(needed)
    return needed


def offer(state: Position, deal: Deal, seat: int, move: Offer) -> None:
    laid = _lay_clans(state, deal, seat, move.investors)
    withdraw(deal, seat)
    deal.offers[seat] = StandingOffer(frozenset(move.investors), move.ask)
    deal.disturbed = True
    state.tell("offered", {"seat": seat, "investors": sorted(move.investors), "ask": move.ask, "laid": laid})


def accept(state: Position, deal: Deal, seat: int, proposal: Proposal) -> None:
    deal.proposal = Proposal(proposal.number, proposal.terms, proposal.accepted | {seat})
    state.tell("accepted", {"seat": seat, "proposal": proposal.number, "amount": proposal.amount_for(seat)})


def reject(state: Position, deal: Deal, seat: int, proposal: Proposal) -> None:
    withdraw(deal, seat)
    state.tell("rejected", {"seat": seat, "proposal": proposal.number, "amount": proposal.amount_for(seat)})


def withdraw(deal: Deal, seat: int) -> bool:
    """Take back a seat's offer and its acceptance; the proposal stands. False if it had given neither."""
    had_offer = deal.offers.pop(seat, None) is not None
    proposal = deal.proposal
    if proposal is None or seat not in proposal.accepted:
        return had_offer
    deal.proposal = Proposal(proposal.number, proposal.terms, proposal.accepted - {seat})
    return True


def bound_by_offer(deal: Deal, partner: Partner) -> bool:
    """An offer is a seat's word: terms that meet it count as accepted."""
    word = deal.offers.get(partner.seat)
    return word is not None and partner.amount >= word.ask and word.investors.issuperset(partner.investors)


def propose(state: Position, deal: Deal, move: Propose) -> Proposal:
    laid = _lay_clans(state, deal, deal.boss, move.own)
    state.proposals_made += 1
    accepted = [partner.seat for partner in move.partners if bound_by_offer(deal, partner)]
    deal.proposal = Proposal(state.proposals_made, move, frozenset(accepted))
    facts = {
        "seat": deal.boss,
        "proposal": state.proposals_made,
        **terms_of(deal, deal.proposal),
        "laid": laid,
    }
    state.tell("proposed", facts)
    return deal.proposal


def terms_of(deal: Deal, proposal: Proposal) -> dict[str, object]:
    partners = proposal.terms.partners
    return {
        "own": sorted(proposal.terms.own),
        "partners": [
            {"seat": p.seat, "investors": sorted(p.investors), "amount": p.amount} for p in partners
        ],
        "keeps": deal.pot - sum([partner.amount for partner in partners]),
        "accepted": sorted(proposal.accepted),
    }


def drop_proposal_if_unsupplied(state: Position, deal: Deal) -> None:
    """A proposal falls when an investor that it names has left the table. A card in hand does not save it."""
    if deal.proposal is None:
        return
    terms = deal.proposal.terms
    named = [(deal.boss, terms.own), *((partner.seat, partner.investors) for partner in terms.partners)]
    if not all(state.supply(deal, seat).issuperset(investors) for seat, investors in named):
        drop_proposal(state, deal, "investor_gone")


def drop_proposal(state: Position, deal: Deal, reason: str) -> None:
    if deal.proposal:
        state.tell("proposal_fell", {"proposal": deal.proposal.number, "reason": reason})
        deal.proposal = None


def cheapest_agreed(
    needs: str, pot: int, own: frozenset[str], offers: Mapping[int, StandingOffer]
) -> Propose | None:
    """The proposal that standing offers accept at once and that leaves the boss most, if there is one.

    `own` is all that the boss could supply. Each offer holds only investors that are still on the table.
    """
    teams = [team for size in range(len(offers) + 1) for team in combinations(sorted(offers), size)]
    for cost, team in sorted((sum(offers[seat].ask for seat in team), team) for team in teams):
        if cost > pot:
            break
        bought = NONE.union(*(offers[seat].investors for seat in team))
        possible = [lineup for lineup in lineups(needs) if lineup <= own | bought]
        if possible:
            missing = min(possible, key=lambda lineup: len(lineup - bought))
            partners = []
            for seat in team:
                investors, ask = offers[seat]
                partners.append({"seat": seat, "investors": sorted(missing & investors), "amount": ask})
                missing -= investors
            return Propose.model_validate({"own": sorted(missing), "partners": partners})
    return None
