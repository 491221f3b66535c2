"""What a trade between seats is worth to each, and which one to propose."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from arena.engine.furnace import moves
from arena.engine.furnace.factory import Factory
from arena.engine.furnace.stock import NOTHING, Stock
from arena.engine.furnace.view import ProposalView
from arena.games.furnace.bots.situation import Situation, with_card
from arena.games.furnace.bots.style import Style

Pair = tuple[str, str]  # the good that it gets, and the good that it pays with

_LOTS = {"iron": (1, 2, 4, 6), "coal": (1, 2, 4, 6), "dollars": (2, 5, 10, 15)}  # of about equal worth
_PAIRS = list(permutations(_LOTS, 2))
_WISHES = 3  # how many of its best swaps it tries on the other seats


class Swap(NamedTuple):
    """A trade from this seat's side, with what it adds to each side's outlook."""

    partner: int
    give: Stock
    take: Stock
    gain: int
    their_gain: int

    @property
    def share(self) -> float:
        """Its part of what the two gain."""
        if min(self.gain, self.their_gain) <= 0:
            return float(self.gain >= self.their_gain)
        return self.gain / (self.gain + self.their_gain)

    def move(self) -> moves.ProposeTrade:
        give, take = (moves.Goods(**side.goods()) for side in (self.give, self.take))
        return moves.ProposeTrade(seat=self.partner, give=give, take=take)


def _prospect(table: Situation, seat: int, change: Stock) -> int:
    stock, buildings = table.factories[seat]
    options = table.planner.options(Factory(stock.plus(change), buildings), table.rows[seat], table.left)
    word = table.believed(seat)
    return (with_card(options, word["action"]) if word and table.last_talk else options)[0].value


def _gain(table: Situation, seat: int, give: Stock, take: Stock) -> int:
    return _prospect(table, seat, take.minus(give)) - _prospect(table, seat, NOTHING)


def weigh(table: Situation, partner: int, give: Stock, take: Stock) -> Swap | None:
    """None if either seat cannot pay."""
    if not (table.factory.stock.covers(give) and table.factories[partner].stock.covers(take)):
        return None
    return Swap(partner, give, take, _gain(table, table.seat, give, take), _gain(table, partner, take, give))


def received(table: Situation) -> list[tuple[ProposalView, Swap | None]]:
    """The standing proposals to this seat, the best for it first."""
    weighed = [
        (terms, weigh(table, terms["seat"], Stock(**terms["take"]), Stock(**terms["give"])))
        for terms in table.view["proposals"]
        if terms["partner"] == table.seat and not _overtaken(table, terms)
    ]
    return sorted(weighed, key=lambda pair: (1, 0) if pair[1] is None else (0, -pair[1].gain))


def _overtaken(table: Situation, terms: ProposalView) -> bool:
    """Whether the two seats have traded since. Taking both of two crossed proposals would trade twice."""
    for event in reversed(table.events):
        if event["type"] == "trade_proposed" and event["proposal"] == terms["proposal"]:
            return False
        if event["type"] == "trade_done" and (event["seat"], event["partner"]) == (table.seat, terms["seat"]):
            return True
    return False


def acceptable(swap: Swap, style: Style) -> bool:
    return swap.gain >= style.least_gain and swap.share >= style.least_share


def spoils_its_word(table: Situation, swap: Swap) -> bool:
    """Whether it could no longer pay for the buildings that it named, with no talk left to say so."""
    if not (table.last_talk and table.word and table.word["buildings"]):
        return False
    after = Factory(table.factory.stock.plus(swap.take).minus(swap.give), table.factory.buildings)
    named = sorted(table.word["buildings"])
    options = table.planner.options(after, table.row, table.left)
    return all(sorted(option.buildings) != named for option in options)


def reversed_pair(terms: ProposalView) -> list[Pair]:
    """The main goods of a proposal to this seat, for a counter-proposal."""
    get, pay = (max(side, key=side.__getitem__) for side in (terms["give"], terms["take"]))
    return [(get, pay)] if get != pay else []


def price_list(table: Situation, partners: Sequence[int], pairs: Iterable[Pair] = _PAIRS) -> list[Swap]:
    """The swap that gains two seats most, at each price at which both gain."""
    wishes = sorted(_wishes(table, partners, pairs), key=lambda wish: -_gain(table, table.seat, *wish))
    swaps = [
        swap for wish in wishes[:_WISHES] for partner in partners if (swap := weigh(table, partner, *wish))
    ]
    best = max(swaps, key=lambda swap: swap.gain + swap.their_gain, default=None)
    if best is None or best.gain + best.their_gain <= 0:
        return []
    [(paid, par)] = [(good, number) for good, number in best.give.goods().items() if number]
    [(got, lot)] = [(good, number) for good, number in best.take.goods().items() if number]
    terms = [(Stock(**{paid: number}), best.take) for number in _around(par)]
    terms += [(best.give, Stock(**{got: number})) for number in _around(lot) if number != lot]
    priced = (weigh(table, best.partner, give, take) for give, take in terms)
    return [swap for swap in priced if swap and swap.gain > 0 and swap.their_gain > 0]


def _around(number: int) -> range:
    return range(max(1, number - 3), number + 4)


def _wishes(
    table: Situation, partners: Sequence[int], pairs: Iterable[Pair]
) -> Iterator[tuple[Stock, Stock]]:
    for get, pay in pairs:
        for wanted, offered in zip(_LOTS[get], _LOTS[pay], strict=True):
            give, take = Stock(**{pay: offered}), Stock(**{get: wanted})
            if table.factory.stock.covers(give) and any(
                table.factories[each].stock.covers(take) for each in partners
            ):
                yield give, take


def asking_price(table: Situation, prices: Sequence[Swap], style: Style) -> Swap | None:
    """The terms nearest to the share that it asks at this talk. It never repeats a proposal."""
    progress = (table.view["talk"] - 1) / max(1, table.view["options"]["talk_rounds"] - 2)
    share = style.first_share + (style.last_share - style.first_share) * progress
    good_enough = [swap for swap in prices if acceptable(swap, style)]
    best = min(good_enough, key=lambda swap: abs(swap.share - share), default=None)
    return None if best is None or proposed_before(table, best) else best


def proposed_before(table: Situation, swap: Swap) -> bool:
    same = (table.view["round"], table.seat, swap.partner, swap.give.goods(), swap.take.goods())
    return any(
        (event["round"], event["seat"], event["partner"], event["give"], event["take"]) == same
        for event in table.events
        if event["type"] == "trade_proposed"
    )


def may_propose(table: Situation) -> bool:
    return bool(table.view["options"]["trading"]) and not table.last_talk


def awaited(table: Situation) -> list[int]:
    """The seats that have yet to answer its own proposals."""
    return [terms["partner"] for terms in table.view["proposals"] if terms["seat"] == table.seat]
