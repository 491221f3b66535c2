import pytest

from arena.agents.model.prompt.builder import rules_text
from arena.agents.scripted import bots_of
from arena.registry import find_game
from tests.support.matches import run_arena


@pytest.mark.parametrize("game_id", ["boss", "furnace"])
def test_rules_are_those_in_force_with_every_move_option_and_bot(game_id):
    game, printed = (
        find_game(game_id),
        run_arena("rules", game_id, "--seats", 3, "--set", "talk=public").stdout,
    )
    assert printed.startswith(rules_text(game.setup(3, {"talk": "public"})))
    assert "| `talk` | public |" in printed
    for name in [*game.move_models, *game.options_model.model_fields, "content", *bots_of(game_id)]:
        assert f"\n| `{name}` |" in printed


def test_the_printed_components_can_be_changed_and_played_with(tmp_path):
    printed = run_arena("rules", "boss", "--components").stdout
    (tmp_path / "mine.toml").write_text(printed.replace("stop = 10", "stop = 17"), encoding="utf-8")
    rules = run_arena("rules", "boss", "--set", "content=mine.toml", cwd=tmp_path).stdout
    assert "**Stop** (17)" in rules and "| `content` | your own |" in rules


def test_a_wrong_seat_count_is_refused_in_one_line():
    done = run_arena("rules", "boss", "--seats", 0)
    assert (done.returncode, done.stdout, done.stderr) == (2, "", "error: boss needs 3 to 6 players, not 0\n")
