"""Two people in two browsers play each game to its end by clicking, beside a bot and a model."""

import pytest
from playwright.sync_api import expect

from arena.record.replay import replay
from tests.support.browser import PHONE, chromium, watched_page
from tests.support.clicking import (
    PANEL,
    click,
    click_move,
    follow_hint,
    offered,
    play_to_the_end,
    say,
    sit_down,
    wait_for_decision,
)
from tests.support.model_server import ModelServer
from tests.support.tables import running_server, seed_with_a_takeover_to_stop

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]

PLAYERS = ["human", "human", "fair", "mini"]
WHISPER = "<img src=x onerror=alert(1)> سلام 你好"


@pytest.fixture
def server(tmp_path):
    with ModelServer(speech=40) as models:
        arguments = ["-p", "mini=openai/m", "--with", f"mini.base_url={models.base_url('openai')}"]
        with running_server(tmp_path, *arguments) as running:
            yield running


@pytest.fixture
def pages():
    """One at a desk in the light, one on a phone in the dark, and a spectator."""
    with (
        chromium() as browser,
        watched_page(browser, reduced_motion="reduce") as ada,
        watched_page(browser, reduced_motion="reduce", viewport=PHONE, color_scheme="dark") as bo,
        watched_page(browser, reduced_motion="reduce") as spectator,
    ):
        yield ada, bo, spectator


def gather(pages, table):
    ada, bo, _ = pages
    sit_down(ada, table["seats"][0]["url"], "Ada")
    sit_down(bo, table["seats"][1]["url"], "Bo")
    say(ada, WHISPER, whisper_to=1)
    bo.locator(".log .whisper .said", has_text=WHISPER).wait_for(state="attached")


def moves_by_people(server, table, pages):
    """Also checks the ending that everyone sees, and the transcript behind it."""
    transcript = server.transcript(table)
    pages[2].goto(table["watch_url"])
    for page in pages:
        expect(page.locator(".standings li")).to_have_count(4, timeout=60_000)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert str(max(transcript.result["scores"])) in pages[2].locator(".standings li").first.inner_text()
    assert "سلام" not in pages[2].content() and pages[2].locator(".hand, .say").count() == 0
    assert replay(transcript).state.result() and transcript.of("call")
    assert [player["name"] for player in transcript.players] == ["Ada", "Bo", "fair", "mini"]
    assert [(chat["say"], chat["to"]) for chat in transcript.of("chat")] == [(WHISPER, [1])]
    return [move["move"] for move in transcript.of("move") if move["seat"] < 2]


def build_proposal(page):
    """Take whoever the builder says is still needed, and pay the first of them a little more."""
    needed = page.locator(".reckoning .token")
    while needed.count():
        pickers = [f'.builder .toggle[aria-label^="{each} from"]' for each in needed.all_inner_texts()]
        page.locator(", ".join(pickers)).first.click()
    kept = page.locator(".reckoning").inner_text()
    if (more := page.locator(".builder .stepper button:enabled", has_text="+")).count():
        more.first.click()
        assert page.locator(".reckoning").inner_text() != kept
    return page.locator('[data-move="propose"]').count() > 0


def play_boss(page, kind):
    if page.locator(".builder").count() and offered(page, "invite") and build_proposal(page):
        return click_move(page, "propose")
    if kind == "table" and not offered(page, "accept") and "offer stands" not in page.inner_text(PANEL):
        return click_move(page, "offer")
    for move_type in ("play_stop", "close", "accept", "open_deal", "pass"):
        if offered(page, move_type):
            return click_move(page, move_type)
    return follow_hint(page)


def test_boss_is_played_to_its_end(server, pages):
    ada, bo, _ = pages
    options = {"deals": 2, "max_turns": 6, "max_rounds": 3}
    table = server.create("boss", PLAYERS, seed=seed_with_a_takeover_to_stop(4), options=options)
    gather(pages, table)
    click_move(ada, "open_deal")
    wait_for_decision(bo, "table")
    click(bo, "Show or hide")
    bo.locator(".hand button", has_text="Boss").click()
    click_move(bo, "play_boss")
    click(ada, "Stop!")
    play_to_the_end([ada, bo], play_boss)

    expect(bo.locator(".log")).to_contain_text("Ada stops Bo's boss card")
    moves = moves_by_people(server, table, pages)
    assert {"open_deal", "play_boss", "play_stop", "offer"} <= {move["type"] for move in moves}
    assert any(move["type"] == "propose" and move["partners"] for move in moves)


def test_furnace_is_played_to_its_end(server, pages):
    ada, bo, _ = pages
    table = server.create(
        "furnace", PLAYERS, seed=3, options={"trading": True, "talk_rounds": 2, "rounds": 3}
    )
    gather(pages, table)
    click(ada, "Offer a trade")
    click(ada, "Coal you give: more")
    click(ada, "Iron you take: more")
    click_move(ada, "propose_trade")
    click(bo, "Extract")
    click_move(bo, "announce")
    click(bo, "Accept the trade")
    plans = {ada: ["buy", "produce", "extract"], bo: ["trade", "extract", "buy"]}

    def play_furnace(page, kind):
        if kind == "talk":
            return click_move(page, "pass")
        if kind == "plan":
            page.locator(".action-card b", has_text=plans[page].pop(0)).click()
            return click_move(page, "plan")
        if (steps := page.locator(".add-step")).count():
            page.locator('.add-step[aria-busy="true"]').first.wait_for(state="detached")
            if (possible := steps.and_(page.locator('[aria-disabled="false"]'))).count():
                possible.first.click()
        page.locator('.outcome[aria-busy="false"]').wait_for()
        return page.locator(f"{PANEL} [data-move]").click()

    play_to_the_end([ada, bo], play_furnace)

    moves = moves_by_people(server, table, pages)
    assert {"buy", "trade"} <= {move["type"] for move in moves if move.get("buildings") or move.get("steps")}
    assert {move["type"] for move in moves} >= {"propose_trade", "accept", "announce", "extract", "produce"}
    assert any(event["type"] == "trade_done" for event, _ in server.transcript(table).events())

    ada.get_by_role("link", name="Watch the replay").click()
    ada.get_by_role("button", name="Step on").click()
    ada.reload()
    expect(ada.locator(".this-step")).to_contain_text("Offer Bo 1 coal for 1 iron", timeout=60_000)
