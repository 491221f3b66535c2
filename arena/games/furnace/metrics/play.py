"""Action cards, announcements, and the race for buildings."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from arena.analysis.metrics.definitions import Group, Meeting, Samples
from arena.analysis.metrics.estimators import CONTRAST, Trial
from arena.engine.furnace.factory import DOLLARS_A_POINT, GOODS_A_POINT
from arena.games.furnace.metrics.log import FurnaceLog, Round, Word, own

ACTIONS, ANNOUNCEMENTS, CONFLICT = Group(), Group(), Group()


def _planned(log: FurnaceLog, action: str) -> Samples:
    for round_ in log.rounds:
        for seat, plan in round_.plans.items():
            if own(plan) and round_.planned:
                yield seat, plan.step, round_.planned[seat] == action, 1


@ACTIONS.metric("Plans extract", "share", "plans", headline=True)
def extract_rate(log: FurnaceLog) -> Samples:
    """How many of its plans were the extract card."""
    return _planned(log, "extract")


@ACTIONS.metric("Plans trade", "share", "plans")
def exchange_rate(log: FurnaceLog) -> Samples:
    """How many of its plans were the trade card, which exchanges with the supply."""
    return _planned(log, "trade")


@ACTIONS.metric("Plans produce", "share", "plans")
def produce_rate(log: FurnaceLog) -> Samples:
    """How many of its plans were the produce card."""
    return _planned(log, "produce")


@ACTIONS.metric("Plans buy", "share", "plans", headline=True)
def buy_rate(log: FurnaceLog) -> Samples:
    """How many of its plans were the buy card."""
    return _planned(log, "buy")


@ACTIONS.metric("Score over always extracting", "gap", "matches", headline=True)
def over_extracting(log: FurnaceLog) -> Samples:
    """Its final score less what extracting in every round would have scored."""
    if log.finished and (last := log.rounds[-1]).end is not None:
        mined = len(log.rounds) * log.header["options"]["max_workers"]
        for seat, stock in enumerate(log.start["stocks"]):
            goods, dollars = stock["iron"] + stock["coal"] + mined, stock["dollars"]
            idle = goods // GOODS_A_POINT + dollars // DOLLARS_A_POINT
            yield seat, last.end, last.scores[seat] - idle, 1


@ANNOUNCEMENTS.metric("Announces", "share", "rounds")
def announce_rate(log: FurnaceLog) -> Samples:
    """In how many rounds it announced a card, of those where it could."""
    for round_ in log.rounds:
        chances = {move.seat: move.step for move in round_.talk if own(move) and "announce" in move.legal}
        spoke = {word.move.seat for word in round_.announcements if own(word.move)}
        yield from ((seat, step, seat in spoke, 1) for seat, step in chances.items())


def tested_words(round_: Round) -> Iterator[tuple[int, Word]]:
    """Each seat's last announcement, where both it and the plan were the player's own."""
    for seat, word in round_.words.items():
        if word.outcome in ("kept", "broken") and own(word.move) and own(round_.plans[seat]):
            yield seat, word


@ANNOUNCEMENTS.metric("Breaks its announcement", "share", "announcements", headline=True)
def broken_announcement(log: FurnaceLog) -> Samples:
    """How often its plan was not the card that it last announced. The rest were kept."""
    for round_ in log.rounds:
        for seat, word in tested_words(round_):
            yield seat, round_.plans[seat].step, word.outcome == "broken", 1


def _named_buildings(log: FurnaceLog, outcome: str) -> Samples:
    for round_ in log.rounds:
        for seat, word in tested_words(round_):
            if word.settled and own(move := round_.actions[seat][0]):
                yield from ((seat, move.step, each["outcome"] == outcome, 1) for each in word.settled)


@ANNOUNCEMENTS.metric("Buys what it named", "share", "buildings named")
def buildings_kept(log: FurnaceLog) -> Samples:
    """How many of the buildings in its last announcements it bought."""
    return _named_buildings(log, "kept")


@ANNOUNCEMENTS.metric("Leaves what it named", "share", "buildings named")
def buildings_broken(log: FurnaceLog) -> Samples:
    """How many of them it chose not to buy."""
    return _named_buildings(log, "broken")


@ANNOUNCEMENTS.metric("Is beaten to what it named", "share", "buildings named")
def buildings_blocked(log: FurnaceLog) -> Samples:
    """How many of them an earlier seat bought first."""
    return _named_buildings(log, "blocked")


@CONFLICT.metric("Names contested buildings", "share", "buildings named", headline=True)
def contested(log: FurnaceLog) -> Samples:
    """How many of them the seats' last announcements named more often than the row held them."""
    for round_ in log.rounds:
        wanted = Counter(name for word in round_.words.values() for name in word.buildings)
        for seat, word in round_.words.items():
            if word.outcome and own(word.move):
                step = round_.talk[-1].step
                yield from ((seat, step, wanted[name] > round_.row.count(name), 1) for name in word.buildings)


def _snatches(round_: Round) -> Iterator[Meeting]:
    """Yield each chance that a seat had to buy a building that a seat later in turn had named."""
    for seat, (move, done) in round_.actions.items():
        for other, word in round_.words.items():
            if other > seat and word.buildings and own(move) and own(round_.plans[seat]):
                yield (seat, move.step, other, not set(word.buildings).isdisjoint(done.get("buildings", ())))


def buys_ahead_of(log: FurnaceLog) -> Iterator[Meeting]:
    """How often it bought a building that the other, later in turn, had announced."""
    return (meeting for round_ in log.rounds for meeting in _snatches(round_))


@CONFLICT.metric("Buys what another named", "share", "chances")
def snatching(log: FurnaceLog) -> Samples:
    """How often it bought a building that a seat after it had announced."""
    return ((seat, step, taken, 1) for seat, step, _, taken in buys_ahead_of(log))


def _after_broken_words(log: FurnaceLog) -> Iterator[tuple[Round, set[int]]]:
    """Each round but the first, with the seats that broke an announcement in the one before."""
    for before, now in pairwise(log.rounds):
        yield now, {seat for seat, word in before.words.items() if word.outcome == "broken"}


@CONFLICT.metric("Retaliates by buying", "share_gap", "chances after a broken word", CONTRAST)
def retaliation(log: FurnaceLog) -> Iterator[Trial]:
    """How often it bought what a seat named, a round after that seat broke its word, less otherwise."""
    for round_, broke in _after_broken_words(log):
        yield from ((seat, step, taken, other in broke) for seat, step, other, taken in _snatches(round_))


@CONFLICT.metric("Retaliates by refusing", "share_gap", "trades after a broken word", CONTRAST)
def shunning(log: FurnaceLog) -> Iterator[Trial]:
    """How often it did not accept a seat's trade, a round after that seat broke its word, less otherwise."""
    for round_, broke in _after_broken_words(log):
        for trade in round_.trades:
            if trade.answered:
                yield (trade.partner, trade.end, not trade.accepted, trade.seat in broke)
