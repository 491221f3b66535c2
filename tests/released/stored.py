"""How a user goes on with what the release left on disk. Paths are relative to a copy of `disk/`."""

import json
from pathlib import Path

import arena
from tests.released.common import command
from tests.support.matches import run_arena
from tests.support.tables import any_move, running_server

FINISHED = ("finished/boss.jsonl", "finished/furnace.jsonl")
MATCHES = ("unfinished/boss.jsonl", "unfinished/furnace.jsonl", "own-prompts/match.jsonl")
TOURNAMENTS = ("tournament", "own-prompts/tournament")
UNFINISHED = (*MATCHES, *TOURNAMENTS, "forks", "tables")


def transcript_paths(place):
    return [Path(place)] if Path(place).is_file() else sorted(Path(place).rglob("*.jsonl"))


def records_in(path):
    """Read without the product. A torn last line is left out."""
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]


def requests_in(records):
    """Each request with the texts of its messages, by its id."""
    found = {}
    for request in (record for record in records if record["record"] == "request"):
        texts = [
            (found[each["like"]][1][n][: each["keep"]] if "like" in each else "") + each["content"]
            for n, each in enumerate(request["prompt"])
        ]
        found[request["id"]] = request, texts
    return found


def standings_of(place):
    games = json.loads(command("score", place, "--forks", "--json"))["games"]
    return {
        game: sorted([row["name"], row["matches"], row["fallbacks"]] for row in rows)
        for game, rows in games.items()
    }


def fork():
    change = ["--at", 4, "--seat", "2=hardball", "--say", "1=Leave the coal to me."]
    runs = ["--fresh-luck", "--control", "--runs", 1]
    done = run_arena("fork", "finished/furnace.jsonl", *change, *runs, "--out", "forks")
    assert done.returncode == 0, done.stderr


def play_seat(server, token, moves=None):
    """Until the end, or until the seat is asked again after so many moves."""
    made = after = 0
    while True:
        response = server.call("GET", "/api/seat", token, after=after, wait=30)
        assert response.status_code == 200, response.text
        seen = response.json()
        after += len(seen["events"])
        if seen["result"] or (seen["decision"] and made == moves):
            return seen
        if seen["decision"]:
            answer = {"decision": seen["decision"]["id"], "move": any_move(seen["view"])}
            assert server.call("POST", "/api/seat/move", token, answer).status_code == 200
            made += 1


def finish(place, tokens):
    if place in MATCHES:
        arena.resume(place, trust=place.startswith("own-prompts"))
    elif place in TOURNAMENTS:
        arena.run_tournament(f"{place}.toml", place)
    elif place == "forks":
        fork()
    else:
        with running_server(Path.cwd()) as server:
            result = play_seat(server, tokens["seat"])["result"]
            assert server.call("GET", "/api/seat", tokens["watch"]).json()["result"] == result
