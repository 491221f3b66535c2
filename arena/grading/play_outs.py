"""The reference that any game has, and the choice of a game's own where it has one."""

from collections.abc import Sequence
from random import Random

import numpy as np

from arena.agents.agent import Observation
from arena.engine.answer import Answer, Move
from arena.engine.chance import derive_seed
from arena.engine.setup import Setup
from arena.engine.state import Result, State, View
from arena.grading.reference import Prospects, Reference, placings
from arena.registry import find_game, game_part

_MOST_CANDIDATES = 12
_SAMPLES = 100  # random moves drawn to find them
_VALUE_GAMES = 32


class PlayOuts(Reference):
    """Plays to the end of the game. Override `reply` to have the seats play better than at random."""

    version = "play-outs 1"
    method = "This game has no learned value, so each move is played to the end with random replies."

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.game = find_game(setup.game)

    def reply(self, view: View, rng: Random) -> Move:
        return self.game.sample_move(view, rng)

    def candidates(self, observation: Observation) -> list[Move]:
        view = observation.view
        found, rng = [self.game.default_move(view)], Random(view["step"])
        for _ in range(_SAMPLES):
            if len(found) < _MOST_CANDIDATES and (move := self.game.sample_move(view, rng)) not in found:
                found.append(move)
        return found

    def play_out(self, observation: Observation, moves: Sequence[Move], seeds: Sequence[int]) -> Prospects:
        view, results = observation.view, []
        for seed in seeds:
            world = self.game.resample(view, Random(seed))
            results += [self._finish(world.clone(), seed, {view["seat"]: move}) for move in moves]
        shape = (len(seeds), len(moves), self.setup.seats)
        return Prospects(*(each.reshape(shape) for each in _prospects(results)))

    def value(self, state: State) -> Prospects:
        results = []
        for seed in range(_VALUE_GAMES):
            world = state.clone()
            world.reseed(seed)
            results.append(self._finish(world, seed, {}))
        return Prospects(*(each.mean(axis=0) for each in _prospects(results)))

    def _finish(self, state: State, seed: int, first: dict[int, Move]) -> Result:
        # A stream for each seat, so that one seat's extra move does not change what the others do.
        streams = [Random(derive_seed(seed, seat)) for seat in range(state.seats)]
        while decision := state.decision():
            replies = {seat: self.reply(state.view(seat), streams[seat]) for seat in decision.seats}
            state.apply({seat: Answer(first.pop(seat, move)) for seat, move in replies.items()})
        result = state.result()
        assert result is not None
        return result


def _prospects(results: Sequence[Result]) -> Prospects:
    """Placing goes by rank, as a game may rank otherwise than by the highest score."""
    ranks = np.array([result.ranks for result in results])
    return Prospects(placings(-ranks), np.array([result.scores for result in results], dtype=float))


def reference_for(setup: Setup) -> Reference:
    reference: Reference = (game_part(setup.game, "reference") or PlayOuts)(setup)
    return reference
