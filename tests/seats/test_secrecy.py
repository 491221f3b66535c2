"""Twin tables, which differ only in one seat's secrets, must look the same to everyone else.

Time is virtual, so the streams are compared with the moment at which each answer came.
"""

import asyncio
import base64
import json
import zlib
from random import Random

import pytest

from tests.support.tables import any_move, default_move, open_hall
from tests.support.virtual_time import in_virtual_time, now, run_in_virtual_time

SEED = 8_675_309_123_457
KEEPER = 2  # the seat with the secrets
HARMLESS = ["clan_A", "clan_B", "clan_C", "recruit", "recruit"]
DANGEROUS = ["stop", "stop", "boss", "travel_wild", "clan_F"]
THINKING = 0.1


def without_ids(seen):
    own = {"replay_url": None, "version": None} if seen["table"]["replay_url"] else {}
    return {
        **seen,
        "table": {**seen["table"], "id": None, **own},
        "decision": seen["decision"] and seen["decision"]["kind"],
    }


async def follow_as_page(client, stream):
    seen, after = {"table": {"version": ""}, "result": None}, 0
    while not seen["result"]:
        seen = await client.read(after=after, since=seen["table"]["version"], wait=30)
        after += len(seen["events"])
        stream.append((now(), without_ids(seen)))


async def play_as_program(client, stream, answer, thinking):
    seen, after = {"result": None}, 0
    while not seen["result"]:
        seen = await client.read(after=after, wait=30)
        after += len(seen["events"])
        stream.append((now(), without_ids(seen)))
        if seen["decision"]:
            await asyncio.sleep(thinking)
            made = await client.post(
                "/api/seat/move", {"decision": seen["decision"]["id"], **answer(seen["view"])}
            )
            stream.append((now(), made.status_code, made.json()))


def at_random(view):
    return {"move": any_move(view, Random(view["step"] * 7 + view["seat"]))}


def revealing_nothing(view):
    """Never draws, as a discard would show cards."""
    return {"move": {"type": "open_deal"} if view["decision"] == "turn" else default_move(view)}


async def streams(folder, game, keeper_answer, hand=None, whisper=None, thinking=3 * THINKING):
    """What seat 0 and a spectator are sent, each as a page and as a program; and the keeper's own stream."""
    options = {"max_turns": 12} if game == "boss" else {"rounds": 1}
    async with open_hall(folder) as hall:
        table, clients = await hall.create(game, ["remote"] * 3, seed=SEED, window_seconds=1, options=options)
        if hand:
            table.live.recorded.state.hands[KEEPER] = hand.copy()
        sent = {name: [] for name in ("page", "program", "watching page", "watching program", "keeper")}

        async def whispering():
            for _ in range(5 if whisper else 0):
                await asyncio.sleep(0.037)
                said = await clients[KEEPER].post("/api/seat/say", {"say": whisper, "to": [1]})
                assert said.status_code == 200

        await asyncio.gather(
            follow_as_page(clients[0], sent["page"]),
            follow_as_page(clients[None], sent["watching page"]),
            play_as_program(clients[0], sent["program"], at_random, THINKING),
            play_as_program(clients[None], sent["watching program"], None, 0),
            play_as_program(clients[1], [], at_random, 2 * THINKING),
            play_as_program(clients[KEEPER], sent["keeper"], keeper_answer, thinking),
            whispering(),
        )
    return sent.pop("keeper"), sent


def twin(folder, *arguments, **secrets):
    return run_in_virtual_time(streams(folder, *arguments, **secrets))


def decisions_in(stream):
    return {item[1]["decision"] for item in stream if isinstance(item[1], dict)}


