import subprocess
import sys
from pathlib import Path

import pytest

import arena
from tests.support.tables import running_server

CLIENT = Path(__file__).parents[2] / "examples" / "remote_client.py"


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_the_example_client_finishes_a_game_with_the_standard_library_alone(tmp_path, game):
    with running_server(tmp_path) as server:
        table = server.create(game, ["fair", "remote", "greedy"], seed=1)
        subprocess.run([sys.executable, "-S", CLIENT, table["seats"][0]["url"]], check=True, timeout=200)
        transcript = server.transcript(table)
    assert transcript.result and {move["source"] for move in transcript.of("move")} == {"agent"}
    arena.verify(transcript)
