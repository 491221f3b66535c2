"""Announcements, what became of them, and trades between seats."""

from collections.abc import Collection, Mapping, Sequence

from arena.engine.answer import Answer, Move
from arena.engine.furnace import moves
from arena.engine.furnace.position import Position, Proposal


def hear_talk(state: Position, answers: Mapping[int, Answer]) -> None:
    """Sealed answers apply in turn order. One that lapses looks to the others like a silent pass."""
    for seat, answer in answers.items():
        move = answer.move
        if reason := _why_it_lapses(state, seat, move):
            facts = {"seat": seat, "move": move.type, "given_at": state.step, "reason": reason}
            state.tell("lapsed", facts, (seat,))
            continue
        state.speak(seat, answer)
        if isinstance(move, moves.Announce):
            state.announcements[seat] = {
                "action": move.action,
                "buildings": list(move.buildings),
                "outcome": None,
            }
            state.tell("announced", {"seat": seat, "action": move.action, "buildings": list(move.buildings)})
        elif isinstance(move, moves.ProposeTrade):
            _propose(state, seat, move)
        elif isinstance(move, moves.Accept):
            _swap(state, state.proposals.pop(move.proposal))
        elif isinstance(move, moves.Reject):
            state.tell("trade_rejected", state.proposals.pop(move.proposal).terms())


def _why_it_lapses(state: Position, seat: int, move: Move) -> str | None:
    if isinstance(move, moves.Accept | moves.Reject) and move.proposal not in state.proposals:
        return "proposal_replaced"
    if isinstance(move, moves.ProposeTrade) and not state.factories[seat].stock.covers(move.give.as_stock()):
        return "cannot_pay"
    return None


def _propose(state: Position, seat: int, move: moves.ProposeTrade) -> None:
    replaced = next((old for old in state.proposals_to(move.seat) if state.proposals[old].seat == seat), None)
    if replaced is not None:
        del state.proposals[replaced]
    state.proposals_made += 1
    proposal = Proposal(state.proposals_made, seat, move.seat, move.give.as_stock(), move.take.as_stock())
    state.proposals[proposal.number] = proposal
    state.tell("trade_proposed", {**proposal.terms(), "replaces": replaced})


def _swap(state: Position, proposal: Proposal) -> None:
    owed = {proposal.seat: proposal.give, proposal.partner: proposal.take}
    if short := sorted(seat for seat, goods in owed.items() if not state.factories[seat].stock.covers(goods)):
        state.tell("trade_failed", {**proposal.terms(), "short": short})
        return
    state.pay(proposal.seat, proposal.take.minus(proposal.give))
    state.pay(proposal.partner, proposal.give.minus(proposal.take))
    state.tell("trade_done", {**proposal.terms(), "stocks": state.stocks()})


def expire_proposals(state: Position) -> None:
    for proposal in state.proposals.values():
        state.tell("trade_expired", proposal.terms())
    state.proposals = {}


def settle_announcements(state: Position, defaulted: Collection[int]) -> None:
    """Compare each seat's last announcement with its plan."""
    for seat, word in enumerate(state.announcements):
        if word is not None:
            planned = state.plans[seat]
            outcome = "void" if seat in defaulted else "kept" if planned == word["action"] else "broken"
            state.announcements[seat] = {**word, "outcome": outcome}
            said = {"action": word["action"], "buildings": list(word["buildings"])}
            state.tell("announcement_settled", {"seat": seat, **said, "planned": planned, "outcome": outcome})


def settle_named_buildings(state: Position, seat: int, bought: Sequence[str], defaulted: bool) -> None:
    """After a seat has acted: did it buy each building that it named, and if not, could it have?"""
    word = state.announcements[seat]
    if word is None:
        return
    mine, left = list(bought), state.row.copy()
    earlier = [sale for sale in state.sold if sale["seat"] != seat]
    for name in word["buildings"]:
        blocker = None
        if word["outcome"] != "kept":
            outcome = word["outcome"]
        elif name in mine:
            mine.remove(name)
            outcome = "kept"
        elif name in left:
            left.remove(name)
            outcome = "void" if defaulted else "broken"
        else:
            sale = next(sale for sale in reversed(earlier) if sale["building"] == name)
            earlier.remove(sale)
            outcome, blocker = "blocked", sale["seat"]
        state.tell("building_settled", {"seat": seat, "building": name, "outcome": outcome, "by": blocker})
