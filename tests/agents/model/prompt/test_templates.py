import shutil

import pytest
from jinja2 import Environment, nodes

from arena.agents.agent import Observation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.model.prompt.templates import BUILT_IN
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.registry import find_game


def prompter(folder=None, game="boss"):
    return Prompter(find_game(game), PlayerSettings(spec="openai/m", prompts=folder and str(folder)))


def opening(folder=None):
    return prompter(folder).build(Observation(find_game("boss").start(3, 1).view(0), [], "", 0))


def write(folder, name, text, encoding="utf-8"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode(encoding))
    return folder


def test_built_in_templates_only_fill_in_names():
    paths = list(BUILT_IN.rglob("*.j2"))
    assert len(paths) > 20
    for path in paths:
        used = {type(node) for node in Environment().parse(path.read_text("utf-8")).find_all(nodes.Node)}
        assert used <= {nodes.Output, nodes.TemplateData, nodes.Name}, path


def test_a_users_file_replaces_only_that_template(tmp_path):
    write(tmp_path, "seat.j2", "Sit at {{ seat + 1 }}.")
    own, usual = opening(tmp_path), opening()
    assert own.ledger.startswith("Sit at 1.")
    assert (own.system, own.now) == (usual.system, usual.now)


def test_a_template_has_the_same_variables_whatever_the_case_of_its_name(tmp_path):
    assert opening(write(tmp_path, "Now.J2", "Step {{ view.step }}.")).now.endswith("Step 0.")


def test_the_version_follows_what_the_templates_in_use_say(tmp_path):
    shutil.copytree(BUILT_IN, tmp_path, dirs_exist_ok=True)
    assert prompter(tmp_path).version == prompter().version
    write(tmp_path, "furnace/decisions/plan.j2", "Plan well.")
    assert prompter(tmp_path).version == prompter().version
    assert prompter(tmp_path, "furnace").version != prompter(game="furnace").version


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    clean = write(tmp_path / "a", "boss/decisions/turn.j2", "Caf\u00e9\n{{ space }}")
    saved = write(
        tmp_path / "b", "Boss/Decisions/Turn.J2", "\r\nCaf\u00e9  \r\n{{ space }}\r\n\r\n", encoding
    )
    write(saved, "._system.j2", "\0")
    assert (opening(saved), prompter(saved).version) == (opening(clean), prompter(clean).version)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("sytem.j2", "Hi", "did you mean 'system.j2'?"),
        ("boss/rule.j2", "Hi", "did you mean 'boss/rules.j2'?"),
        ("now.j2", " \n", "now.j2 is empty"),
        ("system.j2.txt", "Hi", "holds no .j2 file"),
        ("system.j2", "One\n{{ rules }", "system.j2, line 2"),
        ("system.j2", "{{ rules | shout }}", "system.j2, line 1"),
        ("boss/decisions/reaction.j2", "{{ atack }}", "did you mean 'attack'?"),
        ("ledger.j2", "{{ seat }}", "has no variables"),
        ("now.j2", "{{ view.deal.pot }}", "now.j2 cannot be filled in"),
        ("corrections/refused.j2", "{{ reason + 1 }}", "refused.j2 cannot be filled in"),
        ("system.j2", "{{ rules.__class__.__mro__ }}", "unsafe"),
        ("now.j2", "{{ view.hand.clear() }}", "unsafe"),
        ("system.j2", "{% include '../pyproject.toml' %}", "cannot be filled in"),
        ("system.j2", "{% include 'system.j2' %}", "cannot be filled in"),
        ("system.j2", "{{ rules * 99999999 }}", "fill the memory"),
        ("system.j2", "{% for _ in rules %}{{ rules }}{% endfor %}", "more than 2,000,000 characters"),
        ("system.j2", "{{" + "(" * 3000 + "1" + ")" * 3000 + "}}", "nests too deeply"),
        ("system.j2", "x" * 100_001, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_template_is_refused_before_any_call(tmp_path, name, text, said):
    with pytest.raises(InputError) as raised:
        prompter(write(tmp_path, name, text))
    assert said in str(raised.value)


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="is not a folder"):
        prompter(tmp_path / "nowhere")
