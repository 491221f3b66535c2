import json
import threading

import httpx
import pytest

from arena.agents.scripted import Bot
from arena.engine.errors import InputError
from arena.record.calls import TEST_CALLS, read_calls
from arena.record.plan import read_plan
from arena.registry import find_game
from arena.tournament.file import load_tournament
from arena.tournament.status import read_status
from tests.support.model_server import ModelServer
from tests.support.tournaments import (
    BOTS,
    games_played,
    links,
    model,
    models,
    run,
    short_tournament,
    transcripts,
)


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("matches/*")}


def test_headers_place_each_match_in_the_stored_plan(tmp_path):
    conditions = {"open": {}, "silent": {"options": {"talk": "none"}}}
    outcome = run(short_tournament(conditions=conditions), tmp_path)
    headers = {each.path: each.header for each in transcripts(tmp_path)}
    assert len(headers) == 12 and len(outcome.standings.experiments) == 1
    for match in read_plan(tmp_path).matches():
        header = headers[match.path(tmp_path)]
        assert (
            tuple(header[key] for key in ("tournament", "game", "condition", "block", "rotation", "seed"))
            == match[:6]
        )
        assert tuple(player["name"] for player in header["players"]) == match.players
        assert (header["match_id"], header["baseline"]) == (match.id, match.condition == "open")


def test_growing_plays_only_what_is_new_and_checks_only_the_new_model(tmp_path, server):
    run(short_tournament(models(server)), tmp_path)
    before, requests = files_of(tmp_path), len(server.log())
    assert run(short_tournament(models(server)), tmp_path).standings.finished == 6
    assert len(server.log()) == requests
    grown = run(short_tournament(models(server, "abcd"), blocks=3), tmp_path)
    assert grown.standings.finished == 15 and before.items() < files_of(tmp_path).items()
    new_calls = sum(len(each.of("call")) for each in transcripts(tmp_path) if each.path.name not in before)
    assert len(server.log()) == requests + new_calls + 1


def test_a_dropped_players_matches_are_listed_and_the_rest_is_done(tmp_path, server):
    run(short_tournament({**BOTS, "a": model(server, "a")}, blocks=4, budget=0.02, concurrency=1), tmp_path)
    outcome = run(short_tournament(BOTS, blocks=4), tmp_path)
    assert outcome.stopped is None
    assert (outcome.standings.finished, len(outcome.standings.unfinished)) == (3, 9)


def test_begun_matches_and_then_their_blocks_come_first(tmp_path):
    run(short_tournament(blocks=3), tmp_path)
    for path in list(tmp_path.glob("matches/*")):
        if path.stem == "boss-0002-1":
            path.write_bytes(path.read_bytes()[:-200])
        elif path.stem != "boss-0001-0":
            path.unlink()
    left = read_status(load_tournament(short_tournament(blocks=3)), tmp_path).left
    assert [f"{match.block}{match.rotation}" for match in left] == [
        "21",
        "11",
        "12",
        "20",
        "22",
        "00",
        "01",
        "02",
    ]


def test_players_that_differ_only_in_persona_share_one_test_call(tmp_path, server):
    players = {name: model(server, "m", persona=name) for name in "abc"}
    run(short_tournament(players, blocks=1), tmp_path)
    records = read_calls(tmp_path / TEST_CALLS).records
    assert [record["record"] for record in records] == ["player", "request", "call"]


def test_a_failed_test_call_starts_no_match_and_binds_the_folder_to_nothing(tmp_path, server):
    server.set(faults={"typo": 1.0}, fault_kinds=["404"])
    with pytest.raises(InputError, match=r"players\.a failed its test call, so no match was started"):
        run(short_tournament({**models(server), "a": model(server, "typo")}), tmp_path)
    assert len(server.log()) == 3 and not files_of(tmp_path)
    assert run(short_tournament(models(server)), tmp_path).stopped is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"api_key_env": "NO_SUCH_KEY"}, "NO_SUCH_KEY is not set"),
        ({"price": None}, "a budget cannot be kept"),
    ],
)
def test_what_can_be_known_without_a_call_is_refused_before_any(tmp_path, server, settings, message):
    with pytest.raises(InputError, match=message):
        run(short_tournament({**models(server), "c": model(server, "c", **settings)}, budget=5), tmp_path)
    assert not server.log()


