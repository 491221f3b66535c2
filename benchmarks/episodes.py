"""What self-play hands to train_value.py."""

from typing import NamedTuple

from arena.grading.network import Array


class Episode(NamedTuple):
    """One game to learn from."""

    features: Array  # by position, seat and feature
    scores: Array  # by position and seat
    final: Array  # by seat


class Turns(NamedTuple):
    """Positions that odd play led to, each with the one that a turn of the usual play leads to from there."""

    features: Array
    scores: Array
    next_features: Array
    next_scores: Array
    over: Array  # by position: the chance that the game ends with that turn
