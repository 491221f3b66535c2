"""How soon the host's controls act while a model's server never answers.

    python -m benchmarks.hung_model [--tables 10]

Each trial deals a table at a real `arena serve`, waits until the model's request has arrived, and times one
control until a spectator can see its effect. Then the model answers after all, and the replies are counted.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median
from time import perf_counter

from arena.match.verify import verify
from arena.record.read import read_transcript
from tests.support.model_server import ModelServer
from tests.support.tables import running_server

TARGET_SECONDS = 2
# The request, and what a spectator then sees.
CONTROLS = {
    "Hand over": ("POST", "/seats/1", {"player": "fair"}, lambda table: table["waiting"] == [0]),
    "Go on": ("POST", "/resume", {}, lambda table: table["waiting"] == [0, 1]),
    "Close": ("DELETE", "", None, lambda table: table["paused"] == "closed"),
}


def watch(server, made, until) -> None:
    table = {"version": ""}
    while "waiting" not in table or not until(table):
        seen = server.call("GET", "/api/seat", made["watch_token"], since=table["version"], wait=30)
        table = seen.json()["table"]


def time_control(server, models, other, control: str) -> float:
    method, path, body, shows = CONTROLS[control]
    received = len(models.log())
    other.set(down=control == "Go on")  # its outage pauses the table
    made = server.create("furnace", ["human", "hung", "other"])
    assert models.wait_for(received + 1)
    watch(server, made, lambda table: table["paused"] or table["waiting"] == [0, 1])
    other.set(down=False)
    began = perf_counter()
    server.call(method, f"/api/tables/{made['id']}{path}", body=body).raise_for_status()
    watch(server, made, shows)
    return perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--tables", type=int, default=10, help="for each control")
    tables, seconds = parser.parse_args().tables, defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, ModelServer(hold_after=0) as models, ModelServer() as other:
        settings = [f"hung.base_url={models.base_url()}", f"hung.max_in_flight={tables * len(CONTROLS)}"]
        settings += [f"other.base_url={other.base_url()}", "other.patience=0"]
        arguments = ["-p", "hung=openai/m", "-p", "other=openai/n", *(f"--with={each}" for each in settings)]
        with running_server(Path(folder), *arguments) as server:
            for control in list(CONTROLS) * tables:
                seconds[control].append(time_control(server, models, other, control))
            models.set(hold_after=None)
            server.process.terminate()
            server.process.wait()
        transcripts = [read_transcript(path) for path in server.out.glob("*.jsonl")]
        for transcript in transcripts:
            verify(transcript)
        for control, taken in seconds.items():
            print(f"{control:<10} median {median(taken) * 1000:5.0f} ms, slowest {max(taken) * 1000:5.0f} ms")
        stored = sum(call["seat"] == 1 for each in transcripts for call in each.of("call"))
        print(f"Target: {TARGET_SECONDS} s. {len(models.log())} requests sent, {stored} replies stored.")


if __name__ == "__main__":
    main()
