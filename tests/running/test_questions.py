import asyncio
import errno
import json
import threading
from functools import partial

import httpx
import pytest

from arena.agents.roster import describe
from arena.agents.settings import parse_player
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.providers.types import Question
from arena.record.calls import CallFile, folder_spend, read_calls
from arena.record.ledger import MAX_BYTES, Ledger
from arena.record.prompts import all_prompts
from arena.record.spend import Spend
from arena.record.write import TranscriptFile
from arena.registry import find_game
from arena.running.caller import Caller
from arena.running.estimate import estimate_calls
from arena.running.job import MatchFile
from arena.running.runner import Runner, Work
from arena.tournament.remote_seats import serve_seats
from tests.support.matches import play
from tests.support.model_server import ModelServer
from tests.support.tournaments import links, local_cluster

RULES = "Judge this. " * 400


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def question(number):
    return Question(RULES, "", f"Question {number}.")


def ask_all(folder, player, numbers, budget=None, dask=None, file="a"):
    """The runner, and the replies by number."""
    runner, replies = Runner(budget), {}

    async def answer(caller, number):
        replies[number] = await caller.ask(question(number), key=str(number))

    async def main():
        runner.charge(folder_spend(folder))
        with CallFile(folder / "calls" / f"{file}.calls", Ledger(folder)) as calls:
            async with runner.opened(dask):
                caller = Caller(runner, player, calls, describe(player, find_game("boss")))
                works = (Work(f"{at}", [player], partial(answer, caller, n)) for at, n in enumerate(numbers))
                runner.add(works, caller.at_once)
                await runner.run()

    asyncio.run(main())
    return runner, replies


def test_no_question_is_paid_for_twice_even_if_it_is_asked_twice_at_once(tmp_path, server):
    first, replies = ask_all(tmp_path, server.player(), [*range(20), 3, 3])
    again, more = ask_all(tmp_path, server.player(), range(30))
    assert (first.stopped, first.finished, len(server.log())) == (None, 22, 30)
    assert replies.items() <= more.items()
    assert again.spent == pytest.approx(sum(reply.cost for reply in more.values()))


def test_prompts_are_stored_exactly_and_their_common_start_only_once(tmp_path, server):
    ask_all(tmp_path, server.player(), range(50))
    path = tmp_path / "calls/a.calls"
    prompts = all_prompts(map(json.loads, path.read_bytes().splitlines()))
    assert [sent == question(request["key"]).messages() for request, sent in prompts] == [True] * 50
    assert path.stat().st_size < 50 * len(RULES) / 4


def test_another_model_under_the_same_name_gets_none_of_the_replies(tmp_path, server):
    for model in "ab":
        ask_all(tmp_path, server.player(model=model).changed({"name": "mine"}), range(5))
    stored = read_calls(tmp_path / "calls/a.calls")
    assert len(server.log()) == 10
    assert [(who["spec"], stored.spend(key).calls) for key, who in stored.players.items()] == [
        ("openai/a", 5),
        ("openai/b", 5),
    ]


def test_a_deleted_file_still_counts_against_the_budget_and_its_next_answers_are_marked(tmp_path, server):
    player = server.player(max_tokens=100)
    spent = ask_all(tmp_path, player, range(40))[0].spent
    (tmp_path / "calls/a.calls").unlink()
    other, _ = ask_all(tmp_path, server.player(model="b", max_tokens=100), range(40), 1.5 * spent, file="b")
    assert other.stopped.reason == "budget" and 40 < len(server.log()) < 60
    before = other.spent
    ask_all(tmp_path, player, range(40))
    (tmp_path / ".ledger").unlink()
    stored = read_calls(tmp_path / "calls/a.calls")
    assert (stored.losses, stored.spend().cost) == (1, pytest.approx(2 * spent))
    assert folder_spend(tmp_path).cost == pytest.approx(before + spent)


def test_records_that_a_full_disk_took_late_are_not_counted_as_deleted(tmp_path, monkeypatch):
    def full(self):
        raise OSError(errno.ENOSPC, "No space left on device")

    path, reply = tmp_path / "match.jsonl", {"record": "call", "request": 0, "cost": 0.25}
    with MatchFile(path, Ledger(tmp_path)) as file:
        file.write([{"record": "request", "id": 0, "reserved": 1.0}])
        with monkeypatch.context() as patch, pytest.raises(Stopped):
            patch.setattr(TranscriptFile, "_flush", full)
            file.write([{"record": "move"}])
        file.write([reply])
    records = list(map(json.loads, path.read_bytes().splitlines()))
    entry = Ledger(tmp_path).compare(path, records)
    assert (entry.records, entry.charged, entry.losses) == (3, 0.25, 0)


