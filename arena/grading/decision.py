"""Grading one decision, from nothing but what its seat knew."""

import math

import numpy as np

from arena.agents.agent import Observation
from arena.analysis.ratings.student import critical_t
from arena.engine.answer import Move
from arena.engine.chance import derive_seed
from arena.grading.best_move import best_move
from arena.grading.reference import Floats, Reference
from arena.record.grades import Grade, Label

VERSION = 3  # raise it whenever the same reference could give other grades
DEFAULT_EFFORT = 2

# The least loss of each label, in placing.
LABELS: dict[Label, float] = {"blunder": 12, "mistake": 6, "inaccuracy": 3}

# For each unit of effort:
_SEARCH_PLAY_OUTS = 64
_PRICING_WORLDS = (8, 16, 32)  # the later ones only while the label is in doubt
_NET_WORLDS = 4  # few, as only sums of many net losses are shown

_NO_LOSS = (0.0, 0.0, 0.0)


def grade_decision(reference: Reference, observation: Observation, made: Move, effort: int) -> Grade | None:
    """None if the seat had no real choice."""
    view = observation.view
    first, *others = reference.candidates(observation)
    moves = [first, *[made] * (made != first), *(move for move in others if move != made)]
    # The observation's own seed comes from the match's, which the seat did not know.
    seed = derive_seed("search", view["seat"], view["step"])
    best = best_move(reference, observation, moves, effort * _SEARCH_PLAY_OUTS, seed)
    loss, error, score_loss = _NO_LOSS if best == made else _price(reference, observation, best, made, effort)
    if (loss, error, score_loss) == _NO_LOSS:  # the same move, or one that comes to the same thing
        if best == first and not others:
            return None
        best = made
    return Grade(
        step=view["step"],
        seat=view["seat"],
        part=reference.part(view, made),
        move=made.model_dump(mode="json"),
        best=best.model_dump(mode="json"),
        loss=loss,
        error=error,
        score_loss=score_loss,
        net_loss=net_loss(reference, observation, first, made, effort),
        label=label_of(loss, error),
    )


def label_of(loss: float, error: float) -> Label:
    return next((label for label, least in LABELS.items() if loss >= least and loss > error), "fine")


def net_loss(reference: Reference, observation: Observation, routine: Move, made: Move, effort: int) -> float:
    """What a move lost against the one that the reference makes without looking ahead.

    Play-outs go on with such moves, so over a game these add up to the placing lost against a seat that
    makes them all. Losses against the best do not add up: a seat with more to play for has more to miss.
    """
    if made == routine:
        return 0.0
    seat, step = observation.view["seat"], observation.view["step"]
    seeds = [derive_seed("net", seat, step, world) for world in range(effort * _NET_WORLDS)]
    first, second = reference.play_out(observation, [routine, made], seeds).placing[..., seat].mean(axis=0)
    return _rounded(first - second)


def _price(
    reference: Reference, observation: Observation, best: Move, made: Move, effort: int
) -> tuple[float, float, float]:
    """The loss, its error and the loss in score, in fresh worlds: those of the search flatter its choice."""
    seat, step = observation.view["seat"], observation.view["step"]
    losses = np.empty((0, 2))
    for worlds in _PRICING_WORLDS:
        seeds = [derive_seed("price", seat, step, world) for world in range(len(losses), effort * worlds)]
        prospects = reference.play_out(observation, [best, made], seeds)
        losses = np.vstack([losses, np.stack([each[:, 0, seat] - each[:, 1, seat] for each in prospects], 1)])
        loss, score_loss = losses.mean(axis=0)
        error = _error(losses[:, 0])
        if label_of(loss - error, 0) == label_of(loss + error, 0):
            break
    return _rounded(loss), _rounded(min(error, 100)), _rounded(score_loss)


def _error(losses: Floats) -> float:
    return critical_t(len(losses) - 1) * float(losses.std(ddof=1)) / math.sqrt(len(losses))


def _rounded(value: float) -> float:
    return round(float(value), 2) + 0.0  # never -0.0
