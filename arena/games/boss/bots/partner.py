"""Bargaining with the boss: offer, undercut, concede, accept or refuse."""

from functools import lru_cache

from arena.engine.boss import moves
from arena.engine.boss.view import PartnerView, ProposalView
from arena.games.boss.bots.cards import PASS, attack, betray
from arena.games.boss.bots.lineups import wanted_from
from arena.games.boss.bots.open_deal import Choice, SeenDeal

INSULT = 0.5  # of its own ask; a bot refuses less than this outright, while there is time to ask again


@lru_cache(maxsize=4096)
def offer_move(investors: tuple[str, ...], ask: int) -> moves.Offer:
    return moves.Offer.model_validate({"investors": investors, "ask": ask})


def at_table(table: SeenDeal) -> Choice:
    proposal, part = table.proposal, table.part
    if proposal is None:
        investors = for_sale(table)
        choice = attack(table, table.share * len(investors))
        if choice and choice[1] == "take_over" and table.deal["round"] == 1:
            return PASS, ""  # the last boss card counts, so let the others show theirs first
        return choice or _offer(table, investors)
    if part is None:
        return _undercut(table, proposal) or attack(table, 0) or (PASS, "")
    if not table.has_accepted():
        return _answer(table, proposal, part)
    if table.style.bluffs and table.deal["rounds_left"] > 1:
        return betray(table, proposal) or (moves.Reject(proposal=proposal["number"]), "betray")
    return at_last_call(table)


def at_last_call(table: SeenDeal) -> Choice:
    if table.part is None:
        return attack(table, 0) or (PASS, "")
    if table.style.loyal:
        return PASS, ""
    if table.style.bluffs and table.proposal and (choice := betray(table, table.proposal)):
        return choice
    return attack(table, table.part["amount"]) or (PASS, "")


def for_sale(table: SeenDeal) -> tuple[str, ...]:
    """What this seat has that the boss seems to lack. Investors that nobody else shows come first."""
    supply, able = table.deal["supply"], table.able
    scarce = able.difference(*supply[: table.seat], *supply[table.seat + 1 :])
    return wanted_from(table.deal["needs"], frozenset(supply[table.boss]), able, scarce)


def _offer(table: SeenDeal, investors: tuple[str, ...]) -> Choice:
    if not investors:
        return PASS, ""
    ask, standing = table.ask_for(len(investors)), table.offer_of(table.seat)
    if standing is None or tuple(standing["investors"]) != investors:
        return offer_move(investors, ask), "offer"
    return (offer_move(investors, ask), "concede") if ask < standing["ask"] else (PASS, "")


def _undercut(table: SeenDeal, proposal: ProposalView) -> Choice | None:
    """Offer to stand in for a partner, for less than that partner is to get."""
    standing, able = table.offer_of(table.seat), table.able
    for rival in proposal["partners"]:
        investors = tuple(rival["investors"])
        if investors and able.issuperset(investors):
            ask = min(rival["amount"] - 1, table.ask_for(len(investors)))
            # Half of its usual last word is still better than being left out.
            least = max(1, table.style.last_ask * table.share * len(investors) / 2)
            if ask >= least and (standing is None or ask < standing["ask"]):
                return offer_move(investors, ask), "undercut"
    return None


def _answer(table: SeenDeal, proposal: ProposalView, part: PartnerView) -> Choice:
    investors, amount = tuple(part["investors"]), part["amount"]
    if table.style.bluffs:
        return moves.Accept(proposal=proposal["number"]), "accept"
    if choice := attack(table, max(amount, table.share * len(investors))):
        return choice
    ask = table.ask_for(len(investors))
    if amount >= ask or (amount and not investors):
        return moves.Accept(proposal=proposal["number"]), "accept"
    if not investors or (amount < INSULT * ask and table.deal["rounds_left"] > 1):
        return moves.Reject(proposal=proposal["number"]), "reject"
    standing = table.offer_of(table.seat)
    gave_way = standing is not None and tuple(standing["investors"]) == investors and ask < standing["ask"]
    return offer_move(investors, ask), "concede" if gave_way else "counter"
