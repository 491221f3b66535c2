"""The reference for I'm the Boss!: play out the turn, then ask the learned value."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from arena.agents.agent import Observation
from arena.engine.answer import Move
from arena.engine.boss.game import BOSS
from arena.engine.boss.position import Position
from arena.engine.chance import below, pick, shuffled
from arena.engine.setup import Setup
from arena.engine.state import State, View
from arena.games.boss.bots.value.candidates import candidates
from arena.games.boss.bots.value.deal_policy import Policy, later_turns
from arena.games.boss.bots.value.features import features, snapshot
from arena.games.boss.bots.value.manners import OWN, RIVALS, Manner, traits_of
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.translate import act_of, move_of, simulator_of
from arena.games.boss.bots.value.worlds import BossWorlds
from arena.grading.network import Network
from arena.grading.reference import Fitted, Floats, Prospects, Reference, placings

EARLY = 0.5  # the lateness above which the dearest deals are yet to come

_BUILT_IN = BOSS.setup(4).content_hash
_NETWORK = Network.load(Path(__file__).with_name("weights.npz"))
_VALUE_WORLDS = 12
_CARD_MOVES = ("play_travel", "play_recruit", "play_boss", "play_stop", "discard")
_PARTS = {"turn": "opening deals", "landed": "opening deals", "table": "asking", "boss": "proposing"}


class BossReference(Reference):
    parts = ("opening deals", "asking", "proposing", "cards", "the end")
    version = "boss 2 play-outs"
    method = "No value was learned for these components, so each move is played to the game's end."
    fitted = Fitted.load(Path(__file__).with_name("marks.json"))

    def __init__(self, setup: Setup, own: Manner = OWN) -> None:
        """`own` is how the deciding seat plays where it does not look ahead."""
        super().__init__(setup)
        self.rules, self._own = Rules(setup), own
        self.learned = setup.content_hash == _BUILT_IN
        if self.learned:
            self.version = f"boss 3 {_NETWORK.fingerprint()}"
            self.method = (
                "Each move is played to the end of the turn, and the position there has a learned value."
            )
        self._latest: BossWorlds | None = None

    def _worlds(self, observation: Observation) -> BossWorlds:
        worlds = self._latest
        if worlds is None or worlds.observation is not observation:
            worlds = self._latest = BossWorlds(self.rules, observation, self._own)
        return worlds

    def candidates(self, observation: Observation) -> list[Move]:
        acts, deal = candidates(self._worlds(observation)), observation.view["deal"]
        return [move_of(act, deal["proposal"]["number"] if deal and deal["proposal"] else 0) for act in acts]

    def play_out(self, observation: Observation, moves: Sequence[Move], seeds: Sequence[int]) -> Prospects:
        worlds, ends = self._worlds(observation), []
        seat = worlds.seat
        acts = [act_of(worlds.start, seat, move) for move in moves]
        for seed in seeds:
            world, policy = worlds.invent(Random(seed))
            # The others answer at the same time, so alike for every move.
            others = [answer for answer in policy.answers(world) if answer[0] != seat]
            order = self.rules.after[world.attack[0] if world.attack else world.boss]
            place = sum([order.index(other) < order.index(seat) for other, _ in others])
            for act in acts:
                sim = world.copy()
                sim.step([*others[:place], (seat, act), *others[place:]] if act else others)
                ends.append(self._finish(sim, policy, seed))
        shape = (len(seeds), len(moves), self.rules.seats)
        return Prospects(*(each.reshape(shape) for each in self.prospects(ends, worlds.traits)))

    def value(self, state: State) -> Prospects:
        """Every seat is taken to play as `fair` does."""
        assert isinstance(state, Position)
        if state.pending is None:
            return Prospects(placings(state.money), np.array(state.money, float))
        start = simulator_of(self.rules, state)
        ends = [start]
        if start.phase != "turn" or not self.learned:
            ends = [self._with_new_luck(start.copy(), seed) for seed in range(_VALUE_WORLDS)]
        traits = traits_of([Manner()] * state.seats)
        return Prospects(*(each.mean(axis=0) for each in self.prospects(ends, traits)))

    def _with_new_luck(self, sim: Simulator, seed: int) -> Simulator:
        rng = Random(seed)
        sim.die, sim.deck = 1 + below(rng, 6), shuffled(rng, sorted(sim.deck))
        return self._finish(sim, Policy(sim, [pick(rng, RIVALS) for _ in sim.money]), seed)

    def _finish(self, sim: Simulator, policy: Policy, seed: int) -> Simulator:
        """Play to where the position can be valued."""
        policy.finish_turn(sim)
        if not self.learned:
            for _ in later_turns(sim, policy.manners, Random(f"later {seed}")):
                pass
        return sim

    def prospects(self, ends: Sequence[Simulator], traits: Floats) -> Prospects:
        """Between two turns. Where a die may end the game, both of its sides are weighed."""
        money = np.array([sim.money for sim in ends], float)
        if not self.learned:
            return Prospects(placings(money), money)
        distinct: dict[tuple[int, ...], int] = {}
        index = [distinct.setdefault(snapshot(sim), len(distinct)) for sim in ends]
        placing, scores = _NETWORK.prospects(*features(self.rules, list(distinct), traits))
        over = np.array([[sim.ends_on / 6] for sim in ends])
        return Prospects(
            over * placings(money) + (1 - over) * placing[index], over * money + (1 - over) * scores[index]
        )

    def part(self, view: View, move: Move) -> str:
        """The end is every decision on a tile that may be the last."""
        if self.rules.ends_on[len(view["covered"])]:
            return "the end"
        return "cards" if move.type in _CARD_MOVES else _PARTS.get(view["decision"], "cards")

    def kind(self, view: View, move: Move) -> str:
        """Only early moves have prices: the value misjudges what a kept card or a wait will bring later."""
        return move.type if self.rules.lateness(len(view["covered"])) > EARLY else ""
