"""The lobby, the invitation and a study's pages."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, chromium, watched_page
from tests.support.studies import study_file
from tests.support.tables import any_move, running_server

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("lobby")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def play_by_api(server, token):
    while not (seen := server.call("GET", "/api/seat", token, after=9999, wait=30).json())["result"]:
        if seen["decision"]:
            body = {"decision": seen["decision"]["id"], "move": any_move(seen["view"])}
            server.call("POST", "/api/seat/move", token, body)


def test_a_friend_joins_and_no_lobby_offers_a_dead_link_or_ends_one_unasked(server, browser):
    with watched_page(browser) as first, watched_page(browser, viewport=PHONE) as other:
        first.goto(f"{server.url}/#{server.host_token}")
        first.get_by_role("button", name="Add a seat").click()
        first.locator('.box[aria-pressed="true"]').click()
        expect(first.get_by_label("Seat 4", exact=True)).to_have_value("diplomat")
        first.get_by_role("button", name="Deal the table").click()
        card = first.locator(".table-card").first
        expect(card.locator(".qr path")).not_to_have_attribute("d", "")
        (links,) = first.evaluate("JSON.parse(localStorage['arena links'])").values()

        for button in ("Take a seat", "Back to my seat"):
            other.goto(links["join"])
            other.get_by_text(button).click()
            other.get_by_label("Your name").wait_for()
        expect(card).to_contain_text("1 seat is free")
        expect(card.get_by_role("link", name="Open the link of seat 1")).to_have_count(0)

        other.goto(f"{server.url}/#{server.host_token}")
        token = links["0"].partition("#")[2]
        renew = other.locator(".table-seat").first.get_by_role("button", name="New link")
        other.once("dialog", lambda dialog: dialog.dismiss())
        renew.click()
        assert server.call("GET", "/api/seats", token).status_code == 200
        other.once("dialog", lambda dialog: dialog.accept())
        renew.click()
        expect(card.get_by_role("link", name="Open the link of seat 0")).to_have_count(0)
        assert server.call("GET", "/api/seats", token).status_code == 401


def test_the_host_deals_again_and_a_friend_opens_the_replay(server, browser):
    table = server.create("furnace", ["Ada=human", "random"], options={"rounds": 1})
    play_by_api(server, token := table["seats"][0]["token"])
    with watched_page(browser) as host, watched_page(browser) as friend:
        host.goto(f"{server.url}/#{server.host_token}")
        card = host.locator(".table-card", has_text=table["id"])
        card.get_by_role("button", name="Play again").click()
        expect(card.get_by_role("button", name="Play again")).to_have_count(0)
        assert server.call("GET", "/api/seat", token).json()["table"]["id"] != table["id"]
        friend.goto(card.get_by_role("link", name="Replay").get_attribute("href"))
        expect(friend.locator(".replay")).to_contain_text("Ada")


def test_one_click_seats_a_newcomer_in_a_coached_game(server, browser):
    with watched_page(browser) as page:
        page.goto(f"{server.url}/#{server.host_token}")
        page.get_by_role("button", name="Learn Furnace").click()
        page.wait_for_url("**/table#*")
        assert server.call("GET", "/api/seat", page.url.partition("#")[2]).json()["table"]["coach"]


def test_a_participant_on_a_phone_goes_from_consent_to_the_code(tmp_path, browser):
    with (
        running_server(tmp_path, "--study", study_file(tmp_path)) as server,
        watched_page(browser, viewport=PHONE) as page,
    ):
        url = server.call("GET", "/api/study").json()["url"]
        page.goto(url)
        page.get_by_role("button", name="No, thank you").click()
        expect(page.locator("main")).to_contain_text("Nothing about you was recorded")
        assert not list(server.out.glob("furnace*"))
        page.reload()
        page.get_by_role("button", name="I agree").click()
        page.get_by_role("link", name="Start the game").click()
        page.get_by_role("button", name="Take my seat").click()
        play_by_api(server, page.url.partition("#")[2])
        page.get_by_role("link", name="Continue").click()
        page.get_by_label("Why?").fill("<b>Luck</b>")
        page.reload()
        expect(page.get_by_label("Why?")).to_have_value("<b>Luck</b>")
        page.get_by_label("5").check()
        page.get_by_role("button", name="Send and get my code").click()
        code = page.locator("output").inner_text()
        page.goto(url)
        expect(page.locator("output")).to_have_text(code)
    (file,) = server.out.glob("*.participant.json")
    assert all(part in file.read_text(encoding="utf-8") for part in (code, "<b>Luck</b>", '"answer": 5'))
