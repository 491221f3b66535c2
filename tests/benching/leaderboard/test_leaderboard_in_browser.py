import json
import re

import pytest
from playwright.sync_api import expect

from arena.benching.leaderboard.write import write_leaderboard
from tests.support.browser import PHONE, chromium, watched_page
from tests.support.leaderboards import played_lab

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)

NAME = "<b>a-provider/a-model-with-a-very-long-name-2026-01-01-instruct</b>"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = played_lab(tmp_path_factory.mktemp("bench"))
    results = json.loads((folder / "bench.json").read_text())
    [entry] = results["players"]
    results["players"] += [{**entry, "player": {**entry["player"], "name": f"z{n}{NAME}"}} for n in (1, 2)]
    (folder / "bench.json").write_text(json.dumps(results))
    write_leaderboard([folder], folder / "page.html")
    return (folder / "page.html").as_uri()


@pytest.fixture(scope="module")
def browser(address):  # after the episodes are played, as Playwright takes the event loop
    with chromium() as running:
        yield running


def test_a_figure_leads_to_its_players_episodes_and_one_opens_where_the_player_took_over(browser, address):
    with watched_page(browser, offline=True) as page:
        page.goto(address)
        link = page.locator(".behind").last.locator(".extremes .watch").first
        expect(link).to_be_hidden()
        page.locator(".ratings .rating a").last.click()
        step = re.search(r"step=(\d+)", link.get_attribute("href"))[1]
        link.click()
        expect(page.locator("#viewer")).to_contain_text(f"Step {step} of")
        page.get_by_role("button", name="Back to the leaderboard").click()
        expect(link).to_be_in_viewport()


def test_long_names_show_as_written_and_fit_a_phone(browser, address):
    with watched_page(browser, offline=True, viewport=PHONE) as page:
        page.goto(address)
        expect(page.locator(".ratings .player").last).to_have_text(f"z2{NAME}")
        page.locator(".ratings .rating a").last.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
