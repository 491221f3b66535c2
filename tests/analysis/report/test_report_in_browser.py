import re

import pytest
from playwright.sync_api import expect

from arena.analysis.report.write import write_report
from arena.record.read import read_transcript
from tests.support.browser import PHONE, chromium, watched_page
from tests.support.reports import NAMES, SPEECH, awkward_tournament

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = awkward_tournament(tmp_path_factory.mktemp("matches"))
    write_report([folder], folder / "report.html", folder / "figures", all_figures=True)
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser(report):  # after the matches are played, as Playwright takes the event loop
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, report):
    with watched_page(browser, offline=True) as opened:
        opened.on("dialog", lambda dialog: pytest.fail("a player's text ran as a script"))
        opened.goto(report.as_uri())
        yield opened


def test_names_show_as_written_in_the_table_and_in_every_kind_of_plot(page):
    for place in (".ratings bdi", "[data-chart=head-to-head] tbody bdi", ".profile .name", ".legend bdi"):
        assert set(page.locator(place).all_inner_texts()) == set(NAMES)
    assert set(page.locator(".tag").all_inner_texts()) == set(NAMES[:3])


def test_names_show_as_written_in_a_figure_file(page, report):
    for plot in ("ratings", "head-to-head", "money"):
        page.goto(next((report.parent / "figures").glob(f"boss-{plot}*.svg")).as_uri())
        assert set(NAMES) <= set(page.locator("text").all_text_contents())


def test_a_dot_stands_at_its_rating_on_the_scale(page):
    def middle(element):
        box = element.bounding_box()
        return box["x"] + box["width"] / 2

    first, *_, last = page.locator(".ratings .ticks span").all()
    low, high = float(first.inner_text()), float(last.inner_text())
    for dot, rating in zip(page.locator(".ratings .dot").all(), page.locator("td.rating").all(), strict=True):
        along = (middle(dot) - middle(first)) / (middle(last) - middle(first))
        assert low + along * (high - low) == pytest.approx(float(rating.inner_text()), abs=2)


def test_a_moment_opens_its_step_and_closing_returns_to_the_report(page):
    link = page.locator(".moments .watch").first
    step = link.inner_text().split()[-1]
    link.click()
    expect(page.locator("#viewer")).to_contain_text(f"Step {step} of")
    page.get_by_role("button", name="Back to the report").click()
    expect(page).not_to_have_url(re.compile("replay="))
    link.click()
    expect(page.locator("#viewer")).to_contain_text(f"Step {step} of")
    page.go_back()
    expect(page.locator("#stage")).to_be_hidden()


def test_a_link_opens_a_step_where_speech_shows_as_written_and_follows_the_viewer(page, report):
    match = read_transcript(report.parent / "0-1.jsonl").header["match_id"]
    page.goto(f"{report.as_uri()}#replay={match}&step=1&seat=0")
    page.reload()
    expect(page.locator("#stage-name")).to_have_text("0-1.jsonl")
    expect(page.locator("#viewer").get_by_text(SPEECH).first).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile(rf"#replay={match}&step=(?!1&)\d+&seat=0$"))


@pytest.mark.parametrize("match", ["3", "gone"])
def test_a_link_to_a_match_that_is_not_here_opens_no_other(page, report, match):
    page.goto(f"{report.as_uri()}#replay={match}&step=1")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator("#stage")).to_be_hidden()


def test_a_mistyped_seat_opens_no_secret(page, report):
    page.goto(f"{report.as_uri()}{page.locator('.replays a').first.get_attribute('href')}&seat=O")
    page.locator("#viewer [tabindex]").first.press("ArrowRight")
    expect(page).to_have_url(re.compile("seat=public$"))


_COLLISIONS = """() => [...document.querySelectorAll(".ticks, .marks")].flatMap((plot) => {
  const boxes = [...plot.querySelectorAll("span")].map((one) => [one.innerText, one.getBoundingClientRect()]);
  return boxes.flatMap(([text, a], at) => boxes.slice(0, at).filter(([, b]) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom).map(() => text));
})"""
_SMALLEST = """() => Math.min(...[...document.querySelectorAll("main *")]
  .filter((each) => each.checkVisibility()).map((each) => parseFloat(getComputedStyle(each).fontSize)))"""


def test_no_labels_collide_on_a_desk_a_phone_or_paper_and_print_is_7_pt_or_more(page):
    for width, media in ((1280, "screen"), (390, "screen"), (700, "print")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media=media)
        assert page.evaluate(_COLLISIONS) == []
    page.locator("details").evaluate_all("all => all.forEach((each) => { each.open = true; })")
    assert page.evaluate(_SMALLEST) * 0.75 >= 7
    assert page.evaluate("document.documentElement.scrollWidth") <= 700  # or the browser would shrink it


def test_a_wide_table_keeps_its_labels_in_view_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.get_by_text(re.compile(r"All \d+ measures")).click()
    label = page.locator(".measures th[scope=row]").first
    before = label.bounding_box()["x"]
    assert (
        page.locator(".scroll:has(.measures)").evaluate("each => (each.scrollLeft = 999, each.scrollLeft)")
        > 0
    )
    assert label.bounding_box()["x"] == before


def test_a_click_on_a_legend_brings_one_line_forward(page):
    figure = page.locator("figure:has(.legend)").last
    figure.locator(".legend button").first.click()
    expect(figure.locator(".series.faded")).to_have_count(3)


def test_the_page_fits_a_phone_follows_dark_mode_and_prints_light(browser, report):
    def brightness():
        return int(
            page.evaluate("getComputedStyle(document.querySelector('.card')).backgroundColor")[4:].split(",")[
                0
            ]
        )

    with watched_page(browser, viewport=PHONE, color_scheme="dark", offline=True) as page:
        page.goto(report.as_uri())
        page.locator("summary").first.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert brightness() < 60
        page.emulate_media(media="print")
        assert brightness() > 240
