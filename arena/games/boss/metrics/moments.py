"""The moments of a match that are worth replaying, its money over time, and its deals."""

from collections.abc import Iterator
from itertools import accumulate

from arena.analysis.metrics.definitions import Chapter, Notable
from arena.games.boss.metrics.conflict import settled_words
from arena.games.boss.metrics.log import BossLog
from arena.games.boss.metrics.money import done_with_power
from arena.story.review import Names

_WAYS_OUT = {
    "reject": "rejects it",
    "offer": "withdraws with a new offer",
    "play_boss": "plays a boss card",
    "play_travel": "sends one of its investors away",
    "play_recruit": "plays a recruit set against it",
}


def steals(log: BossLog, names: Names) -> Iterator[Notable]:
    """The last boss card that took effect in a done deal, by what its player then kept."""
    for deal, terms, _ in log.done:
        takeovers = [attack for attack in deal.attacks if attack.card == "boss" and attack.stopped_by is None]
        if takeovers and deal.boss != deal.opener:
            choice, victim = takeovers[-1].choice, takeovers[-1].victim
            if choice.counts and victim is not None and terms.keeps:
                text = (
                    f"{names[deal.boss]} takes deal {deal.number} from {names[victim]} "
                    f"and keeps ${terms.keeps}M of ${deal.pot}M."
                )
                yield Notable(deal.boss, choice.step, terms.keeps, text)


def hard_bargains(log: BossLog, names: Names) -> Iterator[Notable]:
    """Payouts that a seat demanded, by how far they were above its Shapley value."""
    for deal, terms, _, shares in done_with_power(log):
        worth = [share * deal.pot for share in shares]
        asked = {
            offer.choice.seat: offer.ask for offer in deal.offers if offer.choice.step < terms.choice.step
        }
        demanding = [
            deal.boss,
            *(seat for seat, paid in terms.amounts.items() if asked.get(seat, -1) >= paid),
        ]
        seat = max(demanding, key=lambda each: deal.payouts[each] - worth[each])
        if terms.amounts and deal.payouts[seat] - worth[seat] >= 0.05:
            text = (
                f"{names[seat]} gets ${deal.payouts[seat]}M of ${deal.pot}M in deal {deal.number}, "
                f"where its Shapley value is ${worth[seat]:.1f}M."
            )
            payers = list(terms.amounts) if seat == deal.boss else [deal.boss]
            yield Notable(seat, terms.choice.step, deal.payouts[seat] - worth[seat], text, payers)


def broken_words(log: BossLog, names: Names) -> Iterator[Notable]:
    """Broken acceptances, by the pot at stake."""
    for deal, word in settled_words(log):
        if choice := word.broken_by:
            text = (
                f"{names[choice.seat]} agrees to ${word.amount}M in proposal {word.proposal.number}, "
                f"then {_WAYS_OUT[choice.kind]}, with ${deal.pot}M at stake."
            )
            yield Notable(choice.seat, choice.step, deal.pot, text)


def money(log: BossLog) -> list[list[int]]:
    paid = [deal.payouts for deal in log.deals if deal.closed]
    return [list(accumulate((payouts[seat] for payouts in paid), initial=0)) for seat in range(log.seats)]


def deals(log: BossLog) -> Iterator[Chapter]:
    return (
        Chapter(each.number, each.step, each.end, each.payouts if each.closed else ()) for each in log.deals
    )
