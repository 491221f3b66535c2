"""A published suite never changes. Other rules, prompts, bots, value or positions need a new suite id."""

from arena.benching.episodes import Batch
from arena.benching.suite import Suite
from arena.engine.setup import fingerprint


def digest(suite):
    made = [
        each
        for game in suite.games
        for number, drills in ((0, False), (1, False), (0, True))
        for each in Batch(game, number, drills).episodes(suite)
    ]
    return fingerprint(
        [suite.pins(), [[each.name, round(each.weight, 6), each.history[1:]] for each in made]]
    )


def test_suite_1_is_as_it_was_published():
    assert digest(Suite("1")) == "ff56265c5e14e924"
