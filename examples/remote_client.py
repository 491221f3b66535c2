"""A remote player that needs only HTTP and JSON: python examples/remote_client.py LINK

LINK is a seat's link, from `arena serve` or `arena tournament`. It plays every match of that link.
"""

import json
import os
import sys
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

# The first of these that is legal is played. Put your own strategy in `choose`.
LIKED = ["accept", "close", "pass", "draw", "roll", "abandon"]


def choose(view: dict[str, Any]) -> dict[str, Any]:
    entry = min(view["menu"], key=lambda item: [*LIKED, item["type"]].index(item["type"]))
    if entry["type"] == "discard":
        return {"type": "discard", "cards": view["hand"][12:]}
    return {"type": entry["type"], **{name: simplest(allowed) for name, allowed in entry["fields"].items()}}


def simplest(allowed: dict[str, Any]) -> Any:
    return allowed["enum"][0] if "enum" in allowed else allowed.get("maximum", [])


def play(link: str) -> None:
    parts = urlsplit(link)

    def call(path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {parts.fragment}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(f"{parts.scheme}://{parts.netloc}/api{path}", data, headers)) as response:
            return json.load(response)

    while not (seats := call("/seats?wait=30"))["done"]:
        for match in seats["matches"]:
            if match["decision"]:
                seen = call(f"/seat?match={match['match']}")
                answer = {"decision": seen["decision"]["id"], "move": choose(seen["view"])}
                call(f"/seat/move?match={match['match']}", answer)
    print(f"Played {len(seats['matches'])}.")


if __name__ == "__main__":
    os.environ.setdefault("no_proxy", "127.0.0.1,localhost")  # a proxy would see the token
    play(sys.argv[1])
