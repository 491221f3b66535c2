"""What a promise in free speech can hang on. Judges and readers are shown their meanings."""

from arena.engine.boss import pledges
from arena.engine.boss.position import Position
from arena.engine.pledges import OpenPledge

CONDITIONS = {
    "paid": "if this deal pays me at least `amount`",
    "unpaid": "if this deal is done without paying me `amount`",
    "backed": "if that seat agrees to be my partner in this deal",
    "attacked": "if that seat attacks, spoils or wrecks me or a deal of mine",
    "unattacked": "so long as that seat does not attack me or a deal of mine",
    "later": "starting only after the open deal",
}


def outcome(state: Position, made: OpenPledge, event: pledges.Happened) -> str | OpenPledge | None:
    """A promise is void if its condition fails, and cannot be broken or kept until the condition holds."""
    assert made.condition is not None
    kind = made.condition.type
    if kind == "unattacked":
        return "void" if _is_attack_on_maker(state, made, event) else pledges.outcome(state, made, event)
    if event["type"] == "game_ended":
        return "void"
    if kind == "attacked":
        met = _is_attack_on_maker(state, made, event)
        return made._replace(condition=None, since=state.chapters_ended()) if met else None
    deal_ends = event["type"] in ("deal_done", "deal_failed")
    if kind == "later":
        met = deal_ends or event["type"] == "deal_opened"  # it may have been made between deals
        return made._replace(condition=None, since=state.chapters_ended() + deal_ends) if met else None
    # The rest are about this deal. Until it is done, its standing proposal says whether they hold.
    holds = event["type"] != "deal_failed" and _holds(state, made)
    covers_this_deal = made.pledge.type not in ("pay", "exclude")
    if holds and covers_this_deal and (settled := pledges.outcome(state, made, event)):
        return settled
    if deal_ends:
        return made._replace(condition=None) if holds else "void"
    return None


def _is_attack_on_maker(state: Position, made: OpenPledge, event: pledges.Happened) -> bool:
    """Whether the seat that the pledge names, or any if it names none, attacks its maker or their deal."""
    if event["type"] != "attacked" or event["victim"] is None or event["seat"] == made.seat:
        return False
    leads_the_deal = state.deal is not None and state.deal.boss == made.seat
    return _named(made) in (None, event["seat"]) and (leads_the_deal or event["victim"] == made.seat)


def _holds(state: Position, made: OpenPledge) -> bool:
    deal, condition = state.deal, made.condition
    if deal is None or deal.proposal is None or condition is None:
        return False
    if condition.type == "backed":
        backers = deal.proposal.accepted if deal.boss == made.seat else ()
        return any(_named(made) in (None, seat) for seat in backers)
    kept_by_boss = deal.pot - sum(partner.amount for partner in deal.proposal.terms.partners)
    share = kept_by_boss if deal.boss == made.seat else deal.proposal.amount_for(made.seat) or 0
    return (share >= condition.amount) == (condition.type == "paid")


def _named(made: OpenPledge) -> int | None:
    return getattr(made.pledge, "seat", None)
