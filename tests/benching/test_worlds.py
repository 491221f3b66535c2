"""The worlds in which the bench scores an answer."""

from functools import partial

from arena.agents.scripted import bots_of
from arena.benching.worlds import Worlds
from arena.engine.answer import Answer
from arena.engine.boss.moves import OpenDeal, Pass, PlayBoss
from arena.engine.chance import derive_seed
from arena.grading.play_outs import reference_for
from tests.support.scripts import Script


def takes_over_if_it_can(observation):
    view = observation.view
    return Answer(PlayBoss() if view["decision"] == "table" and "boss" in view["hand"] else Pass())


def worlds_after(standing=(), wanted=30):
    """Seat 0 opens a deal, and the others pass. Gives the real state and the worlds for seat 0."""
    recorded = Script("boss", 3).recorded
    for hand in recorded.state.hands[1:]:
        while "boss" in hand:
            hand[hand.index("boss")] = recorded.state.deck.pop()
            recorded.state.deck.insert(0, "boss")
    acts = [bots_of("boss")["fair"].act, takes_over_if_it_can, takes_over_if_it_can]
    worlds = Worlds(reference_for(recorded.state.setup), acts, 0, partial(derive_seed, "test"))
    for answers in ({0: Answer(OpenDeal())}, {1: Answer(Pass()), 2: Answer(Pass())}):
        worlds.begin(recorded, new_turn=False)
        worlds.end(recorded, answers, standing)
        for seat, answer in answers.items():
            recorded.submit(seat, answer)
        recorded.advance()
    worlds.begin(recorded, new_turn=False)
    return recorded.state, worlds.now(recorded.state, wanted)


def test_no_world_gives_a_bot_a_card_that_it_would_have_played():
    state, worlds = worlds_after()
    assert len({tuple(world.hands[1]) for world in worlds}) > 20
    assert all(world.view(0) == state.view(0) for world in worlds)
    assert not any("boss" in hand for world in worlds for hand in world.hands[1:])


def test_a_standing_pass_shows_nothing_of_a_hand():
    _, worlds = worlds_after(standing=[1])
    assert any("boss" in world.hands[1] for world in worlds)
    assert not any("boss" in world.hands[2] for world in worlds)


def test_the_real_world_stands_in_when_no_invented_one_goes_the_same_way(monkeypatch):
    monkeypatch.setattr(Worlds, "_takes", lambda *_: False)
    state, [world] = worlds_after()
    assert world.hands == state.hands and world.deck != state.deck
