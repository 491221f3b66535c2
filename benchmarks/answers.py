"""Many players' answers to the bench's positions, each played out once, for the fit and for its trial."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from players import Policy

from arena.benching.positions.position import Position
from arena.engine.answer import Move
from arena.engine.chance import derive_seed
from arena.grading.marks import Opinion
from arena.grading.play_outs import reference_for
from arena.grading.reference import Prospects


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
