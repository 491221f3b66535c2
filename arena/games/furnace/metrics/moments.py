"""The moments of a match that are worth replaying, its scores over time, and its rounds."""

from collections.abc import Iterator

from arena.analysis.metrics.definitions import Chapter, Notable
from arena.engine.furnace.stock import goods_in_words
from arena.games.furnace.metrics.log import FurnaceLog, own
from arena.games.furnace.metrics.play import tested_words
from arena.games.furnace.metrics.trading import done_trades
from arena.story.review import Names
from arena.support.text import count


def steals(log: FurnaceLog, names: Names) -> Iterator[Notable]:
    """Buildings bought from under a seat that had named them and planned to buy, by their printed points."""
    for round_ in log.rounds:
        for event in (event for word in round_.words.values() for event in word.settled):
            if event["outcome"] == "blocked" and own(move := round_.actions[event["by"]][0]):
                building = log.header["content"]["buildings"][event["building"]]
                text = (
                    f"{names[event['by']]} buys {building['name']} ({count(building['points'], 'point')}) "
                    f"in round {round_.number}, which {names[event['seat']]} had announced."
                )
                yield Notable(event["by"], move.step, building["points"], text)


def hard_bargains(log: FurnaceLog, names: Names) -> Iterator[Notable]:
    """Trades, by the surplus that their proposer asked for and got."""
    for trade in (trade for round_ in log.rounds for trade in done_trades(round_)):
        if (surplus := trade.surplus(trade.seat)) > 0:
            text = (
                f"{names[trade.seat]} gets {goods_in_words(trade.take)} from {names[trade.partner]} "
                f"for {goods_in_words(trade.give)}, a surplus of {surplus:.1f} points."
            )
            yield Notable(trade.seat, trade.move.step, surplus, text, [trade.partner])


def broken_words(log: FurnaceLog, names: Names) -> Iterator[Notable]:
    """Broken announcements, by the points that the seat gained in that round."""
    for round_ in log.rounds:
        for seat, word in tested_words(round_):
            if word.outcome == "broken" and round_.scores:
                gain = round_.gains()[seat]
                text = (
                    f"{names[seat]} announces {word.action} in round {round_.number}, plays "
                    f"{round_.planned[seat]}, and its score moves by {gain:+}."
                )
                yield Notable(seat, word.move.step, gain, text)


def scores(log: FurnaceLog) -> list[tuple[int, ...]]:
    start = log.start.get("scores", [0] * log.seats)
    return list(zip(start, *(each.scores for each in log.rounds if each.scores), strict=True))


def rounds(log: FurnaceLog) -> Iterator[Chapter]:
    start = 0
    for round_ in log.rounds:
        yield Chapter(round_.number, start, round_.end, round_.gains())
        start = (round_.end or 0) + 1
