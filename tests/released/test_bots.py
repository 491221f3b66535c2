"""A bot that keeps its version plays as it was released, since `verify` and the ratings rely on that."""

import pytest

import arena
from tests.released.common import expected, play_of

RELEASED = expected("format_1/expected/bots.json")
TABLES = {
    "boss": [(4, {"deals": 5}), (3, {"deals": 3, "talk": "public"}), (6, {"deals": 2, "talk": "none"})],
    "furnace": [(4, {"trading": True}), (3, {"talk": "public"}), (2, {"rounds": 2, "talk": "none"})],
}
SHORT = {"boss": {"deals": 2}, "furnace": {"rounds": 2, "trading": True}}


@pytest.mark.parametrize(("game", "bot"), [(game, bot) for game in RELEASED for bot in RELEASED[game]])
def test_a_released_bot_moves_and_speaks_as_it_did(game, bot):
    slow = bot == "search"
    own, tables = ([bot], [(3, SHORT[game])]) if slow else ([f"a={bot}", f"b={bot}"], TABLES[game])
    for seed, (seats, options) in enumerate(tables):
        players = [*own, "random", "bluffer", "fair", "greedy"][:seats]
        played = arena.play(game, players, seed=seed, options={**options, "pledges": False})
        assert play_of(played) == RELEASED[game][bot][seed]
