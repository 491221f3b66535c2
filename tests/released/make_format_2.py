"""Store what users of 03c55e6 could have on disk, for the tests of later versions.

    python -m tests.released.make_format_2 tests/released/format_2

Copy it into a checkout of that commit and run it there, and never to make a failing test pass.

    disk/           as for format 1, and also grades, judgements, a study, and benches of suite 1
    expected.json   what the release gave. The tokens there open only the table and the study in `disk/`.
"""

import argparse
import asyncio
import json
import shutil
import subprocess
from pathlib import Path
from unittest.mock import patch

import arena
from tests.released import make_fixtures, stored
from tests.released.common import mock_models
from tests.released.make_fixtures import scratch, write
from tests.support.matches import ARENA
from tests.support.model_server import PRICE
from tests.support.scripted_model import read_sentences, scripted
from tests.support.studies import Visitor, open_study, study_file
from tests.support.tables import any_move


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
    expected = {"tokens": make_fixtures.make_disk(release / "disk")}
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
