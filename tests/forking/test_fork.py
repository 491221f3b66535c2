import asyncio
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

import arena
from arena.agents.settings import parse_player
from arena.analysis.find.search import Search
from arena.analysis.loading import Matches
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.forking.fork import Change, cut
from arena.forking.study import ForkOptions, ForkStudy
from arena.record.calls import folder_spend
from arena.record.read import read_transcript
from arena.record.replay import replay
from arena.record.spend import spend
from arena.record.transcript import Transcript
from tests.support.matches import FIXED_ID, play
from tests.support.model_server import ModelServer
from tests.support.scripts import by_key, findings_of

BLOCK = {"tournament": "t", "block": 3, "rotation": 1, "baseline": True}


@pytest.fixture(scope="module")
def boss():
    return play(
        "boss", ["random", "fair", "grudge", "bluffer"], 2, {"deals": 2, "max_turns": 14}, **BLOCK, **FIXED_ID
    )


@pytest.fixture(scope="module")
def furnace():
    return play("furnace", ["random", "fair", "bluffer"], 2, {"trading": True, "rounds": 2}, **FIXED_ID)


def fork_of(parent, step, seats=None, forced=None, fresh_luck=False):
    replaced = {seat: parse_player(spec) for seat, spec in (seats or {}).items()}
    change = replace(forced or Change(), players=replaced)

    def study(out, **options):
        return ForkStudy(parent, step, change, out, ForkOptions(fresh_luck=fresh_luck, trust=True, **options))

    fork = study(Path("nowhere")).fork
    fork.study = study
    return fork


def played(fork, out, runs=1, budget=None):
    study = fork.study(out, runs=runs, budget=budget)
    asyncio.run(study.play())
    return [read_transcript(run.path) for run in study.runs]


def story(transcript):
    return transcript.of("event", "result")


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_a_fork_that_changes_nothing_gives_the_original_ending_at_any_step(game, request, tmp_path):
    parent = request.getfixturevalue(game)
    for step in range(parent.last_step + 1):
        [child] = played(fork_of(parent, step), tmp_path)
        assert child.records[1:] == parent.records[1:], f"at step {step}"


def test_a_fork_names_its_parent_verifies_and_is_no_part_of_a_block(boss, tmp_path):
    runs = played(fork_of(boss, 9, {1: "greedy"}, fresh_luck=True), tmp_path, runs=3)
    assert len({run.header["match_id"] for run in [boss, *runs]}) == 4
    for run in runs:
        assert (run.header["parent"]["match_id"], run.header["parent"]["step"]) == (
            boss.header["match_id"],
            9,
        )
        assert not run.header.keys() & BLOCK.keys()
        assert run.before(9).records[1:] == boss.before(9).records[1:]
        assert run.players[1]["name"] == "greedy"
        assert replay(run).state.result().scores == run.result["scores"]
    assert Matches([tmp_path]).summaries() == []
    assert len(Matches([tmp_path], forks=True).summaries()) == 3


def test_fresh_luck_differs_by_run_and_is_shared_with_the_control(boss, tmp_path):
    changed = played(fork_of(boss, 5, {1: "greedy"}, fresh_luck=True), tmp_path, runs=2)
    control = played(fork_of(boss, 5, fresh_luck=True), tmp_path, runs=2)
    assert story(control[0]) != story(control[1]) != story(boss)
    assert [run.of("reseed") for run in changed] == [run.of("reseed") for run in control]
    assert len({summary.table for summary in Matches([tmp_path], forks=True).summaries()}) == 2


def test_a_forced_move_and_message_are_played_and_marked(furnace, tmp_path):
    word = {"type": "announce", "action": "produce", "buildings": [], "say": "Forced."}
    [run] = played(fork_of(furnace, 1, forced=Change({1: word}, {2: "Psst."}, [0])), tmp_path)
    [move] = [move for move in run.of("move") if move["source"] == "forced"]
    assert (move["step"], move["seat"], move["move"]["action"]) == (1, 1, "produce")
    assert [audience for event, audience in run.events() if event.get("say") == "Psst."] == [[0, 2]]
    messages = arena.tables(tmp_path, forks=True)["messages"]
    assert [row["say"] for row in messages if row["source"] == "forced"] == ["Psst.", "Forced."]
    whispers = by_key(findings_of([run]).measures, "whisper_share").players["bluffer"]
    assert whispers.of == sum(
        row["seat"] == 2 and row["source"] == "agent" and not row["inherited"] for row in messages
    )
    replay(run)


def test_a_fork_of_a_fork_keeps_its_luck_its_players_and_what_was_forced(furnace, tmp_path):
    forced = Change({0: {"type": "pass"}}, {2: "Psst."})
    [child] = played(fork_of(furnace, 1, {1: "greedy"}, forced, fresh_luck=True), tmp_path)
    for step in (1, 2, 7):
        assert played(fork_of(child, step), tmp_path)[0].records[1:] == child.records[1:]
    word = {"type": "announce", "action": "trade", "buildings": []}
    [other] = played(fork_of(child, 1, forced=Change({0: word})), tmp_path)
    assert [move["move"] for move in other.of("move") if move["source"] == "forced"] == [word]
    with pytest.raises(InputError, match="fork its parent instead"):
        cut(child, 0)


