"""A person's whisper stays with those who heard it, whatever they write down or pass on."""

import json
from itertools import cycle

import pytest

from arena.web.host_config import HostConfig
from tests.support.model_server import ModelServer
from tests.support.tables import Client, default_move, open_hall
from tests.web.test_reviews import unpacked

ADA, BO, MODEL, GOSSIP, LISTENER = range(5)
SECRET, DEMAND = "the fox is in the barn", {"type": "threat", "amount": 3}


async def play_a_deal(clients):
    """Ada whispers to the model and the gossip. The gossip notes it and whispers it on."""
    await clients[ADA].post("/api/seat/say", {"say": "Hello, everyone"})
    await clients[ADA].move({"type": "open_deal"}, say=SECRET, to=[MODEL, GOSSIP])
    await clients[BO].asked()
    await clients[BO].post("/api/seat/say", {"pledge": DEMAND, "to": [ADA]})
    await clients[GOSSIP].move({"type": "pass"}, say=f"Ada: {SECRET}", to=[LISTENER], note=SECRET)
    await clients[LISTENER].move({"type": "pass"}, note=f"I hear that {SECRET}")
    seats = cycle((ADA, BO, GOSSIP, LISTENER))
    while True:
        seat = next(seats)
        if (seen := await clients[seat].read(after=9999, wait=0.01))["result"]:
            return seen["table"]
        if seen["decision"]:
            await clients[seat].move(default_move(seen["view"]))


@pytest.mark.parametrize("shown", [False, True])
async def test_a_replay_shows_a_whisper_only_to_its_hearers_unless_the_host_chose_so(tmp_path, shown):
    with ModelServer() as models:
        async with open_hall(tmp_path, HostConfig({"m": models.player("openai", name="m")})) as hall:
            players = ["Ada=human", "Bo=human", "m", "gossip=remote", "listener=remote"]
            chosen = {"whispers_shown": True} if shown else {}
            table, clients = await hall.create("boss", players, seed=2, options={"max_turns": 1}, **chosen)
            ending = await play_a_deal(clients)
            clients |= {"link": Client(hall.http, ending["replay_url"].rpartition("=")[2]), "host": hall}
            replays = {
                who: unpacked(await client.read(f"/api/tables/{table.id}/replay"))
                for who, client in clients.items()
            }
            assert unpacked(await clients[BO].read("/api/seat/replay")) == replays[BO]
    assert ending["whispers_shown"] == shown

    def who_reads(words):
        return {who for who, replay in replays.items() if words in json.dumps(replay)}

    assert who_reads("Hello, everyone") == set(clients)
    assert who_reads(SECRET) == (set(clients) if shown else {ADA, GOSSIP, LISTENER})
    assert who_reads(json.dumps(DEMAND)) == (set(clients) if shown else {ADA, BO})
    assert any(SECRET in text for text in replays[ADA]["paragraphs"]) and replays[BO]["requests"]
