"""Leading a deal with an ear for threats and promises."""

from arena.engine.boss.view import PartnerView, ProposalView
from arena.games.boss.bots.diplomat.conduct import Conduct, Said
from arena.games.boss.bots.diplomat.hearing import Hearing
from arena.games.boss.bots.leading import ABANDON, CLOSE, Plan, lead, plans, topic_of
from arena.games.boss.bots.open_deal import LONGEST_HAGGLE, SeenDeal

_SLOW_PARTNER = 0.25  # shares: the markup for a seat that has yet to agree to its peace money


def lead_with_care(table: SeenDeal, heard: Hearing, conduct: Conduct) -> Said:
    usual, proposal = Said(*lead(table)), table.proposal
    if usual.move.type == "play_recruit":
        return usual
    owed = {
        seat: heard.promised(table.seat, seat) * conduct.keeps_promises for seat in range(table.view["seats"])
    }
    if usual.move == CLOSE and proposal:
        standing = _as_plan(table, proposal)
        amended = _amended(table, heard, owed, standing)
        if amended and amended.partners != standing.partners:
            return Said(amended.move(), "buy_peace")
        if amended:
            return usual
    candidates = [_amended(table, heard, owed, plan) for plan in plans(table, table.bid_rate())]
    plan = min(filter(None, candidates), key=lambda plan: plan.burden, default=None)
    if plan is None:  # if there were plans, each would break a promise
        return Said(ABANDON, "abandon") if usual.move.type in ("propose", "close") else usual
    buys_peace = any(not part["investors"] and heard.demand_of(part["seat"]) for part in plan.partners)
    return Said(plan.move(), "buy_peace" if buys_peace else topic_of(table, plan))


def _as_plan(table: SeenDeal, proposal: ProposalView) -> Plan:
    settled = all(_bound(table, partner) for partner in proposal["partners"])
    return Plan(0, tuple(proposal["own"]), proposal["partners"], settled)


def _amended(table: SeenDeal, heard: Hearing, owed: dict[int, int], plan: Plan) -> Plan | None:
    """The plan with its maker's promises kept and cheap threats met. None if a promise cannot be kept.

    Threats leave the burden alone. If they chose the partners, every seller would have to threaten.
    """
    parts = {partner["seat"]: partner for partner in plan.partners}
    burden = plan.burden - sum(heard.goodwill(table, seat) for seat in parts)
    for seat, part in parts.items():
        if (gap := heard.least_taken(seat) - part["amount"]) > 0 and not _bound(table, part):
            # A believed limit is met at once if it is bearable. One that is not may cost the whole deal.
            bearable = part["amount"] + gap <= table.style.ceiling * table.share * len(part["investors"])
            takings = table.pot - sum(each["amount"] for each in parts.values())
            met = (
                bearable
                and heard.believes(seat)
                and _raised(table, plan, part, part["amount"] + gap, takings)
            )
            parts[seat] = met or part
            burden += heard.keeps_promises(seat) * (gap if bearable else takings)
    for seat in owed.keys() - {table.seat}:
        part = parts.get(seat) or {"seat": seat, "investors": [], "amount": 0}
        takings = table.pot - sum(each["amount"] for each in parts.values())
        if owed[seat] > part["amount"]:
            raised = _raised(table, plan, part, owed[seat], takings)
            if raised is None:
                return None
            burden += _extra(table, part, raised)
        elif (demand := heard.demand_of(seat)) > part["amount"]:
            raised, danger = _raised(table, plan, part, demand, takings), heard.danger(table, seat, takings)
            if raised is None or _extra(table, part, raised) > danger or _turned_down(table, raised):
                continue
        else:
            continue
        parts[seat] = raised
    partners = list(parts.values())
    return Plan(burden, plan.own, partners, all(_bound(table, partner) for partner in partners))


def _raised(table: SeenDeal, plan: Plan, part: PartnerView, least: int, takings: int) -> PartnerView | None:
    """The part at `least` or more, if the boss can pay that and there is time to have it accepted."""
    raised: PartnerView = {**part, "amount": least}
    offer, rounds_left = table.offer_of(part["seat"]), table.deal["rounds_left"]
    out_of_time = not rounds_left or table.deal["round"] > 2 * LONGEST_HAGGLE
    if out_of_time and offer:
        raised["amount"] = max(least, offer["ask"])
    if out_of_time and not (plan.settled and _bound(table, raised)):
        return None
    return raised if raised["amount"] - part["amount"] < takings else None


def _extra(table: SeenDeal, part: PartnerView, raised: PartnerView) -> float:
    slows_the_deal = not (part["amount"] or _bound(table, raised))
    return raised["amount"] - part["amount"] + slows_the_deal * _SLOW_PARTNER * table.share


def _bound(table: SeenDeal, part: PartnerView) -> bool:
    offer = table.offer_of(part["seat"])
    return bool(offer and offer["ask"] <= part["amount"] and {*offer["investors"]} >= {*part["investors"]})


def _turned_down(table: SeenDeal, part: PartnerView) -> bool:
    """The standing proposal gave the seat just this, and it did not accept."""
    proposal = table.proposal
    return bool(proposal and part in proposal["partners"] and part["seat"] not in proposal["accepted"])
