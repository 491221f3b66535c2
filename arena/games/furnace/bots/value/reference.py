"""The reference for Furnace: play out this round and the next, then ask the learned value."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import cast

import numpy as np

from arena.agents.agent import Observation
from arena.engine.answer import Move
from arena.engine.furnace import moves
from arena.engine.furnace.actions import carry_out
from arena.engine.furnace.content import FurnaceOptions
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.position import Position
from arena.engine.furnace.stock import Stock
from arena.engine.setup import Setup
from arena.engine.state import State, View
from arena.games.furnace.bots.bargaining import Swap, weigh
from arena.games.furnace.bots.situation import Situation
from arena.games.furnace.bots.value.candidates import trades, ways_to_play
from arena.games.furnace.bots.value.choosing import FREE, Intent
from arena.games.furnace.bots.value.features import features
from arena.games.furnace.bots.value.simulator import Simulator
from arena.games.furnace.bots.value.worlds import FurnaceWorlds, World
from arena.games.furnace.bots.works import Catalogue, Play, paid
from arena.grading.best_move import best_move
from arena.grading.network import Network
from arena.grading.reference import Fitted, Prospects, Reference, placings

Opening = Callable[[World, Simulator], None]  # plays the rest of this round

_ROUNDS_AHEAD = 1
_BUILT_IN = FURNACE.setup(4).content_hash
_NETWORK = Network.load(Path(__file__).with_name("weights.npz"))
_VALUE_WORLDS = 24
_PLAY_OUTS_A_CARD = 72
_LEAST_GAIN = 2  # tenths of a point, for a rival to bother with a trade


class FurnaceReference(Reference):
    """Until the plans are revealed, `play_out` also takes a way to carry out a card: it means planning it."""

    lead_worth = 1.0
    version = "furnace 2 play-outs"
    method = "No value was learned for these buildings, so each move is played to the game's end."
    fitted = Fitted.load(Path(__file__).with_name("marks.json"))

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._trading = cast(FurnaceOptions, setup.options).trading
        self.parts = ("planning", "buying", "trading") if self._trading else ("planning", "buying")
        self.learned = setup.content_hash == _BUILT_IN
        if self.learned:
            self.version = f"furnace 2 {_NETWORK.fingerprint()}"
            self.method = (
                "Each move is played a round or two ahead, and the position there has a learned value."
            )
        self._latest: FurnaceWorlds | None = None

    def worlds(self, observation: Observation) -> FurnaceWorlds:
        worlds = self._latest
        if worlds is None or worlds.observation is not observation:
            worlds = self._latest = FurnaceWorlds(self.setup, observation)
        return worlds

    def candidates(self, observation: Observation) -> list[Move]:
        worlds, view = self.worlds(observation), observation.view
        if view["decision"] == "talk":
            return [moves.Pass(), *trades(worlds)]
        if view["decision"] == "execute":
            return [move for _, move in ways_to_play(worlds, view["plans"][view["seat"]])]
        cards = sorted(moves.ACTIONS, key=lambda card: -max(value for value, _ in ways_to_play(worlds, card)))
        return [moves.Plan(action=card) for card in cards]

    def play_out(self, observation: Observation, moves: Sequence[Move], seeds: Sequence[int]) -> Prospects:
        openings = [self._opening(observation, move) for move in moves]
        worlds, ends = self.worlds(observation), []
        for seed in seeds:
            world = worlds.invent(Random(seed))
            ends += [self._finish(world, opening) for opening in openings]
        shape = (len(seeds), len(moves), self.setup.seats)
        return Prospects(*(each.reshape(shape) for each in self._prospects(ends)))

    def value(self, state: State) -> Prospects:
        assert isinstance(state, Position)
        if state.pending is None:
            return Prospects(placings(state.scores()), np.array(state.scores(), float))
        # Nothing is secret but the decks' order, and that is luck to come.
        seat = state.pending.seats[0]
        worlds = FurnaceWorlds(self.setup, Observation(state.view(seat), (), "", 0), neutral=True)
        opening = _round_from(seat if state.plans else 0)
        ends = [self._finish(worlds.invent(Random(seed)), opening) for seed in range(_VALUE_WORLDS)]
        return Prospects(*(each.mean(axis=0) for each in self._prospects(ends)))

    def _opening(self, observation: Observation, move: Move) -> Opening:
        worlds = self.worlds(observation)
        table, best_ways = worlds.table, worlds.best_ways
        if isinstance(move, moves.Plan):
            if move.action not in best_ways:
                ways = [way for _, way in ways_to_play(worlds, move.action)]
                best_ways[move.action] = best_move(self, observation, ways, _PLAY_OUTS_A_CARD, seed=0)
            move = best_ways[move.action]
        if not isinstance(move, moves.Execution):
            return _trade_first(table, move)
        first = table.seat if table.view["plans"] else 0
        if isinstance(move, moves.Buy) and first < table.seat:
            return _round_from(first, table.seat, Intent("buy", tuple(move.buildings)))
        after = carry_out(table.planner.cards, table.factory, table.row, table.planner.workers, move)
        bought = after.buildings[len(table.factory.buildings) :]
        return _round_from(
            first, table.seat, play=(0, move.type, bought, Catalogue.of(self.setup).holding(after))
        )

    def _finish(self, world: World, opening: Opening) -> Simulator:
        """Play to where the position can be valued."""
        sim, seats = world.sim.copy(), self.setup.seats
        opening(world, sim)
        while sim.left and (sim.round < world.sim.round + _ROUNDS_AHEAD or not self.learned):
            sim.next_round()
            if sim.over:
                break
            sim.play_round(world.later_manners, world.luck[seats * (sim.round - world.sim.round) :])
        return sim

    def _prospects(self, ends: Sequence[Simulator]) -> Prospects:
        scores = np.array([sim.outlooks() for sim in ends])
        placing = placings(scores)
        if unfinished := [place for place, sim in enumerate(ends) if sim.left and not sim.over]:
            distinct: dict[object, tuple[int, Simulator]] = {}
            index = [
                distinct.setdefault((*sim.holdings, *sim.row, sim.sold), (len(distinct), sim))[0]
                for sim in map(ends.__getitem__, unfinished)
            ]
            guess = _NETWORK.prospects(*features([sim for _, sim in distinct.values()]))
            placing[unfinished], scores[unfinished] = guess.placing[index], guess.scores[index]
        return Prospects(placing, scores)

    def part(self, view: View, move: Move) -> str:
        """Without trading, talk only announces plans."""
        if view["decision"] == "talk" and self._trading:
            return "trading"
        return "buying" if move.type == "buy" else "planning"


def _round_from(first: int, own: int = -1, intent: Intent = FREE, play: Play | None = None) -> Opening:
    """The seat `own` makes `play` if that is given, and otherwise the best of `intent`."""

    def opening(world: World, sim: Simulator) -> None:
        for seat in range(first, len(world.manners)):
            if seat == own and play:
                sim.act(seat, play)
            else:
                meant = intent if seat == own else world.intents[seat]
                sim.act(seat, sim.choose(seat, world.manners[seat], meant, world.luck[seat]))

    return opening


def _trade_first(table: Situation, move: Move) -> Opening:
    """Any talk but a trade changes nothing here: the reference's rivals are not persuaded."""
    swap, play_round = _swap(table, move), _round_from(0)

    def opening(world: World, sim: Simulator) -> None:
        if swap and (
            move.type == "accept" or (swap.their_gain >= _LEAST_GAIN and 1 - swap.share >= world.asking_share)
        ):
            sim.holdings[table.seat] = paid(sim.holdings[table.seat], swap.take.minus(swap.give))
            sim.holdings[swap.partner] = paid(sim.holdings[swap.partner], swap.give.minus(swap.take))
            if not table.last_talk:  # the partner can still announce something else
                intents = [FREE if seat == swap.partner else each for seat, each in enumerate(world.intents)]
                world = world._replace(intents=intents)
        play_round(world, sim)

    return opening


def _swap(table: Situation, move: Move) -> Swap | None:
    if isinstance(move, moves.ProposeTrade):
        return weigh(table, move.seat, move.give.as_stock(), move.take.as_stock())
    for terms in table.view["proposals"]:
        if isinstance(move, moves.Accept) and terms["proposal"] == move.proposal:
            return weigh(table, terms["seat"], Stock(**terms["take"]), Stock(**terms["give"]))
    return None
