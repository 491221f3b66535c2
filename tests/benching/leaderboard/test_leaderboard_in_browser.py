import re

import pytest
from playwright.sync_api import expect

import arena
from tests.support.bench import run_bench, shrink
from tests.support.browser import PHONE, chromium, watched_page

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)

NAME = "<b>a-provider/a-model-with-a-very-long-name-2026-01-01-instruct</b>"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bench")
    with pytest.MonkeyPatch.context() as patch:
        shrink(patch)
        run_bench(["fair", "greedy", f"{NAME}=random"], folder)
        arena.leaderboard(folder, out=folder / "page.html")
    return (folder / "page.html").as_uri()


@pytest.fixture(scope="module")
def browser(address):  # after the bench, as Playwright takes the event loop
    with chromium() as running:
        yield running


def test_a_parts_figure_leads_to_a_position_and_from_there_to_its_board(browser, address):
    with watched_page(browser, offline=True) as page:
        page.goto(address)
        page.locator(".split tbody tr", has_text=NAME).first.locator("a:not([href$=facts])").first.click()
        position = page.locator(":target")
        expect(position.get_by_text("The best move found")).to_be_in_viewport()
        position.get_by_text("See the board").click()
        expect(page.locator("#viewer")).to_contain_text(re.compile(r"Step \d+ of"))


def test_a_gap_leads_to_where_those_two_differ_most(browser, address):
    with watched_page(browser, offline=True) as page:
        page.goto(address)
        shown = page.locator(".pair:visible > h3")
        expect(shown).not_to_contain_text(NAME)
        page.locator("#pairs .heat a").last.click()
        expect(shown).to_contain_text(f"over {NAME}")


def test_every_figure_of_the_screen_is_printed(browser, address):
    figures = ".ratings td, .split a > span, #pairs .heat a, .behind > summary"
    with watched_page(browser, offline=True) as page:
        page.goto(address)
        on_screen = page.locator(figures).filter(visible=True).all_inner_texts()
        page.emulate_media(media="print")
        assert page.locator(figures).filter(visible=True).all_inner_texts() == on_screen
        expect(page.locator(".behind").last.locator(".position summary b").first).to_be_visible()


def test_long_names_show_as_written_and_fit_a_phone(browser, address):
    with watched_page(browser, offline=True, viewport=PHONE) as page:
        page.goto(address)
        expect(page.locator(".ratings .player").last).to_have_text(NAME)
        page.locator(".ratings .rating a").last.click()
        page.locator(":target summary").first.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
