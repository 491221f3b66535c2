"""A loopback relay that puts the arena's calls before a model which has no API, as files.

    python -m benchmarks.relay serve DIR        prints the OPENAI_BASE_URL to use
    python -m benchmarks.relay next DIR DESK    prints the prompts that wait at a desk
    python -m benchmarks.relay reply DIR DESK   reads lines of `ID REPLY`, and then does as `next`

Each desk is one copy of the model, and sees only its prompts. Two prompts that differ in a single line
never go to one desk, so no copy sees both halves of a pair. Replies are kept, and serve again after a stop.
"""

import argparse
import asyncio
import json
import sys
import time
from collections import Counter, defaultdict
from hashlib import sha256
from pathlib import Path
from socket import create_server

_SHOWN = 28_000  # characters at a time


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


class Desks:
    def __init__(self, folder: Path, desks: int) -> None:
        self._folder, self._desks = folder, desks
        self._load: Counter[str] = Counter()
        self._alike: defaultdict[int, set[str]] = defaultdict(set)  # desks, by a prompt less one line
        for path in folder.glob("*/*.prompt"):
            self._note(json.loads(path.read_bytes()), path.parent.name)

    def _keys(self, messages: list[str]) -> list[int]:
        lines = messages[1].splitlines()
        return [hash(tuple(lines[:left] + lines[left + 1 :])) for left in range(len(lines) + 1)]

    def _note(self, messages: list[str], desk: str) -> None:
        self._load[desk] += 1
        for key in self._keys(messages):
            self._alike[key].add(desk)

    def place(self, model: str, messages: list[str]) -> Path:
        """Where the reply will be. A correction goes to the desk that has the prompt."""
        name = digest(json.dumps([model, messages]))
        if stored := next(self._folder.glob(f"*/{name}.prompt"), None):
            return stored.with_suffix(".reply")
        taken = set().union(*(self._alike[key] for key in self._keys(messages)))
        desks = [f"{model}-{number}" for number in range(self._desks + len(taken))]
        free = [desk for desk in desks if (desk in taken) == bool(messages[2:])][: self._desks]
        desk = min(
            [each for each in free if each in desks[: self._desks]] or free, key=self._load.__getitem__
        )
        self._note(messages, desk)
        (path := self._folder / desk / f"{name}.prompt").parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps(messages), encoding="utf-8")
        return path.with_suffix(".part").replace(path).with_suffix(".reply")


def serve(desks: Desks) -> None:
    import uvicorn  # a desk starts this program for every few prompts, and needs no server
    from fastapi import FastAPI

    app = FastAPI()

    @app.post("/v1/chat/completions")
    async def complete(body: dict) -> dict:
        path = desks.place(body["model"], [message["content"] for message in body["messages"]])
        while not path.exists():
            await asyncio.sleep(0.5)
        message = {"content": path.read_text(encoding="utf-8")}
        return {"model": body["model"], "choices": [{"message": message, "finish_reason": "stop"}]}

    listener = create_server(("127.0.0.1", 0), backlog=1024)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


def waiting(desk: Path) -> list[Path]:
    prompts = (path for path in desk.glob("*.prompt") if not path.with_suffix(".reply").exists())
    return sorted(prompts, key=lambda path: (json.loads(path.read_bytes())[0], path.name))


def show(desk: Path, patience: float) -> None:
    """A system message is printed once, and named after that."""
    deadline, shown = time.monotonic() + patience, 0
    while not (prompts := waiting(desk)) and time.monotonic() < deadline:
        time.sleep(0.5)
    for path in prompts:
        system, *turns = json.loads(path.read_bytes())
        known = desk / f"{digest(system)}.system"
        text = f"##### SYSTEM MESSAGE {known.stem}\n{system}\n" * (not known.exists())
        text += f"##### PROMPT {path.stem}, under system message {known.stem}\n" + "\n-----\n".join(turns)
        if shown and shown + len(text) > _SHOWN:
            return
        known.touch()
        shown += len(text)
        print(text, end="\n\n")
    print("Nothing is waiting." * (not prompts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=["serve", "next", "reply"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("desk", nargs="?")
    parser.add_argument("--desks", type=int, default=1, help="how many copies share each model's prompts")
    parser.add_argument("--patience", type=float, default=45, help="seconds to wait for a prompt")
    given = parser.parse_args()
    if given.action == "serve":
        return serve(Desks(given.folder, given.desks))
    desk = given.folder / given.desk
    for line in sys.stdin if given.action == "reply" else ():
        name, _, reply = line.strip().partition(" ")
        if (desk / f"{name}.prompt").exists():
            (draft := desk / f"{name}.draft").write_text(reply, encoding="utf-8")
            draft.replace(draft.with_suffix(".reply"))
    return show(desk, given.patience)


if __name__ == "__main__":
    main()
