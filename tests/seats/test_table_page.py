"""What a seated person is shown and spared, with the other seats played through the API."""

import pytest
from playwright.sync_api import expect

from arena.registry import find_game
from tests.support.browser import PHONE, chromium, watched_page
from tests.support.clicking import PANEL, click, click_move, offered, open_talk, sit_down, wait_for_decision
from tests.support.on_screen import assert_on_screen
from tests.support.tables import running_server

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]
expect.set_options(timeout=60_000)

PASS = {"type": "pass"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("page")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser):
    with watched_page(browser, ["net::ERR_", "404"], viewport=PHONE, reduced_motion="reduce") as opened:
        yield opened


class Table:
    """Ada sits at the page, in seat `at`."""

    def __init__(self, server, page, game, at, seats=3, **settings):
        players = ["Ada=human" if seat == at else "remote" for seat in range(seats)]
        self.server, self.made = server, server.create(game, players, **settings)
        sit_down(page, self.made["seats"][at]["url"])

    def call(self, seat, method, path, body=None, **query):
        answer = self.server.call(method, path, self.made["seats"][seat]["token"], body, **query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def asked(self, seat):
        return self.call(seat, "GET", "/api/seat", after=10**6, wait=30)

    def move(self, seat, move):
        self.call(seat, "POST", "/api/seat/move", {"decision": self.asked(seat)["decision"]["id"], **move})

    def of(self, kind):
        return self.server.transcript(self.made).of(kind)


def boss_seed(holds):
    """The first deal of three seats whose first view, hands and boards suit a test."""
    states = ((seed, find_game("boss").start(3, seed)) for seed in range(20_000))
    return next(seed for seed, state in states if holds(state))


def needs(state):
    return state.content.spaces[state.marker].needs


def boards(state):
    return [min(held) for held in state.boards]


def test_a_whisper_keeps_its_words_and_its_listener_through_a_reload_and_a_lost_connection(server, page):
    table = Table(server, page, "boss", 0)
    open_talk(page)
    page.get_by_label("Who hears it").select_option("2")
    page.get_by_label("What you say").fill("Only for you")
    page.reload()
    page.locator(".chat").wait_for()
    open_talk(page)
    page.route("**/api/seat/say*", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Whisper").click()
    expect(page.get_by_role("alert")).to_contain_text("did not get through")
    page.get_by_role("button", name="Whisper").click()
    expect(page.locator(".log .whisper")).to_contain_text("Only for you")
    assert [(chat["say"], chat["to"]) for chat in table.of("chat")] == [("Only for you", [2])]
    assert page.get_by_role("alert").count() == 0


def test_the_builder_takes_a_typed_number_stops_paying_for_a_dropped_investor_and_confirms_abandoning(
    server, page
):
    def seat_1_completes_a_large_deal(state):
        return needs(state) == "A and E" and boards(state)[:2] == ["A", "E"]

    table = Table(
        server, page, "boss", 0, seed=boss_seed(seat_1_completes_a_large_deal), options={"max_rounds": 1}
    )
    click_move(page, "open_deal")
    table.move(1, {"type": "offer", "investors": ["E"], "ask": 2})
    table.move(2, PASS)
    click(page, "E from Seat 1")
    expect(page.locator(".builder")).to_contain_text("agrees at once")
    pay = page.get_by_label("Millions for Seat 1", exact=True)
    pay.focus()
    page.keyboard.type("1")
    expect(pay).to_have_value("1")  # under the least that seat 1 takes, but it may be the start of 10
    pay.fill("4")
    pay.blur()
    expect(page.locator(".keeps")).to_have_text("$2M")
    click(page, "E from Seat 1")
    expect(page.locator(".keeps")).to_have_text("$6M")

    assert not offered(page, "abandon")
    click(page, "Abandon")
    click_move(page, "abandon")
    expect(page.locator(".log")).to_contain_text("abandons")


def test_a_seat_is_told_that_its_card_was_stopped_and_the_card_does_not_stay_picked(server, page):
    def two_takeovers_meet_a_stop(state):
        return "stop" in state.hands[0] and state.hands[1].count("boss") > 1 and "stop" not in state.hands[2]

    table = Table(server, page, "boss", 1, seed=boss_seed(two_takeovers_meet_a_stop))
    table.move(0, {"type": "open_deal"})
    page.locator(".hand button.card-boss").click()
    click_move(page, "play_boss")
    table.move(2, PASS)
    table.move(0, {"type": "play_stop"})
    expect(page.locator(".news")).to_contain_text("Seat 0 stopped your takeover")
    table.move(0, {"type": "invite"})
    wait_for_decision(page, "table")
    assert offered(page, "offer") and not offered(page, "play_boss")
    assert_on_screen(page, ".news")


def test_a_stop_card_is_played_by_a_tap_and_a_lost_investor_is_no_longer_offered(server, page):
    def seat_2_can_send_seat_1_away_twice(state):
        cards = [card for card in state.hands[2] if card in ("travel_wild", f"travel_{boards(state)[1]}")]
        stops = [hand.count("stop") for hand in state.hands]
        return len(cards) > 1 and stops[:2] == [0, 1] and boards(state)[1] in needs(state)

    seed = boss_seed(seat_2_can_send_seat_1_away_twice)
    investor = boards(find_game("boss").start(3, seed))[1]
    travel = {"type": "play_travel", "investor": investor, "seat": 1, "target": "board"}
    table = Table(server, page, "boss", 1, seed=seed)
    table.move(0, {"type": "open_deal"})
    click_move(page, "offer")
    table.move(2, travel)
    page.locator(".hand button.card-stop").click()
    table.move(0, {"type": "invite"})
    expect(page.locator(".seat").nth(1).locator(".stance .token")).to_have_text([investor])
    click_move(page, "pass")
    table.move(2, travel)
    expect(page.locator(".news")).to_contain_text(f"Seat 2 sent your board {investor} away")
    assert page.locator(".seat").nth(1).locator(".stance .token").count() == 0


def test_a_threat_takes_two_taps_and_goes_on_the_record_and_sitting_out_can_be_cancelled(server, page):
    seed = boss_seed(lambda state: needs(state) == "A and E" and boards(state)[::2] == ["A", "E"])
    table = Table(server, page, "boss", 1, seed=seed)
    table.move(0, {"type": "open_deal"})
    wait_for_decision(page, "table")
    page.get_by_role("button", name="Pledge").click()
    page.get_by_role("button", name="Pay me $2M, or I attack").click()
    page.locator(".record .open").click()
    expect(page.locator(".explanation")).to_contain_text("attacks this deal unless paid $2M")

    click(page, "Sit out")
    click(page, "Rejoin")
    table.move(2, {"type": "offer", "investors": ["E"], "ask": 2})
    expect(page.locator(PANEL)).not_to_contain_text("Rejoin")
    table.move(0, {"type": "invite"})
    click(page, "Sit out")
    table.move(2, {**PASS, "wait": "deal"})
    table.move(
        0, {"type": "propose", "own": ["A"], "partners": [{"seat": 2, "investors": ["E"], "amount": 2}]}
    )
    expect(page.locator(".record .bad")).to_have_text("1")
    expect(page.locator(".news")).to_contain_text("closed the deal without paying you")
    expect(page.locator(".space.covered")).to_contain_text("$6M shared")


def test_one_who_sits_out_is_asked_when_a_proposal_names_them(server, page):
    seed = boss_seed(lambda state: needs(state) == "A and E" and boards(state)[:2] == ["A", "E"])
    table = Table(server, page, "boss", 1, seed=seed)
    table.move(0, {"type": "open_deal"})
    click(page, "Sit out")
    table.move(2, PASS)
    partner = {"seat": 1, "investors": ["E"], "amount": 2}
    table.move(0, {"type": "propose", "own": ["A"], "partners": [partner]})
    expect(page.locator('[data-move="accept"]')).to_contain_text("Accept $2M")


def test_the_boss_is_told_of_a_public_threat_and_of_why_a_last_proposal_must_differ(server, page):
    seed = boss_seed(lambda state: needs(state) == "A and E" and boards(state)[:2] == ["A", "E"])
    table = Table(server, page, "boss", 0, seed=seed, options={"max_rounds": 2})
    click_move(page, "open_deal")
    table.move(1, {"type": "offer", "investors": ["E"], "ask": 4})
    table.move(2, {**PASS, "pledge": {"type": "threat", "amount": 1}})
    expect(page.locator(".news")).to_contain_text("$1M")
    partners = [{"seat": 1, "investors": ["E"], "amount": 3}, {"seat": 2, "investors": [], "amount": 1}]
    table.move(0, {"type": "propose", "own": ["A"], "partners": partners})
    table.move(1, PASS)
    table.move(2, {"type": "accept", "proposal": 1})
    expect(page.locator(".builder .notice")).to_contain_text(
        "Seat 1 asks $4M, not $3M. Seat 2 has no standing"
    )


def trade(seat, give, take):
    nothing = {"iron": 0, "coal": 0, "dollars": 0}
    return {"type": "propose_trade", "seat": seat, "give": nothing | give, "take": nothing | take}


def test_a_trade_is_countered_on_its_own_terms_and_one_that_cannot_be_paid_cannot_be_accepted(server, page):
    table = Table(server, page, "furnace", 0, options={"trading": True})
    click_move(page, "pass")
    table.move(1, trade(0, {"coal": 1}, {"iron": 9}))
    table.move(2, trade(0, {"coal": 2}, {"iron": 1}))
    too_dear, fair = (page.locator(".trade-offer").nth(place) for place in range(2))
    expect(too_dear.get_by_role("button", name="Accept")).to_be_disabled()
    fair.get_by_role("button", name="Counter").click()
    click(page, "Dollars you take: more")
    click_move(page, "propose_trade")
    table.move(1, PASS)
    table.move(2, PASS)
    expect(fair).to_contain_text("both trades happen")
    assert not offered(page, "accept")
    click_move(page, "pass")
    table.move(1, PASS)
    table.move(2, {"type": "accept", "proposal": 3})
    expect(page.locator(".news")).to_contain_text("Traded with Seat 2: you gave 1 iron and got 2 coal and $1")


def test_buying_another_building_than_the_one_named_is_not_shown_as_kept(server, page):
    table = Table(server, page, "furnace", 1, seats=2, seed=1, options={"talk_rounds": 1})
    named, bought = table.asked(0)["view"]["row"][:2]
    table.move(0, {"type": "announce", "action": "buy", "buildings": [named]})
    click_move(page, "pass")
    table.move(0, {"type": "plan", "action": "buy"})
    wait_for_decision(page, "plan")
    click(page, "Extract")
    click_move(page, "plan")
    table.move(0, {"type": "buy", "buildings": [bought]})
    wait_for_decision(page, "execute")
    expect(page.locator(".word")).to_contain_text("broken")


def test_the_clock_waits_for_the_welcome_and_a_first_game_explains_each_decision_once(server, page):
    made = server.create("furnace", ["Ada=human", "fair"], clock_seconds=500, coach=True)
    page.goto(made["seats"][0]["url"])
    expect(page.locator("dialog.guide")).to_contain_text("1 point for each score token")
    assert page.get_by_role("timer", include_hidden=True).count() == 0
    page.get_by_role("button", name="Take my seat").click()
    expect(page.get_by_role("timer")).to_be_visible()
    tips = []
    for kind, move_type in [("talk", "pass")] * 2 + [
        ("plan", "plan"),
        ("execute", "extract"),
        ("talk", "pass"),
    ]:
        wait_for_decision(page, kind)
        tips.append(page.locator(".tip").all_inner_texts())
        if kind == "plan":
            click(page, "Extract")
        click_move(page, move_type)
    assert len({tip for shown in tips for tip in shown}) == 4 and tips[-1] == []


def test_after_the_end_talk_goes_on_and_the_same_link_plays_again(server, page):
    made = server.create("furnace", ["Ada=human", "fair"], options={"rounds": 1, "talk_rounds": 0})
    sit_down(page, made["seats"][0]["url"])
    click(page, "Extract")
    click_move(page, "plan")
    click_move(page, "extract")
    page.locator(".standings").wait_for()
    open_talk(page)
    page.get_by_label("What you say").fill("Good game")
    page.keyboard.press("Enter")
    expect(page.locator(".log")).to_contain_text("Good game")
    page.get_by_role("button", name="Log and talk").click()
    click(page, "Play again")
    wait_for_decision(page, "plan")


def test_a_boss_sets_a_limit_and_shuts_a_seat_out_in_two_taps_each(server, page):
    Table(server, page, "boss", 0, seed=2).move(0, {"type": "open_deal"})
    page.get_by_role("button", name="Pledge").click()
    page.get_by_role("button", name="Any one partner").click()
    page.get_by_role("button", name="Pledge").click()
    page.locator("[data-pledge=exclude]").first.click()
    page.get_by_role("button", name="Pledge").click()
    page.locator("[data-pledge=claim]").first.click()
    page.get_by_role("button", name="Pledge").click()
    expect(page.locator("dialog.pledges .records")).to_contain_text("I pay no partner more than $3M")
    expect(page.locator("dialog.pledges .records")).to_contain_text("nothing in the next deal that I close")
    expect(page.locator("dialog.pledges .records")).to_contain_text("I hold a")
