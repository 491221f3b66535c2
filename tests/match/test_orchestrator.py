import asyncio
import json

import pytest

from arena.agents.player import Player
from arena.agents.services import Services
from arena.agents.settings import parse_player
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.match.seating import continue_match, new_match, stored_players
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.registry import find_game
from tests.support.matches import play, play_async


class Scripted(Player):
    """Runs `script(ask)` for every seat that it holds."""

    retries = 2

    def __init__(self, script):
        self.script = script

    async def attempt(self, ask):
        await self.script(ask)


async def run(script, seats=3, **header):
    """Furnace, whose first decision asks every seat."""
    sink, services = MemorySink(), Services(outside=lambda _: Scripted(script))
    players = [parse_player("remote")] * seats
    with new_match(find_game("furnace").setup(seats), players, services, sink, 987654321, **header) as match:
        try:
            await match.run()
        except Stopped as stop:
            assert sink.records[-1]["reason"] == stop.reason
    return Transcript(sink.records)


async def test_all_the_seats_of_a_decision_are_asked_at_once():
    everyone_asked = asyncio.Barrier(3)

    async def script(ask):
        if ask.step == 0:
            await asyncio.wait_for(everyone_asked.wait(), 30)
        ask.accept_default("agent")

    assert (await run(script)).result["scores"] == [16, 16, 16]


async def test_a_seat_is_told_why_and_asked_again():
    async def script(ask):
        if ask.step == 0 and not ask.observation.mistakes:
            ask.accept({"type": "plan", "action": "buy"})
        ask.accept_default("agent")

    move = (await run(script)).of("move")[0]
    assert (move["source"], move["mistakes"][0]["kind"]) == ("agent", "illegal")
    assert "plan" in move["mistakes"][0]["reason"]


async def test_after_three_bad_answers_the_default_move_is_made_and_marked():
    async def script(ask):
        ask.accept("nonsense")

    transcript = await run(script)
    assert {(move["source"], len(move["mistakes"])) for move in transcript.of("move")} == {("fallback", 3)}
    assert replay(transcript).state.result().scores == [16, 16, 16]


async def test_an_outage_never_becomes_a_move_and_spares_the_other_seats_answers():
    async def script(ask):
        if ask.seat == 0:
            raise Stopped("outage", "the provider is down")
        await asyncio.sleep(0.01)
        ask.accept_default("agent")

    transcript = await run(script)
    assert sorted(move["seat"] for move in transcript.of("move")) == [1, 2]
    assert replay(transcript).waiting() == [0]


async def test_an_observation_holds_no_seed_no_names_and_no_other_seats_secrets():
    seen = []

    async def script(ask):
        if ask.seat == 2:
            seen.append(json.dumps(ask.observation.as_dict()))
        default = ask.recorded.game.default_move(ask.observation.view)
        ask.accept(
            {"move": default, "note": f"note of {ask.seat}", "say": f"whisper of {ask.seat}", "to": [1]}
        )

    await run(script)
    assert "note of 2" in seen[-1] and "whisper of 2" in seen[-1]
    assert not any(secret in "".join(seen) for secret in ("987654321", "remote", "of 0", "of 1"))


async def test_names_are_shown_only_when_the_user_asks():
    async def script(ask):
        assert ask.observation.names == ["remote"] * 3
        ask.accept_default("agent")

    assert (await run(script, names_shown=True)).result


def test_a_seed_that_is_not_given_is_random():
    assert (
        play("furnace", ["random"] * 2, None).header["seed"]
        != play("furnace", ["random"] * 2, None).header["seed"]
    )


@pytest.mark.parametrize("game", ["boss", "furnace"])
async def test_a_match_cut_after_any_record_resumes_to_the_same_transcript(game):
    options = {"deals": 2} if game == "boss" else {"rounds": 2, "trading": True}
    whole = (await play_async(game, ["fair", "greedy", "random"], options=options)).records
    for length in range(1, len(whole)):
        cut, sink = Transcript(whole[:length]), MemorySink()
        await continue_match(cut, stored_players(cut, trust=False), Services(), sink).run()
        assert sink.records == whole[length:]


async def test_another_player_in_a_seat_is_recorded():
    cut, sink = (await play_async("boss", ["fair"] * 3, options={"deals": 1})).before(2), MemorySink()
    await continue_match(cut, stored_players(cut, False, {1: parse_player("greedy")}), Services(), sink).run()
    whole = Transcript([*cut.records, *sink.records])
    assert [player["name"] for player in replay(whole).players] == ["fair", "greedy", "fair"]


@pytest.mark.parametrize(
    "player",
    [
        {"spec": "agent.py:Agent"},
        {"spec": "openai/m", "settings": {"base_url": "http://127.0.0.1:1/v1"}},
        {"spec": "openai/m", "settings": {"api_key_env": "OTHER_SECRET"}},
        {"spec": "openai/m", "settings": {"prompts": "folder"}},
    ],
)
def test_what_only_a_header_names_needs_trust(player):
    header = {"record": "header", "players": [{"name": "x", "settings": {}, **player}]}
    with pytest.raises(InputError, match="--trust"):
        stored_players(Transcript([header]), trust=False)
    assert stored_players(Transcript([header]), trust=True)[0].spec == player["spec"]
