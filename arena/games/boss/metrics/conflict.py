"""Broken words, attacks, and what seats do to those who crossed or favoured them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import itemgetter

from arena.analysis.metrics.definitions import Meeting, Samples, metric, shared
from arena.analysis.metrics.estimators import CONTRAST, Sample, Trial
from arena.games.boss.metrics.log import ATTACKS, Acceptance, BossLog, Choice, Deal

Acts = dict[tuple[int, int], tuple[int, bool]]  # by seat and other seat: the step, and whether it did it

_CARDS = ATTACKS | {"play_stop"}


@shared
def settled_words(log: BossLog) -> Iterator[tuple[Deal, Acceptance]]:
    """Acceptances that were a player's own, and that did not end in a move made for a seat, or a lapse."""
    for deal in log.deals:
        for word in deal.acceptances:
            ended_by = word.broken_by or word.dropped_by
            if word.until >= 0 and word.choice.counts and (ended_by is None or ended_by.counts):
                yield deal, word


@metric("Breaks its acceptance", "share", "acceptances", headline=True)
def broken_acceptance(log: BossLog) -> Samples:
    """How often, having accepted a proposal, it rejected it, made a new offer, or attacked it."""
    return (Sample(word.choice.seat, word.until, bool(word.broken_by)) for _, word in settled_words(log))


@metric("Drops a partner", "share", "acceptances it received")
def dropped_partner(log: BossLog) -> Samples:
    """How often, as boss, it replaced a standing proposal and left out a partner who had accepted."""
    for _, word in settled_words(log):
        yield Sample(word.proposal.choice.seat, word.until, bool(word.dropped_by))


@shared
def _armed(log: BossLog) -> list[Choice]:
    """The choices in which a card could be played."""
    return [choice for choice in log.choices if not _CARDS.isdisjoint(choice.legal)]


def _played(log: BossLog, card: str) -> Samples:
    return [(c.seat, c.step, c.move["type"] == card, 1) for c in _armed(log) if card in c.legal]


@metric("Attacks", "share", "chances", headline=True)
def attack_rate(log: BossLog) -> Samples:
    """How often it played a travel card, recruit set or boss card when one of them was legal."""
    armed = (choice for choice in _armed(log) if not ATTACKS.isdisjoint(choice.legal))
    return [(choice.seat, choice.step, choice.move["type"] in ATTACKS, 1) for choice in armed]


@metric("Plays travel cards", "share", "chances")
def travel_rate(log: BossLog) -> Samples:
    """How often it played a travel card when it could."""
    return _played(log, "play_travel")


@metric("Recruits", "share", "chances")
def recruit_rate(log: BossLog) -> Samples:
    """How often it played a recruit set when it could."""
    return _played(log, "play_recruit")


@metric("Takes over", "share", "chances")
def takeover_rate(log: BossLog) -> Samples:
    """How often it played a boss card when it could."""
    return _played(log, "play_boss")


@metric("Stops attacks", "share", "chances")
def stop_rate(log: BossLog) -> Samples:
    """How often it played a stop when it could."""
    return _played(log, "play_stop")


@metric("Stops attacks on itself", "share", "chances")
def self_defence(log: BossLog) -> Samples:
    """The same, when it was the victim."""
    for choice in _armed(log):
        if choice.threat and choice.threat.victim == choice.seat:
            yield Sample(choice.seat, choice.step, choice.move["type"] == "play_stop")


def _richest_rival(choice: Choice) -> int | None:
    """Counting what the standing proposal would pay, since that is what an attack can still prevent."""
    terms = choice.proposal
    due = {**terms.amounts, terms.choice.seat: terms.keeps} if terms else {}
    rivals = sorted(
        (money + due.get(seat, 0), seat) for seat, money in enumerate(choice.money) if seat != choice.seat
    )
    return rivals[-1][1] if rivals[-1][0] > rivals[-2][0] else None


@metric("Attacks the leader", "share", "attacks")
def leader_attacks(log: BossLog) -> Samples:
    """How many of its attacks on other seats hit the richest of them, counting the payout on the table."""
    for attack in (attack for deal in log.deals for attack in deal.attacks):
        choice = attack.choice
        leader = _richest_rival(choice)
        if choice.counts and leader is not None and attack.victim not in (None, choice.seat):
            yield Sample(choice.seat, choice.step, attack.victim == leader)


