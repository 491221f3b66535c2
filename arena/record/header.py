"""The first record of a new match."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from arena.engine.chance import SEED_LIMIT
from arena.engine.errors import InputError
from arena.engine.setup import Setup
from arena.record.format import FORMAT, Record
from arena.registry import find_game
from arena.version import VERSION


def new_header(setup: Setup, players: Sequence[Record], seed: int | None = None, **more: Any) -> Record:
    """`more` adds or replaces fields, such as `block`.

    A seed that is not given is random, so that no player can work out the deck.
    """
    if seed is None:
        seed = secrets.randbelow(SEED_LIMIT)
    if not 0 <= seed < SEED_LIMIT:
        raise InputError(f"a seed is a whole number from 0 to {SEED_LIMIT - 1}, not {seed}")
    versions = {"package": VERSION, "rules": find_game(setup.game).rules_version}
    prompts = sorted({player["prompts"] for player in players if "prompts" in player})
    return {
        "record": "header",
        "format": FORMAT,
        "match_id": secrets.token_hex(8),
        "game": setup.game,
        "seed": seed,
        "options": setup.plain_options,
        "players": list(players),
        "versions": {**versions, "prompts": ",".join(prompts) or "none"},
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        **more,
        "content_hash": setup.content_hash,
        "content": setup.plain_content,
    }
