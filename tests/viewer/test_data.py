import json
import re

import pytest

from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.viewer.bundle import STATIC, viewer_script
from arena.viewer.data import replay_data
from tests.support.matches import play


def rebuilt_views(frames):
    """As the browser does it."""
    views = [{} for _ in frames[0]]
    for changes in frames:
        views = [
            {key: value for key, value in (view | changed).items() if key not in dropped}
            for view, (changed, dropped) in zip(views, changes, strict=True)
        ]
        yield [views[0], *(views[0] | own for own in views[1:])]


@pytest.mark.parametrize(("game", "options"), [("boss", {"max_turns": 10}), ("furnace", {"trading": True})])
def test_frames_give_back_every_view_at_every_step(game, options):
    transcript = play(game, ["random"] * 3, options=options)
    real = []

    def keep(recorded):
        views = [{**recorded.state.view(seat), "menu": []} for seat in (None, 0, 1, 2)]
        real.append([{key: value for key, value in view.items() if key != "pledge_menu"} for view in views])

    replay(transcript, on_step=keep)
    assert list(rebuilt_views(replay_data(transcript)["frames"])) == real


@pytest.mark.parametrize("change", [{"seed": 2}, {"game": "not_installed"}])
def test_a_transcript_that_does_not_replay_keeps_its_log(change):
    played = play("boss", ["random"] * 3, options={"max_turns": 3})
    data = replay_data(Transcript([played.header | change, *played.records[1:]]))
    assert data["frames"] == [] and "only its log" in data["problem"]
    assert len(data["events"]) == len(list(played.events())) and data["events"][0]["line"]["text"]


def test_replay_data_leaves_out_the_seed():
    assert "987654321" not in json.dumps(replay_data(play("furnace", ["random"] * 2, seed=987654321)))


def test_the_bundle_links_every_module_and_is_safe_inside_a_script_tag():
    script = viewer_script(["boss", "furnace"])
    assert not re.search(r"^(import|export)\b|@import|</script|<!--", script, re.MULTILINE | re.IGNORECASE)
    assert all(
        f'modules["/viewer/static/{path.relative_to(STATIC).as_posix()}"] =' in script
        for path in STATIC.rglob("*.js")
    )


def test_no_script_can_turn_text_into_html():
    for path in STATIC.parents[1].rglob("static/**/*.js"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|\beval\(", source), path
