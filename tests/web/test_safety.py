import asyncio
import json
import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.record.read import read_transcript
from arena.record.replay import replay
from arena.seats import limits, routes
from tests.support.matches import run_arena
from tests.support.tables import HOST_TOKEN, Client, bearing, open_hall, running_server

PEOPLE = ["human", "human", "human"]


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path) as opened:
        yield opened


@pytest.fixture
def clock_stands_still(monkeypatch):
    moment = limits.monotonic() + 60
    monkeypatch.setattr(limits, "monotonic", lambda: moment)


async def test_every_host_route_refuses_a_seat_and_a_stranger(hall):
    table, clients = await hall.create("boss", PEOPLE)
    other, _ = await hall.create("boss", PEOPLE)  # a seat may ask for its own table's replay
    paths = (await hall.read("/openapi.json"))["paths"]
    for_guests = ("/api/seat", "/api/join", "/api/visit")
    routes = [(method, path) for path in paths for method in paths[path] if not path.startswith(for_guests)]
    assert len(routes) >= 11
    for method, path in routes:
        for token, status in ((clients[0].token, 403), ("guess", 401), ("", 401)):
            url = path.format(table_id=(other if path.endswith(("replay", "grades")) else table).id, seat=0)
            headers = bearing(token) if token else {}
            answer = await hall.http.request(method, f"{url}?skip=x", headers=headers, content="not JSON")
            assert answer.status_code == status, url


async def test_every_refusal_is_described_with_the_shape_that_it_has(hall):
    described = await hall.read("/openapi.json")
    routes = [route for methods in described["paths"].values() for route in methods.values()]
    refusals = [each for route in routes for status, each in route["responses"].items() if status != "200"]
    shapes = {each["content"]["application/json"]["schema"]["$ref"] for each in refusals}
    assert shapes == {"#/components/schemas/Refused"} and described["security"] == [{"token": []}]


@pytest.mark.parametrize("seat", ["3", "-1", "x"])
async def test_a_seat_that_does_not_exist_cannot_be_handed_over(hall, seat):
    table, _ = await hall.create("boss", PEOPLE)
    refused = await hall.post(f"/api/tables/{table.id}/seats/{seat}", {"player": "fair"})
    assert refused.json() == {"code": "no_such_seat", "detail": "The seats are 0 to 2."}


@pytest.mark.parametrize(
    "change",
    [
        {"players": ["human", "human", spec]}
        for spec in (
            "agent.py:Agent",
            "me=agents/agent.PY",
            "/some/path",
            "openai/../other",
            "gemini/model?key",
            "openai/http://127.0.0.1/v1",
            "http://127.0.0.1/v1",
            {"spec": "openai/model", "base_url": "http://127.0.0.1/v1"},
        )
    ]
    + [{"options": {name: "board.toml"}} for name in ("content", " Content ")]
    + [{"base_url": "http://127.0.0.1/v1"}, {"out": "elsewhere"}],
)
async def test_no_request_can_name_a_file_a_path_or_a_url(hall, tmp_path, change):
    refused = await hall.post("/api/tables", {"game": "boss", "players": PEOPLE, **change})
    assert refused.status_code == 422
    assert "a request cannot" in refused.text or refused.json()["code"] == "malformed"
    assert list(tmp_path.iterdir()) == []


async def test_tokens_are_stored_only_as_hashes_and_ride_after_the_hash_sign(hall, tmp_path):
    made = (await hall.post("/api/tables", {"game": "boss", "players": PEOPLE})).json()
    tokens = [made["watch_token"], *(link["token"] for link in made["seats"])]
    assert len(set(tokens)) == 4 and all(len(token) == 40 for token in tokens)
    assert made["seats"][0]["url"] == f"http://127.0.0.1/table#{tokens[1]}"
    stored = "".join(path.read_text(encoding="utf-8") for path in tmp_path.iterdir())
    listed = (await hall.get("/api/tables")).text
    assert not any(token in stored + listed for token in [*tokens, HOST_TOKEN])


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("[::1]:80", 200), ("192.168.1.20", 200)]
    + [
        (name, 400)
        for name in ("other.example", "127.0.0.1.other.example", "a@localhost", "localhost/x", "[")
    ],
)
async def test_the_server_answers_only_to_its_own_names(hall, host, status):
    assert (await hall.http.get("/table", headers={"Host": host})).status_code == status


@pytest.mark.parametrize("path", ["/", "/table", "/replay", "/docs", "/api/seat", "/web/static/../app.py"])
async def test_every_answer_has_the_content_security_policy(hall, path):
    answer = await hall.http.get(path)
    policy = answer.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "frame-ancestors 'none'" in policy
    assert "://" not in answer.text and "import" not in answer.text


async def test_a_body_past_the_limit_is_refused_whether_or_not_it_says_its_length(hall):
    _, clients = await hall.create("boss", PEOPLE)

    async def endless():
        while True:
            yield b" " * 10_000

    for content in (b" " * (limits.MAX_BODY_BYTES + 1), endless()):
        answer = await hall.http.post("/api/seat/say", headers=bearing(clients[0].token), content=content)
        assert answer.status_code == 413


@pytest.mark.parametrize("query", [{"after": -1}, {"after": "x"}, {"wait": "nan"}, {"wait": -1}])
async def test_a_bad_query_names_its_parameter(hall, query):
    _, clients = await hall.create("boss", PEOPLE)
    answer = await clients[0].get(**query)
    assert answer.status_code == 422 and next(iter(query)) in answer.json()["detail"]


