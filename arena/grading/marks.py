"""Marks: the one opinion of how good a move is, for the bench, the grades and the hints.

A move's *worth* is the placing that its play-outs lead to, plus a price for its kind, which stands for what
a short play-out cannot see. Its *mark* is what it loses against the best move, as a share of the decision's
stakes, times a weight for that part of the game and a factor for its type. The factors are there because a
play-out takes a seat to use later the chance that it now lets go, which a player with that habit never does.
No bot's move has a say in a mark.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arena.agents.agent import Observation
from arena.engine.answer import Move
from arena.engine.chance import derive_seed
from arena.engine.state import View
from arena.grading.reference import Fitted, Floats, Prospects, Reference
from arena.registry import game_part

WORLDS = 16
FEW_WORLDS = 6  # for a rough look, such as at the stakes

_LEAST_STAKES = 5  # in placing; added to a decision's stakes, so that a trifle is never a great miss
_HIGH_STAKES = 30  # a decision with more at stake is drawn no oftener
_GREATEST_MISS = 2  # a move that is not sensible can lose more than the stakes


class Marked(NamedTuple):
    """A move, and what is thought of it."""

    move: Move
    mark: float  # 0 for the best move, and below that for the others
    loss: float  # the worth that it gives up against the best move, in placing
    placing: float  # what the seat can expect at the end of the game
    score: float  # the same, in the game's money or points


def fitted_for(game_id: str) -> Fitted:
    fitted: Fitted = (game_part(game_id, "reference") or Reference).fitted
    return fitted


def worths(reference: Reference, view: View, moves: Sequence[Move], prospects: Prospects) -> Floats:
    """Each move's worth to the deciding seat. `prospects` end in the axes move and seat; this, in move."""
    seat, prices = view["seat"], reference.fitted.prices if reference.learned else {}
    lead = prospects.scores[..., seat] - prospects.scores.mean(axis=-1)
    priced = np.array([prices.get(reference.kind(view, move), 0.0) for move in moves])
    return np.asarray(prospects.placing[..., seat] + reference.lead_worth * lead + priced)


def chance_drawn(stakes: float) -> float:
    """A decision's chance to be drawn for the bench, and so its weight among a player's own decisions."""
    return min(1.0, (stakes + 1) / _HIGH_STAKES) if stakes else 0.0


def miss(loss: ArrayLike, stakes: ArrayLike) -> Floats:
    """A loss as a share of its decision's stakes. Both are in placing."""
    return np.asarray(np.clip(loss / np.add(stakes, _LEAST_STAKES), 0, _GREATEST_MISS))


def mark_of(game_id: str, part: str, move: Move, loss: float, stakes: float) -> float:
    """The mark of a move that gives up `loss` against the best one, in that part of the game."""
    fitted = fitted_for(game_id)
    weight = fitted.weights.get(part, 1.0) * fitted.factors.get(move.type, 1.0)
    return round(-weight * float(miss(loss, stakes)), 3) + 0.0


def placing_gained(game_id: str, gain: float) -> float:
    """The placing over `fair` in a game, of a player whose mean mark is `gain` above `fair`'s.

    Marks add to the log odds of finishing above a rival, so no gain passes what a game allows.
    """
    fair = fitted_for(game_id).fair
    odds = fair / (100 - fair) * math.exp(min(gain, 50))
    return 100 * odds / (1 + odds) - fair if gain else 0.0


class Opinion:
    """Of one decision, from nothing but what its seat knows. Each part is worked out when first used."""

    def __init__(self, reference: Reference, observation: Observation, worlds: int = WORLDS) -> None:
        self.reference, self.observation, self._worlds = reference, observation, worlds
        self._view = observation.view

    @cached_property
    def candidates(self) -> list[Move]:
        return self.reference.candidates(self.observation)

    @cached_property
    def stakes(self) -> float:
        """The placing between the best and the worst sensible move, in other worlds than the marks'."""
        if len(self.candidates) < 2:
            return 0.0
        placing = self._played(self.candidates, "stakes", FEW_WORLDS).placing[:, self._view["seat"]]
        return round(float(np.ptp(placing)), 2)

    @cached_property
    def options(self) -> tuple[Marked, ...]:
        """The sensible moves, best first."""
        return tuple(sorted(self.marked(self.candidates, self.stakes), key=lambda each: each.loss))

    @property
    def best(self) -> Marked:
        return self.options[0]

    @cached_property
    def part(self) -> str:
        return self.reference.part(self._view, self.candidates[0])

    def marked(self, moves: Sequence[Move], stakes: float, best: Move | None = None) -> list[Marked]:
        """Mark any legal moves against `best`, or else the best of themselves. One that beats it gets 0."""
        view, tried = self._view, [*moves, best] if best else moves
        placing, scores = prospects = self.prospects(tried)
        worth = worths(self.reference, view, tried, prospects)
        top = -1 if best else int(worth.argmax())
        losses = (worth[top] - worth).clip(0, 100)
        rows = np.stack([losses, placing[:, view["seat"]], scores[:, view["seat"]]], axis=1).round(2).tolist()
        return [
            Marked(move, mark_of(view["game"], self.part, move, row[0], stakes), *row)
            for move, row in zip(moves, rows, strict=False)
        ]

    def prospects(self, moves: Sequence[Move]) -> Prospects:
        """What every seat can expect after each move, by move and seat."""
        return self._played(moves, "marks", self._worlds)

    def _played(self, moves: Sequence[Move], purpose: str, worlds: int) -> Prospects:
        # The observation's own seed comes from the match's, which the seat does not know.
        seeds = [derive_seed(purpose, self._view["seat"], self._view["step"], each) for each in range(worlds)]
        played = self.reference.play_out(self.observation, moves, seeds)
        return Prospects(*(each.mean(axis=0) for each in played))
