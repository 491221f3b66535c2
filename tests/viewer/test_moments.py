"""Every link to a moment opens its move, on screen, in a report and in the replay that it holds."""

import re
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

import arena
from arena.analysis.report.write import write_report
from arena.viewer.data import replay_data
from tests.support.browser import PHONE, chromium, watched_page

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]

GAMES = {
    "boss": (["Ann=hasty", "Bo=greedy", "Cy=diplomat", "Di=liar"], {"deals": 4}),
    "furnace": (["Ann=extractor", "a-rather-long-name-of-a-model=liar", "Cy=random"], {"trading": True}),
}
SIZES = [{"width": 1280, "height": 800}, PHONE]
# The step's heading, and the mover and the words of its first move, if nothing covers any of them.
IN_SIGHT = """(replay) => {
    const uncovered = (element) => {
        const { left, top, height } = element.getBoundingClientRect();
        return element.contains(replay.getRootNode().elementFromPoint(left + 2, top + height / 2));
    };
    const parts = ["h2", ".made .name", ".made header > :is(b, s)"];
    return parts.map((part) => replay.querySelector(`.this-step ${part}`)).map(
        (element) => (element && uncovered(element) ? element.textContent : null));
}"""
TOUCHING = """() => [...document.querySelectorAll(".ticks")].flatMap((ticks) => {
    const boxes = [...ticks.children].map((tick) => tick.getBoundingClientRect()).filter((box) => box.width);
    const touch = (one, other) => other.left < one.right + 2 && Math.abs(other.top - one.top) < 8;
    const touching = boxes.some((one, n) => boxes.slice(n + 1).some((other) => touch(one, other)));
    return touching ? [ticks.innerText] : [];
})"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """By game: the page, and the data of its one replay."""
    made = {}
    for game, (players, options) in GAMES.items():
        folder = tmp_path_factory.mktemp(game)
        match = arena.play(game, players, seed=7, options=options, out=folder / "match.jsonl")
        arena.grade(folder, effort=1)
        write_report([folder], folder / "report.html")
        made[game] = (folder / "report.html").as_uri(), replay_data(match)
    return made


@pytest.fixture(scope="module")
def browser(reports):
    """It starts after the matches are played, since Playwright holds this thread's event loop."""
    with chromium() as opened:
        yield opened


def assert_open(page, data, step, seat=None):
    heading, mover, words = page.locator(".replay").evaluate(IN_SIGHT)
    assert heading == f"Step {step} of {data['moves'][-1]['step']}"
    if seat is not None:
        [move] = [move for move in data["moves"] if (move["step"], move["seat"]) == (step, seat)]
        assert (mover, words) == (data["names"][seat], move["text"])
        assert page.get_by_label("Board before it").is_checked()


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("game", GAMES)
def test_every_moment_of_a_review_opens_its_move_on_screen(browser, reports, game, size):
    url, data = reports[game]
    account = data["account"]
    swings = [point["mistake"] or point for point in account["turning_points"] + account["luck"]]
    dear = [move for seat in account["seats"] for player in seat["players"] for move in player["dearest"]]
    mistakes = [
        move["grade"] for move in data["moves"] if move.get("grade", {}).get("label", "fine") != "fine"
    ]
    assert len(dear) > 3 and any("made" in each for each in swings)
    with watched_page(browser, viewport=size, reduced_motion="reduce") as page:
        page.goto(f"{url}#replay=1&step=end")
        jump_to = page.get_by_label("Jump to")
        for number, moment in enumerate(swings + dear):
            jump_to.select_option(label="End")
            card = page.locator(".moment").nth(number)
            assert (
                f"step {moment['step']}" in card.inner_text()
                and moment.get("made", "") in card.text_content()
            )
            card.click()
            assert_open(page, data, moment["step"], moment.get("seat"))
        for number, grade in enumerate(mistakes):
            page.locator(".marked").nth(number).dispatch_event("click")  # marks can cover one another
            assert_open(page, data, grade["step"], grade["seat"])
        jump_to.select_option(label="Start")
        for step in sorted({grade["step"] for grade in mistakes}):
            page.locator(".story").scroll_into_view_if_needed()
            page.get_by_role("button", name="Next mistake").click()
            dearest = max((each for each in mistakes if each["step"] == step), key=lambda each: each["loss"])
            assert_open(page, data, step, dearest["seat"])
        titles = jump_to.locator("option").all_inner_texts()
        assert len(set(titles)) == len(titles) > 4
        for title in titles:
            if step := re.search(r"step (\d+)", title):
                page.locator(".story").scroll_into_view_if_needed()
                jump_to.select_option(label=title)
                assert_open(page, data, int(step[1]))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("game", GAMES)
def test_every_link_of_a_report_opens_its_move_on_screen(browser, reports, game, size):
    url, data = reports[game]
    made = {(move["step"], move["seat"]) for move in data["moves"]}
    with watched_page(browser, viewport=size, reduced_motion="reduce") as page:
        page.goto(url)
        page.locator("details").evaluate_all("(all) => all.forEach((each) => (each.open = true))")
        assert page.evaluate(TOUCHING) == []
        links = page.locator("a[href*='&step=']").evaluate_all("(all) => all.map((each) => each.hash)")
        assert len(set(links)) > 5
        for link in sorted(set(links)):
            step, seat = (int(parse_qs(link)[name][0]) for name in ("step", "move"))
            page.locator(f"a[href='{link}']").first.click()
            page.locator(".replay").wait_for()
            if (step, seat) in made:
                assert_open(page, data, step, seat)
            else:  # a pledge that another seat's move settled
                assert page.locator(".log .present").last.is_visible()
            page.keyboard.press("Escape")
            expect(page).to_have_url(url)
