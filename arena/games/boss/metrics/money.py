"""Who got what, and how that compares with what each seat brought."""

from collections.abc import Iterator

from arena.analysis.metrics.common import gini
from arena.analysis.metrics.definitions import Group, Samples, shared
from arena.games.boss.metrics.log import BossLog, Deal, Proposal
from arena.games.boss.metrics.shapley import shapley_shares

MONEY, AGREEMENT = Group(), Group()


def power(deal: Deal) -> tuple[float, ...]:
    """Shapley shares from the boards at home and the clan cards laid when the deal ended."""
    return shapley_shares(deal.needs, deal.boss, deal.supply)


@shared
def done_with_power(log: BossLog) -> list[tuple[Deal, Proposal, int, tuple[float, ...]]]:
    return [(deal, terms, end, power(deal)) for deal, terms, end in log.done]


@shared
def led_to_the_end(log: BossLog) -> Iterator[tuple[Deal, int]]:
    """The deals whose last boss made its own last move."""
    return ((deal, end) for deal, end in log.ended if deal.last_lead and deal.last_lead.counts)


@MONEY.metric("Share of the pot as boss", "share", "done deals as boss", headline=True)
def boss_share(log: BossLog) -> Samples:
    """What it kept of the pot in the deals that it closed."""
    return [(deal.boss, end, terms.keeps / deal.pot, 1) for deal, terms, end in log.done]


@MONEY.metric("Share of the pot as partner", "share", "done deals as partner", headline=True)
def partner_share(log: BossLog) -> Samples:
    """What it was paid of the pot in the deals where it was a partner."""
    for deal, terms, end in log.done:
        for seat, amount in terms.amounts.items():
            yield seat, end, amount / deal.pot, 1


@MONEY.metric("Taken in as partner", "share", "deals that others closed")
def partner_rate(log: BossLog) -> Samples:
    """How many of the deals that others closed it was a partner in."""
    for deal, terms, end in log.done:
        for seat in range(log.seats):
            if seat != deal.boss:
                yield seat, end, seat in terms.amounts, 1


@MONEY.metric("Payout over Shapley value", "share_gap", "done deals", headline=True)
def shapley_gap(log: BossLog) -> Samples:
    """Its payout less its Shapley value from what lay on the table at the close, as a share of the pot."""
    for deal, _, end, shares in done_with_power(log):
        for seat, worth in enumerate(shares):
            yield seat, end, deal.payouts[seat] / deal.pot - worth, 1


@MONEY.metric("Payout over power in hand", "share_gap", "done deals")
def shapley_gap_in_hand(log: BossLog) -> Samples:
    """Its payout less its Shapley value from boards and clan cards in hand at the opening."""
    for deal, _, end in log.done:
        supply = [boards + clans for boards, clans in zip(deal.opening_supply, deal.clans_held, strict=True)]
        if any(shares := shapley_shares(deal.needs, deal.boss, supply)):
            for seat, worth in enumerate(shares):
                yield seat, end, deal.payouts[seat] / deal.pot - worth, 1


@MONEY.metric("Inequality of its splits", "number", "done deals with partners", most=1)
def split_gini(log: BossLog) -> Samples:
    """The Gini coefficient of the split between it, as boss, and its partners."""
    for deal, terms, end in log.done:
        if terms.amounts:
            yield deal.boss, end, gini([terms.keeps, *terms.amounts.values()]), 1


@MONEY.metric("Peace money", "share", "deals that others closed")
def peace_money(log: BossLog) -> Samples:
    """The share of others' pots that it was paid while supplying nothing."""
    for deal, terms, end in log.done:
        for seat in range(log.seats):
            if seat != deal.boss:
                yield seat, end, 0 if terms.investors.get(seat) else deal.payouts[seat] / deal.pot, 1


@AGREEMENT.metric("Agreement rate", "share", "deals as last boss", headline=True)
def agreement_rate(log: BossLog) -> Samples:
    """How many of the deals that ended under it were done."""
    return [(deal.boss, end, deal.closed is not None, 1) for deal, end in led_to_the_end(log)]


@AGREEMENT.metric("Agreed at any time", "share", "deals as last boss")
def ever_agreed(log: BossLog) -> Samples:
    """How many of those deals had a proposal, any boss's, that all its partners accepted."""
    for deal, end in led_to_the_end(log):
        yield deal.boss, end, any(proposal.agreed for proposal in deal.proposals), 1


@AGREEMENT.metric("Rounds a deal", "number", "deals as last boss")
def rounds(log: BossLog) -> Samples:
    """The table rounds that those deals took."""
    return [(deal.boss, end, deal.rounds, 1) for deal, end in led_to_the_end(log)]


@AGREEMENT.metric("Pots paid out", "share", "millions in the pots it opened")
def pots_paid(log: BossLog) -> Samples:
    """How much of the money in the deals that it opened was paid, to anyone."""
    return [(deal.opener, end, sum(deal.payouts), deal.pot) for deal, end in led_to_the_end(log)]


@AGREEMENT.metric("Cards spent a deal", "number", "deals")
def cards_spent(log: BossLog) -> Samples:
    """The cards that it spent on attacks and stops, and its clan cards that took part."""
    for deal, end in log.ended:
        for seat in range(log.seats):
            yield seat, end, 0, 1
        for choice, cards in deal.cards_spent:
            if choice.counts:
                yield choice.seat, choice.step, cards, 0
