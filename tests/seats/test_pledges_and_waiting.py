import pytest

from tests.support.tables import open_hall

THREAT = {"type": "threat", "amount": 2}


@pytest.fixture
async def seats(tmp_path):
    """Seat 0 has opened a deal, and the others are asked."""
    async with open_hall(tmp_path) as hall:
        _, clients = await hall.create("boss", ["remote"] * 3, seed=2)
        await clients[0].move({"type": "open_deal"})
        await clients[1].asked()
        yield clients


async def pledges_heard(client):
    return [event["pledge"] for event in (await client.read())["events"] if event["type"] == "pledged"]


async def test_a_pledge_needs_no_words_and_is_heard_only_by_those_it_is_made_to(seats):
    assert "threat" in (await seats[1].read("/api/seat/rules"))["pledges"]
    assert (await seats[1].post("/api/seat/say", {"pledge": THREAT, "to": [0]})).status_code == 200
    assert [await pledges_heard(seats[seat]) for seat in (0, 1, 2, None)] == [[THREAT], [THREAT], [], []]


async def test_a_pledge_that_is_not_on_the_menu_is_refused(seats):
    assert (await seats[0].post("/api/seat/say", {"pledge": THREAT})).status_code == 422
    assert await pledges_heard(seats[0]) == []


async def test_a_move_with_a_pledge_and_an_order_counts_once_when_sent_twice(seats):
    body = {"decision": (await seats[1].read())["decision"]["id"], "type": "pass"}
    for _ in range(2):
        sent = await seats[1].post("/api/seat/move", {**body, "pledge": THREAT, "wait": "deal"})
        assert sent.status_code == 200
    await seats[2].move({"type": "pass"})
    await seats[0].asked()
    assert await pledges_heard(seats[0]) == [THREAT]


async def test_a_seat_that_sits_out_is_not_asked_until_it_cancels_and_only_it_sees_its_order(seats):
    await seats[1].move({"type": "pass"}, wait="deal")
    assert [(await seats[seat].read())["table"]["wait"] for seat in (0, 1, None)] == [None, "deal", None]
    for asked in (False, True):
        await seats[2].move({"type": "pass"})
        await seats[0].move({"type": "invite"})
        await seats[2].asked()
        assert bool((await seats[1].read())["decision"]) == asked
        assert (await seats[1].post("/api/seat/wait", {"wait": None})).status_code == 200


async def test_the_preview_of_a_proposal_names_the_partners_whose_offers_it_meets(seats):
    for seat in (1, 2):
        fields = (await seats[seat].read())["view"]["menu"][0]["fields"]
        investors = fields["investors"].get("items", {}).get("enum", [])
        await seats[seat].move({"type": "offer", "investors": investors, "ask": 1})
    await seats[0].asked()
    move = (await seats[0].read("/api/seat/hint"))["move"]
    partners = [partner["seat"] for partner in move["partners"]]
    for amount, accepted in ((1, partners), (0, [])):
        move["partners"] = [{**partner, "amount": amount} for partner in move["partners"]]
        answer = (await seats[0].post("/api/seat/preview", {"move": move})).json()
        assert partners and answer["preview"] == {"accepted": accepted}
