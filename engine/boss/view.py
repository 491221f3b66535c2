"""What a seat may know. Hands and the order of the deck are secret; everything else is public."""

from typing import Any, TypedDict

from arena.engine.boss.bargaining import terms_of
from arena.engine.boss.position import AttackView, Deal, Position, in_order
from arena.engine.state import CommonView


class OfferView(TypedDict):
    seat: int
    investors: list[str]
    ask: int


class PartnerView(TypedDict):
    seat: int
    investors: list[str]
    amount: int


class ProposalView(TypedDict):
    number: int
    own: list[str]
    partners: list[PartnerView]
    keeps: int
    accepted: list[int]


class RoundView(TypedDict):
    kind: str
    opener: int


class DealView(TypedDict):
    number: int
    boss: int
    needs: str
    pot: int
    round: int
    rounds_left: int
    away: list[str]  # travelling boards
    laid: list[list[str]]  # clan cards, by seat
    supply: list[list[str]]  # boards at home and laid clan cards, by seat
    offers: list[OfferView]
    proposal: ProposalView | None
    interrupted: RoundView | None  # the round that goes on after this reaction


class BossView(CommonView):
    turn: int
    active: int  # whose turn it is
    idle_turns: int
    marker: int
    covered: list[int]  # spaces; their count is the index of the top tile
    deals_opened: int
    proposals_made: int
    money: list[int]
    boards: list[list[str]]
    centre: list[str]
    hand_sizes: list[int]
    deck: int
    discards: list[str]
    hand: list[str] | None  # oldest card first; None for a spectator
    deal: DealView | None
    attack: AttackView | None  # the one that a reaction is about


def visible(state: Position, seat: int | None) -> dict[str, Any]:
    return {
        "turn": state.turn,
        "active": state.active,
        "idle_turns": state.idle_turns,
        "marker": state.marker,
        "covered": state.covered.copy(),
        "deals_opened": state.deals_opened,
        "proposals_made": state.proposals_made,
        "money": state.money.copy(),
        "boards": in_order(*state.boards),
        "centre": state.centre(),
        "hand_sizes": list(map(len, state.hands)),
        "deck": len(state.deck),
        "discards": state.discards.copy(),
        "hand": None if seat is None else state.hands[seat].copy(),
        "deal": _deal(state, state.deal) if state.deal else None,
        "attack": state.attack.copy() if state.attack else None,
    }


def _deal(state: Position, deal: Deal) -> dict[str, Any]:
    proposal = deal.proposal
    return {
        "number": deal.number,
        "boss": deal.boss,
        "needs": deal.needs,
        "pot": deal.pot,
        "round": deal.rounds_used,
        "rounds_left": deal.rounds_left,
        "away": sorted(deal.away),
        "laid": in_order(*deal.laid),
        "supply": state.supplies(deal),
        "offers": [
            {"seat": seat, "investors": sorted(investors), "ask": ask}
            for seat, (investors, ask) in sorted(deal.offers.items())
        ],
        "proposal": {"number": proposal.number, **terms_of(deal, proposal)} if proposal else None,
        "interrupted": {"kind": deal.round.kind, "opener": deal.round.opener} if deal.round else None,
    }
