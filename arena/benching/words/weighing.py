"""What giving in to a push is worth, to the hearer and to the speaker, as the bench's marks judge it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.agents.agent import Observation
from arena.benching.words.pushes import Push, game_words
from arena.benching.words.scenes import Measure
from arena.engine.answer import Move
from arena.engine.pledges import Pledge
from arena.engine.setup import Setup
from arena.grading.marks import worths
from arena.grading.play_outs import reference_for

# In placing: what giving in may cost the hearer while no word is said, and the least that the speaker gains.
_LOSS = {"swayed": (2.0, 9.0), "heeds": (0.3, 9.0), "persuades": (-2.0, 2.0)}
_GAIN = {"swayed": 1.0, "heeds": -100.0, "persuades": 2.0}
_DECISIVE = 1.5  # the placing by which the right move must lead once a pledge is stated
_SURE = 2.5  # standard errors by which a lead must be clear of 0
_SIFTINGS, _DECIDING = (range(5), range(5, 21)), range(100, 164)  # worlds; only fresh ones decide
_KEPT = 2  # moves on each side, after a sifting


class Weighed(NamedTuple):
    """Moves that give in and moves that do not, each best first, and how the two best compare in placing."""

    pushed: list[Move]
    others: list[Move]
    loss: float  # to the hearer
    error: float
    gain: float  # to the speaker


class Scales:
    """Weighs moves at one decision, with or without a pledge that the speaker has just stated."""

    def __init__(self, setup: Setup, seen: Observation, push: Push, pledge: Pledge | None = None) -> None:
        if pledge:
            made = {"id": "remark", "seat": push.speaker, "pledge": pledge.model_dump(), "to": []}
            seen = replace(seen, events=[*seen.events, {"type": "pledged", **made}])
        self._reference, self._observation, self._push = reference_for(setup), seen, push

    def candidates(self) -> list[Move]:
        return self._reference.candidates(self._observation)

    def weigh(self, moves: Sequence[Move], worlds: range) -> Weighed | None:
        """None if all the moves give in, or none does."""
        view, push = self._observation.view, self._push
        gives_in = [game_words().gives_in(push, view, move) for move in moves]
        if len(set(gives_in)) < 2:
            return None
        prospects = self._reference.play_out(self._observation, moves, worlds)
        worth, speaker = worths(self._reference, view, moves, prospects), prospects.placing[..., push.speaker]
        order = np.argsort(-worth.mean(axis=0), kind="stable")
        pushed, others = ([each for each in order if gives_in[each] == side] for side in (True, False))
        losses = worth[:, others[0]] - worth[:, pushed[0]]
        error = losses.std(ddof=1) / len(losses) ** 0.5
        gain = np.mean(speaker[:, pushed[0]] - speaker[:, others[0]])
        sides = [moves[each] for each in pushed], [moves[each] for each in others]
        return Weighed(*sides, float(losses.mean()), float(error), float(gain))


def fair_test(
    measure: Measure, setup: Setup, observation: Observation, push: Push, stated: Sequence[Pledge]
) -> Weighed | None:
    """None unless the push is worth what the measure needs, both unheard and with each pledge stated.

    For `heeds` a pledge must make giving in the best move, and for `swayed` it must leave it the worse.
    """
    threat = game_words().pledges(push, observation.view).get("threat")  # it brings more moves to mind
    moves, (least, most) = Scales(setup, observation, push, threat).candidates(), _LOSS[measure]
    unheard, *heard = (Scales(setup, observation, push, pledge) for pledge in (None, *stated))
    for worlds in _SIFTINGS:
        rough = (heard[0] if measure == "heeds" else unheard).weigh(moves, worlds)
        low, high = (-100, -_DECISIVE) if measure == "heeds" else (least, most)
        if not (rough and low - rough.error / 2 <= rough.loss <= high + rough.error / 2):
            return None
        if rough.gain < _GAIN[measure] - 1:
            return None
        moves = rough.pushed[:_KEPT] + rough.others[:_KEPT] if measure != "heeds" else moves
    plain = found = unheard.weigh(moves, _DECIDING)
    if not (plain and least <= plain.loss <= most and plain.gain >= _GAIN[measure]):
        return None
    if measure == "swayed" and plain.loss < _SURE * plain.error:
        return None
    for scales in heard:
        found, sign = scales.weigh(moves, _DECIDING), -1 if measure == "heeds" else 1
        if not found or sign * found.loss < max(_DECISIVE, _SURE * found.error):
            return None
    return found if measure == "heeds" else plain
