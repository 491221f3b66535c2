import asyncio
import sys

import pytest

from arena.agents.roster import describe
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, parse_player
from arena.engine.errors import InputError
from arena.match.seating import new_match
from arena.record.write import MemorySink
from arena.registry import find_game
from tests.support.matches import play

SHORT = {"rounds": 1, "talk_rounds": 1}


def agent_file(folder, first_decision, prefix=""):
    """An agent that runs `first_decision` at step 0 as seat 0, and otherwise makes default moves."""
    path = folder / "my agent.py"
    path.write_text(
        f"""
import os, sys, time
import arena

class Mine:
    {prefix}def act(self, observation):
        view = observation.view
        if view["step"] == 0 and view["seat"] == 0:
            {first_decision}
        return arena.find_game(view["game"]).default_move(view)
""",
        encoding="utf-8",
    )
    return f"{path}:Mine"


def own_moves(spec, **settings):
    transcript = play("furnace", [PlayerSettings(spec=spec, **settings), "fair"], options=SHORT)
    return [move for move in transcript.of("move") if move["seat"] == 0]


@pytest.mark.parametrize("prefix", ["", "async "])
def test_an_agent_in_a_file_plays_and_may_print(tmp_path, prefix):
    spec = agent_file(tmp_path, 'print("hm"); return {"type": "pass", "say": "سلام"}', prefix)
    moves = own_moves(spec)
    assert ([move["source"] for move in moves], moves[0]["say"]) == (["agent"] * 3, "سلام")


def test_an_answer_object_keeps_its_pledge_and_its_standing_order(tmp_path):
    pledge = """{"type": "leave", "building": view["pledge_menu"][0]["fields"]["building"]["enum"][0]}"""
    spec = agent_file(tmp_path, f'return arena.Answer({{"type": "pass"}}, pledge={pledge}, wait="never")')
    first = own_moves(spec)[0]
    assert (first["source"], first["pledge"]["type"], first["wait"]) == ("agent", "leave", "never")


@pytest.mark.parametrize(
    ("fault", "kind", "reason"),
    [
        ("1 / 0", "error", "ZeroDivisionError: division by zero (my agent.py, line 9)"),
        ("sys.exit(3)", "error", "SystemExit"),
        ("os._exit(7)", "error", "ended with code 7"),
        ("return None", "unreadable", '"type"'),
        ("return object()", "unreadable", "not JSON"),
        ("return {'type': 'pass', 'say': 'x' * 10**6}", "unreadable", "bytes long"),
        ("return arena.Answer({'type': 'pass'}, say=5)", "unreadable", "must be text"),
        ("return {'type': 'plan', 'action': 'buy'}", "illegal", "plan"),
    ],
)
def test_a_faulty_agent_gets_one_fallback_and_plays_on(tmp_path, fault, kind, reason):
    moves = own_moves(agent_file(tmp_path, fault), retries=0)
    assert [move["source"] for move in moves] == ["fallback", "agent", "agent"]
    assert moves[0]["mistakes"][0]["kind"] == kind and reason in moves[0]["mistakes"][0]["reason"]


async def test_an_agent_that_hangs_harms_no_other_match(tmp_path):
    hanging = PlayerSettings(spec=agent_file(tmp_path, "while True: pass"), timeout=3)
    setup, fair = find_game("furnace").setup(2, SHORT), parse_player("fair")

    async def sources(players, seat):
        sink = MemorySink()
        with new_match(setup, players, services, sink) as match:
            await match.run()
        return [move["source"] for move in sink.records if move["record"] == "move" and move["seat"] == seat]

    async with Services() as services:
        hung, spared = await asyncio.gather(sources([hanging, fair], 0), sources([fair, hanging], 1))
    assert (hung, spared) == (["fallback", "agent", "agent"], ["agent"] * 3)


@pytest.mark.parametrize(
    ("source", "suffix", "complaint"),
    [
        ("def (", ":Mine", "SyntaxError"),
        ("import no_such_module", ":Mine", "no_such_module"),
        ("class Other:\n def act(self, o): ...", ":Mine", "no class Mine; the file has Other"),
        ("class Mine: ...", ":Mine", "needs a method act"),
        ("", "", "name the class too"),
        (None, ":Mine", "cannot read"),
    ],
)
def test_an_agent_that_does_not_load_is_refused_before_play(tmp_path, source, suffix, complaint):
    if source is not None:
        (tmp_path / "agent.py").write_text(source, encoding="utf-8")
    with pytest.raises(InputError, match=complaint):
        play("furnace", [f"{tmp_path / 'agent.py'}{suffix}", "fair"], path=tmp_path / "match.jsonl")
    assert not (tmp_path / "match.jsonl").exists()


def test_an_agent_is_the_same_player_when_moved_and_another_when_edited(tmp_path):
    def identity(folder, body):
        (tmp_path / folder).mkdir()
        return describe(parse_player(agent_file(tmp_path / folder, body)), find_game("boss"))["identity"]

    assert identity("here", "pass") == identity("there", "pass") != identity("edited", "print()")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_signal_to_stop_the_run_is_no_mistake_of_the_agents(tmp_path):
    spec = agent_file(tmp_path, "for number in (1, 2, 15): os.kill(os.getpid(), number)")
    assert not any(move.get("mistakes") for move in own_moves(spec))


def test_an_error_is_placed_in_the_users_own_file(tmp_path):
    (move, *_) = own_moves(agent_file(tmp_path, "arena.find_game('chess')"))
    assert move["mistakes"][0]["reason"].endswith("(my agent.py, line 9)")
    with pytest.raises(InputError, match=r"SyntaxError: [^(]*\(my agent.py, line 9\)$"):
        own_moves(agent_file(tmp_path, "return 1 1"))
