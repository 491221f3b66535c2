import pytest

from tests.released import pinned
from tests.released.common import RELEASE, expected

PROMPTS, BOTS = expected("prompts"), expected("bots")


def released_text(name):
    return (RELEASE / "expected" / f"prompt-{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("game", pinned.SHORT)
def test_a_whole_prompt_reads_as_released(game):
    assert pinned.whole_prompt(game) == released_text(game)


@pytest.mark.parametrize("name", pinned.PROMPT_CASES)
def test_a_model_is_sent_the_released_messages_and_schemas(name, tmp_path):
    assert pinned.prompt_pin(name, tmp_path) == PROMPTS[name]


@pytest.mark.parametrize("game", pinned.SHORT)
def test_the_pins_hold_every_kind_of_correction(game):
    assert PROMPTS[f"{game}-corrections"]["corrected"] == ["cut_off", "illegal", "refused", "unreadable"]


@pytest.mark.parametrize("game", pinned.SHORT)
def test_a_model_that_takes_over_a_seat_and_its_note_is_sent_the_released_messages(game, tmp_path):
    assert pinned.handover_pin(game, tmp_path) == PROMPTS[f"{game}-handover"]


def test_a_plug_in_written_for_the_release_gets_the_released_plain_prompts(tmp_path):
    pin, text = pinned.plug_in_pin(tmp_path)
    assert text == released_text("plug-in")
    assert pin == PROMPTS["plug-in"]


@pytest.mark.parametrize(("game", "bot"), [(game, bot) for game in BOTS for bot in BOTS[game]])
def test_a_released_bot_moves_and_speaks_as_it_did(game, bot):
    assert pinned.bot_pin(game, bot) == BOTS[game][bot]
