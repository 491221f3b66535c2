import shutil

import pytest

from arena.agents.settings import parse_player
from arena.engine.errors import InputError
from arena.registry import find_game
from arena.web.host_config import read_host_config

CONFIG = """
[players]
Local = { spec = "openai/my-model", base_url = "http://127.0.0.1:9/v1" }
mine = "agent.py:Agent"

[options.Boss]
Deals = 6
content = "board.toml"
"""


def config_from(folder, text, players=(), encoding="utf-8"):
    shutil.copy(find_game("boss").content_file, folder / "board.toml")
    (folder / "house.toml").write_text(text, encoding=encoding, newline="\r\n")
    return read_host_config(folder / "house.toml", [parse_player(player) for player in players])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_hosts_file_names_players_and_options_with_paths_beside_it(tmp_path, encoding):
    config = config_from(tmp_path, CONFIG, ["quick=random"], encoding)
    assert config.requested_player("Local").base_url == "http://127.0.0.1:9/v1"
    assert config.requested_player("mine").spec == f"{tmp_path / 'agent.py'}:Agent"
    assert config.requested_player("quick").spec == "random"
    assert (
        config.setup("boss", 3, {"Max-Rounds": 2}).plain_options.items()
        >= {"deals": 6, "max_rounds": 2}.items()
    )


def test_a_request_cannot_borrow_a_named_players_url_for_another_model(tmp_path):
    assert config_from(tmp_path, CONFIG).requested_player("Local=openai/other").base_url is None


@pytest.mark.parametrize(
    "spec", ["openai/gpt-5-mini", "ollama/llama3.2:3b", "openrouter/meta-llama/llama-3.3:free"]
)
def test_a_request_may_name_a_plain_model(spec):
    assert read_host_config(None, []).requested_player(spec).kind == "model"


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
        config_from(tmp_path, text)
