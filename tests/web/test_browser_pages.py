"""The lobby, the keyboard, a lost connection, the stand-in for other games, and the API page."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from queue import Queue

import pytest
from playwright.sync_api import expect

from arena.seats.access import SeatAccess
from arena.seats.server import serving
from tests.support.browser import chromium, watched_page
from tests.support.clicking import PANEL, click, click_move, play_to_the_end, sit_down, wait_for_decision
from tests.support.tables import default_move, run_at_access, running_server, seed_with_a_takeover_to_stop

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("pages")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def test_the_host_deals_a_table_and_hands_a_seat_to_a_bot(server, browser):
    with watched_page(browser, expected=["422"]) as page:
        page.goto(f"{server.url}/#{server.host_token}")
        page.get_by_role("button", name="Furnace Build").click()
        assert server.host_token not in page.url
        page.get_by_label("Name in seat 0").fill("Ada")
        page.get_by_text("House rules").click()
        page.get_by_label("Max workers").fill("many")
        page.get_by_role("button", name="Deal the table").click()
        expect(page.get_by_role("alert")).to_contain_text("max_workers")
        page.get_by_label("Max workers").fill("4")
        page.get_by_role("button", name="Deal the table").click()
        card = page.locator(".table-card").first
        page.once("dialog", lambda dialog: dialog.accept())
        card.get_by_label("Hand over seat 1").select_option("random")
        expect(card.locator(".table-seat").nth(1).locator(".name")).to_have_text("random")

        page.reload()
        sit_down(page, card.get_by_role("link", name="Open the link of seat 0").get_attribute("href"))
        wait_for_decision(page, "talk")
        page.keyboard.press("?")
        expect(page.locator("dialog .prose")).to_contain_text("4 workers")


def test_typing_and_a_half_built_offer_survive_news_a_restart_and_a_reload(server, browser):
    table = server.create("boss", ["remote", "Bo=human", "remote"], seed=1)
    boss = table["seats"][0]["token"]
    decision = server.call("GET", "/api/seat", boss).json()["decision"]["id"]
    server.call("POST", "/api/seat/move", boss, {"decision": decision, "type": "open_deal"})
    with watched_page(browser, expected=["net::ERR_"]) as page:
        sit_down(page, table["seats"][1]["url"])
        ask, words = page.get_by_label("Millions that you ask", exact=True), page.get_by_label("What you say")
        ask.fill("5")
        words.press_sequentially("Half a")
        server.kill()
        expect(page.get_by_role("alert")).to_contain_text("connection is lost")
        server.start()
        server.call("POST", "/api/seat/say", boss, {"say": "I am back"})
        expect(page.locator(".log")).to_contain_text("I am back")
        page.keyboard.type(" thought")
        expect(words).to_have_value("Half a thought")
        page.reload()
        page.locator('[data-move="offer"]').dblclick()
        expect(page.locator(PANEL)).to_contain_text("Your answer is in")
    assert [move["move"]["ask"] for move in server.transcript(table).of("move") if move["seat"] == 1] == [5]


def test_a_turn_can_be_played_by_keyboard_alone(server, browser):
    table = server.create("boss", ["human", "remote", "remote"], seed=1)
    with watched_page(browser) as page:
        page.goto(table["seats"][0]["url"])
        expect(page.get_by_label("Your name")).to_be_focused()
        page.keyboard.type("Ada\n")
        page.locator("dialog[open]").wait_for(state="detached")
        page.keyboard.press("m")
        for kind in ("turn", "landed"):
            wait_for_decision(page, kind)
            for key in ("Tab", "Tab", "Tab", "Enter"):  # past the hint and the deal, to the second move
                page.keyboard.press(key)
        expect(page.locator(".log")).to_contain_text("Ada draws 3 cards")


def test_a_game_without_a_drawing_is_played_from_its_view_and_menu(server, browser):
    table = server.create(
        "furnace", ["Ada=human", "random"], options={"rounds": 1, "talk_rounds": 1, "trading": False}
    )
    with watched_page(browser) as page:
        page.route("**/games/furnace/static/", lambda route: route.fulfill(json=[]))
        sit_down(page, table["seats"][0]["url"])
        expect(page.locator(".plain")).to_contain_text("Factories")
        page.get_by_label("Action").first.select_option(label="trade")
        click_move(page, "announce")
        play_to_the_end([page], lambda page, _: page.locator(f"{PANEL} [data-move]").last.click())
    own = [move["move"] for move in server.transcript(table).of("move") if move["seat"] == 0]
    assert own[0] == {"type": "announce", "action": "trade", "buildings": []} and own[-1]["iron"] == 6


def test_a_person_in_a_tournament_goes_from_match_to_match(browser):
    links = Queue()

    async def two_matches():
        access = SeatAccess()
        async with serving(access) as url, asyncio.timeout(600):
            links.put(f"{url}/table#{access.invite('Ada')}")
            seatings = (["Ada=human", "random"], ["random", "Ada=human"])
            results = await asyncio.gather(*(run_at_access(access, specs) for specs in seatings))
            await access.finish()
        return results

    def extract(page, kind):
        if kind == "plan":
            click(page, "Extract")
        click_move(page, {"talk": "pass", "plan": "plan", "execute": "extract"}[kind])

    with ThreadPoolExecutor(1) as thread, watched_page(browser, expected=["net::ERR_"]) as page:
        running = thread.submit(asyncio.run, two_matches())
        sit_down(page, links.get(timeout=60))
        play_to_the_end([page], extract)
        click(page, "Next match")
        wait_for_decision(page, "talk")
        play_to_the_end([page], extract)
        assert len(running.result()) == 2


def test_a_person_is_told_when_the_clock_has_moved_for_them(server, browser):
    table = server.create("furnace", ["Ada=human", "human"], clock_seconds=1)
    server.call("GET", "/api/seat", table["seats"][1]["token"], ready=False)
    with watched_page(browser) as page:
        sit_down(page, table["seats"][0]["url"])
        expect(page.locator(PANEL)).to_contain_text("Your time ran out. Played for you: Say nothing")


def test_a_hand_over_the_limit_is_discarded_by_clicking(server, browser):
    table = server.create("boss", ["Ada=human", "remote", "remote"], seed=1)
    for token in cycle(link["token"] for link in table["seats"]):
        seen = server.call("GET", "/api/seat", token).json()
        if seen["view"]["decision"] == "hand_limit":
            break
        if seen["decision"]:
            body = {"decision": seen["decision"]["id"], "move": default_move(seen["view"])}
            server.call("POST", "/api/seat/move", token, body)
    with watched_page(browser) as page:
        sit_down(page, table["seats"][0]["url"])
        expect(page.get_by_role("button", name="Choose 2 more to discard")).to_be_disabled()
        for _ in range(2):
            page.locator(".stepper button:enabled", has_text="+").first.click()
        click_move(page, "discard")
        expect(page.locator(".seat").first).to_contain_text("12 cards")


def test_a_window_that_goes_on_and_on_says_so_without_naming_anyone(server, browser):
    table = server.create("boss", ["remote"] * 3, seed=seed_with_a_takeover_to_stop(3))
    for link, move_type in zip(table["seats"], ("open_deal", "play_boss", "pass"), strict=True):
        decision = server.call("GET", "/api/seat", link["token"], after=999, wait=30).json()["decision"]
        server.call("POST", "/api/seat/move", link["token"], {"decision": decision["id"], "type": move_type})
    with watched_page(browser) as page:
        page.clock.install()
        page.goto(table["watch_url"])
        expect(page.locator(PANEL)).to_contain_text("Will anyone stop it?")
        page.clock.fast_forward(30_000)
        expect(page.locator(PANEL)).to_contain_text("This is taking a while")
        assert page.locator(".thinking").count() == 0


def test_a_wrong_link_says_so(server, browser):
    with watched_page(browser, expected=["401"]) as page:
        page.goto(f"{server.url}/table#0123")
        expect(page.get_by_role("main")).to_contain_text("Ask the host for a new one")


def test_the_api_page_lists_every_route_with_nothing_from_elsewhere(server, browser):
    paths = server.call("GET", "/openapi.json").json()["paths"]
    with watched_page(browser) as page:
        page.goto(f"{server.url}/docs")
        expect(page.locator(".route")).to_have_count(sum(map(len, paths.values())))
        expect(page.locator(".route").first).to_contain_text("decision.seconds_left")
