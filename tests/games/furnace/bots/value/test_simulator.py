"""The simulator is a second copy of the rules, so it is held to the engine round by round."""

from random import Random

import pytest

from arena.engine.answer import Answer
from arena.engine.furnace import moves
from arena.engine.furnace.game import FURNACE
from arena.games.furnace.bots.planner import Option
from arena.games.furnace.bots.value.choosing import FREE, choices
from arena.games.furnace.bots.value.simulator import Simulator
from arena.games.furnace.bots.works import Catalogue, best_value


def play_side_by_side(setup, seed):
    """Every seat makes one of its better plays at random. Gives the reason that the game ended for."""
    catalogue, state, rng = Catalogue.of(setup), FURNACE.new_state(setup, seed), Random(seed)
    sim = Simulator(catalogue, state)
    while state.decision():
        assert (list(sim.row), sim.holdings) == (
            state.row,
            [catalogue.holding(each) for each in state.factories],
        )
        plays = []
        for seat in range(setup.seats):
            found = choices(sim.holdings[seat], sim.row, sim.left, FREE)
            assert best_value(sim.holdings[seat], sim.row, sim.left) == found[0][0]
            plays.append(rng.choice(found[:4]))
            sim.act(seat, plays[-1])
        state.apply({seat: Answer(moves.Plan(action=play[1])) for seat, play in enumerate(plays)})
        for seat, play in enumerate(plays):
            state.apply({seat: Answer(Option(*play).move())})
        if sim.left:
            sim.next_round()
    assert sim.outlooks() == state.result().scores
    return state.result().reason


@pytest.mark.parametrize(("seats", "options"), [(4, {}), (3, {"max_workers": 2}), (2, {"rounds": 9})])
def test_each_round_ends_where_the_engine_does(seats, options):
    setup = FURNACE.setup(seats, {"talk": "none", **options})
    assert {play_side_by_side(setup, seed) for seed in range(15)} == {"last_round"}


def test_a_deck_that_runs_out_ends_the_game_without_income():
    buildings = FURNACE.setup(4).plain_content["buildings"]
    few = {name: each for name, each in buildings.items() if each["era"] == 1 or name.startswith("coal")}
    setup = FURNACE.setup(4, {"talk": "none"}, {"buildings": few})
    assert "deck_empty" in {play_side_by_side(setup, seed) for seed in range(10)}
