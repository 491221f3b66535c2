"""Whether a move is legal now. Each refusal says how to mend the move."""

from collections.abc import Sequence

from arena.engine.answer import Move
from arena.engine.boss import moves
from arena.engine.boss.attacks import travel_card
from arena.engine.boss.bargaining import bound_by_offer, clans_needed
from arena.engine.boss.content import CLAN, HAND_LIMIT, RECRUIT_SET, lineups, usable
from arena.engine.boss.position import Deal, Position
from arena.engine.errors import IllegalMove
from arena.engine.menu import move_types


def check_move(state: Position, seat: int, move: Move, decision: str) -> None:
    if move.type not in moves.MOVES_AT[decision]:
        legal = ", ".join(move_types(state.menu(seat)))
        raise IllegalMove("wrong_time", f"`{move.type}` is not a move at `{decision}`. Choose from: {legal}.")
    match move.type:
        case "pass":
            return
        case "play_boss" | "play_stop":
            card = move.type.removeprefix("play_")
            if card not in state.hands[seat]:
                raise IllegalMove("no_card", f"You hold no {card} card. Choose another move.")
    if isinstance(move, moves.PlayRecruit):
        _check_recruit(state, seat, move)
    elif state.deal:
        _check_in_deal(state, state.deal, seat, move)
    elif isinstance(move, moves.Discard):
        _check_discard(state.hands[seat], move)


def _check_in_deal(state: Position, deal: Deal, seat: int, move: Move) -> None:
    if isinstance(move, moves.Offer):
        _check_offer(state, deal, seat, move)
    elif isinstance(move, moves.Propose):
        _check_proposal(state, deal, move)
    elif isinstance(move, moves.Accept | moves.Reject):
        _check_response(deal, seat, move.proposal)
    elif isinstance(move, moves.PlayTravel):
        _check_travel(state, deal, seat, move)
    elif move.type == "invite" and not deal.rounds_left:
        raise IllegalMove("no_rounds", "No table round is left. Propose what is agreed at once, or abandon.")
    elif move.type == "close" and not (deal.proposal and deal.proposal.agreed):
        raise IllegalMove(
            "not_agreed", "Only a proposal that all its partners accept can be closed. Propose one."
        )


def _names(investors: Sequence[str] | frozenset[str]) -> str:
    return ", ".join(sorted(investors)) or "nobody"


def _check_discard(hand: list[str], move: moves.Discard) -> None:
    excess = len(hand) - HAND_LIMIT
    if len(move.cards) != excess:
        raise IllegalMove("wrong_count", f"Discard exactly {excess}, to get down to {HAND_LIMIT} cards.")
    for card in move.cards:
        if move.cards.count(card) > hand.count(card):
            raise IllegalMove("no_card", f"You hold {hand.count(card)} of {card}. Name cards that you hold.")


def _check_can_lay(state: Position, deal: Deal, seat: int, investors: Sequence[str]) -> None:
    for investor in sorted(clans_needed(state, deal, seat, investors)):
        if CLAN[investor] not in state.hands[seat]:
            able = state.supply(deal, seat).union(state.clans_in_hand(seat))
            raise IllegalMove(
                "cannot_supply",
                f"You have no board at home or clan card for {investor}. You can supply {_names(able)}.",
            )


def _check_offer(state: Position, deal: Deal, seat: int, move: moves.Offer) -> None:
    if len(set(move.investors)) < len(move.investors):
        raise IllegalMove("named_twice", "Name each investor once.")
    for investor in move.investors:
        if investor not in usable(deal.needs):
            raise IllegalMove("not_needed", f"This deal needs {deal.needs}, so leave out {investor}.")
    if move.ask > deal.pot:
        raise IllegalMove("over_pot", f"The pot is {deal.pot}. Ask for 0 to {deal.pot}.")
    _check_can_lay(state, deal, seat, move.investors)


def _check_proposal(state: Position, deal: Deal, move: moves.Propose) -> None:
    _check_partners(state, deal, move.partners)
    _check_can_lay(state, deal, deal.boss, move.own)
    named = [*move.own, *(investor for partner in move.partners for investor in partner.investors)]
    if len(set(named)) < len(named):
        raise IllegalMove("named_twice", "Name each investor once, under the one seat that supplies it.")
    if frozenset(named) not in lineups(deal.needs):
        raise IllegalMove(
            "wrong_investors",
            f"You named {_names(named)}. `own` and the partners together must name exactly {deal.needs}.",
        )
    if (total := sum([partner.amount for partner in move.partners])) > deal.pot:
        raise IllegalMove("over_pot", f"The amounts total {total}. Lower them to fit the pot of {deal.pot}.")
    if not deal.rounds_left:
        for partner in move.partners:
            if not bound_by_offer(deal, partner):
                raise IllegalMove(
                    "no_rounds",
                    f"No table round is left, so seat {partner.seat} cannot be asked. Meet the standing "
                    "offer of every partner, or abandon.",
                )


def _check_partners(state: Position, deal: Deal, partners: Sequence[moves.Partner]) -> None:
    free = state.after(deal.boss)
    for partner in partners:
        if partner.seat not in free:
            others = ", ".join(map(str, sorted(state.after(deal.boss))))
            raise IllegalMove("bad_partner", f"Partners are other seats ({others}), each named once.")
        free.remove(partner.seat)
        supply = state.supply(deal, partner.seat)
        if not supply.issuperset(partner.investors):
            raise IllegalMove(
                "cannot_supply",
                f"Seat {partner.seat} has {_names(supply)} on the table. Name no others for it.",
            )


def _check_response(deal: Deal, seat: int, number: int) -> None:
    if deal.proposal is None:
        raise IllegalMove("no_proposal", "No proposal stands. Make an offer, or pass.")
    if deal.proposal.amount_for(seat) is None:
        raise IllegalMove(
            "not_partner", "You are no partner in the standing proposal. Make an offer, or pass."
        )
    if number != deal.proposal.number:
        raise IllegalMove("old_proposal", f"The standing proposal is {deal.proposal.number}. Name that one.")


def _check_travel(state: Position, deal: Deal, seat: int, move: moves.PlayTravel) -> None:
    if travel_card(state.hands[seat], move.investor) is None:
        raise IllegalMove("no_card", f"You hold no travel card for {move.investor}. Choose another move.")
    if move.seat >= state.seats:
        raise IllegalMove("no_target", f"The seats are 0 to {state.seats - 1}. Name one of them.")
    there = state.at_home(deal, move.seat) if move.target == "board" else deal.laid[move.seat]
    if move.investor not in there:
        what = "board at home" if move.target == "board" else "laid clan card"
        raise IllegalMove(
            "no_target", f"Seat {move.seat} has no {what} for {move.investor}. Pick another target."
        )


def _check_recruit(state: Position, seat: int, move: moves.PlayRecruit) -> None:
    if state.hands[seat].count("recruit") < RECRUIT_SET:
        raise IllegalMove("no_card", f"Recruiting takes {RECRUIT_SET} recruit cards. Choose another move.")
    targets = state.recruit_targets(seat)
    if move.investor not in targets:
        why = "Boards in the centre go first" if state.centre() else "That board is yours already"
        raise IllegalMove("no_target", f"{why}. You can recruit {_names(targets)}.")
