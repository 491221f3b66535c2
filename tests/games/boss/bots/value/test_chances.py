"""What an onlooker makes of events is held to the engine's own state."""

from random import Random

import pytest

from arena.engine.answer import Answer
from arena.engine.boss.game import BOSS
from arena.games.boss.bots import style
from arena.games.boss.bots.policy import choose
from arena.games.boss.bots.value.chances import latest_chances
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.translate import simulator_of

PUBLIC = [
    "phase",
    "boss",
    "pot",
    "round",
    "rounds_left",
    "boards",
    "money",
    "placed",
    "supply",
    "offers",
    "parts",
]


@pytest.mark.parametrize(("seats", "options"), [(3, {"boards_each": 2}), (4, {}), (6, {"deals": 5})])
def test_an_onlooker_sees_each_round_as_the_engine_has_it(seats, options):
    setup, rng = BOSS.setup(seats, options), Random(0)
    rules, state, compared = Rules(setup), BOSS.new_state(setup, 0), 0
    events = [data for data, audience in state.take_events() if audience is None]
    while decision := state.decision():
        if decision.kind in ("table", "last_call"):
            seen, real = latest_chances(rules, events)[0], simulator_of(rules, state)
            names = PUBLIC + ["own", "waiting"] * (real.parts is not None)
            assert [getattr(seen.sim, name) for name in names] == [getattr(real, name) for name in names]
            assert not seen.laid  # the answers are still sealed
            compared += 1
        views = {seat: state.view(seat) for seat in decision.seats}
        answers = {
            seat: Answer(BOSS.sample_move(view, rng) if rng.random() < 0.2 else choose(view, style.GREEDY)[0])
            for seat, view in views.items()
        }
        events += [data for data, audience in state.apply(answers) if audience is None]
    assert compared > 10
