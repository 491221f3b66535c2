"""Makes the weights of a game's learned value, from self-play among mixed bots.

    OMP_NUM_THREADS=1 python benchmarks/train_value.py boss

It overwrites the weights that the game ships, unless `--out` names another file. The same seed gives the
same games; the last digits of the weights depend on the machine's BLAS.

The first pass learns how games ended. Later ones learn from a blend of the network's own opinion of the
positions that followed (TD(λ)), which leaves out much of the luck. They also learn single turns
from positions that only odd play reaches, since the bench and the grades must value those too.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import numpy as np
from episodes import Episode, Turns
from strength import count, in_processes

from arena.grading.network import Array, Layers, Network, rivals_mean

_SHIPPED = {"boss": {"passes": 9, "trace": 0.6}, "furnace": {"passes": 7, "trace": 0.7}}
_WIDTHS = 64, 48
_BATCH = 256
_RATE = 0.003
_SCORE_WEIGHT = 0.5  # of the error in the final score, beside that in who beats whom


class Lessons:
    """The positions of all games with one number of seats, and what to learn of each."""

    def __init__(self, episodes: Sequence[Episode]) -> None:
        self.features = np.concatenate([each.features for each in episodes])
        self.scores = np.concatenate([each.scores for each in episodes])
        self.to_go = np.concatenate([np.arange(len(each.scores))[::-1] for each in episodes])
        self.final = np.concatenate([np.tile(each.final, (len(each.scores), 1)) for each in episodes])
        self.beats = _beats(self.final)

    def look_ahead(self, network: Network, trace: float) -> None:
        """`trace` is λ: how much of each target comes from beyond the next position."""
        beats, final = _opinion(network, self.features, self.scores)
        for to_go in range(1, self.to_go.max() + 1):
            now = np.flatnonzero(self.to_go == to_go)
            self.beats[now] = trace * self.beats[now + 1] + (1 - trace) * beats[now + 1]
            self.final[now] = trace * self.final[now + 1] + (1 - trace) * final[now + 1]


class ShortLessons:
    """Single turns, whose ends only the network can judge."""

    def __init__(self, turns: Sequence[Turns]) -> None:
        self._turns = Turns(*map(np.concatenate, zip(*turns, strict=True)))
        self.features, self.scores = self._turns[:2]

    def look_ahead(self, network: Network, trace: float) -> None:
        *_, features, scores, over = self._turns
        beats, final = _opinion(network, features, scores)
        self.beats = beats + over[:, None, None] * (_beats(scores) - beats)
        self.final = final + over[:, None] * (scores - final)


def _beats(final: Array) -> Array:
    return (1 + np.sign(final[:, :, None] - final[:, None, :])) / 2


def _opinion(network: Network, features: Array, scores: Array) -> tuple[Array, Array]:
    """The chance that each seat beats each other, and the final scores."""
    chunks = np.array_split(features, len(features) // 4096 + 1)
    out = np.concatenate([network.layers(chunk.astype(np.float32)).out for chunk in chunks])
    return _logistic(network.contest(out, scores)[0]), scores + network.unit * out[..., 0]


def _logistic(values: Array) -> Array:
    return (1 + np.tanh(values / 2)) / 2


def untrained(features: int, unit: float, rng: np.random.Generator) -> Network:
    first, second = _WIDTHS
    shapes = {
        "alone": (features, first),
        "own": (first, second),
        "rivals": (first, second),
        "out": (second, 3),
    }
    weights = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights["out"] /= 10
    weights |= {"alone_bias": np.zeros(first), "together_bias": np.zeros(second), "out_bias": np.zeros(3)}
    return Network({name: np.array(each, np.float32) for name, each in {**weights, "unit": unit}.items()})


def gradients(
    network: Network, lessons: Lessons | ShortLessons, batch: np.ndarray
) -> tuple[float, dict[str, Array]]:
    """The mean loss of a seat in these positions, and its gradient by each weight."""
    features, scores, beats = (
        lessons.features[batch].astype(np.float32),
        lessons.scores[batch],
        lessons.beats[batch],
    )
    layers = network.layers(features)
    lead, spread = network.contest(layers.out, scores)
    miss = layers.out[..., 0] - (lessons.final[batch] - scores) / network.unit
    rivals = scores.shape[1] - 1
    loss = (np.logaddexp(0, lead) - beats * lead).sum() / rivals + _SCORE_WEIGHT * (miss**2).sum() / 2
    by_lead = 2 * (_logistic(lead) - beats) / rivals  # each pair is there twice
    by_strength = (by_lead / spread).sum(axis=-1)
    log_spread = layers.out[..., 2]
    by_spread = -(by_lead * lead / spread**2).sum(axis=-1) * np.exp(2 * log_spread.clip(-4, 4))
    by_spread *= abs(log_spread) < 4
    by_out = np.stack([by_strength + _SCORE_WEIGHT * miss, by_strength, by_spread], axis=-1) / scores.size
    return float(loss / scores.size), _backwards(network.weights, features, layers, by_out)


def _backwards(weights: dict[str, Array], features: Array, layers: Layers, by_out: Array) -> dict[str, Array]:
    def rows(values: Array) -> Array:
        return values.reshape(-1, values.shape[-1])

    by_together = rows(by_out) @ weights["out"].T * (rows(layers.together) > 0)
    by_rivals = (by_together @ weights["rivals"].T).reshape(layers.alone.shape)
    by_alone = (by_together @ weights["own"].T + rows(rivals_mean(by_rivals))) * (rows(layers.alone) > 0)
    return {
        "out": rows(layers.together).T @ rows(by_out),
        "out_bias": rows(by_out).sum(axis=0),
        "own": rows(layers.alone).T @ by_together,
        "rivals": rows(layers.rivals).T @ by_together,
        "together_bias": by_together.sum(axis=0),
        "alone": rows(features).T @ by_alone,
        "alone_bias": by_alone.sum(axis=0),
    }


def train(episodes: Sequence[Episode | Turns], unit: float, passes: int, trace: float, seed: int) -> Network:
    """Adam, at a rate that falls in a line to nothing."""
    rng = np.random.default_rng(seed)
    network = untrained(episodes[0].features.shape[-1], unit, rng)
    alike = defaultdict(list)
    for each in episodes:
        alike[each.scores.shape[1], isinstance(each, Turns)].append(each)
    groups = [(ShortLessons if short else Lessons)(alike[seats, short]) for seats, short in sorted(alike)]
    means, squares = ({name: np.zeros_like(each) for name, each in network.weights.items()} for _ in range(2))
    for done in range(passes):
        batches = []
        for lessons in groups:
            if done:
                lessons.look_ahead(network, trace)
            elif isinstance(lessons, ShortLessons):
                continue
            order = rng.permutation(len(lessons.scores))
            batches += [(lessons, batch) for batch in np.array_split(order, len(order) // _BATCH + 1)]
        losses = []
        for number, index in enumerate(rng.permutation(len(batches))):
            loss, slopes = gradients(network, *batches[index])
            losses.append(loss)
            rate = _RATE * (1 - (done + number / len(batches)) / passes)
            for name, slope in slopes.items():
                means[name] += 0.1 * (slope - means[name])
                squares[name] += 0.01 * (slope**2 - squares[name])
                network.weights[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-7)
        print(f"pass {done + 1} of {passes}: loss {np.mean(losses):.4f}", flush=True)
    return network


def _compact(play: Callable[[str], Episode | Turns], seed: str) -> Episode | Turns:
    game = play(seed)
    return game._make(each.astype(np.float16) if each.ndim == 3 else each for each in game)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("game", choices=["boss", "furnace"])
    parser.add_argument("--games", type=int, help="default: as many as the shipped weights had")
    parser.add_argument("--passes", type=int, help="likewise")
    parser.add_argument("--trace", type=float, help="λ, from 0 to 1; likewise")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--processes", type=count, default=1, help="that play the games")
    parser.add_argument("--out", type=Path)
    parser.set_defaults(**_SHIPPED[parser.parse_args().game])
    given = parser.parse_args()
    self_play = import_module(f"{given.game}_self_play")
    seeds = [f"training/{given.seed}/{number}" for number in range(given.games or self_play.GAMES)]
    episodes = list(in_processes(partial(_compact, self_play.training_game), seeds, given.processes))
    network = train(episodes, self_play.UNIT, given.passes, given.trace, given.seed)
    shipped = files(f"arena.games.{given.game}.bots.value") / "weights.npz"
    np.savez(given.out or str(shipped), **network.weights)


if __name__ == "__main__":
    main()
