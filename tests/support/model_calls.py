"""Making single calls in a test, to an address that only a mock answers."""

import asyncio
import json

import httpx

from arena.agents.model.access import model_of
from arena.agents.settings import PlayerSettings
from arena.providers.gate import Gate
from arena.providers.types import Question
from tests.support.model_streams import content_type, events_for
from tests.support.model_wires import PLAYERS, Request, response_for

MOCKED = "https://models.invalid"
KEY = "sk-canary/0123456789+abcdef"
SCHEMA = {"type": "object", "properties": {"move": {"type": "string"}}}
TURNS = ({"role": "assistant", "content": "Eh?"}, {"role": "user", "content": "Again."})
QUESTION = Question("Rules, in JSON.", "Ledger. ", "Now.", TURNS, SCHEMA)
PLAIN_QUESTION = Question("Rules, in JSON.", "Ledger. ", "Now.")
CHAT_REPLY = response_for(Request("chat", "m", ["four" * 100]), "Hello.")


def model(spec="openai/m", **settings):
    """Its key is KEY, which the fixture `key_set` puts in the environment."""
    given = {"base_url": MOCKED, "api_key_env": "TEST_KEY", "price": {"input": 1, "output": 4}, "patience": 2}
    return model_of(PlayerSettings.model_validate({"spec": spec, **given, **settings}))


def body_of(spec, question=QUESTION, **settings):
    return json.loads(model(spec, **settings).body(question))


class Notes(list):
    """A journal that keeps what it is told: a reservation, a `Fault` or a `Reply`."""

    failed = answered = list.append

    def sending(self, reserved, room):
        self.append(reserved)


def respond(wire, response, streamed):
    """What a mock gives back for a response of `response_for`."""
    if not streamed:
        return httpx.Response(200, json=response)
    events = b"".join(events_for(wire, response))
    return httpx.Response(200, content=events, headers={"content-type": content_type(wire)})


def wired(wire, **settings):
    """A model that speaks this wire format."""
    provider, more = PLAYERS[wire]
    return model(f"{provider}/m", **more, **settings)


async def call(called, question=QUESTION, journal=None):
    gate = Gate()
    try:
        return await gate.call(called, question, Notes() if journal is None else journal)
    finally:
        await gate.aclose()


def moves_of(transcript):
    """In an order that does not depend on which reply of a sealed round came first."""
    return sorted(transcript.of("move"), key=lambda move: (move["step"], move["seat"]))


async def until(condition):
    while not condition():
        await asyncio.sleep(0.002)
