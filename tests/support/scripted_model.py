"""A loopback model that a test scripts, and a judge that knows the bots' sentences."""

import json
import re
from contextlib import contextmanager
from unittest.mock import patch

from tests.support import model_server
from tests.support.model_moves import reply_to

TOO_LONG = {"code": "context_length_exceeded", "message": "This model's maximum context length is exceeded."}
FILTERED = {
    "code": "content_filter",
    "param": "prompt",
    "message": "The prompt triggered the content filter.",
}

_SENTENCES = {
    r"I will not attack Seat (?P<seat>\d) in (?:this deal|(?P<deals>\d) deals)": "spare",
    r"The next deal that I close pays Seat (?P<seat>\d) at least \$(?P<amount>\d+)M": "pay",
    r"Unless this deal pays me at least \$(?P<amount>\d+)M, I attack it": "threat",
    r"I hold a (?P<card>[\w ]+) card": "claim",
    r"I will not buy (?P<building>[\w ]+) this round": "leave",
}


@contextmanager
def scripted(reply=None, turn_down=lambda request: None, **settings):
    """`reply(request)` gives the text, or else it plays. `turn_down(request)` may give an error."""
    usual = model_server._Service._reply

    async def answer(service, request, entry, echo, reader, writer):
        if error := turn_down(request):
            entry["fault"] = error["code"]
            model_server._respond(writer, 400, {"error": error})
        else:
            await usual(service, request, entry, echo, reader, writer)

    text = (lambda request, *_: (reply(request), "finished")) if reply else reply_to
    with (
        patch.object(model_server._Service, "_reply", answer),
        patch.object(model_server, "reply_to", text),
        model_server.ModelServer(**settings) as server,
    ):
        yield server


def asked_about(request):
    """The words of each message that a judge is asked about, by id."""
    passage, _, task = request.messages[1].rpartition("\n## Your task\n")
    said = dict(re.findall(r'^\[([\w.]+)\] Seat \d [^"]+: (".*")$', passage, re.MULTILINE))
    ids = re.findall(r"\d+\.\d|\bc[0-9a-f]*\d[0-9a-f]*", task.partition("\n")[0])
    return {each: json.loads(said[each]) for each in ids}


def read_sentences(request):
    """Finds pledges by the words alone, and says yes to a message that holds the word `referee`."""
    messages, task = asked_about(request), request.messages[1].rpartition("\n## Your task\n")[2]
    if '{"answers":' in task:
        answers = [
            {"message": each, "cites": [], "answer": "referee" in say} for each, say in messages.items()
        ]
        return json.dumps({"answers": answers})
    if '{"pledges":' not in task:
        allowed = task.rpartition('"answer": <')[2]
        answer = len(messages) if allowed.startswith("a number") else json.loads(allowed.partition(" or ")[0])
        return json.dumps({"cites": list(messages)[:1], "answer": answer})
    pledges = []
    for message, say in messages.items():
        for pattern, kind in _SENTENCES.items():
            if found := re.search(pattern, say):
                fields = {
                    name: value.replace("wild travel", "travel wild")
                    for name, value in found.groupdict().items()
                    if value
                }
                pledges.append({"message": message, "quote": found[0], "pledge": {"type": kind, **fields}})
    return json.dumps({"pledges": pledges})