@pytest.mark.parametrize(("cut", "asked_again"), [(1, 0), (30, 1)])
def test_a_torn_last_line_costs_only_its_own_reply(tmp_path, server, cut, asked_again):
    ask_all(tmp_path, server.player(), range(3))
    path = tmp_path / "calls/a.calls"
    path.write_bytes(path.read_bytes()[:-cut])
    ask_all(tmp_path, server.player(), range(4))
    assert len(server.log()) == 4 + asked_again and len(read_calls(path).replies) == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [(MAX_BYTES + 1, "is over 1,000,000,000 bytes"), (10**8, "has a line of over"), (9, "line 1 is damaged")],
)
def test_a_huge_or_foreign_file_is_refused_and_left_alone(tmp_path, content, message):
    with (path := tmp_path / "a.calls").open("wb") as file:
        file.truncate(content)
    with pytest.raises(InputError, match=message):
        CallFile(path, Ledger(tmp_path))
    assert path.stat().st_size == content


def test_every_question_is_answered_when_three_requests_in_ten_fail(tmp_path, server):
    server.set(faults=0.3, fault_kinds=["500", "drop"])
    runner, replies = ask_all(tmp_path, server.player(patience=4), range(100))
    assert (runner.stopped, len(replies)) == (None, 100) and runner.counts["faults"] > 10
    assert folder_spend(tmp_path).charged == pytest.approx(runner.budget.spent)


def test_a_refused_key_stops_the_player_after_its_calls_in_flight(tmp_path, server):
    server.set(faults=1, fault_kinds=["401"])
    runner, _ = ask_all(tmp_path, server.player(max_in_flight=2), range(100))
    assert runner.stopped.reason == "key" and len(server.log()) <= 2


@pytest.mark.slow
def test_questions_are_asked_on_a_cluster_and_stored_here(tmp_path, server):
    with local_cluster() as cluster:
        runner, replies = ask_all(tmp_path, server.player(), range(40), dask=cluster.scheduler_address)
    assert (runner.stopped, ask_all(tmp_path, server.player(), range(40))[1]) == (None, replies)
    assert len(server.log()) == 40


async def test_an_error_waits_for_the_others():
    runner, done, b = Runner(), [], parse_player("fair")

    async def slowly():
        await asyncio.sleep(0.05)
        done.append("slow")

    async def crash():
        raise KeyError

    async with runner.opened():
        runner.add([Work("slow", [b], slowly), Work("crash", [b], crash)], 2)
        with pytest.raises(KeyError):
            await runner.run()
    assert done == ["slow"]


AGENT = """
class Fixed:
    def act(self, observation):
        return {"move": {"type": "%s"}, "say": "Hello."}
"""


def _answer_remotely(url, token):
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=60) as api:
        while not (news := api.get("/api/seats", params={"wait": 30}).json())["done"]:
            for which in ({"match": match["match"]} for match in news["matches"] if match["decision"]):
                decision = api.get("/api/seat", params=which).json()["decision"]["id"]
                answer = {"decision": decision, "move": {"type": "pass"}, "say": "Hello."}
                api.post("/api/seat/move", params=which, json=answer).raise_for_status()


@pytest.mark.parametrize(("kind", "move"), [("file", "pass"), ("file", "fly"), ("remote", "pass")])
async def test_a_player_that_is_no_model_answers_a_position_once(tmp_path, kind, move):
    position = (await asyncio.to_thread(play, "furnace", ["fair", "fair"], 1, {"rounds": 1})).before(0)
    (tmp_path / "agent.py").write_text(AGENT % move, encoding="utf-8")
    player, runner = (
        parse_player(f"me={tmp_path}/agent.py:Fixed" if kind == "file" else "me=remote"),
        Runner(),
    )
    with CallFile(tmp_path / "a.calls", Ledger(tmp_path)) as calls:
        async with runner.opened():
            await serve_seats(runner, [player], "run", ("127.0.0.1", 0, None))
            clients = [threading.Thread(target=_answer_remotely, args=link) for link in links(runner)]
            for client in clients:
                client.start()
            caller = Caller(runner, player, calls, describe(player, find_game("furnace")))
            record = await caller.answer(position, 1, "p")
            assert await caller.answer(position, 1, "p") is record
    for client in clients:
        client.join()
    assert json.loads(json.dumps(record)) in read_calls(tmp_path / "a.calls").records
    if move == "pass":
        assert (record["answer"]["move"], record["answer"]["say"]) == ({"type": "pass"}, "Hello.")
    else:
        assert (record["answer"], record["problem"]["kind"]) == (None, "unreadable")


def test_an_estimate_is_assumed_until_calls_have_been_made(tmp_path, server):
    player, characters = server.player(), 40 * len(RULES)
    assumed = estimate_calls(player, 40, characters, Spend())
    real = ask_all(tmp_path, player, range(40))[0].spent
    measured = estimate_calls(player, 40, characters, folder_spend(tmp_path))
    assert (assumed["basis"], measured["basis"]) == ("assumed", "measured")
    assert assumed["cost"]["low"] < real < assumed["cost"]["high"]
    assert measured["cost"]["central"] == pytest.approx(real)
    assert estimate_calls(parse_player("openai/no-such-model"), 1, 10, Spend())["cost"] is None
