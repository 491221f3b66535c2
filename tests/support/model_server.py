"""A loopback stand-in for every provider, whose replies depend only on the model's name and the messages.

    with ModelServer(faults=0.3) as server:
        play("boss", [server.player("anthropic"), ...])

`python -m tests.support.model_server --latency 0.2` prints its URL and serves until it is stopped.
"""

import argparse
import asyncio
import http.client
import json
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from random import Random

from tests.support.model_moves import reply_to
from tests.support.model_streams import content_type, error_event, events_for
from tests.support.model_wires import read_request, response_for, tokens_of, wire_of

# Halfway through the reply: the connection drops, the response ends, an error comes, or nothing more does.
BREAKS = ("half_drop", "half_end", "half_error", "half_stall")
FAULTS = ("429", "500", "529", "drop", "broken", "stall")
PRICE = {"input": 1.0, "output": 4.0}
DEFAULTS = {
    "latency": 0.0,  # seconds before each reply
    "speech": 0,  # how many characters are said with each move, or the very words
    "faults": 0.0,  # the share of requests that fail, or that share by model name
    "fault_kinds": FAULTS,  # also BREAKS, "endless", "flood", "html", and any other status
    "mistakes": 0.0,  # the share of replies that are unreadable, illegal, cut off or refused; likewise
    "seed": 0,  # of the faults
    "down": False,  # True, or a list of model names: answer 503
    "hold_after": None,  # requests past this many are not answered until it is raised, or None again
    "echo_key": False,  # quote the request's key in every reply and error
    "streams": True,  # False: answer a request for a stream with plain JSON
    "output_tokens": None,  # count and bill so many for each reply, whatever its limit
    "slots": None,  # fail, as llama-server does when its context is full, with more requests than this open
    "keep_bodies": False,  # in the log
}
_ROOTS = {"openai": "/v1", "openrouter": "/v1", "vllm": "/v1", "llamacpp": "/v1"}
_VARIABLES = {"azure": "AZURE_OPENAI_ENDPOINT", "ollama": "OLLAMA_HOST"}
_PROVIDERS = (*_ROOTS, *_VARIABLES, "deepseek", "anthropic", "gemini")


