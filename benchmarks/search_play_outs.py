"""Times the play-outs of `search` in the first release. value.py runs it with that release's Python.

It reads a line of JSON for each decision, and answers with a line: the moves tried and the CPU seconds.
"""

import json
import sys
import time
from random import Random

from arena.agents.boss.memory import styles_seen
from arena.agents.boss.search.candidates import candidates
from arena.agents.boss.search.rollout import World
from arena.agents.boss.style import SHARP
from arena.agents.furnace import search
from arena.agents.furnace.table import Table

from arena.agents.agent import Observation
from arena.engine.boss.game import BOSS
from arena.engine.furnace.game import FURNACE


def boss(observation: Observation, worlds: int) -> tuple[list, float]:
    view, rng = observation.view, Random(0)
    moves, started = [move for move, _ in candidates(view, SHARP)], time.process_time()
    styles = styles_seen(view["seats"], observation.events)
    styles[view["seat"]] = SHARP
    for _ in range(worlds if len(moves) > 1 else 0):
        world = World(BOSS.resample(view, rng), view["seat"], styles)
        for move in moves:
            world.play_out(move)
    return moves, time.process_time() - started


def furnace(observation: Observation, worlds: int) -> tuple[list, float]:
    table, rng = Table(observation), Random(0)
    options = table.options(table.row)[:6] if observation.view["decision"] == "plan" else ()
    started = time.process_time()
    for _ in range(worlds if len(options) > 1 else 0):
        world = FURNACE.resample(observation.view, rng)
        for option in options:
            search._play_out(table, world.clone(), search.Trial(option))
    return [option.move() for option in options], time.process_time() - started


if __name__ == "__main__":
    for line in sys.stdin:
        view, events, worlds = json.loads(line)
        del view["options"]["pledges"]  # that release had none
        moves, seconds = {"boss": boss, "furnace": furnace}[view["game"]](
            Observation(view, events, "", 0), worlds
        )
        print(json.dumps([[move.model_dump(mode="json") for move in moves], seconds]), flush=True)