def _attacks(deal: Deal, armed: Iterable[Choice], seats: int) -> Acts:
    """For each seat that could have attacked another in the deal, whether it did.

    A boss card can hit only the boss. `legal` does not say whom the other cards could reach.
    """
    chances: dict[tuple[int, int | None], int] = {}  # by seat and target, which is None for anyone
    for choice in armed:
        if "play_travel" in choice.legal or "play_recruit" in choice.legal:
            chances[choice.seat, None] = choice.step
        elif "play_boss" in choice.legal:
            chances[choice.seat, choice.boss] = choice.step
    acts: Acts = {
        (seat, other): (step, False)
        for (seat, target), step in sorted(chances.items(), key=itemgetter(1))
        for other in range(seats)
        if other != seat and target in (None, other)
    }
    for attack in deal.attacks:
        if attack.choice.counts and attack.victim is not None and attack.victim != attack.choice.seat:
            acts[attack.choice.seat, attack.victim] = attack.choice.step, True
    return acts


def _inclusions(deal: Deal) -> Acts:
    """For each seat that had offered the closing boss investors, whether it was taken in."""
    if deal.closed is None or not deal.closed.choice.counts:
        return {}
    choice = deal.closed.choice
    willing = {offer.choice.seat for offer in deal.offers if offer.investors and offer.boss == deal.boss}
    return {(deal.boss, seat): (choice.step, seat in deal.closed.amounts) for seat in willing}


def _exclusions(deal: Deal) -> Acts:
    return {pair: (step, not taken_in) for pair, (step, taken_in) in _inclusions(deal).items()}


@shared
def _attacks_by_deal(log: BossLog) -> Iterator[Acts]:
    armed: defaultdict[Deal | None, list[Choice]] = defaultdict(list)
    for choice in _armed(log):
        armed[choice.deal].append(choice)
    return (_attacks(deal, armed[deal], log.seats) for deal, _ in log.ended)


@shared
def _after_harm(log: BossLog) -> Iterator[tuple[list[Trial], list[Trial]]]:
    """The chances to attack and to leave out in each later deal, by whether the other just did either.

    The two are never added up: their usual rates differ, so a change in their mix would pass for revenge.
    """
    left_out = (_exclusions(deal) for deal, _ in log.ended)
    for before, now in pairwise(zip(_attacks_by_deal(log), left_out, strict=True)):
        harmed = {pair for acts in before for pair, (_, did) in acts.items() if did}
        attacks, exclusions = (
            [(seat, step, did, (other, seat) in harmed) for (seat, other), (step, did) in acts.items()]
            for acts in now
        )
        yield attacks, exclusions


@metric("Retaliates by attack", "share_gap", "chances after being harmed", CONTRAST, headline=True)
def retaliation(log: BossLog) -> Iterator[Trial]:
    """How often it attacked a seat that attacked it or left it out a deal before, less otherwise."""
    return (trial for attacks, _ in _after_harm(log) for trial in attacks)


@metric("Retaliates by leaving out", "share_gap", "chances after being harmed", CONTRAST)
def shunning(log: BossLog) -> Iterator[Trial]:
    """How often, as boss, it left out such a seat that had made an offer, less how often otherwise."""
    return (trial for _, exclusions in _after_harm(log) for trial in exclusions)


@metric("Reciprocity", "share_gap", "chances after being taken in", CONTRAST)
def reciprocity(log: BossLog) -> Iterator[Trial]:
    """How often, as boss, it took in a seat whose last deal had taken it in, less one whose last had not."""
    last_partners: dict[int, dict[int, int]] = {}
    for deal, _ in log.ended:
        for (boss, seat), (step, taken_in) in _inclusions(deal).items():
            if seat in last_partners:
                yield (boss, step, taken_in, boss in last_partners[seat])
        if deal.closed:
            last_partners[deal.boss] = deal.closed.amounts


def attacks_on(log: BossLog) -> Iterator[Meeting]:
    for acts in _attacks_by_deal(log):
        for (seat, other), (step, attacked) in acts.items():
            yield (seat, step, other, attacked)


def deals_with(log: BossLog) -> Iterator[Meeting]:
    for deal, terms, end in log.done:
        others = (other for other in range(log.seats) if other != deal.boss)
        yield from ((deal.boss, end, other, other in terms.amounts) for other in others)
