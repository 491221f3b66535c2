"""Store what users of this version could have on disk, for the tests of later versions.

    python -m tests.released.make_fixtures tests/released/format_3

Run it on a release's own commit, and never to make a failing test pass.

    disk/           transcripts, forks, tournaments, a table, a prompt folder, grades, judgements,
                    a study and benches
    expected.json   what the release gave. The tokens there open only the table and the study in `disk/`.
"""

import argparse
import asyncio
import json
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import arena
from tests.released import stored
from tests.released.common import cut, mock_models
from tests.support.matches import ARENA
from tests.support.model_server import PRICE
from tests.support.scripted_model import read_sentences, scripted
from tests.support.studies import Visitor, open_study, study_file
from tests.support.tables import any_move, running_server
from tests.support.tournaments import running

ROOT = Path(__file__).resolve().parents[2]
PERSONA = "Never accept a first offer."
SHORT = {"boss": {"deals": 2}, "furnace": {"rounds": 2, "trading": True}}
OWN_PROMPTS = {
    "persona.j2": "## Your character\n{{ persona | upper }}\n",
    "now.j2": (
        "{{ position }}\n\n{% if note %}You wrote: {{ note }}\n\n{% endif %}"
        "Decision: {{ decision }}\nSeat {{ seat }} of {{ view.seats }}: {{ task }}\n\n"
        "Legal moves:\n{{ moves }}\n"
    ),
    "corrections/illegal.j2": "No. {{ reason }} Try again.\n",
    "boss/decisions/turn.j2": "Your turn. The marker's {{ space }}. By the die:\n{{ rolls }}\n",
}
TOURNAMENT = """\
games = ["boss", "furnace"]
seats = 3
blocks = 1
seed = 1
concurrency = 2
budget = 5.0

[options]
boss = {{ deals = 1 }}
furnace = {{ rounds = 1 }}

[players]
fair = "fair"
greedy = "greedy"
{name} = {{ spec = "openai/{name}", max_tokens = 200, price = {{ input = 1.0, output = 4.0 }}{more} }}
"""


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8", newline="\n")


@contextmanager
def scratch(copy_of=None):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if copy_of:
            shutil.copytree(copy_of, folder, dirs_exist_ok=True)
        yield Path(folder)


def play(game, path, name, seed, **settings):
    model = {"spec": f"openai/{name}", "name": name, "price": PRICE, **settings}
    return arena.play(game, [model, "fair", "greedy"], seed=seed, options=SHORT[game], out=path)


def is_reply(record, rejected):
    return record["record"] == "call" and bool(record["problem"]) == rejected


def make_matches():
    with mock_models(mistakes=0.35, faults=0.3, fault_kinds=["429", "500"]):
        for game in SHORT:
            transcript = play(game, f"finished/{game}.jsonl", "m", 1)
            assert transcript.of("fault") and any(call["attempt"] for call in transcript.of("call"))
    with mock_models() as server:
        # Killed between a reply and its move.
        path = play("boss", "unfinished/boss.jsonl", "tough", 2, persona=PERSONA).path
        cut(path, lambda record: is_reply(record, rejected=False))
        # Killed with a request in flight and a line half written.
        own = {"prompts": "own-prompts/templates", "persona": PERSONA}
        path = play("boss", "own-prompts/match.jsonl", "own", 3, **own).path
        cut(path, lambda record: record["record"] == "request")
        path.write_bytes(path.read_bytes() + b'{"record":"call","st')
        stored.fork()
        cut(stored.transcript_paths("forks")[-1], lambda record: record["record"] == "call")
        # Stopped by an outage between a rejected reply and its correction.
        server.set(mistakes=0.5)
        path = play("furnace", "unfinished/furnace.jsonl", "full", 4, memory="full", patience=0).path
        cut(path, lambda record: is_reply(record, rejected=True))
        server.set(down=True)
        with suppress(arena.Stopped):
            arena.resume(path)
        assert arena.load(path).of("stopped")


