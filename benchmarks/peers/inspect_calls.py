"""Runs in the peers' environment: Inspect AI's `eval()` over the given request bodies, with its log."""

import json
import os
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import generate

url, bodies_file, calls, in_flight = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
os.environ.update(LOOPBACK_BASE_URL=url, LOOPBACK_API_KEY="none")
samples = [
    Sample([ChatMessageSystem(content=system["content"]), ChatMessageUser(content=user["content"])])
    for body in islice(cycle(json.loads(bodies_file.read_bytes())), calls)
    for system, user in [body["messages"][:2]]
]
with tempfile.TemporaryDirectory() as logs:
    started, cpu = time.perf_counter(), time.process_time()
    [log] = eval(
        Task(samples, solver=generate()),
        model="openai-api/loopback/m",
        max_connections=in_flight,
        display="none",
        log_dir=logs,
    )
    assert log.status == "success", log.error.message
    print(
        json.dumps(
            {"count": calls, "cpu": time.process_time() - cpu, "seconds": time.perf_counter() - started}
        )
    )
