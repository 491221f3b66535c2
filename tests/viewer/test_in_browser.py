"""The viewer as a report holds it: in one file, with no server."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from arena.record.prompts import prompt_of
from arena.record.transcript import Transcript
from arena.viewer.bundle import viewer_script
from arena.viewer.data import packed_replay
from tests.support import matches
from tests.support.boss_table import OPEN, PASS, TAKE_OVER, offer
from tests.support.browser import PHONE, chromium, watched_page
from tests.support.grades import made_up_grades
from tests.support.model_server import ModelServer
from tests.support.scripts import Script, made
from tests.support.tables import seed_with_a_takeover_to_stop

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
            for (let step = -1; step <= viewer.match.endStep; step += 1) {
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
        (lambda: page.get_by_label("Jump to").select_option(index=3), deals[2]),
        (lambda: page.get_by_label("Step", exact=True).fill("3"), 3),
    ]:
        act()
        assert page.evaluate("location.hash") == f"#{step}"
        expect(page.locator(".this-step h2")).to_contain_text(f"Step {step} of")


def test_it_copies_only_a_link_that_its_page_gives_and_keeps_the_pages_news_in_view(show):
    transcript = play("boss", ["random"] * 3, options={"max_turns": 2})
    expect(show(transcript, "{ onChange() {} }").get_by_text("Copy link")).to_have_count(0)
    back = "back: { label: 'Table', href: '#table' }"
    page = show(transcript, f"{{ step: 1, seat: 2, linkTo: (at) => `${{at.step}} ${{at.seat}}`, {back} }}")
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text); }")
    page.get_by_text("Copy link").click()
    assert page.evaluate("window.copied") == "1 2"
    page.set_viewport_size(PHONE)
    page.evaluate("async () => { (await window.viewer).show({ notice: 'A rematch' }); scrollTo(0, 999); }")
    for words in ("A rematch", "← Table"):
        expect(page.get_by_text(words)).to_be_in_viewport()


def test_a_models_prompt_and_reply_open_beside_its_move_and_stay_open_on_paper(show):
    with ModelServer() as models:
        transcript = play("furnace", [models.player("openai"), "random"], options={"rounds": 1})
    request, call = transcript.of("request")[-1], transcript.of("call")[-1]
    call["reasoning"] = WORDS
    page = show(transcript, f"{{ step: {call['step']} }}")
    sent = [message["content"] for message in prompt_of(transcript, request)]
    page.get_by_text("Prompt", exact=True).click()
    assert page.locator(".model-call pre").all_text_contents() == [*sent, WORDS, call["reply"]]
    expect(page.locator(".model-call pre").first).to_be_visible()
    page.get_by_role("button", name="Step back").click()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".printed details[open] pre").first).to_have_text(sent[0])
    expect(page.locator(".printed details[open] pre").first).to_be_visible()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.get_by_role("button", name="Step on").click()
    page.get_by_role("button", name="Full screen").click()
    assert page.locator(".enlarged").bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    assert page.locator(".enlarged pre").all_text_contents() == [*sent, WORDS, call["reply"]]
    page.keyboard.press("Escape")
    expect(page.locator(".enlarged")).to_have_count(0)


def test_a_transcript_that_no_longer_replays_still_shows_its_log(show):
    played = play("boss", ["random"] * 3, options={"max_turns": 3})
    page = show(Transcript([played.header | {"seed": 2}, *played.records[1:]]), "{ step: 9999 }")
    expect(page.locator(".notice")).to_contain_text("only its log")
    expect(page.locator(".log")).to_contain_text("The game is over")


@pytest.fixture
def graded(tmp_path):
    """With a blunder by seat 1 and a later one by seat 2."""
    transcript = play("boss", ["fair"] * 3, options={"deals": 2}, path=tmp_path / "match.jsonl")
    offers = [
        (move["step"], move["seat"]) for move in transcript.of("move") if move["move"]["type"] == "offer"
    ]
    first = next(place for place in offers if place[1] == 1)
    second = next(place for place in offers if place[1] == 2 and place[0] > first[0])
    made_up_grades(transcript, {first: 20, second: 30})
    return transcript, first[0], second[0]


def test_mistakes_are_marked_jumped_to_and_told_but_only_a_seats_own_to_that_seat(show, graded):
    transcript, first, second = graded
    page = show(transcript)
    expect(page.locator(".graph polyline")).to_have_count(3)
    for step in (first, second, first):
        page.get_by_role("button", name="Next mistake").click()
        expect(page.locator(".this-step h2")).to_contain_text(f"Step {step} of")
        expect(page.locator(".verdict")).to_contain_text("Better: Pass")
    page.get_by_label("Jump to").select_option(label="End")
    for viewer, mistakes in [("all", 2), ("public", 0), ("2", 1)]:
        page.get_by_label("Seen by").select_option(viewer)
        assert [page.locator(part).count() for part in (".marked", ".seat-account .moment")] == [mistakes] * 2
    page.locator(".seat-account .moment").click()
    expect(page.locator(".verdict")).to_contain_text("Blunder, which cost about 30% (± 3) in chances")


@pytest.mark.parametrize("size", [{"width": 1280, "height": 800}, PHONE])
def test_the_current_move_is_above_the_fold_and_nothing_is_too_wide(show, graded, size):
    transcript, first, _ = graded
    page = show(transcript, f"{{ step: {first}, seat: 1, linkTo() {{}} }}")
    page.set_viewport_size(size)
    expect(page.locator(".made")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


@pytest.mark.parametrize("seat", ['"3"', "7", '"l"', '"-1"', '""', '"ALL "', '"1.0"'])
def test_a_mistyped_seat_opens_no_secret_and_is_named(show, seat):
    page = show(
        with_whisper(play("boss", ["random"] * 3, options={"max_turns": 2})), f"{{ step: 0, seat: {seat} }}"
    )
    expect(page.locator(".notice")).to_contain_text("has no seat")
    assert page.locator(".hand, .open-hand, .made, .log .said").count() == 0


def test_an_unfinished_match_shows_what_lapsed_what_was_made_by_default_and_what_never_happened(show):
    script = Script("boss", 3, header={"seed": seed_with_a_takeover_to_stop(3)})
    script.play(OPEN, {1: TAKE_OVER, 2: offer("", 1, say="Pay me")})
    while script.state.decision().kind == "reaction":
        script.play({0: made("timeout", PASS)})
    waiting = script.recorded.waiting()[0]
    script.recorded.submit(
        waiting,
        script.recorded.game.read_answer(script.recorded.game.default_move(script.state.view(waiting))),
    )
    page = show(script.transcript, "{ step: 1 }")
    expect(page.locator(".made s")).to_have_text("Offer peace for $1M")
    expect(page.locator(".made").last).to_contain_text(
        "the boss changed first.Meant to say, but nobody heard it"
    )
    page.get_by_label("Jump to").select_option(label="Step 2: 0")
    expect(page.locator(".made").first).to_contain_text("Default move: out of time")
    page.get_by_role("button", name="Step on").click()
    expect(page.locator(".this-step")).to_contain_text("Not carried out")


def test_on_paper_it_is_the_account_and_the_whole_story(show, graded):
    page = show(graded[0])
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".whole-story")).to_contain_text("The game is over")
    assert [page.locator(part).count() for part in (".seat-account", ".verdict", ".transport")] == [3, 2, 0]
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".transport")).to_be_visible()


def test_a_seats_pledges_are_on_its_record_and_a_tap_explains_them(show):
    transcript = play("boss", ["diplomat", "liar", "diplomat", "liar"], seed=1, options={"deals": 3})
    kept = [
        e["seat"] for e, _ in transcript.events() if e["type"] == "pledge_settled" and e["outcome"] == "kept"
    ]
    page = show(transcript, f"{{ step: {transcript.of('move')[-1]['step']} }}")
    page.locator(".stage .seat").nth(kept[0]).locator(".record").click()
    expect(page.locator(".explanation")).to_contain_text(
        re.compile(rf"\b{kept.count(kept[0])} promises? kept")
    )
