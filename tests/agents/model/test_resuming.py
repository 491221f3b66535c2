"""No reply that arrived is lost or paid for again."""

import os
import signal
import subprocess

import pytest

from arena.agents.services import Services
from arena.errors import Stopped
from arena.match.seating import continue_match
from arena.record.prompts import all_prompts
from arena.record.read import read_transcript
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from tests.support.matches import ARENA, play_async
from tests.support.model_calls import moves_of
from tests.support.model_server import ModelServer
from tests.support.model_trials import SILENT, WIRES, play_through_kills

NO_TALK = {"talk_rounds": 0}


async def resumed(records, players):
    """The match as far as step 2, so with one sealed round and what follows it."""
    sink = MemorySink()
    async with Services() as services:
        match = continue_match(Transcript(records), players, services, sink)
        match.on_step = lambda _: match.recorded.state.step >= 2 and match.stop_soon("enough", "")
        match.on_step([])
        with pytest.raises(Stopped):
            await match.run()
    return Transcript([*records, *sink.records]).before(2)


async def test_cut_after_any_record_a_match_asks_only_for_the_replies_that_it_lacks():
    with ModelServer(mistakes={"hopeless": 1, "shaky": 0.6}) as server:
        players = [*map(server.player, WIRES, ["shaky", "hopeless", "sound", "shaky"])]
        whole = (await play_async("furnace", players, 1, NO_TALK)).before(2)
        assert {call["attempt"] for call in whole.of("call")} == {0, 1, 2}
        for last in range(len(whole.records)):
            before = len(server.log())
            kept = Transcript(whole.records[: last + 1])
            again = await resumed(kept.records, players)
            assert moves_of(again) == moves_of(whole)
            assert len(server.log()) - before == len(whole.of("call")) - len(kept.of("call"))
            assert prompts_of(again) == prompts_of(whole)


def prompts_of(transcript):
    return {
        (each["step"], each["seat"], each["attempt"]): sent for each, sent in all_prompts(transcript.records)
    }


async def test_a_new_player_in_the_seat_is_not_credited_with_the_old_ones_reply():
    with ModelServer() as server:
        whole = await play_async("furnace", [server.player(model="old"), server.player()], 1, NO_TALK)
        last = next(
            n for n, each in enumerate(whole.records) if each["record"] == "call" and each["seat"] == 0
        )
        again = await resumed(whole.records[: last + 1], [server.player(model="new"), server.player()])
    first_calls = [call["model"] for call in again.of("call") if (call["step"], call["seat"]) == (0, 0)]
    assert first_calls == ["old-0001", "new-0001"]


@pytest.mark.slow
def test_a_killed_match_has_the_same_moves_and_repeats_only_requests_in_flight(tmp_path):
    counts = play_through_kills(tmp_path, "furnace", kills=3)
    assert counts["sent twice"] <= counts["in flight at a kill"] < counts["calls"]


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_waits_for_the_replies_on_their_way(tmp_path):
    path = tmp_path / "match.jsonl"
    command = [*ARENA, "play", "furnace", "-pvllm/a", "-pvllm/b", "--set=talk_rounds=0", "--out", str(path)]
    with ModelServer(hold_after=4) as server:
        pipes = SILENT | {"stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=os.environ | server.env(), cwd=tmp_path, **pipes) as process:
            try:
                assert server.wait_for(6)
                process.send_signal(signal.SIGINT)
                next(line for line in process.stderr if b"Ctrl-C" in line)
            finally:
                server.set(hold_after=None)
            assert b"arena resume" in process.stderr.read()
        assert process.returncode == 1
        assert len(read_transcript(path).of("call")) == len(server.log()) == 6
