import numpy as np
import pytest

from benchmarks.rotation import rotation_gain


@pytest.mark.parametrize(("seat_luck", "player_luck", "expected"), [(0, 0, 1), (1, 0, 2), (0, 1, 0.4)])
def test_the_gain_of_rotating_is_recovered_in_a_world_where_it_is_known(seat_luck, player_luck, expected):
    rng = np.random.default_rng(0)
    of_seats = rng.normal(size=(3000, 4))
    of_seats = (of_seats - of_seats.mean(axis=1, keepdims=True)) / 0.75**0.5
    rotated = np.stack([np.roll(of_seats, turn, axis=1) for turn in range(4)], axis=1)
    results = (
        rng.normal(size=(3000, 4, 4)) + seat_luck * rotated + player_luck * rng.normal(size=(3000, 1, 4))
    )
    assert rotation_gain(results, 6).value == pytest.approx(expected, rel=0.05)
