"""A published suite never changes. Other rules, prompts, bots, value or positions need a new suite id."""

from arena.bench.episodes import block_episodes, drill_episodes
from arena.bench.suite import Suite
from engine.setup import fingerprint


def digest(suite):
    made = [
        each
        for game in suite.games
        for make in (block_episodes, drill_episodes)
        for each in make(suite, game, 0)
    ]
    return fingerprint(
        [suite.pins(), [[each.name, round(each.weight, 6), each.history[1:]] for each in made]]
    )


def test_suite_1_is_as_it_was_published():
    assert digest(Suite("1")) == "ec2d804c52ae329c"
