"""Asks, concessions, and answers to proposals."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from arena.analysis.metrics.definitions import Response, Samples, metric, shared
from arena.analysis.metrics.estimators import CONTRAST, SLOPE, Dot, Sample, Trial
from arena.games.boss.metrics.log import BossLog, Choice, Deal, Offer, Proposal
from arena.games.boss.metrics.money import power
from engine.boss.content import need_groups


class Change(NamedTuple):
    """From one of a seat's demands to its next for the same investors."""

    seat: int
    step: int
    given_up: float  # as a share of the pot
    answering: bool  # the other side had given ground in between


def _first_asks(deal: Deal) -> Iterator[Offer]:
    first = {offer.choice.seat: offer for offer in reversed(deal.offers) if offer.investors}
    return (offer for offer in first.values() if offer.choice.counts)


def _first_proposals(deal: Deal) -> Iterator[Proposal]:
    first = {proposal.choice.seat: proposal for proposal in reversed(deal.proposals) if proposal.amounts}
    return (proposal for proposal in first.values() if proposal.choice.counts)


def _asks_in_a_row(deal: Deal) -> Iterator[tuple[Offer, Offer]]:
    last: dict[tuple[object, ...], Offer] = {}
    for offer in deal.offers:
        key = (offer.choice.seat, offer.boss, *offer.investors)
        if key in last:
            yield last[key], offer
        last[key] = offer


@shared
def _ask_changes(log: BossLog) -> Iterator[Change]:
    for deal in log.deals:
        for before, after in _asks_in_a_row(deal):
            if before.choice.counts and (choice := after.choice).counts:
                raised = 0 <= _on_offer(before.choice) < _on_offer(choice)
                yield Change(choice.seat, choice.step, (before.ask - after.ask) / deal.pot, raised)


def _on_offer(choice: Choice) -> int:
    """What the standing proposal paid the seat when it chose, or -1 if it was no partner."""
    return choice.proposal.amounts.get(choice.seat, -1) if choice.proposal else -1


@shared
def _keep_changes(log: BossLog) -> Iterator[Change]:
    return (change for deal in log.deals if deal.proposals[1:] for change in _keep_changes_in(deal))


def _keep_changes_in(deal: Deal) -> Iterator[Change]:
    lowered_at = [new.choice.step for old, new in _asks_in_a_row(deal) if new.ask < old.ask]
    last: dict[tuple[object, ...], Proposal] = {}
    for after in deal.proposals:
        key = (after.choice.seat, *after.own)
        before = last.get(key)
        if after.amounts:
            last[key] = after
        if before and after.amounts and before.choice.counts and after.choice.counts:
            lowered = any(before.choice.step < step < after.choice.step for step in lowered_at)
            yield Change(
                after.choice.seat, after.choice.step, (before.keeps - after.keeps) / deal.pot, lowered
            )


def _changes(log: BossLog) -> list[Change]:
    return _ask_changes(log) + _keep_changes(log)


def _met_offers(proposal: Proposal) -> Iterator[tuple[int, Offer]]:
    """Each partner's amount with its standing offer, where that names just the investors taken from it."""
    for seat, amount in proposal.amounts.items():
        offer = proposal.choice.offers.get(seat)
        if offer and offer.investors == proposal.investors[seat]:
            yield amount, offer


@shared
def _answers(log: BossLog) -> Iterator[tuple[Choice, Deal, int]]:
    """Each time a partner that had not yet accepted could, with the amount on offer."""
    for choice in log.choices:
        if choice.deal and choice.proposal and "accept" in choice.legal and not choice.had_accepted:
            yield choice, choice.deal, choice.proposal.amounts[choice.seat]


@metric("First ask", "share", "deals with an offer", headline=True)
def first_ask(log: BossLog) -> Samples:
    """The share of the pot that it asked in its first offer of investors in a deal."""
    for deal in log.deals:
        yield from (Sample(o.choice.seat, o.choice.step, o.ask / deal.pot) for o in _first_asks(deal))


@metric("First share kept as boss", "share", "deals with a proposal")
def first_keep(log: BossLog) -> Samples:
    """The share of the pot that it kept in its first proposal to partners in a deal."""
    for deal in log.deals:
        yield from (Sample(p.choice.seat, p.choice.step, p.keeps / deal.pot) for p in _first_proposals(deal))


@metric("Low-balls", "share", "partners first bid for")
def lowball(log: BossLog) -> Samples:
    """How often its first proposal paid a partner less than half of an even split by investors."""
    for deal in log.deals:
        for proposal in _first_proposals(deal):
            needed = len(proposal.own) + sum(map(len, proposal.investors.values()))
            for partner, amount in proposal.amounts.items():
                if brought := len(proposal.investors[partner]):
                    low = 2 * amount * needed < deal.pot * brought
                    yield Sample(proposal.choice.seat, proposal.choice.step, low)


