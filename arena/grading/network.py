"""A small neural network that turns each seat's features into its prospects. numpy alone runs it."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arena.grading.reference import Prospects

Array = NDArray[np.float32]


class Layers(NamedTuple):
    """What each layer made of some positions, by position and seat."""

    alone: Array  # from the seat's own features
    rivals: Array  # the mean of that over its rivals
    together: Array
    out: Array  # the score still to come, a correction to it for placing, and the log of its spread


def rivals_mean(values: Array) -> Array:
    mean: Array = (values.sum(axis=1, keepdims=True) - values) / (values.shape[1] - 1)
    return mean


class Network:
    """Every seat goes through the same weights, so one network serves any number of seats.

    It predicts each seat's final score and how uncertain that is. The chance that one seat finishes
    above another is logistic in the gap between them, so placings always average 50.
    """

    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights
        self.unit = float(weights["unit"])  # of the outputs, in the game's money or points

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(dict(stored))

    def fingerprint(self) -> str:
        return sha256(b"".join(each.tobytes() for _, each in sorted(self.weights.items()))).hexdigest()[:8]

    def layers(self, features: Array) -> Layers:
        # A product for each position: the result does not depend on the batch, and BLAS starts no threads.
        w = self.weights
        alone = np.maximum(features @ w["alone"] + w["alone_bias"], 0)
        rivals = rivals_mean(alone)
        together = np.maximum(alone @ w["own"] + rivals @ w["rivals"] + w["together_bias"], 0)
        return Layers(alone, rivals, together, together @ w["out"] + w["out_bias"])

    def contest(self, out: Array, scores: Array) -> tuple[Array, Array]:
        """By position and pair of seats: the first's expected lead, in spreads, and that spread."""
        strength = scores / self.unit + out[..., 0] + out[..., 1]
        variance = np.exp(2 * out[..., 2].clip(-4, 4))
        spread = np.sqrt(variance[:, :, None] + variance[:, None, :])
        return (strength[:, :, None] - strength[:, None, :]) / spread, spread

    def prospects(self, features: Array, scores: Array) -> Prospects:
        out = self.layers(features).out
        margin = np.tanh(self.contest(out, scores)[0].astype(float) / 2).sum(axis=-1)
        return Prospects(
            50 + 50 * margin / (scores.shape[1] - 1), scores + self.unit * out[..., 0].astype(float)
        )
