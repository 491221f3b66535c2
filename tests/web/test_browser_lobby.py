"""The lobby, the invitation and a study's pages."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import pytest
from playwright.sync_api import expect

import arena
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


def copied(page, button):
    button.click()
    expect(button).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_no_link_that_is_offered_for_sharing_opens_a_seat_or_shows_a_whisper(server, browser):
    table = server.create("furnace", ["Ada=human", "Bo=human"], options={"rounds": 1})
    tokens, secret = [link["token"] for link in table["seats"]], "the fox is in the barn"
    for body in ({"say": secret, "to": [1]}, {"say": "Good luck"}):
        server.call("POST", "/api/seat/say", tokens[0], body)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(partial(play_by_api, server), tokens))

    def follow(links):
        """Each from a fresh browser. Whatever in a link could be a token is also tried on a seat."""
        for link in links:
            for word in re.findall(r"\w{20,}", link):
                assert server.call("POST", "/api/seat/say", word, {"say": "Mine"}).status_code in (401, 403)
            with watched_page(browser) as stranger:
                stranger.route("**/grades", lambda route: route.fulfill(json={"status": "failed"}))
                stranger.goto(f"{link}&step=end&seat=0" if "/replay" in link else link)
                expect(stranger.locator(".log")).to_contain_text(
                    "Good luck" if "/replay" in link else "Round"
                )
                shown = stranger.content()
                assert not any(
                    each in shown for each in (secret, "Back to the table", "What you say", *tokens)
                )

    allowed = {"expected": ["net::ERR_", "404"], "permissions": ["clipboard-read", "clipboard-write"]}
    with watched_page(browser, **allowed) as host, watched_page(browser, viewport=PHONE, **allowed) as ada:
        ada.goto(table["seats"][0]["url"])
        ada.get_by_role("link", name="Review your game").click()
        expect(ada.locator(".log")).to_contain_text(secret)
        host.goto(f"{server.url}/#{server.host_token}")
        card = host.locator(".table-card", has_text=table["id"])
        from_review = copied(ada, ada.locator("button.copy"))
        links = {ada.url, from_review, copied(host, card.get_by_label("Copy the link of the replay"))}
        follow(links := {link.partition("&s")[0] for link in links} | {table["watch_url"]})

        card.get_by_role("button", name="Play again").click()
        expect(ada.get_by_role("status").first).to_contain_text("The next game has begun")
        follow(links)
        server.kill()
        server.start()
        follow(links)
        expect(card.get_by_role("button", name="Play again")).to_have_count(0)
        ada.get_by_role("link", name="Go to the table").click()
        ada.get_by_role("button", name="Take my seat").click()
        ada.get_by_role("link", name="Last game").click()
        expect(ada.locator(".log")).to_contain_text(secret)

        host.once("dialog", lambda dialog: dialog.accept())
        card.get_by_role("button", name="Withdraw").click()
        card.get_by_role("button", name="New replay link").wait_for()
        with watched_page(browser, expected=["401"]) as stranger:
            stranger.goto(from_review)
            expect(stranger.locator("main")).to_contain_text("withdrawn")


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
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="I am someone else").click()
        page.get_by_role("button", name="I agree").wait_for()
    (file,) = server.out.glob("*.participant.json")
    assert all(part in file.read_text(encoding="utf-8") for part in (code, "<b>Luck</b>", '"answer": 5'))


def take_part(server, page, link, number):
    """Every fourth leaves, in turn before moving and before sending the survey. Gives the code, if any."""
    page.goto(link)
    while page.locator("h2").inner_text() == "This study is full":
        page.wait_for_timeout(1000)
        page.reload()
    page.get_by_role("button", name="I agree").click()
    start = page.get_by_role("link", name="Start the game")
    token = start.get_attribute("href").partition("#")[2]
    if number in (0, 5):  # the table's page is slow to load, and two in one browser show enough
        start.click()
        page.get_by_role("button", name="Take my seat").click()
    if number % 8 == 0:
        return None
    play_by_api(server, token)
    page.goto(link)
    assert page.get_by_label("Why?").input_value() == "" and page.locator(":checked").count() == 0
    page.get_by_label(str(1 + number % 7)).check()
    if number % 2 == 0:
        page.get_by_label("Why?").fill(f"Said by {number}")
    if number % 8 == 4:
        return None
    page.get_by_role("button", name="Send and get my code").click()
    return page.locator("output").inner_text()


def test_forty_participants_share_five_browsers_and_thirty_who_stay_fill_the_study(tmp_path, browser):
    keys = 'participants = 30\nidle_minutes = 0.5\ncompletion_code = "DONE"\nabandoned_code = "GONE"'
    path = study_file(tmp_path, f'opponents = ["fair"]\n{keys}')
    stayers = [number for number in range(40) if number % 4]
    with running_server(tmp_path, "--study", path) as server, ExitStack() as stack:
        pages = [stack.enter_context(watched_page(browser, reduced_motion="reduce")) for _ in range(5)]
        link = server.call("GET", "/api/study").json()["url"] + "?id=lab{}"
        codes = {
            number: take_part(server, pages[number % 5], link.format(number), number) for number in range(40)
        }
        assert codes == {number: "DONE" if number in stayers else None for number in range(40)}
        pages[0].goto(link.format(40))
        expect(pages[0].locator("h2")).to_have_text("This study is full")
        for number in range(0, 40, 8):
            pages[0].goto(link.format(number))
            expect(pages[0].locator("output")).to_have_text("GONE")
    tables = arena.tables(server.out)
    numbers = {row["participant"]: int(row["external_id"][3:]) for row in tables["participants"]}
    assert sorted(numbers[row["participant"]] for row in tables["participants"] if row["complete"]) == stayers
    assert {(numbers[row["participant"]], row["number"] or row["answer"]) for row in tables["answers"]} == {
        (number, answer)
        for number in stayers
        for answer in (1 + number % 7, None if number % 2 else f"Said by {number}")
    }
