"""Fits a game's marks to the long-run strength of the pool, and writes them to its marks.json.

    python benchmarks/fit_marks.py boss --processes 2 --keep DIR

The pool plays a long tournament, and answers positions that no suite has. A weight for each part of the game
and a price for a few kinds of move are chosen so that scores come near the true placings, with little noise.
The factors by type of move are kept as they are: fitting one for each type did worse on new players.
New numbers make a new suite: write it with `python benchmarks/bench.py write`.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from answers import Answered, Sheets, answered
from mixed_tables import Truth, kept, parser_with_tournament, placing_of, rank_correlation, tournament
from players import field, pool
from strength import in_processes

from arena.benching.positions.drawing import Source, chance_to_stay, positions_of, sources
from arena.benching.positions.suite import POSITIONS
from arena.engine.chance import derive_seed
from arena.grading.marks import fitted_for
from arena.grading.reference import Fitted

PRICED = {"boss": ("open_deal", "play_boss", "play_recruit", "play_stop", "play_travel"), "furnace": ()}
_LOTS = 11
_MATCHES_A_LOT = {"boss": 40, "furnace": 20, "trading": 13}
_LOOKED_AT = {"boss": 0.07, "furnace": 0.25, "trading": 0.15}
_CALLS = POSITIONS["standard"] / 2  # noise counts as it would in so many answers to one game
_MODEL_ERROR = 2  # in placing: what even a perfect fit would leave, so no player's truth counts for more
_PRICE_PRIOR, _WEIGHT_PRIOR = 0.05, 1.0  # the error that a unit of price, or of a weight's log, must save
_STEP = 0.05


def _lot(folder: Path | None, job: tuple[Source, int]) -> list[Answered]:
    """These positions are drawn with no panel, as its say depends on the prices. The fit allows for it."""
    source, lot = job
    source, size = source._replace(panel=0, looked_at=_LOOKED_AT[source.name]), _MATCHES_A_LOT[source.name]

    def answer() -> list[Answered]:
        numbers = range(lot * size, (lot + 1) * size)
        drawn = [
            positions_of(source, derive_seed("fit", source.name, n), f"{source.name}-{n:04}") for n in numbers
        ]
        return [answered(each, field(source.game, "pool")) for match in drawn for each in match]

    return kept(folder, f"fit-{source.name}-{lot}", answer)


def _least_squares(errors: Callable[[np.ndarray], np.ndarray], start: np.ndarray) -> np.ndarray:
    """Gauss-Newton in half steps, with wide differences, as a price moves the best move in jumps."""
    numbers = start
    for _ in range(16):
        now = errors(numbers)
        slopes = np.stack(
            [(errors(numbers + _STEP * way) - now) / _STEP for way in np.eye(len(start))], axis=1
        )
        numbers = numbers - np.linalg.lstsq(slopes, now, rcond=None)[0] / 2
    return numbers


def fit(game_id: str, sheets: Sheets, truth: Truth, chances: np.ndarray) -> tuple[Fitted, np.ndarray]:
    """The numbers, and the placing that they give each player. `chances` weighs the positions."""
    shares, parts, fair = chances / chances.sum(), sheets.parts.tolist(), sheets.names.index("fair")
    true = np.array([placing_of(truth[name]) for name in sheets.names])
    spread = np.mean([np.var(blocks) for blocks in truth.values()])
    # The few players that are not drawn count double: models will be more like the strong ones.
    say = np.array([1 if name in pool(game_id)["drawn"] else 2 for name in sheets.names])
    say[fair] *= 2  # every score is measured from it
    say = say / np.sqrt([spread / len(truth[name]) + _MODEL_ERROR**2 for name in sheets.names])
    say /= np.linalg.norm(say)

    def read(numbers: np.ndarray) -> tuple[Fitted, np.ndarray, np.ndarray]:
        weights, prices = np.split(numbers[1:], [len(parts)])
        fitted = Fitted(
            dict(zip(parts, np.exp(weights).tolist(), strict=True)),
            dict(zip(PRICED[game_id], prices.tolist(), strict=True)),
            100 / (1 + np.exp(-numbers[0])),
        )
        marks = sheets.marks(fitted)
        return fitted, marks, 100 / (1 + np.exp(-numbers[0] - (marks - marks[fair]) @ shares))

    def errors(numbers: np.ndarray) -> np.ndarray:
        (_, marks, placing), (weights, prices) = read(numbers), np.split(numbers[1:], [len(parts)])
        own = marks - marks.mean(axis=0)
        noise = np.sqrt((own**2 @ shares - (own @ shares) ** 2) / _CALLS) * placing * (1 - placing / 100)
        priors = _PRICE_PRIOR * prices, _WEIGHT_PRIOR * (weights - weights.mean())
        return np.concatenate([say * (placing - true), say * noise, *priors])

    start = np.array([0.3, *[2.0] * len(parts), *[0.0] * len(PRICED[game_id])])
    fitted, _, placing = read(_least_squares(errors, start))
    return fitted, placing


def fit_with_panel(game_id: str, sheets: Sheets, truth: Truth) -> tuple[Fitted, np.ndarray, np.ndarray]:
    """Fit once; then again, with each position weighed by its chance to pass a panel of the pool."""
    chances, rng = np.ones(len(sheets.positions)), np.random.default_rng(0)
    fitted, placing = fit(game_id, sheets, truth, chances)
    if panel := max(source.panel for source in sources()[game_id]):
        drawn = sheets.misses(fitted.prices)[: len(pool(game_id)["drawn"])]
        chances = np.array(
            [np.mean([chance_to_stay(rng.choice(own, panel)) for _ in range(8)]) for own in drawn.T]
        )
        fitted, placing = fit(game_id, sheets, truth, chances)
    return fitted, placing, chances


def main() -> None:
    parser = parser_with_tournament(__doc__)
    parser.add_argument("game", choices=PRICED)
    given = parser.parse_args()
    jobs = [(source, lot) for source in sources()[given.game] for lot in range(_LOTS)]
    sheets = Sheets(
        [row for lot in in_processes(partial(_lot, given.keep), jobs, given.processes) for row in lot]
    )
    truth = tournament(given.game, given, "pool")
    fitted, placing, _ = fit_with_panel(given.game, sheets, truth)
    true = [placing_of(truth[name]) for name in sheets.names]
    print(f"{len(true)} players, {len(sheets.positions)} positions: rank correlation", end=" ")
    print(f"{rank_correlation(true, placing):.3f}, typical error {np.std(placing - true):.1f}")
    fitted = fitted._replace(factors=fitted_for(given.game).factors)
    rounded = json.loads(json.dumps(fitted._asdict()), parse_float=lambda text: round(float(text), 1))
    path = Path(__file__).parents[1] / "arena/games" / given.game / "bots/value/marks.json"
    path.write_text(json.dumps(rounded, indent=2) + "\n", encoding="utf-8")
    print(rounded)


if __name__ == "__main__":
    main()
