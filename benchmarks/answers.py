"""Many players' answers to the bench's positions, each played out once, for the fit and for its trial."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from players import Policy

from arena.benching.positions.position import Position
from arena.engine.answer import Move
from arena.engine.chance import derive_seed
from arena.grading.marks import Opinion, miss
from arena.grading.play_outs import reference_for
from arena.grading.reference import Fitted, Prospects


class Answered(NamedTuple):
    """One position. The first of `moves` are its sensible ones."""

    position: Position
    moves: list[Move]
    prospects: Prospects  # by move and seat
    chosen: dict[str, int]  # by player, an index into `moves`


def answered(position: Position, players: Mapping[str, Policy]) -> Answered:
    """Each player has luck of its own, so that no two blunder in step."""
    seen, moves, chosen = position.observation(), [each.move for each in position.options], {}
    for name, player in players.items():
        move = player(replace(seen, seed=derive_seed(name, position.id))).move
        moves += [move] * (move not in moves)
        chosen[name] = moves.index(move)
    return Answered(position, moves, Opinion(reference_for(position.setup), seen).prospects(moves), chosen)


class Sheets:
    """One game's answers as arrays, from which all the marks follow at once for any weights and prices."""

    def __init__(self, rows: Sequence[Answered]) -> None:
        self.positions, self.names = [row.position for row in rows], list(rows[0].chosen)
        self.views = [each.observation().view for each in self.positions]
        sizes = [len(row.moves) for row in rows]
        self._starts, self._owner = np.cumsum([0, *sizes[:-1]]), np.repeat(range(len(rows)), sizes)
        self._chosen = self._starts + np.array([[row.chosen[name] for row in rows] for name in self.names])
        self._stakes = np.array([each.stakes for each in self.positions])
        unpriced, kinds, sensible = [], [], []
        for (position, moves, (placing, scores), _), view in zip(rows, self.views, strict=True):
            reference, seat = reference_for(position.setup), position.seat
            unpriced += list(
                placing[:, seat] + reference.lead_worth * (scores[:, seat] - scores.mean(axis=1))
            )
            kinds += [reference.kind(view, move) for move in moves]
            sensible += [place < len(position.options) for place in range(len(moves))]
        self._unpriced, self._sensible = np.array(unpriced), np.array(sensible)
        self._kinds, self._kind = np.unique(kinds, return_inverse=True)
        self.types, self._type = np.unique(
            [move.type for row in rows for move in row.moves], return_inverse=True
        )
        self.parts, self._part = np.unique([each.part for each in self.positions], return_inverse=True)

    def misses(self, prices: Mapping[str, float]) -> np.ndarray:
        """By player and position."""
        worth = self._unpriced + np.array([prices.get(kind, 0) for kind in self._kinds])[self._kind]
        best = np.maximum.reduceat(np.where(self._sensible, worth, -np.inf), self._starts)
        return miss((best[self._owner] - worth).clip(max=100), self._stakes[self._owner])[self._chosen]

    def marks(self, fitted: Fitted) -> np.ndarray:
        """By player and position, before any is raised to its position's worst."""
        weights = np.array([fitted.weights[part] for part in self.parts])[self._part]
        factors = np.array([fitted.factors.get(each, 1) for each in self.types])[self._type[self._chosen]]
        return -weights * factors * self.misses(fitted.prices)
