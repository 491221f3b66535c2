"""The viewer as a report holds it: in one file, with no server."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from arena.record.prompts import prompt_of
from arena.record.transcript import Transcript
from arena.viewer.bundle import viewer_script
from arena.viewer.data import packed_replay
from tests.support import matches
from tests.support.browser import chromium, watched_page
from tests.support.model_server import ModelServer

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]
expect.set_options(timeout=60_000)

WORDS = "</script><script>alert(1)</script> سلام 你好"


def play(*arguments, **keywords):
    """In a thread, since Playwright holds this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(matches.play, *arguments, **keywords).result()


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def show(browser, tmp_path):
    with watched_page(browser, reduced_motion="reduce") as page:

        def open_file(transcript, options="{}"):
            file = tmp_path / "replay.html"
            mounting = f'ArenaViewer.mount(document.body, "{packed_replay(transcript)}", {options})'
            script = viewer_script([transcript.header["game"]])
            html = f"<script>{script}</script><body><script>window.viewer = {mounting}</script>"
            file.write_text(f'<!doctype html><meta charset="utf-8">{html}', encoding="utf-8")
            page.goto(file.as_uri())
            page.locator(".replay").wait_for()
            return page

        yield open_file


def with_whisper(transcript):
    first_move = transcript.records.index(transcript.of("move")[0])
    chat = {"record": "chat", "step": 0, "seat": 0, "id": "c1", "say": WORDS, "to": [1]}
    return Transcript([*transcript.records[:first_move], chat, *transcript.records[first_move:]])


@pytest.mark.parametrize(("game", "options"), [("boss", {"max_turns": 14}), ("furnace", {"trading": True})])
def test_every_step_draws_for_every_viewer(show, game, options):
    transcript = play(game, ["random", "fair", "random", "random"], options=options)
    page = show(transcript)
    page.evaluate(
        """async () => {
            const viewer = await window.viewer;
            for (let step = -1; step <= viewer.match.lastStep; step += 1) {
                for (const seat of ["all", "public", Math.abs(step) % 4]) viewer.go(step, seat);
            }
        }"""
    )
    expect(page.locator(".standings li").first).to_contain_text(str(max(transcript.result["scores"])))


def test_a_seat_sees_only_its_own_secrets_and_speech_shows_as_written(show):
    page = show(with_whisper(play("boss", ["random"] * 3, options={"max_turns": 2})), "{ step: 0 }")
    for viewer, whispers, own_hands, open_hands, moves in [
        ("all", [WORDS], 0, 3, 1),
        ("1", [WORDS], 1, 0, 0),
        ("2", [], 1, 0, 0),
        ("public", [], 0, 0, 0),
    ]:
        page.get_by_label("Seen by").select_option(viewer)
        assert page.locator(".log .said").all_inner_texts() == whispers
        counts = [page.locator(part).count() for part in (".hand", ".open-hand", ".made")]
        assert counts == [own_hands, open_hands, moves]


def test_it_steps_scrubs_jumps_and_tells_its_page_where_it_is(show):
    transcript = play("boss", ["random"] * 3, options={"max_turns": 10})
    deals = [event["step"] for event, _ in transcript.events() if event["type"] == "deal_opened"]
    page = show(transcript, f"{{ step: {deals[0]}, onChange: (at) => (location.hash = at.step) }}")
    for act, step in [
        (page.get_by_role("button", name="Next deal").click, deals[1]),
        (lambda: page.keyboard.press("ArrowRight"), deals[1] + 1),
        (lambda: page.get_by_label("Jump to").select_option(label="Deal 3"), deals[2]),
        (lambda: page.get_by_label("Step", exact=True).fill("3"), 3),
    ]:
        act()
        assert page.evaluate("location.hash") == f"#{step}"
        expect(page.locator(".this-step h2")).to_contain_text(f"Step {step} of")


def test_a_models_prompt_and_reply_open_beside_its_move(show):
    with ModelServer() as models:
        transcript = play("furnace", [models.player("openai"), "random"], options={"rounds": 1})
    request, call = transcript.of("request")[-1], transcript.of("call")[-1]
    call["reasoning"] = WORDS
    page = show(transcript, f"{{ step: {call['step']} }}")
    sent = [message["content"] for message in prompt_of(transcript, request)]
    page.get_by_text("Prompt", exact=True).click()
    assert page.locator(".model-call pre").all_text_contents() == [WORDS, call["reply"], *sent]
    expect(page.locator(".model-call pre").last).to_be_visible()


def test_a_transcript_that_no_longer_replays_still_shows_its_log(show):
    played = play("boss", ["random"] * 3, options={"max_turns": 3})
    page = show(Transcript([played.header | {"seed": 2}, *played.records[1:]]), "{ step: 9999 }")
    expect(page.locator(".notice")).to_contain_text("only its log")
    expect(page.locator(".log")).to_contain_text("The game is over")
