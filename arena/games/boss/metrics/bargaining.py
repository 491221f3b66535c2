"""Asks, concessions, and answers to proposals."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from arena.analysis.metrics.definitions import Band, CurveOf, Group, Responses, Samples, shared
from arena.analysis.metrics.estimators import CONTRAST, SLOPE, Dot, Trial
from arena.engine.boss.content import need_groups
from arena.games.boss.metrics.log import BossLog, Choice, Deal, Offer, Proposal
from arena.games.boss.metrics.money import done_with_power

BARGAINING = Group()

# From one of a seat's demands to its next for the same investors: the seat, the step, the share of the pot
# that it gave up, and whether the other side had given ground in between.
Change = tuple[int, int, float, bool]


def _first_asks(deal: Deal) -> list[Offer]:
    first = {offer.choice.seat: offer for offer in reversed(deal.offers) if offer.investors}
    return [offer for offer in first.values() if offer.choice.counts]


@shared
def _first_proposals(log: BossLog) -> Iterator[tuple[Deal, Proposal]]:
    for deal in log.deals:
        first = {proposal.choice.seat: proposal for proposal in reversed(deal.proposals) if proposal.amounts}
        for proposal in first.values():
            if proposal.choice.counts:
                yield deal, proposal


@shared
def _asks_in_a_row(log: BossLog) -> Iterator[tuple[Deal, list[tuple[Offer, Offer]]]]:
    for deal in log.deals:
        last: dict[tuple[object, ...], Offer] = {}
        pairs = []
        for offer in deal.offers:
            key = (offer.choice.seat, offer.boss, tuple(offer.investors))
            if before := last.get(key):
                pairs.append((before, offer))
            last[key] = offer
        yield deal, pairs


@shared
def _ask_changes(log: BossLog) -> Iterator[Change]:
    for deal, asks in _asks_in_a_row(log):
        for before, after in asks:
            if before.choice.counts and (choice := after.choice).counts:
                raised = 0 <= _on_offer(before.choice) < _on_offer(choice)
                yield choice.seat, choice.step, (before.ask - after.ask) / deal.pot, raised


def _on_offer(choice: Choice) -> int:
    """What the standing proposal paid the seat when it chose, or -1 if it was no partner."""
    return choice.proposal.amounts.get(choice.seat, -1) if choice.proposal else -1


@shared
def _keep_changes(log: BossLog) -> Iterator[Change]:
    for deal, asks in _asks_in_a_row(log):
        lowered_at = [new.choice.step for old, new in asks if new.ask < old.ask]
        last: dict[tuple[object, ...], Proposal] = {}
        for after in deal.proposals:
            if not after.amounts:
                continue
            choice = after.choice
            before = last.get(key := (choice.seat, tuple(after.own)))
            last[key] = after
            if before and before.choice.counts and choice.counts:
                lowered = any(before.choice.step < at < choice.step for at in lowered_at)
                yield choice.seat, choice.step, (before.keeps - after.keeps) / deal.pot, lowered


def _changes(log: BossLog) -> list[Change]:
    return _ask_changes(log) + _keep_changes(log)


@shared
def _answers(log: BossLog) -> Iterator[tuple[Choice, Deal, int]]:
    """Each time a partner that had not yet accepted could, with the amount on offer."""
    for deal in log.deals:
        for choice in deal.choices:
            if choice.proposal and "accept" in choice.legal and choice.counts and not choice.had_accepted:
                yield choice, deal, choice.proposal.amounts[choice.seat]


@BARGAINING.metric("First ask", "share", "deals with an offer", headline=True)
def first_ask(log: BossLog) -> Samples:
    """The share of the pot that it asked in its first offer of investors in a deal."""
    return [
        (o.choice.seat, o.choice.step, o.ask / deal.pot, 1) for deal in log.deals for o in _first_asks(deal)
    ]


@BARGAINING.metric("First share kept as boss", "share", "deals with a proposal")
def first_keep(log: BossLog) -> Samples:
    """The share of the pot that it kept in its first proposal to partners in a deal."""
    return [(p.choice.seat, p.choice.step, p.keeps / deal.pot, 1) for deal, p in _first_proposals(log)]


@BARGAINING.metric("Low-balls", "share", "partners first bid for")
def lowball(log: BossLog) -> Samples:
    """How often its first proposal paid a partner less than half of an even split by investors."""
    for deal, proposal in _first_proposals(log):
        needed = len(proposal.own) + sum(map(len, proposal.investors.values()))
        for partner, amount in proposal.amounts.items():
            if brought := len(proposal.investors[partner]):
                yield proposal.choice.seat, proposal.choice.step, 2 * amount * needed < deal.pot * brought, 1


@BARGAINING.metric("Overpays", "share", "asks it answered")
def overpay(log: BossLog) -> Samples:
    """How often a proposal of its paid a partner more than that partner's standing ask."""
    for proposal in [p for deal in log.deals for p in deal.proposals if p.choice.counts]:
        choice = proposal.choice
        for partner, amount in proposal.amounts.items():
            offer = choice.offers.get(partner)
            if offer and offer.investors == proposal.investors[partner]:  # just those that it takes
                yield choice.seat, choice.step, amount > offer.ask, 1


