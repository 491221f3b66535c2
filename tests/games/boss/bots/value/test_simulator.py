"""The simulator is a second copy of the rules, so it is held to the engine step by step."""

from random import Random

import pytest

from arena.engine.answer import Answer
from arena.engine.boss.game import BOSS
from arena.games.boss.bots import style
from arena.games.boss.bots.policy import choose
from arena.games.boss.bots.value.deal_policy import Policy
from arena.games.boss.bots.value.manners import manner_of
from arena.games.boss.bots.value.packed import size
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.translate import act_of, simulator_of

TABLES = [(3, {"boards_each": 2}), (4, {}), (5, {"max_rounds": 1}), (6, {"max_turns": 30}), (4, {"deals": 2})]
ALWAYS = [
    "hands",
    "boards",
    "money",
    "left",
    "marker",
    "covered",
    "placed",
    "turn",
    "idle",
    "active",
    "attack",
    "boss",
]
IN_A_DEAL = ["pot", "round", "rounds_left", "away", "laid", "supply", "offers", "parts", "sealed_at"]


def facts(sim):
    names = [*ALWAYS, *(IN_A_DEAL if sim.boss >= 0 else ())]
    if sim.boss >= 0:
        names += ["own", "waiting"] * (sim.parts is not None) + ["sealed", "opener"] * bool(sim.sealed_at)
    return {"phase": sim.phase or "turn", **{name: getattr(sim, name) for name in names}}


def play_side_by_side(seats, options, seed):
    setup, rng = BOSS.setup(seats, options), Random(seed)
    rules, state = Rules(setup), BOSS.new_state(setup, seed)
    while decision := state.decision():
        sim, views = simulator_of(rules, state).copy(), {seat: state.view(seat) for seat in decision.seats}
        made = {
            seat: BOSS.sample_move(view, rng) if rng.random() < 0.4 else choose(view, style.GREEDY)[0]
            for seat, view in views.items()
        }
        acts = [(seat, act) for seat, move in made.items() if (act := act_of(sim, seat, move))]
        events = {
            event.data["type"]: event.data for event in state.apply({s: Answer(m) for s, m in made.items()})
        }
        sim.die = events.get("rolled", {"die": 1})["die"]
        sim.step(acts)
        if result := state.result():
            assert (sim.phase, sim.money) == ("", result.scores)
            assert sim.ends_on == events.get("end_rolled", {"ends_on": 6})["ends_on"]
            return
        expected = simulator_of(rules, state)
        assert list(map(size, sim.hands)) == list(map(len, state.hands))
        if "deck_refilled" in events:  # in another order
            assert sum(sim.hands) + sum(sim.deck[: sim.left]) == sum(expected.hands) + sum(expected.deck)
            sim.hands = expected.hands
        assert facts(sim) == facts(expected)
        assert sim.ends_on == events.get("end_rolled", {"ends_on": 0})["ends_on"]


@pytest.mark.parametrize(("seats", "options"), TABLES)
def test_each_step_ends_where_the_engine_does(seats, options):
    play_side_by_side(seats, options, seed=0)


@pytest.mark.slow
def test_each_step_of_many_games_ends_where_the_engine_does():
    for seed in range(1, 60):
        play_side_by_side(*TABLES[seed % len(TABLES)], seed)


def test_a_bots_manner_bargains_and_fights_as_that_bot_does():
    setup, styles = BOSS.setup(4), [style.FAIR, style.GREEDY, style.SHARP, style.CONCEDER]
    rules, state, same = Rules(setup), BOSS.new_state(setup, 1), []
    while decision := state.decision():
        sim = simulator_of(rules, state)
        acts = dict(Policy(sim, [manner_of(each) for each in styles]).answers(sim))
        made = {seat: choose(state.view(seat), styles[seat])[0] for seat in decision.seats}
        same += [acts.get(seat) == act_of(sim, seat, move) for seat, move in made.items()]
        state.apply({seat: Answer(move) for seat, move in made.items()})
    assert sum(same) > 0.98 * len(same)