class ModelServer:
    """Runs in a thread, or with `process=True` in a process of its own. For the settings, see DEFAULTS."""

    def __init__(self, process=False, **settings):
        self._in_process = process
        self._settings = settings

    def __enter__(self):
        if self._in_process:
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__, "--until-input-ends"],
                cwd=Path(__file__).parents[2],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
            )
            self.port = int(self._process.stdout.readline().rpartition(":")[2])
        else:
            self._service = _Service()
            self._thread = threading.Thread(target=lambda: asyncio.run(self._service.serve()), daemon=True)
            self._thread.start()
            self._service.listening.wait()
            self.port = self._service.port
        self.url = f"http://127.0.0.1:{self.port}"
        self.set(**self._settings)
        return self

    def __exit__(self, *_):
        if self._in_process:
            self._process.communicate()
        else:
            self._service.stop()
            self._thread.join()

    def base_url(self, provider="openai"):
        return self.url + _ROOTS.get(provider, "")

    def env(self):
        """Variables that point every provider here."""
        return {_VARIABLES.get(name, f"{name.upper()}_BASE_URL"): self.base_url(name) for name in _PROVIDERS}

    def player(self, provider="openai", model="m", **settings):
        from arena.agents.settings import PlayerSettings

        given = {"spec": f"{provider}/{model}", "base_url": self.base_url(provider), "price": PRICE}
        return PlayerSettings.model_validate({**given, **settings})

    def set(self, **settings):
        assert settings.keys() <= DEFAULTS.keys(), f"unknown settings among {list(settings)}"
        self._control("set", settings)

    def log(self):
        """For each request: `n`, `wire`, `model`, `key`, `fault`, `answered`, `billed`, `in_flight`."""
        return self._control("log")

    def repeats(self):
        """How often each request that came more than once came, by its key."""
        return {key: n for key, n in Counter(entry["key"] for entry in self.log()).items() if n > 1}

    def wait_for(self, requests, timeout=120):
        """Whether so many requests had been received within the time."""
        return self._control("wait", {"requests": requests, "timeout": timeout})

    def _control(self, action, data=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request("POST", f"/control/{action}", json.dumps(data))
            return json.loads(connection.getresponse().read())
        finally:
            connection.close()


def key_of(model, texts):
    return sha256("\0".join([model, *texts]).encode()).hexdigest()[:20]


class _Service:
    def __init__(self, **settings):
        self.settings = {**DEFAULTS, **settings}
        self.listening = threading.Event()
        self._log = []
        self._seen = Counter()
        self._in_flight = 0
        self._writers = set()

    async def serve(self, port=0):
        self._loop, self._stopped, self._changed = (
            asyncio.get_running_loop(),
            asyncio.Event(),
            asyncio.Event(),
        )
        server = await asyncio.start_server(self._converse, "127.0.0.1", port, backlog=1024)
        self.port = server.sockets[0].getsockname()[1]
        self.listening.set()
        await self._stopped.wait()
        server.close()
        for writer in self._writers:
            writer.transport.abort()

    def stop(self):
        self._loop.call_soon_threadsafe(self._stopped.set)

    async def _until(self, condition):
        while not condition():
            await self._changed.wait()

    def _tell_waiters(self):
        self._changed.set()
        self._changed = asyncio.Event()

    async def _converse(self, reader, writer):
        self._writers.add(writer)
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while not writer.is_closing():
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                body = json.loads(await reader.readexactly(int(headers.get("content-length", 0))) or "null")
                path = first.split()[1]
                if path.startswith("/control/"):
                    _respond(writer, 200, await self._obey(path.removeprefix("/control/"), body))
                elif wire_of(path) is None:
                    _respond(writer, 404, {"error": {"message": f"no such path: {path}"}})
                else:
                    await self._answer(path, headers, body, reader, writer)
        self._writers.discard(writer)
        writer.close()

    async def _obey(self, action, data):
        if action == "set":
            self.settings.update(data)
            self._tell_waiters()
        elif action == "wait":
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    self._until(lambda: len(self._log) >= data["requests"]), data["timeout"]
                )
            return len(self._log) >= data["requests"]
        return self._log if action == "log" else None

    async def _answer(self, path, headers, body, reader, writer):
        settings, request = self.settings, read_request(path, body)
        key = key_of(request.model, request.messages)
        self._in_flight += 1
        entry = {"n": len(self._log), "wire": request.wire, "model": request.model, "key": key}
        entry |= {
            "fault": self._fault(request.model, key),
            "answered": False,
            "billed": 0,
            "in_flight": self._in_flight,
        }
        self._log.append({**entry, "body": body} if settings["keep_bodies"] else entry)
        entry = self._log[-1]
        self._tell_waiters()
        named = (headers.get(name) for name in ("authorization", "x-api-key", "x-goog-api-key", "api-key"))
        echo = f" (your key: {next(filter(None, named), '')})" if settings["echo_key"] else ""
        try:
            if settings["latency"]:
                await asyncio.sleep(settings["latency"])
            await self._until(lambda: settings["hold_after"] is None or entry["n"] < settings["hold_after"])
            if settings["slots"] and self._in_flight > settings["slots"]:
                entry["fault"] = "crowded"
                _respond(writer, 500, {"error": {"code": 500, "message": "Context size has been exceeded."}})
            elif entry["fault"] and entry["fault"] not in BREAKS:
                await _fail(entry["fault"], echo, reader, writer)
            elif not reader.at_eof():
                await self._reply(request, entry, echo, reader, writer)
        finally:
            self._in_flight -= 1

    async def _reply(self, request, entry, echo, reader, writer):
        settings, mistakes = self.settings, self._share("mistakes", request.model)
        text, ending = reply_to(request, Random(entry["key"]), settings["speech"], mistakes, echo)
        read, written = tokens_of(request, text, ending)
        written = settings["output_tokens"] or written
        response = response_for(request, text, ending, echo, (read, written))
        entry["billed"] = (read * PRICE["input"] + written * PRICE["output"]) / 1e6
        if request.stream and settings["streams"]:
            await _stream(request.wire, events_for(request.wire, response), entry["fault"], reader, writer)
        elif entry["fault"]:
            await _fail("broken", echo, reader, writer)
        else:
            _respond(writer, 200, response)
        entry["answered"] = not entry["fault"]

    def _share(self, setting, model):
        share = self.settings[setting]
        return share.get(model, 0) if isinstance(share, dict) else share

    def _fault(self, model, key):
        down, share = self.settings["down"], self._share("faults", model)
        if down is True or (down and model in down):
            return "503"
        if not share:
            return None
        self._seen[key] += 1
        rng = Random(f"{self.settings['seed']} {key} {self._seen[key]}")
        return rng.choice(self.settings["fault_kinds"]) if rng.random() < share else None