@pytest.mark.parametrize("thinking", [0.3, 3.3], ids=["within the window", "slower than the window"])
def test_a_hand_and_an_unplayed_stop_do_not_show(tmp_path, thinking):
    unasked, plain = twin(tmp_path, "boss", revealing_nothing, hand=HARMLESS, thinking=thinking)
    asked, armed = twin(tmp_path, "boss", revealing_nothing, hand=DANGEROUS, thinking=thinking)
    assert {"reaction", "last_call"} <= decisions_in(asked) - decisions_in(unasked)
    assert armed == plain


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_whispers_and_notes_do_not_show(tmp_path, game):
    def secretive(view):
        return {**revealing_nothing(view), "say": "psst", "to": [1], "note": "I will betray seat 0"}

    _, plain = twin(tmp_path, game, revealing_nothing)
    own, whispered = twin(tmp_path, game, secretive, whisper="between us")
    assert all(secret in json.dumps(own) for secret in ("psst", "between us", "betray"))
    assert whispered == plain


def test_the_twins_would_notice_a_word_said_aloud(tmp_path):
    _, plain = twin(tmp_path, "furnace", revealing_nothing)
    _, loud = twin(tmp_path, "furnace", lambda view: {**revealing_nothing(view), "say": "hello"})
    assert all(loud[name] != plain[name] for name in plain)


@pytest.mark.parametrize(
    ("game", "opening", "moves"),
    [
        ("boss", {"type": "open_deal"}, [{"type": "pass"}, {"type": "offer", "investors": [], "ask": 1}]),
        ("furnace", None, [{"type": "plan", "action": "buy"}, {"type": "plan", "action": "trade"}]),
    ],
)
@in_virtual_time
async def test_a_sealed_move_does_not_show(tmp_path, game, opening, moves):
    shown = []
    async with open_hall(tmp_path) as hall:
        for move in moves:
            options = {"talk_rounds": 0} if game == "furnace" else {}
            _, clients = await hall.create(game, ["remote"] * 3, seed=SEED, options=options)
            if opening:
                await clients[0].move(opening)
            await clients[KEEPER].asked()
            before = [await clients[viewer].read() for viewer in (1, None)]
            await clients[KEEPER].move(move)
            assert (await clients[KEEPER].read())["table"]["sealed"] == move
            assert [await clients[viewer].read() for viewer in (1, None)] == before
            shown.append([without_ids(await clients[viewer].read(since="")) for viewer in (1, None)])
    assert shown[0] == shown[1]


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_no_stream_holds_the_seed(tmp_path, game):
    own, others = twin(tmp_path, game, at_random)
    text = json.dumps([own, others])
    assert str(SEED) not in text and '"seed"' not in text


async def test_a_replay_waits_for_the_end_and_holds_no_seed(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("furnace", ["remote", "random"], seed=SEED, options={"rounds": 1})
        for client, path in ((clients[None], "/api/seat/replay"), (hall, f"/api/tables/{table.id}/replay")):
            assert (await client.get(path)).status_code == 409
        await clients[0].play()
        packed = (await clients[None].read("/api/seat/replay"))["packed"]
    text = zlib.decompress(base64.b64decode(packed)).decode()
    assert json.loads(text)["result"] and str(SEED) not in text


@in_virtual_time
async def test_only_people_are_named_unless_the_host_asks(tmp_path):
    players = ["Ada=human", "rival=random", "agent=remote"]
    async with open_hall(tmp_path) as hall:
        _, hidden = await hall.create("boss", players)
        _, shown = await hall.create("boss", players, names_shown=True)
        seen = await hidden[0].read(since="")
        assert seen["table"]["names"] == ["Ada", "Seat 1", "Seat 2"]
        assert not any(word in json.dumps(seen) for word in ("rival", "random", "agent", "remote"))
        assert (await shown[0].read())["table"]["names"] == ["Ada", "rival", "agent"]


async def test_a_hint_does_not_depend_on_another_hand(tmp_path):
    hints = []
    async with open_hall(tmp_path) as hall:
        for hand in (HARMLESS, DANGEROUS):
            table, clients = await hall.create("boss", ["remote"] * 3, seed=SEED)
            table.live.recorded.state.hands[KEEPER] = hand.copy()
            await clients[0].move({"type": "open_deal"})
            await clients[1].asked()
            hints.append(await clients[1].read("/api/seat/hint"))
            await clients[1].move(hints[-1]["move"])
    assert hints[0] == hints[1]
