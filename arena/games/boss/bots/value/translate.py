"""Between the engine's states and moves and the simulator's."""

from typing import Any

from arena.engine.answer import Move
from arena.engine.boss import moves
from arena.engine.boss.game import BOSS
from arena.engine.boss.position import Deal, Position, Sealed
from arena.games.boss.bots.value import packed
from arena.games.boss.bots.value.packed import CARD, INVESTOR, NAMES, Act, Parts, pack_cards, pack_investors
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.simulator import Simulator
from arena.story.tell import Happened


def simulator_of(rules: Rules, state: Position) -> Simulator:
    """Of a game that is not over."""
    assert state.pending is not None
    hands, boards = list(map(pack_cards, state.hands)), list(map(pack_investors, state.boards))
    sim = Simulator(rules, hands, boards, state.money[:])
    sim.phase, sim.marker, sim.placed = state.pending.kind, state.marker, len(state.covered)
    sim.turn, sim.idle, sim.active = state.turn, state.idle_turns, state.active
    sim.deck, sim.left = [CARD[name] for name in state.deck], len(state.deck)
    sim.covered = sum([1 << space for space in state.covered])
    if state.deal:
        _lay_out(sim, state, state.deal)
    sim.attack = state.attack and packed_attack(state.attack)
    return sim


def packed_attack(attack: Happened) -> tuple[int, Act, int | None]:
    """By whom, with what and on whom, from a state's attack or an event about one."""
    seat, victim = attack["seat"], attack["victim"]
    if attack["card"] == "boss":
        return seat, ("play_boss",), victim
    if attack["card"] == "recruit":
        return seat, ("play_recruit", INVESTOR[attack["investor"]], victim), victim
    return seat, ("play_travel", INVESTOR[attack["investor"]], victim, attack["target"] == "board"), victim


def _lay_out(sim: Simulator, state: Position, deal: Deal) -> None:
    sim.seat_boss(deal.boss)
    sim.round, sim.rounds_left, sim.disturbed = deal.rounds_used, deal.rounds_left, deal.disturbed
    sim.away, sim.laid = pack_investors(deal.away), list(map(pack_investors, deal.laid))
    sim.supply = list(map(pack_investors, state.supplies(deal)))
    sim.offers = {seat: (pack_investors(word.investors), word.ask) for seat, word in deal.offers.items()}
    if proposal := deal.proposal:
        sim.own, sim.parts = pack_investors(proposal.terms.own), _parts(proposal.terms)
        sim.waiting = sum([1 << seat for seat in sim.parts if seat not in proposal.accepted])
    if deal.round:
        sim.sealed_at, sim.opener = deal.round.kind, deal.round.opener
        sim.sealed = [(each.seat, act) for each in deal.sealed[::-1] if (act := _sealed_act(sim, each))]


def _sealed_act(sim: Simulator, sealed: Sealed) -> Act | None:
    """As it was meant when it was given."""
    act = act_of(sim, sealed.seat, sealed.answer.move)
    if act and act[0] == "offer":
        return *act[:3], pack_investors(sealed.lays)
    return (*act[:2], sealed.owner) if act and act[0] == "play_recruit" else act


def _parts(terms: moves.Propose) -> Parts:
    return {partner.seat: (pack_investors(partner.investors), partner.amount) for partner in terms.partners}


def act_of(sim: Simulator, seat: int, move: Move) -> Act | None:
    """None is a pass."""
    if isinstance(move, moves.Offer):
        investors = pack_investors(move.investors)
        return "offer", investors, move.ask, investors & ~sim.supply[seat]
    if isinstance(move, moves.Propose):
        return "propose", pack_investors(move.own), _parts(move)
    if isinstance(move, moves.PlayTravel):
        return "play_travel", INVESTOR[move.investor], move.seat, move.target == "board"
    if isinstance(move, moves.PlayRecruit):
        return "play_recruit", INVESTOR[move.investor], sim.owner(INVESTOR[move.investor])
    if isinstance(move, moves.Discard):
        return "discard", pack_cards(move.cards)
    return None if move.type == "pass" else (move.type,)


def move_of(act: Act | None, proposal: int) -> Move:
    """`proposal` is the number of the standing one."""
    if act is None:
        return moves.Pass()
    fields: dict[str, Any] = {}
    match act[0]:
        case "offer":
            fields = {"investors": NAMES[act[1]], "ask": act[2]}
        case "propose":
            parts = sorted(act[2].items())
            partners = [
                {"seat": seat, "investors": NAMES[who], "amount": paid} for seat, (who, paid) in parts
            ]
            fields = {"own": NAMES[act[1]], "partners": partners}
        case "accept" | "reject":
            fields = {"proposal": proposal}
        case "play_travel":
            fields = {"investor": NAMES[act[1]][0], "seat": act[2], "target": "board" if act[3] else "clan"}
        case "play_recruit":
            fields = {"investor": NAMES[act[1]][0]}
        case "discard":
            fields = {"cards": packed.card_names(act[1])}
    return BOSS.read_move({"type": act[0], **fields})