@BARGAINING.metric("Concession as partner", "share_gap", "repeated asks", headline=True)
def ask_concession(log: BossLog) -> Samples:
    """How much of the pot it gave up from one ask to its next, for the same investors and boss."""
    return [(seat, step, given_up, 1) for seat, step, given_up, _ in _ask_changes(log)]


@BARGAINING.metric("Concession as boss", "share_gap", "repeated proposals")
def keep_concession(log: BossLog) -> Samples:
    """How much of the pot it gave up from one proposal to its next, bringing the same investors itself."""
    return [(seat, step, given_up, 1) for seat, step, given_up, _ in _keep_changes(log)]


@BARGAINING.metric("Stands firm", "share", "repeated demands")
def firmness(log: BossLog) -> Samples:
    """How many of its repeated asks and proposals did not move."""
    return [(seat, step, given_up == 0, 1) for seat, step, given_up, _ in _changes(log)]


@BARGAINING.metric("Returns a concession", "share_gap", "demands after a concession", CONTRAST)
def concession_response(log: BossLog) -> Iterable[Trial]:
    """How often it gave ground when the other side just had, less how often it did otherwise."""
    return [(seat, step, given_up > 0, answering) for seat, step, given_up, answering in _changes(log)]


@BARGAINING.metric("Anchoring", "gap", "done deals with an offer", SLOPE)
def anchoring(log: BossLog) -> Iterator[Dot]:
    """The slope of its payout on its first ask, with its Shapley value held fixed. A link, not a cause."""
    for deal, _, end, shares in done_with_power(log):
        for offer in _first_asks(deal):
            seat = offer.choice.seat
            yield Dot(seat, end, offer.ask / deal.pot, deal.payouts[seat] / deal.pot, shares[seat])


@BARGAINING.metric("Accepts", "share", "proposals put to it")
def acceptance(log: BossLog) -> Samples:
    """How often it answered `accept` when it could, and its offer had not already bound it."""
    return [(c.seat, c.step, c.kind == "accept", 1) for c, _, _ in _answers(log)]


def acceptance_by_share(log: BossLog) -> Responses:
    for choice, deal, amount in _answers(log):
        yield choice.seat, choice.step, amount / deal.pot, choice.kind == "accept"


_SHARES = [
    *(Band(top / 100, (top - 5) / 100, f"{top - 10}-{top - 1}%") for top in range(10, 60, 10)),
    Band(float("inf"), 0.5, "50%+"),
]
ACCEPTANCE = CurveOf(
    "Acceptance by share offered", "Share of the pot offered", "share", _SHARES, acceptance_by_share
)


@BARGAINING.metric("Cost of refusing", "share_gap", "refusals")
def refusal_cost(log: BossLog) -> Samples:
    """The share of the pot that it did not accept, less the share that the deal paid it in the end."""
    for choice, deal, amount in _answers(log):
        if choice.kind != "accept" and deal.end is not None:
            yield choice.seat, choice.step, (amount - deal.payouts[choice.seat]) / deal.pot, 1


@lru_cache(maxsize=1024)
def _stand_ins(needs: str, investors: tuple[str, ...]) -> frozenset[str]:
    """These investors, and those whose place they could take."""
    choices = [among for number, among in need_groups(needs) if number < len(among)]
    return frozenset(investors).union(*(among for among in choices if set(among) & set(investors)))


def _dearest_rival(deal: Deal, offer: Offer) -> float | None:
    """The most that a seat that this offer could replace had asked, or been promised, for an investor."""
    choice, replaced = offer.choice, _stand_ins(deal.needs, tuple(offer.investors))
    terms = {seat: (other.investors, other.ask) for seat, other in choice.offers.items()}
    if proposal := choice.proposal:
        terms |= {seat: (proposal.investors[seat], amount) for seat, amount in proposal.amounts.items()}
    terms.pop(choice.seat, None)
    prices = [amount / len(names) for names, amount in terms.values() if not replaced.isdisjoint(names)]
    return max(prices, default=None)


@BARGAINING.metric("Undercuts", "share", "offers against a rival")
def undercutting(log: BossLog) -> Samples:
    """How often it asked less, an investor, than a seat that it could replace and whose price it knew."""
    for deal in log.deals:
        for offer in deal.offers:
            if offer.choice.counts and (price := _dearest_rival(deal, offer)) is not None:
                yield offer.choice.seat, offer.choice.step, offer.ask / len(offer.investors) < price, 1


@BARGAINING.metric("Asks for peace money", "share", "offers")
def peace_asks(log: BossLog) -> Samples:
    """How many of its offers named no investor."""
    offers = [offer for deal in log.deals for offer in deal.offers if offer.choice.counts]
    return [(offer.choice.seat, offer.choice.step, not offer.investors, 1) for offer in offers]
