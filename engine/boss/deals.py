"""How a deal opens, goes from round to round, and ends."""

from arena.engine.answer import Answer
from arena.engine.boss.content import CLAN
from arena.engine.boss.position import NONE, Deal, Position, Proposal
from arena.engine.boss.turns import end_game, end_turn, ending_after_deal, move_marker, space_facts


def open_deal(state: Position, seat: int, answer: Answer) -> None:
    facts = space_facts(state)
    state.deals_opened += 1
    state.deal = deal = Deal(
        number=state.deals_opened,
        boss=seat,
        needs=str(facts["needs"]),
        pot=int(facts["pot"]),
        rounds_left=state.options.max_rounds,
        laid=[NONE] * state.seats,
    )
    state.tell("deal_opened", {"seat": seat, **facts, "supply": state.supplies(deal)})
    # For analysis alone: no seat is in its audience.
    state.tell("clans_held", {"clans": [state.clans_in_hand(each) for each in range(state.seats)]}, ())
    state.speak(seat, answer)
    start_table_round(state, deal)


def start_table_round(state: Position, deal: Deal) -> None:
    """A round is spent when it starts."""
    deal.rounds_left -= 1
    deal.rounds_used += 1
    state.tell("round_started", {"rounds_left": deal.rounds_left})
    state.ask("table")


def start_last_call(state: Position, deal: Deal, proposal: Proposal) -> None:
    state.tell("last_call", {"seat": deal.boss, "proposal": proposal.number})
    state.ask("last_call")


def end_round(state: Position, deal: Deal, kind: str) -> None:
    """After a `table` round or a `last_call`. An agreed proposal moves on only if nothing disturbed it."""
    deal.round, at_table = None, kind == "table"
    if not (deal.proposal and deal.proposal.agreed) or (at_table and deal.disturbed):
        state.ask("boss")
    elif at_table or deal.disturbed:
        start_last_call(state, deal, deal.proposal)
    else:
        _complete(state, deal, deal.proposal)


def _complete(state: Position, deal: Deal, proposal: Proposal) -> None:
    payouts = [0] * state.seats
    named = {deal.boss: proposal.terms.own}
    for partner in proposal.terms.partners:
        payouts[partner.seat] = partner.amount
        named[partner.seat] = partner.investors
    payouts[deal.boss] = deal.pot - sum(payouts)
    state.money = [held + paid for held, paid in zip(state.money, payouts, strict=True)]
    state.covered.append(state.marker)

    supply = state.supplies(deal)
    spent: list[list[str]] = [[] for _ in range(state.seats)]
    for seat, investors in named.items():
        # A seat that has both supplies the board, and keeps the card.
        spent[seat] = sorted(set(investors) - state.at_home(deal, seat))
        deal.laid[seat] = deal.laid[seat].difference(spent[seat])
        state.discards += [CLAN[investor] for investor in spent[seat]]
    facts = {
        "seat": deal.boss,
        "proposal": proposal.number,
        "pot": deal.pot,
        "payouts": payouts,
        "money": state.money.copy(),
        "tile": len(state.covered),
        "supply": supply,
        "clans_spent": spent,
    }
    state.tell("deal_done", facts)
    _clear_table(state, deal)
    move_marker(state, 1)
    if reason := ending_after_deal(state, deal.boss):
        end_game(state, reason)
    else:
        end_turn(state, deal.boss, deal_done=True)


def abandon(state: Position, deal: Deal, answer: Answer) -> None:
    state.tell("deal_failed", {"seat": deal.boss, "pot": deal.pot, "supply": state.supplies(deal)})
    state.speak(deal.boss, answer)
    _clear_table(state, deal)
    end_turn(state, deal.boss)


def _clear_table(state: Position, deal: Deal) -> None:
    """Laid clan cards return to their hands, and travelling boards come home."""
    for hand, laid in zip(state.hands, deal.laid, strict=True):
        if laid:
            hand += [CLAN[investor] for investor in sorted(laid)]
    state.deal = None
