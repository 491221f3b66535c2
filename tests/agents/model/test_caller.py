import json

import pytest

from arena.agents.model.caller import Caller
from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.types import Question
from arena.record.spend import spend
from tests.support.model_server import ModelServer

FIRST, SECOND = (Question("Judge this.", "", text) for text in ("One.", "Two."))


async def test_a_caller_goes_on_from_its_records_and_pays_for_nothing_twice():
    records, gate = [], Gate(1)
    with ModelServer() as server:
        reply = await Caller(server.player(), gate, records.append).ask(FIRST)
        resumed = Caller(server.player(), gate, records.append, json.loads(json.dumps(records)))
        again = await resumed.ask(FIRST)
        assert (again.text, again.usage, again.cost, len(server.log())) == (
            reply.text,
            reply.usage,
            reply.cost,
            1,
        )
        await resumed.ask(SECOND)
        await resumed.ask(FIRST, "a second opinion")
        await Caller(server.player(model="other"), gate, records.append, records).ask(FIRST)
        await gate.aclose()
        assert len(server.log()) == spend(records).calls == 4
    assert spend(records).cost == pytest.approx(gate.tally.spent)
    assert not any("step" in record or "seat" in record for record in records)


async def test_a_caller_keeps_to_the_budget():
    records = []
    with ModelServer() as server, pytest.raises(Stopped, match="budget"):
        await Caller(server.player(), Gate(1, spent=0.999), records.append).ask(FIRST)
    assert records == []