async def test_a_flood_is_refused_and_slows_nobody_else(hall, clock_stands_still):
    _, clients = await hall.create("boss", PEOPLE)
    for client, (burst, _), status in (
        (Client(hall.http, "guess"), limits.STRANGER_RATE, 401),
        (clients[1], limits.SEAT_RATE, 200),
    ):
        answers = [await client.get("/api/seats") for _ in range(burst + 1)]
        assert [answer.status_code for answer in answers] == [status] * burst + [429]
        assert answers[-1].headers["retry-after"] == "1"
    await clients[0].move({"type": "roll"})


async def test_talk_has_a_lower_limit(hall, clock_stands_still):
    _, clients = await hall.create("boss", PEOPLE)
    burst, _ = limits.TALK_RATE
    answers = [await clients[0].post("/api/seat/say", {"say": "again"}) for _ in range(burst + 1)]
    assert [answer.status_code for answer in answers] == [200] * burst + [429]


@pytest.mark.slow
async def test_playing_quickly_never_meets_the_limit(hall, clock_stands_still):
    table, clients = await hall.create("furnace", ["remote"] * 2, options={"rounds": 10, "talk_rounds": 10})
    await asyncio.gather(clients[0].play(), clients[1].play())
    assert 2 * table.live.recorded.moves_made[0] > limits.SEAT_RATE[0]


async def test_a_fault_of_ours_shows_no_trace(hall, monkeypatch, caplog):
    _, clients = await hall.create("boss", PEOPLE)
    monkeypatch.setattr(routes, "snapshot", lambda *_, **__: {}["inner detail"])
    with caplog.at_level(logging.ERROR):
        answer = await clients[0].get()
    assert answer.status_code == 500 and "inner detail" not in answer.text
    assert (
        "inner detail" in caplog.text
        and "Traceback" not in caplog.text
        and clients[0].token not in caplog.text
    )


@pytest.mark.parametrize(
    ("arguments", "token", "mend"),
    [
        (["--public-url", "https://arena.example"], "short", "16 characters"),
        (["--public-url", "arena.example/x"], "", "should be like"),
    ],
)
def test_serve_refuses_an_unsafe_start(tmp_path, arguments, token, mend):
    done = run_arena("serve", "--port", 0, "--out", tmp_path, *arguments, env={"ARENA_HOST_TOKEN": token})
    assert done.returncode == 2 and mend in done.stderr


def test_behind_a_proxy_the_server_goes_by_its_public_name(tmp_path):
    with running_server(tmp_path, "--public-url", "https://arena.example/") as server:
        assert server.create("boss", PEOPLE)["watch_url"].startswith("https://arena.example/table#")
        assert server.http.get(f"{server.url}/table", headers={"Host": "arena.example"}).status_code == 200


WORDS = ["boss", "human", "random", "roll", "type", "talk", "deals", "\ud800", "a/b", "=", "\0", "x" * 700]
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 0.5, 10**30, float("nan"), float("inf"), *WORDS]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=6,
)
GOOD_BODIES = {
    "/api/seat/move": {"decision": "", "move": {"type": "roll"}, "say": "hi", "to": [1], "note": "n"},
    "/api/seat/say": {"say": "hi", "to": [1]},
    "/api/seat/name": {"name": "Ada"},
    "/api/seat/preview": {"move": {"type": "roll"}},
    "/api/tables": {
        "game": "boss",
        "players": PEOPLE,
        "options": {},
        "seed": 1,
        "budget": 1,
        "clock_seconds": 99,
    },
    "/api/tables/{}/seats/2": {"player": "human"},
    "/api/tables/{}/resume": {"budget": 1},
    "/api/tables/{}/links": {"seat": 1},
    "/api/qr": {"url": "http://127.0.0.1/join#1"},
}
RAW_BODIES = [b"", b"\xff\xfe", b"[" * 30_000, b"[" * 40 + b"]" * 40, b"1" * 9000, b'{"say":', b"null"]


def test_no_body_breaks_the_server_or_a_transcript(tmp_path, monkeypatch):
    monkeypatch.setattr(limits.RateLimit, "take", lambda self: None)
    with asyncio.Runner() as runner:
        opening = open_hall(tmp_path)
        hall = runner.run(opening.__aenter__())
        table, clients = runner.run(hall.create("boss", PEOPLE))

        async def send(path, content):
            token = clients[0].token if path.startswith("/api/seat") else HOST_TOKEN
            answer = await hall.http.post(path.format(table.id), headers=bearing(token), content=content)
            assert answer.status_code in (200, 404, 409, 422), answer.text
            assert answer.status_code == 200 or set(answer.json()) == {"code", "detail"}

        @settings(max_examples=300, derandomize=True, deadline=None, database=None)
        @given(st.sampled_from([(path, key) for path, body in GOOD_BODIES.items() for key in body]), VALUES)
        def fuzz(target, value):
            path, key = target
            body = dict(GOOD_BODIES[path])
            if "decision" in body and (decision := table.live.decision_of(0)):
                body["decision"] = decision["id"]
            runner.run(send(path, json.dumps({**body, key: value})))

        fuzz()
        for path in GOOD_BODIES:
            for raw in RAW_BODIES:
                runner.run(send(path, raw))
        runner.run(opening.__aexit__(None, None, None))
    for path in tmp_path.glob("*.jsonl"):
        replay(read_transcript(path))
