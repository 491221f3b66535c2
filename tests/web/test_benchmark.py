from urllib.parse import urlsplit

import pytest

from benchmarks.tables import SEATS, measure
from tests.support.tables import running_server


@pytest.mark.slow
async def test_every_public_move_of_the_benchmark_reaches_each_other_seat(tmp_path):
    with running_server(tmp_path) as server:
        port = urlsplit(server.url).port
        run = await measure(port, server.host_token, tables=4, seconds=250, think=0.01, turns=2)
        rows = server.call("GET", "/api/tables").json()["tables"]
        moves = [move for row in rows for move in server.transcript(row).of("move")]
    public = [move for move in moves if move["decision"] not in ("reaction", "last_call")]
    assert [row["status"] for row in rows] == ["finished"] * 4
    assert (run.moves, len(run.delays)) == (len(moves), (SEATS - 1) * len(public))
