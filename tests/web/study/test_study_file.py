"""What is wrong with a study's file is found before anyone comes."""

from pathlib import Path

import pytest

from arena.engine.errors import InputError
from arena.web.host_config import HostConfig
from arena.web.study.file import load_design
from tests.support.studies import TABLES, study_file

EXAMPLE = Path(__file__).parents[3] / "examples" / "people" / "bargaining.toml"
GOOD = 'opponents = ["fair"]\nparticipants = 9\n'


def test_a_condition_changes_only_what_it_names():
    conditions = load_design(EXAMPLE, HostConfig()).conditions
    options = {name: (each.setup.options.talk, each.setup.options.deals) for name, each in conditions.items()}
    assert options == {"talk": ("private", 3), "silent": ("none", 3)}
    assert all(len(each.opponents) == 3 and not each.settings.hints for each in conditions.values())


def test_a_file_saved_on_windows_is_the_same_study(tmp_path):
    copy = tmp_path / "copy.toml"
    text = EXAMPLE.read_text(encoding="utf-8").replace("participants =", "Participants =")
    copy.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_design(copy, HostConfig()).keys == load_design(EXAMPLE, HostConfig()).keys


@pytest.mark.parametrize(
    ("keys", "tables", "named"),
    [
        ('opponents = ["fair"]', "", "participants is missing"),
        ("participants = 9", "", "opponents: name 1 to"),
        ('opponents = ["human"]\nparticipants = 9', "", "name bots and models"),
        ('opponents = ["fairr"]\nparticipants = 9', "", "did you mean 'fair'"),
        ('opponents = ["openai/m"]\nparticipants = 9', "", "add a `budget`"),
        (GOOD + "seats = [2]", "", "seats 0 to 1"),
        (GOOD + 'completion_code = "C1"\nabandoned_code = "c1"', "", "must differ"),
        (GOOD + "idle_minutes = 0", "", "idle_minutes"),
        (GOOD + "budget = true", "", "budget"),
        (GOOD + "clock_seconds = 0", "", "clock_seconds"),
        (GOOD + 'completion_url = "javascript:alert(1)"', "", "completion_url"),
        (GOOD, TABLES + "budget = 5", "move it above"),
        (GOOD, "[conditions.a]\noptions = { rounds = 0 }", "conditions.a"),
        (GOOD, TABLES.replace('"why"', '"Fun"'), "same id"),
        (GOOD, TABLES + 'choices = ["a", "b"]', "a text question has no `choices`"),
        (GOOD, TABLES.replace('"scale"', '"choice"'), "give `choices`"),
    ],
)
def test_a_mistake_is_named(tmp_path, keys, tables, named):
    with pytest.raises(InputError, match=named):
        load_design(study_file(tmp_path, keys, tables), HostConfig())
