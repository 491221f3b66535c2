"""What every game's own reference promises."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.engine.answer import Answer
from arena.grading.play_outs import reference_for
from arena.grading.reference import placings
from arena.registry import find_game

TABLES = {
    "boss": ("boss", 4, {"deals": 3}),
    "boss, six seats": ("boss", 6, {"deals": 2, "max_rounds": 2}),
    "furnace": ("furnace", 4, {}),
    "furnace, trading": ("furnace", 2, {"trading": True, "rounds": 3}),
}
every_table = pytest.mark.parametrize("table", TABLES)


def decisions_of(setup, seed):
    """Each decision of a game in which a third of the moves are random: its state, observation and move."""
    game, rng = find_game(setup.game), Random(seed)
    state, found = game.new_state(setup, seed), []
    events = [(0, event) for event in state.take_events()]
    while decision := state.decision():
        answers = {}
        for seat in decision.seats:
            seen = [
                {**e.data, "step": step} for step, e in events if e.audience is None or seat in e.audience
            ]
            observation = Observation(state.view(seat), seen, "", rng.randrange(1000))
            answers[seat] = bots_of(game.id)["random" if rng.random() < 0.3 else "greedy"].act(observation)
            found.append((state.clone(), observation, answers[seat].move))
        events += [(state.step - 1, event) for event in state.apply(answers)]
    return found, state


@cache
def played(table):
    game, seats, options = TABLES[table]
    setup = find_game(game).setup(seats, options)
    return reference_for(setup), *decisions_of(setup, 0)


def check_decision(reference, state, observation, made):
    found = reference.candidates(observation)
    for place, move in enumerate(found):
        state.check(observation.view["seat"], Answer(move))
        assert move not in found[:place]
    placing, scores = reference.play_out(observation, [*found, made], [1])
    assert placing.shape == scores.shape == (1, len(found) + 1, state.seats)
    assert np.allclose(placing.mean(axis=-1), 50) and placing.min() >= 0
    assert reference.part(observation.view, made) in reference.parts


@every_table
def test_candidates_are_legal_and_any_move_can_be_played_out(table):
    reference, decisions, _ = played(table)
    for decision in decisions[::3]:
        check_decision(reference, *decision)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "options"), [("boss", {}), ("furnace", {"trading": True, "rounds": 6})])
def test_every_decision_of_whole_games_can_be_played_out_at_any_seat_count(game, options):
    for seats in find_game(game).seat_counts:
        reference = reference_for(find_game(game).setup(seats, options))
        for decision in decisions_of(reference.setup, seats)[0]:
            check_decision(reference, *decision)


@every_table
def test_a_seed_is_one_world_whatever_else_is_asked(table):
    reference, decisions, _ = played(table)
    for _, observation, made in decisions[::20]:
        together = reference.play_out(observation, [*reference.candidates(observation), made], [3, 4])
        alone = reference_for(reference.setup).play_out(replace(observation, seed=7), [made], [4])
        assert alone.placing[0, 0].tolist() == together.placing[1, -1].tolist()


@every_table
def test_the_value_of_a_finished_game_is_its_result(table):
    reference, _, end = played(table)
    assert reference.learned
    assert reference.value(end).placing.tolist() == placings(end.result().scores).tolist()


@every_table
def test_the_value_does_not_read_the_order_of_the_deck(table):
    reference, decisions, _ = played(table)
    for state, _, _ in decisions[::25]:
        twin = state.clone()
        twin.reseed(99)
        assert reference.value(twin).placing.tolist() == reference.value(state).placing.tolist()


@pytest.mark.parametrize("table", ["boss", "furnace"])
def test_other_components_are_played_to_the_end_and_say_so(table):
    game = find_game(table)
    content = game.setup(4).content.model_dump(mode="json")
    if table == "boss":
        content["cards"]["stop"] = 30
    else:
        content["buildings"]["forge"]["points"] = 9
    reference = reference_for(game.setup(4, TABLES[table][2], content))
    assert not reference.learned and "No value was learned" in reference.method
    decisions, _ = decisions_of(reference.setup, 0)
    for state, observation, made in decisions[::15]:
        check_decision(reference, state, observation, made)
        placing, scores = reference.play_out(observation, [made], [0])
        assert placing.tolist() == placings(scores).tolist()
    assert reference.value(decisions[-1][0]).placing.mean() == pytest.approx(50)
