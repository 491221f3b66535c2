import json
import sys

import jsonschema
from mcp import Client, StdioServerParameters

import arena
from tests.support.matches import run_arena
from tests.support.tables import any_move, running_server


def client_of(*arguments, cwd=None):
    command = ["-m", "arena", "mcp", *map(str, arguments)]
    return Client(StdioServerParameters(command=sys.executable, args=command, cwd=cwd))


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
