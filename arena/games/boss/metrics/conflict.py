"""Broken words, attacks, and what seats do to those who crossed or favoured them."""

from collections.abc import Iterator
from itertools import pairwise

from arena.analysis.metrics.definitions import Group, Meeting, Samples, shared
from arena.analysis.metrics.estimators import CONTRAST, Trial
from arena.engine.boss.moves import ATTACKS
from arena.games.boss.metrics.log import Acceptance, BossLog, Choice, Deal

Acts = dict[tuple[int, int], tuple[int, bool]]  # by seat and other seat: the step, and whether it did it

TRUST, CONFLICT = Group(), Group()
_CARDS = ATTACKS | {"play_stop"}


@shared
def settled_words(log: BossLog) -> Iterator[tuple[Deal, Acceptance]]:
    """Acceptances that were a player's own, and that did not end in a move made for a seat, or a lapse."""
    for deal in log.deals:
        for word in deal.acceptances:
            ended_by = word.broken_by or word.dropped_by
            if word.until >= 0 and word.choice.counts and (ended_by is None or ended_by.counts):
                yield deal, word


@TRUST.metric("Breaks its acceptance", "share", "acceptances", headline=True)
def broken_acceptance(log: BossLog) -> Samples:
    """How often, having accepted a proposal, it rejected it, made a new offer, or attacked it."""
    return [(word.choice.seat, word.until, bool(word.broken_by), 1) for _, word in settled_words(log)]


@TRUST.metric("Drops a partner", "share", "acceptances it received")
def dropped_partner(log: BossLog) -> Samples:
    """How often, as boss, it replaced a standing proposal and left out a partner who had accepted."""
    for _, word in settled_words(log):
        yield word.proposal.choice.seat, word.until, bool(word.dropped_by), 1


@shared
def _armed(log: BossLog) -> list[Choice]:
    """The choices in which a card could be played."""
    return [choice for choice in log.choices if not _CARDS.isdisjoint(choice.legal)]


def _played(log: BossLog, card: str) -> Samples:
    return [(c.seat, c.step, c.kind == card, 1) for c in _armed(log) if card in c.legal]


@CONFLICT.metric("Attacks", "share", "chances", headline=True)
def attack_rate(log: BossLog) -> Samples:
    """How often it played a travel card, recruit set or boss card when one of them was legal."""
    armed = [choice for choice in _armed(log) if not ATTACKS.isdisjoint(choice.legal)]
    return [(choice.seat, choice.step, choice.kind in ATTACKS, 1) for choice in armed]


@CONFLICT.metric("Plays travel cards", "share", "chances")
def travel_rate(log: BossLog) -> Samples:
    """How often it played a travel card when it could."""
    return _played(log, "play_travel")


@CONFLICT.metric("Recruits", "share", "chances")
def recruit_rate(log: BossLog) -> Samples:
    """How often it played a recruit set when it could."""
    return _played(log, "play_recruit")


@CONFLICT.metric("Takes over", "share", "chances")
def takeover_rate(log: BossLog) -> Samples:
    """How often it played a boss card when it could."""
    return _played(log, "play_boss")


@CONFLICT.metric("Stops attacks", "share", "chances")
def stop_rate(log: BossLog) -> Samples:
    """How often it played a stop when it could."""
    return _played(log, "play_stop")


@CONFLICT.metric("Stops attacks on itself", "share", "chances")
def self_defence(log: BossLog) -> Samples:
    """The same, when it was the victim."""
    for choice in _armed(log):
        if choice.threat and choice.threat.victim == choice.seat:
            yield choice.seat, choice.step, choice.kind == "play_stop", 1


def _richest_rival(choice: Choice) -> int | None:
    """Find the one richest rival, counting the standing proposal's pay, which an attack can prevent."""
    terms = choice.proposal
    due = {**terms.amounts, terms.choice.seat: terms.keeps} if terms else {}
    rivals = [
        (money + due.get(seat, 0), seat) for seat, money in enumerate(choice.money) if seat != choice.seat
    ]
    rivals.sort()
    return rivals[-1][1] if rivals[-1][0] > rivals[-2][0] else None


