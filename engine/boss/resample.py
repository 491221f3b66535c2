"""A whole state from one seat's view, with the other hands, the deck and sealed answers invented."""

from collections import Counter
from random import Random

from arena.engine.answer import Answer
from arena.engine.boss import moves
from arena.engine.boss.content import CLAN
from arena.engine.boss.position import Deal, Proposal, Round, Sealed, StandingOffer
from arena.engine.boss.state import BossState
from arena.engine.boss.view import BossView, DealView
from arena.engine.chance import SEED_LIMIT, below, shuffled
from arena.engine.setup import Setup
from arena.engine.state import Result


def resample(setup: Setup, view: BossView, rng: Random) -> BossState:
    state = BossState(setup, below(rng, SEED_LIMIT))
    state.step, state.turn, state.active = view["step"], view["turn"], view["active"]
    state.idle_turns, state.marker, state.covered = view["idle_turns"], view["marker"], list(view["covered"])
    state.deals_opened, state.proposals_made = view["deals_opened"], view["proposals_made"]
    state.money, state.discards = list(view["money"]), list(view["discards"])
    state.boards = [frozenset(boards) for boards in view["boards"]]
    state.deal = _deal(view["deal"], view["step"]) if view["deal"] else None
    state.attack = view["attack"].copy() if view["attack"] else None
    _deal_unseen_cards(state, view, rng)
    if state.deal and state.attack:
        _invent_sealed_answers(state, state.deal, state.attack["seat"], rng)
    if view["decision"] is None:
        state.outcome = Result.highest_wins(state.money, "resampled")
    else:
        state.ask(view["decision"])
    return state


def _deal_unseen_cards(state: BossState, view: BossView, rng: Random) -> None:
    own = view["hand"] or []
    laid = [CLAN[investor] for clans in (state.deal.laid if state.deal else ()) for investor in clans]
    unseen = Counter(state.content.deck) - Counter([*own, *laid, *state.discards])
    state.deck = shuffled(rng, unseen.elements())
    for seat, size in enumerate(view["hand_sizes"]):
        state.hands[seat] = list(own) if seat == view["seat"] else [state.deck.pop() for _ in range(size)]


def _deal(seen: DealView, step: int) -> Deal:
    deal = Deal(
        number=seen["number"],
        boss=seen["boss"],
        needs=seen["needs"],
        pot=seen["pot"],
        rounds_left=seen["rounds_left"],
        rounds_used=seen["round"],
        laid=[frozenset(laid) for laid in seen["laid"]],
        away=frozenset(seen["away"]),
        offers={
            word["seat"]: StandingOffer(frozenset(word["investors"]), word["ask"]) for word in seen["offers"]
        },
    )
    if proposal := seen["proposal"]:
        terms = moves.Propose.model_validate({"own": proposal["own"], "partners": proposal["partners"]})
        deal.proposal = Proposal(proposal["number"], terms, frozenset(proposal["accepted"]))
    if interrupted := seen["interrupted"]:
        deal.round = Round(interrupted["kind"], interrupted["opener"], step - 1)
        deal.disturbed = True
    return deal


def _invent_sealed_answers(state: BossState, deal: Deal, attacker: int, rng: Random) -> None:
    """Seats that are yet to be heard in a table round pass, or as partners may accept."""
    if deal.round is None or deal.round.kind != "table":
        return
    order = state.after(deal.round.opener)
    for seat in order[order.index(attacker) + 1 :]:
        answer = Answer(moves.Pass())
        if deal.proposal and deal.proposal.amount_for(seat) is not None and rng.random() < 0.5:
            answer = Answer(moves.Accept(proposal=deal.proposal.number))
        deal.sealed.append(Sealed(seat, answer))
