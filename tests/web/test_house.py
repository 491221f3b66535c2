import shutil

import pytest

from arena.agents.settings import parse_player
from arena.games import find_game
from arena.web.house import read_house
from engine.errors import InputError

CONFIG = """
[players]
Local = { spec = "openai/my-model", base_url = "http://127.0.0.1:9/v1" }
mine = "agent.py:Agent"

[options.Boss]
Deals = 6
content = "board.toml"
"""


def house_from(folder, text, players=(), encoding="utf-8"):
    shutil.copy(find_game("boss").content_file, folder / "board.toml")
    (folder / "house.toml").write_text(text, encoding=encoding, newline="\r\n")
    return read_house(folder / "house.toml", [parse_player(player) for player in players])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_hosts_file_names_players_and_options_with_paths_beside_it(tmp_path, encoding):
    house = house_from(tmp_path, CONFIG, ["quick=random"], encoding)
    assert house.requested_player("Local").base_url == "http://127.0.0.1:9/v1"
    assert house.requested_player("mine").spec == f"{tmp_path / 'agent.py'}:Agent"
    assert house.requested_player("quick").spec == "random"
    assert (
        house.setup("boss", 3, {"Max-Rounds": 2}).plain_options.items()
        >= {"deals": 6, "max_rounds": 2}.items()
    )


def test_a_request_cannot_borrow_a_named_players_url_for_another_model(tmp_path):
    assert house_from(tmp_path, CONFIG).requested_player("Local=openai/other").base_url is None


@pytest.mark.parametrize(
    "spec", ["openai/gpt-5-mini", "ollama/llama3.2:3b", "openrouter/meta-llama/llama-3.3:free"]
)
def test_a_request_may_name_a_plain_model(spec):
    assert read_house(None, []).requested_player(spec).kind == "model"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[player]\na = 'fair'", "did you mean 'players'"),
        ("[players]\na = { spek = 'fair' }", "did you mean 'spec'"),
        ("[options.bos]\ndeals = 1", "did you mean 'boss'"),
        ("[options.boss]\ndeals = 0", "deals"),
    ],
)
def test_a_mistake_in_the_hosts_file_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"house.toml.*{cause}"):
        house_from(tmp_path, text)
