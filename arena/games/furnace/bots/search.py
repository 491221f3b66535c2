"""`search`: plays each sensible move to the end of the game, on decks invented from its view.

In those games every seat plays its best outlook, knowing what earlier seats bought. So unlike `fair`
it saves for later purchases, allows for what rivals will take, and counts what a move costs them.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, cast

from arena.engine.furnace import moves
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.rounds import prepare
from arena.engine.furnace.state import FurnaceState
from arena.engine.state import View
from arena.games.furnace.bots import bargaining
from arena.games.furnace.bots.bargaining import Swap
from arena.games.furnace.bots.planner import Option
from arena.games.furnace.bots.policy import announcement, execution, refusal_or
from arena.games.furnace.bots.projected_score import POINT
from arena.games.furnace.bots.situation import Choice, Situation, keeping, with_card
from arena.games.furnace.bots.style import FAIR

_MOST_TRIALS = 8
_HOPELESS = 4 * POINT  # a move this far behind the best outlook is not tried
_ROUNDS_AHEAD = 4  # in a longer game the outlook stands in for the rest


class Trial(NamedTuple):
    """What it would do differently from the usual play."""

    option: Option | None = None
    swap: Swap | None = None


def choose(table: Situation, simulations: int) -> Choice:
    if table.view["decision"] == "execute":
        return execution(table, _best_option(table, table.ways_to_execute(), simulations // 2))
    if table.view["decision"] == "plan":
        action = table.word["action"] if table.word else _intention(table, simulations).action
        return Choice(moves.Plan.model_validate({"action": action}))
    if trade := _trade(table, simulations):
        return trade
    if table.view["options"]["talk"] == "none" or (table.word and not _has_news(table)):
        return refusal_or(table, None)
    return refusal_or(table, announcement(table, _intention(table, simulations)))


def _has_news(table: Situation) -> bool:
    """Whether a trade, or the word of an earlier seat, has upset what it announced."""
    if not table.named_by([table.seat]).issubset(table.rows[table.seat]):
        return True
    before = table.view["step"] - 1
    return any(event["type"] == "trade_done" and event["step"] == before for event in table.events)


def _intention(table: Situation, simulations: int) -> Option:
    return _best_option(table, table.options(table.rows[table.seat]), simulations)


def _best_option(table: Situation, options: Sequence[Option], simulations: int) -> Option:
    """Try the best way to play each card, then the runners-up."""
    sensible = [option for option in options if option.value >= options[0].value - _HOPELESS and option.names]
    leaders = [own[0] for action in moves.ACTIONS if (own := with_card(sensible, action))]
    tried = list(dict.fromkeys([options[0], *leaders, *sensible]))[:_MOST_TRIALS]
    return tried[_best_trial(table, [Trial(option) for option in tried], simulations)]


def _trade(table: Situation, simulations: int) -> Choice | None:
    """Accept, or propose what a fair seat would accept, if that plays out better than no trade."""
    offers = [(terms, swap) for terms, swap in bargaining.received(table) if swap]
    if offers:
        best = _best_trial(table, [Trial(), *(Trial(swap=swap) for _, swap in offers)], simulations // 2)
        if best:
            return Choice(moves.Accept(proposal=offers[best - 1][0]["proposal"]), "accept")
    if not bargaining.may_propose(table) or bargaining.awaited(table):
        return None
    prices = [
        swap
        for swap in bargaining.price_list(table, [swap.partner for _, swap in offers] or table.others)
        if bargaining.acceptable(swap._replace(gain=swap.their_gain, their_gain=swap.gain), FAIR)
        and not bargaining.proposed_before(table, swap)
    ]
    prices = sorted(prices, key=lambda swap: -swap.gain)[:3]
    best = _best_trial(table, [Trial(), *(Trial(swap=swap) for swap in prices)], simulations // 2)
    return Choice(prices[best - 1].move(), "counter" if offers else "propose") if best else None


def _best_trial(table: Situation, trials: Sequence[Trial], simulations: int) -> int:
    """Its index. All meet the same decks, and the weaker half drops out as the simulations are spent."""
    rng = Random(table.seed)
    leads = [0] * len(trials)
    alive = list(range(len(trials)))[: max(1, simulations)]
    while 1 < len(alive) <= simulations:
        halvings = (len(alive) - 1).bit_length()
        for _ in range(max(1, simulations // halvings // len(alive))):
            world = FURNACE.resample(cast(View, table.view), rng)
            for index in alive:
                leads[index] += _play_out(table, world.clone(), trials[index])
            simulations -= len(alive)
            if not table.left:  # no card is drawn any more, so one game tells all
                return max(alive, key=leads.__getitem__)
        alive = sorted(alive, key=lambda index: -leads[index])[: (len(alive) + 1) // 2]
    return alive[0]


def _play_out(table: Situation, state: FurnaceState, trial: Trial) -> int:
    """Its lead at the end, counting the best rival as much as all the rivals together."""
    if swap := trial.swap:
        state.pay(table.seat, swap.take.minus(swap.give))
        state.pay(swap.partner, swap.give.minus(swap.take))
    for seat in range(table.seat if state.plans else 0, state.seats):
        state.rebuild(seat, _this_round(table, state, seat, trial).after)
    left = table.left
    while left > max(0, table.left - _ROUNDS_AHEAD):
        prepare(state)
        if state.outcome:
            return _lead(table, [POINT * score for score in state.outcome.scores])
        left -= 1
        for seat, factory in enumerate(state.factories):
            options = table.planner.options(factory, tuple(state.row), left)
            state.rebuild(seat, (with_card(options, "extract") if seat in table.miners else options)[0].after)
    return _lead(table, [table.planner.value(factory, left) for factory in state.factories])


def _lead(table: Situation, values: Sequence[int]) -> int:
    rivals = [values[seat] for seat in table.others]
    return len(rivals) * (2 * values[table.seat] - max(rivals)) - sum(rivals)


def _this_round(table: Situation, state: FurnaceState, seat: int, trial: Trial) -> Option:
    if seat == table.seat and trial.option and trial.option.action != "buy":
        return trial.option
    options = table.planner.options(state.factories[seat], tuple(state.row), table.left)
    if seat == table.seat and trial.option:
        purchases = with_card(options, "buy")
        return next((option for option in purchases if option.names == trial.option.names), purchases[0])
    word = table.believed(seat)
    if state.plans:
        return keeping(options, state.plans[seat], word["buildings"] if word else ())[0]
    if word and (seat != table.seat or table.last_talk):
        return keeping(options, word["action"], word["buildings"])[0]
    return options[0]
