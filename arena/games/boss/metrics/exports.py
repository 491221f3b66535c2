"""The tables that `arena export` writes for I'm the Boss!."""

from collections.abc import Iterator

from arena.analysis.table_schema import INHERITED, MATCH_ID, STEP, Column, Row, move_table, table
from arena.games.boss.metrics.log import BossLog, Choice, Deal
from arena.games.boss.metrics.money import power

DEAL = Column("deal", "integer", "The deal's number in its match, from 1. With `match_id`, joins `deals`.")
_ROUND = Column("round", "integer", "The table rounds that the deal had started by then.")
_POT = Column("pot", "integer", "The deal's pot, in millions.")
_PROPOSAL = Column("proposal", "integer", "The proposal's number in its match, from 1.")


def _made(choice: Choice, deal: Deal) -> Row:
    facts = {"deal": deal.number, "pot": deal.pot}
    return {"step": choice.step, "seat": choice.seat, "source": choice.source, **facts}


_BOSS = Column("boss", "integer", "The boss's seat.")


@table(
    MATCH_ID,
    STEP,
    DEAL,
    Column("opened_at", "integer", "The step at which it opened."),
    Column("opener", "integer", "The seat that opened it."),
    Column("boss", "integer", "The seat of its last boss."),
    Column("space", "integer", "The space on the board."),
    Column("needs", "text", "The investors that the space needs."),
    _POT,
    Column("rounds", "integer", "The table rounds that it took."),
    Column("outcome", "text", "`done`, `failed`, or `open` in an unfinished match."),
    Column("proposal", "integer", "The proposal that was paid."),
    INHERITED,
)
def deals(log: BossLog) -> Iterator[Row]:
    """One row for each deal that was opened. `step` is where it ended."""
    for deal in log.deals:
        yield {
            "step": deal.step if deal.end is None else deal.end,
            "deal": deal.number,
            "opened_at": deal.step,
            "opener": deal.opener,
            "boss": deal.boss,
            "space": deal.space,
            "needs": deal.needs,
            "pot": deal.pot,
            "rounds": deal.rounds,
            "outcome": "done" if deal.closed else "open" if deal.end is None else "failed",
            "proposal": deal.closed.number if deal.closed else None,
        }


@move_table(
    DEAL,
    _ROUND,
    _BOSS,
    Column("investors", "text", "The investors offered, such as `BC`. Empty: it asks for peace money."),
    Column("ask", "integer", "The millions asked."),
    _POT,
    Column("laid", "text", "The clan cards that it laid."),
)
def offers(log: BossLog) -> Iterator[Row]:
    """One row for each offer that took effect. Lapsed ones are in `moves`."""
    for deal in log.deals:
        for offer in deal.offers:
            terms = {"investors": "".join(offer.investors), "ask": offer.ask, "laid": "".join(offer.laid)}
            yield {**_made(offer.choice, deal), "round": offer.round, "boss": offer.boss, **terms}


@move_table(
    DEAL,
    _ROUND,
    _PROPOSAL,
    _BOSS,
    Column("investors", "text", "The investors that this seat supplies."),
    Column("amount", "integer", "The millions that this seat would get."),
    _POT,
    Column("accepted", "boolean", "Whether this partner accepted at any time. Empty for the boss."),
    Column("paid", "boolean", "Whether the deal was done on this proposal."),
)
def proposals(log: BossLog) -> Iterator[Row]:
    """One row for each seat in each proposal, the boss first. A proposal's amounts add up to the pot."""
    for deal in log.deals:
        for proposal in deal.proposals:
            boss = proposal.choice.seat
            common = {
                **_made(proposal.choice, deal),
                "round": proposal.round,
                "proposal": proposal.number,
                "boss": boss,
                "paid": proposal is deal.closed,
            }
            yield {**common, "investors": "".join(proposal.own), "amount": proposal.keeps}
            words = {word.choice.seat for word in deal.acceptances if word.proposal is proposal}
            for seat, amount in proposal.amounts.items():
                investors = "".join(proposal.investors[seat])
                yield {
                    **common,
                    "seat": seat,
                    "investors": investors,
                    "amount": amount,
                    "accepted": seat in words,
                }


@move_table(
    DEAL,
    _PROPOSAL,
    Column("amount", "integer", "The millions that it agreed to."),
    Column("given_by", "text", "`accept`, or `offer` where the proposal met its standing offer."),
    Column("outcome", "text", "`stood`, `broken`, `withdrawn` (by a lapse), `dropped` or `open`."),
    Column("ended_at", "integer", "The step at which it was broken, or its proposal ended."),
    Column("broken_by", "text", "The type of the move that went back on it."),
)
def acceptances(log: BossLog) -> Iterator[Row]:
    """One row for each time that a partner gave its word on a proposal."""
    for deal in log.deals:
        for word in deal.acceptances:
            ended, by = word.until >= 0, word.broken_by
            broken = by and ("withdrawn" if by.lapsed else "broken")
            yield {
                **_made(word.choice, deal),
                "proposal": word.proposal.number,
                "amount": word.amount,
                "given_by": word.choice.kind,
                "outcome": broken or ("dropped" if word.dropped_by else "stood" if ended else "open"),
                "ended_at": word.until if ended else None,
                "broken_by": by.kind if by else None,
            }


@move_table(
    DEAL,
    Column("card", "text", "`travel`, `recruit` or `boss`."),
    Column("victim", "integer", "The seat attacked. Empty for a board from the centre."),
    Column("investor", "text", "The investor aimed at."),
    Column("stopped_by", "integer", "The seat that stopped it. Empty if none did."),
)
def attacks(log: BossLog) -> Iterator[Row]:
    """One row for each attack played in a deal."""
    for deal in log.deals:
        for attack in deal.attacks:
            aim = {"card": attack.card, "victim": attack.victim, "investor": attack.investor}
            yield {**_made(attack.choice, deal), **aim, "stopped_by": attack.stopped_by}


@table(DEAL, Column("shapley", "number", "The seat's Shapley value in that deal, in millions."))
def payouts(log: BossLog) -> Iterator[Row]:
    """The game's own rows of the table that every game has, with further columns."""
    for deal, end in log.ended:
        if deal.closed:
            for seat, share in enumerate(power(deal)):
                role = (
                    "boss" if seat == deal.boss else "partner" if seat in deal.closed.amounts else "left_out"
                )
                paid = {"reason": role, "amount": deal.payouts[seat], "shapley": round(share * deal.pot, 6)}
                yield {"step": end, "seat": seat, "deal": deal.number, **paid}


TABLES = (deals, offers, proposals, acceptances, attacks, payouts)
