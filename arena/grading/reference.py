"""The reference: what a game must tell about its positions for moves to be compared.

A seat's *placing* is the share of its rivals that it finishes above, from 0 to 100, with a tie as half.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.agents.agent import Observation
from arena.engine.answer import Move
from arena.engine.setup import Setup
from arena.engine.state import State, View

Floats = NDArray[np.float64]


class Prospects(NamedTuple):
    """What seats can expect when the game ends. The last axis of each array is the seat."""

    placing: Floats
    scores: Floats  # in the game's money or points


def placings(scores: ArrayLike) -> Floats:
    """Each seat's placing, for final scores whose last axis is the seat."""
    final = np.asarray(scores, dtype=float)
    margin = np.sign(final[..., :, None] - final[..., None, :]).sum(axis=-1)
    return np.asarray(50 + 50 * margin / max(1, final.shape[-1] - 1))


class Fitted(NamedTuple):
    """The numbers of a game's marks, which benchmarks/fit_marks.py fits to long tournaments."""

    weights: Mapping[str, float] = {}  # by part of the game
    prices: Mapping[str, float] = {}  # in placing, by kind of move
    fair: float = 50.0  # the placing of `fair` at mixed tables
    factors: Mapping[str, float] = {}  # by type of move, how much more a loss by it counts

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))


class Reference(ABC):
    """For one set-up. Every method gives the same result whenever it is called with the same arguments."""

    version: str  # changes whenever the results may
    method: str  # one sentence for users, on how positions are valued
    learned: bool = False  # False: by playing to the end of the game, which is slower and noisier
    lead_worth: float = 0.05  # in placing, of a unit of score: keeps play sensible once the order is settled
    parts: tuple[str, ...] = ()  # all that `part` gives, in the order to show them; empty if not known
    fitted: Fitted = Fitted()

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def candidates(self, observation: Observation) -> list[Move]:
        """Distinct legal moves worth trying, first the one that it would make without looking ahead."""

    @abstractmethod
    def play_out(self, observation: Observation, moves: Sequence[Move], seeds: Sequence[int]) -> Prospects:
        """The prospects after each of any legal moves, indexed by seed, move and seat.

        A seed invents one world from what the seat knows: the hidden cards, the luck to come and the
        rivals' ways. Every move meets that same world, in this call or another, so compare moves seed
        by seed. Moves that come to the same thing give equal results.
        """

    @abstractmethod
    def value(self, state: State) -> Prospects:
        """The prospects in a full state, secrets included, indexed by seat."""

    def part(self, view: View, move: Move) -> str:
        """The part of the game that a decision belongs to, given the move that was made."""
        return str(view["decision"])

    def kind(self, view: View, move: Move) -> str:
        """The name under which the move has a price in `fitted`."""
        return move.type
