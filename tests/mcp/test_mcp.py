import json
import socket
import subprocess
import sys

import jsonschema
import pytest
from mcp import Client, StdioServerParameters

import arena
from arena.mcp.seat import Seat, SeatError
from tests.support.matches import ARENA, run_arena
from tests.support.model_server import ModelServer
from tests.support.tables import any_move, running_server


def client_of(*arguments, cwd=None, env=None):
    command = ["-m", "arena", "mcp", *map(str, arguments)]
    return Client(StdioServerParameters(command=sys.executable, args=command, cwd=cwd, env=env))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


async def play(client, most_moves=1000):
    schema = next(tool.input_schema for tool in (await client.list_tools()).tools if tool.name == "move")
    while (seen := json.loads(await call(client, "wait_for_turn")))["status"] != "done" and most_moves:
        if seen["status"] == "your_turn":
            answer = {
                "move": any_move(json.loads(await call(client, "view"))["view"]),
                "note": "so far so good",
            }
            jsonschema.validate(answer, schema)
            await call(client, "move", **answer)
            most_moves -= 1
    return seen


async def test_the_official_client_finishes_a_game_at_a_served_table(tmp_path):
    with running_server(tmp_path) as server:
        table = server.create("boss", ["fair", "remote", "greedy"], options={"deals": 2})
        async with client_of(table["seats"][0]["url"]) as client:
            assert "investor" in await call(client, "rules")
            early = await client.call_tool("move", {"move": {"type": "pass"}})
            assert early.is_error and "wait_for_turn" in early.content[0].text
            await call(client, "wait_for_turn")
            await call(client, "say", say="Good evening.")
            illegal = await client.call_tool("move", {"move": {"type": "accept", "proposal": 999}})
            assert illegal.is_error and any(
                word in illegal.content[0].text for word in ("accept", "proposal")
            )
            ending = await play(client)
        transcript = server.transcript(table)
    assert ending["result"]["scores"] == transcript.result["scores"]
    assert transcript.of("chat")[0]["say"] == "Good evening."
    arena.verify(transcript)


async def test_with_no_link_it_hosts_a_table_and_the_same_command_goes_on_with_it(tmp_path):
    arguments = ("--game", "furnace", "--set", "rounds=2", "--out", "match.jsonl")
    async with client_of(*arguments, cwd=tmp_path) as client:
        await client.list_tools()
        assert not (tmp_path / "match.jsonl").exists()
        await play(client, most_moves=3)
    assert arena.load(tmp_path / "match.jsonl").result is None
    async with client_of(*arguments, cwd=tmp_path) as client:
        ending = await play(client)
    assert ending["result"]["scores"] == arena.load(tmp_path / "match.jsonl").result["scores"]
    arena.verify(tmp_path / "match.jsonl")


def test_a_bad_link_or_table_is_refused_in_one_line(tmp_path):
    with running_server(tmp_path) as server:
        cases = {
            "copy it whole": [server.url],
            "cannot take": [f"{server.url}/table#wrong"],
            "-p remote": ["-p", "fair"] * 3,
        }
        for complaint, arguments in cases.items():
            done = run_arena("mcp", *arguments)
            assert done.returncode == 2 and complaint in done.stderr


@pytest.mark.slow
async def test_a_client_pledges_and_waits_and_its_token_never_meets_a_proxy(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        env = {"HTTP_PROXY": f"http://127.0.0.1:{proxy.getsockname()[1]}"}
        async with client_of("--set", "deals=2", "--out", "m.jsonl", cwd=tmp_path, env=env) as client:
            view = json.loads(await call(client, "wait_for_turn"))["view"]
            await call(client, "say", pledge={"type": "claim", "card": "stop"})
            await call(client, "set_wait", wait="deal")
            assert json.loads(await call(client, "view"))["wait"] == "deal"
            pledge = {"type": "claim", "card": "boss"}
            await call(client, "move", move=any_move(view), pledge=pledge, wait="involved")
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    transcript = arena.load(tmp_path / "m.jsonl")
    move = next(move for move in transcript.of("move") if move["seat"] == 0)
    assert (transcript.of("chat")[0]["pledge"]["card"], move["pledge"], move["wait"]) == (
        "stop",
        pledge,
        "involved",
    )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_sigterm_stores_the_replies_in_flight(tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "rules", "arguments": {}}},
    ]
    with ModelServer(latency=1.0) as server:
        flags = [
            "--game",
            "furnace",
            "-p",
            "remote",
            "-p",
            "openai/m",
            "--with",
            f"base_url={server.base_url()}",
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(
            [*ARENA, "mcp", *flags, "--out", tmp_path / "m.jsonl"], text=True, **pipes
        ) as process:
            for message in messages:
                print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
            assert server.wait_for(1)
            process.terminate()
            assert (process.wait(60), process.stderr.read()) == (1, "")
    transcript = arena.load(tmp_path / "m.jsonl")
    assert len(transcript.of("call")) == 1 and transcript.records[-1]["reason"] == "interrupted"


async def test_a_tool_that_runs_after_its_seat_is_closed_gets_a_plain_error():
    seat = Seat("http://127.0.0.1:1/table#token")  # closed before any request is made
    await seat.aclose()
    with pytest.raises(SeatError, match="stopping"):
        await seat.rules()