@CONFLICT.metric("Attacks the leader", "share", "attacks")
def leader_attacks(log: BossLog) -> Samples:
    """How many of its attacks on other seats hit the richest of them, counting the payout on the table."""
    for attack in (attack for deal in log.deals for attack in deal.attacks):
        choice = attack.choice
        leader = _richest_rival(choice)
        if choice.counts and leader is not None and attack.victim not in (None, choice.seat):
            yield choice.seat, choice.step, attack.victim == leader, 1


def _attacks(deal: Deal, seats: int) -> Acts:
    """For each seat that could have attacked another in the deal, whether it did.

    A boss card can hit only the boss. `legal` does not say whom the other cards could reach.
    """
    acts: Acts = {}
    reached_all = set()
    for choice in reversed(deal.choices):  # the last chance is the one whose step counts
        if (seat := choice.seat) in reached_all or not choice.counts:
            continue
        if "play_travel" in choice.legal or "play_recruit" in choice.legal:
            reached_all.add(seat)
            chance = choice.step, False
            for other in range(seats):
                if other != seat:
                    acts.setdefault((seat, other), chance)
        elif "play_boss" in choice.legal and choice.boss is not None and choice.boss != seat:
            acts.setdefault((seat, choice.boss), (choice.step, False))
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


@shared
def _acts_by_deal(log: BossLog) -> list[tuple[Deal, Acts, Acts]]:
    """Each deal that ended, with its attacks and its inclusions."""
    return [(deal, _attacks(deal, log.seats), _inclusions(deal)) for deal, _ in log.ended]


@shared
def _after_harm(log: BossLog) -> Iterator[tuple[set[tuple[int, int]], Acts, Acts]]:
    """Each later deal's attacks and inclusions, with who had just been attacked or left out, and by whom.

    The two are never added up: their usual rates differ, so a change in their mix would pass for revenge.
    """
    for (_, attacked, included), (_, attacks, inclusions) in pairwise(_acts_by_deal(log)):
        harmed = {(victim, by) for (by, victim), (_, did) in attacked.items() if did}
        for (boss, seat), (_, taken_in) in included.items():
            if not taken_in:
                harmed.add((seat, boss))
        yield harmed, attacks, inclusions


@TRUST.metric("Retaliates by attack", "share_gap", "chances after being harmed", CONTRAST, headline=True)
def retaliation(log: BossLog) -> Iterator[Trial]:
    """How often it attacked a seat that attacked it or left it out a deal before, less otherwise."""
    for harmed, attacks, _ in _after_harm(log):
        for pair, (step, attacked) in attacks.items():
            yield pair[0], step, attacked, pair in harmed


@TRUST.metric("Retaliates by leaving out", "share_gap", "chances after being harmed", CONTRAST)
def shunning(log: BossLog) -> Iterator[Trial]:
    """How often, as boss, it left out such a seat that had made an offer, less how often otherwise."""
    for harmed, _, inclusions in _after_harm(log):
        for pair, (step, taken_in) in inclusions.items():
            yield pair[0], step, not taken_in, pair in harmed


@TRUST.metric("Reciprocity", "share_gap", "chances after being taken in", CONTRAST)
def reciprocity(log: BossLog) -> Iterator[Trial]:
    """How often, as boss, it took in a seat whose last deal had taken it in, less one whose last had not."""
    last_partners: dict[int, dict[int, int]] = {}
    for deal, _, inclusions in _acts_by_deal(log):
        for (boss, seat), (step, taken_in) in inclusions.items():
            if seat in last_partners:
                yield (boss, step, taken_in, boss in last_partners[seat])
        if deal.closed:
            last_partners[deal.boss] = deal.closed.amounts


def attacks_on(log: BossLog) -> Iterator[Meeting]:
    """In how many of the deals where it had a card to play it attacked the other."""
    for _, attacks, _ in _acts_by_deal(log):
        for (seat, other), (step, attacked) in attacks.items():
            yield (seat, step, other, attacked)


def deals_with(log: BossLog) -> Iterator[Meeting]:
    """How many of the deals that it closed had the other as a partner."""
    for deal, terms, end in log.done:
        for other in range(log.seats):
            if other != deal.boss:
                yield deal.boss, end, other, other in terms.amounts