def test_a_run_says_when_another_version_of_a_model_starts_answering(tmp_path, server):
    players, runs = {**BOTS, "random": model(server, "a")}, []
    run(short_tournament(players, blocks=1), tmp_path)
    calls = [call for each in transcripts(tmp_path) for call in each.of("call")]
    for path in tmp_path.glob("matches/*"):
        path.write_bytes(
            path.read_bytes().replace(f'"model":"{calls[0]["model"]}"'.encode(), b'"model":"old"')
        )
    run(short_tournament(players), tmp_path, watch=runs.append)
    [notice] = [note for note in runs[0].notes if "answered" in note]
    assert (
        f"random is now answered by {calls[0]['model']}, after {len(calls)} calls answered by old" in notice
    )


def test_a_slow_bot_thinks_in_another_process_beside_a_model(tmp_path, server, monkeypatch):
    from arena.engine.furnace.game import FURNACE

    def never_here(*_):
        raise AssertionError("the bot searched on the coordinator")

    monkeypatch.setattr(type(FURNACE), "resample", never_here)
    players = {"a": model(server, "a"), "fair": "fair", "deep": {"spec": "search", "simulations": 1}}
    assert run(short_tournament(players, games=["furnace"], blocks=1), tmp_path).stopped is None


def test_a_crash_in_one_match_does_not_end_the_others(tmp_path, server, monkeypatch):
    def crash(observation):
        raise KeyError("a bug")

    monkeypatch.setattr("arena.agents.scripted.RANDOM", Bot(crash, "Crashes."))
    outcome = run(short_tournament({**models(server), "random": "random"}, blocks=4), tmp_path)
    assert outcome.stopped.message == "KeyError: 'a bug'"
    assert outcome.standings.finished >= 3


AGENT = """
from arena.registry import find_game

class Idle:
    def act(self, observation):
        return find_game("boss").default_move(observation.view)
"""


def test_a_users_agent_plays_and_may_not_change_in_mid_tournament(tmp_path):
    agent = tmp_path / "agent.py"
    agent.write_text(AGENT, encoding="utf-8")
    tournament = short_tournament(
        {**BOTS, "random": {"spec": f"{agent}:Idle", "max_in_flight": 1}}, concurrency=1
    )

    def edit_it(run):
        if run.working:
            agent.write_text(AGENT + "# edited\n", encoding="utf-8")

    assert run({**tournament, "blocks": 500}, tmp_path, watch=edit_it).stopped.reason == "changed"
    assert not any(each.of("seat_change") for each in transcripts(tmp_path))
    with pytest.raises(InputError, match=r"players\.random\.version was"):
        run({**tournament, "blocks": 500}, tmp_path)


def _play_remotely(url, token):
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=60) as api:
        while not (news := api.get("/api/seats", params={"wait": 30}).json())["done"]:
            for match in (match for match in news["matches"] if match["decision"]):
                which = {"match": match["match"]}
                seat = api.get("/api/seat", params=which).json()
                move = find_game("boss").default_move(seat["view"]).model_dump()
                answer = {"decision": seat["decision"]["id"], "move": move}
                api.post("/api/seat/move", params=which, json=answer).raise_for_status()


def test_a_remote_program_plays_all_its_matches_with_one_token_that_is_never_stored(tmp_path):
    clients = {}

    def watch(run):
        for url, token in links(run):
            if token not in clients:
                clients[token] = threading.Thread(target=_play_remotely, args=(url, token))
                clients[token].start()

    outcome = run(short_tournament({**BOTS, "random": "remote"}), tmp_path, watch=watch)
    ((token, client),) = clients.items()
    client.join()
    assert outcome.standings.finished == len(games_played(tmp_path)) == 6
    assert not any(token.encode() in path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file())


def test_a_run_that_waits_for_a_person_stops_cleanly_and_gives_the_same_token_again(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_HOST_TOKEN", "a-long-and-secret-host-token")
    tokens, open_at_once = set(), set()

    def watch(run):
        if run.running:
            tokens.update(token for _, token in links(run))
            open_at_once.add(run.running)
            run.interrupt()

    for _ in range(2):
        assert (
            run(short_tournament({**BOTS, "random": "human"}), tmp_path, watch=watch).stopped.reason
            == "interrupted"
        )
    assert len(tokens) == 1 and open_at_once == {1}


def test_a_folder_whose_plan_is_damaged_or_foreign_is_refused(tmp_path):
    run(short_tournament(blocks=1), tmp_path)
    plan = tmp_path / "plan.json"
    stored = json.loads(plan.read_text(encoding="utf-8"))
    for text, message in (
        (json.dumps({**stored, "format": 2}), "upgrade arena"),
        (json.dumps({**stored, "tournament": "other"}), "is not this tournament's match"),
        (json.dumps({**stored, "games": 3}), "is damaged"),
        ("{", "is damaged"),
    ):
        plan.write_text(text, encoding="utf-8")
        with pytest.raises(InputError, match=message):
            run(short_tournament(blocks=1), tmp_path)