def make_tournament(place, name, more=""):
    """Let the mock answer one request at a time, and kill the run once two matches have ended."""
    write(f"{place}.toml", TOURNAMENT.format(name=name, more=more))

    def ended():
        return [stored.records_in(path)[-1]["record"] == "result" for path in stored.transcript_paths(place)]

    def has_a_reply(path):
        return any(record["record"] == "call" for record in stored.records_in(path))

    answered = 1  # the test call
    with mock_models(hold_after=answered) as server, running(f"{place}.toml", "--out", place):
        while True:
            assert server.wait_for(answered + 2, timeout=60)
            if sum(ended()) >= 2 and all(map(has_a_reply, stored.transcript_paths(place))):
                break
            server.set(hold_after=(answered := answered + 1))
    assert sum(ended()) < len(ended()) < 6


def make_table():
    with mock_models(), running_server(Path.cwd()) as server:
        table = server.create("boss", ["Ann=human", "fair", "openai/guest"], seed=1, options={"deals": 2})
        tokens = {"seat": table["seats"][0]["token"], "watch": table["watch_token"]}
        stored.play_seat(server, tokens["seat"], moves=2)
        server.call(
            "POST", "/api/seat/say", tokens["seat"], {"say": "Back me.", "to": [2]}
        ).raise_for_status()
        assert not stored.play_seat(server, tokens["seat"], moves=2)["result"]
        time.sleep(1)  # for the other seats to answer
    server.log.unlink()
    return tokens


def make_disk(disk):
    with scratch() as folder:
        for name, text in OWN_PROMPTS.items():
            write(f"own-prompts/templates/{name}", text)
        make_matches()
        make_tournament("tournament", "entrant")
        make_tournament("own-prompts/tournament", "coached", ', prompts = "templates"')
        tokens = make_table()
        shutil.copytree(folder, disk)
    for path in filter(Path.is_file, disk.rglob("*")):
        # A tournament stores the whole path of a prompt folder, so these are folders that have moved.
        text = path.read_text(encoding="utf-8").replace(str(folder.resolve()), "/home/user/arena")
        assert not any(local in text for local in (folder.name, str(ROOT), "base_url")), path
        write(path, re.sub(r"127\.0\.0\.1:\d+", "127.0.0.1:8080", text))  # in the words of an outage
    return tokens


def make_judgements():
    arena.play("boss", ["diplomat", "liar", "fair"], seed=3, options={"deals": 2}, out="judged/boss.jsonl")
    with scripted(read_sentences) as server, patch.dict("os.environ", server.env()):
        model = {"spec": "openai/judge", "price": PRICE}
        return arena.judge("judged", model=model, ask=["referee"])


async def make_study():
    """One participant has finished, one is at the survey, and one is in the middle of a game."""
    Path("study").mkdir()
    async with open_study(study_file(Path("study"))) as hall:
        done, surveyed, playing = [await Visitor.of(hall, f"lab-{name}") for name in ("ann", "bo", "cy")]
        for visitor in (done, surveyed):
            await (await visitor.seat()).play()
        code = (await done.page("/survey", answers={"fun": 6, "why": "Good trades."}))["code"]
        seat = await playing.seat()
        await seat.move(any_move((await seat.asked())["view"]))
        await seat.asked()
        return {"key": done.token, "code": code}


def make_benches():
    with mock_models(mistakes=0.05, speech=0):
        model = {"spec": "openai/benched", "name": "benched", "price": PRICE}
        finished = arena.bench(model, "greedy", out="bench", size="quick")
    with mock_models(hold_after=40, speech=0) as server:
        command = [*ARENA, "bench", "killed=openai/killed", "--size", "quick", "--out", "killed-bench"]
        with subprocess.Popen(command) as process:
            assert server.wait_for(42)
            process.kill()
    return finished


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder that does not exist yet")
    release = parser.parse_args().folder.resolve()
    expected = {"tokens": make_disk(release / "disk")}
    with scratch(release / "disk") as folder:
        expected["standings"] = {
            place: stored.standings_of(place) for place in ("finished", *stored.TOURNAMENTS)
        }
        expected["judge"] = make_judgements()
        expected["grades"] = arena.grade("finished", "judged")
        expected["study"] = asyncio.run(make_study())
        expected["bench"] = make_benches()
        shutil.copytree(folder, release / "disk", dirs_exist_ok=True)
    write(release / "expected.json", json.dumps(expected, indent=1, default=str) + "\n")


if __name__ == "__main__":
    main()
