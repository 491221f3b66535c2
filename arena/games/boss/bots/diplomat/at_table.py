"""Bargaining with the boss, with threats and promises of one's own."""

from arena.engine.answer import Move
from arena.engine.boss import moves
from arena.engine.boss.attacks import travel_card
from arena.engine.boss.content import usable
from arena.engine.boss.pledges import Claim, Pay, Spare, Threat
from arena.games.boss.bots import cards, partner
from arena.games.boss.bots.diplomat.conduct import Conduct, Said
from arena.games.boss.bots.diplomat.hearing import Hearing
from arena.games.boss.bots.open_deal import SeenDeal

_PASS = Said(cards.PASS)
_SMALL_DEAL, _WORTH_A_THREAT = 4, 2  # millions a share
_BEARABLE = 0.6  # of its own ask


def bargain(table: SeenDeal, heard: Hearing, conduct: Conduct, chance: float) -> Said:
    """`chance` is a random number from 0 to 1."""
    last_call = table.view["decision"] == "last_call"
    usual = Said(*(partner.at_last_call if last_call else partner.at_table)(table))
    if not table.view.get("pledge_menu"):
        return usual
    if demand := heard.demand_of(table.seat):
        return _after_threatening(table, conduct, usual, demand)
    if usual.topic in ("undercut", "travel", "spoil") and not worth_a_fight(table):
        usual = _PASS
    if last_call:
        return usual
    if heard.believes(table.boss) and (bounds := heard.most_paid(table.boss)):
        usual = _within(table, usual, bounds[table.seat])
    if usual.move.type == "accept":
        promises = chance < 0.3 or not conduct.keeps_promises
        return usual._replace(pledge=Spare(seat=table.boss)) if promises else usual
    if threat := _threaten(table, heard, conduct, usual):
        return threat
    if usual.topic == "undercut" and not heard.open_pledges(table.seat, "pay"):
        amount = max(1, round(conduct.sweetener * table.share))
        return usual._replace(pledge=Pay(seat=table.boss, amount=amount), whispered=chance < 0.5)
    if conduct.bluffs and usual.topic == "offer" and chance < 0.25:
        return usual._replace(pledge=Claim(card="boss"))
    return usual


def _within(table: SeenDeal, usual: Said, most: int) -> Said:
    """The answer to a boss that will pay no more than `most`. A bearable price beats no deal at all."""
    move, proposal, part = usual.move, table.proposal, table.part
    if not isinstance(move, moves.Offer) or move.ask <= most:
        return usual
    if not most:
        return Said(*(cards.attack(table, 0) or (cards.PASS, "")))
    if most < _BEARABLE * move.ask:
        return usual
    if proposal and part and part["amount"] >= most:
        return Said(moves.Accept(proposal=proposal["number"]), "accept")
    return Said(partner.offer_move(tuple(move.investors), most), "concede")


def _after_threatening(table: SeenDeal, conduct: Conduct, usual: Said, demand: int) -> Said:
    proposal, part = table.proposal, table.part
    if proposal and part and part["amount"] >= demand:
        if table.has_accepted():
            return _PASS if conduct.keeps_promises else usual
        return Said(moves.Accept(proposal=proposal["number"]), "accept", Spare(seat=table.boss))
    if (
        table.view["decision"] == "last_call"
        and conduct.carries_out_threats
        and (move := _best_attack(table))
    ):
        return Said(move, "carry_out")
    spoils = usual.topic in ("travel", "spoil")  # that is kept for the last call, so the boss can still pay
    concedes = conduct.carries_out_threats and usual.move.type == "accept"
    return _PASS if spoils or concedes else usual


def _threaten(table: SeenDeal, heard: Hearing, conduct: Conduct, usual: Said) -> Said | None:
    """Ask for peace money when left out, or in the first round when there is nothing to sell."""
    if isinstance(usual.move, moves.Offer) and conduct.always_threatens:
        return usual._replace(pledge=Threat(amount=max(1, usual.move.ask)))
    if table.part or not (
        usual.move.type in ("pass", "play_travel") and would_threaten(table, heard, conduct)
    ):
        return None
    if table.proposal is None and table.offer_of(table.seat):
        return None
    demand = min(table.pot, max(1, round(conduct.peace_price * table.share)))
    return Said(partner.offer_move((), demand), "threaten", Threat(amount=demand))


def worth_a_fight(table: SeenDeal) -> bool:
    """In a small deal it speaks up in the first round, and lets it go if it is then left out."""
    return table.share > _SMALL_DEAL


def would_threaten(table: SeenDeal, heard: Hearing, conduct: Conduct) -> bool:
    if not table.view.get("pledge_menu") or table.boss in heard.spared_by(table.seat):
        return False
    if conduct.always_threatens:
        return conduct.bluffs or _best_attack(table) is not None
    if table.share < _WORTH_A_THREAT or (table.proposal and not worth_a_fight(table)):
        return False
    if heard.claims(table.boss, "stop") or heard.ignores_threats(table.boss):
        return False
    return conduct.bluffs or _travel(table) is not None


def _best_attack(table: SeenDeal) -> Move | None:
    takeover = cards.PLAY_BOSS if "boss" in table.hand else None
    if takeover and table.takings_as_boss() > table.card_worth():
        return takeover
    return _travel(table) or _travel(table, anywhere=True) or takeover


def _travel(table: SeenDeal, anywhere: bool = False) -> Move | None:
    """On an investor that the deal rests on, the boss's own first."""
    if table.proposal and not anywhere:
        targets = list(cards.within_reach(table, table.proposal))
    else:
        wanted = usable(table.deal["needs"])
        targets = [
            (investor, seat)
            for seat, investors in enumerate(table.deal["supply"])
            for investor in investors
            if seat != table.seat and (anywhere or investor in wanted) and travel_card(table.hand, investor)
        ]
    return cards.travel_against(table, *targets[0]) if targets else None
