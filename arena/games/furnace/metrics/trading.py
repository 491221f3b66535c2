"""Trades between seats. Surplus is in points, at the rates of the final score: $5 = 2 iron = 2 coal = 1."""

from collections.abc import Iterator
from itertools import pairwise, permutations

from arena.analysis.metrics.definitions import Band, CurveOf, Group, Meeting, Responses, Samples
from arena.analysis.metrics.estimators import SLOPE, Dot
from arena.games.furnace.metrics.log import FurnaceLog, Round, Trade, own

TRADING = Group()


def done_trades(round_: Round) -> Iterator[Trade]:
    """Yield the round's trades that were carried out by both players' own choice."""
    return (
        trade for trade in round_.trades if trade.outcome == "done" and own(trade.move) and trade.answered
    )


def _answered(log: FurnaceLog) -> Iterator[Trade]:
    return (trade for round_ in log.rounds for trade in round_.trades if trade.answered)


def _series(round_: Round) -> list[list[Trade]]:
    """The proposals from one seat to one other, in order."""
    series: dict[tuple[int, int], list[Trade]] = {}
    for trade in round_.trades:
        series.setdefault((trade.seat, trade.partner), []).append(trade)
    return list(series.values())


@TRADING.metric("Proposes trades", "share", "chances")
def proposal_rate(log: FurnaceLog) -> Samples:
    """How often it proposed a trade when it could."""
    for move in (move for round_ in log.rounds for move in round_.talk):
        if own(move) and "propose_trade" in move.legal:
            yield move.seat, move.step, move.move.type == "propose_trade", 1


@TRADING.metric("Agreement rate", "share", "trades proposed", headline=True)
def trade_agreement(log: FurnaceLog) -> Samples:
    """How many of the trades that it proposed were carried out."""
    return ((t.seat, t.end, t.outcome == "done", 1) for t in _answered(log) if own(t.move))


@TRADING.metric("Accepts", "share", "trades put to it")
def trade_acceptance(log: FurnaceLog) -> Samples:
    """How many of the trades proposed to it it accepted."""
    return ((seat, step, taken, 1) for seat, step, _, taken in acceptance_by_surplus(log))


def acceptance_by_surplus(log: FurnaceLog) -> Responses:
    for trade in _answered(log):
        yield trade.partner, trade.end, trade.surplus(trade.partner), trade.accepted


# A surplus is a whole number of tenths, so each edge lies between two of them.
_SURPLUSES = [
    Band(-0.95, -1, "-1 or less"),
    Band(-0.45, -0.7, "-0.9 to -0.5"),
    Band(-0.05, -0.25, "-0.4 to -0.1"),
    Band(0.45, 0.2, "0 to 0.4"),
    Band(0.95, 0.7, "0.5 to 0.9"),
    Band(float("inf"), 1, "1 or more"),
]
ACCEPTANCE = CurveOf(
    "Acceptance by surplus offered",
    "Points offered less points asked",
    "gap",
    _SURPLUSES,
    acceptance_by_surplus,
)


@TRADING.metric("Surplus a trade", "gap", "trades done", headline=True)
def trade_surplus(log: FurnaceLog) -> Samples:
    """The points that it got less those that it gave, in each trade that it took part in."""
    for trade in (trade for round_ in log.rounds for trade in done_trades(round_)):
        yield from ((seat, trade.end, trade.surplus(seat), 1) for seat in (trade.seat, trade.partner))


@TRADING.metric("Trades at a loss", "share", "trades done")
def losing_trades(log: FurnaceLog) -> Samples:
    """How many of those had a surplus below 0. Not always a mistake: an input can be worth more."""
    for trade in (trade for round_ in log.rounds for trade in done_trades(round_)):
        yield from ((seat, trade.end, trade.surplus(seat) < 0, 1) for seat in (trade.seat, trade.partner))


@TRADING.metric("First terms", "gap", "first proposals")
def first_terms(log: FurnaceLog) -> Samples:
    """The surplus that it asked for in its first proposal to a seat in a round."""
    for first, *_ in (series for round_ in log.rounds for series in _series(round_)):
        if own(first.move):
            yield first.seat, first.move.step, first.surplus(first.seat), 1


@TRADING.metric("Concession", "gap", "repeated proposals")
def trade_concession(log: FurnaceLog) -> Samples:
    """The surplus that it gave up from a proposal that was not carried out to its next to that seat."""
    for series in (series for round_ in log.rounds for series in _series(round_)):
        for before, after in pairwise(series):
            if before.outcome != "done" and own(before.move) and own(after.move):
                seat = after.seat
                yield seat, after.move.step, before.surplus(seat) - after.surplus(seat), 1


@TRADING.metric("Anchoring", "gap", "first proposals that led to a trade", SLOPE)
def trade_anchoring(log: FurnaceLog) -> Iterator[Dot]:
    """The slope of its surplus in the next trade with that seat on its first terms. A link, not a cause."""
    for round_ in log.rounds:
        for first, *_ in _series(round_):
            pair = {first.seat, first.partner}
            led_to = [
                t for t in done_trades(round_) if {t.seat, t.partner} == pair and t.end > first.move.step
            ]
            if led_to and own(first.move):
                final = min(led_to, key=lambda trade: trade.end)
                yield Dot(first.seat, final.end, first.surplus(first.seat), final.surplus(first.seat), 0)


def trades_with(log: FurnaceLog) -> Iterator[Meeting]:
    """In how many rounds the two traded."""
    for round_ in log.rounds:
        if log.header["options"]["trading"] and round_.talk:
            pairs = [{trade.seat, trade.partner} for trade in done_trades(round_)]
            for seat, other in permutations(range(log.seats), 2):
                yield (seat, round_.talk[-1].step, other, {seat, other} in pairs)