def _respond(writer, status, data, more_headers=""):
    content = data if isinstance(data, bytes) else json.dumps(data).encode()
    head = f"HTTP/1.1 {status} X\r\ncontent-type: application/json\r\ncontent-length: {len(content)}\r\n"
    writer.write(f"{head}{more_headers}\r\n".encode() + content)


async def _stream(wire, events, fault, reader, writer):
    if fault:
        events = events[: len(events) // 2] + [error_event(wire, "An injected fault.")] * (
            fault == "half_error"
        )
    head = f"HTTP/1.1 200 OK\r\ncontent-type: {content_type(wire)}\r\ntransfer-encoding: chunked\r\n\r\n"
    chunks = b"".join(b"%x\r\n%b\r\n" % (len(event), event) for event in events)
    ends = fault not in ("half_drop", "half_stall")
    writer.write(head.encode() + chunks + b"0\r\n\r\n" * ends)
    if fault == "half_stall":
        await reader.read()
    if not ends:
        writer.close()


async def _fail(fault, echo, reader, writer):
    if fault.isdigit():
        wait = "retry-after: 0.01\r\n" if fault == "429" else ""
        _respond(writer, int(fault), {"error": {"message": f"An injected fault{echo}."}}, wait)
    elif fault == "broken":
        _respond(writer, 200, f'{{"id": "{echo}", "choices": [{{"mess'.encode())
    elif fault == "html":
        _respond(writer, 502, f"<html><head><title>502 Bad Gateway{echo}</title></head></html>".encode())
    elif fault in ("endless", "flood"):
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while not reader.at_eof():
            writer.write(b" " * (1 if fault == "endless" else 100_000))
            await writer.drain()
            await asyncio.sleep(0.01 if fault == "endless" else 0)
    else:
        if fault == "stall":
            await reader.read()
        writer.transport.abort()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("latency", "speech", "faults", "mistakes", "seed"):
        parser.add_argument(f"--{name}", type=type(DEFAULTS[name]), default=DEFAULTS[name])
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument(
        "--until-input-ends", action="store_true", help="so that it never outlives its parent"
    )
    settings = vars(parser.parse_args())
    port, until_input_ends = settings.pop("port"), settings.pop("until_input_ends")
    service = _Service(**settings)

    def attend():
        service.listening.wait()
        print(f"http://127.0.0.1:{service.port}", flush=True)
        if until_input_ends:
            sys.stdin.read()
            service.stop()

    threading.Thread(target=attend, daemon=True).start()
    with suppress(KeyboardInterrupt):
        asyncio.run(service.serve(port))


if __name__ == "__main__":
    main()