def test_what_forks_share_with_their_parent_is_not_counted_again(furnace, tmp_path):
    step = next(move["step"] for move in reversed(furnace.of("move")) if move["decision"] == "plan")
    runs = played(fork_of(furnace, step), tmp_path, runs=3)
    assert by_key(findings_of(runs).measures, "extract_rate").players["fair"].of == 3 * 1  # of its two plans
    search = Search("", places=("moves",), move="plan", player="fair")
    assert len([hit for match in (*runs, furnace) for hit in search.hits(match)]) == 2 + 3 * 1
    moves = arena.tables(tmp_path, forks=True)["moves"]
    assert {row["inherited"] == (row["step"] < step) for row in moves} == {True}


def test_a_run_cut_anywhere_resumes_to_the_same_transcript(furnace, tmp_path):
    fork = fork_of(furnace, 4, {0: "greedy"}, Change(speech={1: "Hello."}), fresh_luck=True)
    [whole] = played(fork, tmp_path)
    raw = whole.path.read_bytes()
    for end in [0, 10, *range(raw.index(b"\n"), len(raw), 997), len(raw)]:
        whole.path.write_bytes(raw[:end])
        assert played(fork, tmp_path)[0].records[1:] == whole.records[1:]


def test_another_match_in_a_runs_place_is_never_written_to(furnace, tmp_path):
    fork = fork_of(furnace, 4)
    play("furnace", ["fair", "fair"], path=fork.path(tmp_path, 1))
    with pytest.raises(InputError, match="holds another match"):
        played(fork, tmp_path)


def test_the_parents_calls_are_neither_repeated_nor_counted_and_a_stop_loses_none(tmp_path):
    with ModelServer() as server:
        parent = play("furnace", [server.player(), "fair"], 1, {"rounds": 2})
        before, later = len(server.log()), sum(call["step"] >= 5 for call in parent.of("call"))
        fork = fork_of(parent, 5)
        one_call = max(request["reserved"] for request in parent.of("request"))
        with pytest.raises(Stopped, match="budget"):
            played(fork, tmp_path, 2, 1.01 * one_call)
        assert len(server.log()) < before + 2 * later
        runs = played(fork, tmp_path, 2)
        assert 0 < later < before and len(server.log()) == before + 2 * later
    assert [spend(run.records).calls for run in runs] == [later, later]
    assert folder_spend(tmp_path).cost < 2 * spend(parent.records).cost


def test_an_unfinished_match_forks_as_far_as_it_got(furnace, tmp_path):
    unfinished = Transcript(furnace.before(6).records)
    assert played(fork_of(unfinished, 6), tmp_path)[0].result == furnace.result
    with pytest.raises(InputError, match="there is no step 7"):
        cut(unfinished, 7)


@pytest.mark.parametrize(
    ("step", "forced", "message"),
    [
        (-1, None, "there is no step -1; this match has steps 0 to 13"),
        (14, None, "there is no step 14"),
        (
            4,
            Change({1: {"type": "pass"}}),
            "step 4 is a `execute` for seat 0, so seat 1 has no move to force",
        ),
        (0, Change({1: {"type": "plan", "action": "buy"}}), "seat 1 cannot do that at step 0"),
        (0, Change({1: {"type": "pas"}}), "did you mean 'pass'"),
        (0, Change(speech={3: "Hi."}), "there is no seat 3"),
        (0, Change(speech={1: "Hi."}, to=[7]), "may name only seats 0 to 2"),
    ],
)
def test_a_bad_change_is_refused(furnace, step, forced, message):
    with pytest.raises(InputError, match=message):
        fork_of(furnace, step, forced=forced)


def test_a_program_forks_with_its_own_agent_and_gets_the_commands_json(furnace, tmp_path):
    class Idle:
        def act(self, observation):
            return arena.find_game("furnace").default_move(observation.view)

    found = arena.fork(furnace, at=0, players={1: Idle()}, moves={0: "PASS"}, control=True, out=tmp_path)
    assert found["changes"] == ["seat 1 goes from fair to Idle", "seat 0 plays pass"]
    assert [seat["score"]["baseline"] for seat in found["seats"]] == furnace.result["scores"]
    assert [seat["scores"][0] for seat in found["seats"]] == arena.load(found["transcripts"][0]).result[
        "scores"
    ]
    with pytest.raises(InputError, match="there is no seat 3"):
        arena.fork(furnace, at=0, settings={3: {"retries": 0}}, out=tmp_path)


def test_forced_pledges_and_standing_orders_are_played_and_can_be_forked_again(boss, tmp_path):
    own = [move for move in boss.of("move") if move["seat"] == 1]
    step, seat = next(
        (a["step"], 1) for a, b in pairwise(own) if "pass" in a["legal"] and "pass" in b["legal"]
    )
    claim = {"type": "claim", "card": "stop"}
    forced = Change({seat: {"move": {"type": "pass"}, "wait": "deal"}}, pledges={seat: claim})
    [child] = played(fork := fork_of(boss, step, forced=forced), tmp_path)
    assert fork.changes == [
        f'seat {seat} pledges {{"type": "claim", "card": "stop"}}',
        f'seat {seat} plays {{"type": "pass", "wait": "deal"}}',
    ]
    assert [event["pledge"] for event, _ in child.events() if event["type"] == "pledged"] == [claim]
    standing = next(move["step"] for move in child.of("move") if move["source"] == "standing")
    for again in (step, standing):
        assert played(fork_of(child, again), tmp_path)[0].records[1:] == child.records[1:]
    with pytest.raises(InputError, match="by a standing order"):
        fork_of(child, standing, forced=Change({seat: "pass"}))