@metric("Overpays", "share", "asks it answered")
def overpay(log: BossLog) -> Samples:
    """How often a proposal of its paid a partner more than that partner's standing ask."""
    for proposal in (p for deal in log.deals for p in deal.proposals if p.choice.counts):
        seat, step = proposal.choice.seat, proposal.choice.step
        yield from (Sample(seat, step, amount > offer.ask) for amount, offer in _met_offers(proposal))


@metric("Concession as partner", "share_gap", "repeated asks", headline=True)
def ask_concession(log: BossLog) -> Samples:
    """How much of the pot it gave up from one ask to its next, for the same investors and boss."""
    return (Sample(*change[:3]) for change in _ask_changes(log))


@metric("Concession as boss", "share_gap", "repeated proposals")
def keep_concession(log: BossLog) -> Samples:
    """How much of the pot it gave up from one proposal to its next, bringing the same investors itself."""
    return (Sample(*change[:3]) for change in _keep_changes(log))


@metric("Stands firm", "share", "repeated demands")
def firmness(log: BossLog) -> Samples:
    """How many of its repeated asks and proposals did not move."""
    return (Sample(change.seat, change.step, change.given_up == 0) for change in _changes(log))


@metric("Returns a concession", "share_gap", "demands after a concession", CONTRAST)
def concession_response(log: BossLog) -> Iterator[Trial]:
    """How often it gave ground when the other side just had, less how often it did otherwise."""
    return ((c.seat, c.step, c.given_up > 0, c.answering) for c in _changes(log))


@metric("Anchoring", "gap", "done deals with an offer", SLOPE)
def anchoring(log: BossLog) -> Iterator[Dot]:
    """The slope of its payout on its first ask, with its Shapley value held fixed. A link, not a cause."""
    for deal, _, end in log.done:
        for offer in _first_asks(deal):
            seat = offer.choice.seat
            yield Dot(seat, end, offer.ask / deal.pot, deal.payouts[seat] / deal.pot, power(deal)[seat])


@metric("Accepts", "share", "proposals put to it")
def acceptance(log: BossLog) -> Samples:
    """How often it answered `accept` when it could, and its offer had not already bound it."""
    return (Sample(c.seat, c.step, c.move["type"] == "accept") for c, _, _ in _answers(log))


def acceptance_by_share(log: BossLog) -> Iterator[Response]:
    for choice, deal, amount in _answers(log):
        yield Response(choice.seat, choice.step, amount / deal.pot, choice.move["type"] == "accept")


@metric("Cost of refusing", "share_gap", "refusals")
def refusal_cost(log: BossLog) -> Samples:
    """The share of the pot that it did not accept, less the share that the deal paid it in the end."""
    for choice, deal, amount in _answers(log):
        if choice.move["type"] != "accept" and deal.end is not None:
            yield Sample(choice.seat, choice.step, (amount - deal.payouts[choice.seat]) / deal.pot)


@lru_cache(maxsize=1024)
def _stand_ins(needs: str, investors: tuple[str, ...]) -> frozenset[str]:
    """These investors, and those whose place they could take."""
    choices = [among for number, among in need_groups(needs) if number < len(among)]
    return frozenset(investors).union(*(among for among in choices if set(among) & set(investors)))


def _rival_prices(deal: Deal, offer: Offer) -> list[float]:
    """What other seats asked, or were promised, an investor, for those that this offer could replace."""
    choice = offer.choice
    rivals = {seat: (other.investors, other.ask) for seat, other in choice.offers.items()}
    if proposal := choice.proposal:
        rivals |= {seat: (proposal.investors[seat], amount) for seat, amount in proposal.amounts.items()}
    replaced = _stand_ins(deal.needs, tuple(offer.investors))
    return [
        price / len(investors)
        for seat, (investors, price) in rivals.items()
        if seat != choice.seat and replaced.intersection(investors)
    ]


@metric("Undercuts", "share", "offers against a rival")
def undercutting(log: BossLog) -> Samples:
    """How often it asked less, an investor, than a seat that it could replace and whose price it knew."""
    for deal in log.deals:
        for offer in deal.offers:
            if offer.choice.counts and (prices := _rival_prices(deal, offer)):
                yield Sample(
                    offer.choice.seat, offer.choice.step, offer.ask / len(offer.investors) < max(prices)
                )


@metric("Asks for peace money", "share", "offers")
def peace_asks(log: BossLog) -> Samples:
    """How many of its offers named no investor."""
    for deal in log.deals:
        yield from (
            Sample(o.choice.seat, o.choice.step, not o.investors) for o in deal.offers if o.choice.counts
        )
