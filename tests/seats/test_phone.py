"""Whole games on a phone. At each decision, every legal move and what it is about can be found."""

from collections import Counter

import pytest

from tests.support.browser import PHONE, chromium, watched_page
from tests.support.clicking import PANEL, click, click_move, offered, play_to_the_end, sit_down
from tests.support.on_screen import assert_on_screen, assert_within_reach, places
from tests.support.tables import running_server

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]

NAME = "Bartholomew Featherstone"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("phone")) as running:
        yield running


@pytest.fixture
def page():
    with chromium() as browser, watched_page(browser, viewport=PHONE, reduced_motion="reduce") as opened:
        yield opened


def ways_to_make(move_type, menu):
    """Each attack has a button of its own. Any other type of move needs one."""
    entries = [entry for entry in menu if entry["type"] == move_type]
    if move_type in ("play_travel", "play_recruit"):
        return sum(len(entry["fields"]["investor"]["enum"]) for entry in entries)
    return 1


def check_moves(page, menu):
    for move_type in {entry["type"] for entry in menu}:
        button = f'{PANEL} [data-move="{move_type}"]'
        leading = f'{PANEL} [data-leads-to~="{move_type}"]'
        opens = not offered(page, move_type) and page.locator(f"{leading}:enabled").count()
        if opens:
            assert_within_reach(page, leading)
            page.locator(leading).first.click()
        assert_within_reach(page, f"{button}, {leading}")
        assert page.locator(f"{button}, {leading}").count() >= ways_to_make(move_type, menu)
        if opens and page.locator(f"{PANEL} .back").count():
            click(page, "Back")
    for control in ("button:not(.cue, .stepper *)", "input"):
        assert "hidden" not in places(page, f"{PANEL} {control}")


def check_boss(page, view):
    assert_on_screen(page, ".pot", ".headline .needs")
    assert_within_reach(page, ".seat", ".hand > *")
    if not view["deal"]:
        assert_within_reach(page, ".space")
    elif view["deal"]["proposal"]:
        assert_on_screen(page, ".split li")
    if view["decision"] in ("last_call", "reaction"):
        assert_on_screen(page, ".hand > *")
    sizes = page.locator(".token").evaluate_all("all => all.map((each) => getComputedStyle(each).fontSize)")
    assert min(float(size.removesuffix("px")) for size in sizes) >= 11


def check_furnace(page, view):
    assert_on_screen(page, ".factory.own .stock")
    assert_within_reach(page, ".for-sale .building", ".factory .stock")
    if any(view["announcements"]) and view["decision"] != "execute":
        assert_on_screen(page, ".factory .word")


def play_and_check(server, page, game, players, check_table, **settings):
    table = server.create(game, [f"{NAME}=human", *players], **settings)
    token, kinds = table["seats"][0]["token"], Counter()
    sit_down(page, table["seats"][0]["url"])

    def act(page, kind):
        view = server.call("GET", "/api/seat", token, after=10**6).json()["view"]
        kinds[kind] += 1
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert page.evaluate("document.documentElement.scrollHeight") <= PHONE["height"]
        check_table(page, view)
        check_moves(page, view["menu"])
        if kind in ("turn", "landed") and (kinds["turn"] == 1 or kind == "landed"):
            return click_move(page, "roll" if kind == "turn" else "open_deal")
        click(page, "Hint")
        page.locator(".hint").wait_for()
        assert_on_screen(page, ".hint")
        return click(page, "Do that")

    play_to_the_end([page], act)
    assert_within_reach(page, ".standings li", f"{PANEL} footer > * > *")
    return kinds


@pytest.mark.parametrize(("seats", "seed"), [(4, 1), (6, 1)])
def test_boss_hides_nothing_on_a_phone(server, page, seats, seed):
    bots = ["greedy", "random", "fair", "hardball", "fair"][: seats - 1]
    kinds = play_and_check(
        server, page, "boss", bots, check_boss, seed=seed, options={"deals": 3, "max_turns": 7}
    )
    assert set(kinds) >= {"turn", "landed", "boss", "table", "last_call", "reaction"}


def test_furnace_hides_nothing_on_a_phone_with_four_seats_which_is_the_most(server, page):
    options = {"trading": True}
    kinds = play_and_check(
        server, page, "furnace", ["greedy", "random", "fair"], check_furnace, seed=1, options=options
    )
    assert set(kinds) == {"talk", "plan", "execute"}


def test_what_does_not_fit_a_low_screen_has_a_cue_that_leads_to_it(server, page):
    page.set_viewport_size({"width": 390, "height": 640})
    sit_down(page, server.create("boss", ["Ada=human", *["fair"] * 5], seed=1)["seats"][0]["url"])
    assert places(page, ".seat")[0] == "signposted"
    page.locator(".game .cue.above").evaluate("cue => cue.style.visibility = 'hidden'")
    assert places(page, ".seat")[0] == "hidden"
    page.locator(".game .cue.above").evaluate("cue => cue.style.visibility = ''")
    page.locator(".game .cue.above").click()
    page.locator(".game .cue.above").wait_for(state="hidden")
    assert places(page, ".seat")[0] == "on screen"
